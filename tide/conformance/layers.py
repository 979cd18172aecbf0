"""The layers of a port, each resting on those before it, and where the manual defines each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tide.config.export import Json
from tide.config.world import World
from tide.source import BadValue
from tide.source.values import read_choice


class Layer(NamedTuple):
    """One layer of a port.

    `needs` is the part of a world that it tests; `inputs` are a case's keys beside its seed.
    """

    needs: Literal["tide", "changes", "saves", "calendar"] | None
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
    "saves": Layer("saves", ("created", "installed", "t")),
    "calendar": Layer("calendar", ("tick", "until_day")),
}


@dataclass(frozen=True, slots=True)
class Case:
    """One question put to a layer. `inputs` are named as the layer names them, after `seed`."""

    layer: str
    why: str
    inputs: Mapping[str, Any]


class Bits(int):
    """A hash. An engine with no unsigned integers may write the same 64 bits signed."""


def layers_of(world: World) -> list[str]:
    has = (None, *parts_of(world))
    return [name for name, layer in LAYERS.items() if layer.needs in has]


def parts_of(world: World) -> list[str]:
    """Those that it has, of the parts that a layer can need."""
    has = {"tide": world.tuning, "changes": world.changes, "saves": world.release}
    return [part for part, held in (has | {"calendar": world.game}).items() if held]


def read_layers(text: str) -> list[str]:
    """Names with commas between them, put in the layers' own order."""
    names = {read_choice(name, LAYERS) for name in text.lower().replace(",", " ").split()}
    if not names:
        raise BadValue("No layer is named.", f"Choose from {', '.join(LAYERS)}.")
    return [name for name in LAYERS if name in names]


PAGE = "docs/engine/porting.md"

_HEADINGS = {
    "hash": "The hash (F0)",
    "offsets": "Socket offsets (F1)",
    "shuffles": "Decks (F4)",
    "decks": "Decks (F4)",
    "sockets": "Sockets at an instant (F2, F3, F7)",
    "boundaries": "The next boundary (F6)",
    "variation": "The variation seed (F5)",
    "changes": "Changes",
    "saves": "Saves",
    "calendar": "The calendar",
}
_EMPTY_PHASES = ("casting-off", "approaching", "absent")


class ManualSection(NamedTuple):
    """A section of the porting page.

    `part` is a heading inside the section, where one is about the field that differs.
    """

    title: str
    part: str | None

    @property
    def link(self) -> str:
        words = re.findall(r"\w+", (self.part or self.title).lower())
        return f"{PAGE}#{'-'.join(words)}"

    def __str__(self) -> str:
        """Its name, and where someone with no copy of the repository finds it."""
        under = f', under "{self.part}",' if self.part else ""
        return f'"{self.title}"{under} in porting.md, which `tide export --package DIR` writes'


def section_for(layer: str, fields: dict[str, Json], is_far: bool) -> ManualSection:
    """The section that defines what a port got wrong.

    `fields` has each that differs, with its right value. `is_far` is for rounds that are wrong only
    where a port has to look back.
    """
    names = {re.split(r"[.\[]", field)[0 if layer == "calendar" else -1] for field in fields}
    is_empty = any(value in _EMPTY_PHASES for value in fields.values())
    part = None
    if layer == "decks":
        part = "Looking back" if is_far else None
    elif layer == "calendar":
        part = "A run" if names - {"date", "events"} else "Dates" if "date" in names else "Events"
    elif layer == "sockets" and names <= {"phase", "amber", "violet"}:
        part = "Empty sockets" if is_empty else "Tints"
    elif layer == "changes":
        if is_empty and names.isdisjoint({"epoch", "sockets", "cycle", "docked"}):
            part = "Grace and lead across a change"
        elif names == {"land"}:
            part = "Decks across a change"
        elif names <= {"phase", "amber", "violet"}:
            return ManualSection(_HEADINGS["sockets"], "Tints")
        else:
            part = "When a change takes effect"
    return ManualSection(_HEADINGS[layer], part)
