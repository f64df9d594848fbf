"""Every formula, by its permanent name."""

from clockproof import derivations
from clockproof.derivations.errors import InputError, excerpt, suggestion
from clockproof.derivations.formula import Formula


def of_topic(topic: str) -> dict[str, Formula]:
    holder = getattr(derivations, topic)
    return {f"{topic}.{name}": getattr(holder, name) for name in holder.__all__}


def everything() -> list[Formula]:
    return [formula for topic in derivations.TOPICS for formula in of_topic(topic).values()]


def lookup(name: str) -> Formula:
    """The formula called `pam.distance`, or a component such as `pam.interval[upper]`."""
    whole, bracket, label = name.strip().partition("[")
    topic = whole.partition(".")[0]
    formula = of_topic(topic).get(whole) if topic in derivations.TOPICS else None
    if formula is None:
        hint = suggestion(whole, (formula.name for formula in everything()))
        raise InputError(f"no formula is named {excerpt(whole)}{hint or '; see clockproof list'}")
    return formula[label.removesuffix("]")] if bracket else formula
