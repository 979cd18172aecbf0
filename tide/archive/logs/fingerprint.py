"""A short digest of all in a world that bears on play, and of nothing else."""

import hashlib
import json
from collections.abc import Mapping
from typing import NamedTuple

from tide.archive.effects import Effect
from tide.archive.records import effect_data
from tide.archive.world import PlayerTemplate, Template, World


class Fingerprint(NamedTuple):
    """`parts` has a digest for each card and deck, so that a change can be named."""

    digest: str
    parts: Mapping[str, str]

    def changed_parts(self, other: "Fingerprint") -> list[str]:
        if not self.parts or not other.parts:
            return []
        names = {**self.parts, **other.parts}
        return [name for name in names if self.parts.get(name) != other.parts.get(name)]


def fingerprint(world: World) -> Fingerprint:
    """The same for a world in TOML and in JSON, whatever its names, words and colours."""
    parts: dict[str, object] = {
        "starter deck": world.starter_deck,
        "acts": [act.cards for act in world.acts],
        "threat": world.threat,
        "passive": _effect(world.passive),
    }
    for set_id, boons in sorted(world.boon_sets.items()):
        parts[f"boon set {set_id}"] = [(b, world.player_template(b).rarity) for b in boons]
    for name, template in sorted(world.templates.items()):
        parts[f"card {name}"] = _card(template)
    digests = {name: _digest(part)[:8] for name, part in parts.items()}
    return Fingerprint(_digest(parts)[:16], digests)


def _card(template: Template) -> object:
    if isinstance(template, PlayerTemplate):
        return template.energy_cost, template.exhaust, _effect(template.effect)
    hooks = {hook: _effect(effect) for hook, effect in template.hooks.items()}
    return template.cost, sorted(template.tags), template.discardable, hooks


def _effect(effect: Effect) -> object:
    return _unnamed(effect_data(effect))


def _unnamed(data: object) -> object:
    if isinstance(data, dict):
        return {key: _unnamed(value) for key, value in data.items() if key != "setName"}
    return [_unnamed(item) for item in data] if isinstance(data, list) else data


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
