"""A world's numbers and its cases, as a vectors file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import SupportsIndex

from tide.common.answer import Answer
from tide.common.arguments import as_count
from tide.common.stopping import Progress
from tide.common.wording import listed
from tide.config.arguments import reading
from tide.config.export import (
    Json,
    Small,
    calendar_of,
    fingerprint,
    landing_tick,
    saves_of,
    spelt,
    tuning_numbers,
)
from tide.config.world import World
from tide.conformance.answers import Answers
from tide.conformance.cases import USUAL_SEED, choose_cases
from tide.conformance.layers import LAYERS, Case, layers_of, read_layers
from tide.conformance.random_cases import random_cases
from tide.conformance.reading import MOST_CASES, SIZE_LIMIT
from tide.schedule import QuestionError
from tide.source.values import read_seed

_LACKS = {
    "tide": "[tide] table",
    "changes": "[[change]]",
    "saves": "[saves]",
    "calendar": "game clock",
}
_ASK_OF_DECKS = ("tide", "changes", "saves")
# An answered case holds its answer twice, and a runner may indent it.
_GROWTH = 4


@dataclass(frozen=True, slots=True)
class Vectors(Answer):
    """The cases of one world.

    `expected` has the answer to each of `cases`, and `notes` says what was left out.
    """

    world: World
    seed: int | None
    cases: tuple[Case, ...]
    expected: tuple[Json, ...]
    notes: tuple[str, ...] = ()

    def json_keys(self) -> dict[str, object]:
        """The file's keys, with only those of the world's numbers that these cases need."""
        world, counts = self.world, Counter(case.layer for case in self.cases)
        needs = {LAYERS[layer].needs for layer in counts}
        keys: dict[str, Json] = {"clock": world.clock, "seed": self.seed}
        if world.game:
            keys["run_epoch_tick"] = landing_tick(world, self.seed)
        if world.tuning and needs.intersection(_ASK_OF_DECKS):
            keys |= {"origin": world.origin, "tide": tuning_numbers(world.tuning)}
        if "changes" in needs:
            keys["changes"] = _changes(world.with_waits_dated())
        if "saves" in needs:
            saves = saves_of(world, lambda _: {})["saves"]
            shipped = zip(saves["changes"], _changes(world), strict=True)
            keys["saves"] = saves | {"changes": [when | knobs for when, knobs in shipped]}
        if world.game and "calendar" in needs:
            keys["calendar"] = calendar_of(world.game)
        keys["fingerprint"] = fingerprint(world)
        keys["layers"] = {layer: Small(count) for layer, count in counts.items()}
        keys["cases"] = [
            {"layer": c.layer, "why": c.why, **c.inputs, "expected": expected, "answer": None}
            for c, expected in zip(self.cases, self.expected, strict=True)
        ]
        return {key: spelt(value) for key, value in keys.items()}


def vectors(
    world: World,
    *,
    seed: SupportsIndex | str | None = None,
    layers: str | None = None,
    random: SupportsIndex = 0,
    random_seed: int | None = None,
    more: Iterable[Case] = (),
    progress: Progress | None = None,
) -> Vectors:
    """Questions about a world for a port to answer: the usual ones, `more`, and `random` ones.

    The layer `saves` is there only if `layers` names it, so that a port with no saves passes.
    Raises `QuestionError` if the world has none of `layers`, or the file would be past a limit.
    """
    with reading("layers"):
        asked = None if layers is None else read_layers(layers)
    with reading("seed"):
        chosen = world.seed if seed is None else read_seed(seed)
    count = as_count("random", random, least=0)
    kept, notes = _layers_kept(world, asked)
    cases = _distinct([*choose_cases(world, chosen, kept), *(c for c in more if c.layer in kept)])
    if count > (room := _room_for_random(world, kept, cases)):
        raise QuestionError(
            f"{count:,} random cases would make a file too large for `tide verify` to read.",
            f"Give at most {room:,}. For more, write further files with other seeds.",
            "random",
        )
    drawn_from = next(each for each in (random_seed, chosen, USUAL_SEED) if each is not None)
    cases += islice(random_cases(world, drawn_from, kept), count)
    cases.sort(key=lambda case: kept.index(case.layer))

    answers, expected = Answers(world), []
    for case in cases:
        expected.append(answers.to(case))
        if progress:
            progress(len(expected), len(cases))
    asks_of_decks = any(LAYERS[layer].needs in _ASK_OF_DECKS for layer in kept)
    if asks_of_decks and any(period.tuning.is_dense for period in world.periods):
        notes.append(
            "This world has a dense deck, so times long after its first round are left out."
        )
    return Vectors(world, chosen, tuple(cases), tuple(expected), tuple(notes))


def _layers_kept(world: World, asked: Sequence[str] | None) -> tuple[list[str], list[str]]:
    present = layers_of(world)
    kept = [layer for layer in present if layer in (asked or set(present) - {"saves"})]
    absent = [layer for layer in asked or () if layer not in present]
    if not absent:
        return kept, []
    lacks = dict.fromkeys(_LACKS[str(LAYERS[layer].needs)] for layer in absent)
    reason = f"This world has no {listed(lacks, 'or')}, so no cases for {listed(absent)}."
    if not kept:
        raise QuestionError(reason, f"Its layers are {listed(present)}.", "layers")
    return kept, [reason]


def _distinct(cases: Iterable[Case]) -> list[Case]:
    first: dict[object, Case] = {}
    for case in cases:
        first.setdefault((case.layer, *case.inputs.values()), case)
    return list(first.values())


def _room_for_random(world: World, layers: Sequence[str], cases: Sequence[Case]) -> int:
    sizes = {layer: _GROWTH * (100 + _answer_size(world, layer)) for layer in layers}
    spare = SIZE_LIMIT - sum(sizes[case.layer] for case in cases)
    return max(min(MOST_CASES - len(cases), spare * len(sizes) // sum(sizes.values())), 0)


def _answer_size(world: World, layer: str) -> int:
    """About the most bytes that one answer takes."""
    if layer == "calendar" and world.game:
        return 400 + sum(80 + len(event.name.encode()) for event in world.game.events)
    if layer in ("hash", "boundaries", "variation"):
        return 20
    tuning = world.periods[0].tuning
    if layer in ("shuffles", "decks"):
        return sum(len(land.encode()) + 4 for land in tuning.pool)
    if layer == "offsets":
        return 20 * tuning.sockets
    sockets = max(epoch.sockets for epoch in world.epochs)
    size = sockets * (170 + max(len(land.encode()) for land in world.lands))
    return size + 25 * len(world.changes) * (layer == "saves")


def _changes(world: World) -> list[dict[str, Json]]:
    """The changes as a config has them: each with only the knobs that it turns."""
    tunings = map(
        tuning_numbers, (world.periods[0].tuning, *(change.tuning for change in world.changes))
    )
    return [
        {"at": change.at} | {knob: value for knob, value in after.items() if value != before[knob]}
        for change, (before, after) in zip(world.changes, pairwise(tunings), strict=True)
    ]
