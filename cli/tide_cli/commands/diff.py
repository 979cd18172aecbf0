import os
from typing import Annotated

import typer

import tide
from tide_cli.commands.asking import context_of
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import read_input
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.when import WhenOptions
from tide_cli.output.destination import choose_output
from tide_cli.output.files import STANDARD_STREAM
from tide_cli.reports.diff import DiffReport


def diff(
    *,
    old_path: Annotated[
        str, typer.Argument(metavar="OLD", help="The config that players have, or -.")
    ],
    new_path: Annotated[str, typer.Argument(metavar="NEW", help="The edited config, or -.")],
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if the edit is breaking.")] = False,
    lead: Annotated[
        str | None,
        options.text_option("--lead", "DURATION", "How long a release takes to reach players."),
    ] = None,
    seed: options.Seed = None,
    when: WhenOptions,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show what a config edit does to a live world.

    An edit is breaking if it alters a docking that has begun, or the rest of the round in
    flight, other than through a [[change]] that is dated in the future.

    \b
    Examples:
      tide diff old.toml tide.toml
      git show main:tide.toml | tide diff - tide.toml --check --lead 2d
    """
    output = choose_output(format, output_path, inputs=[old_path, new_path])
    if old_path == new_path == STANDARD_STREAM:
        raise CommandError("Only one of OLD and NEW can be standard input.", "Name a file.")
    if new_path != STANDARD_STREAM and not os.path.exists(new_path):
        read_input(new_path)  # a file that cannot be read outranks a rejected one
    old, new = WorldOptions(old_path).open(), WorldOptions(new_path).open()
    result = tide.diff(old.world, new.world, seed=seed, at=when.at, lead=lead, **when.keywords)
    output.show(DiffReport(context_of(old, result.question), new, result))
    if check and result.breaking:
        raise typer.Exit(FOUND_SOMETHING)
