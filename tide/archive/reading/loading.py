"""A path to a world, and to all that is wrong with it."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from os import PathLike
from typing import NamedTuple

from tide.archive import limits
from tide.archive.reading.assets import check_assets
from tide.archive.reading.draft import Draft, Mention
from tide.archive.reading.fields import Fields
from tide.archive.reading.lint import lint
from tide.archive.reading.merging import CONTENT_KEYS, merge_file
from tide.archive.reading.references import check_references
from tide.archive.reading.shipped import PRESET, preset_text
from tide.archive.rules import RULES_IN_FORCE, SKIPPED_FILE
from tide.archive.world import World
from tide.source import ConfigError, Document, Finding, read_bytes
from tide.source.json_document import JsonDocument
from tide.source.rules import DUPLICATE_ID, MISSING_KEY, OVER_LIMIT, TOML_SYNTAX

Path = str | PathLike[str]
_File = Document | JsonDocument


class NoWorldError(FileNotFoundError):
    """A folder holds none of the game's files."""


class Checked(NamedTuple):
    """`world` is None if it cannot be played. A fault of design alone does not stop that."""

    world: World | None
    files: dict[str, tuple[Finding, ...]]

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for findings in self.files.values() for finding in findings)

    def playable(self) -> World:
        if self.world is None:
            raise ConfigError(self.findings)
        return self.world


def load(path: Path, threat: str | None = None) -> World:
    """The world in a TOML file or a folder of the game's JSON. ConfigError if it is unplayable."""
    return check(path, threat).playable()


@cache
def preset() -> World:
    """The Tidal Archive, as it ships."""
    return check(None).playable()


def check(path: Path | None, threat: str | None = None, assets: Path | None = None) -> Checked:
    """Read and lint a world; None is the preset. `threat` replaces the world's own."""
    if path is None:
        return check_bytes(preset_text().encode(), PRESET, threat, assets)
    path = os.fspath(path)
    if os.path.isdir(path):
        return check_json_files(json_files_in(path), threat, assets)
    return check_bytes(read_bytes(path), path, threat, assets)


def check_json_files(
    paths: Sequence[str], threat: str | None = None, assets: Path | None = None
) -> Checked:
    if len(paths) > limits.WORLD_FILES:
        first = JsonDocument(b"{}", paths[0])
        message = f"There are {len(paths):,} JSON files, and the limit is {limits.WORLD_FILES}."
        first.problems.append(OVER_LIMIT.at((), message, "Give a folder with one world's files."))
        return Checked(None, {first.path: first.findings()})
    files = [JsonDocument(read_bytes(path), path) for path in paths]
    kept = [file for file in files if not _is_log(file)]
    parts = [file for file in kept if not _is_skipped(file)]
    if not parts:
        raise NoWorldError("Found no JSON file that is part of a card world.")
    return Checked(_read(parts, threat, assets), {file.path: file.findings() for file in kept})


def check_bytes(
    raw: bytes, path: str, threat: str | None = None, assets: Path | None = None
) -> Checked:
    """A world in one file, which is JSON if it is named so or opens with a brace."""
    if path.lower().endswith(".json") or re.match(rb"[\s\0\xef\xbb\xbf\xff\xfe]*\{", raw):
        single = JsonDocument(raw, path)
        return Checked(_read([single], threat, assets), {path: single.findings()})
    file = Document(raw, path)
    _name_repeated_cards(file)
    if {"tide", "clock"} & file.root.data.keys() and not CONTENT_KEYS & file.root.data.keys():
        message = "This file is a tide config, not a card world: it has no cardTemplates."
        file.root.report(MISSING_KEY, "cardTemplates", message, "Use `tide validate`.")
        return Checked(None, {path: file.findings(RULES_IN_FORCE)})
    return Checked(_read([file], threat, assets), {path: file.findings(RULES_IN_FORCE)})


def json_files_in(folder: str) -> list[str]:
    names = sorted(n for n in os.listdir(folder) if n.lower().endswith(".json") and n[0] != ".")
    return [path for name in names if os.path.isfile(path := os.path.join(folder, name))]


def _is_log(file: JsonDocument) -> bool:
    return file.data is not None and {"seed", "actions"} <= file.data.keys()


def _is_skipped(file: JsonDocument) -> bool:
    if not file.is_json or CONTENT_KEYS & (file.data or {}).keys():
        return False
    message = "This file has no worldId, cards or decks, so it was passed over."
    file.problems[:] = [SKIPPED_FILE.at((), message, "Move it out of the world's folder.")]
    return True


def _name_repeated_cards(file: Document) -> None:
    """To TOML, a card that is defined twice is one more syntax error."""
    for at, problem in enumerate(file.problems):
        if problem.rule is TOML_SYNTAX and problem.span and "twice" in problem.message:
            line = file.text.split("\n")[problem.span.line - 1]
            if card := re.match(r"\s*\[\s*(?:card|shared)Templates\.([^\].]+)\]", line):
                message = f"The card {card[1].strip()} is defined twice."
                file.problems[at] = replace(problem, rule=DUPLICATE_ID, message=message)


def _read(files: Sequence[_File], threat: str | None, assets: Path | None) -> World | None:
    roots = {file: Fields(file.data, (), file.problems) for file in files if file.data is not None}
    if sum(root.has_known_format() for root in roots.values()) < len(files):
        return None
    main = _world_file(roots)
    if main is None:
        return None
    is_json = isinstance(main, JsonDocument)
    draft = Draft(top=roots[main].place("worldId"))
    # Shared cards come first, so that a second definition is laid at the world's door.
    for file in sorted(files, key=lambda file: file is main):
        merge_file(draft, roots[file], file.path, is_world=file is main, is_json=is_json)
    if threat is not None:
        draft.threat = Mention(threat, draft.top)
    if not _check_decks_exist(draft, roots[main], is_json):
        return None
    check_references(draft, is_json=is_json)
    playable = not any(p.rule.severity == "error" for file in files for p in file.problems)
    lint(draft)
    if assets is not None:
        check_assets(draft, assets)
    return draft.world() if playable else None


def _world_file(roots: dict[_File, Fields]) -> _File | None:
    """The file with the acts; failing that, the likeliest to be meant. None if there are two."""
    worlds = [file for file, root in roots.items() if "deckComposition" in root]
    for file in worlds[1:]:
        message = f"This is a second world, beside {worlds[0].path}."
        help = "Keep one world in a folder, with its starter, shared cards and boons."
        roots[file].report(DUPLICATE_ID, "deckComposition", message, help, on_key=True)
    if len(worlds) > 1:
        return None
    return worlds[0] if worlds else max(roots, key=lambda file: len(roots[file].data))


def _check_decks_exist(draft: Draft, root: Fields, is_json: bool) -> bool:
    """False if some of the game's files seem to be missing, so that other checks would mislead."""
    missing = ["deckComposition"] if root.lacks("deckComposition") else []
    if draft.starter is None and root.lacks("starterDeck"):
        missing.append("starterDeck")
    if missing:
        help = (
            "Give a folder that holds the world, its starter, the shared cards and the boons."
            if is_json
            else "`tide archive init` writes a whole card world to start from."
        )
        draft.top.report(MISSING_KEY, f"This world has no {' and no '.join(missing)}.", help)
    return not (missing and is_json)
