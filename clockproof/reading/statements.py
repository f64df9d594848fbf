"""Cutting a text into statements, and finding the formula among the sides of an equation."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from clockproof.derivations.errors import InputError
from clockproof.reading import writing
from clockproof.reading.cleaning import RETURN
from clockproof.reading.names import WORD, Vocabulary
from clockproof.reading.parsing import MOST_NESTED, parse
from clockproof.reading.source import Source
from clockproof.reading.tree import Tree

_CLOSING = dict(zip("([{⦃⟨", ")]}⦄⟩", strict=True))
_MARK = re.compile(rf"[][(){{}}⦃⦄⟨⟩;,\n{RETURN}]|(?<![<>!])=|\b(?:where|with|and)\b")
# What names a quantity: V, Var(t̂), E[μ | n], σ^2_t, or 1 - q.
_LABEL = re.compile(
    rf"(?:1 ?- ?)?(?>{WORD.pattern})(?:\^(?:2|\*|\{{[^{{}}]*\}}))? ?(?:[(\[⦃][^-+*/]*[)\]⦄])?"
)


@dataclass
class Statement:
    """role: `clause` follows the word "where", and `result` the word "return"."""

    role: Literal["plain", "clause", "result"]
    sides: list[Source] = field(default_factory=list)

    @property
    def name(self) -> str | None:
        """What the statement defines, as it is written."""
        defines = len(self.sides) > 1 and WORD.fullmatch(self.sides[0].text)
        return self.sides[0].text if defines else None


def statements(source: Source) -> list[Statement]:
    source = source.sub(r"\n\s+", "\n")
    source = source.sub(r"[.,;]\s+\(\d[\d.]*[a-z]?\)\s*\Z", "")  # an equation's number
    marks = [*_outer_marks(source), (len(source.text), ";")]
    found, start = [Statement("plain")], 0
    for index, (at, mark) in enumerate(marks):
        if mark == "\n" and _runs_on(source, start, at, marks[index + 1][0]):
            continue
        if mark == "=" and source.text[max(at - 1, 0) : at] in ("+", "-", "*", "/"):
            raise source.fault(at - 1, "an assignment such as += is not read", "write d = d + ...")
        side, start = source.part(start, at), at + len(mark)
        if mark != "=" and side.text.endswith((".", ":")):
            side = side.part(0, len(side.text) - 1)
        if side.text or (mark != "=" and found[-1].sides):
            found[-1].sides.append(side)
        if mark == RETURN:
            found.append(Statement("result"))
        elif mark != "=":
            clause = mark in ("where", "with") or found[-1].role == "clause"
            found.append(Statement("clause" if clause else "plain"))
    return [statement for statement in found if statement.sides]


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
    trees = []
    for place, side in enumerate(sides):
        if place == 0 and not _LABEL.fullmatch(side.text):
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
