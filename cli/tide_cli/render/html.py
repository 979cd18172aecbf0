"""Fill the HTML and SVG templates. Everything is escaped, so users' text stays text."""

import re
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from tide.source.values import visible
from tide_cli.render.screen import wrap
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
    environment.filters |= {"kind": lambda block: type(block).__name__, "lines": wrap}
    environment.globals["WIDTH"] = WIDTH
    return environment.get_template(name).generate(**values)


def light_style() -> str:
    """The timeline's CSS with its light colours written in: document tools lack variables."""
    css = (Path(__file__).parent / "templates" / "timeline.css").read_text(encoding="utf-8")
    light, _, rest = css.partition("@media")
    colours = dict(re.findall(r"(--[a-z]+): (#\w+)", light))
    return re.sub(r"var\((.*?)\)", lambda name: colours[name[1]], rest[rest.index("svg text") :])


def _writable(value: object) -> object:
    if type(value) is str and not value.isprintable():
        return "\n".join(visible(line) for line in value.split("\n")).translate(_NOT_XML)
    return value
