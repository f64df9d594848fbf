"""The formulas, each derived from its model by SymPy: `derivations.pam.variance` and so on.

A topic is imported when it is first asked for, so that importing this package costs nothing.
"""

from importlib import import_module
from typing import Any

# Each topic, and the module that holds it. A topic names its formulas in `__all__`.
TOPICS = {
    "pam": "pam",
    "mean_rate": "mean_rate",
    "lognormal": "lognormal",
    "exponential": "exponential",
    "strict_clock": "strict_clock",
    "local_clock": "local_clock",
}


def __getattr__(name: str) -> Any:
    if name not in TOPICS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{TOPICS[name]}")
    return module if TOPICS[name] == name else getattr(module, name)


def __dir__() -> list[str]:
    return list(TOPICS)
