"""Cancellation-free forms of the rate models. The tests prove each equal to the derived one."""

from collections.abc import Callable
from functools import cache

import sympy as sp
from sympy.codegen.cfunctions import expm1, log1p

from clockproof.derivations import lognormal, mean_rate
from clockproof.derivations.formula import Formula
from clockproof.numeric.kernels import (
    Kernel,
    deviance,
    exprel,
    stirling,
    with_edges,
    with_series,
    x,
)


@cache
def _factor(formula: Formula, name: str, radius: int) -> type[Kernel]:
    """How a derived result depends on the product of a rate and T, all else being one."""
    ones = dict.fromkeys(formula.domain.symbols, sp.S.One)
    return with_series(name, formula.expr.xreplace(ones | {formula.symbols["T"]: x}), radius)


def _jump_pmf() -> sp.Expr:
    n, lam, T = mean_rate.jump_pmf.domain.symbols
    m = lam * T
    saddle = sp.exp(-stirling(n) - deviance(n, m, n - m)) / sp.sqrt(2 * sp.pi * n)
    return with_edges(saddle, (n, 0, sp.exp(-m)), (m, 0, 0))


def _first_jump_pdf() -> sp.Expr:
    first, n, T = mean_rate.first_jump_pdf.domain.symbols
    inside = n * sp.exp(-(n - 1) * log1p(first / (T - first))) / T
    return with_edges(inside, (n, 1, 1 / T), (first, T, 0))


def _spread(m: sp.Expr) -> sp.Expr:
    """The variance of the mean rate over m expected jumps, in units of a single rate's."""
    return _factor(mean_rate.variance, "variance_factor", 1)(m)


def _variance() -> sp.Expr:
    alpha, beta, lam, T = mean_rate.variance.domain.symbols
    return alpha * beta**2 * _spread(lam * T)


def _covariance() -> sp.Expr:
    alpha, beta, lam, S, T = mean_rate.covariance.domain.symbols
    return alpha * beta**2 * exprel(-lam * S) * exprel(-lam * (T - S))


def _correlation() -> sp.Expr:
    lam, S, T = mean_rate.correlation.domain.symbols
    return sp.Mul(*(exprel(-m) / sp.sqrt(_spread(m)) for m in (lam * S, lam * (T - S))))


def _third_cumulant() -> sp.Expr:
    alpha, beta, lam, T = mean_rate.third_cumulant.domain.symbols
    return alpha * beta**3 * _factor(mean_rate.third_cumulant, "cumulant_factor", 2)(lam * T)


def _many_jumps() -> sp.Expr:
    """The last weight of the mixture, which is a Poisson tail."""
    weights = mean_rate.mixture_weights
    lam, T = weights.domain.symbols
    tail = weights[weights.component_labels[-1]]
    return _factor(tail, "many_jumps", 2)(lam * T)


def _mixture_weights() -> sp.Expr:
    return sp.ImmutableMatrix([*mean_rate.mixture_weights.expr[:-1], _many_jumps()])


def _approx_correlation() -> sp.Expr:
    formula = mean_rate.approx_correlation
    short = {symbol.name: symbol for symbol in formula.abbreviations}
    rewritten = {m - 1 + sp.exp(-m): m**2 * _spread(m) / 2 for m in (short["m1"], short["m2"])}
    return formula.folded.xreplace(
        rewritten | {mean_rate.mixture_weights.folded[-1]: _many_jumps()}
    )


def _approx_pdf_given_n() -> sp.Expr:
    u = mean_rate.approx_pdf_given_n.symbols["u"]
    shape, scale = mean_rate.matched_gamma.expr
    exponent = -stirling(shape) - deviance(shape, u / scale, shape - u / scale)
    return sp.exp(exponent) * sp.sqrt(shape / (2 * sp.pi)) / u


def _endpoint_variance() -> sp.Expr:
    r0, nu, T = lognormal.endpoint_variance.domain.symbols
    return r0**2 * expm1(nu * T) * sp.exp(nu * T) / 4


def _average_mean() -> sp.Expr:
    r0, nu, T = lognormal.average_mean.domain.symbols
    return r0 * exprel(nu * T / 2)


def _average_variance() -> sp.Expr:
    r0, nu, T = lognormal.average_variance.domain.symbols
    return r0**2 * _factor(lognormal.average_variance, "lognormal_factor", 2)(nu * T)


FLOAT_FORMS: dict[str, Callable[[], sp.Expr]] = {
    "mean_rate.jump_pmf": _jump_pmf,
    "mean_rate.first_jump_bayes": _first_jump_pdf,
    "mean_rate.first_jump_pdf": _first_jump_pdf,
    "mean_rate.variance": _variance,
    "mean_rate.covariance": _covariance,
    "mean_rate.correlation": _correlation,
    "mean_rate.third_cumulant": _third_cumulant,
    "mean_rate.mixture_weights": _mixture_weights,
    "mean_rate.approx_correlation": _approx_correlation,
    "mean_rate.approx_pdf_given_n": _approx_pdf_given_n,
    "lognormal.endpoint_variance": _endpoint_variance,
    "lognormal.average_mean": _average_mean,
    "lognormal.average_variance": _average_variance,
}
