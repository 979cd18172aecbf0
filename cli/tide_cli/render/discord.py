"""Lines as Discord posts: names that stay text, and times that each reader sees as their own."""

import re
from collections.abc import Iterable, Iterator

from tide.source.values import visible

POST_LIMIT = 2000
BETWEEN_POSTS = "---\n"

# Even with every character escaped, a line of three such names fits a post.
_LONGEST_NAME = 200
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|^[-+]|:(?=\S)|(?<=\d)\.(?= )")
_ZERO_WIDTH_SPACE = "\u200b"


def plain(name: str) -> str:
    """A name with no markup, link, emoji code or mention. A backslash does not stop @everyone."""
    text = visible(name).strip()
    if len(text) > _LONGEST_NAME:
        text = f"{text[: _LONGEST_NAME - 1]}…"
    return _MARKUP.sub(r"\\\g<0>", text).replace("@", f"@{_ZERO_WIDTH_SPACE}")


def timestamp(t: int) -> str:
    return f"<t:{t}:F>"


def render_posts(lines: Iterable[tuple[str | None, str]]) -> Iterator[str]:
    """Lines as posts. A line's heading is repeated where its group runs into a new post."""
    length, current = 0, None
    for heading, line in lines:
        opening = f"{heading}\n{line}\n" if heading else f"{line}\n"
        text = f"{line}\n" if heading == current else f"\n{opening}"
        if length + _length(text) > POST_LIMIT:
            yield BETWEEN_POSTS
            length = 0
        if not length:
            text = opening
        yield text
        length, current = length + _length(text), heading


def _length(text: str) -> int:
    """A length in UTF-16, the stricter of the two ways in which a post is counted."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
