"""The game's keywords, as a card carries them or an effect looks for them, and its old names."""

import re

from tide.archive.reading import examples
from tide.common.wording import listed
from tide.source import Rule
from tide.source.section import Place
from tide.source.values import likely_slip, quoted

UNKNOWN_KEYWORD = Rule(
    "unknown-keyword",
    "error",
    "A keyword that the game does not have.",
    "No progress bonus would ever match it (REQ-TIDAL-22).",
    examples.HAZARD + 'keywords = ["Sloww"]\n',
)
STALE_NAME = Rule(
    "stale-name",
    "error",
    "The old effect AddWorldCardToTop or, in the Tidal Archive, the old keyword Hidden.",
    "The game no longer knows these names (REQ-TIDAL-20 and 22).",
    examples.TIDAL + examples.HAZARD + 'keywords = ["Hidden"]\n',
)

_KEYWORDS = ("Obstructed", "Creature", "Slow", "Spore", "Concealed", "Hidden")
_NUMBERED = re.compile(r"(.+):-?[0-9]+(?:\.[0-9]+)?")


def check_card_keyword(keyword: str, place: Place) -> None:
    """On a card, a keyword may carry a number: "Concealed:2"."""
    numbered = _NUMBERED.fullmatch(keyword)
    check_keyword(numbered[1] if numbered else keyword, place)


def check_keyword(name: str, place: Place) -> None:
    if name not in _KEYWORDS:
        help = likely_slip(name, _KEYWORDS) or f"Use {listed(_KEYWORDS[:-1], 'or')}."
        place.report(UNKNOWN_KEYWORD, f"There is no keyword {quoted(name)}.", help)


def check_for_old_keyword(name: str, place: Place) -> None:
    if name == "Hidden":
        place.report(STALE_NAME, 'The keyword "Hidden" was renamed.', 'Write "Obstructed".')


def is_old_effect(kind: str, place: Place) -> bool:
    """If it is, that is reported."""
    if kind != "AddWorldCardToTop":
        return False
    message = 'The effect "AddWorldCardToTop" was replaced.'
    place.report(STALE_NAME, message, 'Write "AddWorldCardToDeck", with bTop true.')
    return True
