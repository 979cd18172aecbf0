"""A world as its files give it, faults and all, and the check that each name leads somewhere."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tide.archive import effects as fx
from tide.archive.reading import examples
from tide.archive.reading.cards import Use
from tide.archive.reading.shipped import PRESET
from tide.archive.world import Act, Copies, Display, HazardTemplate, Template, World
from tide.source import Rule
from tide.source.section import Fields, Place
from tide.source.values import quoted, suggestion


class Mention(NamedTuple):
    """A name, where it stands."""

    name: str
    place: Place


class Entry(NamedTuple):
    """A line of a deck."""

    card: Mention
    copies: int


class Deck(NamedTuple):
    """A deck as written. `whole` is false if some line of it could not be read."""

    name: str
    entries: list[Entry]
    place: Place
    whole: bool


class Definition(NamedTuple):
    """A card as written. `template` is None if not even the card's kind could be read."""

    template: Template | None
    fields: Fields
    path: str
    in_world: bool


@dataclass
class WrittenWorld:
    top: Place
    id: str = ""
    start_light: int | None = None
    # The files that this world shares with its neighbours, which are not its to change.
    shared_paths: frozenset[str] = frozenset()
    cards: dict[str, Definition] = field(default_factory=dict)
    uses: list[Use] = field(default_factory=list)
    starter: Deck | None = None
    acts: list[Deck] = field(default_factory=list)
    acts_place: Place | None = None
    boon_sets: dict[str, list[Mention]] = field(default_factory=dict)
    file_sets: dict[str, list[Mention]] = field(default_factory=dict)
    threat: Mention | None = None
    passive: fx.Effect = field(default_factory=fx.Nothing)
    display: Display = field(default_factory=Display)
    theme: dict[str, str] = field(default_factory=dict)
    assets: dict[str, Mention] = field(default_factory=dict)

    def templates(self) -> dict[str, Template | None]:
        return {name: card.template for name, card in self.cards.items()}

    def entries(self) -> list[Entry]:
        decks = [self.starter, *self.acts] if self.starter else self.acts
        return [entry for deck in decks for entry in deck.entries]

    def sets(self) -> dict[str, list[Mention]]:
        """Any of the game's files could be a boon set. It is one if an effect offers it."""
        offered = {use.effect.set_id for use in self.uses if isinstance(use.effect, fx.OfferBoon)}
        return {
            name: cards for name, cards in self.file_sets.items() if name in offered
        } | self.boon_sets

    def live_uses(self) -> list[Use]:
        """The effects of the passive, and of the cards that can come into play."""
        by_owner: dict[str | None, list[Use]] = {}
        for use in self.uses:
            by_owner.setdefault(use.owner, []).append(use)
        sets = self.sets()
        waiting: list[str | None] = [entry.card.name for entry in self.entries() if entry.copies]
        waiting.append(None)
        live = []
        for owner in waiting:
            for use in by_owner.pop(owner, []):
                live.append(use)
                waiting += self._brought_by(use.effect, sets)
        return live

    def first_use_of_threat(self) -> Use | None:
        uses = (use for use in self.live_uses() if isinstance(use.effect, fx.AddThreatToWorldDeck))
        return next(uses, None)

    def _brought_by(self, effect: fx.Effect, sets: dict[str, list[Mention]]) -> Iterator[str]:
        if isinstance(effect, fx.AddsCard):
            yield effect.template
        elif isinstance(effect, fx.AddThreatToWorldDeck) and self.threat:
            yield self.threat.name
        elif isinstance(effect, fx.OfferBoon):
            yield from (boon.name for boon in sets.pop(effect.set_id, []))

    def _mentions_light(self) -> bool:
        gains = (isinstance(use.effect, fx.GainLight) for use in self.uses)
        return self.start_light is not None or any(gains)

    def world(self) -> World:
        """The playable world, for one in which no error was found."""
        world = World(
            id=self.id,
            templates={name: card.template for name, card in self.cards.items() if card.template},
            starter_deck=_copies(self.starter) if self.starter else (),
            start_light=self.start_light or 0,
            acts=tuple(Act(_copies(act), act.name) for act in self.acts),
            boon_sets={name: tuple(b.name for b in boons) for name, boons in self.sets().items()},
            threat=self.threat.name if self.threat else None,
            passive=self.passive,
            display=self.display,
            theme=self.theme,
            assets={role: key.name for role, key in self.assets.items()},
        )
        if self.id == PRESET and not self._mentions_light():
            return world.without_concealment()
        return world


def _copies(deck: Deck) -> tuple[Copies, ...]:
    return tuple(Copies(entry.card.name, entry.copies) for entry in deck.entries)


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
