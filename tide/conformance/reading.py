"""Read a vectors file back, however an engine saved it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import tomli_w

from tide.config import keys
from tide.config.export import CALENDAR_UNITS, EVENT_KEYS, KNOBS, Json, Small
from tide.config.world import World, read_world
from tide.conformance.answers import EXACT_IN_A_DOUBLE, real_number, whole_number
from tide.conformance.layers import LAYERS, Case, layers_of
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue, ConfigError, Document
from tide.source.findings import first_error
from tide.source.json_document import JsonDocument
from tide.source.values import (
    closest,
    quoted,
    read_choice,
    read_format,
    read_integer,
    read_seed,
    visible,
)

FORMAT = 1
SIZE_LIMIT = 64 << 20
MOST_CASES = 20_000

_START_AGAIN = "Have the runner change only each answer, in a file from `tide vectors`."
_KNOWN = {"at", "starts", "contract_days", "landing", *KNOBS, *CALENDAR_UNITS, *EVENT_KEYS}
_CLOCKS = ("wall", "ticks")
_NAMES = ("pool", "seasons", "name", "starts")
_KINDS = {
    dict: "an object",
    list: "a list",
    str: "a name",
    float: "a number",
    bool: "true or false",
}
_FRACTIONS = ("arrival_window_frac", "drift_out_window_frac")


class AnswerFile(NamedTuple):
    """A vectors file with an engine's answers.

    `counts` is how many cases each layer was written with, so that lost ones show.
    """

    source: str | None
    world: World
    counts: Mapping[str, int]
    cases: tuple[Case, ...]
    answers: tuple[Json, ...]
    clock: str
    seed: int | None
    fingerprint: str | None
    suite_name: str | None
    suite_names: tuple[str, ...]

    @property
    def is_blank(self) -> bool:
        return all(answer is None for answer in self.answers)


def resembles_vectors(document: JsonDocument) -> bool:
    """True for a damaged file too, since it may be what a runner left as it failed."""
    if document.data is None:
        return not document.is_json or '"answer"' in document.text
    return "cases" in document.data or {"layers", "clock"} <= document.data.keys()


def read_answers(document: JsonDocument) -> AnswerFile:
    """The answers in a file.

    BadValue if this is no vectors file. A wrong answer is not an error here.
    """
    data = _parse(document)
    _check_format(data)
    world = _read_world(data)
    with _reading("layers"):
        counts = {
            _read_layer(name, world): read_integer(_integer(count), least=0, most=MOST_CASES)
            for name, count in _expect(_need(data, "layers"), dict).items()
        }
    with _reading("cases"):
        listed = _expect(data["cases"], list)
        if not 0 < len(listed) <= MOST_CASES:
            message = f"There are {len(listed):,}; a file holds from 1 to {MOST_CASES:,}."
            raise BadValue(message, _START_AGAIN)
    cases = []
    for number, case in enumerate(listed, 1):
        with _reading(f"case {number}"):
            cases.append(_read_case(_expect(case, dict), world))
    return AnswerFile(
        source=_text(data, "world"),
        world=world,
        counts=counts,
        cases=tuple(cases),
        answers=tuple(case.get("answer") for case in listed),
        clock=read_choice(data["clock"], _CLOCKS),
        seed=whole_number(data.get("seed")),
        fingerprint=_text(data, "fingerprint"),
        suite_name=_text(data.get("suite"), "name"),
        suite_names=tuple((_text(data.get("suite"), "names") or "").split()),
    )


def _text(table: Json, key: str) -> str | None:
    """The text of a key that only describes the file, over which nothing is refused."""
    value = table.get(key) if isinstance(table, dict) else None
    return value if isinstance(value, str) else None


def _parse(document: JsonDocument) -> dict[str, Any]:
    if document.data is None or any(p.rule.severity == "error" for p in document.problems):
        fault = first_error(document.findings())
        help = fault.help
        if document.text.strip() and not document.text.lstrip().startswith(("{", "[")):
            help = "Give the JSON that `tide vectors` wrote, with nothing printed before it."
        raise BadValue(f"line {fault.line}, column {fault.column}: {fault.message}", help)
    return document.data


def _check_format(data: dict[str, Any]) -> None:
    with _reading("format"):
        read_format(_integer(data.get("format", FORMAT)), FORMAT)
    for key in ("cases", "format"):
        if key not in data:
            raise BadValue(f'This is not a vectors file: it has no "{key}".', _START_AGAIN)


def _read_world(data: dict[str, Any]) -> World:
    """Through the config's own reader, so that every check of a config applies."""
    with _reading("clock"):
        clock = read_choice(_need(data, "clock"), _CLOCKS)
    config: dict[str, Any] = {"clock": {"kind": clock}}
    if data.get("tide") is not None:
        with _reading("tide"):
            config["tide"] = _table(data["tide"], needed=[*KNOBS])
        if clock == "wall":
            with _reading("origin"):
                config["clock"]["origin"] = _integer(_need(data, "origin"))
        with _reading("changes"):
            config["change"] = [_table(c, ["at"]) for c in _expect(data.get("changes") or [], list)]
        if data.get("saves") is not None:
            with _reading("saves"):
                config |= _read_saves(_expect(data["saves"], dict))
    elif data.get("calendar") is None:
        config["clock"]["kind"] = "ticks"  # the one kind of world that needs no numbers
    if data.get("calendar") is not None:
        with _reading("calendar"):
            calendar = dict(_expect(data["calendar"], dict))
            events = _expect(calendar.pop("events", None) or [], list)
            config["calendar"] = _table(calendar, [*CALENDAR_UNITS, "contract_days"])
            config["calendar"]["event"] = [_table(event, [*EVENT_KEYS]) for event in events]
    text = tomli_w.dumps(config).encode("utf-8", "replace")
    try:
        world = read_world(Document(text, "", len(text)))
    except ConfigError as rejection:
        fault = first_error(rejection.findings)
        message = f"The world's numbers are wrong at {visible(fault.key)}. {fault.message}"
        raise BadValue(message, _START_AGAIN) from None
    # A game clock has a calendar by default, but a case must not rest on numbers left unsaid.
    return world if "calendar" in config else replace(world, game=None)


