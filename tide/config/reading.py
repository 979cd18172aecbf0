"""A document to the parts of a checked world, with every finding gathered in one pass.

It reads the top of the file and the clock, then [tide] and each [[change]], then [calendar].
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from game_calendar import GameCalendar, RecurringEvent
from tide.config import keys
from tide.config.checks.pacing import PacingCheck
from tide.config.checks.slips import (
    check_bare_durations,
    check_bare_time,
    check_landing,
    check_offset,
    check_order,
    check_something_changes,
    check_spellings,
)
from tide.config.contracts import GameTime
from tide.config.durations import WALL_UNITS, Units, game_units
from tide.config.players import Player, read_players
from tide.config.rules import RULES, TuningAsRead, accepted_among, lint
from tide.config.sniffing import holds_only_players
from tide.config.targets import Targets
from tide.schedule import Tuning
from tide.schedule.errors import LATEST_TIME
from tide.schedule.saves import Saves
from tide.source import BadValue, ConfigError, Document, Finding, Section, place_findings
from tide.source.document import is_spreadsheet, read_warning_name
from tide.source.findings import (
    BAD_VALUE,
    MISSING_KEY,
    NOT_PORTABLE,
    OVER_LIMIT,
    TOML_SYNTAX,
    UNKNOWN_KEY,
)
from tide.source.values import NewerFormat, quoted, read_format, read_integer, read_name

_TOP_KEYS = (*keys.TOP, *keys.TABLES)


class ClockAsRead(NamedTuple):
    """A config's clock. Each part is None where the config has it wrong."""

    kind: str | None
    origin: int | None
    units: Units | None
    game: GameTime | None


def read_fields(document: Document) -> dict[str, Any]:
    """The fields of a `World`. Raises `ConfigError`, with all the findings, if any is an error."""
    _refuse_spreadsheet(document, "a world's config", "Name a world, such as tide.toml.")
    _check_format(document)
    _refuse_other_kind(document)
    root = document.root
    keys.allow_only(root, _TOP_KEYS)
    top = keys.read(root, keys.TOP)
    _check_seed_is_portable(root, top["seed"])
    clock = read_clock(root)
    targets = _read_targets(root.table("targets"), clock.units)
    tunings = read_tunings(root, clock.origin, clock.units) if _has_tide(root, clock) else []
    saves = _read_saves(root) if clock.kind == "wall" else None
    problems = list(lint(tunings, targets, clock.units or WALL_UNITS, saves)) if tunings else []
    accepted = accepted_among(problems, tunings, has_saves=saves is not None)
    document.problems += [problem for problem in problems if problem not in accepted]
    if clock.game:
        _check_pacing(document, clock.game, targets)
    fields = {
        "name": top["name"],
        "seed": top["seed"],
        "origin": clock.origin or 0,
        "tuning": tunings[0].tuning if tunings else None,
        "changes": tuple(each.change for each in tunings[1:]),
        "labels": _read_labels(root, tunings),
        "targets": targets,
        "players": () if clock.kind == "ticks" else read_players(root),
        "game": clock.game,
        "saves": saves,
        "ignored_rules": (ignored := _read_ignored(root)),
        "text": document.text,
    }
    return fields | {
        "warnings": _warnings(document, ignored),
        "accepted": document.placed(accepted),
    }


def read_player_file(document: Document) -> tuple[tuple[Player, ...], tuple[Finding, ...]]:
    """The players of a file of their own, or of another world, and its warnings."""
    _refuse_spreadsheet(document, "a players file", "--players takes [[player]] tables.")
    _check_format(document)
    root = document.root
    root.allow(_TOP_KEYS, keys.SPELLINGS)
    players = read_players(root)
    if not players and "player" not in root.unusable:
        help = "Add a [[player]] table with a name, a timezone and plays."
        root.report(MISSING_KEY, "player", "The file has no players.", help)
    return players, _warnings(document, _read_ignored(root))


def _refuse_spreadsheet(document: Document, wanted: str, advice: str) -> None:
    if document.data is None and is_spreadsheet(document.path, document.text):
        message = f"This is a CSV or a spreadsheet, and {wanted} is TOML."
        help = f"{advice} If this is a log of play, give it with --sessions, as CSV."
        raise ConfigError(place_findings(document.path, "", [TOML_SYNTAX.at((), message, help)]))


