"""Find the world that a command names, and load it."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from tide.config.arguments import reading
from tide.config.what_if import with_keys_set
from tide.config.world import PRESETS, World, preset_text, read_world
from tide.planning.asking.question import Question
from tide.schedule import QuestionError
from tide.source import ConfigError, Document
from tide.source.values import read_choice
from tide_cli.errors import CommandError, with_flags
from tide_cli.inputs import options
from tide_cli.inputs.files import read_document
from tide_cli.inputs.options import SaveOptions, WhenOptions, read_settings
from tide_cli.output.console import tell_warning, tell_warnings
from tide_cli.reports.context import Context, Opened

DEFAULT_CONFIG = "tide.toml"


@dataclass(frozen=True, slots=True)
class WorldOptions:
    path: options.WorldPath = None
    preset: options.Preset = None
    settings: options.Settings = None
    created: options.Created = None
    late: options.Late = None

    @property
    def save(self) -> SaveOptions:
        return SaveOptions(self.created, self.late)

    def open(self, when: WhenOptions | None = None, fallback: str = "tier1") -> Opened:
        """Load through every check. Warnings go to standard error; errors raise ConfigError."""
        opened = self._reader(fallback)(tuple(self.settings or ()))
        tell_warnings(opened.world.warnings)
        return in_save(opened, self.save, when)

    def opener(self, when: WhenOptions, fallback: str) -> Callable[[tuple[str, ...]], Opened]:
        """A function that opens the world with any settings, and tells no warnings."""
        read = self._reader(fallback)
        return lambda settings: _in_save(read(settings), self.save, when)

    def _reader(self, fallback: str) -> Callable[[tuple[str, ...]], Opened]:
        path, preset = self.path, self.preset
        if path is not None and preset is not None:
            message = f"Both {path} and --preset {preset} name a world."
            raise CommandError(message, "Give one of them.")
        if path in PRESETS and not os.path.exists(path):
            help = f"For the preset, write --preset {path}."
            raise CommandError(f"There is no file {path}.", help)
        if is_preset := path is None and (
            preset is not None or not os.path.lexists(DEFAULT_CONFIG)
        ):
            source = fallback if preset is None else preset
            document = preset_document(source)
        else:
            source = DEFAULT_CONFIG if path is None else path
            document = read_document(source)

        @cache
        def unset() -> World | None:
            with suppress(ConfigError):
                return read_world(document)
            return None

        def read(settings: tuple[str, ...]) -> Opened:
            world = read_world(with_settings(document, settings))
            if is_preset:
                described = f"{source} preset" if preset else f"{source} preset (no tide.toml here)"
            else:
                described = f"{world.name} ({document.path})" if world.name else document.path
            before = unset() if settings else None
            return Opened(world, source, described, is_preset, settings=settings, unset=before)

        return read


def in_save(opened: Opened, save: SaveOptions, when: WhenOptions | None) -> Opened:
    """An opened world as one save has it, if one is picked."""
    picked = _in_save(opened, save, when)
    tell_doubts(picked)
    return picked


def _in_save(opened: Opened, save: SaveOptions, when: WhenOptions | None) -> Opened:
    if not save.is_given:
        return opened
    world, unset = save.of(opened.world, when), None
    with suppress(ConfigError, QuestionError):
        unset = opened.unset and save.of(opened.unset, when)
    return replace(opened, world=world, unset=unset, shipped=opened.world)


def tell_doubts(opened: Opened) -> None:
    """Warn if the save that is picked is one that the config's [saves] does not allow."""
    world, shipped = opened.world, opened.shipped
    if not (shipped and shipped.saves and world.save):
        return
    if world.origin != shipped.origin and not shipped.saves.own_origin:
        tell_warning("--created: Under this [saves], every save has the config's own origin.")
    if world.save.late > shipped.saves.install_delay:
        tell_warning("--late: That is later than the install_delay of this [saves] allows.")


def open_preset(name: str) -> World:
    return read_world(preset_document(name))


def preset_document(name: str) -> Document:
    with reading("preset"):
        return Document(preset_text(read_choice(name, PRESETS)), name)


def with_landing(settings: Sequence[str] | None, landing: str | None) -> list[str]:
    """The settings with --landing as one more, for a command that asks no question."""
    return [*(settings or ()), *([f"calendar.landing={landing}"] if landing else ())]


def with_settings(document: Document, settings: Sequence[str]) -> Document:
    """The file as --set would have it. One that is not TOML is left for the reader to reject."""
    values = read_settings(settings)
    if not values or document.data is None:
        return document
    name = f"{document.path} with --set"
    return Document(with_keys_set(document.text, values, name).encode(), name)


def context_of(opened: Opened, question: Question) -> Context:
    """The context for a report. It tells the question's notes, so call it once they are all in."""
    tell_notes(question.notes)
    return Context(opened, question)


def tell_notes(notes: Iterable[str]) -> None:
    """Warn of each of a question's notes once, in the command line's words."""
    for note in dict.fromkeys(notes):
        tell_warning(with_flags(note))
