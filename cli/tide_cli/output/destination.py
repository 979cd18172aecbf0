"""`--format` and `-o`: which form a result takes, and where it goes."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tide.config.arguments import reading
from tide.source.values import quoted, read_choice
from tide_cli.errors import CommandError
from tide_cli.output.console import screen_of, write_out
from tide_cli.output.files import STANDARD_STREAM, same_file, work_held_in, write_file
from tide_cli.output.formats import FORMATS, REPORT_FORMATS, format_of_ending
from tide_cli.render.screen import Screen


@dataclass(frozen=True, slots=True)
class Output:
    format: str
    path: str | None

    @property
    def screen(self) -> Screen:
        return Screen() if self.path else screen_of(sys.stdout)

    def write(self, chunks: Iterable[str]) -> None:
        if self.path:
            write_file(self.path, chunks)
        else:
            write_out(chunks, self.screen.encoding if self.format == "table" else "utf-8")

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
    ending = os.path.splitext(path or "")[1][1:].lower()
    if ending == "toml":
        help = "Use another ending. `tide init` and `tide tune --write FILE` save configs."
        raise CommandError(f"-o {path} names a config, but -o writes a report.", help)
    if path and any(same_file(path, other) for other in inputs if other):
        raise CommandError(f"-o {path} would replace an input.", "Name another file.")
    if path and spare_work and (work := work_held_in(path)):
        raise CommandError(f"-o {path} would replace {work}.", "Name another file.")
    if format is not None:
        if (meant := format_of_ending(format)) != format and meant in formats:
            raise CommandError(f"--format: There is no {format}.", f"Did you mean {quoted(meant)}?")
        with reading("format"):
            return Output(read_choice(format.lower(), formats), path)
    format = format_of_ending(ending)
    # A source file's ending picks nothing where it never did.
    if format is None or (format in ("csharp", "gdscript") and format not in formats):
        format = formats[0]
    if format not in formats:
        raise CommandError(
            f"-o {path} asks for {format}, which this command does not write.",
            f"Use another ending, or --format with one of {', '.join(formats)}.",
        )
    return Output(format, path)