def _check_format(document: Document) -> None:
    """Stop at a file that does not parse, or is of a newer format: the rest would be noise."""
    try:
        read_format(document.root.data.get("format", keys.FORMAT), keys.FORMAT)
    except NewerFormat as newer:
        document.root.report(BAD_VALUE, "format", newer.message, newer.help)
        raise ConfigError(document.findings(RULES)) from None
    except BadValue as bad:
        document.root.report(bad.rule, "format", f"format: {bad.message}", bad.help)
    if document.data is None:
        raise ConfigError(document.findings(RULES))


def _refuse_other_kind(document: Document) -> None:
    if "cardTemplates" in document.root and "tide" not in document.root:
        kind, help = "is a card world", "Use `tide archive validate`, or `tide archive --help`."
    elif holds_only_players(document):
        kind, help = "holds only players", "Name a world, and give this file with --players."
    else:
        return
    document.root.report(MISSING_KEY, "tide", f"This file {kind}: it has no [tide].", help)
    raise ConfigError(document.findings(RULES))


def _read_ignored(root: Section) -> frozenset[str]:
    table = root.table("lint")
    keys.allow_only(table, keys.LINT)
    return frozenset(table.items("ignore", partial(read_warning_name, rules=RULES)))


def _warnings(document: Document, ignored: frozenset[str]) -> tuple[Finding, ...]:
    findings = document.findings(RULES, ignored)
    if any(finding.severity == "error" for finding in findings):
        raise ConfigError(findings)
    return findings


def _check_seed_is_portable(root: Section, seed: int | None) -> None:
    written = root.data.get("seed")
    if seed is not None and isinstance(written, int) and written >= 1 << 63:
        message = f"The seed {seed} is 2^63 or more, past TOML's own integers."
        root.warn(NOT_PORTABLE, "seed", message, f'Quote it: seed = "{seed}"')


def read_clock(root: Section) -> ClockAsRead:
    table = root.table("clock")
    keys.allow_only(table, keys.CLOCK)
    kind = keys.read(table, {"kind": keys.CLOCK["kind"]})["kind"]
    if "kind" in table.unusable or "clock" in root.unusable:
        return ClockAsRead(None, None, None, None)

    if kind == "wall":
        _refuse_other_clock(table, "ticks_per_second", "ticks")
        _refuse_other_clock(root, "calendar", "ticks")
        if "calendar" in root:
            return ClockAsRead(None, None, None, None)
        origin = keys.read(table, keys.CLOCK)["origin"]
        check_bare_time(table, "origin")
        return ClockAsRead(kind, None if "origin" in table.unusable else origin, WALL_UNITS, None)

    _refuse_other_clock(table, "origin", "wall")
    _refuse_other_clock(root, "player", "wall")
    _refuse_other_clock(root, "saves", "wall")
    game = read_game_time(root.table("calendar"), keys.read(table, keys.CLOCK)["ticks_per_second"])
    known = game and "calendar" not in root.unusable
    return ClockAsRead(kind, 0, game_units(game.calendar) if game and known else None, game)


def _refuse_other_clock(table: Section, key: str, kind: str) -> None:
    if key in table:
        clock = "game" if kind == "ticks" else "wall"
        message = f"{quoted(key)} is only for a world on a {clock} clock."
        help = f'Remove it, or set kind = "{kind}" under [clock].'
        table.report(UNKNOWN_KEY, key, message, help, on_key=True)


def _has_tide(root: Section, clock: ClockAsRead) -> bool:
    if "tide" in root:
        return True
    misplaced = "tide" in root.unusable or "pool" in root
    if not misplaced and (clock.kind == "wall" or "change" in root):
        message = "The file has no [tide] table." if root.data else "The file is empty: no [tide]."
        help = "Add [tide] with a pool of lands. `tide init` writes a config to start from."
        root.report(MISSING_KEY, "tide", message, help)
    return False


def _read_saves(root: Section) -> Saves | None:
    if "saves" not in root:
        return None
    table = root.table("saves")
    keys.allow_only(table, keys.SAVES)
    saves = Saves(**keys.read(table, keys.SAVES))
    check_bare_durations(table, ["install_delay"])
    return saves


