"""The `plot` and `report` commands."""

from pathlib import Path
from typing import Annotated

import typer

import clockproof
from clockproof.cli.common import Assignments, Sources, assigned, progress_bar


def plot(
    figure: Annotated[
        str, typer.Argument(metavar="FIGURE", help="counts, band, mean-rate, joint or posterior.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")
    ],
    assignments: Assignments = None,
) -> None:
    """Draw one of the documents' figures, with their parameters unless others are given.

    \b
    counts     the count's distribution      k N t level
    band       count and band against PAM    k N t i level t_max
    mean-rate  the law of the mean rate      alpha beta lambda T seed
    joint      its law on two intervals      alpha beta lambda S T
    posterior  lambda and alpha from data    alpha lambda T branches seed
    """
    from clockproof.figures import plot_to_file

    with progress_bar("Drawing"):
        plot_to_file(figure, assigned(assignments), output)


def report(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .html, .tex or .pdf file.")
    ],
    sources: Sources = None,
) -> None:
    """Write an audit up for an author: findings, evidence, derivations and figures.

    It exits 0 once the report is written, whatever the verdicts. A .pdf needs pdflatex.
    """
    with progress_bar("Writing the report") as progress:
        clockproof.report(*sources or [], output=output, progress=progress)
