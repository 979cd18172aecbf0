"""Questions to the player, asked until they have an answer that fits."""

import re
import sys
from collections.abc import Sequence

from tide.archive.wording import between
from tide.common.wording import listed
from tide_cli.commands.archive.saved_game import show
from tide_cli.output.console import screen_of, write_out
from tide_cli.render.blocks import Text

_LONGEST_LINE = 10_000


class Quit(Exception):
    """The player is done for now, or has nothing more to say."""


class Cancel(Exception):
    """The player thinks better of the card being played."""


def ask(prompt: str) -> list[str]:
    """The words of the next line, in lower case. "d14" is two of them."""
    screen = screen_of(sys.stdout)
    write_out([screen.paint(f"{screen.safe(prompt)}> ", "strong")], screen.encoding)
    raw = sys.stdin.buffer.readline(_LONGEST_LINE) if sys.stdin else b""
    line = raw.decode("utf-8-sig", "replace").strip()
    if not raw or not sys.stdin.isatty():
        # A terminal echoes what is typed. From a pipe, this keeps the transcript whole.
        write_out([screen.safe(line), "\n"], screen.encoding)
    words = re.findall(r"[0-9]+|[^\s,0-9]+", line.lower())
    if not raw or words in (["q"], ["quit"], ["exit"]):
        raise Quit
    return words


def say(text: str) -> None:
    show([Text(text, "warning")])


def select(prompt: str, numbers: Sequence[str], sizes: range = range(1, 2)) -> tuple[str, ...]:
    """Some of `numbers`, in the order in which they were typed."""
    while True:
        words = ask(prompt)
        if words in (["c"], ["cancel"]):
            raise Cancel
        if len(words) in sizes and len(set(words) & set(numbers)) == len(words):
            return tuple(words)
        wanted = between(sizes.start, min(sizes[-1], len(numbers)), "number")
        say(f"Type {wanted} out of {listed(numbers)}, or c to cancel.")
