"""Check the files and folders that `validate` is given."""

import os
from collections.abc import Sequence
from functools import partial

from tide.common.wording import counted
from tide.config.reading import read_player_file
from tide.config.rules import RULES
from tide.config.sniffing import holds_only_players, resembles_world
from tide.config.world import PRESETS, read_world
from tide.source import ConfigError, Document
from tide_cli.errors import CommandError
from tide_cli.inputs.files import read_document, read_input, seal_on
from tide_cli.inputs.folders import list_folder
from tide_cli.inputs.opening import with_settings
from tide_cli.inputs.options import SaveOptions
from tide_cli.output.console import tell_warning
from tide_cli.reports.findings import CheckedFile, SavesChecked


class Checker:
    """Checks each file once, by whatever names and links it is reached.

    `passed_over` counts the TOML files that were not checked, and `ignored` those of them that
    git ignores.
    """

    def __init__(self, settings: Sequence[str], save: SaveOptions) -> None:
        self._settings, self._save = settings, save
        self.files: dict[str, CheckedFile] = {}
        self.rules = dict(RULES)
        self.passed_over = 0
        self.ignored = 0

    def check_path(self, path: str) -> None:
        if os.path.isdir(path):
            self._check_folder(path)
        elif document := self._read(path):
            self.check(document, os.path.realpath(path))

    def check(self, document: Document, identity: str) -> None:
        if identity not in self.files:
            self.files[identity] = self._checked(document)

    def _check_folder(self, folder: str) -> None:
        listing = list_folder(folder, ".toml")
        others, ignored = len(listing.samples), len(listing.ignored)
        for path in listing.files:
            if document := self._read(path):
                if resembles_world(document):
                    self.check(document, os.path.realpath(path))
                    continue
                others += 1
                if document.data is None and (seal := seal_on(read_input(path))):
                    tell_warning(f"{path} is not checked. {seal.message} {seal.help}")
        self.passed_over += others + ignored
        self.ignored += ignored
        for path, error in listing.errors.items():
            self._fail(path, error)
        if others == len(listing.files) + len(listing.samples) and not listing.errors:
            among = counted(others + ignored, "TOML file")
            if ignored:
                among += f", of which git ignores {ignored:,}"
            help = "Name a folder that holds a config with a [tide] table, or the config itself."
            self._fail(folder, CommandError(f"Found no worlds in {folder}, among {among}.", help))

    def _read(self, path: str) -> Document | None:
        try:
            return read_document(path)
        except CommandError as error:
            self._fail(path, error)
            return None

    def _fail(self, path: str, error: CommandError) -> None:
        self.files[os.path.abspath(path)] = CheckedFile(path, unreadable=error)

    def _checked(self, document: Document) -> CheckedFile:
        checked = partial(CheckedFile, document.path)
        if _is_card_world(document):
            from tide.archive.reading.loading import check_document
            from tide.archive.rules import RULES as CARD_RULES

            self.rules |= CARD_RULES
            return checked(check_document(document))
        try:
            if holds_only_players(document):
                return checked(read_player_file(document)[1])
            world = self._save.of(read_world(with_settings(document, self._settings)))
        except ConfigError as rejection:
            return checked(rejection.findings)
        saves = None
        if world.saves:
            from tide.planning.waits.saves import across_saves

            named = ["--preset"] if document.path in PRESETS else []
            named += [document.path, *(word for each in self._settings for word in ("--set", each))]
            saves = SavesChecked(world, judged, named) if (judged := across_saves(world)) else None
        return checked(world.warnings, accepted=world.accepted, saves=saves)


def _is_card_world(document: Document) -> bool:
    if resembles_world(document):  # the usual case, which need not load the card world
        return False
    from tide.archive.reading.fields import is_card_world

    return is_card_world(document)
