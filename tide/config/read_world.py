"""A document to a checked world, with every finding gathered in one pass."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tide.config import keys
from tide.config.checks.numbers import check_bare_time
from tide.config.checks.pacing import PacingCheck
from tide.config.durations import WALL_UNITS, Units, game_units
from tide.config.lint import TuningAsRead, lint
from tide.config.read_calendar import read_game_time
from tide.config.read_players import read_players
from tide.config.read_tide import read_tunings
from tide.config.rules import RULES
from tide.config.sniffing import holds_only_players
from tide.config.world import GameTime, Player, Targets, World
from tide.schedule import Change
from tide.source import ConfigError, Document, Finding, Section, place_findings
from tide.source.rules import BAD_VALUE, MISSING_KEY, NOT_PORTABLE, TOML_SYNTAX, UNKNOWN_KEY
from tide.source.silencing import read_warning_name
from tide.source.spreadsheets import is_spreadsheet
from tide.source.values import quoted, read_integer, read_name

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
    keys.allow_only(root, _TOP_KEYS)
    top = keys.read(root, keys.TOP)
    _check_seed_is_portable(root, top["seed"])
    clock = read_clock(root)
    targets = _read_targets(root.table("targets"), clock.units)
    tunings = read_tunings(root, clock.origin, clock.units) if _has_tide(root, clock) else []
    if tunings:
        document.problems += lint(tunings, targets, clock.units or WALL_UNITS)
    if clock.game:
        _check_pacing(document, clock.game, targets)
    world = World(
        name=top["name"],
        seed=top["seed"],
        origin=clock.origin or 0,
        tuning=tunings[0].tuning if tunings else None,
        changes=tuple(Change(each.at, each.tuning) for each in tunings[1:]),
        labels=_read_labels(root, tunings),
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


def read_clock(root: Section) -> _Clock:
    table = root.table("clock")
    keys.allow_only(table, keys.CLOCK)
    kind = keys.read(table, {"kind": keys.CLOCK["kind"]})["kind"]
    if "kind" in table.unusable or "clock" in root.unusable:
        return _Clock(None, None, None, None)

    if kind == "wall":
        _refuse_other_clock(table, "ticks_per_second", "ticks")
        _refuse_other_clock(root, "calendar", "ticks")
        if "calendar" in root:
            return _Clock(None, None, None, None)
        origin = keys.read(table, keys.CLOCK)["origin"]
        check_bare_time(table, "origin")
        return _Clock(kind, None if "origin" in table.unusable else origin, WALL_UNITS, None)

    _refuse_other_clock(table, "origin", "wall")
    _refuse_other_clock(root, "player", "wall")
    game = read_game_time(root.table("calendar"), keys.read(table, keys.CLOCK)["ticks_per_second"])
    known = game and "calendar" not in root.unusable
    return _Clock(kind, 0, game_units(game.calendar) if game and known else None, game)


def _refuse_other_clock(table: Section, key: str, kind: str) -> None:
    if key in table:
        clock = "game" if kind == "ticks" else "wall"
        message = f"{quoted(key)} is only for a world on a {clock} clock."
        help = f'Remove it, or set kind = "{kind}" under [clock].'
        table.report(UNKNOWN_KEY, key, message, help, on_key=True)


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
    keys.allow_only(table, keys.TARGETS)
    if units is WALL_UNITS:
        for key in keys.PACING_TARGETS:
            _refuse_other_clock(table, key, "ticks")
    targets = keys.read(table, keys.TARGETS, units)
    return Targets(**{name: value for name, value in targets.items() if name not in table.unusable})


def _check_pacing(document: Document, game: GameTime, targets: Targets) -> None:
    """It stands aside while any of the calendar is wrong, and so read as its default."""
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
