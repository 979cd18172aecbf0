"""The game's keywords, as a card carries them or a progress bonus looks for them."""

import re

from tide.archive.reading.fields import Place
from tide.archive.rules import FOREIGN_KEYWORD, STALE_NAME, UNKNOWN_KEYWORD
from tide.common.wording import listed
from tide.source.values import quoted, suggestion

_OURS = ("Obstructed", "Creature", "Slow")
_FOREIGN = {"Spore": "Overgrown", "Concealed": "Fog"}
_NUMBERED = re.compile(r"(.+):-?[0-9]+(?:\.[0-9]+)?")


def check_card_keyword(keyword: str, place: Place) -> None:
    """On a card, a keyword may carry a number: "Slow:2"."""
    numbered = _NUMBERED.fullmatch(keyword)
    check_keyword(numbered[1] if numbered else keyword, place)


def check_keyword(name: str, place: Place) -> None:
    use_ours = f"Use {listed(_OURS, 'or')}."
    if name == "Hidden":
        place.report(STALE_NAME, 'The keyword "Hidden" was renamed.', 'Write "Obstructed".')
    elif name in _FOREIGN:
        message = f"The keyword {quoted(name)} belongs to the {_FOREIGN[name]} world."
        place.report(FOREIGN_KEYWORD, message, use_ours)
    elif name not in _OURS:
        message = f"There is no keyword {quoted(name)}."
        place.report(UNKNOWN_KEYWORD, message, suggestion(name, _OURS, use_ours))
