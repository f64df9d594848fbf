"""The command line. Each command imports what it needs when it runs, so that help is instant."""

import signal
import sys
from typing import Annotated

import typer

from clockproof import __version__
from clockproof.cli import auditing, checking, listing, showing, tables, values, visuals
from clockproof.cli.common import BAD_INPUT
from clockproof.derivations.errors import InputError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("audit")(auditing.audit)
app.command("list")(listing.list_formulas)
app.command("show")(showing.show)
app.command("eval")(values.evaluate)
# A formula may start with a minus sign, so unknown options reach the command as arguments.
app.command(
    "check", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)(checking.check)
app.command("table")(tables.table)
app.command("compare")(tables.compare)
app.command("plot")(visuals.plot)
app.command("report")(visuals.report)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"clockproof {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Derive, check and evaluate the formulas of molecular-clock models.

    Exit codes: 0 all is well; 1 refuted or out of tolerance; 2 bad input; 3 undecided.
    """


def main() -> None:
    # As an exception, a request to stop unwinds, and so removes half-written files.
    for request in signal.Signals:
        if request.name in ("SIGTERM", "SIGHUP") and signal.getsignal(request) != signal.SIG_IGN:
            signal.signal(request, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="clockproof")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
