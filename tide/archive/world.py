"""A card world as its designer wrote it: templates, decks, the threat and the passive."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from tide.archive.effects import Effect, ExileTopWorldCards, GainLight, Nothing, walk
from tide.archive.ways import Way, ways_to_play

Rarity = Literal["common", "uncommon", "rare", "legendary"]
Hook = Literal["onDiscarded", "onCleared", "onPartialClear", "onEndOfTurn"]
Trigger = Hook | Literal["played", "onEndOfTurnPassive"]

HAND_SIZE = 6
CONCEALED = "Concealed"
# Hidden is the earlier name of Obstructed.
_ONE_KEYWORD = frozenset({"Hidden", "Obstructed"})


def _tags(keywords: tuple[str, ...]) -> frozenset[str]:
    """The keywords without their numbers: "Slow:2" is Slow."""
    names = frozenset(keyword.partition(":")[0] for keyword in keywords)
    return names | _ONE_KEYWORD if names & _ONE_KEYWORD else names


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
    def tags(self) -> frozenset[str]:
        return _tags(self.keywords)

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
    can_exile: bool = True
    is_face_down: bool = False
    can_be_concealed: bool = True

    @cached_property
    def tags(self) -> frozenset[str]:
        return _tags(self.keywords)

    @cached_property
    def light_needed(self) -> float:
        """The least light in which the hazard is not concealed."""
        if not self.can_be_concealed:
            return 0
        named = (keyword.partition(":") for keyword in self.keywords)
        return next((float(number or 0) for name, _, number in named if name == CONCEALED), 0)

    @cached_property
    def face_down(self) -> "HazardTemplate":
        """All that shows of it while it is concealed."""
        keyword = f"{CONCEALED}:{self.light_needed:g}"
        return HazardTemplate(
            id=keyword if self.discardable else f"{keyword}, not discardable",
            name="Concealed hazard",
            cost=0,
            keywords=(keyword,),
            discardable=self.discardable,
            is_face_down=True,
        )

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


class RewardRule(NamedTuple):
    """How one reward is handed out, while its worth is measured.

    Forced, it is the only pick whenever it is offered. Otherwise it is never given: banned, it is
    struck from an offer, and forgone, the whole offer goes with it.
    """

    card: str
    kind: Literal["forced", "banned", "forgone"]


@dataclass(frozen=True)
class World:
    """A checked card world. Get one from `preset` or `load`.

    >>> from tide import archive
    >>> world = archive.preset()
    >>> world.id, len(world.acts), world.templates["Sprint"].energy_cost
    ('the-tidal-archive', 3, 1)
    """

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
    start_light: int = 0
    reward_rule: RewardRule | None = None
    # Internal: reads its files again with more keys set, for `tide.vary`.
    read_again: Callable[[Mapping[str, object]], "World"] | None = field(
        default=None, compare=False, repr=False
    )

    def effects(self) -> Iterator[tuple[Trigger, Effect]]:
        """Every effect of the passive and of the cards, at any depth."""
        whole: list[tuple[Trigger, Effect]] = [("onEndOfTurnPassive", self.passive)]
        for template in self.templates.values():
            if isinstance(template, PlayerTemplate):
                whole.append(("played", template.effect))
            else:
                whole += template.hooks.items()
        return ((trigger, part) for trigger, effect in whole for part in walk(effect))

    @cached_property
    def has_light(self) -> bool:
        return self.start_light > 0 or any(isinstance(e, GainLight) for _, e in self.effects())

    @cached_property
    def has_exile(self) -> bool:
        return any(isinstance(effect, ExileTopWorldCards) for _, effect in self.effects())

    @cached_property
    def concealable(self) -> tuple[HazardTemplate, ...]:
        templates = self.templates.values()
        return tuple(t for t in templates if isinstance(t, HazardTemplate) and t.light_needed > 0)

    def without_concealment(self) -> "World":
        """This world with Concealed as only a label, which is how tide 1.0 played every world."""
        labelled = {each.id: replace(each, can_be_concealed=False) for each in self.concealable}
        return replace(self, templates={**self.templates, **labelled})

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
