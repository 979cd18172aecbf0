"""Options that mean the same in every command."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from typer import Argument, Option

from tide.config.loading import PRESETS
from tide.source.values import quoted
from tide_cli.errors import CommandError
from tide_cli.output.formats import FINDING_FORMATS, REPORT_FORMATS


def completing(choices: Iterable[str]) -> Callable[[str], list[str]]:
    def complete(incomplete: str) -> list[str]:
        return [choice for choice in choices if choice.startswith(incomplete)]

    return complete


def format_option(formats: tuple[str, ...]) -> Any:
    help = f"{formats[0]} (default), {', '.join(formats[1:])}."
    return Option("--format", metavar="FORMAT", help=help, autocompletion=completing(formats))


def text_option(flag: str, metavar: str, help: str) -> Any:
    return Option(flag, metavar=metavar, help=help, show_default=False)


def number_option(
    flag: str, metavar: str, help: str, least: int | None = None, most: int | None = None
) -> Any:
    """A whole number, which may have commas between its thousands, as tables show it."""

    def parse(given: object) -> int:
        text = str(given).strip()
        if not re.fullmatch(r"[-+]?([0-9]{1,100}|[1-9][0-9]{0,2}([,_][0-9]{3}){1,30})", text):
            raise CommandError(f"{flag}: {quoted(text)} is not a whole number.", "Write digits.")
        number = int(text.replace(",", ""))
        if least is not None and number < least:
            raise CommandError(f"{flag}: {number:,} is too few.", f"Give {least:,} or more.")
        if most is not None and number > most:
            raise CommandError(f"{flag}: {number:,} is past the limit.", f"Give at most {most:,}.")
        return number

    return Option(flag, metavar=metavar, help=help, parser=parse)


WorldPath = Annotated[
    str | None,
    Argument(
        metavar="WORLD",
        help="A config, or - for standard input. Default: tide.toml here, else a preset.",
        show_default=False,
    ),
]
Preset = Annotated[
    str | None,
    Option(
        "--preset",
        metavar="NAME",
        help=f"A built-in world: {', '.join(PRESETS)}.",
        autocompletion=completing(PRESETS),
    ),
]
Settings = Annotated[
    list[str] | None,
    text_option("--set", "KEY=VALUE", "Try another value, as in dock_window=40h. May be repeated."),
]
Landing = Annotated[
    str | None,
    text_option("--landing", "MONTH", 'On a game clock, land in this month: 12, or "late winter".'),
]
Seed = Annotated[
    str | None,
    text_option("--seed", "SEED", "The seed, in place of the config's. Decimal or 0x hex."),
]
At = Annotated[
    str | None,
    text_option(
        "--at",
        "TIME",
        "When: a date or time such as 2027-01-05T20:00, now, or @ and Unix seconds or ticks.",
    ),
]
Tick = Annotated[
    int | None,
    number_option("--tick", "N", "When: seconds since the origin, or ticks since landing."),
]
Day = Annotated[
    int | None,
    number_option("--day", "D", "When: the start of day D, from 1 at origin or landing."),
]
Zone = Annotated[
    str | None,
    text_option("--tz", "ZONE", "Show and read times in this zone, or local. Default: UTC."),
]
PlayersPath = Annotated[
    str | None,
    text_option("--players", "FILE", "Read [[player]] tables from here, not from the config."),
]
MinVisit = Annotated[
    str, Option("--min-visit", metavar="DURATION", help="The least play that catches a docking.")
]
SessionsPath = Annotated[
    str | None,
    text_option("--sessions", "FILE", "A log of play, as CSV or TSV, or - for standard input."),
]
Jobs = Annotated[
    int | None, number_option("--jobs", "N", "Cores to use. Default: all.", least=1, most=256)
]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]
Strict = Annotated[bool, Option("--strict", help="Fail on warnings too.")]
Format = Annotated[str | None, format_option(REPORT_FORMATS)]
FindingFormat = Annotated[str | None, format_option(FINDING_FORMATS)]
OutputPath = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="Write here; its ending picks the format."),
]
