"""A path to a world, and to all that is wrong with it."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from os import PathLike
from typing import NamedTuple

from tide.archive import limits
from tide.archive.reading import layout
from tide.archive.reading.fields import has_known_format
from tide.archive.reading.lint import check_assets, check_for_dead_ends, lint
from tide.archive.reading.merging import (
    CONTENT_KEYS,
    check_shared_cards_are_not_redefined,
    merge_file,
)
from tide.archive.reading.shipped import PRESET, preset_text
from tide.archive.reading.tidal_spec import check_tidal_design, check_tidal_keywords
from tide.archive.reading.versions import newer_layout
from tide.archive.reading.what_if import SOURCE_NAME, Edits, File
from tide.archive.reading.written import Mention, WrittenWorld, check_references
from tide.archive.rules import RULES_IN_FORCE
from tide.archive.world import World
from tide.common.errors import wrong_type
from tide.source import ConfigError, Document, Finding, read_bytes
from tide.source.findings import DUPLICATE_ID, MISSING_KEY, OVER_LIMIT, TOML_SYNTAX
from tide.source.json_document import JsonDocument
from tide.source.section import Fields
from tide.source.text import as_text
from tide.source.values import quoted

Path = str | PathLike[str]


class Choices(NamedTuple):
    """What a caller may choose as a world is read. `load` explains the first three.

    `spare_threat` is used only if the world needs a threat and has none.
    """

    threat: str | None = None
    starter: str | None = None
    values: Mapping[str, object] = {}
    assets: Path | None = None
    spare_threat: str | None = None


_AS_WRITTEN = Choices()


class Checked(NamedTuple):
    """A world with its findings.

    `world` is None if it cannot be played. A fault of design alone does not stop that.
    """

    world: World | None
    files: dict[str, tuple[Finding, ...]]

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for findings in self.files.values() for finding in findings)

    def playable(self) -> World:
        if self.world is None:
            raise ConfigError(self.findings)
        return self.world


def load(
    path: Path,
    threat: str | None = None,
    *,
    starter: Path | None = None,
    values: Mapping[str, object] | None = None,
) -> World:
    """The world in a TOML file, or in a folder of the game's JSON.

    `threat` replaces the world's threat. `starter` is a starter deck's name (by default
    "starter"), or the path of its JSON file. `values` are edits, keyed as for `--set`.

    Raises `tide.ConfigError` if the world cannot be played, OSError if a file cannot be read, and
    ValueError if there is no such starter deck.

    >>> from tide import archive
    >>> world = archive.load("examples/archive-small.toml", values={"Undertow.cost": 3})
    >>> world.templates["Undertow"].cost
    3
    """
    if not isinstance(path, str | PathLike):
        raise wrong_type("path", path, "the path of a TOML file or of a world's folder")
    if not isinstance(threat, str | None):
        raise wrong_type("threat", threat, "a hazard's id")
    deck = None if starter is None else os.fspath(starter)
    return _loaded(os.fspath(path), Choices(threat, deck, dict(_checked_values(values))), {})


def preset(*, values: Mapping[str, object] | None = None) -> World:
    """The Tidal Archive as it ships, or with edits that are keyed as for `--set`.

    Raises `tide.ConfigError` if the edits leave a world that cannot be played.

    >>> from tide import archive
    >>> archive.preset(values={"Sprint.energyCost": 2}).templates["Sprint"].energy_cost
    2
    """
    edits = _checked_values(values)
    return _loaded(None, Choices(values=dict(edits)), {}) if edits else _shipped()


@cache
def _shipped() -> World:
    return _loaded(None, _AS_WRITTEN, {})


def _loaded(path: str | None, choices: Choices, more: Mapping[str, object]) -> World:
    choices = choices._replace(values={**choices.values, **more})
    return replace(check(path, choices).playable(), read_again=partial(_loaded, path, choices))


def _checked_values(values: object) -> Mapping[str, object]:
    if not isinstance(values, Mapping | None):
        raise wrong_type("values", values, 'a dict, such as {"Sprint.energyCost": 2}')
    return values or {}


def check(path: Path | None, choices: Choices = _AS_WRITTEN) -> Checked:
    """Read and lint a world. None is the preset."""
    if path is None:
        return check_bytes(preset_text().encode(), PRESET, choices)
    path = os.fspath(path)
    if os.path.isdir(path):
        return _unless_newer(path, lambda: _check_json_files(layout.json_files_in(path), choices))
    raw = read_bytes(path)
    has_acts = "deckComposition" in as_text(raw)
    if has_acts and path.lower().endswith(".json") and layout.shared_files_for(path):
        return check_json_files([path], choices)
    if path.lower().endswith(".json"):
        return _unless_newer(path, lambda: check_bytes(raw, path, choices))
    return check_bytes(raw, path, choices)


def check_json_files(paths: Sequence[str], choices: Choices = _AS_WRITTEN) -> Checked:
    return _unless_newer(paths[0], lambda: _check_json_files(paths, choices))


def _unless_newer(path: str, read: Callable[[], Checked]) -> Checked:
    """What `read` finds; but if a later version's layout is why it fails, that alone."""
    try:
        checked = read()
    except (layout.NoWorldError, layout.NoStarterError):
        if newer := newer_layout(path):
            return Checked(None, newer)
        raise
    if checked.world is None and (newer := newer_layout(path)):
        return Checked(None, newer)
    return checked


