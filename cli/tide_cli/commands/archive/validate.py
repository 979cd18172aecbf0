import os
from typing import Annotated

import typer

from tide_cli.commands.archive.inputs import World, WorldChoices
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.output.console import tell_error


def validate(
    *,
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="WORLD...",
            help="TOML files, or folders of the game's JSON. Default: the preset.",
            show_default=False,
        ),
    ] = None,
    world: World = None,
    choices: WorldChoices,
    assets: Annotated[
        str | None,
        options.text_option("--assets", "DIR", "Check that each asset key has an image here."),
    ] = None,
    strict: options.Strict = False,
    to: options.FindingOutputOptions,
) -> None:
    """Check card worlds, and say how to fix them.

    Exits 1 if a world is rejected, and 2 if a file cannot be read.

    \b
    Examples:
      tide archive validate archive.toml --assets art/
      tide archive validate data/worlds --format sarif
    """
    from tide.archive.rules import RULES_IN_FORCE
    from tide_cli.commands.archive import worlds
    from tide_cli.commands.archive.worlds import check_paths
    from tide_cli.reports.findings import FindingsReport

    paths = worlds.worlds_named([*(paths or []), *([world] if world is not None else [])])
    output = to.choose(*worlds.world_files(choices, *paths))
    if assets is not None and not os.path.isdir(assets):
        raise CommandError(f"--assets: {assets} is not a folder.", "Name the folder of images.")
    worlds.mention_unused_file(*paths)
    files = check_paths(paths, worlds.WorldOpener(choices, assets))
    report = FindingsReport(files, RULES_IN_FORCE, strict)
    for error in report.unreadable:
        tell_error(error)
    output.show(report)
    raise typer.Exit(report.status)
