"""The k-ary mutational clock, with time in PAM units."""

from clockproof.derivations.pam.clock import (
    base,
    changed,
    eigenvalues,
    eigenvectors,
    generator,
    rate,
    substitutions,
    transition,
    unchanged,
)
from clockproof.derivations.pam.counts import (
    count_limit,
    count_mean,
    count_pmf,
    count_variance,
    count_variance_slope,
    total_probability,
)
from clockproof.derivations.pam.coupled import chain_rates, chain_residual
from clockproof.derivations.pam.estimator import distance, score, variance, variance_at
from clockproof.derivations.pam.tails import (
    band,
    band_range,
    finite_variance,
    interval,
    saturation_chance,
    saturation_count,
)

__all__ = [
    "generator",
    "eigenvalues",
    "eigenvectors",
    "transition",
    "base",
    "rate",
    "unchanged",
    "changed",
    "substitutions",
    "count_pmf",
    "total_probability",
    "count_mean",
    "count_variance",
    "count_variance_slope",
    "count_limit",
    "chain_rates",
    "chain_residual",
    "distance",
    "score",
    "variance",
    "variance_at",
    "band",
    "band_range",
    "interval",
    "saturation_count",
    "saturation_chance",
    "finite_variance",
]
