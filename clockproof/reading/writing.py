"""Writing for the user: how a formula was read, and the right one in the notation they used."""

import keyword
from dataclasses import dataclass, field

import sympy as sp

from clockproof.derivations import notation
from clockproof.derivations.notation import boxes
from clockproof.derivations.notation.arranging import arrange
from clockproof.derivations.notation.boxes import Box, Call, Terms
from clockproof.derivations.notation.plain import Plain
from clockproof.reading.source import Notation
from clockproof.reading.tree import Constant, Operation, Tree, Variable


def laid_out(tree: Tree) -> Box:
    """The tree in the order in which it was written."""
    match tree:
        case Constant(_, digits):
            return boxes.Number(digits + "0" * digits.endswith("."))
        case Variable(name):
            return boxes.Name(name)
        case Operation("add" | "negate"):
            return _sum(tree.operands if tree.operator == "add" else (tree,))
        case Operation("multiply" | "invert"):
            return _product(tree.operands if tree.operator == "multiply" else (tree,))
        case Operation("power", (base, exponent)):
            return boxes.Power(laid_out(base), laid_out(exponent))
        case Operation("e"):
            return Call("exp", [boxes.ONE])
        case Operation("pi"):
            return boxes.Name("pi")
    return Call(tree.operator, list(map(laid_out, tree.operands)))


def _sum(terms: tuple[Tree, ...]) -> Box:
    signed = Terms([])
    for term in terms:
        if isinstance(term, Operation) and term.operator == "negate":
            signed.terms.append(("-", laid_out(term.operands[0])))
        else:
            signed.terms.append(("+", laid_out(term)))
    return signed


def _product(factors: tuple[Tree, ...]) -> Box:
    """a/b/c*d is laid out as the fraction a/(b c), times d."""
    fractions: list[tuple[list[Box], list[Box]]] = [([], [])]
    for factor in factors:
        if isinstance(factor, Operation) and factor.operator == "invert":
            fractions[-1][1].append(laid_out(factor.operands[0]))
        elif fractions[-1][1]:
            fractions.append(([laid_out(factor)], []))
        else:
            fractions[-1][0].append(laid_out(factor))
    return boxes.product([boxes.ratio(above, below) for above, below in fractions])


def text(tree: Tree) -> str:
    return Plain().write(laid_out(tree))


@dataclass
class _Program(Plain):
    """functions: those whose names differ from SymPy's. prefix: what stands before the others."""

    raised_to: str = "^"
    prefix: str = ""
    functions: dict[str, str] = field(default_factory=dict)

    def name(self, name: str) -> str:
        if name == "pi":
            return self.functions.get(name, self.prefix + name)
        return name[:3] if self.raised_to == "**" and keyword.iskeyword(name) else name

    def call(self, function: str, arguments: list[Box]) -> str:
        return f"{self.functions.get(function, self.prefix + function)}({self.listed(arguments)})"


class _C(_Program):
    def number(self, digits: str) -> str:
        return f"{digits}.0" if digits.isdecimal() else digits

    def power(self, base: Box, exponent: Box) -> str:
        return self.call("pow", [base, exponent])

    def call(self, function: str, arguments: list[Box]) -> str:
        if function == "factorial":
            return f"tgamma({self.listed(arguments)} + 1.0)"
        if function == "binomial":
            n, k = arguments
            whole, *parts = (Call("factorial", [x]) for x in (n, k, Terms([("+", n), ("-", k)])))
            return f"({self.write(boxes.ratio([whole], list(parts)))})"
        return super().call(function, arguments)


class _Mathematica(Plain):
    def name(self, name: str) -> str:
        return "Pi" if name == "pi" else name.replace("_", "")

    def call(self, function: str, arguments: list[Box]) -> str:
        name = "LogGamma" if function == "loggamma" else function.capitalize()
        return f"{name}[{self.listed(arguments)}]"


_SCIPY = {"binomial": "binom", "factorial": "factorial", "gamma": "gamma", "loggamma": "gammaln"}
_PROGRAMS: dict[Notation, Plain] = {
    "python": _Program("**", functions={"binomial": "comb", "loggamma": "lgamma"}),
    "math": _Program(
        "**", "math.", {"binomial": "math.comb", "loggamma": "math.lgamma", "abs": "abs"}
    ),
    "numpy": _Program("**", "np.", {x: f"scipy.special.{name}" for x, name in _SCIPY.items()}),
    "r": _Program(functions={"binomial": "choose", "loggamma": "lgamma"}),
    "c": _C(functions={"gamma": "tgamma", "loggamma": "lgamma", "abs": "fabs", "pi": "M_PI"}),
    "maple": _Program(functions={"log": "ln", "gamma": "GAMMA", "loggamma": "lnGAMMA", "pi": "Pi"}),
    "mathematica": _Mathematica(),
}


def write(expression: sp.Expr, style: Notation) -> str:
    """An expression in the notation of a reading."""
    if style in _PROGRAMS:
        return _PROGRAMS[style].write(arrange(expression))
    return {"latex": notation.latex, "unicode": notation.pretty}.get(style, notation.text)(
        expression
    )
