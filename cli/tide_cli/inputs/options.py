"""Options that mean the same in every command, and the groups of them that commands take whole."""

import inspect
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from datetime import tzinfo
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Option

from tide.common.arguments import as_count
from tide.config.arguments import as_wall_time, as_zone
from tide.config.world import PRESETS, World
from tide.planning.asking.clocks import WallClock
from tide.planning.asking.question import When
from tide.schedule import QuestionError
from tide.source.values import quoted
from tide_cli.errors import CommandError
from tide_cli.output.destination import FINDING_FORMATS, REPORT_FORMATS, Output, choose_output
from tide_cli.output.files import STANDARD_STREAM, Claim, claim, same_file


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
        try:
            return as_count(flag.removeprefix("--"), int(text.replace(",", "")), least, most)
        except QuestionError as mistake:  # which typer would take for one of its own
            raise CommandError.of(mistake) from None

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
Vary = Annotated[
    list[str] | None,
    text_option(
        "--vary", "KEY=RANGE", "Ask once for each value, as in gap=20h..36h:4h. Two make a grid."
    ),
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
        "A date or time such as 2027-01-05T20:00, now, or @ and Unix seconds or ticks.",
    ),
]
Tick = Annotated[
    int | None,
    number_option("--tick", "N", "Seconds since the origin, or ticks since landing."),
]
Day = Annotated[
    int | None,
    number_option("--day", "D", "The start of day D, from 1 at origin or landing."),
]
Zone = Annotated[
    str | None,
    text_option("--tz", "ZONE", "Show and read times in this zone, or local. Default: UTC."),
]
Jobs = Annotated[
    int | None, number_option("--jobs", "N", "Cores to use. Default: all.", least=1, most=256)
]

Lead = Annotated[
    str | None, text_option("--lead", "DURATION", "How long a release takes to reach players.")
]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]
ForceOutput = Annotated[bool, Option("--force", help="Let -o replace a read-only file.")]
Strict = Annotated[bool, Option("--strict", help="Fail on warnings too.")]
Details = Annotated[bool, Option("--details", help="Show all of the report, not just one screen.")]
FormatName = Annotated[str | None, format_option(REPORT_FORMATS)]
FindingFormat = Annotated[str | None, format_option(FINDING_FORMATS)]
OutputPath = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="Write here; its ending picks the format."),
]


Created = Annotated[
    str | None, text_option("--created", "TIME", "Ask about the save that was created then.")
]
Late = Annotated[
    str | None, text_option("--late", "DURATION", "Ask about a save that updates this late.")
]


@dataclass(frozen=True, slots=True)
class SaveOptions:
    created: Created = None
    late: Late = None

    @property
    def is_given(self) -> bool:
        return self.created is not None or self.late is not None

    def of(self, world: World, when: "WhenOptions | None" = None) -> World:
        """The world of the save that is picked, if one is. A time is read in the zone of `when`."""
        if not self.is_given:
            return world
        created: int | str | None = self.created
        if self.created is not None and not world.game:
            zone = as_zone(when.keywords["tz"] if when else None)
            created = as_wall_time("created", self.created, zone, real_now())
            is_launch_day = WallClock(0, zone).iso(world.origin)[:10] == self.created.strip()
            created = max(created, world.origin) if is_launch_day else created
        return world.for_save(created=created, late=self.late)


@dataclass(frozen=True, slots=True)
class OutputOptions:
    details: Details = False
    format: FormatName = None
    output_path: OutputPath = None
    force: ForceOutput = False

    @property
    def formats(self) -> Sequence[str]:
        return REPORT_FORMATS

    def choose(self, *inputs: str | None) -> Output:
        """The output, which will replace none of the command's `inputs`."""
        format, path = self.format, self.output_path
        return choose_output(
            format, path, self.formats, inputs, force=self.force, details=self.details
        )


@dataclass(frozen=True, slots=True)
class FindingOutputOptions(OutputOptions):
    """For a report that a code host can show too."""

    format: FindingFormat = None

    @property
    def formats(self) -> Sequence[str]:
        return FINDING_FORMATS


