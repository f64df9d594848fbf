"""References for the joint law and the Laplace transform, by routes that the package does not take.

Everything is at scale β = 1.
"""

from itertools import product
from math import comb, factorial, prod

import mpmath as mp
import numpy as np


def gamma_pdf(r, alpha):
    return r ** (alpha - 1) * mp.exp(-r) / mp.gamma(alpha) if r > 0 else mp.mpf(0)


def moment_given_n(order, alpha, n):
    """By the multinomial theorem, with the moments of Dirichlet weights written out."""
    total = 0
    for powers in product(range(order + 1), repeat=n + 1):
        if sum(powers) == order:
            total += prod(alpha + step for power in powers for step in range(power))
    return total * factorial(order) * factorial(n) / factorial(n + order)


def cumulant(moments):
    """The last cumulant, given the moments from order 1 up, by Smith's recursion."""
    found = []
    for j, moment in enumerate(moments):
        found.append(moment - sum(comb(j, i) * found[i] * moments[j - 1 - i] for i in range(j)))
    return found[-1]


def one_jump_pdf(u, r, alpha):
    """Density of k r + (1 - k) r' at u, for a uniform k: integrate over the new rate r'."""
    ends = [u, 2 * u, mp.inf] if u > r else [0, u]
    return mp.quad(lambda new: gamma_pdf(new, alpha) / abs(new - r), ends)


def stieltjes(z, alpha):
    return (-z) ** (alpha - 1) * mp.exp(-z) * mp.gammainc(1 - alpha, -z)


def laplace(s, alpha, m):
    """E[exp(-sμ)] as a pole and an integral along the cut, with no contour to choose."""
    s, alpha, m = map(mp.mpf, (s, alpha, m))

    def on_cut(x):
        above = stieltjes(mp.mpc(x, mp.eps**2 * x), alpha)
        return mp.exp(-m - s * x) * gamma_pdf(x, alpha) / abs(1 - m / s * above) ** 2

    total = mp.quad(on_cut, [0, 1 / s, alpha + 1 / s, mp.inf], method="tanh-sinh")
    if alpha <= 1 or m / (alpha - 1) > s:
        bracket = (mp.mpf("1e-6"), m / s)
        x = mp.findroot(lambda x: m * stieltjes(-x, alpha) - s, bracket, solver="anderson")
        steepness = ((alpha - 1 + x) * s / m - 1) / -x
        total += mp.exp(s * x - m) * (s / m) ** 2 / steepness
    return total


def laplace_by_renewal(s, alpha, m, steps=2000):
    """The renewal equation stepped through time by the trapezoid rule, with one extrapolation."""

    def solve(count):
        t = np.linspace(0, 1, count + 1)
        quiet, phi = np.exp(-m * t) * (1 + s * t) ** -alpha, np.ones(count + 1)
        for j in range(1, count + 1):
            inner = quiet[1:j] @ phi[j - 1 : 0 : -1] + quiet[j] / 2
            phi[j] = (quiet[j] + m * inner / count) / (1 - m / (2 * count))
        return phi[-1]

    return (4 * solve(steps) - solve(steps // 2)) / 3


def mean_rates_from(rng, r, alpha, jumps):
    """Mean rates over [0, 1] of paths that start at the rate r and jump so many times each."""
    means = np.empty(jumps.size)
    for n in np.unique(jumps):
        size = int((jumps == n).sum())
        times = np.sort(rng.random((size, n)))
        rates = np.column_stack([np.full(size, r), rng.gamma(alpha, 1, (size, n))])
        means[jumps == n] = (np.diff(times, prepend=0, append=1) * rates).sum(axis=1)
    return means
