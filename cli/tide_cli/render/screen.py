"""What a terminal can show, and how wide text is on it."""

from dataclasses import dataclass
from typing import Literal

from tide.source.values import visible

Style = Literal["strong", "dim", "amber", "violet", "good", "warning", "error"] | None

_ANSI: dict[Style, str] = {
    "strong": "1",
    "dim": "2",
    "amber": "38;5;214",
    "violet": "38;5;135",
    "good": "1;32",
    "warning": "1;33",
    "error": "1;31",
}


@dataclass(frozen=True, slots=True)
class Screen:
    width: int = 80
    colour: bool = False
    ascii: bool = False
    encoding: str = "utf-8"

    def paint(self, text: str, style: Style) -> str:
        return f"\x1b[{_ANSI[style]}m{text}\x1b[0m" if self.colour and style and text else text

    def safe(self, text: str) -> str:
        """Text as it will appear: what the screen cannot show is spelt out, never dropped."""
        if text.isascii() and text.isprintable():
            return text
        return visible(text).encode(self.encoding, "backslashreplace").decode(self.encoding)

    def pick(self, drawn: str, plain: str) -> str:
        return plain if self.ascii else drawn


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def pad(text: str, width: int, right: bool = False) -> str:
    room = " " * (width - width_of(text))
    return room + text if right else text + room


def wrap(text: str, width: int) -> list[str]:
    """Break at spaces only: a word that is too long overflows rather than be cut."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and width_of(lines[-1]) + 1 + width_of(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
