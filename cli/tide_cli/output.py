"""`--format` and `-o`: which form a result takes, and where it goes."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tide.source.values import quoted, read_choice
from tide_cli.console import screen_of, write_out
from tide_cli.errors import CommandError, reading_option
from tide_cli.files import STANDARD_STREAM, same_file, work_held_in, write_file
from tide_cli.render.blocks import Report
from tide_cli.render.data import render_csv, render_json
from tide_cli.render.markdown import render_markdown
from tide_cli.render.screen import Screen
from tide_cli.render.terminal import render_terminal

REPORT_FORMATS = ("table", "json", "csv", "markdown")

_FORMAT_OF_ENDING = {
    "md": "markdown",
    "htm": "html",
    "ical": "ics",
    **{name: name for name in ("json", "csv", "markdown", "html", "svg", "ics", "sarif")},
    # No command writes these, and a text table under such a name would mislead.
    **{name: name for name in ("pdf", "png", "xls", "xlsx", "xml", "yaml", "yml")},
}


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

    def show(self, report: Report) -> None:
        match self.format:
            case "json":
                self.write(render_json(report.json(), ascii=self.screen.ascii))
            case "csv":
                self.write(render_csv(report.csv()))
            case "markdown":
                self.write(render_markdown(report.page()))
            case _:
                self.write(render_terminal(report.page(), self.screen))


def choose_output(
    format: str | None,
    path: str | None,
    formats: Sequence[str] = REPORT_FORMATS,
    inputs: Iterable[str | None] = (),
    spare_work: bool = True,
) -> Output:
    """Settle this before any long work. The first format is the default; `inputs` are spared."""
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
        if (meant := _FORMAT_OF_ENDING.get(format, format)) != format and meant in formats:
            raise CommandError(f"--format: There is no {format}.", f"Did you mean {quoted(meant)}?")
        with reading_option("--format"):
            return Output(read_choice(format.lower(), formats), path)
    format = _FORMAT_OF_ENDING.get(ending, formats[0])
    if format not in formats:
        raise CommandError(
            f"-o {path} asks for {format}, which this command does not write.",
            f"Use another ending, or --format with one of {', '.join(formats)}.",
        )
    return Output(format, path)
