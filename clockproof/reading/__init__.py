"""Reading a formula as it was written, without executing it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import lark
import sympy as sp

from clockproof.derivations import notation
from clockproof.derivations.errors import InputError
from clockproof.reading.tree import Constant, Operation, Tree, Variable

_GRAMMAR = r"""
?start: term | term (("+" term) | minus)+ -> add
minus: "-" term -> negate
?term: signed | signed (("*" signed) | over)+ -> multiply
over: "/" signed -> invert
?signed: run | "-" signed -> negate
?run: power | power power+ -> multiply
?power: atom | atom ("^" | "**") exponent -> power
?exponent: power | "-" exponent -> negate
?atom: NUMBER | NAME | "(" start ")" | FUNCTION "(" start ("," start)* ")" -> call
FUNCTION.2: /(ln|log1p|log|expm1|exp|sqrt|abs|binomial|LnGamma)(?=\()/
NAME: /[A-Za-z]\w*/
NUMBER: /(\d+\.?\d*|\.\d+)(e-?\d{1,3})?/
%ignore /\s+/
"""


@dataclass(frozen=True)
class Reading:
    tree: Tree
    definitions: dict[str, Tree]
    notation: str
    source: str

    def text(self) -> str:
        return self.source

    def latex(self) -> str:
        return self.source


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr")


def _tree(text: str, names: list[str]) -> Tree:
    def build(node):
        if isinstance(node, lark.Token):
            if node.type == "NUMBER":
                return Constant(Fraction(str(node)), str(node))
            if node not in names:
                raise InputError(f"unknown name {node}; use {', '.join(names)}, or --let")
            return Variable(str(node))
        if node.data == "call":
            name = {"ln": "log", "LnGamma": "loggamma"}.get(node.children[0], str(node.children[0]))
            return Operation(name, tuple(map(build, node.children[1:])))
        return Operation(str(node.data), tuple(map(build, node.children)))

    try:
        return build(_parser().parse(text.split("=")[-1].rstrip("; ")))
    except (lark.LarkError, RecursionError):
        raise InputError("cannot read the formula") from None


def read(text: str, names: Iterable[str], let: Mapping[str, str] | None = None) -> Reading:
    known = [*names, *(let or {})]
    definitions = {name: _tree(meaning, known) for name, meaning in (let or {}).items()}
    return Reading(_tree(text, known), definitions, "text", text)


def write(expression: sp.Basic, style: str) -> str:
    return notation.latex(expression) if style == "latex" else notation.text(expression)
