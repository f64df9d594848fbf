"""Checking anyone's formula, as they wrote it, against an entry of the catalogue."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from clockproof import entries
from clockproof.deciding import worker
from clockproof.deciding.hunting import HIGHEST_BITS, hunt
from clockproof.deciding.posing import Posed, pose, right_side
from clockproof.deciding.problem import Point, Problem, Relation
from clockproof.deciding.proving import obstacle
from clockproof.deciding.reasons import explain
from clockproof.deciding.refuting import Witness, refute_quickly
from clockproof.deciding.sampling import inhabited
from clockproof.deciding.suspects import suspects
from clockproof.derivations import notation
from clockproof.derivations.errors import InputError, excerpt
from clockproof.derivations.formula import Formula
from clockproof.numeric import inputs
from clockproof.numeric.arithmetic import fraction
from clockproof.reading import Reading, read, write
from clockproof.verdict import Counterexample, Verdict

SECONDS = 4  # for each stage: round points, proof, wider search, reasons
_LIMITS = f"ran past the limit of {SECONDS} seconds or {worker.MOST_BYTES >> 30} GB"


def check(
    name: str | Formula, formula: str, /, *, let: Mapping[str, str] | None = None, **given: object
) -> Verdict:
    """Prove or refute that a formula, in LaTeX, program text or Unicode, equals a catalogue entry.

    Keywords fix parameters, as in `k=4`. `let` maps the author's own names to their meanings.
    The verdict is true only if it is `proved`.
    """
    return decide(entries.formula(name), formula, given, {} if let is None else let)


def decide(
    formula: Formula,
    text: str,
    given: Mapping[str, object],
    let: Mapping[str, str],
    relation: Relation = "=",
) -> Verdict:
    """Whether the entry is equal to, above (">") or below ("<") the text."""
    _require_checkable(formula, text)
    worker.start()
    point = inputs.partial_point(formula, given)
    names = [*formula.domain.names, *(symbol.name for symbol in formula.abbreviations)]
    reading = read(text, names, let)
    posed = pose(formula, reading, point, relation)
    right = _shown(formula, point, reading)
    verdict = Verdict(
        formula.name,
        "proved",
        reading.text(),
        reading.latex(),
        write(right, reading.notation),
        notation.latex(right),
    )
    try:
        posed = replace(posed, problem=_inhabited(formula, posed.problem))
        witness = worker.run(SECONDS, refute_quickly, posed.problem)
    except worker.Overrun:
        return replace(verdict, verdict="undecided", reasons=(f"Evaluating it {_LIMITS}.",))
    witness, tried = (witness, ()) if witness else _prove_or_hunt(posed.problem)
    if witness is not None:
        counterexample = _counterexample(formula, posed, witness)
        reasons = _reasons(formula, posed)
        return replace(verdict, verdict="refuted", counterexample=counterexample, reasons=reasons)
    return replace(verdict, verdict="undecided", reasons=tried) if tried else verdict


def _require_checkable(formula: Formula, text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"the formula to check must be text, not {excerpt(repr(text))}")
    if not formula.closed:
        raise InputError(
            f"{formula.name} has no closed form to check a formula against; "
            "test its values with eval or compare"
        )
    if formula.labels:
        choices = ",".join("|".join(axis) for axis in formula.labels)
        raise InputError(
            f"{formula.name} has several components: name one of [{choices}], "
            f"as in {formula.name}[{formula.component_labels[1]}]"
        )


def _inhabited(formula: Formula, problem: Problem) -> Problem:
    """The problem on a region that is known to have a point, so that no proof is vacuous."""
    if region := worker.run(SECONDS, inhabited, problem.region):
        return replace(problem, region=region)
    where = "in the domain and below saturation" if formula.margins else "in the domain"
    given = inputs.described(dict(problem.region.given)) or "no values given"
    raise InputError(f"with {given}, no point of {formula.name} was found that is {where}")


def _prove_or_hunt(problem: Problem) -> tuple[Witness | None, tuple[str, ...]]:
    """A counterexample, or else what was tried in vain. A proof leaves neither."""
    try:
        if (cause := worker.run(SECONDS, obstacle, problem)) is None:
            return None, ()
    except worker.Overrun:
        cause = f"the attempt {_LIMITS}"
    try:
        witness = worker.run(SECONDS, hunt, problem)
        search = (
            "No counterexample was certified at round, tiny, huge or near-boundary points, or "
            f"where a part changes sign, with up to {HIGHEST_BITS} bits."
        )
    except worker.Overrun:
        witness = None
        search = f"No counterexample was certified at round points; the wider search {_LIMITS}."
    return witness, (f"No proof was found: {cause}.", search)


def _reasons(formula: Formula, posed: Posed) -> tuple[str, ...]:
    if posed.problem.relation == "=":
        usual = suspects(formula, posed)
        with suppress(worker.Overrun):
            return tuple(worker.run(SECONDS, explain, posed.problem, usual, posed.spellings))
    return ()


def _counterexample(formula: Formula, posed: Posed, witness: Witness) -> Counterexample:
    region, program = posed.problem.region, posed.problem.program
    values = region.inputs(witness.point)
    point = {
        name: values[name] if name in values else program.run(posed.meanings[name], values, {})
        for name in formula.domain.names
    }
    written = {name: inputs.written(fraction(value)) for name, value in point.items()}
    return Counterexample(written, witness.claimed, witness.right)


def _shown(formula: Formula, given: Point, reading: Reading) -> sp.Expr:
    """The right formula, with the given values put in if they are small whole numbers."""
    right = right_side(formula, given)
    redefined = any(symbol.name in reading.definitions for symbol in formula.abbreviations)
    if right is formula.expr and not redefined:
        right = formula.folded
    small = {name: x for name, x in given.items() if x.denominator == 1 and 0 < x <= 64}
    return right.xreplace({formula.symbols[name]: sp.Integer(x) for name, x in small.items()})
