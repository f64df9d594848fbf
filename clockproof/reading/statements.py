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
    source = source.sub(r"[.,;]\s+\(\d[\d.]*[a-z]?\)\s*\Z", "")  # an equation's number
    marks = [*_outer_marks(source), (len(source.text), ";")]
    found, start = [Statement("plain")], 0
    for index, (at, mark) in enumerate(marks):
        if mark == "\n" and _runs_on(source, start, marks, index):
            continue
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


def _runs_on(
    source: Source, start: int, marks: list[tuple[int, str]], index: int
) -> bool:
    """Whether the statement goes on after this line break."""
    (at, _), (end, next_mark) = marks[index : index + 2]
    before, after = source.text[max(start, at - 200) : at].strip(), source.text[at:end].strip()
    if not (before and after) or before[-1] in "+-*/^":
        return True
    if after[0] in "+-*/^":
        if after[0] in "+-" and source.notation in ("r", "math", "numpy", "mathematica"):
            one, other = "a further term", "a statement of its own, as the program would run it"
            raise source.ambiguity(at + 1, one, other, "put the whole sum in brackets")
        return True
    return source.is_latex and next_mark != "="


def formula_of(statement: Statement, vocabulary: Vocabulary) -> Tree:
    """The last side. Those before it may only name the quantity, not be formulas themselves."""
    sides = statement.sides
    if len(sides) > 1 and _LABEL.fullmatch(sides[-1].text) and not _LABEL.fullmatch(sides[0].text):
        try:
            parse(sides[-1], vocabulary)
        except InputError:
            with suppress(InputError):
                parse(sides[0], vocabulary)
                sides = sides[::-1]
    tree = parse(sides[-1], vocabulary)
    for place, side in enumerate(sides[:-1]):
        labels = _LABEL.fullmatch(side.text)
        if WORD.fullmatch(side.text) and vocabulary.find(side.text) or (labels and place == 0):
            continue
        try:
            other = parse(side, vocabulary)
        except InputError:
            if labels or place == 0:
                continue
            raise
        raise side.ambiguity(0, writing.text(other), writing.text(tree), "check one side at a time")
    return tree
