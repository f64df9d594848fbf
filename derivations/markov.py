"""From the generator of a Markov chain to its transition probabilities."""

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from clockproof.derivations.errors import DerivationError, InputError


class NoClosedForm(InputError):
    """The generator's exponential is no sum of exponentials with rational rates."""


def spectrum(generator: sp.Matrix) -> dict[sp.Expr, sp.ImmutableMatrix]:
    """Each eigenvalue of the generator, with the projector onto its eigenspace.

    `Matrix.exp` takes seconds to minutes on symbolic 4×4 generators; this stays in a field of
    rational functions, where every operation is fast.
    """
    Q = DomainMatrix.from_Matrix(generator).to_field().to_sparse()
    one = DomainMatrix.eye(Q.shape, Q.domain)
    factors = [coefficients for coefficients, _ in Q.charpoly_factor_list()]
    if any(len(coefficients) > 2 for coefficients in factors):
        raise NoClosedForm("the generator's eigenvalues are not rational in its rates")
    eigenvalues = [-constant / leading for leading, constant in factors]

    projectors = []
    for eigenvalue in eigenvalues:
        projector = one
        for other in eigenvalues:
            if other != eigenvalue:
                projector = projector * (Q - one * other) * (Q.domain.one / (eigenvalue - other))
        if not ((Q - one * eigenvalue) * projector).is_zero_matrix:
            raise NoClosedForm("the generator cannot be diagonalised")
        projectors.append(projector)
    if not sum(projectors, -one).is_zero_matrix:
        raise DerivationError("the projectors do not sum to the identity")
    return {
        sp.factor(Q.domain.to_sympy(eigenvalue)): projector.to_Matrix().as_immutable()
        for eigenvalue, projector in zip(eigenvalues, projectors, strict=True)
    }


def transition(generator: sp.Matrix, time: sp.Expr) -> sp.ImmutableMatrix:
    """exp(Qt), as the sum over the eigenvalues λ of exp(λt) times the projector."""
    terms = [sp.exp(rate * time) * projector for rate, projector in spectrum(generator).items()]
    return sum(terms[1:], terms[0])
