"""The worlds that the paths given to `validate` stand for, each checked."""

import os
from collections.abc import Iterator

from tide.archive.reading.layout import NoWorldError, json_files_in
from tide.archive.reading.loading import Checked, check_json_files
from tide.archive.reading.sniffing import is_card_world
from tide.source import Finding
from tide_cli.commands.archive.worlds import WorldOpener, reading_files
from tide_cli.errors import CommandError
from tide_cli.inputs.files import read_document
from tide_cli.reports.findings import CheckedFile


def check_paths(paths: list[str], opener: WorldOpener) -> list[CheckedFile]:
    """A file that several worlds share is listed once, with the findings of all of them."""
    if not paths:
        return [CheckedFile(*file) for file in opener.check(None, opener.choices).files.items()]
    files: dict[str, CheckedFile] = {}
    for group in _by_world(paths):
        try:
            for world in _check(group, opener):
                for path, findings in world.files.items():
                    earlier: list[Finding] = [*files[path].findings] if path in files else []
                    files[path] = CheckedFile(path, [*dict.fromkeys([*earlier, *findings])])
        except CommandError as error:
            files[group[0]] = CheckedFile(group[0], unreadable=error)
    return list(files.values())


def _by_world(paths: list[str]) -> Iterator[list[str]]:
    """JSON files of one folder are one world, as when a shell expands game/*.json."""
    folders: dict[str, list[str]] = {}
    for path in {os.path.abspath(path): path for path in paths}.values():
        if path.lower().endswith(".json") and os.path.isfile(path):
            folders.setdefault(os.path.dirname(os.path.abspath(path)), []).append(path)
        else:
            yield [path]
    yield from folders.values()


def _check(group: list[str], opener: WorldOpener) -> list[Checked]:
    path, choices = group[0], opener.choices
    with reading_files(path):
        if len(group) > 1:
            return [check_json_files(group, choices)]
        if not os.path.isdir(path):
            return [opener.check(path, choices)]
        worlds = [opener.check(file, choices) for file in _toml_worlds_in(path)]
        try:
            worlds.append(check_json_files(json_files_in(path), choices))
        except NoWorldError:
            if not worlds:
                raise
        return worlds


def _toml_worlds_in(folder: str) -> list[str]:
    paths = (os.path.join(folder, name) for name in sorted(os.listdir(folder)))
    files = (path for path in paths if path.lower().endswith(".toml") and os.path.isfile(path))
    return [path for path in files if is_card_world(read_document(path))]
