"""Formulas as textbooks and papers give them, in Python's syntax, each with points to test at."""

from typing import NamedTuple


class Known(NamedTuple):
    """`points` lie in the domain, and hold a value for every name in the text."""

    name: str
    text: str
    given: dict
    points: list


def _family(points, *rows):
    known = []
    for name, text, *given in rows:
        given = given[0] if given else {}
        known.append(Known(name, text, given, [point | given for point in points]))
    return known


_R = "(1 - k/(100*(k - 1)))"
_Q = f"((k - 1)/k*(1 - {_R}**t))"
_PAM = _family(
    [{"k": 5, "N": 31, "i": 7, "t": "13.7"}, {"k": 3, "N": 200, "i": 61, "t": "90.1"}],
    ("pam.base", _R),
    ("pam.rate", f"-(k - 1)/k*log({_R})"),
    ("pam.changed", _Q),
    ("pam.changed", "1/2 - 1/2*0.98**t", {"k": 2}),
    ("pam.unchanged", f"1/k + (k - 1)/k*{_R}**t"),
    ("pam.unchanged", "1/4 + 3/4*(74/75)**t", {"k": 4}),
    ("pam.substitutions", f"-t*(1 - 1/k)*log({_R})"),
    ("pam.count_pmf", f"binomial(N, i)*{_Q}**i*(1 - {_Q})**(N - i)"),
    (
        "pam.count_pmf",
        "factorial(N)/(factorial(i)*factorial(N - i))*(1 - 0.98**t)**i*(1 + 0.98**t)**(N - i)/2**N",
        {"k": 2},
    ),
    ("pam.count_mean", f"N*{_Q}"),
    ("pam.count_variance", f"N*{_Q}*(1 - {_Q})"),
    ("pam.count_variance", "N*(1 - 0.9604**t)/4", {"k": 2}),
    ("pam.count_variance_slope", "N/2*log(50/49)*0.98**(2*t)", {"k": 2}),
    ("pam.distance", f"log(1 - i*k/(N*(k - 1)))/log({_R})"),
    ("pam.distance", "(log(N) - log(N - 2*i))/(log(50) - 2*log(7))", {"k": 2}),
    ("pam.variance", f"k**2*i*(N - i)/(log({_R})**2*(N*(k - 1) - i*k)**2*N)"),
    ("pam.variance", "4*i*(N - i)/(log(49/50)**2*(N - 2*i)**2*N)", {"k": 2}),
    ("pam.variance_at", f"({_R}**(-t) - 1)*({_R}**(-t) + k - 1)/(N*(k - 1)*log({_R})**2)"),
    ("pam.variance_at", "((50/49)**(2*t) - 1)/N/log(49/50)**2", {"k": 2}),
)

_EXCESS = "(lam*{0} - 1 + exp(-lam*{0}))"
_RATES = _family(
    [
        {"alpha": "1.7", "beta": "0.6", "lam": "0.9", "S": "1.3", "T": "3.1", "n": 3, "x": "0.7"}
        | {"u": "1.9", "r0": "0.8", "nu": "0.3"},
        {"alpha": "0.4", "beta": "2.3", "lam": "2.2", "S": "0.2", "T": "0.7", "n": 6, "x": "0.1"}
        | {"u": "0.6", "r0": "2.6", "nu": "1.4"},
    ],
    ("mean_rate.jump_pmf", "exp(-lam*T)*(lam*T)**n/factorial(n)"),
    ("mean_rate.first_jump_pdf", "n/T*(1 - x/T)**(n - 1)"),
    ("mean_rate.variance_given_n", "2*alpha*beta**2/(n + 2)"),
    ("mean_rate.variance", f"2*alpha*beta**2/(lam*T)**2*{_EXCESS.format('T')}"),
    (
        "mean_rate.covariance",
        "alpha*beta**2*(1 - exp(-lam*S) - exp(-lam*(T - S)) + exp(-lam*T))/(lam**2*S*(T - S))",
    ),
    (
        "mean_rate.correlation",
        "(1 - exp(-lam*S))*(1 - exp(lam*S - lam*T))"
        f"/(2*sqrt({_EXCESS.format('S')})*sqrt({_EXCESS.format('(T - S)')}))",
    ),
    (
        "mean_rate.approx_pdf_given_n",
        "((n + 2)*u/(2*beta))**(alpha*(n/2 + 1))*exp(-(n + 2)*u/(2*beta))"
        "/(u*gamma(alpha*n/2 + alpha))",
    ),
    ("lognormal.endpoint_mean", "r0*(1 + exp(nu*T/2))/2"),
    ("lognormal.endpoint_variance", "r0**2*(exp(2*nu*T) - exp(nu*T))/4"),
    ("lognormal.average_mean", "2*r0*(exp(nu*T/2) - 1)/(nu*T)"),
)

_W1, _W2 = "(1 - 2*P - Q)", "(1 - 2*Q)"
_B = "(1 - pi_A**2 - pi_C**2 - pi_G**2 - pi_T**2)"
_H = "(2*theta*(1 - theta))"
_PUR, _PYR, _AG, _CT = "(pi_A + pi_G)", "(pi_C + pi_T)", "(pi_A*pi_G)", "(pi_C*pi_T)"

# Felsenstein's A, B and C, and the arguments of his two logarithms.
_FA = f"({_CT}/{_PYR} + {_AG}/{_PUR})"
_FB, _FC = f"({_CT} + {_AG})", f"({_PUR}*{_PYR})"
_F1 = f"(1 - P/(2*{_FA}) - ({_FA} - {_FB})*Q/(2*{_FA}*{_FC}))"
_F2 = f"(1 - Q/(2*{_FC}))"
_FP, _FQ = f"(1/{_F1})", f"(({_FA} - {_FB})/({_FC}*{_F1}) - ({_FA} - {_FB} - {_FC})/({_FC}*{_F2}))"

