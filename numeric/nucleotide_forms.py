"""Forms of the nucleotide formulas that keep their digits at short distances.

They are put together from the parts of each derivation. The variances lose at most two bits as
they are derived, and need no other form.
"""

from collections.abc import Callable
from functools import partial

import sympy as sp
from sympy.codegen.cfunctions import expm1, log1p

from clockproof.derivations.nucleotide import TOPICS
from clockproof.derivations.nucleotide.engine import Derivation


def _logarithm(power: sp.Expr) -> sp.Expr:
    """The logarithm of exp(y) or of (1 + x)^y."""
    base, exponent = power.as_base_exp()
    return exponent if base == sp.E else exponent * log1p(base - 1)


def _transition(derivation: Derivation) -> sp.Expr:
    """On the diagonal every term is positive. Off it the projectors sum to 0, so w - 1 can
    stand for w."""
    names, modes = derivation.transition_names(), derivation.chain.modes
    logs = {mode.decay: _logarithm(names[mode.decay]) for mode in modes}

    def entry(a: int, b: int) -> sp.Expr:
        if a == b:
            return derivation.chain.matrix[a, a].xreplace({w: sp.exp(x) for w, x in logs.items()})
        return sp.Add(*(mode.projector[a, b] * expm1(logs[mode.decay]) for mode in modes))

    return sp.ImmutableMatrix(4, 4, entry)


def _distance(derivation: Derivation) -> sp.Expr:
    form = derivation.estimate
    for w, decay in derivation.inverse.decays.items():
        log_w = log1p(decay - 1)
        less_one = {x - 1: expm1(x.exp * log_w) for x in form.atoms(sp.Pow) if x.base == w}
        form = form.xreplace({sp.log(w): log_w} | less_one)
    return form


FLOAT_FORMS: dict[str, Callable[[], sp.Expr]] = {
    f"{topic.name}.{entry}": partial(build, topic.derivation)
    for topic in TOPICS.values()
    for entry, build in (("transition", _transition), ("distance", _distance))
    if entry in topic.__all__
}
