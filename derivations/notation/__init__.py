"""Formulas in writing."""

from typing import TYPE_CHECKING

import sympy as sp

if TYPE_CHECKING:
    from clockproof.derivations.formula import Formula


def text(expression: sp.Basic) -> str:
    """Plain text that `check` reads back."""
    return str(sp.sstr(expression)).replace("**", "^").replace("log(", "ln(")


def latex(expression: sp.Basic) -> str:
    return str(sp.latex(expression, ln_notation=True))


def latex_of(formula: "Formula", steps: bool = False) -> str:
    shown = formula.steps if steps else formula.steps[-1:]
    return r" \\ ".join(latex(step.equation) for step in shown)


def latex_text(words: str) -> str:
    return "".join(c if c.isascii() and c not in "\\{}$&#^_~%" else " " for c in words)
