"""Find the world that a command names, and load it."""

import os
from dataclasses import dataclass

import tide
from tide.config.loading import PRESETS
from tide.config.read_world import read_world
from tide.config.world import World
from tide.source.values import read_choice
from tide_cli.errors import CommandError, reading_option
from tide_cli.files import read_document
from tide_cli.views.findings import tell_findings

DEFAULT_CONFIG = "tide.toml"


@dataclass(frozen=True, slots=True)
class Opened:
    """`source` is the path or the preset's name; `described` says how it was chosen."""

    world: World
    source: str
    described: str
    is_preset: bool

    @property
    def world_arguments(self) -> list[str]:
        """How to name this world again on a command line."""
        return ["--preset", self.source] if self.is_preset else [self.source]


def open_preset(name: str) -> World:
    with reading_option("--preset"):
        return tide.preset(read_choice(name, PRESETS))


def open_world(path: str | None, preset: str | None, fallback: str = "tier1") -> Opened:
    """Load through every check. Warnings go to standard error; errors raise ConfigError."""
    if path is not None and preset is not None:
        raise CommandError(f"Both {path} and --preset {preset} name a world.", "Give one of them.")
    if preset is not None:
        return Opened(open_preset(preset), preset, f"{preset} preset", is_preset=True)
    if path is None and not os.path.lexists(DEFAULT_CONFIG):
        described = f"{fallback} preset (no {DEFAULT_CONFIG} here)"
        return Opened(open_preset(fallback), fallback, described, is_preset=True)
    if path in PRESETS and not os.path.exists(path):
        raise CommandError(f"There is no file {path}.", f"For the preset, write --preset {path}.")
    source = DEFAULT_CONFIG if path is None else path
    document = read_document(source)
    world = read_world(document)
    tell_findings(world.warnings)
    described = f"{world.name} ({document.path})" if world.name else document.path
    return Opened(world, source, described, is_preset=False)
