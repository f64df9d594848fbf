"""Verdicts and times on true rewrites and mutants, beside `sympy.simplify` and `.equals`.

The peers get the parameters' signs and integrality, the given values, and frequencies that sum to
one. They cannot refute with `simplify`: a result other than zero counts as no verdict.
"""

import argparse
import signal
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import sympy as sp
from timing import best_seconds, import_sympy_seconds, row, run_command

import clockproof

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from oracles.rewriting import mutants, rewrites
from oracles.textbook import TEXTBOOK

FUNCTIONS = {"expm1": lambda x: sp.exp(x) - 1, "log1p": lambda x: sp.log(1 + x)}
HOSTILE = ["9^9^9^9", "(1+k+t)^1000000", "q+0*(1+k+t)^1000000", "q+0*9^9^9^9", "((10^9)!)!"]


class OutOfTime(BaseException):
    pass


def give_up(*_):
    raise OutOfTime


def ours(known, text):
    return clockproof.check(known.name, text, **known.given).verdict


def sides(known, text):
    formula = clockproof.formula(known.name)
    symbols = {p.python_name: p.symbol for p in formula.domain.parameters}
    values = {symbols[name]: sp.Integer(x) for name, x in known.given.items()}
    if shares := formula.domain.frequencies:
        values[shares[-1]] = 1 - sum(shares[:-1])
    claim = sp.sympify(text, symbols | FUNCTIONS, rational=True)
    return claim.xreplace(values), formula.expr.xreplace(values)


def simplify(claim, right):
    return "proved" if sp.simplify(claim - right) == 0 else "undecided"


def equals(claim, right):
    return {True: "proved", False: "refuted", None: "undecided"}[claim.equals(right)]


def timed(decide, arguments, cap=0):
    start = time.perf_counter()
    try:
        signal.setitimer(signal.ITIMER_REAL, cap)
        verdict = decide(*arguments)
        signal.setitimer(signal.ITIMER_REAL, 0)
    except OutOfTime:
        verdict = "out of time"
    return verdict, time.perf_counter() - start


def summarise(name, results, count):
    true, false = (Counter(v for v, _ in part) for part in (results[:count], results[count:]))
    wrong = true["refuted"] + false["proved"]
    late = true["out of time"] + false["out of time"]
    median = statistics.median(seconds for _, seconds in results)
    print(f"| {name} | {true['proved']} | {false['refuted']} | {wrong} | {late} | {median:.4f} |")
    return true["proved"] / count, false["refuted"] / count, wrong, median


def commands():
    unit = import_sympy_seconds()
    command = [sys.executable, "-m", "clockproof", "check"]
    hardest = TEXTBOOK[-1]
    for work, words in {
        "check, proved": ["pam.distance", "ln(1-2p)/ln(r)", "k=2"],
        "check, refuted with a reason": ["mean_rate.variance_given_n", "2*alpha/beta^2/(n+2)"],
        f"check of {hardest.name}, proved": [hardest.name, hardest.text],
        f"check of {hardest.name}, refuted": [hardest.name, f"2*{hardest.text}"],
    }.items():
        ratio = best_seconds(lambda words=words: run_command(command + words, (0, 1)), 3) / unit
        row(work, f"{ratio:.1f} × import sympy", "at most 5", ratio <= 5)
    slowest = max(run_command([*command, "pam.changed", text], (1, 3))[0] for text in HOSTILE)
    row("slowest answer to hostile input", f"{slowest:.1f} s", "under 20", slowest < 20)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=4 * len(TEXTBOOK), help="cases of each kind")
    parser.add_argument("--cap", type=float, default=2, help="seconds for a peer on one case")
    options = parser.parse_args()
    count = options.count
    cases = [*rewrites(TEXTBOOK, count, seed=1), *mutants(TEXTBOOK, count, seed=2)]
    pairs = [sides(*case) for case in cases]
    signal.signal(signal.SIGALRM, give_up)

    print(f"| Of {count} each | True proved | Mutants refuted | Wrong | Out of time | Median s |")
    print("|---|---|---|---|---|---|")
    proved, refuted, wrong, median = summarise("clockproof", [timed(ours, c) for c in cases], count)
    peers = {
        peer.__name__: summarise(peer.__name__, [timed(peer, p, options.cap) for p in pairs], count)
        for peer in (simplify, equals)
    }
    print()
    row("wrong verdicts", wrong, "0", wrong == 0)
    row("true rewrites proved", f"{proved:.1%}", "at least 95%", proved >= 0.95)
    row("mutants refuted", f"{refuted:.1%}", "at least 99%", refuted >= 0.99)
    for name, (*_, theirs) in peers.items():
        row("median time", f"{median / theirs:.2f} × {name}", "under 1", median < theirs)
    commands()


if __name__ == "__main__":
    main()
