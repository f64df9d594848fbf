"""Printed functions run as they stand, and agree with the certified values."""

import math
import subprocess
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from programs import program

import clockproof
from clockproof.code import source

USUAL = {
    **{"k": 4, "N": 1000, "i": 170, "t": 20, "n": 3, "lambda": 1.5, "T": 2, "S": 0.75, "x": 0.5},
    **{"t0": -1, "t1": 2, "t2": 4, "l": 9, "nu": 0.25, "d": 0.25, "theta": 0.375, "p": 0.125},
    **{"P": 0.125, "Q": 0.0625, "R": 0.03125, "P1": 0.0625, "P2": 0.03125},
    **{"pi_A": 0.125, "pi_C": 0.25, "pi_G": 0.375, "pi_T": 0.2501},
}
TINY = {"t": 1e-12, "i": 0, "n": 0, "d": 1e-12, "lambda": 1e-9, "nu": 1e-9, "p": 1e-12, "Q": 1e-12}
ZERO = dict.fromkeys(["t", "i", "d", "lambda", "nu", "p", "P", "Q", "R", "P1", "P2", "l", "x"], 0)
SATURATED = {"i": 750, "t": 3000, "p": 0.75, "P": 0.25, "Q": 0.5, "lambda": 40, "n": 90, "d": 50}
TOPICS = ("pam", "mean_rate", "lognormal", "local_clock", "jc69", "k80", "f81", "tn93_gamma")


@cache
def cases():
    """Each formula with its points, the values there, and a relative tolerance."""
    found = {}
    for formula in (x for topic in TOPICS for x in clockproof.formulas(topic) if x.closed):
        found[formula] = []
        for changes in ({}, TINY, ZERO, SATURATED):
            point = {name: (USUAL | changes).get(name, 2) for name in formula.domain.names}
            try:
                value = clockproof.exact(formula, **{x: Fraction(y) for x, y in point.items()})
            except clockproof.InputError:
                assert changes  # only the usual point lies in every domain
                continue
            # Far out, and for the chance of one count, condition numbers reach the hundreds.
            tolerance = 1e-13 if changes is SATURATED or "pmf" in formula.name else 2e-15
            found[formula].append(
                (list(point.values()), list(map(float, value.numbers)), tolerance)
            )
    return found


def title(formula):
    return formula.name.replace(".", "_")


def assert_agree(results):
    expected = [(formula, *case) for formula, points in cases().items() for case in points]
    for got, (formula, point, wanted, tolerance) in zip(results, expected, strict=True):
        assert got == pytest.approx(wanted, rel=tolerance, abs=0), (formula.name, point)
        assert all(math.copysign(1, x) == 1 for x in got if x == 0), (formula.name, point)


def output_of(*command):
    printed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=100)
    return [[float(word) for word in line.split()] for line in printed.stdout.splitlines()]


def pasted(name, **given):
    namespace = {}
    exec(source(name, "python", given), namespace)
    return list(namespace.values())[-1]


def test_python():
    results = []
    for formula, points in cases().items():
        function = pasted(formula)
        results += [np.ravel(function(*point)).tolist() for point, *_ in points]
    assert_agree(results)


def test_c(tmp_path):
    functions, calls = [], []
    for formula, points in cases().items():
        functions.append(source(formula, "c"))
        shape = "".join(f"[{len(axis)}]" for axis in formula.labels)
        for point, wanted, _ in points:
            call = f"{title(formula)}({', '.join(map(str, point))}"
            call = f"double x{shape}; {call}, x);" if shape else f"double x[] = {{{call})}};"
            calls.append(f"{{ {call} show((double *) x, {len(wanted)}); }}")
    show = 'void show(double *x, int n) { while (n--) printf("%.17g ", *x++); puts(""); }'
    main = [*functions, "#include <stdio.h>", show, "int main(void) {", *calls, "}"]
    (tmp_path / "main.c").write_text("\n".join(main), "utf-8")
    compiler = [program("cc", "gcc"), "-std=c99", "-pedantic", "-Wall", "-Werror"]
    output_of(*compiler, tmp_path / "main.c", "-o", tmp_path / "main", "-lm")
    assert_agree(output_of(tmp_path / "main"))


def test_r(tmp_path):
    lines = []
    for formula, points in cases().items():
        lines.append(source(formula, "r"))
        for point, *_ in points:
            call = f"{title(formula)}({', '.join(map(str, point))})"
            lines.append(f'cat(sprintf("%.17g", base::t({call})), "\\n")')
    (tmp_path / "all.R").write_text("\n".join(lines), "utf-8")
    assert_agree(output_of(program("Rscript"), tmp_path / "all.R"))


def test_given_parameters_become_constants():
    assert pasted("pam.distance", k=4, N=1000)(600) == pytest.approx(119.901324, abs=1e-6)
    assert pasted("pam.changed", k=2, t=1)() == pytest.approx(0.01, rel=1e-15)
    assert pasted("k80.transition[A,G]", kappa=1)(100) == pytest.approx(0.25)


def test_fixed_width_integers_do_not_overflow():
    counts = np.array([4, 10**7, 10**6])
    assert pasted("pam.variance")(*counts) == pasted("pam.variance")(*counts.tolist())


def test_rounding_cannot_slip_past_saturation():
    distance = pasted("k80.distance")
    for transversions in range(0, 60, 2):
        assert distance((120 - transversions) / 240, transversions / 120) > 17


def test_names_from_a_model_file_cannot_clash(tmp_path):
    (path := tmp_path / "2-way.toml").write_text(
        'states = ["x", "y"]\nparameters = ["double", "a1"]\nscaled = false\n'
        'generator = [["-", "double"], ["a1", "-"]]\n'
    )
    formula = clockproof.formula(str(path))
    point = dict(zip(formula.domain.names, [0.5, 2, 3], strict=True))
    wanted = [float(x) for x in clockproof.exact(formula, **point).numbers]
    assert np.ravel(pasted(formula)(*point.values())) == pytest.approx(wanted, rel=1e-14)
    assert "double double" not in source(formula, "c")


@pytest.mark.parametrize(
    ("name", "language", "given", "message"),
    [
        ("pam.band", "c", {}, "pam.band has no closed form"),
        ("pam.base", "fortran", {}, "no language is named fortran"),
        ("pam.base", "r", {"k": 1}, "k=1 is outside the domain"),
        ("pam.changed", "r", {"t": "1e400"}, "past the range of printed code"),
    ],
)
def test_refusal(name, language, given, message):
    with pytest.raises(clockproof.InputError, match=message):
        source(name, language, given)
