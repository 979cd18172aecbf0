"""One-step edits that only help the player, and a sweep that checks none reads as "lower".

Usage: python -m tests.archive.one_step [WORLD ...]    (a folder of the game's worlds will do)
"""

import random
import sys
from collections import Counter
from dataclasses import fields, replace

from tide import archive
from tide.archive import effects as fx
from tide.archive.reading.layout import worlds_meant
from tide.archive.world import PlayerTemplate

STEPS = {
    fx.Heal: ("amount", 1),
    fx.GainEnergy: ("amount", 1),
    fx.DealProgress: ("base", 1),
    fx.Damage: ("amount", -1),
}


def eased(effect):
    """Each effect that is this one with a number, at any depth, moved the player's way."""
    if type(effect) in STEPS:
        name, step = STEPS[type(effect)]
        if (number := getattr(effect, name) + step) > 0:
            yield replace(effect, **{name: number})
    if isinstance(effect, fx.Modal | fx.Sequence):
        name = fields(effect)[0].name
        parts = getattr(effect, name)
        for at, part in enumerate(parts):
            for better in eased(part):
                yield replace(effect, **{name: (*parts[:at], better, *parts[at + 1 :])})


def helpful_edits(world):
    """Pairs of a card's id and the world with that card made better, or given a choice more."""
    for card in world.templates.values():
        if isinstance(card, PlayerTemplate):
            cards = [replace(card, effect=better) for better in eased(card.effect)]
            cards += [replace(card, energy_cost=card.energy_cost - 1)] if card.energy_cost else []
            choices = card.effect.branches if isinstance(card.effect, fx.Modal) else (card.effect,)
            cards.append(replace(card, effect=fx.Modal((*choices, fx.Damage(2)))))
        else:
            hooks = ("on_discarded", "on_cleared", "on_partial_clear", "on_end_of_turn")
            cards = [replace(card, **{h: e}) for h in hooks for e in eased(getattr(card, h))]
        for each in cards:
            yield card.id, replace(world, templates={**world.templates, card.id: each})


def verdicts(world, edits, games, mistakes):
    """The verdict on wins of so many helpful edits, picked by a fixed seed, with each card's id."""
    base = archive.simulate(world, "greedy", range(games), mistakes=mistakes)
    used = [edit for edit in helpful_edits(world) if edit[0] in base.cards_used]
    for card, better in random.Random(1).sample(used, min(edits, len(used))):
        variant = archive.simulate(better, "greedy", range(games), mistakes=mistakes)
        yield card, archive.compare(base, variant).verdicts.wins


def main(paths):
    lower = 0
    for world in [archive.preset(), *map(archive.load, worlds_meant(paths))]:
        found = [each for mistakes in (0, 0.5) for each in verdicts(world, 15, 200, mistakes)]
        cards = [card for card, verdict in found if verdict == "lower"]
        print(world.id, dict(Counter(verdict for _, verdict in found)), *cards, flush=True)
        lower += len(cards)
    return 1 if lower else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
