"""A card's table to its template."""

from functools import partial
from typing import cast, get_args

from tide.archive.reading import examples
from tide.archive.reading.effects import Use, read_effect
from tide.archive.reading.fields import read_amount
from tide.archive.reading.keywords import check_card_keyword
from tide.archive.world import HazardTemplate, Hook, PlayerTemplate, Rarity, Template
from tide.source import Rule
from tide.source.section import Fields
from tide.source.values import quoted, read_choice, read_flag, read_name

MISSING_HOOK = Rule(
    "missing-hook",
    "error",
    "A hazard leaves out one of its four hooks.",
    "The game runs every hook, so an unused one must say None (REQ-TIDAL-36).",
    examples.HAZARD + 'onCleared = { kind = "None" }\n',
)

_HOOKS: tuple[Hook, ...] = get_args(Hook)
_COMMON_KEYS = ("kind", "name", "keywords", "rarity", "insetKey")
_PLAYER_KEYS = (*_COMMON_KEYS, "effect", "energyCost", "exhaust")
_HAZARD_KEYS = (*_COMMON_KEYS, "cost", "discardable", *_HOOKS, "canExile", "fx")


def read_template(template_id: str, card: Fields, uses: list[Use]) -> Template | None:
    """None if the card's kind is not known. Other faults are reported, and read as defaults."""
    card.need("kind")
    match card.get("kind", partial(read_choice, choices=("player", "world")), None):
        case "player":
            return _read_player_card(template_id, card, uses)
        case "world":
            return _read_hazard(template_id, card, uses)
    return None


def _read_player_card(template_id: str, card: Fields, uses: list[Use]) -> PlayerTemplate:
    card.allow(_PLAYER_KEYS, spellings={"cost": "energyCost", "energy": "energyCost"})
    card.need("name", "effect")
    return PlayerTemplate(
        id=template_id,
        name=card.get("name", read_name, template_id),
        effect=read_effect(card, "effect", template_id, "played", uses),
        energy_cost=card.get("energyCost", read_amount, 0),
        exhaust=card.get("exhaust", read_flag, False),
        rarity=_read_rarity(card),
        keywords=_read_keywords(card),
    )


def _read_hazard(template_id: str, card: Fields, uses: list[Use]) -> HazardTemplate:
    card.allow(_HAZARD_KEYS)
    card.need("name", "cost", "keywords", "discardable")
    _read_rarity(card)
    for hook in filter(card.lacks, _HOOKS):
        message = f"{quoted(template_id)} has no {hook}."
        help = f'Add {hook}. If it should do nothing, give it the kind "None".'
        card.place().report(MISSING_HOOK, message, help, on_key=True)
    hooks = {hook: read_effect(card, hook, template_id, hook, uses) for hook in _HOOKS}
    return HazardTemplate(
        id=template_id,
        name=card.get("name", read_name, template_id),
        cost=card.get("cost", read_amount, 0),
        keywords=_read_keywords(card),
        discardable=card.get("discardable", read_flag, True),
        on_discarded=hooks["onDiscarded"],
        on_cleared=hooks["onCleared"],
        on_partial_clear=hooks["onPartialClear"],
        on_end_of_turn=hooks["onEndOfTurn"],
        can_exile=card.data.get("canExile") is not False,
    )


def _read_rarity(card: Fields) -> Rarity:
    return cast(
        Rarity, card.get("rarity", partial(read_choice, choices=get_args(Rarity)), "common")
    )


def _read_keywords(card: Fields) -> tuple[str, ...]:
    keywords = card.items("keywords", read_name, limit=20)
    if "keywords" not in card.unusable:
        for place, keyword in enumerate(keywords):
            check_card_keyword(keyword, card.place("keywords", place))
    return tuple(keywords)
