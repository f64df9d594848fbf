"""From the generator of a Markov chain to its transition probabilities."""

from functools import lru_cache
from math import prod
from random import Random
from typing import Any

import sympy as sp
from sympy.polys.factortools import dup_factor_list
from sympy.polys.matrices import DomainMatrix

from clockproof.derivations.errors import DerivationError, InputError

Resolution = dict[sp.Expr, list[sp.ImmutableMatrix]]

_FEW_STATES, _FEW_EIGENVALUES = 6, 4


class NoClosedForm(InputError):
    """The generator's exponential is no sum of exponentials with rational rates."""

    def __init__(self, reason: str = "the eigenvalues are not rational in the rates") -> None:
        super().__init__(reason)


def spectrum(generator: sp.Matrix) -> dict[sp.Expr, sp.ImmutableMatrix]:
    """Each eigenvalue of the generator, with the projector onto its generalised eigenspace."""
    return {value: parts[0] for value, parts in resolution(generator.as_immutable()).items()}


def transition(generator: sp.Matrix, time: sp.Expr) -> sp.ImmutableMatrix:
    """exp(Qt)."""
    return combined(resolution(generator.as_immutable()), time)


def combined(found: Resolution, time: sp.Expr) -> sp.ImmutableMatrix:
    """The sum over the eigenvalues λ of exp(λt) times the projector.

    A generator that cannot be diagonalised adds terms in powers of t.
    """
    terms = [
        sp.exp(sp.factor_terms(value * time)) * time**k / sp.factorial(k) * part
        for value, parts in found.items()
        for k, part in enumerate(parts)
    ]
    return sum(terms[1:], terms[0])


@lru_cache(maxsize=64)
def resolution(generator: sp.ImmutableMatrix) -> Resolution:
    """For each eigenvalue λ with projector Π, the matrices (Q - λ)^k Π that may not vanish.

    `Matrix.exp` takes seconds to minutes on symbolic 4×4 generators; this stays among
    polynomials, where every operation is fast, and divides last.
    """
    Q = DomainMatrix.from_Matrix(generator).to_field().to_sparse()
    field, one = Q.domain, DomainMatrix.eye(Q.shape, Q.domain)
    scale, M = Q.clear_denoms(convert=True)
    factors, ring_one = _linear_factors(M), DomainMatrix.eye(M.shape, M.domain)
    killers = [(M * a + ring_one * b) ** order for (a, b), order in factors]
    linear = [([field.convert_from(x, M.domain) for x in line], order) for line, order in factors]

    found, total = {}, one * field.zero
    for j, ((slope, intercept), order) in enumerate(linear):
        root = -intercept / slope
        size = prod((a * root + b) ** m for k, ((a, b), m) in enumerate(linear) if k != j)
        others = prod(killers[:j] + killers[j + 1 :], start=ring_one)
        parts = [others.convert_to(field) * (field.one / size)]
        eigenvalue = root / field.convert_from(scale.element, M.domain)
        if order > 1:
            parts = [one - (one - parts[0]) ** order]  # this takes out what is nilpotent
            for _ in range(order - 1):
                parts.append((Q - one * eigenvalue) * parts[-1])
        total += parts[0]
        found[sp.factor(field.to_sympy(eigenvalue))] = [x.to_Matrix().as_immutable() for x in parts]
    if not (total - one).is_zero_matrix:
        raise DerivationError("the projectors do not sum to the identity")
    return found


def _linear_factors(M: DomainMatrix) -> list[tuple[list[Any], int]]:
    """Factors a x + b, each with an order, whose product is zero at x = M."""
    _, factors = dup_factor_list(_annihilator(M), M.domain)
    if any(len(coefficients) > 2 for coefficients, _ in factors):
        raise NoClosedForm
    one = DomainMatrix.eye(M.shape, M.domain)
    for attempt in ([(line, 1) for line, _ in factors], factors):
        if prod(((M * a + one * b) ** m for (a, b), m in attempt), start=one).is_zero_matrix:
            return list(attempt)
    raise DerivationError("no polynomial was found that annihilates the generator")


def _annihilator(M: DomainMatrix) -> list[Any]:
    """A polynomial that has the eigenvalues as its roots.

    With many states and few eigenvalues, the first relation among v, Mv, M²v and so on, for a
    vector v of no special kind, is found far sooner than the characteristic polynomial.
    """
    size, draw = M.shape[0], Random(0)
    entries = [[M.domain(draw.getrandbits(60))] for _ in range(size)]
    powers = [DomainMatrix(entries, (size, 1), M.domain).to_sparse()]
    while size > _FEW_STATES and len(powers) <= _FEW_EIGENVALUES:
        powers.append(M * powers[-1])
        if relations := DomainMatrix.hstack(*reversed(powers)).nullspace().to_list():
            return list(relations[0])
    return list(M.charpoly())