def _read_targets(table: Section, units: Units | None) -> Targets:
    keys.allow_only(table, keys.TARGETS)
    if units is WALL_UNITS:
        for key in keys.PACING_TARGETS:
            _refuse_other_clock(table, key, "ticks")
    targets = keys.read(table, keys.TARGETS, units)
    return Targets(**{name: value for name, value in targets.items() if name not in table.unusable})


def _check_pacing(document: Document, game: GameTime, targets: Targets) -> None:
    """Add the pacing's problems, unless the calendar has an error, and so has defaults in it."""
    errors = (problem for problem in document.problems if problem.rule.severity == "error")
    if not any(error.key[:1] == ("calendar",) for error in errors):
        document.problems += PacingCheck(game, targets, game_units(game.calendar)).problems()


def _read_labels(root: Section, tunings: list[TuningAsRead]) -> dict[str, str]:
    table = root.table("labels")
    if not table.data:
        return {}
    pools_known = root.unusable.isdisjoint(("tide", "change", "pool"))
    if pools_known and not any("pool" in each.unusable for each in tunings):
        pools = {id(each.tuning.pool): each.tuning.pool for each in tunings}
        table.allow({land: None for pool in pools.values() for land in pool}, homes=keys.HOMES)
    known = [land for land in table.data if land not in table.unusable]
    return {land: table.get(land, read_name, land) for land in known}


_HOMES_FROM_A_CHANGE = keys.HOMES | {
    key: f"out: no change can alter the {key}, and a new one makes a different world"
    for key in ("seed", "origin")
}


def read_tunings(root: Section, origin: int | None, units: Units | None) -> list[TuningAsRead]:
    """The tuning of [tide], then of each change. An origin or units of None were bad."""
    tide = root.table("tide")
    keys.allow_only(tide, keys.TIDE)
    if "tide" in root.unusable or "pool" in root:
        tide.unusable.add("pool")
    knobs = keys.read(tide, keys.TIDE, units)
    defaults = {name: key.default_in(units or WALL_UNITS) for name, key in keys.TIDE.items()}
    defaults["pool"] = ()
    unread = TuningAsRead(origin or 0, Tuning(**defaults), frozenset(), (), {})
    spellings: dict[str, str] = {}
    tunings = [_overlay(unread, tide, knobs, units=units, spellings=spellings)]

    earlier, of_what = origin, "the origin"
    for table in root.tables("change", keys.MOST_CHANGES):
        keys.allow_only(table, keys.CHANGE, _HOMES_FROM_A_CHANGE)
        if units is not WALL_UNITS:
            table.require("at", "144000")
        knobs = keys.read(table, keys.CHANGE, units)
        at, accept, starts = (knobs.pop(key) for key in ("at", "accept", "starts"))
        if at is not None and earlier is not None and units:
            check_order(table, at, earlier=earlier, of_what=of_what, units=units)
        if units is WALL_UNITS:
            check_bare_time(table, "at")
        if origin is None:
            table.unusable.add("at")
        if at is not None:
            earlier, of_what = at, "the change before it"
        before = replace(tunings[-1], at=at or 0, accept=accept, waits=starts == keys.NEXT_ROUND)
        tunings.append(_overlay(before, table, knobs, units=units, spellings=spellings))
        if not table.unusable and before.unusable.isdisjoint(table.data):
            check_something_changes(table, before.tuning, tunings[-1].tuning)
    return tunings


def _overlay(
    before: TuningAsRead,
    table: Section,
    knobs: dict[str, Any],
    *,
    units: Units | None,
    spellings: dict[str, str],
) -> TuningAsRead:
    given = [knob for knob in knobs if knob in table]
    good = {knob: knobs[knob] for knob in given if knob not in table.unusable}
    if isinstance(sockets := good.get("sockets"), tuple):
        good |= {"sockets": len(sockets), "socket_names": sockets}
    elif sockets:
        good["socket_names"] = ()
    check_spellings(table, good.get("pool", ()), spellings)
    if units is WALL_UNITS:
        check_bare_durations(table)

    tuning = replace(before.tuning, **good)
    if tuning.cycle > LATEST_TIME and ("gap" in table or "dock_window" in table):
        message = "The cycle, window + gap, is past the limit of 2^62."
        table.report(OVER_LIMIT, "gap", message, "Shorten the window or the gap.")
    return replace(
        before,
        tuning=tuning,
        unusable=before.unusable.difference(given).union(table.unusable),
        table=table.path,
        set_in=before.set_in | dict.fromkeys(given, table.path),
    )


