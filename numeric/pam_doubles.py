"""The clock's forms in plain doubles, which is enough wherever their whole numbers are exact.

Whatever depends on k alone is computed in the widest floats and rounded once, into a table.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy as sp

from clockproof.derivations.formula import Formula
from clockproof.derivations.pam.clock import k
from clockproof.numeric import forms, tracked
from clockproof.numeric.arrays import WHOLE_DOUBLES, Array
from clockproof.numeric.plan import Plan

MOST_STATES = 1 << 10
# Inside this range, a result cannot have been touched by an overflow or underflow on the way.
_SMALLEST, _LARGEST = 1e-250, 1e250


def _choose(plans: tuple[Plan, Plan], holds: Any, *inputs: Any) -> Any:
    return np.where(holds, *(plan.run(_ARITHMETIC, inputs)[0] for plan in plans))


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "number": float,
    "choose": _choose,
    "+": operator.add,
    "-": operator.sub,
    "negative": operator.neg,
    "*": operator.mul,
    "/": operator.truediv,
    ">": operator.gt,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "expm1": np.expm1,
    "log1p": np.log1p,
}


class DoubleForm:
    def __init__(self, formula: Formula) -> None:
        self._names = formula.domain.names
        self._constants: dict[sp.Expr, sp.Dummy] = {}
        expressions = [*forms.components(formula), *forms.margins(formula)]
        if self._names != ("k",):
            expressions = [self._with_constants(expression) for expression in expressions]
        self._plan = Plan([*formula.domain.symbols, *self._constants.values()], expressions)
        states = tracked.Tracked(np.arange(MOST_STATES + 1, dtype=tracked.Wide).clip(2))
        tables = tracked.run(Plan([k], self._constants), states)
        self._tables = [table.value.astype(float) for table in tables]

    def _with_constants(self, node: sp.Expr) -> sp.Expr:
        if node.free_symbols == {k} and node != k:
            return self._constants.setdefault(node, sp.Dummy(integer=node.is_integer))
        if not node.args:
            return node
        parts = node.args
        if node.is_Add or node.is_Mul:
            constant = [part for part in parts if part.free_symbols <= {k}]
            parts = [node.func(*constant), *(part for part in parts if part not in constant)]
        return node.func(*map(self._with_constants, parts))

    def fill(self, columns: Sequence[Array], rows: Array) -> Any:
        """Write a row of components for each element, and tell which rows are sure."""
        if any(x.dtype == object for x in columns):
            return np.False_
        doubles = [x.astype(float, copy=False)[()] for x in columns]
        constants = [table.take(np.intp(columns[0]), mode="clip") for table in self._tables]
        trouble: list[str] = []
        with np.errstate(all="call", call=lambda kind, _: trouble.append(kind)):
            values = self._plan.run(_ARITHMETIC, [*doubles, *constants])
        sure = np.True_
        for column, value in enumerate(values[: rows.shape[1]]):
            np.add(value, 0.0, out=rows[:, column])  # adding zero turns -0.0 into 0.0
            if trouble:
                size = abs(value)
                sure = sure & (size > _SMALLEST) & (size < _LARGEST)
        for margin in values[rows.shape[1] :]:
            if margin.min() <= 0:
                np.putmask(rows, np.broadcast_to(saturated := margin <= 0, len(rows)), np.inf)
                sure = sure | saturated
        return _both(sure, self._covers(dict(zip(self._names, doubles, strict=True))))

    def _covers(self, given: dict[str, Any]) -> Any:
        states, positions = given["k"], given.get("N", np.float64(1))
        covered = given["i"] <= positions if "i" in given else np.True_
        most = MOST_STATES if self._tables else WHOLE_DOUBLES
        if states.max() > most or states.max() * positions.max() >= WHOLE_DOUBLES:
            covered = covered & (states <= most) & (states * positions < WHOLE_DOUBLES)
        return covered


def _both(first: Any, second: Any) -> Any:
    return second if first is np.True_ else first & second


def in_doubles(formula: Formula) -> Callable[[Sequence[Array], Array], Any]:
    if formula.name == "pam.count_pmf":
        return lambda columns, rows: np.False_
    return DoubleForm(formula).fill
