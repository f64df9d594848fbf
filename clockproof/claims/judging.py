"""From a claim to its finding."""

from collections.abc import Iterator
from dataclasses import replace

from clockproof.checking import decide
from clockproof.claims.claim import Claim, blaming
from clockproof.claims.findings import Finding
from clockproof.claims.measuring import measure
from clockproof.deciding.problem import Relation
from clockproof.derivations.errors import InputError
from clockproof.derivations.formula import Formula
from clockproof.numeric import certified, inputs
from clockproof.values import value_at

_RELATIONS: dict[str, Relation] = {"formula": "=", "above": ">", "below": "<"}
_BESIDE_DIGITS = 6


def judge(claim: Claim) -> Finding:
    if claim.assertion == "missing":
        return Finding(claim, "uncheckable", "", "", remarks=(f"it lacks {claim.printed[0]}",))
    entry = _symbolic_subject(claim)
    finding = _prove(claim, entry) if entry else measure(claim)
    rescaled = {
        note
        for formula in claim.formulas
        for point in claim.points()
        for note in inputs.rescaling_notes(formula, point)
    }
    with blaming("beside"):
        return replace(finding, remarks=(*finding.remarks, *rescaled, *_beside(claim)))


def _symbolic_subject(claim: Claim) -> Formula | None:
    """The entry, if the claim is about its whole domain rather than about given points."""
    entry = claim.subject
    if claim.assertion == "value" or claim.tolerance:
        return None
    if not isinstance(entry, Formula) or claim.terms:
        if claim.assertion == "formula":
            raise InputError(
                "formula: with a quantity, or a catalogue entry under let, it is only compared "
                "at the given points, so it needs a tolerance"
            )
        return None
    at_points = not entry.closed or set(claim.given) >= set(entry.domain.names)
    return None if at_points and claim.assertion != "formula" else entry


def _prove(claim: Claim, entry: Formula) -> Finding:
    checks = []
    for point in claim.points():
        with blaming("given"):
            inputs.partial_point(entry, point)
        with blaming(claim.assertion):
            relation = _RELATIONS[claim.assertion]
            checks.append(decide(entry, claim.printed[0], point, claim.let, relation))
    check = min(checks, key=lambda x: ("refuted", "undecided", "proved").index(x.verdict))
    evidence = [f"read as {check.read_as}"]
    if example := check.counterexample:
        at = " ".join(f"{name}={value}" for name, value in example.inputs.items())
        evidence.append(f"{example.claimed} against {example.right}{f' at {at}' if at else ''}")
    prefix = "" if claim.assertion == "formula" else f"{claim.assertion} "
    printed = prefix + claim.printed[0]
    right = ", where ".join(filter(None, [check.right_formula, ", ".join(check.abbreviations)]))
    return Finding(claim, check.verdict, printed, right, (*evidence, *check.reasons), check=check)


def _beside(claim: Claim) -> Iterator[str]:
    for label, term in claim.beside.items():
        digits = min(_BESIDE_DIGITS, certified.method(term.formula).most_digits)
        points = {tuple(term.inputs(point).items()): None for point in claim.points()}
        values = (value_at(term.formula, dict(point), digits) for point in points)
        yield f"{label}: {', '.join(map(str, values))}"
