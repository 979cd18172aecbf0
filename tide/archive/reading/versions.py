"""Telling the files and keys of later versions of the game, whose rules tide does not know."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from tide.archive.reading import examples
from tide.source import Finding, Rule, read_bytes
from tide.source.findings import UNKNOWN_KEY
from tide.source.json_document import JsonDocument
from tide.source.section import Fields
from tide.source.values import quoted

NEWER_GAME = Rule(
    "newer-game",
    "error",
    "The files or a key of a later version of the game than tide plays.",
    "tide does not know that version's rules, and a guess would give wrong forecasts.",
    examples.HAZARD + 'onDraw = { kind = "None" }\n',
)

_CATALOG = "allCards.json"
_BESIDE_CATALOG = ("boonPools.json", "starterDecks")
_LATER_NAME = re.compile(r"^onDraw$|^canDestroy$|Heat|^heat|[Ff]reez|[Ff]rozen|[Tt]haw")
NEWER = "a later version of the game, which is newer than what tide plays"
_HELP = "Use the game's files as of the Tidal Archive's release, in June 2026."


def newer_layout(path: str) -> dict[str, tuple[Finding, ...]]:
    """The finding, by its file, if `path` lies in a later version's data folder."""
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    # As deep as data/worlds/NAME.
    for steps_up in range(3):
        home = os.path.normpath(os.path.join(folder, *[os.pardir] * steps_up))
        catalog = os.path.normpath(os.path.join(home, _CATALOG))
        beside = (os.path.exists(os.path.join(home, name)) for name in _BESIDE_CATALOG)
        if os.path.isfile(catalog) and any(beside):
            file = JsonDocument(read_bytes(catalog), catalog)
            message = f"Keeping every card in {_CATALOG} is the layout of {NEWER}."
            file.problems[:] = [NEWER_GAME.at((), message, _HELP)]
            return {catalog: file.findings()}
    return {}


def is_later_name(name: str) -> bool:
    """Whether a key or an effect that tide lacks is known to come with a later version."""
    return _LATER_NAME.search(name) is not None


def allow_keys(
    table: Fields,
    keys: Collection[str],
    spellings: Mapping[str, str] | None = None,
    homes: Mapping[str, str] | None = None,
) -> None:
    """Report any other key, but never advise removing it: a later game may really have it."""
    for key in table.data:
        if key not in keys and is_later_name(key):
            table.report(NEWER_GAME, key, f"{quoted(key)} belongs to {NEWER}.", _HELP, on_key=True)
    earlier = len(table.problems)
    table.allow(keys, spellings, homes)
    for at, problem in enumerate(table.problems[earlier:], earlier):
        if problem.rule is UNKNOWN_KEY and problem.help.startswith("Remove it"):
            help = (
                f"Check its spelling: the keys here are {', '.join(keys)}. If the game has it, "
                "these files are newer than what tide plays."
            )
            table.problems[at] = replace(problem, help=help)
