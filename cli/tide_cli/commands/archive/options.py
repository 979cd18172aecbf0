"""Options that mean the same in every command of the card world."""

from typing import Annotated, Any

from typer import Argument, Option

from tide.archive import limits
from tide_cli.inputs.options import completing, number_option, text_option

DEFAULT_FILE = "archive.toml"
POLICIES = ("greedy", "random")


def policy_option(help: str) -> Any:
    return Option("--policy", metavar="NAME", help=help, autocompletion=completing(POLICIES))


World = Annotated[
    str | None,
    text_option(
        "--world", "PATH", "A TOML file, or a folder of the game's JSON. Default: the preset."
    ),
]
WorldArgument = Annotated[
    str | None, Argument(metavar="WORLD", help="The same as --world.", show_default=False)
]
Threat = Annotated[
    str | None,
    text_option("--threat", "NAME", "The hazard that is the threat. The game's JSON names none."),
]
ActionCap = Annotated[
    int,
    number_option(
        "--max-actions",
        "N",
        "Stop a policy's game after this many actions.",
        least=1,
        most=limits.LOG_ACTIONS,
    ),
]
