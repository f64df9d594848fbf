"""Cutting a text into statements, and finding the formula among the sides of an equation."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal

from clockproof.derivations.errors import InputError
from clockproof.reading import writing
from clockproof.reading.conditions import RELATION, as_inequalities
from clockproof.reading.names import WORD, Vocabulary
from clockproof.reading.parsing import MOST_NESTED, parse
from clockproof.reading.programs import RETURN
from clockproof.reading.source import Source
from clockproof.reading.tree import Tree

_CLOSING = dict(zip("([{⦃⟨", ")]}⦄⟩", strict=True))
_PROVISOS = ("for all", "for any", "for", "if", "when", "∀")
_MARK = re.compile(
    rf"[][(){{}}⦃⦄⟨⟩;,\n∀{RETURN}]|(?<![<>!])=|\b(?:where|with|and|{'|'.join(_PROVISOS)})\b"
)
# What names a quantity: V, Var(t̂), E[μ | n], σ^2_t, or 1 - q.
_LABEL = re.compile(
    rf"(?:1 ?- ?)?(?>{WORD.pattern})(?:\^(?:2|\*|\{{[^{{}}]*\}}))? ?(?:[(\[⦃][^-+*/]*[)\]⦄])?"
)
# A function of the quantity is not the quantity; but ln L and ln P name a log-likelihood.
_FUNCTION_OF = re.compile(r"\\?(?:sqrt|exp)\b|√|\\?e ?\^|\\?(?:ln|log)\b(?![ (]*[LPp])")


@dataclass
class Statement:
    """role: `clause` follows the word "where", `condition` "for", and `result` "return"."""

    role: Literal["plain", "clause", "condition", "result"]
    sides: list[Source] = field(default_factory=list)

    @property
    def name(self) -> str | None:
        """What the statement defines, as it is written."""
        defines = len(self.sides) > 1 and WORD.fullmatch(self.sides[0].text)
        return self.sides[0].text if defines else None


def statements(source: Source) -> list[Statement]:
    source = _without_outer_braces(source.sub(r"\n\s+", "\n"))
    source = source.sub(r"[.,;]\s+\(\d[\d.]*[a-z]?\)\s*\Z", "")  # an equation's number
    source = source if source.is_program else as_inequalities(source)
    marks = [*_outer_marks(source), (len(source.text), ";")]
    found, start = [Statement("plain")], 0
    for index, (at, mark) in enumerate(marks):
        if mark == "\n" and _runs_on(source, start, at, marks[index + 1][0]):
            continue
        if mark in _PROVISOS and (source.is_program or not source.text[:at].strip()):
            raise source.fault(at, "branches and loops are not read", "give the formula alone")
        if mark == "=" and found[-1].role == "condition":
            continue
        if mark == "=" and source.text[max(at - 1, 0) : at] in ("+", "-", "*", "/"):
            raise source.fault(at - 1, "an assignment such as += is not read", "write d = d + ...")
        side, start = source.part(start, at), at + len(mark)
        if mark != "=" and side.text.endswith((".", ":")):
            side = side.part(0, len(side.text) - 1)
        if side.text or (mark != "=" and found[-1].sides):
            found[-1].sides.append(_without_outer_braces(side))
        if mark == RETURN:
            found.append(Statement("result"))
        elif mark in _PROVISOS:
            found.append(Statement("condition"))
        elif mark != "=":
            found.append(
                Statement("clause" if mark in ("where", "with") else _next_role(found[-1]))
            )
    found = [statement for statement in found if statement.sides]
    for statement in () if source.is_program else found[1:]:
        if len(statement.sides) == 1 and RELATION.search(statement.sides[0].text):
            statement.role = "condition"
    return found


def _next_role(statement: Statement) -> Literal["plain", "clause", "condition"]:
    return "plain" if statement.role == "result" else statement.role


def _without_outer_braces(source: Source) -> Source:
    """Web pages wrap a whole equation in braces."""
    source = source.part(0, len(source.text))
    if not (source.is_latex and source.text.startswith("{")):
        return source
    depths = accumulate((c == "{") - (c == "}") for c in source.text)
    closed = next((at for at, depth in enumerate(depths) if depth == 0), 0)
    return source.part(1, closed) if 0 < closed == len(source.text) - 1 else source


def _outer_marks(source: Source) -> list[tuple[int, str]]:
    """The separators that are outside all brackets, which must match."""
    marks: list[tuple[int, str]] = []
    opened: list[int] = []
    for match in _MARK.finditer(source.text):
        at, mark = match.start(), match[0]
        if mark in _CLOSING:
            opened.append(at)
            if len(opened) > MOST_NESTED:
                raise source.fault(at, f"brackets are nested more than {MOST_NESTED} deep")
        elif mark in _CLOSING.values():
            if not opened or _CLOSING[source.text[opened.pop()]] != mark:
                raise source.fault(at, "a closing bracket has no match")
        elif mark == "," and re.fullmatch(r"\d,\d", source.text[max(at - 1, 0) : at + 2]):
            continue  # a decimal comma, for the parser to refuse
        elif not opened:
            marks.append((at, mark))
    if opened:
        raise source.fault(opened[-1], "a bracket is never closed")
    return marks


def _runs_on(source: Source, start: int, at: int, end: int) -> bool:
    """Whether the statement goes on after this line break."""
    before, after = source.text[start:at].strip(), source.text[at:end].strip()
    if not (before and after) or before[-1] in "+-*/^":
        return True
    if after[0] in "+-*/^":
        if after[0] in "+-" and source.notation in ("r", "math", "numpy", "mathematica"):
            one, other = "a further term", "a statement of its own, as the program would run it"
            raise source.ambiguity(at + 1, one, other, "put the whole sum in brackets")
        return True
    return False


def formulas_of(statement: Statement, vocabulary: Vocabulary) -> list[Tree]:
    """The sides that are formulas, as opposed to those that only name the quantity."""
    *sides, last = statement.sides
    if sides and not _LABEL.fullmatch(sides[0].text) and _is_label(last, vocabulary):
        with suppress(InputError):  # the name stands on the right
            return [parse(side, vocabulary) for side in sides]
    if len(sides) > 1 and _is_label(last, vocabulary):
        *sides, last = sides
    trees = []
    for place, side in enumerate(sides):
        if place == 0 and (_FUNCTION_OF.match(side.text) or not _LABEL.fullmatch(side.text)):
            try:
                trees.append(parse(side, vocabulary))
            except InputError as error:
                if _is_arithmetic(side):
                    raise InputError(f"the left-hand side is more than a name: {error}") from None
        elif place > 0 and not (_is_label(side, vocabulary) or vocabulary.find(side.text)):
            trees.append(parse(side, vocabulary))
    return [*trees, parse(last, vocabulary)]


def _is_arithmetic(side: Source) -> bool:
    """Whether a left-hand side is more than a name in some notation, as -d and 2t are."""
    if re.search(r"partial|∂|\bd(\^\S+)? ?/ ?d|frac ?\{ ?d", side.text):
        return False
    if _FUNCTION_OF.match(side.text):
        return True
    outside = re.sub(r"(?<=[\w}])[(\[{⦃].*", "", side.text)
    return bool(re.search(r"^\d|[-+/]|(?<!\^)\*|frac", outside))


def _is_label(side: Source, vocabulary: Vocabulary) -> bool:
    """Whether a side looks like Var(t), and cannot be read as a product such as N(k)."""
    with suppress(InputError):
        parse(side, vocabulary)
        return False
    return bool(_LABEL.fullmatch(side.text))


def formula_of(statement: Statement, vocabulary: Vocabulary) -> Tree:
    *others, tree = formulas_of(statement, vocabulary)
    if others:
        one, other = writing.text(others[-1]), writing.text(tree)
        raise statement.sides[-1].ambiguity(0, one, other, "give one side at a time")
    return tree
