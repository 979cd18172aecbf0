"""Fill the HTML and SVG templates. Everything is escaped, so users' text stays text."""

import re
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tide.common.wording import SpeltTime, parts_of
from tide.source.values import visible
from tide_cli.render.blocks import Figure
from tide_cli.render.screen import Screen, wrap
from tide_cli.render.svg import WIDTH

# Valid in a TOML string, but not in XML.
_NOT_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


def render_template(name: str, **values: object) -> Iterator[str]:
    environment = Environment(
        loader=PackageLoader("tide_cli.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_writable,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "lines": wrap,
        "timed": _timed,
        "drawn": _drawn,
    }
    environment.globals["WIDTH"] = WIDTH
    return environment.get_template(name).generate(**values)


def light_style() -> str:
    """The timeline's CSS with its light colours written in: document tools lack variables."""
    css = (Path(__file__).parent / "templates" / "timeline.css").read_text(encoding="utf-8")
    light, _, rest = css.partition("@media")
    colours = dict(re.findall(r"(--[a-z]+): (#\w+)", light))
    return re.sub(r"var\((.*?)\)", lambda name: colours[name[1]], rest[rest.index("svg text") :])


def _timed(text: str) -> Markup:
    """Escaped, with each time marked so that the page can show it in the reader's zone."""
    return Markup().join(
        Markup('<time datetime="{}">{}</time>').format(part.iso, part)
        if isinstance(part, SpeltTime)
        else str(_writable(str(part)))
        for part in parts_of(text)
    )


def _drawn(figure: Figure) -> str:
    return "\n".join("".join(text for text, _ in line).rstrip() for line in figure.draw(Screen()))


def _writable(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return "\n".join(visible(line) for line in value.split("\n")).translate(_NOT_XML)
    return value