def _check_json_files(paths: Sequence[str], choices: Choices) -> Checked:
    if len(paths) > limits.WORLD_FILES:
        first = JsonDocument(b"{}", paths[0])
        message = f"There are {len(paths):,} JSON files, and the limit is {limits.WORLD_FILES}."
        first.problems.append(OVER_LIMIT.at((), message, "Give a folder with one world's files."))
        return Checked(None, {first.path: first.findings()})
    own, shared, skipped = layout.gather(paths, choices.starter)
    checked = _check(own, shared, choices)
    files = checked.files | {file.path: file.findings() for file in skipped}
    in_order = {path: files[path] for path in paths if path in files}
    return checked._replace(files=in_order | files)


def check_bytes(raw: bytes, path: str, choices: Choices = _AS_WRITTEN) -> Checked:
    """A world in one file, which is JSON if it is named so or opens with a brace."""
    if path.lower().endswith(".json") or as_text(raw).lstrip().startswith("{"):
        return _check_one_file(JsonDocument(raw, path), choices)
    return _check_toml(Document(raw, path), choices)


def check_document(document: Document) -> tuple[Finding, ...]:
    """The findings for a TOML world that has been parsed already."""
    return _check_toml(document, _AS_WRITTEN).findings


def _check_toml(file: Document, choices: Choices) -> Checked:
    _name_repeated_cards(file)
    if {"tide", "clock"} & file.root.data.keys() and not CONTENT_KEYS & file.root.data.keys():
        message = "This file is a tide config, not a card world: it has no cardTemplates."
        file.root.report(MISSING_KEY, "cardTemplates", message, "Use `tide validate`.")
        return Checked(None, {file.path: file.findings(RULES_IN_FORCE)})
    return _check_one_file(file, choices)


def _check_one_file(file: File, choices: Choices) -> Checked:
    deck = layout.starter_file(choices.starter)
    if deck and file.data:
        file.data.pop("starterDeck", None)
    elif not deck and choices.starter not in (None, layout.DEFAULT_STARTER):
        raise layout.NoStarterError(
            f"{file.path} has only its own starter deck, and none named {quoted(choices.starter)}.",
            "Give the path of the deck's JSON file.",
        )
    return _check([file], deck, choices)


