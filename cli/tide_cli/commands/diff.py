import os
from dataclasses import replace
from typing import Annotated

import typer

from tide.schedule.errors import LATEST_TIME
from tide_cli import options
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.files import STANDARD_STREAM, read_input
from tide_cli.opening import open_world
from tide_cli.output import choose_output
from tide_cli.subject import When, settle


def diff(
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
    at: options.At = None,
    tick: options.Tick = None,
    day: options.Day = None,
    tz: options.Zone = None,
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
    from tide.planning.diff.compare import compare
    from tide_cli.views.diff import DiffReport

    output = choose_output(format, output_path, inputs=[old_path, new_path])
    if old_path == new_path == STANDARD_STREAM:
        raise CommandError("Only one of OLD and NEW can be standard input.", "Name a file.")
    if new_path != STANDARD_STREAM and not os.path.exists(new_path):
        read_input(new_path)  # a file that cannot be read outranks a rejected one
    old, new = open_world(old_path, None), open_world(new_path, None)
    subject = settle(old, seed, When(at, tick, day, tz), samples=True, early=True)
    delay = 0 if lead is None else subject.duration("--lead", lead, least=0)
    subject = replace(subject, asked=min(subject.asked + delay, LATEST_TIME))

    given_seed = None if seed is None else subject.seed
    comparison = compare(old.world, new.world, subject.asked, given_seed)
    output.show(DiffReport(subject, new, comparison, delay))
    if check and comparison.breaking:
        raise typer.Exit(FOUND_SOMETHING)
