"""The `tide` command, its subcommands, and the layout of their help."""

import gc
import os
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from tide import __version__
from tide_cli.ending import ending_cleanly
from tide_cli.errors import CommandError
from tide_cli.inputs.options import with_groups
from tide_cli.output.console import stand_in_for_closed_streams, write_out

# Each is the function of that name in the module of that name, under `commands`.
GROUPS = {
    "What docks when": ("forecast", "status", "deck", "calendar"),
    "Choose a design": ("recurrence", "odds", "coverage", "tune", "seeds"),
    "Change a live world": ("plan", "diff"),
    "Write a config": ("init", "validate", "rules", "schema"),
    "For engine programmers": ("export", "vectors", "verify"),
    "The card world": ("archive",),
}


class GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(len(name) for names in GROUPS.values() for name in names)
        for title, names in GROUPS.items():
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(limit=200))
                for name in names
                if name in self.commands
            ]
            with formatter.section(title):
                formatter.write_dl(rows)


# The options that several commands share, which help lists after a command's own.
SHARED_OPTIONS = {
    "The world": "--world --preset --set --vary --seed --created --late --threat --starter",
    "When": "--at --tick --day --tz --landing",
    "Who plays": "--players --min-visit --sessions --columns --date-order --bridge --regular",
    "The report": "--details --format --output --force --jobs --help",
}


class PlainCommand(TyperCommand):
    """Lists its own options first, and an argument with no type such as <str>."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        shared = {flag: title for title, flags in SHARED_OPTIONS.items() for flag in flags.split()}
        sections: dict[str, list[tuple[str, str]]]
        sections = {title: [] for title in ("Arguments", "Options", *SHARED_OPTIONS)}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                name, help = record
                if parameter.param_type_name == "argument":
                    sections["Arguments"].append((parameter.metavar or name, help))
                else:
                    title = next((shared[f] for f in parameter.opts if f in shared), "Options")
                    sections[title].append((name, help))
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


COMMANDS = tuple(name for names in GROUPS.values() for name in names)


class _Command(PlainCommand):
    def invoke(self, ctx: Any) -> Any:
        if not gc.isenabled():  # `__main__` paused it while everything loaded
            gc.freeze()
            gc.enable()
        return super().invoke(ctx)


def main(given: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if given is None else given
    stand_in_for_closed_streams()
    # Nothing here does linear algebra, and its idle threads slow numpy's start and forks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with ending_cleanly():
        if arguments and arguments[0] in ("play", "replay", "simulate"):
            help = f"Did you mean `tide archive {arguments[0]}`?"
            raise CommandError(f"There is no command {arguments[0]}.", help)
        # Loading only the command that is asked for keeps start-up short.
        app = build_app([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
        # Only when it reads the arguments itself does typer expand *.toml on Windows.
        app(given, prog_name="tide", obj=arguments)


def build_app(names: Iterable[str]) -> typer.Typer:
    # Plain help starts faster, and leaves "[[change]]" as it is written.
    app = typer.Typer(
        cls=GroupedCommands,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_tide)
    for name in names:
        module = import_module(f"tide_cli.commands.{name}")
        if name == "archive":
            for subcommand in module.app.registered_commands:
                subcommand.cls = _Command
            app.add_typer(module.app, name=name)
            continue
        command = with_groups(getattr(module, name))
        app.command(cls=_Command)(command)
        if name == "validate":
            app.command("validate-config", cls=_Command, hidden=True)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        write_out([f"tide {__version__}\n"])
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
