"""Whether an edit only helps the player, read from the cards' text."""

from dataclasses import replace

from tide.archive import effects as fx
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.reach import is_reward
from tide.archive.world import HazardTemplate, PlayerTemplate, Template, World

# The field of each effect that is better for being larger (1) or smaller (-1).
_BETTER: dict[type, tuple[str, int]] = {
    **dict.fromkeys((fx.Heal, fx.GainEnergy, fx.GainLight, fx.Brace), ("amount", 1)),
    **dict.fromkeys((fx.Damage, fx.ForceDestroy), ("amount", -1)),
    **dict.fromkeys((fx.DealProgress, fx.DealProgressScaled), ("base", 1)),
    **dict.fromkeys((fx.Draw, fx.DiscardThenDraw), ("player", 1)),
}


def only_helps(base: World, variant: World) -> bool:
    """Whether all that differs is numbers on cards, each moved the player's way.

    False means only that this cannot be read from the text.
    """
    changed = fingerprint(base).changed_parts(fingerprint(variant))
    return (
        bool(changed)
        and all(part.startswith("card ") for part in changed)
        and base.templates.keys() == variant.templates.keys()
        and all(_is_eased(card, variant.templates[name]) for name, card in base.templates.items())
    )


def _is_eased(old: Template, new: Template) -> bool:
    if isinstance(old, PlayerTemplate) and isinstance(new, PlayerTemplate):
        return (
            new.energy_cost <= old.energy_cost
            and _is_no_worse(old.effect, new.effect)
            and replace(new, energy_cost=old.energy_cost, effect=old.effect) == old
        )
    if isinstance(old, HazardTemplate) and isinstance(new, HazardTemplate):
        return (
            (new.cost == old.cost or (new.cost < old.cost and _is_safe_to_clear(new)))
            and all(map(_is_no_worse, old.hooks.values(), new.hooks.values()))
            and (new.keywords, new.discardable, new.can_exile)
            == (old.keywords, old.discardable, old.can_exile)
        )
    return False


def _is_safe_to_clear(hazard: HazardTemplate) -> bool:
    gains = fx.Heal, fx.GainEnergy, fx.GainLight, fx.Brace, fx.OfferBoon, fx.SurviveWorld
    return hazard.on_partial_clear == fx.Nothing() and all(
        isinstance(step, gains) or (isinstance(step, fx.AddsCard) and is_reward(step, "onCleared"))
        for step in fx.hook_steps(hazard.on_cleared)
    )


def _is_no_worse(old: fx.Effect, new: fx.Effect) -> bool:
    if type(old) is not type(new):
        return False
    if parts := fx.parts(old):
        return len(parts) == len(fx.parts(new)) and all(map(_is_no_worse, parts, fx.parts(new)))
    if type(old) not in _BETTER:
        return old == new
    field, sign = _BETTER[type(old)]
    before, after = getattr(old, field), getattr(new, field)
    return sign * (after - before) >= 0 and vars(new) | {field: before} == vars(old)
