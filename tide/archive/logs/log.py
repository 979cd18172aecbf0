"""The record of a game, and its text."""

import json
from dataclasses import dataclass

from tide.archive.effects import Effect
from tide.archive.engine.actions import Action
from tide.archive.logs.fingerprint import Fingerprint
from tide.archive.reading.fields import FORMAT
from tide.archive.records import Data, action_data, effect_data


@dataclass(frozen=True)
class Log:
    """`seed` and `actions` are the game. `world`, `threat`, `starter` and `settings` say where it
    was played. `passive` replaces the world's. `initial` and `states` are what a replay must
    reach. `annotated` marks a file that holds more than `log_text` would write back.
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
