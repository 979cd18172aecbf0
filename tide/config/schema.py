"""A JSON Schema of the config, for completion and checks in editors."""

from typing import Any

from tide.config import keys
from tide.config.rules import RULES


def json_schema() -> dict[str, Any]:
    warnings = [rule.name for rule in RULES.values() if rule.severity == "warning"]
    lint = _table(keys.LINT)
    lint["properties"]["ignore"]["items"] = {"enum": warnings}
    changes = _tables(keys.CHANGE, "at") | {"maxItems": keys.MOST_CHANGES}
    calendar = _table(keys.CALENDAR)
    calendar["properties"]["event"] = _tables(keys.EVENT, "name", "every")
    world = _table(keys.TOP)
    world["properties"] |= {
        "clock": _table(keys.CLOCK),
        "tide": _table(keys.TIDE, "pool"),
        "labels": {"type": "object", "additionalProperties": keys.NAME},
        "change": changes,
        "targets": _table(keys.TARGETS),
        "lint": lint,
        "player": _tables(keys.PLAYER, "name", "timezone", "plays"),
        "calendar": calendar,
    }
    on_ticks = {"properties": {"kind": {"const": "ticks"}}, "required": ["kind"]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A tide world",
        **world,
        "if": {"properties": {"clock": on_ticks}, "required": ["clock"]},
        "then": {"properties": {"player": False, "clock": {"properties": {"origin": False}}}},
        "else": {
            "required": ["tide"],
            "properties": {"calendar": False, "clock": {"properties": {"ticks_per_second": False}}},
        },
    }


def _table(table: dict[str, keys.Key], *required: str) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {
            name: {"description": key.about, **key.schema} for name, key in table.items()
        },
        "additionalProperties": False,
        **({"required": list(required)} if required else {}),
    }


def _tables(table: dict[str, keys.Key], *required: str) -> dict[str, Any]:
    return {"type": "array", "items": _table(table, *required)}
