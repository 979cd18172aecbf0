"""The ways to get a world."""

import os
from pathlib import Path

from tide.config.read_world import read_world
from tide.config.world import World
from tide.source import Document, read_bytes

PRESETS = ("mvp", "tier1", "colony")


def load(path: str | os.PathLike[str]) -> World:
    """Read and check a config file. ConfigError if it is rejected; OSError if unreadable."""
    return read_world(Document(read_bytes(path), os.fspath(path)))


def loads(text: str | bytes, name: str = "<text>") -> World:
    """Read and check a config's text. Findings give `name` as their path."""
    raw = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
    return read_world(Document(raw, name))


def preset(name: str) -> World:
    """One of the worlds that come with tide: "mvp", "tier1" or "colony"."""
    if name not in PRESETS:
        raise ValueError(f"There is no preset {name!r}. The presets are {', '.join(PRESETS)}.")
    return loads((Path(__file__).parent / "presets" / f"{name}.toml").read_bytes(), name)
