"""The worlds that the paths given to `validate` stand for, each checked."""

import os
from collections.abc import Iterator

from tide.archive.reading.loading import NoWorldError, check_json_files, json_files_in
from tide_cli.commands.archive.inputs import check_world, reading_files
from tide_cli.errors import CommandError
from tide_cli.inputs.files import read_input
from tide_cli.reports.findings import CheckedFile


def check_paths(paths: list[str], threat: str | None, assets: str | None) -> list[CheckedFile]:
    if not paths:
        return [CheckedFile(*file) for file in check_world(None, threat, assets).files.items()]
    files: dict[str, CheckedFile] = {}
    for group in _by_world(paths):
        try:
            files |= {file.path: file for file in _check(group, threat, assets)}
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


def _check(group: list[str], threat: str | None, assets: str | None) -> Iterator[CheckedFile]:
    path = group[0]
    with reading_files(path):
        if len(group) > 1:
            worlds = [check_json_files(group, threat, assets)]
        elif os.path.isdir(path):
            worlds = [check_world(file, threat, assets) for file in _toml_worlds_in(path)]
            try:
                worlds.append(check_json_files(json_files_in(path), threat, assets))
            except NoWorldError:
                if not worlds:
                    raise
        else:
            worlds = [check_world(path, threat, assets)]
    return (CheckedFile(*file) for world in worlds for file in world.files.items())


def _toml_worlds_in(folder: str) -> list[str]:
    paths = (os.path.join(folder, name) for name in sorted(os.listdir(folder)))
    files = (path for path in paths if path.lower().endswith(".toml") and os.path.isfile(path))
    # Without its zero bytes, UTF-16 can be searched like UTF-8.
    return [path for path in files if b"cardTemplates" in read_input(path).replace(b"\0", b"")]
