"""A package's folder as it stands, and the record in it of what tide wrote there."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from tide.config.export import SIZE_LIMIT
from tide.source import BadValue
from tide.source.json_document import JsonDocument
from tide.source.text import decode
from tide.source.values import read_format
from tide_cli.inputs.files import read_input
from tide_cli.render.data import render_json
from tide_cli.render.package import LAYOUTS
from tide_cli.reports.export import is_class_name

RECORD = ".tide-package.json"
_FORMAT = 1


class Record(NamedTuple):
    """What a package was written as, and a digest of each file, by which an edit shows.

    `options` are the flags that made its world differ from the config's, each before its value.
    """

    port: str
    class_name: str
    options: tuple[str, ...]
    files: Mapping[str, str]

    @classmethod
    def of(
        cls, port: str, class_name: str, options: Sequence[str], files: Mapping[str, str]
    ) -> Self:
        digests = {path: _digest(text) for path, text in files.items() if not _is_meta(path)}
        return cls(port, class_name, tuple(options), digests)

    def text(self) -> str:
        return "".join(render_json(self._asdict()))


def read_record(folder: str) -> Record | None:
    """None where there is none. Raises `BadValue` if it is damaged, or of a newer format."""
    if not os.path.isfile(path := os.path.join(folder, RECORD)):
        return None
    data = JsonDocument(read_input(path), path, SIZE_LIMIT).data or {}
    if type(version := data.get("format")) is int and version > 0:
        read_format(version, _FORMAT)
    match data, data.get("options", []):
        case {"port": str(port), "class_name": str(name), "files": dict(files)}, [*options] if (
            port in LAYOUTS and is_class_name(name) and all(map(_stays_inside, files))
        ):
            return Record(port, name, tuple(map(str, options)), files)
    raise BadValue("The file is damaged.", "Restore it, or delete it and export the package again.")


@dataclass(frozen=True, slots=True)
class Drift:
    """How a folder differs from the package that it should hold.

    `outdated` files are missing or have other text. `retired` ones are no longer part of it.
    `edited` are those of either kind that are not as tide left them.
    """

    outdated: list[str]
    retired: list[str]
    edited: list[str]


def drift_of(folder: str, files: Mapping[str, str], record: Record | None) -> Drift:
    written = record.files if record else {}
    found = {path: _text_at(os.path.join(folder, path)) for path in (*files, *written)}
    there = {path: text for path, text in found.items() if text is not None}
    # Unity rewrites a .meta as it likes, so any that is there will do.
    outdated = [p for p in files if p not in there or not (there[p] == files[p] or _is_meta(p))]
    retired = [path for path in written if path in there and path not in files]
    edited = [
        p for p in (*outdated, *retired) if p in there and _digest(there[p]) != written.get(p)
    ]
    return Drift(outdated, retired, edited)


def _text_at(path: str) -> str | None:
    """With plain line ends and no byte-order mark, since git and editors add those unasked."""
    return decode(read_input(path, SIZE_LIMIT), SIZE_LIMIT).text if os.path.isfile(path) else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def _is_meta(path: str) -> bool:
    return path.endswith(".meta")


def _stays_inside(path: str) -> bool:
    return all(re.fullmatch(r"\.?\w[\w.~-]*", part) for part in path.split("/"))
