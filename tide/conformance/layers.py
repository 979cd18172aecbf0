"""The layers of a port, each resting on those before it, and a question put to one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tide.config.world import World
from tide.source import BadValue
from tide.source.values import read_choice


class Layer(NamedTuple):
    """`needs` is the part of a world that it tests; `inputs` are a case's keys beside its seed."""

    needs: Literal["tide", "changes", "calendar"] | None
    inputs: tuple[str, ...]


LAYERS = {
    "hash": Layer(None, ("parts",)),
    "offsets": Layer("tide", ()),
    "shuffles": Layer("tide", ("round",)),
    "decks": Layer("tide", ("round",)),
    "sockets": Layer("tide", ("t",)),
    "boundaries": Layer("tide", ("t",)),
    "variation": Layer("tide", ("socket", "cycle")),
    "changes": Layer("changes", ("t",)),
    "calendar": Layer("calendar", ("tick", "until_day")),
}


@dataclass(frozen=True, slots=True)
class Case:
    """`inputs` are named as the layer names them, after `seed`."""

    layer: str
    why: str
    inputs: Mapping[str, Any]


class Bits(int):
    """A hash. An engine with no unsigned integers may write the same 64 bits signed."""


def layers_of(world: World) -> list[str]:
    has = {None: True, "tide": world.tuning, "changes": world.changes, "calendar": world.game}
    return [name for name, layer in LAYERS.items() if has[layer.needs]]


def read_layers(text: str) -> list[str]:
    """Names with commas between them, put in the layers' own order."""
    names = {read_choice(name, LAYERS) for name in text.lower().replace(",", " ").split()}
    if not names:
        raise BadValue("No layer is named.", f"Choose from {', '.join(LAYERS)}.")
    return [name for name in LAYERS if name in names]
