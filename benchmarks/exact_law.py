"""The exact density against a simulation, which gives about two digits from 10^6 draws."""

import sys

import numpy as np
from timing import best_seconds, row, run_command

from clockproof.numeric import MeanRate

LAW = MeanRate(alpha=2, beta=0.5, lam=1, T=10)
IN_A_FRESH_PROCESS = """
import numpy as np
from clockproof.numeric import MeanRate
MeanRate(2, 0.5, 1, 10).pdf(np.linspace(0.01, 4, 100_000))
"""


def simulate(draws=10**6):
    generator = np.random.default_rng(0)
    counts = generator.poisson(10, draws) + 1
    firsts = np.cumsum(counts) - counts
    lengths = generator.standard_exponential(counts.sum())
    rates = generator.gamma(2, 0.5, lengths.size)
    return np.add.reduceat(lengths * rates, firsts) / np.add.reduceat(lengths, firsts)


def main():
    # First, because a child's peak memory starts from its parent's.
    _, megabytes = run_command([sys.executable, "-c", IN_A_FRESH_PROCESS])
    row("100,000 exact densities, memory", f"{megabytes:.0f} MB", "under 1 GB", megabytes < 1024)
    simulation = best_seconds(simulate, repeats=3)
    for where, u in [
        ("0.001 to 0.999 quantile", np.linspace(*LAW.interval(0.998), 1000)),
        ("0.001 to 100, tails included", np.geomspace(0.001, 100, 1000)),
    ]:
        seconds = best_seconds(lambda u=u: LAW.pdf(u))
        figure = f"{seconds / simulation:.2f} of a simulation of 10^6 draws ({seconds:.3f} s)"
        row(f"1,000 exact densities, {where}", figure, "under 1", seconds < simulation)


if __name__ == "__main__":
    main()
