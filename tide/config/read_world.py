"""A document to a checked world, with every finding gathered in one pass."""

from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

from tide.config import keys
from tide.config.durations import DAY, HOUR, WALL_UNITS, Units, game_units
from tide.config.lint import TuningAsRead, lint
from tide.config.read_calendar import read_game_time
from tide.config.read_players import read_players
from tide.config.read_tide import check_bare_time, read_drafts, read_length
from tide.config.rules import RULES
from tide.config.seeds import read_seed
from tide.config.sniffing import holds_only_players
from tide.config.times import read_moment
from tide.config.world import GameTime, Player, Targets, World
from tide.schedule import Change
from tide.source import BadValue, ConfigError, Document, Finding, Section, place_findings
from tide.source.rules import BAD_VALUE, MISSING_KEY, NOT_PORTABLE, TOML_SYNTAX, UNKNOWN_KEY
from tide.source.silencing import read_warning_name
from tide.source.spreadsheets import is_spreadsheet
from tide.source.values import quoted, read_choice, read_integer, read_name, read_number

WALL_TARGETS = Targets(round_length=9 * DAY, worst_case=15 * DAY, visible_violet=4 * HOUR)

_TOP_KEYS = (*keys.TOP, *keys.TABLES)


class _Clock(NamedTuple):
    """Each part is None where the config has it wrong."""

    kind: str | None
    origin: int | None
    units: Units | None
    game: GameTime | None


def read_world(document: Document) -> World:
    """Raises ConfigError, with all the findings, if any of them is an error."""
    _refuse_spreadsheet(document, "a world's config", "Name a world, such as tide.toml.")
    _check_format(document)
    _refuse_other_kind(document)
    root = document.root
    root.allow(_TOP_KEYS, keys.SPELLINGS, keys.HOMES)
    name = root.get("name", read_name, None)
    seed = _read_seed(root)
    clock = read_clock(root)
    targets = _read_targets(root.table("targets"), clock.units)
    drafts = read_drafts(root, clock.origin, clock.units) if _has_tide(root, clock) else []
    if drafts:
        document.problems += lint(drafts, targets, clock.units or WALL_UNITS)
    world = World(
        name=name,
        seed=seed,
        origin=clock.origin or 0,
        tuning=drafts[0].tuning if drafts else None,
        changes=tuple(Change(draft.at, draft.tuning) for draft in drafts[1:]),
        labels=_read_labels(root, drafts),
        targets=targets,
        players=() if clock.kind == "ticks" else read_players(root),
        game=clock.game,
        ignored_rules=_read_ignored(root),
        text=document.text,
    )
    return replace(world, warnings=_warnings(document, world.ignored_rules))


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
    version = document.root.get("format", partial(read_integer, least=1), keys.FORMAT)
    if version > keys.FORMAT:
        message = (
            f"This file is format {quoted(version)}, and this tide reads format {keys.FORMAT}."
        )
        document.root.report(BAD_VALUE, "format", message, "Upgrade tide to open a newer format.")
    if document.data is None or version > keys.FORMAT:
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
    table.allow(keys.LINT, keys.SPELLINGS, keys.HOMES)
    return frozenset(table.items("ignore", partial(read_warning_name, rules=RULES)))


def _warnings(document: Document, ignored: frozenset[str]) -> tuple[Finding, ...]:
    findings = document.findings(RULES, ignored)
    if any(finding.severity == "error" for finding in findings):
        raise ConfigError(findings)
    return findings


def _read_seed(root: Section) -> int | None:
    seed = root.get("seed", read_seed, None)
    written = root.data.get("seed")
    if seed is not None and isinstance(written, int) and written >= 1 << 63:
        message = f"The seed {seed} is 2^63 or more, past TOML's own integers."
        root.problems.append(NOT_PORTABLE.at(("seed",), message, f'Quote it: seed = "{seed}"'))
    return seed


def read_clock(root: Section) -> _Clock:
    table = root.table("clock")
    table.allow(keys.CLOCK, keys.SPELLINGS, keys.HOMES)
    kind = table.get("kind", partial(read_choice, choices=("wall", "ticks")), "wall")
    if "kind" in table.unusable or "clock" in root.unusable:
        return _Clock(None, None, None, None)

    if kind == "wall":
        _refuse_other_clock(table, "ticks_per_second", "game", "ticks")
        _refuse_other_clock(root, "calendar", "game", "ticks")
        if "calendar" in root:
            return _Clock(None, None, None, None)
        origin = table.get("origin", read_moment, 0)
        check_bare_time(table, "origin")
        return _Clock(kind, None if "origin" in table.unusable else origin, WALL_UNITS, None)

    _refuse_other_clock(table, "origin", "wall", "wall")
    _refuse_other_clock(root, "player", "wall", "wall")
    game = read_game_time(root.table("calendar"), table.get("ticks_per_second", _read_rate, 10.0))
    known = game and "calendar" not in root.unusable
    return _Clock(kind, 0, game_units(game.calendar) if game and known else None, game)


def _refuse_other_clock(table: Section, key: str, clock: str, kind: str) -> None:
    if key in table:
        message = f"{quoted(key)} is only for a world on a {clock} clock."
        help = f'Remove it, or set kind = "{kind}" under [clock].'
        table.report(UNKNOWN_KEY, key, message, help, on_key=True)


def _read_rate(value: object) -> float:
    rate = read_number(value)
    if not 1e-6 <= rate <= 1e9:
        message = f"Found {quoted(value)}; it must be from 0.000001 to 1,000,000,000."
        raise BadValue(message, "The usual rate is 10.")
    return rate


def _has_tide(root: Section, clock: _Clock) -> bool:
    if "tide" in root:
        return True
    misplaced = "tide" in root.unusable or "pool" in root
    if not misplaced and (clock.kind == "wall" or "change" in root):
        message = "The file has no [tide] table." if root.data else "The file is empty: no [tide]."
        help = "Add [tide] with a pool of lands. `tide init` writes a config to start from."
        root.report(MISSING_KEY, "tide", message, help)
    return False


def _read_targets(table: Section, units: Units | None) -> Targets:
    table.allow(keys.TARGETS, keys.SPELLINGS, keys.HOMES)
    if units is None:
        return Targets()
    defaults = asdict(WALL_TARGETS if units is WALL_UNITS else Targets())
    targets = {
        name: table.get(name, partial(read_length, units, key.schema["minimum"]), defaults[name])
        for name, key in keys.TARGETS.items()
    }
    return Targets(**{name: value for name, value in targets.items() if name not in table.unusable})


def _read_labels(root: Section, drafts: list[TuningAsRead]) -> dict[str, str]:
    table = root.table("labels")
    if not table.data:
        return {}
    pools_known = root.unusable.isdisjoint(("tide", "change", "pool"))
    if pools_known and not any("pool" in draft.unusable for draft in drafts):
        pools = {id(draft.tuning.pool): draft.tuning.pool for draft in drafts}
        table.allow({land: None for pool in pools.values() for land in pool}, homes=keys.HOMES)
    known = [land for land in table.data if land not in table.unusable]
    return {land: table.get(land, read_name, land) for land in known}
