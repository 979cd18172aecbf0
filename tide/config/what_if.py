"""A config's text with some values set, as if the designer had edited the file."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import tomli_w

from tide.common.errors import QuestionError
from tide.config import keys
from tide.config.arguments import as_duration
from tide.config.durations import WALL_UNITS
from tide.config.editing import edit
from tide.config.reading import read_clock, read_tunings
from tide.config.times import parse_time, to_datetime
from tide.source import BadValue, ConfigError, KeyPath, Problem, Section, place_findings
from tide.source.findings import BAD_VALUE, UNKNOWN_KEY
from tide.source.values import are_tables, key_parts, likeness, quoted, suggestion

_LISTS_OF_TABLES = (("change",), ("player",), ("calendar", "event"))
_LISTS = ("pool", "plays", "seasons", "ignore", "daylight", "threats", "accept")
_TEXTS = ("name", "timezone", "kind", "needs")
_MOMENTS = ("origin", "at")


def with_keys_set(text: str, values: Mapping[str, object], name: str, table: str = "") -> str:
    """The text with these values, whose keys are all in `table` if one is named. None takes a key
    out.

    Raises `ConfigError` for a key that leads nowhere; other faults are the reader's to find.
    """
    data = tomllib.loads(text)
    key = ""
    try:
        cycles, paths = {}, set()
        for key, value in _flattened(values):
            paths.add(path := _path(f"{table}.{key}" if table else key, data))
            if path[-1] == "cycle" and path[0] in ("tide", "change"):
                cycles[path] = key, value
            else:
                _put(data, path, _as_config_value(path, value))
        for path in sorted(cycles, key=lambda path: (path[0] != "tide", path)):
            key, value = cycles[path]
            _hold_cycle(data, path[:-1], value, paths)
    except (BadValue, QuestionError) as bad:
        rule = bad.rule if isinstance(bad, BadValue) else BAD_VALUE
        problem = Problem(rule, (key,), f"{key}: {bad.message}", bad.help)
        raise ConfigError(place_findings(name, "", [problem])) from None
    return edit(text, data)


def _flattened(values: Mapping[Any, object], table: str = "") -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{table}{key}.")
        else:
            yield f"{table}{key}", value


def _path(key: str, data: dict[str, Any]) -> KeyPath:
    """Where a key leads. A table of a list goes by its number or name: change.1.at, player.Ana.x"""
    first, dot, rest = key.strip().partition(".")
    if first == "labels" and dot:
        return first, rest.strip("\"'")
    parts = key_parts(key)
    if len(parts) == 1 and (first := parts[0]) not in (*keys.TOP, *keys.TABLES):
        homes = {"clock": keys.CLOCK, "calendar": keys.CALENDAR}
        homes |= {"targets": keys.TARGETS, "saves": keys.SAVES}
        for table in (table for table, known in homes.items() if first in known):
            message = "A key with no table is taken to be [tide]'s, and this one is not."
            raise BadValue(message, f"Write {table}.{first}.", UNKNOWN_KEY)
        return "tide", first
    for tables in _LISTS_OF_TABLES:
        if tuple(parts[: len(tables)]) == tables and (inner := parts[len(tables) :]):
            if len(inner) < 2:
                help = f"Number it from 1, as in {'.'.join(tables)}.1.{inner[0]}."
                raise BadValue(f"This does not say which {tables[-1]} is meant.", help, UNKNOWN_KEY)
            entries = _holder(data, tables).setdefault(tables[-1], [])
            return *tables, _place(entries, ".".join(inner[:-1]), tables[-1]), inner[-1]
    return tuple(parts)


def _place(entries: Any, which: str, noun: str) -> int:
    """Which table of a list is meant. The number after the last adds one."""
    if not are_tables(entries):
        raise BadValue(f"The config's {noun} is not a list of tables.", "Fix the config first.")
    names = [str(entry.get("name", "")) for entry in entries]
    matches = [place for place, name in enumerate(names) if likeness(name) == likeness(which)]
    if re.fullmatch("[0-9]{1,9}", which) and 1 <= int(which) <= len(entries) + 1:
        if int(which) > len(entries):
            entries.append({})
        return int(which) - 1
    if which and len(matches) == 1:
        return matches[0]
    by_number = f"Number it from 1: there are {len(entries)}, and {len(entries) + 1} adds one."
    if len(matches) > 1:
        raise BadValue(f"More than one {noun} is named {quoted(which)}.", by_number)
    help = suggestion(which, filter(None, names), by_number)
    raise BadValue(f"There is no {noun} {quoted(which)}.", help, UNKNOWN_KEY)


def _holder(data: dict[str, Any], path: KeyPath) -> Any:
    """The table that holds a key, made if need be."""
    table: Any = data
    for part in path[:-1]:
        table = table[part] if isinstance(part, int) else table.setdefault(part, {})
        if not isinstance(table, dict) and (part,) not in [t[-1:] for t in _LISTS_OF_TABLES]:
            raise BadValue(f"{part} has no keys of its own.", "Set it whole.", UNKNOWN_KEY)
    return table


def _put(data: dict[str, Any], path: KeyPath, value: object) -> None:
    if value is None:
        _holder(data, path).pop(path[-1], None)
    else:
        _holder(data, path)[path[-1]] = value


def _as_config_value(path: KeyPath, value: Any) -> object:
    if isinstance(value, str):
        value = _from_text(path, value)
    elif path in _LISTS_OF_TABLES and are_tables(value):
        value = [{key: _as_config_value((*path, key), v) for key, v in t.items()} for t in value]
    plain = None if value is None else _plain(value)
    is_past_toml = path == ("seed",) and type(plain) is int and plain >= 1 << 63
    return str(plain) if is_past_toml else plain


def _plain(value: Any) -> Any:
    """A value as one of the types that TOML has."""
    match value:
        case timedelta():
            return WALL_UNITS.spell(as_duration("", value, WALL_UNITS))
        case datetime() if value.tzinfo:
            return value.astimezone(UTC)
        case Mapping():
            return {str(key): _plain(inner) for key, inner in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
    value = value.tolist() if hasattr(value, "tolist") else value  # numpy's
    try:
        tomli_w.dumps({"": value}).encode()
    except (TypeError, ValueError):
        message = f"A config cannot hold this {type(value).__name__}."
        raise BadValue(message, "Pass text, a number, a list, a datetime or a timedelta.") from None
    return value


def _from_text(path: KeyPath, text: str) -> object:
    """What a config would have, from what is typed with no quotes and no brackets."""
    key, text = path[-1], text.strip()
    is_text = path[0] == "labels" or key in _TEXTS
    if key in _MOMENTS and not is_text and not text.lstrip("+-").isdigit():
        t = parse_time(text.strip("\"'"), UTC, None)
        return t if text.startswith("@") else to_datetime(t) or t
    if not is_text or text[:1] in "\"'":
        with suppress(ValueError, RecursionError):
            if len(parsed := tomllib.loads(f"value = {text}")) == 1:
                value = parsed["value"]
                return [value] if key in _LISTS and isinstance(value, str) else value
    if is_text or not (key in _LISTS or (key == "sockets" and "," in text)):
        return text
    # A comma before a time, or between two days, belongs to one entry of weekly hours.
    items = re.split(r"(?<=[\dmM]) *, *(?=[A-Za-z])" if key == "plays" else ",", text.strip("[]"))
    names = [item.strip() for item in items]
    are_numbers = key in ("daylight", "threats") and all(name.isdecimal() for name in names)
    return [int(name[:30]) for name in names] if are_numbers else names


def _hold_cycle(data: dict[str, Any], table: KeyPath, value: object, given: set[KeyPath]) -> None:
    """Set the gap that makes up a cycle; or the window, if only the gap was given."""
    root = Section(data, (), [])
    clock = read_clock(root)
    tunings = read_tunings(root, clock.origin, clock.units)
    asked = next((each for each in tunings if each.table == table), None)
    if not (clock.units and asked) or asked.unusable & {"dock_window", "gap"}:
        return  # the reader will name what is wrong
    spell, tuning = clock.units.spell, asked.tuning
    cycle = as_duration("", value, clock.units)
    kept, moved = "dock_window", "gap"
    if (*table, "gap") in given:
        kept, moved = moved, kept
    rest = cycle - getattr(tuning, kept)
    if (*table, moved) in given and cycle != tuning.cycle:
        message = f"The window and the gap that are set make a cycle of {spell(tuning.cycle)}."
        raise BadValue(message, "Set two of the three, and the third is worked out.")
    if rest <= 0:
        message = (
            f"A cycle of {spell(cycle)} leaves no {moved} beside a {kept} of "
            f"{spell(getattr(tuning, kept))}."
        )
        raise BadValue(message, f"Lengthen the cycle, or set a shorter {kept} too.")
    if cycle != tuning.cycle:
        _put(data, (*table, moved), spell(rest))
