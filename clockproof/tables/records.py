"""What a file yields once its layout is known, whichever format it is in."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from clockproof.derivations.errors import InputError
from clockproof.tables.cells import Spelling
from clockproof.tables.columns import Layout

MOST_COLUMNS = 20_000
MOST_LINE = 4_000_000  # characters: a 4×4 matrix at 100,000 digits fits


class LineError(InputError):
    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


@dataclass
class Records:
    """A table being read.

    rows: each row's line number and cells, as many as the header has.
    provenance: what the file says of itself outside its columns.
    skipped: the lines that held no row, by kind; complete once the rows are read.
    """

    header: list[str]
    layout: Layout
    spelling: Spelling
    rows: Iterator[tuple[int, list[str]]]
    provenance: dict[str, str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
