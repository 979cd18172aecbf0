"""Small worlds, and games laid out by hand."""

import json
import tomllib
from dataclasses import replace
from itertools import count
from pathlib import Path

from tide import archive
from tide.archive.engine.dice import seeded
from tide.archive.engine.state import Hazard, PlayerCard, State
from tide.archive.reading.shipped import preset_text
from tide.archive.world import HazardTemplate, PlayerTemplate

TRACES = Path(__file__).parents[1] / "data" / "archive"
THREAT = "The Same Footprint"


def card(name, effect, cost=0, **fields):
    return PlayerTemplate(name, name, effect, cost, **fields)


def hazard(name, cost=2, **fields):
    return HazardTemplate(name, name, cost, **fields)


def world_with(*templates, **fields):
    """The preset, with more cards or other fields."""
    world = archive.preset()
    return replace(world, templates={**world.templates, **{t.id: t for t in templates}}, **fields)


def laid_out(world=None, hand=(), draw=(), discard=(), world_draw=(), later=(), **fields):
    """A game with these cards. Ids count from 0 through the piles in that order. The seed is 1."""
    world = world or archive.preset()
    ids = map(str, count())

    def mint(name):
        template = world.templates[name]
        if isinstance(template, HazardTemplate):
            return Hazard(next(ids), template)
        return PlayerCard(next(ids), template, template.exhaust)

    return State(
        world,
        seeded(1),
        hand=tuple(map(mint, hand)),
        player_draw=tuple(map(mint, draw)),
        player_discard=tuple(map(mint, discard)),
        world_draw=tuple(map(mint, world_draw)),
        later_acts=tuple(tuple(map(mint, act)) for act in later),
        next_id=int(next(ids)),
        **{"energy": 1, **fields},
    )


def ids(pile):
    return [int(card.id) for card in pile]


def names(pile):
    return [card.template.id for card in pile]


def only(events, kind):
    return [event for event in events if isinstance(event, kind)]


def rolls_used(before, after):
    """The generator's fourth word goes up by one a roll."""
    return after.rng[3] - before.rng[3]


def edited(*swaps):
    """The preset's text, with the first of each `old` replaced by its `new`."""
    text = preset_text()
    for old, new in zip(swaps[::2], swaps[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def game_files():
    """The preset as the game would keep it, by file name."""
    data = tomllib.loads(preset_text())
    cards = data["cardTemplates"]
    boons = {name: cards.pop(name) for name in data["boonSets"]["tidal-boons"]}
    world_keys = "worldId", "onEndOfTurnPassive", "cardTemplates", "deckComposition"
    return {
        "basic.json": {"worldId": "basic", "cardTemplates": data["sharedTemplates"]},
        "starter.json": {"worldId": "starter", "starterDeck": data["starterDeck"]},
        "boons.json": {"worldId": "tidal-boons", "cardTemplates": boons},
        "world.json": {key: data[key] for key in world_keys},
    }


def write_folder(folder, files):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        text = data if isinstance(data, str) else json.dumps(data, indent=2)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
