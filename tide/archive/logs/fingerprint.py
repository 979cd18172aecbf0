"""A short digest of all in a world that bears on play, and of nothing else."""

import hashlib
import json
from collections.abc import Mapping
from typing import NamedTuple

from tide.archive.effects import DamageScaled, DealProgressScaled, Effect
from tide.archive.records import effect_data
from tide.archive.world import PlayerTemplate, Template, World


class Fingerprint(NamedTuple):
    """A world's digest.

    `parts` has a digest for each card and deck, so that a change can be named.
    """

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
    if world.start_light:
        parts["starting light"] = world.start_light
    for set_id, boons in sorted(world.boon_sets.items()):
        parts[f"boon set {set_id}"] = [(b, world.player_template(b).rarity) for b in boons]
    scaled = (e for _, e in world.effects() if isinstance(e, DamageScaled | DealProgressScaled))
    counted = {effect.per.keyword for effect in scaled}
    for name, template in sorted(world.templates.items()):
        parts[f"card {name}"] = (*_card(template), *_where_used(template, world, counted))
    digests = {name: _digest(part)[:8] for name, part in parts.items()}
    return Fingerprint(_digest(parts)[:16], digests)


def _card(template: Template) -> tuple[object, ...]:
    if isinstance(template, PlayerTemplate):
        return template.energy_cost, template.exhaust, _effect(template.effect)
    hooks = {hook: _effect(effect) for hook, effect in template.hooks.items()}
    names = {keyword.partition(":")[0] for keyword in template.keywords}
    return template.cost, sorted(names), template.discardable, hooks


def _where_used(template: Template, world: World, counted: set[str]) -> list[object]:
    """Fields that bear on play only in some worlds. Elsewhere they must not change a digest."""
    if isinstance(template, PlayerTemplate):
        return [*sorted(template.tags & counted)]
    used: list[object] = [template.light_needed] if template.light_needed > 0 else []
    return [*used, "stays"] if world.has_exile and not template.can_exile else used


def _effect(effect: Effect) -> object:
    return _unnamed(effect_data(effect))


def _unnamed(data: object) -> object:
    if isinstance(data, dict):
        return {key: _unnamed(value) for key, value in data.items() if key != "setName"}
    return [_unnamed(item) for item in data] if isinstance(data, list) else data


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