_UNITS = ("ticks_per_hour", "hours_per_day", "days_per_month", "months_per_season")


def read_game_time(table: Section, ticks_per_second: float) -> GameTime | None:
    """What [calendar] says; None if a unit is bad, since no duration can then be read."""
    keys.allow_only(table, [*keys.CALENDAR, "event"])
    values = keys.read(table, keys.CALENDAR)
    daylight = None
    if "hours_per_day" not in table.unusable:
        daylight = _read_daylight(table, values["hours_per_day"])
    calendar = GameCalendar(
        **{unit: values[unit] for unit in _UNITS},
        seasons=values["seasons"],
        daylight=daylight or (0, 0),
    )

    landing = None
    if table.unusable.isdisjoint(("seasons", "months_per_season")):
        landing = table.get("landing", partial(read_landing, calendar), None)
        check_landing(table, calendar)
    if not table.unusable.isdisjoint(_UNITS):
        return None
    if calendar.ticks_per_year + values["contract_days"] * calendar.ticks_per_day > LATEST_TIME:
        message = "A year and a contract together are past the limit of 2^62 ticks."
        table.problems.append(OVER_LIMIT.at(table.path, message, "Use smaller units."))
        return None
    events = list(_read_events(table, game_units(calendar)))
    return GameTime(
        calendar=calendar,
        contract_days=values["contract_days"],
        landing_month=landing,
        events=tuple(event for event, _ in events),
        ticks_per_second=ticks_per_second,
        threats=tuple(event for event, marks in events if marks["threat"]),
        day_events=frozenset(event for event, marks in events if marks["needs"] == "day"),
        night_events=frozenset(event for event, marks in events if marks["needs"] == "night"),
    )


def _read_daylight(table: Section, hours: int) -> tuple[int, int] | None:
    written = keys.CALENDAR["daylight"].default
    if "daylight" in table and "daylight" not in table.unusable:
        written = table.items("daylight", read_integer)
    if "daylight" in table.unusable:
        return None
    if len(written) == 2 and 0 <= written[0] <= written[1] <= hours:
        return written[0], written[1]
    found = f"[{', '.join(map(quoted, written[:3]))}]"
    table.report(
        BAD_VALUE,
        "daylight" if "daylight" in table else "hours_per_day",
        f"daylight is {found}{'' if 'daylight' in table else ' by default'}; it must be two "
        f"hours in order, within a day of {hours} hours.",
        f"Write, say, daylight = [{hours // 4}, {hours - hours // 4}].",
    )
    return None


def read_landing(calendar: GameCalendar, value: object) -> int:
    months = calendar.months_per_year
    if type(value) is int and 1 <= value <= months:
        return value
    if isinstance(value, str):
        try:
            return calendar.month_named(value)
        except ValueError:
            pass
    last = " ".join(calendar.season_of(months))
    raise BadValue(
        f"{quoted(value)} is not a month of this calendar.",
        f'Use a number from 1 to {months}, or a name such as "{last}". '
        f"The seasons are {', '.join(calendar.seasons[:12])}.",
    )


def _read_events(
    calendar: Section, units: Units
) -> Iterator[tuple[RecurringEvent, dict[str, Any]]]:
    for table in calendar.tables("event"):
        keys.allow_only(table, keys.EVENT | keys.EVENT_MARKS)
        timing = keys.read(table, keys.EVENT, units)
        marks = keys.read(table, keys.EVENT_MARKS)
        name, every, lasts = timing["name"] or "This event", timing["every"], timing["lasts"]
        if every is not None and lasts > every:
            table.report(
                BAD_VALUE,
                "lasts",
                f"{name} lasts {units.spell(lasts)} but comes every {units.spell(every)}, so it "
                "would begin again before it had ended.",
                f'Use lasts = "{units.spell(every)}" or less, or a longer `every`.',
            )
        elif every is not None:
            event = RecurringEvent(name, every=every, offset=timing["offset"], lasts=lasts)
            check_offset(table, event, units)
            yield event, marks
