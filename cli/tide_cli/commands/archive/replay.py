from typing import Annotated

from typer import Argument, Option

from tide_cli.commands.archive.inputs import World, WorldChoices
from tide_cli.inputs import options


def replay(
    *,
    path: Annotated[
        str, Argument(metavar="LOG", help="A log or a trace, or - for standard input.")
    ],
    world: World = None,
    choices: WorldChoices,
    ignore_changes: Annotated[
        bool, Option("--ignore-changes", help="Replay even if the world has changed since.")
    ] = False,
    to: options.OutputOptions,
) -> None:
    """Show a logged game turn by turn, and check its states.

    Exits 1 at an illegal action, at the first state that differs from the log's, or if the
    world is not the one that the log was played in.

    \b
    Examples:
      tide archive replay archive-1.json
      tide archive replay trace.json --world archive.toml --format json
    """
    from tide.archive.logs.replay import replay as replay_log
    from tide_cli.commands.archive.inputs import open_log
    from tide_cli.commands.archive.worlds import WorldOpener, world_files
    from tide_cli.reports.archive.replay import ReplayReport, fault_error

    output = to.choose(path, *world_files(choices, world))
    opened = WorldOpener(choices).open(world)
    log, opened = open_log(path, opened, ignore_changes)
    game = replay_log(opened.world, log)
    output.show(ReplayReport(opened, log, game))
    if game.fault:
        raise fault_error(path, game, game.fault)
