"""The law of the mean rate at scale 1, in mpmath: along the plain ray, and from one jump."""

import mpmath as mp


def stieltjes(z, alpha):
    return mp.exp(-z) * mp.expint(alpha, -z)


def stieltjes_by_definition(z, alpha):
    """With r = t^(1/α), so that the integrand is bounded."""

    def integrand(t):
        r = t ** (1 / mp.mpf(alpha))
        return mp.exp(-r) / (r - z)

    cuts = [r ** mp.mpf(alpha) for r in (0, 0.1, 1, 3, 10, 30, 100)]
    return mp.quad(integrand, cuts) / mp.gamma(alpha + 1)


def rate_density(r, alpha):
    return r ** (alpha - 1) * mp.exp(-r) / mp.gamma(alpha)


def _ray(u, alpha, per_unit):
    """y, w(u + iy) and a weight, for the trapezoid rule in s, where y = u exp(s + sinh(s)/50)."""
    last = int(per_unit * mp.asinh(50 * 2.4 * mp.mp.dps))
    for index in range(-last, last + 1):
        s = mp.mpf(index) / per_unit
        y = u * mp.exp(s + mp.sinh(s) / 50)
        yield y, stieltjes(mp.mpc(u, y), alpha), y * (1 + mp.cosh(s) / 50) / per_unit / mp.pi


def pdf_and_cdf(u, alpha, m, per_unit=16):
    """They cancel in the tails, so the precision and the nodes must cover that."""
    pdf, cdf = mp.exp(-m) * rate_density(u, alpha), mp.mpf(1) / 2
    for y, w, weight in _ray(u, alpha, per_unit):
        term = w * mp.exp(-m * (1 + 1j * y * w)) * weight
        pdf, cdf = pdf - m * (term * w).real, cdf - term.real
    return pdf, cdf


def pdf_and_cdf_given_n(u, alpha, n, per_unit=16):
    pdf, cdf = 0, mp.mpf(1) / 2
    for y, w, weight in _ray(u, alpha, per_unit):
        term = w * (-1j * y * w) ** (n - 1) * weight
        pdf, cdf = pdf - n * (term * w).real, cdf - (term * -1j * y * w).real
    return pdf, cdf


def one_jump_pdf(u):
    """For exponential rates, with no transform: the mean rate is uniform between the two rates.

    So the density is twice the integral of exp(-a - b)/(b - a) over a < u < b.
    """
    return mp.exp(-2 * u) * (mp.expm1(2 * u) * mp.e1(u) + 2 * mp.shi(u))