# Tamura and Nei's three weights and three arguments.
_K1, _K2 = f"(2*{_AG}/{_PUR})", f"(2*{_CT}/{_PYR})"
_K3 = f"(2*({_PUR}*{_PYR} - {_AG}*{_PYR}/{_PUR} - {_CT}*{_PUR}/{_PYR}))"
_T1, _T2 = f"(1 - P1/{_K1} - Q/(2*{_PUR}))", f"(1 - P2/{_K2} - Q/(2*{_PYR}))"
_T3 = f"(1 - Q/(2*{_PUR}*{_PYR}))"


def _delta(*slopes):
    """The multinomial variance of a sum of slopes times proportions."""
    squares = " + ".join(f"{slope}**2*{share}" for slope, share in slopes)
    mean = " + ".join(f"{slope}*{share}" for slope, share in slopes)
    return f"({squares} - ({mean})**2)/N"


def _k80_variance(power):
    c1, c2 = f"({_W1}**{power})", f"({_W2}**{power})"
    return _delta((c1, "P"), (f"(({c1} + {c2})/2)", "Q"))


def _tn93_variance(power):
    c1, c2, c3 = (f"({w}**{power})" for w in (_T1, _T2, _T3))
    c4 = f"({_K1}*{c1}/(2*{_PUR}) + {_K2}*{c2}/(2*{_PYR}) + {_K3}*{c3}/(2*{_PUR}*{_PYR}))"
    return _delta((c1, "P1"), (c2, "P2"), (c4, "Q"))


_NUCLEOTIDES = _family(
    [
        {"p": "0.23", "P": "0.13", "Q": "0.07", "R": "0.04", "P1": "0.05", "P2": "0.08", "N": 311}
        | {"alpha": "0.7", "theta": "0.43", "d": "0.37", "kappa": "2.9"}
        | {"pi_A": "0.31", "pi_C": "0.17", "pi_G": "0.23", "pi_T": "0.29"},
        {"p": "0.51", "P": "0.06", "Q": "0.19", "R": "0.11", "P1": "0.03", "P2": "0.11", "N": 47}
        | {"alpha": "2.3", "theta": "0.62", "d": "1.3", "kappa": "0.6"}
        | {"pi_A": "0.19", "pi_C": "0.33", "pi_G": "0.27", "pi_T": "0.21"},
    ],
    ("jc69.distance", "-3/4*log(1 - 4/3*p)"),
    ("jc69.variance", "9*p*(1 - p)/((3 - 4*p)**2*N)"),
    ("jc69.transition[A,A]", "1/4 + 3/4*exp(-4*d/3)"),
    ("jc69_gamma.distance", "3/4*alpha*((1 - 4*p/3)**(-1/alpha) - 1)"),
    ("jc69_gamma.variance", "p*(1 - p)/(N*(1 - 4*p/3)**(2*(1 + 1/alpha)))"),
    ("jc69_gamma.transition[A,C]", "1/4 - 1/4*(alpha/(alpha + 4*d/3))**alpha"),
    ("k80.distance", f"-1/2*log({_W1}*sqrt{_W2})"),
    ("k80.variance", _k80_variance("(-1)")),
    (
        "k80.transition[A,G]",
        "1/4 + 1/4*exp(-4*d/(kappa + 2)) - 1/2*exp(-2*d*(kappa + 1)/(kappa + 2))",
    ),
    ("k80_gamma.distance", f"alpha/2*({_W1}**(-1/alpha) + {_W2}**(-1/alpha)/2 - 3/2)"),
    ("k80_gamma.variance", _k80_variance("(-1/alpha - 1)")),
    ("k81.distance", "-1/4*log((1 - 2*P - 2*Q)*(1 - 2*P - 2*R)*(1 - 2*Q - 2*R))"),
    ("f81.distance", f"-{_B}*log(1 - p/{_B})"),
    ("f81.variance", f"p*(1 - p)/(N*(1 - p/{_B})**2)"),
    ("f81.transition[C,T]", f"pi_T*(1 - exp(-d/{_B}))"),
    ("f84.distance", f"-2*{_FA}*log{_F1} + 2*({_FA} - {_FB} - {_FC})*log{_F2}"),
    ("f84.variance", _delta((_FP, "P"), (_FQ, "Q"))),
    (
        "f84_gamma.distance",
        f"2*alpha*({_FA}*{_F1}**(-1/alpha) - ({_FA} - {_FB} - {_FC})*{_F2}**(-1/alpha)"
        f" - {_FB} - {_FC})",
    ),
    ("hky85.transition[A,C]", f"pi_C*(1 - exp(-d/(2*({_FC} + kappa*{_FB}))))"),
    ("t92.distance", f"-{_H}*log(1 - P/{_H} - Q) - (1 - {_H})/2*log(1 - 2*Q)"),
    ("tn93.distance", f"-{_K1}*log{_T1} - {_K2}*log{_T2} - {_K3}*log{_T3}"),
    ("tn93.variance", _tn93_variance("(-1)")),
    (
        "tn93_gamma.distance",
        f"alpha*({_K1}*{_T1}**(-1/alpha) + {_K2}*{_T2}**(-1/alpha) + {_K3}*{_T3}**(-1/alpha)"
        f" - 2*({_AG} + {_CT} + {_PUR}*{_PYR}))",
    ),
    ("tn93_gamma.variance", _tn93_variance("(-1 - 1/alpha)")),
)

TEXTBOOK = [*_PAM, *_RATES, *_NUCLEOTIDES]
