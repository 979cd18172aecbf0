"""The ways to get a world."""

import os
from pathlib import Path

from tide.config.arguments import wrong_type
from tide.config.read_world import read_world
from tide.config.world import World
from tide.schedule import QuestionError
from tide.source import Document, read_bytes

PRESETS = ("mvp", "tier1", "colony")


def load(path: str | os.PathLike[str]) -> World:
    """Read and check a config file of up to 1 MB.

    Raises `ConfigError` if it is rejected, and `OSError` if it cannot be read.

    >>> import tide
    >>> tide.load("examples/tier1.toml").tuning.sockets
    4
    """
    if not isinstance(path, str | bytes | os.PathLike):
        raise wrong_type("path", path, "a config file's path")
    return read_world(Document(read_bytes(path), os.fspath(path)))


def loads(text: str | bytes, name: str = "<text>") -> World:
    """Read and check a config's text, of up to 1 MB.

    Raises `ConfigError` if it is rejected. Findings give `name` as their path.

    >>> import tide
    >>> tide.loads('tide.pool = ["tin", "salt", "kelp"]').lands
    ('tin', 'salt', 'kelp')
    """
    if not isinstance(text, str | bytes | bytearray):
        raise wrong_type("text", text, "a config's text, or give its path to tide.load")
    raw = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
    return read_world(Document(raw, name))


def preset(name: str) -> World:
    """One of the worlds that come with tide: "mvp", "tier1" or "colony".

    Any other name raises `QuestionError`.

    >>> import tide
    >>> tide.preset("colony").clock
    'ticks'
    """
    return loads(preset_text(name), name)


def preset_text(name: str) -> bytes:
    if name not in PRESETS:
        help = f"The presets are {', '.join(PRESETS)}."
        raise QuestionError(f"There is no preset {name!r}.", help)
    return (Path(__file__).parent / "presets" / f"{name}.toml").read_bytes()
