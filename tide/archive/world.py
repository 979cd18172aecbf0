"""A card world as its designer wrote it: templates, decks, the threat and the passive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from tide.archive.effects import Effect, Nothing
from tide.archive.ways import Way, ways_to_play

Rarity = Literal["common", "uncommon", "rare", "legendary"]
Hook = Literal["onDiscarded", "onCleared", "onPartialClear", "onEndOfTurn"]


@dataclass(frozen=True)
class PlayerTemplate:
    id: str
    name: str
    effect: Effect
    energy_cost: int = 0
    exhaust: bool = False
    rarity: Rarity = "common"
    keywords: tuple[str, ...] = ()

    @cached_property
    def ways(self) -> tuple[Way, ...]:
        return ways_to_play(self.effect)

    @cached_property
    def steps(self) -> dict[int | None, tuple[Effect, ...]]:
        """The plain steps that run for each choice."""
        return {way.choice: way.steps for way in self.ways}


@dataclass(frozen=True)
class HazardTemplate:
    id: str
    name: str
    cost: int
    keywords: tuple[str, ...] = ()
    discardable: bool = True
    on_discarded: Effect = field(default_factory=Nothing)
    on_cleared: Effect = field(default_factory=Nothing)
    on_partial_clear: Effect = field(default_factory=Nothing)
    on_end_of_turn: Effect = field(default_factory=Nothing)

    @cached_property
    def tags(self) -> frozenset[str]:
        """The keywords without their numbers: "Slow:2" is Slow."""
        return frozenset(keyword.partition(":")[0] for keyword in self.keywords)

    @property
    def hooks(self) -> dict[Hook, Effect]:
        return {
            "onDiscarded": self.on_discarded,
            "onCleared": self.on_cleared,
            "onPartialClear": self.on_partial_clear,
            "onEndOfTurn": self.on_end_of_turn,
        }


Template = PlayerTemplate | HazardTemplate


class Copies(NamedTuple):
    template_id: str
    copies: int


class Act(NamedTuple):
    cards: tuple[Copies, ...]
    name: str = ""


class Display(NamedTuple):
    """The words that introduce a world to its player."""

    name: str = ""
    tagline: str = ""
    story: str = ""
    help: tuple[str, ...] = ()


@dataclass(frozen=True)
class World:
    id: str
    templates: Mapping[str, Template]
    starter_deck: tuple[Copies, ...]
    acts: tuple[Act, ...]
    boon_sets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    threat: str | None = None
    passive: Effect = field(default_factory=Nothing)
    display: Display = field(default_factory=Display)
    theme: Mapping[str, str] = field(default_factory=dict)
    assets: Mapping[str, str] = field(default_factory=dict)

    def player_template(self, template_id: str) -> PlayerTemplate:
        template = self.templates[template_id]
        if not isinstance(template, PlayerTemplate):
            raise TypeError(f"{template_id} is a hazard, not a player card")
        return template

    def hazard_template(self, template_id: str) -> HazardTemplate:
        template = self.templates[template_id]
        if not isinstance(template, HazardTemplate):
            raise TypeError(f"{template_id} is a player card, not a hazard")
        return template

    def name_of(self, template_id: str) -> str:
        template = self.templates.get(template_id)
        return template.name if template else template_id
