"""Which of the game's JSON files make up one world.

The game keeps a folder for each world, and beside them `starters`, with the shared cards and the
starter decks. A folder may also hold all of one world's files itself.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from tide.archive.reading.merging import CONTENT_KEYS
from tide.common.wording import listed
from tide.source import Rule, read_bytes
from tide.source.folders import files_under
from tide.source.json_document import JsonDocument
from tide.source.text import as_text
from tide.source.values import likeness, quoted, suggestion

DEFAULT_STARTER = "starter"
_SHARED_FOLDER = "starters"

# The game keeps these in its code, so its files do not name them.
THREATS = {
    "the-tidal-archive": "The Same Footprint",
    "zombie-big-box": "Zombie",
    "bird-building": "Gripping Talon",
    "highway-volcano": "Lava Flow",
    "overgrown-mall": "Something in the Atrium",
    "fog-beach-party": "Something in the Mist",
}


class NoWorldError(FileNotFoundError):
    """A folder holds none of the game's files."""


class NoStarterError(ValueError):
    def __init__(self, message: str, help: str) -> None:
        super().__init__(message, help)
        self.message = message
        self.help = help

    def __str__(self) -> str:
        return f"{self.message} {self.help}"


class WorldFiles(NamedTuple):
    """The files of one world. `shared` came from `starters`. `skipped` hold no part of a world."""

    own: list[JsonDocument]
    shared: list[JsonDocument]
    skipped: list[JsonDocument]


def json_files_in(folder: str) -> list[str]:
    return list(filter(os.path.isfile, files_under(folder, ".json", deep=False)))


def shared_files_for(path: str) -> list[str]:
    """The files in `starters`, beside a world's folder or beside the folder of its file."""
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    beside = os.path.join(folder, os.pardir, _SHARED_FOLDER)
    # The two differ where the world's folder is a link.
    for shared in os.path.normpath(beside), beside:
        if os.path.isdir(shared) and not os.path.samefile(shared, folder or os.curdir):
            return json_files_in(shared)
    return []


def worlds_meant(paths: Sequence[str]) -> list[str]:
    """The game's `worlds` folder stands for those inside it, and so does `worlds/*`."""
    found = []
    for path in paths:
        if os.path.isdir(os.path.join(path, _SHARED_FOLDER)) and not _holds_a_world(path):
            inside = (os.path.join(path, name) for name in sorted(os.listdir(path)))
            found += [each for each in inside if _holds_a_world(each)] or [path]
        else:
            found.append(path)
    # A world's own folder brings the shared files that it needs.
    worlds = [path for path in found if not path.lower().endswith(".toml")]
    shared = {os.path.abspath(file) for path in worlds for file in shared_files_for(path)}
    shared |= {os.path.dirname(file) for file in shared}
    return [path for path in found if os.path.abspath(path) not in shared]


def gather(paths: Sequence[str], starter: str | None) -> WorldFiles:
    starter = DEFAULT_STARTER if starter is None else starter
    read = [file for file in _read(paths) if not _is_log(file)]
    own = [file for file in read if not _is_skipped(file)]
    if not own:
        raise NoWorldError("Found no JSON file that is part of a card world.")
    shared = []
    if _having("deckComposition", own) and not _having("starterDeck", own):
        beside = _read(shared_files_for(own[0].path))
        shared = [file for file in beside if not _is_log(file) and not _is_skipped(file)]
    decks = _having("starterDeck", own + shared)
    unused = [deck for deck in decks if deck not in _chosen(starter, decks, own + shared)]
    # A deck that is not played may still be in the file that has the acts or the shared cards.
    for file in unused:
        (file.data or {}).pop("starterDeck")
    dropped = [file for file in unused if (file.data or {}).keys() <= {"worldId"}]
    return WorldFiles(
        own=[file for file in own if file not in dropped],
        shared=[file for file in shared if file not in dropped] + starter_file(starter),
        skipped=[file for file in read if file not in own],
    )


def starter_file(starter: str | None) -> list[JsonDocument]:
    """The deck that `starter` stands for, if it is a path and not a name."""
    return _read([starter]) if starter and _is_path(starter) else []


def _chosen(
    starter: str, decks: list[JsonDocument], files: list[JsonDocument]
) -> list[JsonDocument]:
    if _is_path(starter):
        return []
    wanted = likeness(starter).removesuffix(".json")
    named = [deck for deck in decks if wanted in map(likeness, _names_of(deck))]
    # A file that cannot be read may be the deck, and its own error says more than ours would.
    if named or any(file.data is None for file in files):
        return named
    if starter == DEFAULT_STARTER or not decks:
        return decks
    names = [_names_of(deck)[0] for deck in decks]
    raise NoStarterError(
        f"There is no starter deck {quoted(starter)}: the choice is {listed(names, 'or')}.",
        suggestion(starter, names, "Name one of those, or give the path of a deck's JSON file."),
    )


def _names_of(deck: JsonDocument) -> tuple[str, str]:
    stem = os.path.splitext(os.path.basename(deck.path))[0]
    return stem, str((deck.data or {}).get("worldId", stem))


def _is_path(starter: str) -> bool:
    return bool(os.path.dirname(starter)) or (
        starter.lower().endswith(".json") and os.path.isfile(starter)
    )


def _read(paths: Sequence[str]) -> list[JsonDocument]:
    return [JsonDocument(read_bytes(path), path) for path in paths]


def _having(key: str, files: list[JsonDocument]) -> list[JsonDocument]:
    return [file for file in files if key in (file.data or {})]


def _holds_a_world(folder: str) -> bool:
    if not os.path.isdir(folder) or _is_shared_folder(folder):
        return False
    # By its name too, so that a broken file is reported and not passed over.
    return any(
        os.path.basename(path) == "cards.json" or "deckComposition" in as_text(read_bytes(path))
        for path in json_files_in(folder)
    )


def _is_shared_folder(path: str) -> bool:
    return os.path.isdir(path) and os.path.basename(os.path.abspath(path)) == _SHARED_FOLDER


def _is_log(file: JsonDocument) -> bool:
    return file.data is not None and {"seed", "actions"} <= file.data.keys()


SKIPPED_FILE = Rule(
    "skipped-file",
    "warning",
    "A JSON file in a world's folder that holds no part of a world.",
    "If it was meant to, its cards are missing from every result.",
    '{"name": "notes"}\n',
)


def _is_skipped(file: JsonDocument) -> bool:
    if not file.is_json or CONTENT_KEYS & (file.data or {}).keys():
        return False
    message = "This file has no worldId, cards or decks, so it was passed over."
    file.problems[:] = [SKIPPED_FILE.at((), message, "Move it out of the world's folder.")]
    return True
