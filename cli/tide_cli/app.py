"""The `tide` command: its subcommands, and the one place where errors become exit statuses."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from tide import ConfigError, ScheduleError, __version__
from tide_cli.commands import archive
from tide_cli.commands.calendar import calendar
from tide_cli.commands.coverage import coverage
from tide_cli.commands.deck import deck
from tide_cli.commands.diff import diff
from tide_cli.commands.forecast import forecast
from tide_cli.commands.init import init
from tide_cli.commands.recurrence import recurrence
from tide_cli.commands.rules import rules
from tide_cli.commands.schema import schema
from tide_cli.commands.seeds import seeds
from tide_cli.commands.status import status
from tide_cli.commands.tune import tune
from tide_cli.commands.validate import validate
from tide_cli.console import tell, tell_error
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.views.findings import tell_findings

# Plain help starts faster, and leaves "[[change]]" as it is written.
app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tide {__version__}")
        raise typer.Exit


@app.callback()
def tide(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Exact forecasts of a seeded tide, a game calendar and a card world.

    \b
    Examples:
      tide forecast --seed 42
      tide init && tide validate
    """


for command in (
    *(forecast, status, deck, recurrence, calendar),
    *(coverage, tune, seeds),
    *(init, validate, diff, rules, schema),
):
    app.command()(command)
app.add_typer(archive.app, name="archive")
app.command("validate-config", short_help="Another name for validate.")(validate)


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Nothing here does linear algebra, and its idle threads slow numpy's start and forks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(arguments, prog_name="tide", obj=arguments)
    except ConfigError as rejection:
        tell_findings(rejection.findings)
        tell("The file is rejected. Mend the errors above, and run this again.")
        sys.exit(FOUND_SOMETHING)
    except ScheduleError as refusal:
        _fail(CommandError(str(refusal)))
    except CommandError as error:
        _fail(error)


def _fail(error: CommandError) -> None:
    tell_error(error)
    sys.exit(error.status)
