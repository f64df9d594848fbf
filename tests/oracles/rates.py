"""Models of the rate, by quadrature, plain summation and simulation."""

from functools import cache

import mpmath as mp
import numpy as np


def gamma_density(u, shape, scale):
    return mp.exp((shape - 1) * mp.log(u / scale) - u / scale - mp.loggamma(shape)) / scale


def poisson(n, m):
    return mp.exp(-m) * mp.power(m, n) / mp.factorial(n)


@cache
def _square_of_weight(n):
    """The first of n uniform points exceeds w if they all do."""
    with mp.workdps(25):
        return mp.quad(lambda w: 2 * w * (1 - w) ** n, [0, mp.mpf(1) / (n + 2), 1])


def variance_given_jumps(alpha, beta, n):
    """The n + 1 weights are the gaps between uniform points, all with the law of the first."""
    return (n + 1) * _square_of_weight(n) * alpha * beta**2


def over_jumps(given_n, m):
    return mp.fsum(poisson(n, m) * given_n(n) for n in range(int(m + 14 * mp.sqrt(m)) + 45))


def matched_gamma(alpha, beta, n):
    scale = variance_given_jumps(alpha, beta, n) / (alpha * beta)
    return alpha * beta / scale, scale


def brownian_rates(rng, r0, nu, T, size, steps=200):
    """The time average and the mean of the two ends, of a rate whose logarithm is Brownian."""
    logs = np.cumsum(rng.normal(0, np.sqrt(nu * T / steps), (size, steps)), axis=1)
    rates = r0 * np.exp(np.pad(logs, ((0, 0), (1, 0))))
    return np.trapezoid(rates, dx=1 / steps, axis=1), (rates[:, 0] + rates[:, -1]) / 2


def normal_growth(power, variance):
    """E[exp(power X)] for a centred normal X."""
    peak = power * mp.sqrt(variance)
    return mp.quad(lambda z: mp.npdf(z) * mp.exp(peak * z), [peak - 20, peak, peak + 20])


def slides_joint_mixture(rng, first, independent, jumps):
    """The second mean rate as the slides draw it, from the first and the number of jumps."""
    spread = np.choose(np.minimum(jumps, 2), [0.1, 0.2, 0.3])
    return np.where(jumps > 2, independent, rng.normal(first, spread))
