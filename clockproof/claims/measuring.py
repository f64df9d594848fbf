"""Claims that are judged at given points: printed numbers, approximations and bounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from clockproof.claims import comparing
from clockproof.claims.claim import Claim, Term, blaming
from clockproof.claims.comparing import Printed
from clockproof.claims.findings import Comparison, Finding
from clockproof.deciding.evaluating import evaluate
from clockproof.derivations.errors import InputError
from clockproof.derivations.formula import Formula
from clockproof.numeric import certified, inputs
from clockproof.numeric.arithmetic import Real, Undefined, is_infinite
from clockproof.numeric.balls import compiled
from clockproof.numeric.digits import rounded
from clockproof.numeric.inputs import Point
from clockproof.reading import read
from clockproof.verdict import Outcome

_SHOWN_DIGITS = 5
_SHOWN_POINTS = 12
_SPARE_BITS = 1 << 12
_UNSETTLED = "±"


def measure(claim: Claim) -> Finding:
    judge = _Judge(claim)
    measured = [
        outcome for index, point in enumerate(claim.points()) for outcome in judge.at(index, point)
    ]
    comparisons = tuple(outcome.comparison for outcome in measured)
    verdicts = {comparison.verdict for comparison in comparisons}
    gravest: tuple[Outcome, ...] = ("refuted", "undecided", "approximate", "matches")
    verdict = next(outcome for outcome in gravest if outcome in verdicts)
    details, remarks = _each(claim, comparisons, verdict), _worst(claim, measured)
    if claim.assertion != "value" and (echo := judge.stated.text()) != claim.printed[0]:
        details.insert(0, f"read as {echo}")
    if not all(certified.method(formula).rigorous for formula in claim.formulas):
        remarks.append("These values rest on a convergence estimate, not on a rigorous bound.")
    printed = _listed(claim.printed)
    if claim.assertion in ("above", "below"):
        printed = f"{claim.assertion} {printed}"
    right = _listed([comparison.right for comparison in comparisons])
    return Finding(
        claim, verdict, printed, right, tuple(details), tuple(remarks), None, comparisons
    )


@dataclass(frozen=True)
class _Measured:
    comparison: Comparison
    error: float = 0.0

    @property
    def settled(self) -> bool:
        row = self.comparison
        return row.verdict != "undecided" and _UNSETTLED not in row.printed + row.right + row.error


class _Judge:
    """A claim with its formulas read and its numbers parsed, ready for any of its points."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.entry = claim.subject if isinstance(claim.subject, Formula) else None
        self.labels = (self.entry.component_labels if self.entry else []) or [""]
        self.abbreviations = self.entry.abbreviations if self.entry else {}
        own = [*self.entry.domain.names, *map(str, self.abbreviations)] if self.entry else []
        names = list(dict.fromkeys([*claim.given, *own, *claim.terms]))
        if isinstance(claim.subject, str):
            with blaming("quantity"):
                self.quantity = read(claim.subject, names, claim.let)
        with blaming("let"):
            for term in claim.terms.values():
                _require_single(term.formula)
        with blaming(claim.assertion):
            if claim.assertion == "value":
                self.numbers = self._numbers()
            else:
                _require_single(self.entry)
                self.numbers = []
                self.stated = read(claim.printed[0], names, claim.let)
        methods = [certified.method(formula) for formula in claim.formulas]
        wanted = max([_SHOWN_DIGITS, *(number.digits + 2 for number in self.numbers)])
        self.digits = min(wanted, *(method.most_digits for method in methods))
        self.spare_bits = min(_SPARE_BITS, *(method.spare_bits for method in methods))

    def _numbers(self) -> list[Printed]:
        numbers = [Printed.read(text) for text in self.claim.printed]
        needed = len(list(self.claim.points())) * len(self.labels)
        if len(numbers) == 1 and len(self.labels) == 1:
            return numbers * needed
        if len(numbers) != needed:
            raise InputError(f"expected {needed} number{'s' * (needed > 1)}, not {len(numbers)}")
        return numbers

    def at(self, index: int, point: Point) -> list[_Measured]:
        with blaming("given"):
            whole = _whole(Term(self.entry), point) if self.entry else {}
            terms = {name: _whole(term, point) for name, term in self.claim.terms.items()}
        latest: list[_Measured] = []

        def attempt() -> bool | None:
            latest[:] = self._compare(index, point, whole, terms)
            return all(measured.settled for measured in latest) or None

        certified.settle(attempt, self.digits, self.spare_bits)
        return latest

    def _compare(
        self, index: int, point: Point, whole: Point, terms: Mapping[str, Point]
    ) -> list[_Measured]:
        values = inputs.as_reals({**point, **whole})
        if self.claim.assertion != "value":
            for symbol, definition in self.abbreviations.items():
                try:
                    (values[symbol.name],) = compiled(definition)(values)
                except Undefined:
                    values[symbol.name] = arb.nan()
        for name, term in self.claim.terms.items():
            (values[name],) = certified.enclose(term.formula, terms[name])
        rights = certified.enclose(self.entry, whole) if self.entry else [self._quantity(values)]
        at = {name: inputs.written(value) for name, value in point.items()}
        return [
            self._one(at, label, index * len(rights) + offset, right, values)
            for offset, (label, right) in enumerate(zip(self.labels, rights, strict=True))
        ]

    def _quantity(self, values: Mapping[str, Real]) -> Real:
        try:
            return evaluate(self.quantity, values)
        except Undefined as cause:
            raise InputError(f"quantity: it meets {cause}") from None

    def _one(
        self, at: dict[str, str], label: str, index: int, right: Real, values: Mapping[str, Real]
    ) -> _Measured:
        claim, shown = self.claim, _shown(right, self.digits)
        if claim.assertion == "value":
            printed, text = self.numbers[index], claim.printed[index % len(claim.printed)]
        else:
            try:
                printed = Printed(evaluate(self.stated, values))
            except Undefined as cause:
                return _Measured(Comparison(at, label, f"undefined: {cause}", shown, "refuted"))
            text = _shown(printed.value, self.digits)
        if claim.tolerance:
            verdict = comparing.to_tolerance(printed.value, right, claim.tolerance)
            error = comparing.error(printed.value, right, claim.tolerance)
            in_words = _shown(error, 3) + "%" * (
                claim.tolerance.relative and not is_infinite(error)
            )
            comparison = Comparison(at, label, text, shown, verdict or "undecided", in_words)
            return _Measured(comparison, abs(float(arb(error))))
        if claim.assertion == "value":
            verdict = comparing.to_its_digits(printed, right)
        else:
            verdict = comparing.to_bound(
                printed.value, right, 1 if claim.assertion == "above" else -1
            )
        return _Measured(Comparison(at, label, text, shown, verdict or "undecided"))


