"""`--format` and `-o`: which form a result takes, and where it goes."""

import os
import stat
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tide.config.arguments import reading
from tide.source.values import quoted, read_choice
from tide_cli.errors import CommandError
from tide_cli.output.console import screen_of, write_out
from tide_cli.output.files import (
    STANDARD_STREAM,
    Content,
    check_writable,
    holds_config,
    is_replaced,
    same_file,
    work_held_in,
    write_file,
)
from tide_cli.output.formats import FORMATS, REPORT_FORMATS, format_of_ending
from tide_cli.render.screen import Screen


@dataclass(frozen=True, slots=True)
class Output:
    format: str
    path: str | None

    @property
    def screen(self) -> Screen:
        return Screen() if self.path else screen_of(sys.stdout)

    @property
    def shares_terminal(self) -> bool:
        """Whether a moving line on standard error could land in the middle of the result."""
        if self.path or not sys.stderr.isatty():
            return False
        try:
            return not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
        except (OSError, ValueError):
            return True

    def write(self, content: Content) -> None:
        if self.path:
            write_file(self.path, content)
        elif isinstance(content, bytes):
            raise _needs_file(self.format)
        else:
            write_out(content, self.screen.encoding if self.format == "table" else "utf-8")

    def show(self, report: object) -> None:
        format = FORMATS.get(self.format)
        if format is None or not hasattr(report, format.needs):
            message = f"This report cannot be written as {self.format}."
            raise CommandError(message, "Choose another with --format.")
        self.write(format.render(report, self.screen))


def choose_output(
    format: str | None,
    path: str | None,
    formats: Sequence[str] = REPORT_FORMATS,
    inputs: Iterable[str | None] = (),
    spare_work: bool = True,
) -> Output:
    """Call this before any long work. The first format is the default; `inputs` are spared."""
    if path == STANDARD_STREAM:
        path = None
    if path:
        _spare_files(path, inputs, spare_work)
    chosen = _format_of_path(path, formats) if format is None else _format_named(format, formats)
    if path:
        check_writable(path)
    elif chosen == "xlsx":
        raise _needs_file(chosen)
    return Output(chosen, path)


def _spare_files(path: str, inputs: Iterable[str | None], spare_work: bool) -> None:
    if _ending(path) == "toml":
        help = "Use another ending. `tide init` and `tide tune --write FILE` save configs."
        raise CommandError(f"-o {path} names a config, but -o writes a report.", help)
    if is_replaced(path) and any(same_file(path, other) for other in inputs if other):
        raise CommandError(f"-o {path} would replace an input.", "Name another file.")
    if os.path.islink(path) and _ending(target := os.path.realpath(path)) == "toml":
        raise CommandError(f"-o {path} is a link to the config {target}.", "Name another file.")
    if holds_config(path):
        raise CommandError(f"-o {path} would replace a config.", "Name another file.")
    if spare_work and (work := work_held_in(path)):
        raise CommandError(f"-o {path} would replace {work}.", "Name another file.")


def _format_named(format: str, formats: Sequence[str]) -> str:
    if (meant := format_of_ending(format)) != format and meant in formats:
        raise CommandError(f"--format: There is no {format}.", f"Did you mean {quoted(meant)}?")
    with reading("format"):
        return read_choice(format.lower(), formats)


def _format_of_path(path: str | None, formats: Sequence[str]) -> str:
    format = format_of_ending(_ending(path or ""))
    # A source file's ending picks nothing where it never did.
    if format is None or (format in ("csharp", "gdscript") and format not in formats):
        return formats[0]
    if format not in formats:
        raise CommandError(
            f"-o {path} asks for {format}, which this command does not write.",
            f"Use another ending, or --format with one of {', '.join(formats)}.",
        )
    return format


def _ending(path: str) -> str:
    return os.path.splitext(path)[1][1:].lower()


def _needs_file(format: str) -> CommandError:
    return CommandError(f"--format {format} is not text.", f"Name a file: -o report.{format}.")
