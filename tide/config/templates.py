"""What a designer begins with: a starter config, and a JSON Schema for their editor."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import tomli_w

from tide.config import keys, kinds
from tide.config.editing import pair_line, tide_table
from tide.config.rules import RULES
from tide.config.world import World


def json_schema() -> dict[str, Any]:
    warnings = [rule.name for rule in RULES.values() if rule.severity == "warning"]
    lint = _table(keys.LINT)
    lint["properties"]["ignore"]["items"] = {"enum": warnings}
    changes = _tables(keys.CHANGE) | {"maxItems": keys.MOST_CHANGES}
    calendar = _table(keys.CALENDAR)
    calendar["properties"]["event"] = _tables(keys.EVENT | keys.EVENT_MARKS)
    world = _table(keys.TOP)
    world["properties"] |= {
        "clock": _table(keys.CLOCK),
        "tide": _table(keys.TIDE),
        "labels": {"type": "object", "additionalProperties": kinds.NAME.schema},
        "change": changes,
        "saves": _table(keys.SAVES),
        "targets": _table(keys.TARGETS),
        "lint": lint,
        "player": _tables(keys.PLAYER),
        "calendar": calendar,
    }
    on_ticks = _open(kind={"const": "ticks"}) | {"required": ["kind"]}
    on_wall = _open(
        calendar=False,
        clock=_open(ticks_per_second=False),
        targets=_open(**dict.fromkeys(keys.PACING_TARGETS, False)),
    )
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A tide world",
        **world,
        "if": _open(clock=on_ticks) | {"required": ["clock"]},
        "then": _open(player=False, saves=False, clock=_open(origin=False)),
        "else": on_wall | {"anyOf": [_open() | {"required": [key]} for key in ("tide", "player")]},
    }


def _open(**properties: object) -> dict[str, Any]:
    """An object's schema that allows other keys.

    Other keys are allowed by default, but the tombi editor plug-in needs to be told.
    """
    return {"properties": properties, "additionalProperties": True}


def _table(table: keys.Keys) -> dict[str, Any]:
    required = [name for name, key in table.items() if key.required]
    return {
        "type": "object",
        "properties": {
            name: {"description": key.about, **key.kind.schema} for name, key in table.items()
        },
        "additionalProperties": False,
        **({"required": required} if required else {}),
    }


def _tables(table: keys.Keys) -> dict[str, Any]:
    return {"type": "array", "items": _table(table)}


def starter_config(preset: World, seed: int | None) -> str:
    """A preset with its defaults spelt out, and a comment on each key."""
    assert preset.tuning is not None
    seed = preset.seed if seed is None else seed
    top: dict[str, Any] = {"format": keys.FORMAT}
    if seed is not None:
        top["seed"] = seed if seed < 1 << 63 else str(seed)
    parts = ["# A world for tide. Check it with `tide validate`.\n", _commented(top, keys.TOP)]
    if seed is None:
        parts.append(f"# {keys.TOP['seed'].about}\n# seed = 42\n")

    if game := preset.game:
        clock = {"kind": "ticks", "ticks_per_second": game.ticks_per_second}
        calendar = asdict(game.calendar) | {"contract_days": game.contract_days}
        parts += [
            "[clock]\n" + _commented(clock, keys.CLOCK),
            "[calendar]\n" + _commented(calendar, keys.CALENDAR),
            f'# {keys.CALENDAR["landing"].about}\n# landing = "late winter"\n',
        ]
        for event in preset.config_data()["calendar"]["event"]:
            parts.append("[[calendar.event]]\n" + tomli_w.dumps(event))
    else:
        parts.append(f"[clock]\n# {keys.CLOCK['origin'].about}\n# origin = 2027-01-01T17:00:00Z\n")

    parts.append("[tide]\n" + _commented(tide_table(preset.tuning, preset.units), keys.TIDE))
    parts.append('[labels]\n# Names to show in place of ids.\n# tin-highlands = "Tin Highlands"\n')
    if targets := preset.targets.written(preset.units):
        parts.append("[targets]\n" + _commented(targets, keys.TARGETS))
    if not game:
        saves = "[saves]\n" + _commented({"own_origin": True, "install_delay": "7d"}, keys.SAVES)
        saves += "[[change]]\nat = 2027-03-01T00:00:00Z\nsockets = 2\n"
        saves += _commented({"starts": "next-round"}, keys.CHANGE)
        lines = (line if line.startswith("#") else f"# {line}" for line in saves.splitlines(True))
        parts.append("# If each group of players has a save of its own:\n" + "".join(lines))
    return "\n".join(parts)


def _commented(values: Mapping[str, Any], table: Mapping[str, keys.Key]) -> str:
    return "".join(f"# {table[k].about}\n{pair_line(k, v)}" for k, v in values.items())
