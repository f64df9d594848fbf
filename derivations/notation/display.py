"""A whole result or derivation: left-hand sides, reasons and the "where" clause."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

import sympy as sp

from clockproof.derivations.notation import boxes, breaking
from clockproof.derivations.notation.arranging import arrange
from clockproof.derivations.notation.boxes import Box
from clockproof.derivations.notation.prose import in_mathematics
from clockproof.derivations.notation.typeset import Latex

if TYPE_CHECKING:
    from clockproof.derivations.formula import Formula
    from clockproof.derivations.steps import Step

PAGE = 335  # points: the text of an article is 345 wide
_WIDEST_LEFT = 75
_LETTER = 4.9  # points, on the generous side of average prose

Equation = tuple[Box, Box]


def abbreviations(formula: "Formula", steps: Sequence["Step"]) -> list[Equation]:
    """The short names that these steps use, directly or through one another, and do not define."""
    used = set().union(*(step.equation.rhs.free_symbols for step in steps))
    stated = {step.equation.args for step in steps}
    needed = []
    for symbol, definition in reversed(formula.abbreviations.items()):
        if symbol in used:
            used |= definition.free_symbols
            if (symbol, definition) not in stated:
                needed.append((arrange(symbol), arrange(definition)))
    return needed[::-1]


def reason(step: "Step") -> str:
    return f"{step.reason} (rests on a cited theorem)" if step.cited else step.reason


def entries(formula: "Formula", equation: sp.Eq) -> list[Equation]:
    """An equation between matrices, entry by entry."""
    left, right = arrange(equation.lhs), arrange(equation.rhs)
    if not isinstance(right, boxes.Grid):
        return [(left, right)]
    values = [value for row in right.rows for value in row]
    if isinstance(left, boxes.Grid):
        return list(zip((name for row in left.rows for name in row), values, strict=True))
    shape = [size for size in equation.rhs.shape if size > 1] or [1]
    fitting = shape == [len(axis) for axis in formula.labels]
    axes = formula.labels if fitting else [[str(n + 1) for n in range(size)] for size in shape]
    labels = [("" if max(map(len, x)) == 1 else "_").join(x) for x in product(*axes)]
    if isinstance(left, boxes.Call) and len(left.function) == 1:
        names: list[Box] = [boxes.Call(f"{left.function}_{x}", left.arguments) for x in labels]
    elif isinstance(left, boxes.Name):
        names = [boxes.Name(f"{left.name}_{label}") for label in labels]
    else:
        return [(left, right)]
    return list(zip(names, values, strict=True))


def latex_of(formula: "Formula", steps: bool = False) -> str:
    """The result, or the whole derivation, to stand inside a display such as `equation`."""
    style = Latex.among([*formula.domain.names, *map(str, formula.abbreviations)])
    shown = formula.steps if steps else formula.steps[-1:]
    groups = [_fitted(formula, step.equation, style) for step in shown]
    where = abbreviations(formula, shown)
    if not steps and len(groups[0]) == 1:
        result, *clauses = (f"{style.write(a)} = {style.write(b)}" for a, b in groups[0] + where)
        line = result + (r", \quad \text{where } " + r", \quad ".join(clauses) if where else "")
        if breaking.width(line) <= PAGE - 30:  # leaves room for an equation number
            return line

    lefts = [style.write(left) for group in (*groups, where) for left, _ in group]
    margin = max([30, *(x for x in map(breaking.width, lefts) if x <= _WIDEST_LEFT)])
    room = PAGE - margin
    blocks = []
    for step, group in zip(shown, groups, strict=True):
        told = textwrap.wrap(reason(step) + ":", int(room / _LETTER)) if steps else []
        blocks.append([f"&{in_mathematics(line)}" for line in told] + [*_rows(group, room, style)])
    if where:
        blocks.append([r"&\text{where}", *_rows(where, room, style)])
    body = " \\\\[6pt]\n".join(" \\\\\n".join(block) for block in blocks)
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"


def _fitted(formula: "Formula", equation: sp.Eq, style: Latex) -> list[Equation]:
    whole = arrange(equation.lhs), arrange(equation.rhs)
    fits = breaking.width(style.write(whole[1])) <= PAGE - _WIDEST_LEFT - 15
    return [whole] if fits else entries(formula, equation)


def _rows(equations: list[Equation], room: float, style: Latex) -> Iterator[str]:
    for left, right in equations:
        start = style.write(left)
        first, *rest = breaking.lines(right, room - 24, style)
        if breaking.width(start) <= _WIDEST_LEFT:
            yield f"{start} &= {first}"
        elif breaking.width(f"{start} = {first}") <= room:
            yield f"&{start} = {first}"
        else:
            yield from (f"&{line}" for line in breaking.lines(left, room, style))
            yield f"&= {first}"
        yield from (rf"&\quad {line}" for line in rest)