def _read_saves(saves: dict[str, Any]) -> dict[str, Any]:
    """The config's [saves], and its changes as they ship, from which the file's own follow."""
    changes = [_table(change, ["at"]) for change in _expect(saves.get("changes") or [], list)]
    return {"saves": {"own_origin": _expect(_need(saves, "own_origin"), bool)}, "change": changes}


def _table(value: Json, needed: list[str]) -> dict[str, Any]:
    """A table as a config holds it: integers for strings, no nulls, and no keys of an engine's."""
    table = {
        k: inner for k, inner in _expect(value, dict).items() if k in _KNOWN and inner is not None
    }
    for key in needed:
        _need(table, key)
    for key, inner in table.items():
        with _reading(quoted(key)):
            read = _name if key in _NAMES else _fraction if key in _FRACTIONS else _integer
            table[key] = [*map(read, inner)] if isinstance(inner, list) else read(inner)
    return table


def _read_layer(name: object, world: World) -> str:
    layer = read_choice(name, LAYERS)
    if layer not in layers_of(world):
        message = f'The {layer} layer needs the file\'s "{LAYERS[layer].needs}", which is missing.'
        raise BadValue(message, _START_AGAIN)
    return layer


def _read_case(case: dict[str, Any], world: World) -> Case:
    layer = _read_layer(_need(case, "layer"), world)
    inputs = {}
    for name in ("seed", *LAYERS[layer].inputs):
        # Some libraries write an empty list as null, or as an object.
        value = (case.get(name) or []) if name == "installed" else _need(case, name)
        with _reading(name):
            inputs[name] = _read_input(name, value)
    if "answer" not in case and (slip := closest("answer", case)):
        raise BadValue(f'It has {quoted(slip)}, but no "answer".', 'Name the key "answer".')
    why = case.get("why")
    return Case(layer, why if isinstance(why, str) else "", inputs)


def _read_input(name: str, value: Json) -> Json:
    if name == "seed":
        return read_seed(_integer(value))
    if name == "parts":
        if not _expect(value, list):
            raise BadValue("The list is empty.", "A hash needs at least one part.")
        return tuple(read_integer(_integer(part), -(1 << 63), (1 << 64) - 1) for part in value)
    if name == "installed":
        return tuple(_read_input("t", time) for time in _expect(value, list))
    if name == "socket":
        return Small(read_integer(_integer(value), 0, keys.MOST_SOCKETS - 1))
    return read_integer(_integer(value), -LATEST_TIME, LATEST_TIME)


def _integer(value: Json) -> int:
    number = whole_number(value)
    if number is None:
        raise BadValue(f"Found {_shown(value)} where a whole number should be.", _START_AGAIN)
    if not isinstance(value, str) and abs(number) >= EXACT_IN_A_DOUBLE:
        raise BadValue(
            f"{quoted(number)} has lost its quotes, so a JSON library may have rounded it.",
            "Keep every 64-bit value as the string that `tide vectors` wrote.",
        )
    return number


def _name(value: Json) -> Json:
    return _expect(value, str)


def _fraction(value: Json) -> Json:
    number = real_number(value)
    return _expect(value, float) if number is None else number


def _need(table: dict[str, Any], key: str) -> Json:
    if table.get(key) is None:
        raise BadValue(f'The key "{key}" is missing.', _START_AGAIN)
    return table[key]


def _expect(value: Json, kind: type) -> Json:
    if not isinstance(value, kind):
        raise BadValue(f"Found {_shown(value)} where {_KINDS[kind]} should be.", _START_AGAIN)
    return value


def _shown(value: Json) -> str:
    return "null" if value is None else "an object" if isinstance(value, dict) else quoted(value)


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except BadValue as bad:
        raise BadValue(f"{place}: {bad.message}", bad.help) from None
