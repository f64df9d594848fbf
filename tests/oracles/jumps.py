"""Paths of the compound Poisson rate, simulated from exponential waiting times."""

import numpy as np


def paths(rng, alpha, beta, lam, cuts, size):
    """Mean rates between 0 and each cut in turn, the number of jumps, and the first jump's time."""
    edges = np.array([0.0, *cuts])
    totals = np.zeros((size, len(cuts)))
    jumps = np.zeros(size, dtype=int)
    first = np.full(size, np.inf)
    running, now = np.arange(size), np.zeros(size)
    while running.size:
        rate = rng.gamma(alpha, beta, running.size)
        until = now + (rng.exponential(1 / lam, running.size) if lam else np.inf)
        overlap = np.minimum(until[:, None], edges[1:]) - np.maximum(now[:, None], edges[:-1])
        totals[running] += rate[:, None] * np.maximum(overlap, 0)
        inside = until < edges[-1]
        running, now = running[inside], until[inside]
        jumps[running] += 1
        first[running] = np.minimum(first[running], now)
    return totals / np.diff(edges), jumps, first


def mean_rates(rng, alpha, beta, lam, cuts, size):
    """One column for each interval: cuts = [S, T] gives the mean rates on [0, S] and [S, T]."""
    return paths(rng, alpha, beta, lam, cuts, size)[0]
