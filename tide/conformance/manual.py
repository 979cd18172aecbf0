"""Where the porting page defines each layer, and each field of an answer."""

import re
from typing import NamedTuple

from tide.config.export import Json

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
    "calendar": "The calendar",
}
_EMPTY_PHASES = ("casting-off", "approaching", "absent")


class ManualSection(NamedTuple):
    """`part` is a heading inside the section, where one is about the field that differs."""

    title: str
    part: str | None

    @property
    def link(self) -> str:
        words = re.findall(r"\w+", (self.part or self.title).lower())
        return f"{PAGE}#{'-'.join(words)}"

    def __str__(self) -> str:
        return f'"{self.title}", under "{self.part}"' if self.part else f'"{self.title}"'


def section_for(layer: str, fields: dict[str, Json], is_far: bool) -> ManualSection:
    """`fields` has each that differs, with its right value. `is_far` is for rounds that are
    wrong only where a port has to look back."""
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
