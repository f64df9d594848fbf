"""Text tables as R, pandas, Excel and C write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import chain, islice
from typing import NamedTuple, TextIO, TypeAlias

from clockproof.derivations.errors import InputError
from clockproof.tables import cells
from clockproof.tables.columns import Layout, Wanted
from clockproof.tables.records import MOST_COLUMNS, MOST_LINE, LineError, Records

Lines: TypeAlias = Iterator[tuple[int, str]]
Rows: TypeAlias = Iterator[tuple[int, list[str]]]

HEAD_LINES = 200
_SPACES = " "
_DELIMITERS = ("\t", ";", ",", "|", _SPACES)
_COMMENT_MARKS = ("#", "//", "%")
_WORD = re.compile(r'"((?:[^"\\]|\\.)*+)"|(\S+)')


class _Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    layout: Layout


def read(start: str, stream: TextIO, wanted: Wanted) -> Records:
    """The table in a stream, from which `start` has been read already."""
    lines = _lines(start, stream)
    head = list(_leading(lines))
    header = _find_header(head, wanted)
    body = _Body(header)
    body.skip_titles(head[: header.line - 1])
    rows = body.rows(chain(head[header.line :], lines))
    first = list(_leading_rows(rows))
    shown = cells.marks_shown([row[place] for _, row in first for place in header.layout.places])
    usual = "," if header.delimiter == ";" else "."
    mark = min(shown, default=usual) if len(shown) < 2 else None
    spelling = cells.Spelling(mark, sure=len(shown) == 1)
    return Records(header.cells, header.layout, spelling, chain(first, rows), skipped=body.skipped)


def _lines(start: str, stream: TextIO) -> Lines:
    first = StringIO(start + stream.readline(MOST_LINE))
    rest = iter(lambda: stream.readline(MOST_LINE + 1), "")
    for number, line in enumerate(chain(first, rest), 1):
        if len(line) > MOST_LINE:
            raise LineError(number, f"it is over {MOST_LINE:,} characters long")
        # Files that were joined keep a byte-order mark each.
        yield number, line.removeprefix("\ufeff")


def _leading(lines: Lines) -> Lines:
    size = 0
    for number, line in islice(lines, HEAD_LINES):
        yield number, line
        if (size := size + len(line)) > MOST_LINE:
            return


def _leading_rows(rows: Rows) -> Rows:
    size = 0
    for number, row in islice(rows, 1000):
        yield number, row
        if (size := size + len(row) + sum(map(len, row))) > MOST_LINE // 4:
            return


def _find_header(head: list[tuple[int, str]], wanted: Wanted) -> _Header:
    """The line, and the way to split it, that gives the most of the wanted columns."""
    filled = [(number, line) for number, line in head if line.strip()]
    ranked = []
    for (number, line), (_, below) in zip(filled, [*filled[1:], (0, "")], strict=False):
        # NumPy and gnuplot put the header in a comment.
        bare = line.lstrip("#%/ ")
        commented = line.lstrip().startswith(_COMMENT_MARKS) and bare[:1] not in _DELIMITERS
        for delimiter in _DELIMITERS:
            try:
                names = _split(bare if commented else line, delimiter)[:MOST_COLUMNS]
                fits = len(_split(below, delimiter)) - len(names) in (0, 1)
            except csv.Error:
                continue
            header = _Header(number, delimiter, names, wanted.layout(names))
            plain = not commented and delimiter != _SPACES
            if plain and not header.layout.faults:
                return header
            found = len(set(header.layout.places))
            ranked.append(((fits and found > 0, found, plain, len(names) > 1), header))
    if not ranked:
        raise InputError("it has no header and no rows")
    _, best = max(ranked, key=lambda candidate: candidate[0])
    if not best.layout.places and all(map(cells.is_number, best.cells)):
        raise LineError(best.line, f"it has no header: add a line such as {wanted.example()}")
    if best.layout.faults:
        raise LineError(best.line, best.layout.faults[0])
    return best


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == _SPACES:
        return [quoted.strip() or bare for quoted, bare in _WORD.findall(line)]
    if '"' not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in row]


class _Body:
    """The lines below a header. Each is a row, is counted as something else, or is refused."""

    def __init__(self, header: _Header) -> None:
        self._header = header
        self._width = max(place for place, name in enumerate(header.cells) if name) + 1
        self._row_names: bool | None = None
        self._count = 0
        self.skipped = Counter[str]()

    def skip_titles(self, lines: list[tuple[int, str]]) -> None:
        header = self._header
        for number, line in lines:
            row = _split(line.replace('"', ""), header.delimiter)
            if len(row) > 1 and not line.startswith(_COMMENT_MARKS) and self._holds_numbers(row):
                raise LineError(number, f"a row comes before the header on line {header.line}")
            if any(row):
                self.skipped["title"] += 1

    def rows(self, lines: Lines) -> Rows:
        for number, line in lines:
            try:
                if line.lstrip('" \t').startswith(_COMMENT_MARKS) and self._is_comment(line):
                    self.skipped["comment"] += 1
                    continue
                row = self._cells(line, lines)
            except csv.Error as error:
                raise LineError(number, f"a quoted cell is malformed: {error}") from None
            if row == self._header.cells:
                self.skipped["repeated header"] += 1
            elif any(row):
                yield number, self._fitted(number, line, row)

    def _cells(self, line: str, lines: Lines) -> list[str]:
        delimiter = self._header.delimiter
        if delimiter == _SPACES or line.count('"') % 2 == 0:
            return _split(line, delimiter)
        # A quoted cell may go on over line ends.
        whole = chain([line], (more for _, more in islice(lines, HEAD_LINES)))
        row = next(csv.reader(whole, delimiter=delimiter, skipinitialspace=True, strict=True))
        return [cell.strip() for cell in row]

    def _is_comment(self, line: str) -> bool:
        """A row may start with # too: with #NUM!, or with a label such as #12."""
        row = _split(line, self._header.delimiter)
        if cells.is_number(row[0]):
            return False
        if row[0] in _COMMENT_MARKS and self._header.delimiter == _SPACES:
            return True
        row, layout = row[bool(self._row_names) :], self._header.layout
        if len(row) < self._width or (0 in layout.inputs.values() and not self._row_names):
            return True
        return not any(cells.is_number(row[place]) for place in layout.places)

    def _holds_numbers(self, row: list[str]) -> bool:
        if len(row) < self._width:
            return False
        filled = [row[place] for place in self._header.layout.places if row[place]]
        return bool(filled) and all(map(cells.is_number, filled))

    def _fitted(self, number: int, line: str, row: list[str]) -> list[str]:
        """The row's cells under the header's, without the row name that R leaves unheaded."""
        self._count += 1
        width = len(self._header.cells)
        if self._row_names is None:
            self._row_names = len(row) == width + 1 and bool(row[-1]) and self._is_name(line, row)
        if self._row_names:
            if cells.is_number(row[0]) and not self._is_name(line, row):
                raise LineError(number, "the first rows have a cell more than the header")
            row = row[1:]
        if len(row) < self._width or any(row[width:]):
            hint = ""
            if len(row) > width and self._header.delimiter == ",":
                hint = "; quote any number that holds a comma"
            raise LineError(number, f"expected {self._width} cells, not {len(row)}{hint}")
        return row

    def _is_name(self, line: str, row: list[str]) -> bool:
        # Between commas, the extra cell could as well be half of a number such as 0,5.
        if self._header.delimiter != ",":
            return True
        if cells.is_number(row[0]):
            return line.startswith('"') or row[0] == str(self._count)
        return 0 in self._header.layout.places or "." in line
