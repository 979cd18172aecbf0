"""What the card world's commands are given: options, a log, seeds, a policy and a win range."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, Any, cast

from typer import Option

from tide.archive import limits
from tide.archive.bots.player import PolicyName
from tide.archive.forecast.simulation import ExpectedWins
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.logs.log import Log, read_log
from tide.archive.reading.shipped import PRESET
from tide.common.wording import some
from tide.config.arguments import reading
from tide.source.values import number_meant, quoted, read_choice, read_seed
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs.files import read_input
from tide_cli.inputs.options import completing, number_option, text_option
from tide_cli.output.console import tell, tell_warning
from tide_cli.output.files import input_name
from tide_cli.render.shell import command_line
from tide_cli.reports.archive.common import OpenedCards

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


_PERCENT = r"\s*([0-9]{1,9}(?:[.,][0-9]{1,9})?)?\s*%?\s*"


def open_log(
    path: str, opened: OpenedCards, ignore_changes: bool = False
) -> tuple[Log, OpenedCards]:
    """The log, and the world under the rules that it was played by."""
    name = input_name(path)
    log = read_log(read_input(path, limits.LOG_BYTES), name, opened.world)
    now = fingerprint(opened.world)
    if log.fingerprint is None or log.fingerprint.digest == now.digest:
        return log, opened
    unlit = opened.world.without_concealment()
    if not opened.world.has_light and log.fingerprint.digest == fingerprint(unlit).digest:
        tell(f"{name} was played with Concealed as only a label, so that rule still holds for it.")
        return log, replace(opened, world=unlit)
    message = f"The world has changed since {name} was played"
    if changed := now.changed_parts(log.fingerprint):
        message += f": {opened.described} differs in {some(changed)}"
    message += f" (fingerprint {now.digest}, and the log's is {log.fingerprint.digest})."
    if not ignore_changes:
        help = f"{_way_back(log, opened)}, or try `tide archive replay --ignore-changes`."
        raise CommandError(message, help, FOUND_SOMETHING)
    tell(message)
    return log, opened


def parse_seed(text: str) -> int:
    with reading("seed"):
        return read_seed(text, bits=32)


def seeds_from(first: int, games: int) -> range:
    if first + games > limits.SEEDS:
        raise CommandError(
            f"{games:,} games from seed {first} would pass the last seed, {limits.SEEDS - 1}.",
            "Lower --seed or --games.",
        )
    return range(first, first + games)


def parse_policy(name: str) -> PolicyName:
    with reading("policy"):
        return cast(PolicyName, read_choice(name.lower(), POLICIES))


def parse_mistakes(text: str | None) -> float:
    share = 0.0 if text is None else number_meant(text)
    if share is None or not 0 <= share <= 1:
        message = f"--mistakes: {quoted(text)} is not a share from 0 to 1."
        raise CommandError(message, "For one move in four, write 0.25 or 25%.")
    return share


def parse_expected_wins(text: str) -> ExpectedWins:
    found = re.fullmatch(rf"{_PERCENT}\.\.{_PERCENT}", text)
    help = "Give two percents from 0 to 100, the lower first: 60..90. Either may be left out."
    if not found or not any(found.groups()):
        raise CommandError(f"--expect-wins: {quoted(text)} is not a range.", help)
    low, high = (Fraction(end.replace(",", ".")) for end in (found[1] or "0", found[2] or "100"))
    if not low <= high <= 100:
        raise CommandError(f"--expect-wins: {quoted(text)} is not a range of win rates.", help)
    if 0 < high <= 1 and "%" not in text:
        tell_warning(
            f"--expect-wins is in percent, so this allows at most {float(high):g}% of wins. If you "
            f"meant shares of 1, write {float(100 * low):g}..{float(100 * high):g}."
        )
    return ExpectedWins(low, high)


def _way_back(log: Log, opened: OpenedCards) -> str:
    then = OpenedCards(
        opened.world,
        path=None if log.world == PRESET else log.world,
        threat=log.threat,
        starter=log.starter,
        settings=log.settings,
    )
    if log.world is None or then.options == opened.options:
        return "Give the world as it was then"
    options = command_line(then.options) or "no --world, --threat, --starter or --set"
    return f"Use the world that it was played in, with {options}"
