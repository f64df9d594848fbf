"""The value of a formula as it was read, in exact or ball arithmetic."""

from collections.abc import Mapping

from clockproof.deciding.program import Program
from clockproof.numeric.arithmetic import Real
from clockproof.reading import Reading
from clockproof.reading.tree import Constant, Tree, Variable


def evaluate(reading: Reading, values: Mapping[str, Real]) -> Real:
    """The value at the current precision, given each name's value. It may raise Undefined."""
    program = Program()
    formula, _ = add_reading(program, reading, {})
    return program.run(formula, values, {})


def add_reading(
    program: Program, reading: Reading, meanings: Mapping[str, int]
) -> tuple[int, dict[int, str]]:
    """Add a formula to a program. Also returns how each of its numbers was written."""
    known = dict(meanings)
    spellings: dict[int, str] = {}

    def add(tree: Tree) -> int:
        if isinstance(tree, Constant):
            spellings[number := program.number(tree.value)] = tree.text
            return number
        if isinstance(tree, Variable):
            return known[tree.name] if tree.name in known else program.name(tree.name)
        return program.apply(tree.operator, *map(add, tree.operands))

    for name, definition in reading.definitions.items():
        known[name] = add(definition)
    return add(reading.tree), spellings
