"""The world that ships with tide. It is also the word on which cards all worlds share."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

PRESET = "the-tidal-archive"


class SharedCards(NamedTuple):
    ids: frozenset[str]
    closer: str


def preset_text() -> str:
    return files("tide.archive").joinpath(f"{PRESET}.toml").read_text(encoding="utf-8")


@cache
def shared_cards() -> SharedCards:
    data = tomllib.loads(preset_text())
    last_entry = data["deckComposition"]["acts"][-1]["cards"][-1]
    return SharedCards(frozenset(data["sharedTemplates"]), last_entry["templateId"])
