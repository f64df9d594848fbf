"""Tables against SymPy's own evaluation, and `table` and `compare` against a tenth of the rows."""

import io
import sys
import tempfile
from pathlib import Path

import sympy as sp
from timing import best_seconds, row, run_command

import clockproof

COMMAND = [sys.executable, "-m", "clockproof"]
GRIDS = {
    "pam.distance": {"k": [4], "N": [20_000], "i": range(1, 10_001)},
    "pam.variance": {"k": [4], "N": [20_000], "i": range(1, 10_001)},
    "pam.changed": {"k": [4], "t": [sp.Rational(n, 100) for n in range(1, 10_001)]},
}


def against_sympy(name, grid):
    formula = clockproof.formula(name)
    *fixed, varied = grid
    point = {formula.symbols[key]: grid[key][0] for key in fixed}

    def with_sympy():
        for value in grid[varied]:
            str(formula.expr.subs({**point, formula.symbols[varied]: value}).evalf(50))

    ours = best_seconds(lambda: clockproof.table(name, digits=50, **grid).write(io.StringIO()), 3)
    theirs = best_seconds(with_sympy, 1)
    row(
        f"10⁴ rows of `{name}` at 50 digits, against SymPy `subs` and `evalf`",
        f"{theirs / ours:.0f} times faster ({ours:.2f} s, {theirs:.1f} s)",
        "at least 10 times faster",
        theirs >= 10 * ours,
    )


def against_a_tenth(folder):
    runs = {"table": [], "compare": []}
    for rows in (10**5, 10**6):
        path = str(Path(folder, f"{rows}.csv"))
        grid = ["k=4", "N=2000000", f"i=1:{rows}"]
        runs["table"].append(run_command([*COMMAND, "table", "pam.distance", *grid, "-o", path]))
        runs["compare"].append(run_command([*COMMAND, "compare", "pam.distance", path]))
    for command, ((few, _), (many, megabytes)) in runs.items():
        row(
            f"`{command}` on 10⁶ rows, against 10⁵",
            f"{many / few:.1f} times the time ({many:.0f} s, {few:.1f} s), {megabytes:.0f} MB",
            "at most 12 times, under 500 MB",
            many <= 12 * few and megabytes < 500,
        )


if __name__ == "__main__":
    for name, grid in GRIDS.items():
        against_sympy(name, grid)
    with tempfile.TemporaryDirectory() as folder:
        against_a_tenth(folder)
