"""The rules on slips: what is written twice, out of order, or does not mean what it seems to."""

from collections.abc import Iterable

from game_calendar import GameCalendar, RecurringEvent
from tide.common.wording import listed
from tide.config.durations import HOUR, WALL_UNITS, Units
from tide.config.game_dates import month_doubt
from tide.config.times import moment_meant, spell_time, to_datetime
from tide.schedule import Tuning
from tide.source import BadValue, Rule, Section
from tide.source.values import likeness, quoted


def tide_example(lands: int, *lines: str) -> str:
    """A small config with these lines under [tide], to show a rule being broken."""
    pool = ", ".join(f'"{letter}"' for letter in "abcdefghijklm"[:lands])
    return "\n".join(("[tide]", f"pool = [{pool}]", *lines, ""))


def event_example(*lines: str) -> str:
    heading = ("[clock]", 'kind = "ticks"', "[[calendar.event]]", 'name = "eclipse"')
    return "\n".join((*heading, *lines, ""))


DUPLICATE_LAND = Rule(
    "duplicate-land",
    "error",
    "A land is listed twice, or two differ only in case, spacing or Unicode form.",
    "Each land must dock once a round, and saves tell lands apart by their exact ids.",
    '[tide]\npool = ["tin", "salt", "kelp", "Tin"]\n',
)


def refuse_twin(name: str, seen: dict[str, str], rule: Rule) -> str:
    """The name, which joins those `seen`, unless one like it is there already."""
    if (twin := seen.get(likeness(name))) is not None:
        raise BadValue(_twins(name, twin), "Remove one, or give it a name of its own.", rule)
    seen[likeness(name)] = name
    return name


def check_spellings(table: Section, pool: Iterable[str], seen: dict[str, str]) -> None:
    """Report a land that a later pool spells otherwise: to saves it would be a new one."""
    for place, land in enumerate(pool):
        twin = seen.setdefault(likeness(land), land)
        if twin != land:
            key = (*table.path, "pool", place)
            help = f"Spell it {quoted(twin)}, as the earlier pool does."
            table.problems.append(DUPLICATE_LAND.at(key, _twins(land, twin), help))


def _twins(name: str, twin: str) -> str:
    if name == twin:
        return f"{quoted(name)} is listed twice."
    return f"{quoted(name)} and {quoted(twin)} differ only in case, spacing or Unicode form."


BARE_DURATION = Rule(
    "bare-duration",
    "warning",
    "A wall-clock window or gap is a bare number under 3,600.",
    "A bare number is seconds, and hours were probably meant.",
    tide_example(3, "gap = 28"),
)


def check_bare_durations(table: Section, knobs: Iterable[str] = ("dock_window", "gap")) -> None:
    for knob in knobs:
        value = table.data.get(knob)
        if type(value) is int and 0 < value < HOUR:
            message = f"{knob} = {value} means {value}s: a bare number is seconds."
            help = f'For hours, write "{value}h". If you do mean seconds, write "{value}s".'
            table.warn(BARE_DURATION, knob, message, help)


BARE_TIME = Rule(
    "bare-time",
    "warning",
    "A wall-clock time is a bare number that looks like a year, a date or milliseconds.",
    "A bare number is Unix seconds, which puts these in 1970, or thousands of years off.",
    tide_example(3, "[clock]", "origin = 20270101"),
)


def check_bare_time(table: Section, key: str) -> None:
    t = table.data.get(key)
    if type(t) is int and key not in table.unusable and (meant := moment_meant(t)):
        when = spell_time(t) if to_datetime(t) else "after the year 9999"
        message = f"{key} = {t} is read as Unix seconds, which is {when}."
        help = f"If you mean {spell_time(meant)}, write that, with no quotes."
        table.warn(BARE_TIME, key, message, help)


CHANGE_ORDER = Rule(
    "change-order",
    "error",
    "A change is not later than the origin, or than the change before it.",
    "Each change builds on the one before, so their order must be the order of time.",
    tide_example(
        3,
        *("[[change]]", "at = 2027-06-01T00:00:00Z", "eviction_grace = 30"),
        *("[[change]]", "at = 2027-03-01T00:00:00Z", "eviction_grace = 15"),
    ),
)


def check_order(table: Section, at: int, *, earlier: int, of_what: str, units: Units) -> None:
    if at <= earlier:
        spell = spell_time if units is WALL_UNITS else str
        table.report(
            CHANGE_ORDER,
            "at",
            f"This change is at {spell(at)}, which is not after {of_what}, {spell(earlier)}.",
            "List changes earliest first, each with its own time after the origin.",
        )


EMPTY_CHANGE = Rule(
    "empty-change",
    "warning",
    "A change sets nothing, or only values that are already set.",
    "The new values were probably left out, or written under another heading.",
    tide_example(3, "[[change]]", "at = 2027-03-01T00:00:00Z"),
)


def check_something_changes(table: Section, before: Tuning, after: Tuning) -> None:
    if after != before:
        return
    message = "This change has a time, but sets nothing."
    if knobs := [key for key in table.data if key not in ("at", "starts", "accept")]:
        message = f"This change leaves {listed(knobs)} as before, so it changes nothing."
    help = "Below `at`, give the keys of [tide] that should differ from then on; or remove it."
    table.warn(EMPTY_CHANGE, "at", message, help)


OFFSET_PAST_PERIOD = Rule(
    "offset-past-period",
    "warning",
    "An event's offset is as long as its `every`, or longer.",
    "An offset is not a first date: the event also repeats before it, back to the first day.",
    event_example('every = "10d"', 'offset = "35d"'),
)


def check_offset(table: Section, event: RecurringEvent, units: Units) -> None:
    if event.offset < event.every:
        return
    first, spell = event.offset % event.every, units.spell
    table.warn(
        OFFSET_PAST_PERIOD,
        "offset",
        f"An offset is not a first date: {event.name} comes every {spell(event.every)} before "
        f"{spell(event.offset)} too, first on day {first // units.day + 1} of the calendar.",
        f'Write offset = "{spell(first)}", which gives the same times. To hold an event back, '
        "make `every` longer than its offset.",
    )


AMBIGUOUS_LANDING = Rule(
    "ambiguous-landing",
    "warning",
    "The landing is given by a name that several months share.",
    'In a season of four months or more, all but the first and the last are "mid".',
    '[clock]\nkind = "ticks"\n[calendar]\nmonths_per_season = 4\nlanding = "mid summer"\n',
)


def check_landing(table: Section, calendar: GameCalendar) -> None:
    if doubt := month_doubt(calendar, table.data.get("landing")):
        table.warn(AMBIGUOUS_LANDING, "landing", doubt, "Write the month's number instead.")
