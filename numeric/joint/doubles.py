"""The joint and conditional laws over arrays of doubles, by integrating over the shared rate."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import special

from clockproof.derivations.errors import InputError
from clockproof.numeric.joint.given_rate import GivenRate
from clockproof.numeric.joint.quadrature import Floats, Indices, integrate
from clockproof.numeric.joint.support import check_range

Mask = NDArray[np.bool_]

_LEAST_RATE = 1e-100  # in units of β
_MOST_RATE = 1500.0  # past it, every density and upper tail underflows
_NEGLECTED_MASS = 1e-25
_PAIRS_AT_ONCE, _VALUES_AT_ONCE = 10_000, 256


@dataclass(frozen=True)
class _Pairs:
    """Pairs of positive mean rates at β = 1. `gap` is u2 - u1, taken before they were scaled."""

    u1: Floats
    u2: Floats
    gap: Floats
    alpha: float
    m1: float
    m2: float

    @cached_property
    def _log_rates(self) -> tuple[float, float]:
        """The range of ln r that holds the mass of f."""
        low = (np.log(_NEGLECTED_MASS) + special.gammaln(self.alpha + 1)) / self.alpha
        return low, np.log(special.gammainccinv(self.alpha, _NEGLECTED_MASS))

    def _given_rate(self, u: Floats, m: float, density: bool) -> GivenRate:
        reach = max(np.exp(self._log_rates[1]), self.u1.max(), self.u2.max())
        return GivenRate(u, self.alpha, m, reach, density)

    def first(self, density: bool) -> GivenRate:
        return self._given_rate(self.u1, self.m1, density)

    def second(self, density: bool) -> GivenRate:
        return self._given_rate(self.u2, self.m2, density)

    def _log_weight(self, log_r: Floats) -> Floats:
        """ln(r f(r))"""
        return np.asarray(self.alpha * log_r - np.exp(log_r) - special.gammaln(self.alpha))

    def quiet(self, u: Floats, m: float) -> Floats:
        """The density of keeping the one rate u through an interval."""
        return np.exp(self._log_weight(np.log(u)) - np.log(u) - m)

    def average(self, first: GivenRate, second: GivenRate | None, scale: Floats) -> Floats:
        """The integral of f times both factors, whose rounding errors go with `scale`."""
        log_u1, log_u2 = np.log(self.u1), np.log(self.u2)

        def integrand(rows: Indices, log_r: Floats) -> Floats:
            index = rows[:, None]
            values = np.exp(self._log_weight(log_r)) * first(index, np.expm1(log_r - log_u1[index]))
            return values * second(index, np.expm1(log_r - log_u2[index])) if second else values

        low, high = self._log_rates
        edges = np.broadcast_arrays(low, log_u1, log_u2 if second else log_u1, high)
        edges = np.sort(np.clip(np.column_stack(edges), low, high))
        return integrate(integrand, edges, 1e-8, 1e-17 * scale)[0]

    def scale(self, u: Floats, m: float) -> Floats:
        return np.asarray(min(m, 1) / np.maximum(u, self.alpha - 1))

    def first_jumps(self, first: GivenRate) -> Floats:
        """The part in which the second interval holds no jump."""
        return self.quiet(self.u2, self.m2) * first(np.arange(self.u1.size), self.gap / self.u1)

    def second_jumps(self, second: GivenRate) -> Floats:
        """The part in which the first interval holds no jump."""
        return self.quiet(self.u1, self.m1) * second(np.arange(self.u1.size), -self.gap / self.u2)

    def marginal(self, first: GivenRate) -> Floats:
        """The density of u1, where doubles still resolve it."""
        scale = self.scale(self.u1, self.m1)
        density = self.average(first, None, scale) + self.quiet(self.u1, self.m1)
        if np.any(density <= 1e-8 * scale):
            raise InputError(
                "u1 lies too far in a tail for the conditional law in doubles: "
                "ask clockproof.exact or clockproof eval for it"
            )
        return density

    def density(self, first: GivenRate) -> Floats:
        second = self.second(density=True)
        scale = self.scale(self.u1, self.m1) * self.scale(self.u2, self.m2)
        both_jump = self.average(first, second, scale)
        return both_jump + self.first_jumps(first) + self.second_jumps(second)


def _joint_pdf(pairs: _Pairs) -> Floats:
    return pairs.density(pairs.first(density=True))


def _joint_cdf(pairs: _Pairs) -> Floats:
    first, second = pairs.first(density=False), pairs.second(density=False)
    return pairs.average(first, second, np.ones(1))


def _conditional_pdf(pairs: _Pairs) -> Floats:
    first = pairs.first(density=True)
    return pairs.density(first) / pairs.marginal(first)


def _conditional_cdf(pairs: _Pairs) -> Floats:
    first, second = pairs.first(density=True), pairs.second(density=False)
    both_jump = pairs.average(first, second, pairs.scale(pairs.u1, pairs.m1))
    return (both_jump + pairs.second_jumps(second)) / pairs.marginal(first)


def _conditional_atom(pairs: _Pairs) -> Floats:
    return pairs.quiet(pairs.u1, pairs.m1 + pairs.m2) / pairs.marginal(pairs.first(density=True))


def _batches(index: Indices, u1: Floats, u2: Floats) -> Iterator[Indices]:
    """Parts of the index that are small enough in pairs, and in values that need a table."""
    values = max(np.unique(u[index]).size for u in (u1, u2))
    if index.size <= _PAIRS_AT_ONCE and values <= _VALUES_AT_ONCE:
        yield index
        return
    wider = u1 if np.unique(u1[index]).size == values else u2
    for half in np.array_split(index[np.argsort(wider[index])], 2):
        yield from _batches(half, u1, u2)


def _evaluate(law: Callable[[_Pairs], Floats], wanted: Mask, at: Mapping[str, Floats]) -> Floats:
    """The law at β = 1 where it is wanted, and 0 elsewhere."""
    flat = {name: values[wanted] for name, values in at.items()}
    with np.errstate(over="ignore"):
        u1, u2 = (np.minimum(flat[name] / flat["beta"], _MOST_RATE) for name in ("u1", "u2"))
        gap = (flat["u2"] - flat["u1"]) / flat["beta"]
    if np.any(np.minimum(u1, u2) < _LEAST_RATE):
        raise InputError(f"the joint law in doubles needs positive u above {_LEAST_RATE} * beta")
    gap = np.clip(gap, -u1, u2)
    settings = [flat["alpha"], flat["lam"] * flat["S"], flat["lam"] * (flat["T"] - flat["S"])]
    distinct, setting = np.unique(np.column_stack(settings), axis=0, return_inverse=True)
    values = np.empty_like(u1)
    for number, (alpha, m1, m2) in enumerate(distinct):
        for batch in _batches(np.flatnonzero(setting == number), u1, u2):
            values[batch] = law(_Pairs(u1[batch], u2[batch], gap[batch], alpha, m1, m2))
    result = np.zeros(wanted.shape)
    # Far in a tail only a rounding error is left, and it may have either sign.
    result[wanted] = np.maximum(values, 0)
    return result


def _check(at: Mapping[str, Floats]) -> None:
    most_jumps = np.max(at["lam"] * at["T"], initial=0)
    for alpha in (at["alpha"].min(initial=1), at["alpha"].max(initial=1)):
        check_range("the joint law", alpha, most_jumps)


def _density(law: Callable[[_Pairs], Floats], at: Mapping[str, Floats]) -> Floats:
    """At u = 0 a density is its limit from above, which is finite and positive for α = 1 alone."""
    _check(at)
    lower, alpha, beta = np.minimum(at["u1"], at["u2"]), at["alpha"], at["beta"]
    positive = (at["lam"] > 0) & ((lower > 0) | ((lower == 0) & (alpha <= 1)))
    infinite = positive & ((at["u1"] == at["u2"]) | ((lower == 0) & (alpha < 1)))
    near_zero = 1e-20 * np.minimum(beta, np.maximum(at["u1"], at["u2"]))
    moved = {name: np.where(at[name] == 0, near_zero, at[name]) for name in ("u1", "u2")}
    wanted = positive & ~infinite & (at["u2"] / _MOST_RATE < beta)
    return np.where(infinite, np.inf, _evaluate(law, wanted, {**at, **moved}))


def _chance(law: Callable[[_Pairs], Floats], at: Mapping[str, Floats]) -> Floats:
    _check(at)
    return np.minimum(_evaluate(law, np.minimum(at["u1"], at["u2"]) > 0, at), 1)


def joint_pdf(**at: Floats) -> Floats:
    return _density(_joint_pdf, at) / at["beta"] / at["beta"]


def joint_cdf(**at: Floats) -> Floats:
    return _chance(_joint_cdf, at)


def conditional_pdf(**at: Floats) -> Floats:
    return _density(_conditional_pdf, at) / at["beta"]


def conditional_cdf(**at: Floats) -> Floats:
    return _chance(_conditional_cdf, at)


def conditional_atom(**at: Floats) -> Floats:
    return _chance(_conditional_atom, {**at, "u2": at["u1"]})
