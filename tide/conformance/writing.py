"""A world's numbers and its cases, as the keys of a vectors file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise

from tide.config.world import GameTime, World
from tide.conformance.answers import Answers
from tide.conformance.layers import LAYERS, Case, Json, Small
from tide.schedule import Tuning


def vectors_keys(world: World, seed: int | None, cases: Sequence[Case]) -> dict[str, Json]:
    """Of the world, only the numbers that these cases need."""
    counts = Counter(case.layer for case in cases)
    needs = {LAYERS[layer].needs for layer in counts}
    keys: dict[str, Json] = {"clock": world.clock, "seed": seed}
    if world.game:
        known = seed is not None or world.game.landing_month is not None
        keys["run_epoch_tick"] = world.run(seed).epoch_tick if known else None
    if world.tuning and needs & {"tide", "changes"}:
        keys |= {"origin": world.origin, "tide": _knobs(world.tuning)}
    if "changes" in needs:
        keys["changes"] = _changes(world)
    if world.game and "calendar" in needs:
        keys["calendar"] = _calendar(world.game)
    keys["layers"] = {layer: Small(count) for layer, count in counts.items()}
    answers = Answers(world)
    keys["cases"] = [
        {"layer": c.layer, "why": c.why, **c.inputs, "expected": answers.to(c), "answer": None}
        for c in cases
    ]
    return {key: spelt(value) for key, value in keys.items()}


def spelt(value: Json) -> Json:
    """With each 64-bit integer as a string, since most JSON readers would round it."""
    match value:
        case bool() | Small():
            return value
        case int():
            return str(value)
        case Mapping():
            return {key: spelt(inner) for key, inner in value.items()}
        case list() | tuple():
            return [spelt(inner) for inner in value]
    return value


def _knobs(tuning: Tuning) -> dict[str, Json]:
    knobs = asdict(tuning) | {"sockets": Small(tuning.sockets)}
    del knobs["socket_names"]
    return knobs


def _changes(world: World) -> list[dict[str, Json]]:
    """As in a config, a change holds only the knobs that it turns."""
    tunings = map(_knobs, (world.periods[0].tuning, *(change.tuning for change in world.changes)))
    return [
        {"at": change.at} | {knob: value for knob, value in after.items() if value != before[knob]}
        for change, (before, after) in zip(world.changes, pairwise(tunings), strict=True)
    ]


def _calendar(game: GameTime) -> dict[str, Json]:
    return asdict(game.calendar) | {
        "contract_days": game.contract_days,
        "landing": game.landing_month,
        "events": [asdict(event) for event in game.events],
    }
