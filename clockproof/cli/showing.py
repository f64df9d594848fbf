"""The `show` command."""

from typing import Annotated

import typer

import clockproof
from clockproof.cli.common import Assignments, Name, assigned


def show(
    name: Name,
    assignments: Assignments = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show the whole derivation.")] = False,
    format: Annotated[
        str,
        typer.Option(
            metavar="[pretty|latex|text|python|c|r]",
            help="For the terminal, for a manuscript, as plain text or as a function.",
        ),
    ] = "pretty",
) -> None:
    """Show a formula with its parameters and conventions, or its LaTeX, or its code."""
    from clockproof.showing import shown

    print(shown(clockproof.formula(name), assigned(assignments), steps, format))
