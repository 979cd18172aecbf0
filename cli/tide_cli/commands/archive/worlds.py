"""Opening the card worlds that a command names."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from tide.archive.effects import Nothing
from tide.archive.reading import layout
from tide.archive.reading.loading import Checked, Choices, check, check_bytes
from tide.archive.reading.shipped import PRESET
from tide.source import Finding
from tide_cli.commands.archive.options import DEFAULT_FILE, WorldChoices
from tide_cli.errors import CommandError
from tide_cli.inputs.files import read_input, unreadable
from tide_cli.inputs.settings import read_settings
from tide_cli.output.console import tell, tell_warnings
from tide_cli.output.files import STANDARD_STREAM, input_name
from tide_cli.reports.archive.common import Opened

_EXAMPLE_SETTING = "Sprint.energyCost=2"


class WorldOpener:
    """Findings go to standard error, each once. An unplayable world raises ConfigError."""

    def __init__(self, asked: WorldChoices, assets: str | None = None) -> None:
        self._settings = tuple(asked.settings or ())
        values = read_settings(self._settings, example=_EXAMPLE_SETTING)
        self.choices = Choices(asked.threat, asked.starter, values=values, assets=assets)
        self._told: set[Finding] = set()

    def open(self, path: str | None) -> Opened:
        return self._open(path, self.choices, self._settings)

    def open_each(self, paths: Sequence[str]) -> list[Opened]:
        """Among several worlds, --threat is for those that have none."""
        if len(paths) <= 1:
            return [self.open(paths[0] if paths else None)]
        return [self._open(path, self._keeping_own_threat, self._settings) for path in paths]

    def open_variant(self, base: Opened, versus: str) -> Opened:
        """Another world, which --set leaves alone; or KEY=VALUE, for the base with one edit."""
        if "=" not in versus or os.path.lexists(versus):
            return self._open(versus, self._keeping_own_threat._replace(values={}), ())
        edit = read_settings([versus], flag="--vs", example=_EXAMPLE_SETTING)
        choices = self.choices._replace(values={**self.choices.values, **edit})
        if "threat" in edit:
            choices = choices._replace(threat=None)
        return self._open(base.path, choices, (*self._settings, versus))

    def check(self, path: str | None, choices: Choices) -> Checked:
        with reading_files(path or PRESET):
            if path == STANDARD_STREAM:
                return check_bytes(self._standard_input, input_name(path), choices)
            return check(None if _is_preset(path) else path, choices)

    @property
    def _keeping_own_threat(self) -> Choices:
        return self.choices._replace(threat=None, spare_threat=self.choices.threat)

    @cached_property
    def _standard_input(self) -> bytes:
        return read_input(STANDARD_STREAM)

    def _open(self, path: str | None, choices: Choices, settings: tuple[str, ...]) -> Opened:
        checked = self.check(path, choices)
        world = checked.playable()
        findings = [finding for finding in checked.findings if finding not in self._told]
        self._told.update(findings)
        tell_warnings(findings)
        if any(finding.severity == "error" for finding in findings):
            tell("`tide archive validate` rejects this design, but it can still be played.")
        return Opened(
            world,
            path=None if _is_preset(path) else path,
            threat=self.choices.threat if world.threat == self.choices.threat else None,
            starter=choices.starter,
            settings=settings,
        )


def without_passive(opened: Opened) -> Opened:
    if opened.world.passive == Nothing():
        raise CommandError(
            f"--no-passive: {opened.described} has no passive to take away.",
            "Give it an onEndOfTurnPassive, or compare with --vs.",
        )
    return replace(opened, world=replace(opened.world, passive=Nothing()), lost_passive=True)


@contextmanager
def reading_files(path: str) -> Iterator[None]:
    try:
        yield
    except layout.NoWorldError:
        help = "Name a TOML file, or the folder of one world."
        raise CommandError(f"Found none of the game's JSON files in {path}.", help) from None
    except layout.NoStarterError as error:
        raise CommandError(f"--starter: {error.message}", error.help) from None
    except OSError as error:
        raise unreadable(error, os.fspath(error.filename or path)) from None


def worlds_named(paths: Sequence[str]) -> list[str]:
    with reading_files(paths[0] if paths else PRESET):
        return layout.worlds_meant(paths)


def refuse_both(argument: str | None, option: str | None) -> None:
    if argument is not None and option is not None:
        raise CommandError(f"Both {argument} and --world {option} name a world.", "Give one.")


def mention_unused_file(*paths: str | None) -> None:
    if not any(paths) and os.path.isfile(DEFAULT_FILE):
        tell(f"This uses the preset. For the file in this folder, add --world {DEFAULT_FILE}.")


def world_files(asked: WorldChoices, *paths: str | None) -> list[str | None]:
    """The files that these worlds are read from, which no output may replace."""
    files: list[str | None] = [asked.starter]
    for path in filter(None, paths):
        with reading_files(path):
            files += [path, *layout.shared_files_for(path)]
            files += layout.json_files_in(path) if os.path.isdir(path) else []
    return files


def _is_preset(path: str | None) -> bool:
    return path is None or (path == PRESET and not os.path.exists(path))
