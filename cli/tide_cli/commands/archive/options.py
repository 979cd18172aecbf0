"""Options that mean the same in every command of the card world."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from tide.archive import limits
from tide_cli.inputs.options import completing, number_option, text_option

DEFAULT_FILE = "archive.toml"
POLICIES = ("greedy", "search", "random")
WORLD_HELP = "A TOML file, or a world's folder of the game's JSON. Default: the preset."


def policy_option(help: str) -> Any:
    return Option("--policy", metavar="NAME", help=help, autocompletion=completing(POLICIES))


@dataclass(frozen=True, slots=True)
class WorldChoices:
    threat: Annotated[
        str | None,
        text_option("--threat", "NAME", "The hazard that AddThreatToWorldDeck adds."),
    ] = None
    starter: Annotated[
        str | None,
        text_option("--starter", "NAME", "A starter deck's name or JSON file. Default: starter."),
    ] = None
    settings: Annotated[
        list[str] | None,
        text_option(
            "--set", "KEY=VALUE", "Try another value, as in Sprint.energyCost=2. May be repeated."
        ),
    ] = None


World = Annotated[str | None, text_option("--world", "PATH", WORLD_HELP)]
Mistakes = Annotated[
    str | None,
    text_option("--mistakes", "P", "Make this share of the bot's moves random: 0.25, or 25%."),
]
ActionCap = Annotated[
    int,
    number_option(
        "--max-actions",
        "N",
        "Stop a bot's game after this many actions.",
        least=1,
        most=limits.LOG_ACTIONS,
    ),
]
