"""Likely causes of a failed comparison: too few digits in results or inputs, or a factor."""

import math
import statistics
from collections.abc import Iterator, Mapping
from fractions import Fraction

from flint import arb

from clockproof.derivations.errors import InputError
from clockproof.derivations.formula import Formula
from clockproof.numeric import inputs
from clockproof.numeric.arithmetic import is_infinite
from clockproof.numeric.inputs import Point
from clockproof.tables.judging import Fault, Finding, Judge
from clockproof.values import exact

_MOST_RATIOS = 2000
_HALF = 0.5001  # of the last printed place, with room for the program's own last bits


def places_off(finding: Finding, digits: int) -> float:
    """A result's error, in units of its last place if it is rounded to so many digits."""
    printed = finding.printed
    if not printed.digits or finding.error is None:
        return math.inf
    # The place is that of the true value, which may have been rounded up to a power of ten.
    lead = abs(arb(finding.truth / printed.real()) * printed.mantissa) / arb(10) ** printed.digits
    return finding.error * float(lead if lead >= 0.1 else 10 * lead) * 10.0**digits


def due_to_inputs(
    judge: Judge, point: Point, findings: list[Finding], steps: Mapping[str, Fraction]
) -> list[Finding]:
    """The failures that are no larger than what moving each input by its step does to the truth."""
    kinds = (Fault.INACCURATE, Fault.INFINITE_FOR_FINITE)
    moves = {place: 0.0 for place, finding in enumerate(findings) if finding.fault in kinds}
    if not moves:
        return []
    for name, step in steps.items():
        nearby = list(_either_side(judge, point, findings, name, step))
        for place in moves:
            moves[place] += max((_move(findings[place], x[place]) for x in nearby), default=0.0)
    return [
        findings[place]
        for place, move in moves.items()
        if (findings[place].error or math.inf) <= judge.rtol + move
    ]


def _either_side(
    judge: Judge, point: Point, findings: list[Finding], name: str, step: Fraction
) -> Iterator[list[Finding]]:
    for value in (point[name] - step, point[name] + step):
        try:
            moved = inputs.checked(judge.formula, {**point, name: value})
            yield judge.findings(moved, [finding.printed for finding in findings])
        except InputError:
            continue


def _move(finding: Finding, other: Finding) -> float:
    if is_infinite(other.truth):
        return math.inf
    return float(abs(arb(other.truth - finding.truth) / finding.truth))


class Rounding:
    """Whether the errors come from printing, to so many digits or to so many decimals."""

    def __init__(self) -> None:
        self._digits = 0
        self._decimals: int | None = None
        self._worst_relative = self._worst_absolute = self._worst_error = 0.0

    def add(self, finding: Finding) -> None:
        printed = finding.printed
        if printed.special is not None:
            return
        if printed.digits > self._digits:
            self._digits = printed.digits
        if self._decimals is None or -printed.exponent > self._decimals:
            self._decimals = -printed.exponent
        if finding.fault is Fault.INACCURATE and finding.error:
            self._worst_error = max(self._worst_error, finding.error)
            self._worst_relative = max(self._worst_relative, places_off(finding, 1))
            gap = float(abs(arb(finding.truth)) * finding.error)
            self._worst_absolute = max(self._worst_absolute, gap)

    def note(self, rtol: float) -> str | None:
        if not self._worst_error or self._decimals is None:
            return None
        digits, decimals = self._digits, self._decimals
        too_few = f"too few digits for a tolerance of {rtol:g}"
        enough = max(17, math.ceil(-math.log10(rtol)) + 1)
        advice = f"Every error is within that rounding: print {enough} significant digits"
        if digits and self._worst_relative <= _HALF * 10.0 ** (1 - digits):
            return (
                f"The file prints at most {digits} significant digits, {too_few}. "
                f"{advice}, or pass --rtol 5e-{digits}."
            )
        if 0 < decimals < 300 and self._worst_absolute <= _HALF * 10.0**-decimals:
            return f"The file prints at most {decimals} decimals, {too_few}. {advice}."
        if decimals > 0 and digits and 5 * 10.0**-digits > rtol:
            return (
                f"The file prints at most {digits} significant digits, {too_few}; "
                "but its errors are larger than that rounding."
            )
        return None


class Factor:
    """Whether the results are the certified values times one number, judged on the first rows."""

    def __init__(self, formula: Formula) -> None:
        self._in_pam = formula.name.startswith("pam.")
        self._ratios: list[tuple[float, Fraction]] = []
        self._truths: set[float] = set()

    def add(self, finding: Finding, point: Point) -> None:
        printed = finding.printed
        if len(self._ratios) < _MOST_RATIOS and printed.special is None and printed.mantissa != 0:
            truth = arb(finding.truth)
            if truth.is_finite() and truth != 0:
                ratio = float(printed.real() / truth)
                if 0 < abs(ratio) < math.inf:
                    self._ratios.append((ratio, point["k"] if self._in_pam else Fraction(4)))
                    self._truths.add(float(truth))

    def note(self, rtol: float) -> str | None:
        if not self._ratios:
            return None
        factor = statistics.median_low(ratio for ratio, _ in self._ratios)
        if abs(factor - 1) <= 10 * rtol:
            return None
        shown = max(6, 3 - int(math.log10(abs(factor - 1))))
        opening = (
            f"The results are off by a constant factor: they are {factor:.{shown}g} times the "
            "certified values"
        )
        if units := self._other_units():
            return f"{opening}, as if {units}."
        slack = min(1e-3, abs(factor - 1) / 100)
        agreements = [abs(ratio / factor - 1) < slack for ratio, _ in self._ratios]
        if len(self._truths) < 2 or not _mostly(agreements):
            return None
        if abs(factor * 100 - 1) < 1e-4 or abs(factor / 100 - 1) < 1e-4:
            return f"{opening}, as between percentages or PAM and amounts per site."
        return f"{opening}."

    def _other_units(self) -> str | None:
        per_pam = {
            k: float(exact("pam.substitutions", k=k, t=1, digits=15))
            for k in {k for _, k in self._ratios}
        }
        for power in (1, 2) if self._in_pam else (-1, -2):
            if _mostly([abs(r / per_pam[k] ** power - 1) < 1e-3 for r, k in self._ratios]):
                units = ("substitutions per site", "PAM")
                return "in {} rather than {}".format(*(units if self._in_pam else units[::-1]))
        return None


def _mostly(agreements: list[bool]) -> bool:
    # A few rows may have lost their digits as well.
    return len(agreements) - sum(agreements) <= len(agreements) // 4
