"""Every name that a world uses must lead to a card, or a set, of the right kind."""

from collections.abc import Collection, Iterable, Mapping

from tide.archive import effects as fx
from tide.archive.reading.draft import Draft, Mention
from tide.archive.reading.effects import Use
from tide.archive.rules import MISSING_THREAT, UNKNOWN_SET, UNKNOWN_TEMPLATE, WRONG_CARD_KIND
from tide.archive.world import HazardTemplate, Template
from tide.source.values import quoted, suggestion

Catalog = Mapping[str, Template | None]

# Guessing at a slip is slow, and a file with this many has some other trouble.
_MOST_GUESSES = 50


def check_references(draft: Draft, *, is_json: bool) -> None:
    catalog = draft.templates()
    for entry in draft.starter.entries if draft.starter else []:
        _check_card(entry.card, catalog, "The starter deck", hazard=False)
    for number, act in enumerate(draft.acts, 1):
        for entry in act.entries:
            _check_card(entry.card, catalog, f"Act {number}", hazard=True)
    for set_id, boons in draft.sets().items():
        for boon in boons:
            _check_card(boon, catalog, f"The boon set {quoted(set_id)}", hazard=False)
    check_effects(draft.uses, catalog, draft.boon_sets | draft.file_sets)
    if draft.threat:
        user = "--threat" if draft.threat.place is draft.top else "The threat"
        _check_card(draft.threat, catalog, user, hazard=True)
    else:
        _check_no_threat_is_needed(draft, is_json)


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


def _check_no_threat_is_needed(draft: Draft, is_json: bool) -> None:
    for effect, owner, _, fields in draft.live_uses():
        if isinstance(effect, fx.AddThreatToWorldDeck):
            who = quoted(owner) if owner else "The passive"
            help = (
                "The game's files do not say which hazard that is: give --threat NAME."
                if is_json
                else 'Name a hazard at the top of the file: threat = "NAME".'
            )
            fields.report(
                MISSING_THREAT, "kind", f"{who} adds the threat, and none is named.", help
            )
            return
