"""Whether a file's cases were written for a config as it now stands."""

from collections.abc import Collection

from tide.config.export import differing_keys, fingerprint, schedule_numbers, spelt
from tide.config.world import World
from tide.conformance.reading import AnswerFile


def stale_keys(file: AnswerFile, world: World, layers: Collection[str]) -> list[str]:
    """Where the file's world differs from this one. The numbers are compared one by one, since
    they are what the answers were checked against, and the fingerprint covers the rest."""
    ours, theirs = spelt(schedule_numbers(world)), spelt(schedule_numbers(file.world))
    held = _parts_held(file)
    # With no fingerprint, a file from before the first change looks like one cut with --layers.
    if file.world.tuning and not file.fingerprint and "changes" in layers:
        held.append("changes")
    keys = ["clock"] if file.clock != world.clock else []
    for part in dict.fromkeys(held):
        keys += differing_keys(ours[part], theirs[part], part)
    if keys or file.fingerprint == fingerprint(world):
        return keys
    seed = ["seed"] if file.seed != world.seed else []
    if not file.fingerprint:
        return seed if world.seed is not None else []
    return [" or ".join([*seed, *parts_left_out(file, world)]) or "fingerprint"]


def parts_left_out(file: AnswerFile, world: World) -> list[str]:
    has = {"tide": world.tuning, "changes": world.changes, "calendar": world.game}
    return [part for part in has if has[part] and part not in _parts_held(file)]


def _parts_held(file: AnswerFile) -> list[str]:
    world = file.world
    has = {"origin": world.tuning, "tide": world.tuning, "changes": world.changes}
    return [part for part, held in (has | {"calendar": world.game}).items() if held]
