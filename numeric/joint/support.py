"""The range of parameters over which the integrals are computed, and how fine they must be."""

import math
from fractions import Fraction

from clockproof.derivations.errors import InputError

LEAST_SHAPE, MOST_SHAPE = 0.05, 100
MOST_JUMPS = 1000


def check_range(what: str, alpha: float | Fraction, m: float | Fraction) -> None:
    # A product of doubles may round to just past the limit.
    if m > MOST_JUMPS * (1 + 1e-12) or alpha > MOST_SHAPE or float(alpha) < LEAST_SHAPE:
        raise InputError(
            f"{what} is computed for alpha from {LEAST_SHAPE} to {MOST_SHAPE} "
            f"and lambda * T from 0 to {MOST_JUMPS}"
        )


def frequency(u: float, alpha: float, m: float) -> float:
    """How fast the kernel above u can turn before it dies away, in radians per unit of ln y."""
    return 7 * math.sqrt(m) * abs(u - alpha) / math.hypot(u - alpha, math.sqrt(alpha))
