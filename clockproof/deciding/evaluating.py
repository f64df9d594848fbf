"""The value of a formula as it was read, in exact or ball arithmetic."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from flint import arb

from clockproof.numeric import arithmetic
from clockproof.numeric.arithmetic import Real
from clockproof.reading.tree import Constant, Operator, Tree, Variable

if TYPE_CHECKING:
    from clockproof.reading import Reading

OPERATIONS: dict[Operator, Callable[..., Real]] = {
    "add": arithmetic.add,
    "negate": lambda x: -x,
    "multiply": arithmetic.multiply,
    "invert": lambda x: arithmetic.divide(arithmetic.ONE, x),
    "power": arithmetic.power,
    "sqrt": lambda x: arithmetic.power(x, arithmetic.HALF),
    "exp": arithmetic.exp,
    "expm1": arithmetic.expm1,
    "log": arithmetic.log,
    "log1p": arithmetic.log1p,
    "abs": abs,
    "factorial": arithmetic.factorial,
    "gamma": arithmetic.gamma,
    "loggamma": arithmetic.loggamma,
    "binomial": arithmetic.binomial,
    "sinh": arithmetic.sinh,
    "cosh": arithmetic.cosh,
    "tanh": arithmetic.tanh,
    "e": arb.const_e,
    "pi": arb.pi,
}


def evaluate(reading: "Reading", values: Mapping[str, Real]) -> Real:
    """The value at the current precision, given each name's value. It may raise Undefined."""
    known: dict[str, Real] = {}

    def value(tree: Tree) -> Real:
        if isinstance(tree, Constant):
            return arithmetic.rational(tree.value)
        if not isinstance(tree, Variable):
            return OPERATIONS[tree.operator](*map(value, tree.operands))
        if tree.name not in reading.definitions:
            return values[tree.name]
        if tree.name not in known:
            known[tree.name] = value(reading.definitions[tree.name])
        return known[tree.name]

    return value(reading.tree)
