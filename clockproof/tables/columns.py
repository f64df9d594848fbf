"""Which of a file's columns hold the inputs and the results."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from clockproof.derivations.errors import InputError, excerpt, suggestion
from clockproof.derivations.formula import Formula
from clockproof.numeric.inputs import Point
from clockproof.tables.writing import value_columns

_GREEK = {"alpha": "α", "beta": "β", "kappa": "κ", "lambda": "λ", "theta": "θ", "pi": "π"}


@dataclass
class Layout:
    """Places in a header, by the name of what they hold, and what is wrong with that header."""

    inputs: dict[str, int] = field(default_factory=dict)
    results: dict[str, int] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    @property
    def places(self) -> list[int]:
        return [*self.inputs.values(), *self.results.values()]


class Wanted:
    """The columns that a comparison needs. `chosen` holds the headers that the user named."""

    def __init__(
        self, formula: Formula, given: Point, column: str | None, columns: Mapping[str, str]
    ) -> None:
        self.formula, self.given = formula, given
        self.results = value_columns(formula)
        self._spellings = {p.name: [p.name, p.python_name] for p in formula.domain.parameters}
        for name, spellings in self._spellings.items():
            stem = name.partition("_")[0]
            spellings += [name.replace(stem, _GREEK[stem], 1)] if stem in _GREEK else []
        for name, label in zip(self.results, formula.component_labels or [""], strict=True):
            others = [label, f"value_{label}", f"P_{label}"] if label else []
            self._spellings[name] = [name, *others]
        if formula.whole:
            label = formula.whole.component_labels[formula.index]
            self._spellings["value"].insert(0, value_columns(formula.whole)[formula.index])
            self._spellings["value"].insert(1, label)
        elif not formula.labels:
            self._spellings["value"] += [formula.name, formula.name.rpartition(".")[2]]
        if column is not None and formula.labels:
            raise InputError(
                f"{formula.name} has several components: compare one, as "
                f"{formula.name}[{formula.component_labels[-1]}], or use "
                f"--map {self.results[-1]}=COLUMN for each"
            )
        self.chosen: dict[str, str] = {} if column is None else {"value": column}
        for spelling, header in columns.items():
            if (name := self._named(spelling)) in self.chosen:
                raise InputError(f"the column of {name} is given twice")
            self.chosen[name] = header

    def _named(self, spelling: str) -> str:
        for name, spellings in self._spellings.items():
            if spelling in spellings:
                return name
        hint = suggestion(spelling, self._spellings) or f"; it has {', '.join(self._spellings)}"
        raise InputError(f"{self.formula.name} has no {excerpt(spelling)} to map a column to{hint}")

    def example(self) -> str:
        """A header that would do."""
        parameters = self.formula.domain.parameters
        needed = [p.name for p in parameters if p.name not in self.given and p.default is None]
        return excerpt(",".join(self.chosen.get(name, name) for name in needed + self.results))

    def layout(self, header: Sequence[str]) -> Layout:
        """Named columns are matched first, then exact spellings, then other letter cases."""
        layout, found = Layout(), dict[str, list[int]]()
        implied = {name: s for name, s in self._spellings.items() if name not in self.chosen}
        for wanted in ({name: [cell] for name, cell in self.chosen.items()}, implied):
            for fold in (str, _folded):
                found = _matches(wanted, header, fold, found) | found
        for name in self._spellings:
            places = found.get(name, [])
            if fault := self._fault(name, places, header, layout):
                layout.faults.append(fault)
            if places:
                (layout.results if name in self.results else layout.inputs)[name] = places[0]
        return layout

    def _fault(self, name: str, places: list[int], header: Sequence[str], so_far: Layout) -> str:
        if not places:
            return self._missing(name, header)
        cell = header[places[0]]
        if len(places) > 1:
            numbers = " and ".join(str(place + 1) for place in places[:2])
            return f"columns {numbers} could both be {name}: rename one"
        # Beside Q, P is the transitions and p all differences.
        other_p = {name, cell} == {"p", "P"} and "Q" in header
        if name not in self.chosen and (other_p or places[0] in so_far.places):
            return f"column {excerpt(cell)} may not mean {name}: if so, add --map {name}={cell}"
        return ""

    def _missing(self, name: str, header: Sequence[str]) -> str:
        cell = self.chosen.get(name, name)
        absent = f"no column {excerpt(cell)} among "
        absent += excerpt(", ".join(filter(None, header[:30])))
        if cell in header:
            absent = f"column {excerpt(cell)} is already in use"
        if name in self.chosen:
            return absent
        if name in self.results:
            option = "--column COLUMN" if name == "value" else f"--map {name}=COLUMN"
            return f"{absent}: name the results with {option}"
        parameter = self.formula.domain.parameters[self.formula.domain.names.index(name)]
        if name in self.given or parameter.default is not None:
            return ""
        return f"{absent}: give {name}=VALUE ({parameter.meaning}) or --map {name}=COLUMN"


def _matches(
    wanted: Mapping[str, list[str]],
    header: Sequence[str],
    fold: Callable[[str], str],
    found: Mapping[str, list[int]],
) -> dict[str, list[int]]:
    """For each name, the columns not yet found that have the first of its spellings to occur."""
    taken = {place for places in found.values() for place in places}
    free: dict[str, list[int]] = {}
    for place, cell in enumerate(header):
        if place not in taken:
            free.setdefault(fold(cell), []).append(place)
    return {
        name: free[fold(spelling)]
        for name, spellings in wanted.items()
        for spelling in reversed(spellings)
        if fold(spelling) in free
    }


def _folded(header: str) -> str:
    return re.sub(r"[\s_.,\[\]]", "", header).casefold()
