"""The compound Poisson process of rates, and its mean rate over an interval."""

from clockproof.derivations.mean_rate.adjacent import (
    correlation,
    covariance,
    diagonal_mass,
    variance,
)
from clockproof.derivations.mean_rate.given_jumps import (
    first_jump_pdf,
    mean,
    variance_given_n,
    variance_recursion,
    weight_mean,
    weight_square,
)
from clockproof.derivations.mean_rate.mixture import (
    approx_cdf,
    approx_correlation,
    approx_joint_pdf,
    approx_pdf,
    approx_pdf_given_n,
    approx_third_cumulant_given_n,
    matched_gamma,
    mixture_weights,
)
from clockproof.derivations.mean_rate.process import (
    jump_mean,
    jump_pmf,
    jump_variance,
    rate_mean,
    rate_variance,
)

__all__ = [
    "rate_mean",
    "rate_variance",
    "jump_pmf",
    "jump_mean",
    "jump_variance",
    "first_jump_pdf",
    "weight_mean",
    "weight_square",
    "mean",
    "variance_recursion",
    "variance_given_n",
    "variance",
    "covariance",
    "correlation",
    "diagonal_mass",
    "matched_gamma",
    "approx_pdf_given_n",
    "approx_third_cumulant_given_n",
    "approx_pdf",
    "approx_cdf",
    "mixture_weights",
    "approx_joint_pdf",
    "approx_correlation",
]
