"""The lint rules of a card world. Each example is the part of a world that breaks its rule."""

from tide.source import Rule
from tide.source.rules import DUPLICATE_ID, FORM_RULES, JSON_SYNTAX

__all__ = ["RULES"]

_HAZARD = '[cardTemplates.Fog]\nkind = "world"\n'
_CARD = '[cardTemplates.Lamp]\nkind = "player"\n'
_ACT = "[[deckComposition.acts]]\n"
_FOG_ACT = _ACT + 'cards = [{ templateId = "Fog", count = 1 }]\n'

REDEFINED_SHARED_CARD = Rule(
    "redefined-shared-card",
    "error",
    "A world defines a card that all worlds share.",
    "The game has one copy of each shared card, and refuses a second (REQ-TIDAL-6).",
    '[cardTemplates.Panic]\nkind = "player"\n',
)
MISSING_HOOK = Rule(
    "missing-hook",
    "error",
    "A hazard leaves out one of its four hooks.",
    "The game runs every hook, so an unused one must say None (REQ-TIDAL-36).",
    _HAZARD + 'onCleared = { kind = "None" }\n',
)
UNKNOWN_KEYWORD = Rule(
    "unknown-keyword",
    "error",
    "A keyword that the game does not have.",
    "No progress bonus would ever match it (REQ-TIDAL-22).",
    _HAZARD + 'keywords = ["Sloww"]\n',
)
UNKNOWN_EFFECT = Rule(
    "unknown-effect",
    "error",
    "A kind of effect that the game does not have.",
    "The game could not run the card (REQ-TIDAL-19).",
    _CARD + 'effect = { kind = "Heel", amount = 2 }\n',
)
UNKNOWN_TEMPLATE = Rule(
    "unknown-template",
    "error",
    "A deck, an effect, a boon set or the threat names a card that is not defined.",
    "The game would fail when it came to make that card.",
    'starterDeck = [{ templateId = "Lamp", count = 2 }]\n',
)
UNKNOWN_SET = Rule(
    "unknown-set",
    "error",
    "OfferBoon names a boon set that is not defined.",
    "The game would offer nothing, and say nothing.",
    _HAZARD
    + 'onCleared = { kind = "OfferBoon", setId = "gifts", offeredCount = 3, chooseCount = 1 }\n',
)
STALE_NAME = Rule(
    "stale-name",
    "error",
    "The old keyword Hidden, or the old effect AddWorldCardToTop.",
    "The game no longer knows these names (REQ-TIDAL-20 and 22).",
    _HAZARD + 'keywords = ["Hidden"]\n',
)
WRONG_CARD_KIND = Rule(
    "wrong-card-kind",
    "error",
    "A hazard where a player card belongs, or the reverse.",
    "The player's piles hold only player cards, and the world deck only hazards.",
    'starterDeck = [{ templateId = "Fog", count = 1 }]\n' + _HAZARD,
)
MISSING_THREAT = Rule(
    "missing-threat",
    "error",
    "A card adds the world's threat, and the world has none.",
    "The effect would do nothing, and the world would play easier than it is (REQ-TIDAL-21).",
    'onEndOfTurnPassive = { kind = "AddThreatToWorldDeck" }\n',
)
ACT_COUNT = Rule(
    "act-count",
    "error",
    "The world deck does not have exactly three acts, each with cards.",
    "A world is told in three acts (REQ-TIDAL-38).",
    _FOG_ACT,
)
WALKER_CLOSER = Rule(
    "walker-closer",
    "error",
    "The last act does not close on the deck's one and only Walker.",
    "The way out of every world leads past one Walker (REQ-TIDAL-40).",
    _FOG_ACT,
)
NO_CHEAP_DISCARD = Rule(
    "no-cheap-discard",
    "error",
    "No hazard of the first act can be discarded for 1 hp or less, with no snatch.",
    "Before any reward appears, a player needs a safe way to make room (REQ-TIDAL-37).",
    _FOG_ACT + _HAZARD + 'onDiscarded = { kind = "Damage", amount = 3 }\n',
)
MISSING_ASSET = Rule(
    "missing-asset",
    "error",
    "An asset key has no image in the folder given by --assets.",
    "The game would fall back to the starter's art (REQ-TIDAL-56).",
    '[assets]\nbackdropKey = "no-such-image"\n',
)
INERT_ON_HOOK = Rule(
    "inert-on-hook",
    "warning",
    "ReturnWorldCards, or another effect that needs a selection, is on a hook or the passive.",
    "Only a played card asks the player to select, so this does nothing (REQ-TIDAL-19).",
    _HAZARD + 'onCleared = { kind = "ReturnWorldCards", min = 1, max = 1 }\n',
)
INERT_BRACE = Rule(
    "inert-brace",
    "warning",
    "A card gives Brace, and no card that comes into play has ForceDestroy.",
    "Brace stops snatches and nothing else, so it does nothing here (REQ-TIDAL-26).",
    _CARD + 'effect = { kind = "Brace", amount = 1 }\n',
)
FOREIGN_KEYWORD = Rule(
    "foreign-keyword",
    "warning",
    "The keyword Spore or Concealed.",
    "Each belongs to another world, whose rules are not played here (REQ-TIDAL-22).",
    _HAZARD + 'keywords = ["Spore"]\n',
)
DECK_POLLUTION = Rule(
    "deck-pollution",
    "warning",
    "A hazard adds to the player's deck other than when it is cleared.",
    "This world presses on the order of cards, and adds no junk (REQ-TIDAL-41).",
    _HAZARD + 'onEndOfTurn = { kind = "GainCard", template = "Panic" }\n',
)
UNPLAYABLE_CARD = Rule(
    "unplayable-card",
    "warning",
    "A player card that can never be played.",
    "It would only take up room in the hand.",
    _CARD + 'effect = { kind = "RecallPlayerDiscard" }\n',
)
SKIPPED_FILE = Rule(
    "skipped-file",
    "warning",
    "A JSON file in a world's folder that holds no part of a world.",
    "If it was meant to, its cards are missing from every result.",
    '{"name": "notes"}\n',
)

RULES = {
    rule.name: rule
    for rule in (
        JSON_SYNTAX,
        DUPLICATE_ID,
        REDEFINED_SHARED_CARD,
        MISSING_HOOK,
        UNKNOWN_KEYWORD,
        UNKNOWN_EFFECT,
        UNKNOWN_TEMPLATE,
        UNKNOWN_SET,
        STALE_NAME,
        WRONG_CARD_KIND,
        MISSING_THREAT,
        ACT_COUNT,
        WALKER_CLOSER,
        NO_CHEAP_DISCARD,
        MISSING_ASSET,
        INERT_ON_HOOK,
        INERT_BRACE,
        FOREIGN_KEYWORD,
        DECK_POLLUTION,
        UNPLAYABLE_CARD,
        SKIPPED_FILE,
    )
}


RULES_IN_FORCE = {rule.name: rule for rule in FORM_RULES} | RULES
