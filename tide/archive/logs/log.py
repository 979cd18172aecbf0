"""The record of a game: its text, and a log or a trace read from its JSON."""

import json
from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from functools import partial
from typing import Any, get_args

from tide.archive import limits
from tide.archive.effects import Effect, game_name
from tide.archive.engine.actions import Action
from tide.archive.logs.fingerprint import Fingerprint
from tide.archive.reading.cards import Use, read_effect
from tide.archive.reading.fields import FORMAT, has_known_format, read_text
from tide.archive.reading.written import check_effects
from tide.archive.records import STATE_KEYS, Data, action_data, effect_data
from tide.archive.world import World
from tide.source import ConfigError
from tide.source.findings import BAD_VALUE, UNKNOWN_KEY
from tide.source.json_document import JsonDocument
from tide.source.section import Fields
from tide.source.values import closest, quoted, read_choice, read_integer, read_name, read_seed


@dataclass(frozen=True)
class Log:
    """The record of one game.

    `seed` and `actions` are the game. `world`, `threat`, `starter` and `settings` say where it was
    played. `passive` replaces the world's. `initial` and `states` are what a replay must reach.
    `annotated` marks a file that holds more than `log_text` would write back.
    """

    seed: int
    actions: tuple[Action, ...] = ()
    world: str | None = None
    threat: str | None = None
    fingerprint: Fingerprint | None = None
    passive: Effect | None = None
    policy: str | None = None
    initial: Data | None = None
    states: tuple[Data, ...] | None = None
    annotated: bool = False
    starter: str | None = None
    settings: tuple[str, ...] = ()


def log_text(log: Log) -> str:
    """JSON with one action a line, so that a log is easy to read and to cut short."""
    header = {
        "format": FORMAT,
        "seed": log.seed,
        "world": log.world,
        "threat": log.threat,
        "starter_deck": log.starter,
        "settings": log.settings or None,
        "policy": log.policy,
        "passive": effect_data(log.passive) if log.passive else None,
        "fingerprint": log.fingerprint.digest if log.fingerprint else None,
        "fingerprint_parts": log.fingerprint.parts if log.fingerprint else None,
    }
    lines = "".join(f'  "{k}": {json.dumps(v)},\n' for k, v in header.items() if v is not None)
    actions = ",".join(f"\n    {json.dumps(action_data(action))}" for action in log.actions)
    return f'{{\n{lines}  "actions": [{actions}\n  ]\n}}\n'


_ACTIONS: dict[str, type[Action]] = {record.__name__: record for record in get_args(Action)}
_GAME_KEYS = {"format", "seed", "actions", "passive", "policy"}
_WRITTEN_KEYS = _GAME_KEYS | {
    "world",
    "threat",
    "starter_deck",
    "settings",
    "fingerprint",
    "fingerprint_parts",
}
_KEYS = _WRITTEN_KEYS | {"initial", "states", "result", "events", "fault"}
_STATE_SHAPE = "A state is a table with keys such as hp and hand."


def read_log(raw: bytes, path: str, world: World) -> Log:
    """A log from its JSON.

    ConfigError if it is malformed. `world` is what a `passive` in the log may refer to.
    """
    file = JsonDocument(raw, path, limits.LOG_BYTES)
    log = None
    if file.data is not None:
        root = Fields(file.data, (), file.problems)
        log = _read(root, world) if has_known_format(root) else None
    if log is None or any(problem.rule.severity == "error" for problem in file.problems):
        raise ConfigError(file.findings())
    return log


def _read(root: Fields, world: World) -> Log:
    # Other programs may add keys of their own. A near miss is a slip, and would skip a check.
    for key in list(root.data)[:100]:
        if key not in _KEYS and (guess := closest(key, _KEYS - root.data.keys())):
            message, help = f"A log has no key {quoted(key)}.", f"Did you mean {quoted(guess)}?"
            root.report(UNKNOWN_KEY, key, message, help, on_key=True)
            root.unusable.add(guess)
    root.need("seed", "actions")
    shape = 'An action is a table with a type, as in {"type": "EndTurn"}.'
    actions = map(_read_action, root.children("actions", shape, limits.LOG_ACTIONS))
    initial = root.child("initial", _STATE_SHAPE)
    states = root.children("states", _STATE_SHAPE, limits.LOG_ACTIONS)
    for state in [initial, *states] if initial else states:
        if not state.data.keys() & STATE_KEYS:
            state.place().report(BAD_VALUE, "This state has nothing to compare.", _STATE_SHAPE)
    return Log(
        seed=root.get("seed", partial(read_seed, bits=32), 0),
        actions=tuple(action for action in actions if action),
        world=root.get("world", read_text, None),
        threat=root.get("threat", read_text, None),
        starter=root.get("starter_deck", read_text, None),
        settings=tuple(root.items("settings", read_text)),
        fingerprint=_read_fingerprint(root),
        passive=_read_passive(root, world),
        policy=root.get("policy", read_text, None),
        initial=root.data["initial"] if initial else None,
        states=tuple(root.data["states"]) if states else None,
        annotated=not root.data.keys() <= _WRITTEN_KEYS,
    )


def _read_card_id(value: object) -> str:
    if isinstance(value, int) and not isinstance(value, bool):
        return quoted(value)
    return read_name(value)


_VALUES: dict[str, Callable[[Any], object]] = {
    "choice": partial(read_integer, least=0, most=limits.LARGEST_NUMBER),
    "templateId": read_name,
}


def _read_action(table: Fields) -> Action | None:
    table.need("type")
    kind = table.get("type", partial(read_choice, choices=_ACTIONS), None)
    if kind is None:
        return None
    wanted = {game_name(field.name): field for field in fields(_ACTIONS[kind])}
    table.allow(["type", *wanted])
    table.need(*(key for key, field in wanted.items() if field.default is MISSING))
    values: dict[str, Any] = {
        field.name: tuple(table.items(key, _read_card_id, limits.PILE_CARDS))
        if key.endswith("Ids")
        else table.get(key, _VALUES.get(key, _read_card_id), None)
        for key, field in wanted.items()
    }
    return _ACTIONS[kind](**values)


def _read_fingerprint(root: Fields) -> Fingerprint | None:
    digest = root.get("fingerprint", read_name, None)
    table = root.child("fingerprint_parts")
    parts = {name: table.get(name, read_name, "") for name in table.data} if table else {}
    return Fingerprint(digest, parts) if digest else None


def _read_passive(root: Fields, world: World) -> Effect | None:
    if "passive" not in root:
        return None
    uses: list[Use] = []
    passive = read_effect(root, "passive", None, "onEndOfTurnPassive", uses)
    check_effects(uses, world.templates, world.boon_sets)
    return passive
