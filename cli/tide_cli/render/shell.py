"""Commands to paste, into a POSIX shell or into PowerShell."""

import os
import re
import shlex
from collections.abc import Iterable


def command_line(words: Iterable[object]) -> str:
    """A command on one line, since the two shells continue a line differently."""
    return " ".join(_quoted(str(word)) for word in words)


def _quoted(word: str) -> str:
    # PowerShell drops a bare @N, splits at a comma, and takes curly quotes for straight ones.
    if re.fullmatch(r"(?!-[^-].*[.:])[\w+=:./-]+", word, re.ASCII):
        return word
    if not re.search("['‘’‚‛]", word):
        return f"'{word}'"
    if not re.search(r'["$`\\!“”„]', word):
        return f'"{word}"'
    # No spelling suits both, so take this machine's.
    if os.name == "nt":
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return shlex.quote(word)
