"""`--format` and `-o`: the one table of formats, and where a result goes.

A command offers some of the formats, and its report must supply those.
"""

import json
import os
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from tide.config.arguments import reading
from tide.source.values import quoted, read_choice
from tide_cli.errors import CommandError
from tide_cli.output.console import screen_of, tell, write_out
from tide_cli.output.files import STANDARD_STREAM, Claim, Content, claim, is_replaced, work_held_in
from tide_cli.output.parts import STOPPED_EARLY, StoppedReport, is_showing_a_part
from tide_cli.render.blocks import Block, FindingsSource, Report, in_brief, web_page_of
from tide_cli.render.data import harmless, render_csv, render_json
from tide_cli.render.markdown import render_markdown
from tide_cli.render.screen import Screen
from tide_cli.render.terminal import render_terminal


class Format(NamedTuple):
    """A format's file endings, what it `needs` of a report, and how to `render` one."""

    endings: tuple[str, ...]
    needs: str
    render: Callable[[Any, Screen], Iterable[str] | bytes]


def _table(report: Report, screen: Screen) -> Iterable[str]:
    return render_terminal(report.page(), screen)


def _json(report: Report, screen: Screen) -> Iterable[str]:
    return render_json(report.json(), ascii=screen.ascii)


def _xlsx(report: Report, _: Screen) -> bytes:
    from tide_cli.render.workbook import render_workbook

    rows = getattr(report, "sheet", report.csv)
    return render_workbook(rows(), getattr(report, "context", None), report.page)


def _html(report: Report, _: Screen) -> Iterable[str]:
    from tide_cli.render.html import render_html

    title, command = getattr(report, "title", "Tide report"), getattr(report, "command", "")
    return render_html(chain(web_page_of(report), getattr(report, "footnotes", ())), title, command)


def _github(report: FindingsSource, _: Screen) -> Iterable[str]:
    from tide_cli.render.ci import github_annotations

    return github_annotations(report.findings)


def _gitlab(report: FindingsSource, _: Screen) -> Iterable[str]:
    from tide_cli.render.ci import gitlab_report

    return [json.dumps(gitlab_report(report.findings), indent=2), "\n"]


def _sarif(report: FindingsSource, _: Screen) -> Iterable[str]:
    from tide_cli.render.ci import sarif_log

    return [json.dumps(sarif_log(report.findings, report.rules), indent=2), "\n"]


FORMATS = {
    "table": Format((), "page", _table),
    "json": Format(("json",), "json", _json),
    "csv": Format(("csv",), "csv", lambda report, _: render_csv(report.csv())),
    "markdown": Format(("md", "markdown"), "page", lambda r, _: render_markdown(r.page())),
    "xlsx": Format(("xlsx",), "csv", _xlsx),
    "github": Format((), "findings", _github),
    "gitlab": Format((), "findings", _gitlab),
    "sarif": Format(("sarif",), "findings", _sarif),
    "html": Format(("html", "htm"), "page", _html),
    "svg": Format(("svg",), "svg", lambda report, _: report.svg()),
    "ics": Format(("ics", "ical"), "ics", lambda report, _: report.ics()),
    "discord": Format((), "discord", lambda report, _: report.discord()),
    "csharp": Format(("cs",), "csharp", lambda report, _: report.csharp()),
    "gdscript": Format(("gd",), "gdscript", lambda report, _: report.gdscript()),
}

REPORT_FORMATS = ("table", "json", "csv", "markdown", "xlsx", "html")
FINDING_FORMATS = (*REPORT_FORMATS, "github", "gitlab", "sarif")

# A result that cannot go to its file is printed, if it is in one of these.
_TO_READ = ("table", "json", "csv", "markdown")

# No command writes these, and a text table under such a name would mislead.
_UNWRITTEN_ENDINGS = ("pdf", "png", "xls", "xml", "yaml", "yml")


def format_of_ending(ending: str) -> str | None:
    written = (name for name, format in FORMATS.items() if ending in format.endings)
    return next(written, ending if ending in _UNWRITTEN_ENDINGS else None)


class _Brief(NamedTuple):
    """A report as text has it without --details."""

    report: Any

    def page(self) -> Iterable[Block]:
        return in_brief(self.report.page())


@dataclass(frozen=True, slots=True)
class Output:
    """The format of a result, and its file; with none, it goes to standard output."""

    format: str
    file: Claim | None = None
    details: bool = False

    @property
    def path(self) -> str | None:
        return self.file.path if self.file else None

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
        if self.file is None:
            self._print(content)
            return
        if not isinstance(content, bytes) and Path(self.file.path).is_char_device():
            content = map(harmless, content)
        self.file.write(content, rescue=self._print if self.format in _TO_READ else None)

    def show(self, report: object) -> None:
        """Write a report. A part of one is marked, and replaces no file."""
        format = FORMATS.get(self.format)
        if format is None or not hasattr(report, format.needs):
            message = f"This report cannot be written as {self.format}."
            raise CommandError(message, "Choose another with --format.")
        if self.format in ("table", "markdown") and not self.details:
            report = _Brief(report)
        if not is_showing_a_part():
            self.write(format.render(report, self.screen))
        elif self.path and is_replaced(self.path):
            Output(self.format if self.format in _TO_READ else "table", None, self.details).show(
                report
            )
            tell(f"{self.path} is left as it was.")
        else:
            self.write(format.render(StoppedReport(report), self.screen))

    def _print(self, content: Content) -> None:
        if isinstance(content, bytes):
            raise _needs_file(self.format)
        if self.format == "table":
            encoding = screen_of(sys.stdout).encoding
        else:
            encoding, content = "utf-8", map(harmless, content) if sys.stdout.isatty() else content
        try:
            write_out(content, encoding)
        except KeyboardInterrupt:
            # These have no closing mark, so what is cut short would look whole.
            if self.format in ("table", "csv", "markdown"):
                write_out([f"\n{STOPPED_EARLY}\n"])
            raise


def choose_output(
    format: str | None,
    path: str | None,
    formats: Sequence[str] = REPORT_FORMATS,
    inputs: Iterable[str | None] = (),
    *,
    precious: Callable[[str], str | None] | None = None,
    force: bool | None = None,
    details: bool = False,
) -> Output:
    """The output for --format and -o. The first format is the default; the rest is for `claim`.

    Unless a command says what is `precious`, `force` replaces only a file that is read-only.
    """
    file = None
    if path and path != STANDARD_STREAM:
        force = None if precious is None and work_held_in(path) else force
        precious = precious or work_held_in
        file = claim(path, "-o", inputs=inputs, is_report=True, precious=precious, force=force)
    chosen = _format_of_path(path, formats) if format is None else _format_named(format, formats)
    if chosen == "xlsx" and file is None:
        raise _needs_file(chosen)
    return Output(chosen, file, details)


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
