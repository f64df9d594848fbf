"""One printed number, bound or approximation against a computed value.

Each function gives None while the ball is too wide to tell, and the caller raises the precision.
"""

import re
from dataclasses import dataclass
from decimal import Decimal

from flint import arb, fmpq

from clockproof.claims.claim import Tolerance
from clockproof.numeric.arithmetic import INFINITY, ZERO, Real, is_infinite, rational, sign
from clockproof.numeric.inputs import exact_number
from clockproof.verdict import Outcome

_TIMES_TEN = re.compile(r" ?(?:[×·*]|\\times|\\cdot) ?10\^\{?([-+]?\d+)\}?$")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_PLAIN = str.maketrans(_RAISED + "−–", "0123456789+---")


@dataclass(frozen=True)
class Printed:
    """A number as printed. `unit` is the worth of its last digit; a fraction is exact."""

    value: Real
    unit: fmpq = ZERO
    digits: int = 1

    @classmethod
    def read(cls, text: str) -> "Printed":
        if text.lower().lstrip("+") in ("inf", "infinity", "∞"):
            return cls(INFINITY)
        scale = fmpq(1, 100 if text.endswith("%") else 1)
        number = re.sub(f"[{_RAISED}]+", r"^\g<0>", text.removesuffix("%").strip("$ "))
        number = _TIMES_TEN.sub(r"e\1", number.translate(_PLAIN))
        value = rational(exact_number(number, "value")) * scale
        if "/" in number:
            return cls(value)
        _, digits, exponent = Decimal(number).as_tuple()
        return cls(value, fmpq(10) ** int(exponent) * scale, len(digits))


def _either_infinite(printed: Real, right: Real) -> bool:
    return is_infinite(printed) or is_infinite(right)


def _same_infinity(printed: Real, right: Real) -> bool | None:
    if not all(is_infinite(x) or arb(x).is_finite() for x in (printed, right)):
        return None
    return is_infinite(printed) and is_infinite(right) and bool((printed > 0) == (right > 0))


def _outcome(holds: bool | None, success: Outcome) -> Outcome | None:
    return None if holds is None else success if holds else "refuted"


def _within(gap: Real, allowed: Real) -> bool | None:
    return True if gap <= allowed else False if gap > allowed else None


def to_its_digits(printed: Printed, right: Real) -> Outcome | None:
    if _either_infinite(printed.value, right):
        return _outcome(_same_infinity(printed.value, right), "matches")
    return _outcome(_within(abs(printed.value - right), printed.unit / 2), "matches")


def to_tolerance(printed: Real, right: Real, tolerance: Tolerance) -> Outcome | None:
    if _either_infinite(printed, right):
        return _outcome(_same_infinity(printed, right), "approximate")
    allowed = rational(tolerance.amount) * (abs(right) if tolerance.relative else 1)
    return _outcome(_within(abs(printed - right), allowed), "approximate")


def to_bound(bound: Real, right: Real, wanted_sign: int) -> Outcome | None:
    side = 1 if right > bound else -1 if right < bound else 0 if right == bound else None
    return _outcome(None if side is None else side == wanted_sign, "matches")


def error(printed: Real, right: Real, tolerance: Tolerance) -> Real:
    """How far the printed value is above the right one, in the tolerance's terms."""
    if _either_infinite(printed, right):
        return ZERO if _same_infinity(printed, right) else INFINITY
    gap = printed - right
    if not tolerance.relative or gap == 0:
        return gap
    return INFINITY if sign(right) == 0 else 100 * gap / abs(right)