@dataclass(frozen=True, slots=True)
class WriteOptions:
    """The options that save a config with one of a report's rows or plans in it."""

    write: Annotated[
        str | None, text_option("--write", "FILE", "Save the config, with the best one in it.")
    ] = None
    pick: Annotated[
        int | None, number_option("--pick", "N", "Save the one with this number instead.", least=1)
    ] = None
    force: Force = False

    def claim(self, output: Output, world: str | None, *inputs: str | None) -> Claim | None:
        """The file to save to, if any. With --force that may be the `world`, but no other input."""
        if self.write is None:
            if self.pick:
                raise CommandError("--pick chooses the one to save.", "Add --write FILE.")
            return None
        if self.write == STANDARD_STREAM:
            raise CommandError(
                "--write saves a file, and the report is on standard output.", "Name a file."
            )
        others = [path for path in inputs if path and not same_file(path, world or "")]
        return claim(self.write, "--write", inputs=others, beside=output.file, force=self.force)

    def refuse_beside(self, save: SaveOptions) -> None:
        if self.write is not None and save.is_given:
            raise CommandError(
                "--write saves the config that ships to every save, and this asks about only one.",
                "Leave out --created and --late, or leave out --write.",
            )


def read_settings(
    settings: Sequence[str], *, flag: str = "--set", example: str = "dock_window=40h"
) -> dict[str, str | None]:
    """The --set values, as the library takes them. One with no value unsets its key."""
    values: dict[str, str | None] = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            message = f"{flag}: {quoted(setting)} is not a key and a value."
            raise CommandError(message, f"Write it as in {flag} {example}.")
        values[key.strip()] = value if value.strip() else None
    return values


def read_ranges(words: Sequence[str], example: str = "dock_window=36h..60h:4h") -> dict[str, str]:
    """The --vary values, as the library takes them."""
    ranges = read_settings(words, flag="--vary", example=example)
    if len(ranges) < len(words):
        raise CommandError("--vary names one key twice.", "Join its values with a comma.")
    for key in (key for key, values in ranges.items() if values is None):
        raise CommandError(f"--vary: {quoted(key)} has no values.", f"Write it as in {example}.")
    return {key: values or "" for key, values in ranges.items()}


def as_settings(values: Mapping[str, object]) -> tuple[str, ...]:
    """Keys and values as the words after --set."""
    return tuple(f"{key}={'' if value is None else value}" for key, value in values.items())


@dataclass(frozen=True, slots=True)
class WhenOptions:
    at: At = None
    tick: Tick = None
    day: Day = None
    tz: Zone = None
    landing: Landing = None

    @property
    def keywords(self) -> When:
        """What a library question takes beside `at`."""
        zone = _local_zone() if (self.tz or "").lower() == "local" else self.tz
        return When(tick=self.tick, day=self.day, tz=zone, landing=self.landing, now=real_now())


def real_now() -> int:
    """The one place that reads the real clock."""
    return int(time.time())


def _local_zone() -> tzinfo:
    import tzlocal

    try:
        return tzlocal.get_localzone()
    except (LookupError, ValueError, OSError):
        raise CommandError(
            "--tz: This machine's time zone is not one that has a name.",
            'Name the zone, as in "Europe/Amsterdam".',
        ) from None


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer must see it: each dataclass argument stands for its fields.

    A field that two groups have is one option, as the first declares it.
    """
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            fields, taken = inspect.signature(groups[name]).parameters, [p.name for p in parameters]
            parameters += [field for field in fields.values() if field.name not in taken]
        else:
            parameters.append(parameter)

    @wraps(command)
    def regrouped(**values: Any) -> None:
        grouped = {
            name: group(**{field: values[field] for field in group.__dataclass_fields__})
            for name, group in groups.items()
        }
        in_groups = {field for group in groups.values() for field in group.__dataclass_fields__}
        command(**grouped, **{name: values[name] for name in values.keys() - in_groups})

    by_keyword = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in parameters]
    regrouped.__signature__ = inspect.Signature(by_keyword)  # type: ignore[attr-defined]
    regrouped.__annotations__ = {p.name: p.annotation for p in parameters}
    return regrouped
