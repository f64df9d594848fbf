"""Finding the formula that a user means."""

from clockproof.derivations import TOPICS, catalogue
from clockproof.derivations.errors import InputError, excerpt, suggestion
from clockproof.derivations.formula import Formula


def formula(name: str | Formula, /) -> Formula:
    """The catalogue entry of this name, such as "pam.distance" or "pam.interval[upper]"."""
    if isinstance(name, Formula):
        return name
    if not isinstance(name, str):
        raise InputError(f"a formula's name is text such as 'pam.distance', not {excerpt(name)}")
    return catalogue.lookup(name)


def formulas(topic: str | None = None) -> list[Formula]:
    """The whole catalogue, or one topic of it."""
    if topic is None:
        return catalogue.everything()
    if topic not in TOPICS:
        hint = suggestion(topic, TOPICS) or f"; the topics are {', '.join(TOPICS)}"
        raise InputError(f"no topic is named {excerpt(topic)}{hint}")
    return list(catalogue.of_topic(topic).values())
