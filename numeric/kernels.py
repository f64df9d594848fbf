"""Functions that cancel when computed as they are defined, each with a way that does not."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import sympy as sp
from sympy.codegen.cfunctions import expm1, log1p

x, y, gap = sp.symbols("x y gap", real=True)

_TERMS = 48
_NEGLIGIBLE = sp.Rational(1, 2**68)  # below the rounding of the widest floats
_STIRLING_FROM, _STIRLING_TERMS = 10, 12


class Kernel(sp.Function):  # type: ignore[misc]
    """A function with a `definition`, for proofs, and a `body` of equal value, for floats."""

    variables: ClassVar[tuple[sp.Symbol, ...]]
    definition: ClassVar[sp.Expr]
    body: ClassVar[Callable[[], sp.Expr]]


def kernel(
    name: str, variables: Sequence[sp.Symbol], definition: sp.Expr, body: Callable[[], sp.Expr]
) -> type[Kernel]:
    members = {"variables": tuple(variables), "definition": definition, "body": staticmethod(body)}
    return type(name, (Kernel,), members)


def with_edges(inside: sp.Expr, *edges: tuple[sp.Expr, sp.Expr, sp.Expr]) -> sp.Expr:
    """`inside`, except where a quantity equals a bound: each edge is (quantity, bound, value).

    SymPy would drop an edge at zero, since the derivations declare their symbols positive.
    """
    cases = [(value, sp.Eq(quantity, bound, evaluate=False)) for quantity, bound, value in edges]
    return sp.Piecewise(*cases, (inside, True), evaluate=False)


def horner(coefficients: Sequence[sp.Expr], variable: sp.Expr) -> sp.Expr:
    total = sp.S.Zero
    for coefficient in reversed(coefficients):
        total = coefficient + variable * total
    return total


def _needed(coefficients: list[sp.Rational], radius: sp.Rational) -> list[sp.Rational]:
    sizes = [abs(c) * radius**power for power, c in enumerate(coefficients)]
    while sizes[-1] < _NEGLIGIBLE * max(sizes):
        sizes.pop()
    return coefficients[: len(sizes)]


def with_series(name: str, definition: sp.Expr, radius: int) -> type[Kernel]:
    """Powers and exponentials of x >= 0, replaced by their Taylor series below the radius."""

    def body() -> sp.Expr:
        above, below = sp.fraction(sp.together(definition.replace(sp.exp, _exponential_series)))
        taylor = sp.Poly(above, x).exquo(sp.Poly(below, x)).all_coeffs()[::-1][: _TERMS - 4]
        series = horner(_needed(taylor, sp.Integer(radius)), x)
        return sp.Piecewise((series, x < radius), (definition, True))

    return kernel(name, [x], definition, body)


def _exponential_series(argument: sp.Expr) -> sp.Expr:
    return sp.Add(*(sp.exp.taylor_term(power, argument) for power in range(_TERMS)))


exprel = kernel(
    "exprel", [x], (sp.exp(x) - 1) / x, lambda: sp.Piecewise((1, sp.Eq(x, 0)), (expm1(x) / x, True))
)


def _stirling_series() -> sp.Expr:
    orders = range(2, 2 * _STIRLING_TERMS + 1, 2)
    return horner([sp.bernoulli(n) / (n * (n - 1)) for n in orders], x**-2) / x


def _stirling_anywhere() -> sp.Expr:
    steps = sp.Add(*(stirling_step(x + j) for j in range(_STIRLING_FROM)))
    shifted = steps + stirling_tail(x + _STIRLING_FROM)
    return sp.Piecewise((shifted, x < _STIRLING_FROM), (stirling_tail(x), True))


# What Stirling's formula leaves out of ln x!, and how that falls from x to x + 1.
_STIRLING = sp.loggamma(x + 1) - (x + sp.S.Half) * sp.log(x) + x - sp.log(2 * sp.pi) / 2
_STEP = (x + sp.S.Half) * log1p(1 / x) - 1
stirling_step = kernel("stirling_step", [x], _STEP, lambda: _STEP)
stirling_tail = kernel("stirling_tail", [x], _STIRLING, _stirling_series)
stirling = kernel("stirling", [x], _STIRLING, _stirling_anywhere)

ATANH_RADIUS = sp.S.Half


def atanh_coefficients() -> list[sp.Rational]:
    """Those of (atanh(x) - x)/x^3, as a series in x^2."""
    odd = [sp.atanh.taylor_term(power, sp.S.One) for power in range(3, 2 * _TERMS, 2)]
    return _needed(odd, ATANH_RADIUS**2)


atanh_excess = kernel(
    "atanh_excess", [x], sp.atanh(x) - x, lambda: x**3 * horner(atanh_coefficients(), x**2)
)


def _deviance() -> sp.Expr:
    ratio = gap / (x + y)
    near = gap * ratio + 2 * x * atanh_excess(ratio)
    close = sp.Abs(ratio) < ATANH_RADIUS
    return sp.Piecewise((near, close), (x * sp.log(x / y) - gap, True))


# How far a count x lies from its mean y. The caller gives gap = x - y, free of cancellation.
deviance = kernel("deviance", [x, y, gap], x * sp.log(x / y) - gap, _deviance)
