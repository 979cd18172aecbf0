"""`tide archive`: the card world's commands. They load the engine only when they run."""

import typer

from tide_cli.commands.archive.init import init
from tide_cli.commands.archive.play import play
from tide_cli.commands.archive.replay import replay
from tide_cli.commands.archive.simulate import simulate
from tide_cli.commands.archive.validate import validate
from tide_cli.inputs.options import with_groups

__all__ = ["app"]

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def archive() -> None:
    """Check, play and forecast the Tidal Archive card world.

    \b
    Examples:
      tide archive play --seed 1
      tide archive simulate --ladder
      tide archive simulate --vs Sprint.energyCost=2
    """


for command in (init, validate, play, replay, simulate):
    app.command()(with_groups(command))
