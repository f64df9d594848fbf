"""The outcome of a comparison, gathered in bounded memory, and its report."""

import heapq
import textwrap
from collections import Counter
from dataclasses import dataclass
from typing import Any

from clockproof.derivations.errors import excerpt
from clockproof.numeric import inputs
from clockproof.numeric.inputs import Point
from clockproof.tables.causes import Factor, Rounding
from clockproof.tables.judging import Fault, Finding, Judge

SHOWN = 5
_TITLES = {
    Fault.NAN: "NaN or missing",
    Fault.WRONG_SIGN: "Wrong sign",
    Fault.FINITE_FOR_INFINITE: "Finite where the truth is infinite",
    Fault.INFINITE_FOR_FINITE: "Infinite where the truth is finite",
    Fault.NONZERO_FOR_ZERO: "Not zero where the truth is zero",
}


@dataclass(frozen=True)
class Case:
    """One result worth showing. `line` is None if it came from a call, not from a file."""

    line: int | None
    inputs: dict[str, str]
    column: str
    got: str
    expected: str
    relative_error: float | None
    ulps: float | None

    def as_json(self) -> dict[str, Any]:
        errors = {"relative_error": _figure(self.relative_error), "ulps": _figure(self.ulps)}
        return vars(self) | errors

    def __str__(self) -> str:
        where = " ".join(f"{name}={excerpt(value)}" for name, value in self.inputs.items())
        where = where if self.line is None else f"line {self.line}: {where}"
        which = "" if self.column == "value" else f"{self.column}: "
        text = f"  {where}\n    {which}got {excerpt(self.got) or 'nothing'}, "
        text += f"expected {excerpt(self.expected)}"
        return text + (f", off by {self.relative_error:.2g}" if self.relative_error else "")


class Comparison:
    """Another program's results against the certified values. It is true if they all pass.

    rows: the rows checked; failed: those with any fault.
    counts: the results with each kind of fault; a pair or matrix has several results a row.
    worst_relative_error, worst_ulps: over the finite results of the right sign.
    """

    def __init__(self, judge: Judge) -> None:
        self.formula, self.rtol = judge.formula, judge.rtol
        self.rows = self.failed = 0
        self.counts = Counter[Fault]()
        self.worst_relative_error: float | None = None
        self.worst_ulps: float | None = None
        self.notes: list[str] = []
        self._judge = judge
        self._worst: list[tuple[bool, float, int, tuple[int | None, Point, str, Finding]]] = []
        self._examples: dict[Fault, list[Case]] = {fault: [] for fault in _TITLES}
        self._rounding, self._factor = Rounding(), Factor(judge.formula)
        self._results = self._beyond_doubles = 0

    def add(self, line: int | None, point: Point, findings: dict[str, Finding]) -> None:
        self.rows += 1
        self.failed += any(finding.fault for finding in findings.values())
        for column, finding in findings.items():
            self._results += 1
            self._beyond_doubles += finding.beyond_doubles
            self._rounding.add(finding)
            self._factor.add(finding, point)
            if finding.fault:
                self.counts[finding.fault] += 1
            if finding.error is not None and finding.ulps is not None:
                self.worst_relative_error = max(self.worst_relative_error or 0.0, finding.error)
                self.worst_ulps = max(self.worst_ulps or 0.0, finding.ulps)
                entry = (line, point, column, finding)
                keep = heapq.heappush if len(self._worst) < SHOWN else heapq.heappushpop
                keep(self._worst, (bool(finding.fault), finding.error, -self._results, entry))
            elif finding.fault in _TITLES and self.counts[finding.fault] <= SHOWN:
                self._examples[finding.fault].append(self._case(line, point, column, finding))

    def conclude(self) -> None:
        """Add the notes that need every row."""
        if self.failed:
            causes = [self._factor.note(self.rtol), self._rounding.note(self.rtol)]
            self.notes[:0] = filter(None, causes)
        if self._beyond_doubles:
            self.notes.append(
                f"{counted(self._beyond_doubles, 'true value')} beyond the range of doubles: "
                "the nearest double counts as right."
            )
        if not self._judge.resolves_tolerance:
            self.notes.append(
                f"{self.formula.name} has at most {self._judge.digits} digits, so smaller errors "
                "go unseen."
            )

    def _case(self, line: int | None, point: Point, column: str, finding: Finding) -> Case:
        # A call got doubles, which Python spells the short way.
        spelled = {
            name: inputs.written(x) if line or x.denominator == 1 else repr(float(x))
            for name, x in point.items()
        }
        got, expected = finding.printed.text, self._judge.shown(finding.truth)
        return Case(line, spelled, column, got, expected, finding.error, finding.ulps)

    @property
    def passed(self) -> bool:
        return self.rows > 0 and not self.failed

    def __bool__(self) -> bool:
        return self.passed

    @property
    def worst(self) -> list[Case]:
        """The results with the largest relative errors, failures first."""
        return [self._case(*entry) for *_, entry in sorted(self._worst, reverse=True)]

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.formula.name,
            "passed": self.passed,
            "rtol": f"{self.rtol:g}",
            "rows": self.rows,
            "failed": self.failed,
            "worst_relative_error": _figure(self.worst_relative_error),
            "worst_ulps": _figure(self.worst_ulps),
            "counts": {fault.value: self.counts[fault] for fault in Fault},
            "worst": [case.as_json() for case in self.worst],
            "examples": {
                fault.value: [case.as_json() for case in cases]
                for fault, cases in self._examples.items()
            },
            "notes": self.notes,
        }

    def __str__(self) -> str:
        outcome = "all pass" if self.passed else f"{self.failed:,} failed"
        lines = [
            f"{self.formula.name}: {counted(self.rows, 'row')} checked, {outcome} "
            f"(tolerance {self.rtol:g})"
        ]
        if self.worst_relative_error is not None:
            lines.append(
                f"Worst relative error {self.worst_relative_error:.2g} ({self.worst_ulps:.3g} ulps)"
            )
        if inaccurate := self.counts[Fault.INACCURATE]:
            lines += _section("Out of tolerance", inaccurate, self.worst[:inaccurate])
        elif self.passed and self.worst_relative_error:
            lines.append(str(self.worst[0]))
        for fault, title in _TITLES.items():
            if self.counts[fault]:
                lines += _section(title, self.counts[fault], self._examples[fault])
        if self.notes:
            lines += ["", *(textwrap.fill(note, 80, break_on_hyphens=False) for note in self.notes)]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return str(self)


def _section(title: str, count: int, cases: list[Case]) -> list[str]:
    more = [f"  and {count - len(cases):,} more"] if count > len(cases) else []
    return ["", f"{title}: {count:,}", *map(str, cases), *more]


def _figure(error: float | None) -> str | None:
    return None if error is None else f"{error:.3g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
