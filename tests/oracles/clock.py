"""The k-ary clock from its generators and its likelihood, by brute force in mpmath."""

from functools import cache

import mpmath as mp
import numpy as np

DIGITS = 80


def generator(k):
    """Every state is left at rate 1, for each of the others alike."""
    Q = mp.ones(k) / (k - 1)
    for state in range(k):
        Q[state, state] = -1
    return Q


def coupled_generator(k, N):
    """State i counts the positions that differ; one position moves at a time."""
    one = generator(k)
    Q = mp.zeros(N + 1)
    for i in range(N):
        Q[i, i + 1] = (N - i) * sum(one[0, other] for other in range(1, k))
        Q[i + 1, i] = (i + 1) * one[1, 0]
    for i in range(N + 1):
        Q[i, i] = -sum(Q[i, :])
    return Q


def _changed_after(k, time):
    P = mp.expm(generator(k) * time)
    return sum(P[0, other] for other in range(1, k))


@cache
def rate(k):
    """The speed at which one unit of time changes 1% of the positions."""
    with mp.workdps(DIGITS + 60):
        return mp.findroot(lambda speed: _changed_after(k, speed) - mp.mpf(1) / 100, (0.01, 0.0101))


def transition(k, t):
    return mp.expm(generator(k) * rate(k) * t)


def changed(k, t):
    return _changed_after(k, rate(k) * t)


def count_distribution(k, N, t):
    return list(mp.expm(coupled_generator(k, N) * rate(k) * t)[0, :])


def log_likelihood(k, N, i, t):
    q = changed(k, t)
    return i * mp.log(q) + (N - i) * mp.log1p(-q)


def derivatives(function, x):
    """The first two, by central differences that leave a third of the working digits."""
    step = x * mp.mpf(10) ** (-mp.mp.dps // 4)
    before, here, after = function(x - step), function(x), function(x + step)
    return (after - before) / (2 * step), (after - 2 * here + before) / step**2


def maximum_likelihood(k, N, i):
    """The maximum and the curvature there, by Newton's method from the count in percent."""
    t = mp.mpf(100) * i / N
    for _ in range(200):
        slope, curvature = derivatives(lambda x: log_likelihood(k, N, i, x), t)
        t -= slope / curvature
        if abs(slope / curvature) < t * mp.mpf(10) ** -30:
            return t, curvature
    raise AssertionError("no maximum found")


def binomial(N, q):
    return [mp.binomial(N, i) * q**i * (1 - q) ** (N - i) for i in range(N + 1)]


def band(chances, level):
    """Drop counts from each end while they hold under half of what the level leaves."""

    def dropped(ordered):
        total = 0
        for count, chance in enumerate(ordered):
            total += chance
            if total >= (1 - level) / 2:
                return count
        raise AssertionError("the chances do not sum to 1")

    return [dropped(chances), len(chances) - 1 - dropped(chances[::-1])]


def mutate(rng, k, N, t, size):
    """Differences and substitutions in sequences that mutate at exponential waiting times."""
    states = np.zeros(size * N, dtype=int)
    substitutions = np.zeros(size * N, dtype=int)
    running, now = np.arange(size * N), np.zeros(size * N)
    while running.size:
        now = now + rng.exponential(1 / float(rate(k)), running.size)
        running, now = running[now < t], now[now < t]
        states[running] = (states[running] + rng.integers(1, k, running.size)) % k
        substitutions[running] += 1
    return (states != 0).reshape(size, N).sum(axis=1), substitutions
