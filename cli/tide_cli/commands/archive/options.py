"""Options that mean the same in every command of the card world."""

from typing import Annotated, Any

from typer import Option

from tide.archive import limits
from tide_cli.options import completing, text_option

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
Threat = Annotated[
    str | None,
    text_option("--threat", "NAME", "The hazard that is the threat. The game's JSON names none."),
]
ActionCap = Annotated[
    int,
    Option(
        "--max-actions",
        metavar="N",
        min=1,
        max=limits.LOG_ACTIONS,
        help="Stop a policy's game after this many actions.",
    ),
]
