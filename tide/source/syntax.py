"""Text to TOML data, or to a syntax error in a designer's words."""

import re
import tomllib
from typing import Any

from tide.source.findings import Problem, Span
from tide.source.rules import OVER_LIMIT, TOML_SYNTAX
from tide.source.text import DEPTH_LIMIT

# Strings are matched so that a "#" inside one is not taken for a comment.
STRING_OR_COMMENT = re.compile(
    r'''(?P<long>"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}|\'\'\'(?:[^']|'(?!''))*+'{3,5})'''
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|(?P<comment>\#.*)"""
)

# tomllib takes quadratic time and memory over a long dotted key.
_DEEP_KEY = re.compile(
    rf"""^[^#\n]*?(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{DEPTH_LIMIT}}}""",
    re.MULTILINE,
)
_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")

# What a faulty line looks like, the cause, and the fix. The first match wins.
_SLIPS = (
    (r"[“”„‘’«»]", "Curly quotes are not TOML quotes.", 'Retype them as straight quotes: "…".'),
    (
        r"[\u00a0\u2000-\u200f\u202f\u2060\u3000\ufeff]",
        "This line has a no-break space or another invisible character.",
        "Retype the spaces on this line.",
    ),
    (
        r"=\s*-?[1-9]\d{0,2}(?:[, ']\d{3})+\s*(?:#|$)",
        "A number cannot have a comma or a space as a thousands separator.",
        "Write the digits alone, as in 158400, or use a point for decimals.",
    ),
    (r"=\s*-?\d+,\d+", "This number has a decimal comma.", "Use a point, as in 0.15."),
    (r"=\s*[\d.]+\s*%", "TOML has no percent sign.", "Write a fraction: 0.15 for 15%."),
    (r"=\s*-?\.\d", "A number needs a digit before its point.", "Write 0.15, not .15."),
    (r"=\s*0\d+\s*(?:#|$)", "A number cannot begin with a zero.", "Drop the leading zeros."),
    (
        r"=\s*\d{4}-\d\d-\d\d",
        "This is not a date and time as TOML writes them.",
        "Write it in full, as in 2027-01-01T17:00:00Z.",
    ),
    (r"=\s*[\d./]+ ?[A-Za-z]", "A duration needs quotes.", 'Write it as in "44h".'),
    (r"=\s*\[?\s*[A-Za-z]", "Text needs quotes.", 'Write it as in "tin-highlands".'),
    (r"^\s*[\w\"-]+\s*:", "A key is followed by a colon.", "TOML writes key = value."),
    (r"^\s*(?://|;)", "This is not a TOML comment.", "Begin a comment with #."),
    (r"^\s*\{", "This looks like JSON, not TOML.", "Run `tide init` to see a TOML config."),
    (r"^\s*```", "This is a Markdown fence, pasted in with the config.", "Remove this line."),
    (r"^(?:<{7}|={7}|>{7})", "A merge conflict is left here.", "Resolve the conflict."),
)


def parse_toml(text: str) -> dict[str, Any] | Problem:
    if text.count(".") >= DEPTH_LIMIT and _DEEP_KEY.search(text):
        return _too_deep()
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        return _explain(str(error), text.split("\n"))
    except RecursionError:
        return _too_deep()
    except ValueError:
        return OVER_LIMIT.at((), "A number has thousands of digits.", "Use at most 64 bits.")
    return _too_deep() if _is_too_deep(data) else data


def _is_too_deep(data: dict[str, Any]) -> bool:
    level: list[Any] = [data]
    for _ in range(DEPTH_LIMIT):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return False
    return True


def _too_deep() -> Problem:
    message = f"Tables or lists are nested deeper than the limit of {DEPTH_LIMIT}."
    return OVER_LIMIT.at((), message, "Look for a run of stray brackets or dots.")


def _explain(complaint: str, lines: list[str]) -> Problem:
    place = _PLACE.search(complaint)
    if place and place[1]:
        line, column = int(place[1]), int(place[2])
    else:
        line = max((n for n, text in enumerate(lines, 1) if text.strip()), default=1)
        column = len(lines[line - 1]) + 1
    reason = _PLACE.sub("", complaint)[:200]

    message, help = f"{reason}.", "Look for a missing quote, comma or bracket here or just above."
    if "overwrite" in reason or "twice" in reason or "Duplicate" in reason:
        message, help = "This key or table is given twice.", "Keep one of the two."
    elif "Unescaped" in reason or "hex value" in reason:
        message, help = "A backslash starts an escape here.", "Double it, or use 'single quotes'."
    else:
        # Only the faulty stretch, with its quoted text emptied, so that names mislead no guess.
        stretch = STRING_OR_COMMENT.sub(_emptied, lines[line - 1][max(0, column - 200) :][:400])
        for pattern, cause, fix in _SLIPS:
            if re.search(pattern, stretch):
                message, help = cause, fix
                break
    return Problem(TOML_SYNTAX, (), message, help, span=Span(line, column, line, column + 1))


def _emptied(match: re.Match[str]) -> str:
    token = match[0]
    if match["comment"]:
        return "#"
    return '""' if len(token) > 1 and token[0] == token[-1] else token
