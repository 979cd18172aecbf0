"""Write configs, and edit them without losing the designer's comments."""

import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import tomli_w

from tide.config import keys
from tide.config.durations import WALL_UNITS, Units
from tide.config.read_tide import DURATION_KNOBS
from tide.config.times import spell_time, to_datetime
from tide.config.world import World
from tide.schedule import Tuning

_LINE = 80


def knobs_of(tuning: Tuning, units: Units) -> dict[str, Any]:
    """A tuning as the keys of [tide]."""
    knobs = {knob: getattr(tuning, knob) for knob in keys.TIDE}
    knobs |= {knob: units.spell(knobs[knob]) for knob in DURATION_KNOBS}
    return knobs | {
        "pool": list(tuning.pool),
        "sockets": list(tuning.socket_names) or tuning.sockets,
    }


def changed_knobs(old: Tuning, new: Tuning, units: Units) -> dict[str, Any]:
    before = knobs_of(old, units)
    return {knob: value for knob, value in knobs_of(new, units).items() if value != before[knob]}


def change_block(at: int, knobs: Mapping[str, Any], units: Units, *, packed: bool = False) -> str:
    when = spell_time(at) if units is WALL_UNITS else at
    lines = (pair_line(knob, value, packed=packed) for knob, value in knobs.items())
    return f"[[change]]\nat = {when}\n{''.join(lines)}"


def starter_config(preset: World, seed: int | None) -> str:
    """A preset with its defaults spelt out, and a comment on each key."""
    assert preset.tuning is not None
    seed = preset.seed if seed is None else seed
    top: dict[str, Any] = {"format": keys.FORMAT}
    if seed is not None:
        top["seed"] = seed if seed < 1 << 63 else str(seed)
    parts = ["# A world for tide. Check it with `tide validate`.\n", _commented(top, keys.TOP)]
    if seed is None:
        parts.append(f"# {keys.TOP['seed'].about}\n# seed = 42\n")

    if game := preset.game:
        clock = {"kind": "ticks", "ticks_per_second": game.ticks_per_second}
        calendar = asdict(game.calendar) | {"contract_days": game.contract_days}
        parts += [
            "[clock]\n" + _commented(clock, keys.CLOCK),
            "[calendar]\n" + _commented(calendar, keys.CALENDAR),
            f'# {keys.CALENDAR["landing"].about}\n# landing = "late winter"\n',
        ]
        for event in tomllib.loads(preset.text)["calendar"]["event"]:
            parts.append("[[calendar.event]]\n" + tomli_w.dumps(event))
    else:
        parts.append(f"[clock]\n# {keys.CLOCK['origin'].about}\n# origin = 2027-01-01T17:00:00Z\n")

    parts.append("[tide]\n" + _commented(knobs_of(preset.tuning, preset.units), keys.TIDE))
    parts.append('[labels]\n# Names to show in place of ids.\n# tin-highlands = "Tin Highlands"\n')
    if targets := preset.targets.written(preset.units):
        parts.append("[targets]\n" + _commented(targets, keys.TARGETS))
    return "\n".join(parts)


def retuned(world: World, knobs: Mapping[str, Any], origin: int) -> str:
    """The world's own text, with other knobs and perhaps another origin."""
    import tomlkit

    document: Any = tomlkit.parse(world.text)
    for knob, value in knobs.items():
        document["tide"][knob] = value
    if origin != world.origin:
        document.setdefault("clock", tomlkit.table())["origin"] = to_datetime(origin) or origin
    if "pool" in knobs:
        for land in set(world.labels).difference(knobs["pool"]):
            del document["labels"][land]
    return tomlkit.dumps(document)


def _commented(values: Mapping[str, Any], table: Mapping[str, keys.Key]) -> str:
    return "".join(f"# {table[k].about}\n{pair_line(k, v)}" for k, v in values.items())


def pair_line(key: str, value: object, *, packed: bool = False) -> str:
    """A short list takes one line. A long one takes a line an item, or full lines if `packed`."""
    spread = tomli_w.dumps({key: value})
    joined = spread.replace("[\n    ", "[").replace(",\n    ", ", ").replace(",\n]", "]")
    if len(joined) <= _LINE or joined == spread:
        return joined
    if not packed:
        return spread
    opening, first, *items, closing = spread.rstrip().split("\n")
    lines = [first]
    for item in items:
        if len(longer := f"{lines[-1]} {item.lstrip()}") < _LINE:
            lines[-1] = longer
        else:
            lines.append(item)
    return "\n".join([opening, *lines, closing, ""])
