"""A world as its files give it, faults and all, with the place of each part."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tide.archive import effects as fx
from tide.archive.reading.effects import Use
from tide.archive.reading.shipped import PRESET
from tide.archive.world import Act, Copies, Display, Template, World
from tide.source.section import Fields, Place


class Mention(NamedTuple):
    """A name, where it stands."""

    name: str
    place: Place


class Entry(NamedTuple):
    """A line of a deck."""

    card: Mention
    copies: int


class Deck(NamedTuple):
    """`whole` is false if some line of it could not be read."""

    name: str
    entries: list[Entry]
    place: Place
    whole: bool


class Definition(NamedTuple):
    """`template` is None if not even the card's kind could be read."""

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
        """Only if no error was found in it."""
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
