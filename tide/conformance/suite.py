"""The built-in worlds, which between them ask what any config could."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, SupportsIndex

import tomli_w

from tide.common.answer import Answer
from tide.common.arguments import as_count
from tide.common.stopping import Progress
from tide.config.arguments import reading
from tide.config.export import schedule_numbers, spelt
from tide.config.world import World, loads
from tide.conformance.instants import within_reach
from tide.conformance.layers import LAYERS, Case, layers_of, read_layers
from tide.conformance.writing import Vectors, vectors
from tide.schedule import stable_hash
from tide.source.values import read_seed

# The widest world's file has room for this many, even in its longest layer alone.
MOST_RANDOM = 1_000


@dataclass(frozen=True, slots=True)
class SuiteFile(Answer):
    """One file of the built-in suite.

    `names` are those of the files written with it, so that `verify` can tell if one is lost. The
    files of saves name only one another, since a port may do without them.
    """

    name: str
    about: str
    names: tuple[str, ...]
    vectors: Vectors

    def json_keys(self) -> dict[str, object]:
        about = {"world": f"suite: {self.name}", "about": self.about}
        suite = {"suite": {"name": self.name, "names": " ".join(self.names)}}
        keys = about | suite | self.vectors.json_keys()
        if "changes" in keys and _entries()[self.name].get("repeats_knobs"):
            keys["changes"] = spelt(schedule_numbers(self.vectors.world)["changes"])
        return keys


def suite(
    *,
    seed: SupportsIndex | str | None = None,
    layers: str | None = None,
    random: SupportsIndex = 0,
    progress: Progress | None = None,
) -> list[SuiteFile]:
    """Vectors for each built-in world that has any of `layers`.

    `seed` picks only the `random` cases of each file, so the rest are always the proven ones.
    """
    names = suite_names(seed=seed, layers=layers, random=random)
    chosen = None if seed is None else read_seed(seed)
    files: list[SuiteFile] = []
    for name in names:
        entry, world = _entries()[name], _world(name)
        more = [*_every_instant(world, entry), *_hard_cases(entry)]
        own = "saves" if world.saves else layers
        written = vectors(world, layers=own, random=random, random_seed=chosen, more=more)
        beside = tuple(other for other in names if bool(_world(other).saves) == bool(world.saves))
        files.append(SuiteFile(name, entry["about"], beside, written))
        if progress:
            progress(len(files), len(names))
    return files


def suite_names(
    *,
    seed: SupportsIndex | str | None = None,
    layers: str | None = None,
    random: SupportsIndex = 0,
) -> tuple[str, ...]:
    """Those that `suite` would give. It raises the same `QuestionError`, before any work."""
    with reading("seed"):
        read_seed(0 if seed is None else seed)
    with reading("layers"):
        asked = set(LAYERS if layers is None else read_layers(layers))
    as_count("random", random, least=0, most=MOST_RANDOM)
    # Every world has the hash, which is no reason to write them all.
    if telling := asked - {"hash"}:
        return tuple(name for name in _entries() if telling & _layers(name))
    return tuple(_entries())[:1]


def _layers(name: str) -> set[str]:
    return {"saves"} if _world(name).saves else set(layers_of(_world(name)))


@cache
def _entries() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("suite.toml").read_text(encoding="utf-8"))


@cache
def _world(name: str) -> World:
    config = _entries()[name]["config"]
    spelt_out = config | {"change": list(map(_with_pool, config.get("change", ())))}
    if "tide" in config:
        spelt_out["tide"] = _with_pool(config["tide"])
    return loads(
        tomli_w.dumps({key: value for key, value in spelt_out.items() if value != []}), name
    )


def _with_pool(knobs: dict[str, Any]) -> dict[str, Any]:
    match knobs.get("pool"):
        case str(letters):
            return knobs | {"pool": list(letters)}
        case int(count):
            return knobs | {"pool": [f"land-{number}" for number in range(count)]}
    return knobs


def _every_instant(world: World, entry: dict[str, Any]) -> Iterator[Case]:
    if not (reach := entry.get("every_instant_within")):
        return
    times = {p.start + step for p in world.periods for step in range(-reach, reach + 1)}
    why = "each instant near a change" if world.changes else "each instant from the origin"
    for t in sorted(times):
        if within_reach(world.epochs, t):
            # The seed decides which socket has which slot, so each case takes another.
            for turn in range(entry.get("seeds_an_instant", 1)):
                inputs = {"seed": stable_hash(turn, t, 0), "t": t}
                yield Case("changes" if world.changes else "sockets", why, inputs)
                if not world.changes:
                    yield Case("boundaries", why, inputs)


def _hard_cases(entry: dict[str, Any]) -> Iterator[Case]:
    for layer, groups in entry.get("hard", {}).items():
        for why, rows in groups.items():
            for row in rows:
                inputs = (tuple(value) if isinstance(value, list) else value for value in row)
                names = ("seed", *LAYERS[layer].inputs)
                yield Case(layer, why, dict(zip(names, inputs, strict=True)))
