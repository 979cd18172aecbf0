"""Every name that a world uses must lead to a card, or a set, of the right kind."""

from collections.abc import Collection, Iterable, Mapping

from tide.archive import effects as fx
from tide.archive.reading import examples
from tide.archive.reading.effects import Use
from tide.archive.reading.written import Mention, WrittenWorld
from tide.archive.world import HazardTemplate, Template
from tide.source import Rule
from tide.source.values import quoted, suggestion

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
    examples.HAZARD
    + 'onCleared = { kind = "OfferBoon", setId = "gifts", offeredCount = 3, chooseCount = 1 }\n',
)
WRONG_CARD_KIND = Rule(
    "wrong-card-kind",
    "error",
    "A hazard where a player card belongs, or the reverse.",
    "The player's piles hold only player cards, and the world deck only hazards.",
    'starterDeck = [{ templateId = "Fog", count = 1 }]\n' + examples.HAZARD,
)
MISSING_THREAT = Rule(
    "missing-threat",
    "error",
    "A card adds the world's threat, and the world has none.",
    "The effect would do nothing, and the world would play easier than it is (REQ-TIDAL-21).",
    'onEndOfTurnPassive = { kind = "AddThreatToWorldDeck" }\n',
)

Catalog = Mapping[str, Template | None]

# Guessing at a slip is slow, and a file with this many has some other trouble.
_MOST_GUESSES = 50


def check_references(written: WrittenWorld, *, is_json: bool) -> None:
    catalog = written.templates()
    for entry in written.starter.entries if written.starter else []:
        _check_card(entry.card, catalog, "The starter deck", hazard=False)
    for number, act in enumerate(written.acts, 1):
        for entry in act.entries:
            _check_card(entry.card, catalog, f"Act {number}", hazard=True)
    for set_id, boons in written.sets().items():
        for boon in boons:
            _check_card(boon, catalog, f"The boon set {quoted(set_id)}", hazard=False)
    check_effects(written.uses, catalog, written.boon_sets | written.file_sets)
    if written.threat:
        user = "--threat" if written.threat.place is written.top else "The threat"
        _check_card(written.threat, catalog, user, hazard=True)
    else:
        _check_no_threat_is_needed(written, is_json)


def check_effects(uses: Iterable[Use], catalog: Catalog, sets: Collection[str]) -> None:
    for effect, _, _, fields in uses:
        if isinstance(effect, fx.AddsCard):
            card = Mention(effect.template, fields.place("template"))
            _check_card(card, catalog, fx.kind_of(effect), hazard=fx.is_world_pile(effect.dest))
        elif isinstance(effect, fx.OfferBoon) and effect.set_id not in sets:
            message = f"There is no boon set {quoted(effect.set_id)}."
            define = "List it under [boonSets] or, in JSON, add a file with that worldId."
            fields.report(UNKNOWN_SET, "setId", message, suggestion(effect.set_id, sets, define))


def _check_card(card: Mention, catalog: Catalog, user: str, *, hazard: bool) -> None:
    name, place = card
    if name not in catalog:
        guesses = catalog if len(place.problems) < _MOST_GUESSES else ()
        help = suggestion(name, guesses, "Define that card, or name another.")
        place.report(
            UNKNOWN_TEMPLATE, f"{user} names {quoted(name)}, and no card has that id.", help
        )
    elif catalog[name] and isinstance(catalog[name], HazardTemplate) != hazard:
        wanted, found = ("hazard", "player card") if hazard else ("player card", "hazard")
        message = f"{user} needs a {wanted}, and {quoted(name)} is a {found}."
        place.report(WRONG_CARD_KIND, message, f"Name a {wanted} here.")


def _check_no_threat_is_needed(written: WrittenWorld, is_json: bool) -> None:
    if use := written.first_use_of_threat():
        who = quoted(use.owner) if use.owner else "The passive"
        help = (
            "The game's files do not say which hazard that is: give --threat NAME."
            if is_json
            else 'Name a hazard at the top of the file: threat = "NAME".'
        )
        message = f"{who} adds the threat, and none is named."
        use.fields.report(MISSING_THREAT, "kind", message, help)
