"""The `tide` command: its subcommands, and the one place where errors become exit statuses."""

import os
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from tide import ConfigError, ScheduleError, __version__
from tide_cli.console import tell, tell_error
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.views.findings import tell_findings

# Each is the function of that name in the module of that name, under `commands`.
COMMANDS = (
    *("forecast", "status", "deck", "recurrence", "calendar"),
    *("coverage", "tune", "seeds"),
    *("init", "validate", "diff", "rules", "schema"),
    *("vectors", "verify", "archive"),
)


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Nothing here does linear algebra, and its idle threads slow numpy's start and forks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading only the command that is asked for keeps start-up short.
    app = build_app([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
    try:
        if arguments and arguments[0] in ("play", "replay", "simulate"):
            help = f"Did you mean `tide archive {arguments[0]}`?"
            raise CommandError(f"There is no command {arguments[0]}.", help)
        app(arguments, prog_name="tide", obj=arguments)
    except ConfigError as rejection:
        tell_findings(rejection.findings)
        tell("The file is rejected. Mend the errors above, and run this again.")
        sys.exit(FOUND_SOMETHING)
    except ScheduleError as refusal:
        _fail(CommandError(str(refusal)))
    except CommandError as error:
        _fail(error)


def build_app(names: Iterable[str]) -> typer.Typer:
    # Plain help starts faster, and leaves "[[change]]" as it is written.
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_tide)
    for name in names:
        module = import_module(f"tide_cli.commands.{name}")
        if name == "archive":
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
        if name == "validate":
            app.command("validate-config", short_help="Another name for validate.")(module.validate)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tide {__version__}")
        raise typer.Exit


def _tide(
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


def _fail(error: CommandError) -> None:
    tell_error(error)
    sys.exit(error.status)