def _require_single(formula: Formula | None) -> None:
    if formula and formula.labels:
        example = f"{formula.name}[{formula.component_labels[0]}]"
        raise InputError(f"{formula.name} has several components: name one, such as {example}")


def _whole(term: Term, point: Mapping[str, Fraction]) -> Point:
    return inputs.whole_point(term.formula, term.inputs(point))


def _shown(x: Real, digits: int) -> str:
    """So many certified digits, or one more next to a tie; failing that, the ball itself."""
    if number := rounded(x, digits) or rounded(x, digits + 1):
        return number.text
    if not x.is_finite():
        return f"0 {_UNSETTLED} inf"
    middle, radius = (part.str(digits, radius=False) for part in (x.mid(), x.rad()))
    return f"{middle} {_UNSETTLED} {radius}"


def _listed(texts: Sequence[str]) -> str:
    return ", ".join(texts[:_SHOWN_POINTS]) + ", ..." * (len(texts) > _SHOWN_POINTS)


def _place(claim: Claim, comparison: Comparison) -> str:
    varying = [f"{name}={x}" for name, x in comparison.inputs.items() if len(claim.given[name]) > 1]
    return " ".join([*varying, *filter(None, [comparison.component])])


def _worst(claim: Claim, measured: list[_Measured]) -> list[str]:
    if claim.tolerance is None:
        return []
    worst = max(measured, key=lambda outcome: outcome.error).comparison
    place = _place(claim, worst)
    amount, relative = claim.tolerance.amount, claim.tolerance.relative
    allowed = f"{inputs.written(100 * amount)}%" if relative else inputs.written(amount)
    where = f" at worst, for {place}" if place else ""
    if worst.printed == "0":
        return [f"{worst.right}{where} (tolerance {allowed})"]
    error = worst.error.lstrip("-")
    return [f"{worst.printed} against {worst.right}, off by {error}{where} (tolerance {allowed})"]


def _each(claim: Claim, comparisons: Sequence[Comparison], verdict: Outcome) -> list[str]:
    if len(list(claim.points())) == 1:
        return []
    telling = [comparison for comparison in comparisons if comparison.verdict == verdict]
    return [
        f"{_place(claim, x)}: {x.printed} against {x.right}" + f", error {x.error}" * bool(x.error)
        for x in telling[:_SHOWN_POINTS]
    ] + [f"and {len(telling) - _SHOWN_POINTS} more"] * (len(telling) > _SHOWN_POINTS)
