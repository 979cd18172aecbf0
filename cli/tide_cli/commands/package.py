"""`export --package DIR` and `export --check DIR`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from tide.common.wording import counted, listed, some
from tide.source import BadValue
from tide_cli.errors import FOUND_SOMETHING, WRONG_CALL, CommandError
from tide_cli.inputs.package import RECORD, Record, drift_of, read_record
from tide_cli.output.destination import choose_output
from tide_cli.output.files import claim
from tide_cli.output.folders import check_folder, make_folder
from tide_cli.render.package import LAYOUTS
from tide_cli.render.shell import command_line
from tide_cli.reports.context import Opened
from tide_cli.reports.export import DEFAULT_CLASS, ExportReport


@dataclass(frozen=True, slots=True)
class Package:
    """A package's folder. Its format and class are those that it was written with, unless given."""

    folder: str
    format: str
    class_name: str
    record: Record | None

    @classmethod
    def at(cls, folder: str, format: str | None, class_name: str | None, is_check: bool) -> Self:
        check_folder(folder, "--package")
        status = FOUND_SOMETHING if is_check else WRONG_CALL
        try:
            record = read_record(folder)
        except BadValue as bad:
            message = f"{os.path.join(folder, RECORD)}: {bad.message}"
            raise CommandError(message, bad.help, status) from None
        if record is None and is_check:
            help = "Name a folder that `tide export --package` wrote."
            raise CommandError(f"{folder} is no package: it has no {RECORD}.", help, status)
        if format is not None:
            format = choose_output(format, None, tuple(LAYOUTS)).format
        if record is None:
            if format is None:
                help = "Add --format csharp or gdscript."
                raise CommandError("--package needs a language.", help)
            return cls(folder, format, class_name or DEFAULT_CLASS, None)
        if format not in (None, record.port):
            message = f"{folder} holds the {LAYOUTS[record.port].title}."
            raise CommandError(message, f"Name another folder for --format {format}.")
        return cls(folder, record.port, class_name or record.class_name, record)

    def write(
        self, report: ExportReport, opened: Opened, options: Sequence[str], force: bool
    ) -> str:
        """Bring the folder up to date, and say what was done. A refusal leaves it untouched."""
        files = report.package(self.format, command_line(options))
        drift = drift_of(self.folder, files, self.record)
        if drift.edited and not force:
            raise CommandError(
                f"In {self.folder}, {self._not_ours(drift.edited)}.",
                "Name another folder, or add --force to write over what is there."
                if self.record is None
                else "Keep your own code in other files, or add --force to lose those edits.",
            )
        texts = {path: files[path] for path in drift.outdated}
        if (record := Record.of(self.format, self.class_name, options, files)) != self.record:
            texts[RECORD] = record.text()  # last, so that it never vouches for a file not written
        claims = {}
        for path in (*drift.retired, *texts):
            place = os.path.join(self.folder, *path.split("/"))
            make_folder(os.path.dirname(place))
            claims[path] = claim(
                place, "--package", inputs=[opened.source], precious=lambda _: None, force=force
            )
        for path in drift.retired:
            _remove(claims[path].path)
        for path, text in texts.items():
            claims[path].write([text])

        what = f"{LAYOUTS[self.format].title} of {opened.described}"
        fingerprint = f"fingerprint {report.export.fingerprint}"
        if self.record is None:
            readme = os.path.join(self.folder, "README.md")
            return (
                f"Wrote the {what} to {self.folder}, {fingerprint}. {readme} shows how to call it."
            )
        if not claims:
            return f"{self.folder} is up to date with {opened.described}."
        changed = counted(len(drift.outdated) + len(drift.retired), "file")
        done = f"Updated {changed} in {self.folder}, the {what}, {fingerprint}."
        if left_out := self._left_out(options):
            return f"{done} It no longer has {command_line(left_out)}."
        return done

    def check(self, report: ExportReport, opened: Opened, again: Sequence[str]) -> None:
        """Raise if writing it would change a file. `again` is the command, less its folder."""
        options = command_line(self.record.options if self.record else ())
        drift = drift_of(self.folder, report.package(self.format, options), self.record)
        world = LAYOUTS[self.format].world.format(class_name=self.class_name)
        others = [p for p in (*drift.outdated, *drift.retired) if p not in (world, *drift.edited)]
        faults = []
        if world in drift.outdated and world not in drift.edited:
            faults.append(f"{world} is not {opened.described} as it is now")
        if others:
            faults.append(f"this tide would update {some(others)}")
        if drift.edited:
            faults.append(self._not_ours(drift.edited))
        if faults:
            left_out = self._left_out(again)
            command = command_line([*again, *left_out, "--package", self.folder])
            help = (
                f"To lose those edits, run {command} --force" if drift.edited else f"Run {command}"
            )
            message = f"{self.folder} is stale: {'; '.join(faults)}."
            if left_out:
                message += f" It was written with {command_line(left_out)}, so check it with that."
            raise CommandError(message, help, FOUND_SOMETHING)

    def _left_out(self, given: Sequence[str]) -> list[str]:
        """The options that it was written with, whose flags are not given now."""
        options = self.record.options if self.record else ()
        pairs = zip(options[::2], options[1::2], strict=False)
        return [word for pair in pairs if pair[0] not in given for word in pair]

    def _not_ours(self, paths: Sequence[str]) -> str:
        """Every one is named, since --force would replace them all."""
        verb = "was" if len(paths) == 1 else "were"
        if self.record and all(path in self.record.files for path in paths):
            return f"{listed(paths)} {verb} edited"
        return f"{listed(paths)} {verb} not written by tide export"


def _remove(path: str) -> None:
    try:
        os.remove(path)
        with suppress(FileNotFoundError):
            os.remove(f"{path}.meta")
    except OSError as error:
        help = "It is no longer part of the package. Delete it, and export again."
        raise CommandError(f"Cannot remove {path}: {error.strerror}.", help) from None
