"""A port with all that a game needs beside it: a Unity package, or a Godot addon."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import tide

_PORTS = Path(tide.__file__).with_name("ports")
# A wheel has the page beside the ports, and a checkout has it in the manual.
_PORTING_PAGES = (_PORTS / "porting.md", _PORTS.parents[1] / "docs" / "engine" / "porting.md")


class PackageLayout(NamedTuple):
    """What a package is called, which files of its port it takes, and where the others go."""

    title: str
    sources: tuple[str, ...]
    world: str
    porting_page: str


LAYOUTS = {
    "csharp": PackageLayout(
        "C# package",
        (
            *("package.json", "Tide.csproj", ".gitignore"),
            *("Runtime/*.cs", "Runtime/*.asmdef", "Runner~/*.cs", "Runner~/*.csproj"),
        ),
        "Runtime/{class_name}.cs",
        "Documentation~/porting.md",
    ),
    "gdscript": PackageLayout(
        "GDScript addon", ("*.gd", "runner/*.gd", "runner/.gdignore"), "tide_world.gd", "porting.md"
    ),
}


def render_package(
    format: str, world: str, class_name: str, about: Mapping[str, object]
) -> dict[str, str]:
    """Each file's text, by its path. `world` is the export as code; `about` fills the README."""
    from jinja2 import StrictUndefined, Template

    layout, port = LAYOUTS[format], _PORTS / format
    files = {
        path.relative_to(port).as_posix(): path.read_text(encoding="utf-8")
        for pattern in layout.sources
        for path in port.glob(pattern)
    }
    files[layout.world.format(class_name=class_name)] = world
    files[layout.porting_page] = _porting_page()
    readme = (port / "README.md.jinja").read_text(encoding="utf-8")
    files["README.md"] = Template(
        readme, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    ).render(about, world=class_name)
    if format == "csharp":
        files |= _unity_metas(list(files))
    return dict(sorted(files.items()))


def _porting_page() -> str:
    """The page, with its links to the rest of the manual as plain words."""
    page = next(path for path in _PORTING_PAGES if path.exists()).read_text(encoding="utf-8")
    return re.sub(r"\[([^][]+)\]\([\w./-]+\.md[^)]*\)", r"\1", page)


def _unity_metas(paths: list[str]) -> dict[str, str]:
    """A .meta for each file and folder that Unity imports: from git, it takes none without."""
    imported = [path for path in paths if not re.search(r"(^|/)\.|~/", path)]
    folders = {str(folder) for path in imported for folder in PurePosixPath(path).parents[:-1]}
    metas = {}
    for path in (*imported, *folders):
        # Projects refer to an asset by this, so it must never change.
        guid = hashlib.sha256(f"tide/{path}".encode()).hexdigest()[:32]
        kind = "folderAsset: yes\n" if path in folders else ""
        metas[f"{path}.meta"] = f"fileFormatVersion: 2\nguid: {guid}\n{kind}"
    return metas
