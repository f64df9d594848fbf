"""JSON tables, read a row at a time: our own, a list of records, or one record a line."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from clockproof.derivations.errors import InputError, excerpt
from clockproof.tables.cells import Spelling
from clockproof.tables.columns import Wanted
from clockproof.tables.records import MOST_COLUMNS, MOST_LINE, LineError, Records
from clockproof.tables.writing import FORMAT_VERSION

_CHUNK = 1 << 16
_EXPECTED_ROWS = (
    'expected a list of rows such as [{"N": 1000, "value": 1.5}]; in pandas, orient="records"'
)
_BLANKS = re.compile(r"\s*")


def read(start: str, stream: TextIO, wanted: Wanted) -> Records:
    """The table in a stream, from which `start` has been read already."""
    provenance: dict[str, str] = {}
    records = _records(_Scanner(start, stream), provenance)
    if (first := next(records, None)) is None:
        raise InputError("it has no rows")
    header = list(first[1])
    layout = wanted.layout(header)
    if layout.faults:
        raise LineError(first[0], layout.faults[0])
    needed = [header[place] for place in layout.places]

    def rows() -> Iterator[tuple[int, list[str]]]:
        for line, record in chain([first], records):
            if missing := [name for name in needed if name not in record]:
                raise LineError(line, f"a row has no {excerpt(missing[0])}")
            if len(record) > len(header) and len(wanted.layout(list(record)).places) > len(needed):
                raise LineError(line, "a row has an input that the first row lacks")
            yield line, [_text(record.get(name)) for name in header]

    return Records(header, layout, Spelling(".", sure=False), rows(), provenance)


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else json.dumps(value)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise InputError("a row has the same key twice")
    return record


class _Scanner:
    """JSON values one at a time, from a buffer that holds little more than the current one."""

    # Numbers stay text, so that no digit is lost.
    _decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_without_repeats
    )

    def __init__(self, start: str, stream: TextIO) -> None:
        self._text, self._stream, self._place, self.line = start, stream, 0, 1

    def _refill(self) -> bool:
        more = self._stream.read(max(_CHUNK, len(self._text) - self._place))
        self._text, self._place = self._text[self._place :] + more, 0
        return bool(more)

    def _advance(self, place: int) -> None:
        self.line += self._text.count("\n", self._place, place)
        self._place = place

    def peek(self) -> str:
        """The next character that is not blank; nothing at the end of the file."""
        while True:
            blanks = _BLANKS.match(self._text, self._place)
            assert blanks
            self._advance(blanks.end())
            if self._place < len(self._text) or not self._refill():
                return self._text[self._place : self._place + 1]

    def take(self, choices: str) -> str:
        if not (found := self.peek()) or found not in choices:
            instead = excerpt(found) or "the end of the file"
            raise LineError(self.line, f"expected {' or '.join(choices)} in JSON, not {instead}")
        self._place += 1
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            waiting = len(self._text) - self._place
            try:
                value, end = self._decoder.raw_decode(self._text, self._place)
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._place, error.pos)
                if waiting > MOST_LINE or not self._refill():
                    cause = f"it is not valid JSON, or a row is over {MOST_LINE:,} characters"
                    raise LineError(line, f"{cause}: {error.msg}") from None
                continue
            except RecursionError:
                raise LineError(self.line, "the JSON is nested too deeply") from None
            except InputError as error:
                raise LineError(self.line, error) from None
            # A number at the end of the buffer may go on in the next chunk.
            length = end - self._place
            if len(self._text) - end > 2 or not self._refill():
                self._advance(self._place + length)
                return value

    def items(self, brackets: str) -> Iterator[None]:
        """Stops before each item of a list or an object, for the caller to read it."""
        self.take(brackets[0])
        if self.peek() == brackets[1]:
            self.take(brackets[1])
            return
        yield None
        while self.take("," + brackets[1]) == ",":
            yield None


def _records(scanner: _Scanner, provenance: dict[str, str]) -> Iterator[tuple[int, dict[str, Any]]]:
    while opening := scanner.peek():
        if opening == "[":
            yield from _listed(scanner)
            continue
        fields: list[tuple[str, Any]] = []
        line, has_rows = scanner.line, False
        for _ in scanner.items("{}"):
            key = str(scanner.value())
            scanner.take(":")
            if key == "rows" and scanner.peek() == "[":
                has_rows = True
                provenance.clear()
                provenance.update((name, _text(value)) for name, value in fields)
                yield from _listed(scanner)
                continue
            fields.append((key, scanner.value()))
            if len(fields) > MOST_COLUMNS:
                raise LineError(line, _EXPECTED_ROWS)
            if key == "format_version" and fields[-1][1] != str(FORMAT_VERSION):
                version = excerpt(fields[-1][1])
                raise LineError(scanner.line, f"format version {version} needs a newer clockproof")
        if not has_rows:
            if any(isinstance(value, dict | list) for _, value in fields):
                raise LineError(line, _EXPECTED_ROWS)
            yield line, _without_repeats(fields)


def _listed(scanner: _Scanner) -> Iterator[tuple[int, dict[str, Any]]]:
    for _ in scanner.items("[]"):
        if scanner.peek() != "{":
            raise LineError(scanner.line, _EXPECTED_ROWS)
        yield scanner.line, scanner.value()
