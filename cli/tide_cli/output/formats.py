"""The one table of formats. A command offers some of them, and its report must supply those."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from tide_cli.render.blocks import FindingsSource, Report
from tide_cli.render.data import render_csv, render_json
from tide_cli.render.markdown import render_markdown
from tide_cli.render.screen import Screen
from tide_cli.render.terminal import render_terminal


class Format(NamedTuple):
    """`needs` is what `render` asks of a report."""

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
    "html": Format(("html", "htm"), "html", lambda report, _: report.html()),
    "svg": Format(("svg",), "svg", lambda report, _: report.svg()),
    "ics": Format(("ics", "ical"), "ics", lambda report, _: report.ics()),
    "discord": Format((), "discord", lambda report, _: report.discord()),
    "csharp": Format(("cs",), "csharp", lambda report, _: report.csharp()),
    "gdscript": Format(("gd",), "gdscript", lambda report, _: report.gdscript()),
}

REPORT_FORMATS = ("table", "json", "csv", "markdown", "xlsx")
FINDING_FORMATS = (*REPORT_FORMATS, "github", "gitlab", "sarif")

# No command writes these, and a text table under such a name would mislead.
_UNWRITTEN_ENDINGS = ("pdf", "png", "xls", "xml", "yaml", "yml")


def format_of_ending(ending: str) -> str | None:
    written = (name for name, format in FORMATS.items() if ending in format.endings)
    return next(written, ending if ending in _UNWRITTEN_ENDINGS else None)