def _name_repeated_cards(file: Document) -> None:
    """Name the card where TOML only finds that some table is given twice."""
    for at, problem in enumerate(file.problems):
        if problem.rule is TOML_SYNTAX and problem.span and problem.on_key:
            line = file.text.split("\n")[problem.span.line - 1]
            if card := re.match(r"\s*\[\s*(?:card|shared)Templates\.([^\].]+)\]", line):
                message = f"The card {card[1].strip()} is defined twice."
                file.problems[at] = replace(problem, rule=DUPLICATE_ID, message=message)


def _check(own: Sequence[File], shared: Sequence[File], choices: Choices) -> Checked:
    files = [*own, *shared]
    acts_first = sorted(files, key=lambda file: "deckComposition" not in (file.data or {}))
    are_readable = all(file.data is not None for file in files)
    edits = Edits(acts_first, choices.values if are_readable else {})
    world = None if edits.problems else _read(files, {file.path for file in shared}, choices)
    found = {SOURCE_NAME: findings} if (findings := edits.findings()) else {}
    for file in files:
        found[file.path] = (
            file.findings(RULES_IN_FORCE) if isinstance(file, Document) else file.findings()
        )
    return Checked(world, found)


def _read(files: Sequence[File], shared_paths: set[str], choices: Choices) -> World | None:
    roots = {file: Fields(file.data, (), file.problems) for file in files if file.data is not None}
    if sum(has_known_format(root) for root in roots.values()) < len(files):
        return None
    main = _world_file(roots)
    if main is None:
        return None
    is_json = isinstance(main, JsonDocument)
    written = WrittenWorld(top=roots[main].place("worldId"), shared_paths=frozenset(shared_paths))
    # Shared cards come first, so that a second definition is laid at the world's door.
    for file in sorted(files, key=lambda file: (file is main, file.path not in shared_paths)):
        merge_file(written, roots[file], file.path, is_world=file is main, is_json=is_json)
    if (threat := _threat_given(written, choices)) is not None:
        written.threat = Mention(threat, written.top)
    if not _check_decks_exist(written, roots[main], is_json):
        return None
    check_references(written, is_json=is_json)
    check_tidal_keywords(written)
    playable = not any(p.rule.severity == "error" for file in files for p in file.problems)
    check_shared_cards_are_not_redefined(written)
    check_tidal_design(written)
    lint(written)
    if choices.assets is not None:
        check_assets(written, choices.assets)
    if not playable:
        return None
    check_for_dead_ends(written, world := written.world())
    return world


def _threat_given(written: WrittenWorld, choices: Choices) -> str | None:
    if choices.threat is not None or written.threat:
        return choices.threat
    if written.shared_paths and layout.THREATS.get(written.id) in written.cards:
        return layout.THREATS[written.id]
    return choices.spare_threat if written.first_use_of_threat() else None


def _world_file(roots: dict[File, Fields]) -> File | None:
    """The file with the acts; failing that, the likeliest to be meant. None if there are two."""
    worlds = [file for file, root in roots.items() if "deckComposition" in root]
    for file in worlds[1:]:
        message = f"This is a second world, beside {worlds[0].path}."
        help = "Keep one world in a folder, with its starter, shared cards and boons."
        roots[file].report(DUPLICATE_ID, "deckComposition", message, help, on_key=True)
    if len(worlds) > 1:
        return None
    return worlds[0] if worlds else max(roots, key=lambda file: len(roots[file].data))


def _check_decks_exist(written: WrittenWorld, root: Fields, is_json: bool) -> bool:
    """False if some of the game's files seem to be missing, so that other checks would mislead."""
    missing = ["deckComposition"] if root.lacks("deckComposition") else []
    if written.starter is None and root.lacks("starterDeck"):
        missing.append("starterDeck")
    if missing:
        help = (
            "Give a world's folder that lies beside the game's starters folder, or a folder that "
            "holds the world, its starter, the shared cards and the boons."
            if is_json
            else "`tide archive init` writes a whole card world to start from."
        )
        written.top.report(MISSING_KEY, f"This world has no {' and no '.join(missing)}.", help)
    return not (missing and is_json)
