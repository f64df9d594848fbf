"""SymPy expressions over arrays of the widest floats, with a running bound on the error.

The bound tells which elements have kept enough digits to be rounded to a double. Overflow and
undefined operations leave a bound that is infinite or NaN, and so vouch for nothing.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

Wide = np.longdouble
_ROUNDING = np.finfo(Wide).eps / 2
_LIBRARY = 4 * _ROUNDING  # the error allowed to exp, log and the like
_UNDERFLOW = np.finfo(Wide).smallest_normal / _ROUNDING**2
# An ulp of a double; where the widest float is a double itself, a few roundings must pass.
_TOLERANCE = max(Wide(2) ** -52, 32 * _ROUNDING)
_NEGLIGIBLE = Wide(np.finfo(float).smallest_subnormal) / 4
_NONE = Wide(0)


class Tracked(NamedTuple):
    value: Any
    error: Any = _NONE

    @property
    def accurate(self) -> Any:
        return np.isfinite(self.value) & (self.error <= _TOLERANCE * abs(self.value) + _NEGLIGIBLE)


def add(x: Tracked, y: Tracked) -> Tracked:
    value = x.value + y.value
    return Tracked(value, x.error + y.error + _ROUNDING * abs(value))


def multiply(x: Tracked, y: Tracked) -> Tracked:
    value = x.value * y.value
    carried = x.error * (abs(y.value) + y.error) + y.error * abs(x.value)
    return Tracked(value, carried + _ROUNDING * abs(value) + _UNDERFLOW)


def divide(x: Tracked, y: Tracked) -> Tracked:
    value = x.value / y.value
    carried = (x.error + y.error * abs(value)) / _least(abs(y.value), y.error)
    return Tracked(value, carried + _ROUNDING * abs(value) + _UNDERFLOW)


def _least(value: Any, error: Any) -> Any:
    """The lower end of a positive quantity, or zero."""
    return np.maximum(value - error, 0)


def _growth(x: Tracked, exponential: Any) -> Any:
    """How far the error in x can move exp(x), which is at most `exponential`."""
    small = x.error < 0.5
    return np.where(small, 2 * x.error * exponential, np.exp(np.where(small, 0, x.value + x.error)))


def _exp(x: Tracked) -> Tracked:
    value = np.exp(x.value)
    return Tracked(value, _growth(x, value) + _LIBRARY * value + _UNDERFLOW)


def _expm1(x: Tracked) -> Tracked:
    value = np.expm1(x.value)
    return Tracked(value, _growth(x, value + 1 + _LIBRARY) + _LIBRARY * abs(value))


def _log(x: Tracked) -> Tracked:
    value = np.log(x.value)
    return Tracked(value, x.error / _least(x.value, x.error) + _LIBRARY * abs(value))


def _log1p(x: Tracked) -> Tracked:
    value = np.log1p(x.value)
    return Tracked(value, x.error / _least(1 + x.value, x.error) + _LIBRARY * abs(value))


def _sqrt(x: Tracked) -> Tracked:
    value = np.sqrt(x.value)
    return Tracked(value, np.fmin(x.error / value, np.sqrt(x.error)) + _ROUNDING * value)


_FUNCTIONS: dict[str, Callable[[Tracked], Tracked]] = {
    "exp": _exp,
    "expm1": _expm1,
    "log": _log,
    "log1p": _log1p,
    "Abs": lambda x: Tracked(abs(x.value), x.error),
}
_COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}


def _constant(number: sp.Expr) -> Tracked:
    value = Wide(str(sp.N(number, 40)))
    exact = number.is_Rational and value.as_integer_ratio() == (number.p, number.q)
    return Tracked(value, _NONE if exact else _ROUNDING * abs(value))


def as_quotient(node: sp.Expr) -> tuple[list[sp.Expr], list[sp.Expr]]:
    """The factors above and below the line, so that a quotient is rounded once."""
    above, below = [], []
    for factor in sp.Mul.make_args(node):
        if factor.is_Rational:
            above += [sp.Integer(factor.p)] * (factor.p != 1)
            below += [sp.Integer(factor.q)] * (factor.q != 1)
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(factor.base if factor.exp == -1 else factor.func(factor.base, -factor.exp))
        else:
            above.append(factor)
    return above or [sp.S.One], below


class Evaluation:
    """Evaluates expressions at the given inputs, each shared part once."""

    def __init__(self, inputs: Mapping[sp.Symbol, Tracked]) -> None:
        self._known = dict(inputs)

    def __call__(self, node: sp.Expr) -> Tracked:
        if node not in self._known:
            self._known[node] = self._evaluate(node)
        return self._known[node]

    def _evaluate(self, node: sp.Expr) -> Tracked:
        if node.is_Rational or node.is_NumberSymbol:
            return _constant(node)
        if node.is_Add:
            return reduce(add, map(self, node.args))
        if node.is_Mul or (node.is_Pow and node.exp.is_Rational and node.exp < 0):
            above, below = as_quotient(node)
            product = self._product(above)
            return divide(product, self._product(below)) if below else product
        if node.is_Pow:
            return self._power(node.base, node.exp)
        if isinstance(node, sp.Piecewise):
            return self._piecewise(node)
        if type(node).__name__ in _FUNCTIONS:
            return _FUNCTIONS[type(node).__name__](self(node.args[0]))
        return Tracked(Wide("nan"))

    def _product(self, factors: list[sp.Expr]) -> Tracked:
        if factors[0] == -1 and len(factors) > 1:
            value, error = self._product(factors[1:])
            return Tracked(-value, error)
        return reduce(multiply, map(self, factors))

    def _power(self, base: sp.Expr, exponent: sp.Expr) -> Tracked:
        if exponent.is_Rational and exponent.q <= 2 and exponent.p <= 32:
            root = self(base) if exponent.q == 1 else _sqrt(self(base))
            return reduce(multiply, [root] * exponent.p)
        return _exp(multiply(self(exponent), _log(self(base))))

    def _piecewise(self, node: sp.Piecewise) -> Tracked:
        conditions = [self._holds(condition) for _, condition in node.args]
        values, errors = zip(*(self(branch) for branch, _ in node.args), strict=True)
        return Tracked(np.select(conditions, values, np.nan), np.select(conditions, errors))

    def _holds(self, condition: sp.Basic) -> Any:
        if isinstance(condition, sp.And | sp.Or):
            join = np.logical_and if isinstance(condition, sp.And) else np.logical_or
            return reduce(join, map(self._holds, condition.args))
        if condition is sp.true:
            return np.True_
        return _COMPARISONS[condition.rel_op](self(condition.lhs).value, self(condition.rhs).value)
