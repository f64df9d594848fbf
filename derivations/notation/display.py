"""A whole result or derivation: left-hand sides, reasons and the "where" clause."""

import textwrap
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import sympy as sp
from sympy.core.function import AppliedUndef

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
_MOMENTS = ("E", "Var", "Cov")

Equation = tuple[Box, Box]


def definitions(formula: "Formula", steps: Sequence["Step"], *others: sp.Expr) -> list[Equation]:
    """What these steps use, directly or through one another, and do not define themselves."""
    earlier = [] if formula.closed or len(steps) > 1 else _groundwork(formula)
    stated = [*earlier, *(step.equation for step in steps)]
    shown = [*(equation.rhs for equation in stated), *others]
    used = set().union(*(expression.free_symbols for expression in shown))
    short = []
    for symbol, definition in reversed(formula.abbreviations.items()):
        if symbol in used:
            used |= definition.free_symbols
            if (symbol, definition) not in [equation.args for equation in stated]:
                short.append((arrange(symbol), arrange(definition)))
    return short[::-1] + [entry for equation in earlier for entry in entries(formula, equation)]


def _groundwork(formula: "Formula") -> list[sp.Eq]:
    """The earlier steps that introduce the symbols and functions in a result with no closed form."""
    known = {*formula.domain.symbols, *formula.abbreviations}
    wanted = _mentioned(formula.equation) - known
    found = []
    for equation in reversed([step.equation for step in formula.steps[:-1]]):
        left = equation.lhs
        introduced = wanted & left.free_symbols
        if _is_generic(left) and not introduced and left.func.__name__ not in _MOMENTS:
            introduced = wanted & {(left.func, len(left.args))}
        if introduced:
            found.append(equation)
            known |= introduced
            wanted |= _mentioned(equation) | {(x.func, len(x.args)) for x in left.atoms(AppliedUndef)}
            wanted -= known
    return found[::-1]


def _is_generic(left: sp.Basic) -> bool:
    return isinstance(left, AppliedUndef) and all(x.is_Symbol for x in left.args)


def _mentioned(equation: sp.Eq) -> set[object]:
    """The symbols on the right that are not on the left, and the functions with their arities."""
    functions = {(call.func, len(call.args)) for call in equation.rhs.atoms(AppliedUndef)}
    return {*(equation.rhs.free_symbols - equation.lhs.free_symbols), *functions}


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
    style = _style(formula)
    shown = formula.steps if steps else formula.steps[-1:]
    groups = [_fitted(formula, step.equation, style) for step in shown]
    where = definitions(formula, shown)
    if not steps and len(groups[0]) == 1:
        result, *clauses = (f"{style.write(a)} = {style.write(b)}" for a, b in groups[0] + where)
        line = result + (r", \quad \text{where } " + r", \quad ".join(clauses) if where else "")
        if breaking.width(line) <= PAGE - 20:  # leaves room for an equation's number
            return line

    room = _room([equation for group in (*groups, where) for equation in group], style)
    blocks = []
    for step, group in zip(shown, groups, strict=True):
        told = textwrap.wrap(reason(step) + ":", int(room / _LETTER)) if steps else []
        blocks.append([f"&{in_mathematics(line)}" for line in told] + _rows(group, room, style))
    if where:
        blocks.append([r"&\text{where}", *_rows(where, room, style)])
    return _aligned(*blocks)


def latex_steps(formula: "Formula") -> list[tuple[str, str]]:
    """Each reason in plain text with its equation in LaTeX, and lastly the "where" clause."""
    style = _style(formula)
    groups = [(reason(step), _fitted(formula, step.equation, style)) for step in formula.steps]
    if where := definitions(formula, formula.steps):
        groups.append(("where", where))
    return [(told, _aligned(_rows(group, _room(group, style), style))) for told, group in groups]


def _style(formula: "Formula") -> Latex:
    return Latex.among([*formula.domain.names, *map(str, formula.abbreviations)])


def _room(equations: list[Equation], style: Latex) -> float:
    """What the left-hand sides leave of the page."""
    lefts = (breaking.width(style.write(left)) for left, _ in equations)
    return PAGE - max((width for width in lefts if width <= _WIDEST_LEFT), default=0)


def _aligned(*blocks: list[str]) -> str:
    body = " \\\\[6pt]\n".join(" \\\\\n".join(rows) for rows in blocks)
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"


def _fitted(formula: "Formula", equation: sp.Eq, style: Latex) -> list[Equation]:
    whole = arrange(equation.lhs), arrange(equation.rhs)
    fits = breaking.width(style.write(whole[1])) <= PAGE - _WIDEST_LEFT - 15
    return [whole] if fits else entries(formula, equation)


def _rows(equations: list[Equation], room: float, style: Latex) -> list[str]:
    rows = []
    for left, right in equations:
        start = style.write(left)
        first, *rest = breaking.lines(right, room - 24, style)
        if breaking.width(start) <= _WIDEST_LEFT:
            rows.append(f"{start} &= {first}")
        elif breaking.width(f"{start} = {first}") <= room:
            rows.append(f"&{start} = {first}")
        else:
            rows += [*(f"&{line}" for line in breaking.lines(left, room, style)), f"&= {first}"]
        rows += [rf"&\quad {line}" for line in rest]
    return rows
