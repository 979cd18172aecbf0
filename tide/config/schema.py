"""A JSON Schema of the config, for completion and checks in editors."""

from typing import Any

from tide.config import keys, kinds
from tide.config.rules import RULES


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
        "then": _open(player=False, clock=_open(origin=False)),
        "else": on_wall | {"anyOf": [_open() | {"required": [key]} for key in ("tide", "player")]},
    }


def _open(**properties: object) -> dict[str, Any]:
    """Other keys are allowed by default, but the tombi editor plug-in needs to be told."""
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
