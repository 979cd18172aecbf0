"""Open and check the card worlds that a command names."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from tide.archive.effects import Nothing
from tide.archive.reading import layout
from tide.archive.reading.fields import is_card_world
from tide.archive.reading.layout import NoWorldError
from tide.archive.reading.loading import Checked, Choices, check, check_bytes, check_json_files
from tide.archive.reading.shipped import PRESET
from tide.source import Finding
from tide.source.folders import files_under
from tide_cli.commands.archive.inputs import DEFAULT_FILE, WorldChoices
from tide_cli.errors import CommandError
from tide_cli.inputs.files import read_document, read_input, unreadable
from tide_cli.inputs.options import read_settings
from tide_cli.output.console import tell, tell_warnings
from tide_cli.output.files import STANDARD_STREAM, input_name
from tide_cli.reports.archive.common import OpenedCards
from tide_cli.reports.findings import CheckedFile

_EXAMPLE_SETTING = "Sprint.energyCost=2"


class WorldOpener:
    """Opens card worlds.

    Findings go to standard error, each once. An unplayable world raises ConfigError.
    """

    def __init__(self, asked: WorldChoices, assets: str | None = None) -> None:
        self.settings = tuple(asked.settings or ())
        values = read_settings(self.settings, example=_EXAMPLE_SETTING)
        self.choices = Choices(asked.threat, asked.starter, values=values, assets=assets)
        self._told: set[Finding] = set()

    def open(self, path: str | None) -> OpenedCards:
        return self._open(path, self.choices, self.settings)

    def open_with(self, path: str | None, settings: tuple[str, ...]) -> OpenedCards:
        """The world with these settings, in place of those of --set."""
        values = read_settings(settings)
        choices = self.choices._replace(values=values)
        choices = choices._replace(threat=None) if "threat" in values else choices
        return self._open(path, choices, settings)

    def open_each(self, paths: Sequence[str]) -> list[OpenedCards]:
        """Among several worlds, --threat is for those that have none."""
        if len(paths) <= 1:
            return [self.open(paths[0] if paths else None)]
        return [self._open(path, self._keeping_own_threat, self.settings) for path in paths]

    def open_variant(self, base: OpenedCards, versus: str) -> OpenedCards:
        """Another world, which --set leaves alone; or the base with some KEY=VALUE edits."""
        if "=" not in versus or os.path.lexists(versus):
            return self._open(versus, self._keeping_own_threat._replace(values={}), ())
        edits = _edits_in(versus)
        edit = read_settings(edits, flag="--vs", example=_EXAMPLE_SETTING)
        choices = self.choices._replace(values={**self.choices.values, **edit})
        if "threat" in edit:
            choices = choices._replace(threat=None)
        return self._open(base.path, choices, (*self.settings, *edits))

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

    def _open(self, path: str | None, choices: Choices, settings: tuple[str, ...]) -> OpenedCards:
        checked = self.check(path, choices)
        world = checked.playable()
        findings = [finding for finding in checked.findings if finding not in self._told]
        self._told.update(findings)
        tell_warnings(findings)
        if any(finding.severity == "error" for finding in findings):
            tell("`tide archive validate` rejects this design, but it can still be played.")
        return OpenedCards(
            world,
            path=None if _is_preset(path) else path,
            threat=self.choices.threat if world.threat == self.choices.threat else None,
            starter=choices.starter,
            settings=settings,
        )


def _edits_in(versus: str) -> list[str]:
    """The edits of one --vs. A comma or semicolon ends one only where another KEY= follows."""
    edits, start, depth = [], 0, 0
    for mark in re.finditer(r"""(?<=[=\[{,:])\s*'[^']*'|"(?:\\.|[^"\\])*"|[][{},;]""", versus):
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        edit, rest = versus[start : mark.start()], versus[mark.end() :]
        if mark[0] in ",;" and not depth and "=" in edit and re.match(r"[^,;=]+=", rest):
            edits.append(edit.strip())
            start = mark.end()
    return [*edits, versus[start:].strip()] if edits else [versus]


def without_passive(opened: OpenedCards) -> OpenedCards:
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
            worlds.append(check(path, choices))
        except NoWorldError:
            if not worlds:
                raise
        return worlds


def _toml_worlds_in(folder: str) -> list[str]:
    files = filter(os.path.isfile, files_under(folder, ".toml", deep=False))
    return [path for path in files if is_card_world(read_document(path))]
