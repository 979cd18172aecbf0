"""What a card can do: one record for each `kind` of effect, with the game's own fields."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

RecallPolicy = Literal["latest", "random", "lowestCost", "highestCost", "panicFirst"]
Destination = Literal["playerDiscard", "playerDrawTop", "worldDrawTop", "worldDraw"]

# The one card that the rules know by name: `panicFirst` looks for it.
PANIC = "Panic"


@dataclass(frozen=True)
class Nothing:
    """The kind "None"."""


@dataclass(frozen=True)
class Bonus:
    tag: str
    amount: int


@dataclass(frozen=True)
class KeywordInHand:
    """What a scaled effect counts: the cards in hand, of both kinds, that carry the keyword."""

    keyword: str


@dataclass(frozen=True)
class _Progress:
    base: int
    bonus: Bonus | None = None

    def against(self, tags: frozenset[str]) -> int:
        if self.bonus and self.bonus.tag in tags:
            return self.base + self.bonus.amount
        return self.base


@dataclass(frozen=True)
class DealProgress(_Progress):
    pass


@dataclass(frozen=True)
class DealProgressAll(_Progress):
    pass


@dataclass(frozen=True)
class _Scaled:
    base: int
    amount: int
    per: KeywordInHand

    def given(self, tags_in_hand: Iterable[frozenset[str]]) -> int:
        return self.base + self.amount * sum(self.per.keyword in tags for tags in tags_in_hand)


@dataclass(frozen=True)
class DealProgressScaled(_Scaled):
    pass


@dataclass(frozen=True)
class DamageScaled(_Scaled):
    pass


@dataclass(frozen=True)
class GainLight:
    amount: int


@dataclass(frozen=True)
class DestroyCardInHand:
    min: int
    max: int


@dataclass(frozen=True)
class ExileTopWorldCards:
    amount: int


@dataclass(frozen=True)
class Draw:
    player: int = 0
    world: int = 0


@dataclass(frozen=True)
class DiscardThenDraw:
    player: int


@dataclass(frozen=True)
class ReturnWorldCards:
    min: int
    max: int


@dataclass(frozen=True)
class ReturnPlayerDiscardToTop:
    min: int
    max: int


@dataclass(frozen=True)
class RecallPlayerDiscard:
    count: int = 1
    policy: RecallPolicy = "latest"


@dataclass(frozen=True)
class Damage:
    amount: int


@dataclass(frozen=True)
class Heal:
    amount: int


@dataclass(frozen=True)
class GainEnergy:
    amount: int


@dataclass(frozen=True)
class Brace:
    amount: int


@dataclass(frozen=True)
class ForceDestroy:
    amount: int


@dataclass(frozen=True)
class AddCard:
    template: str
    dest: Destination


@dataclass(frozen=True)
class GainCard:
    template: str

    @property
    def dest(self) -> Destination:
        return "playerDiscard"


@dataclass(frozen=True)
class AddPlayerCardToTop:
    template: str

    @property
    def dest(self) -> Destination:
        return "playerDrawTop"


@dataclass(frozen=True)
class AddWorldCardToDeck:
    template: str
    b_top: bool = False

    @property
    def dest(self) -> Destination:
        return "worldDrawTop" if self.b_top else "worldDraw"


@dataclass(frozen=True)
class AddThreatToWorldDeck:
    pass


@dataclass(frozen=True)
class OfferBoon:
    set_id: str
    offered_count: int
    choose_count: int
    set_name: str = ""
    b_to_discard: bool = False


@dataclass(frozen=True)
class DestroySelf:
    pass


@dataclass(frozen=True)
class SurviveWorld:
    pass


@dataclass(frozen=True)
class Modal:
    branches: tuple[Effect, ...]


@dataclass(frozen=True)
class Sequence:
    steps: tuple[Effect, ...]


AddsCard = AddCard | GainCard | AddPlayerCardToTop | AddWorldCardToDeck

# The effects that read what the player selects. A hook selects nothing, so they are inert there.
Selecting = (
    DealProgress
    | DealProgressScaled
    | DiscardThenDraw
    | DestroyCardInHand
    | ReturnWorldCards
    | ReturnPlayerDiscardToTop
)

# A card that opens with one of these cannot be played.
HookOnly = (
    RecallPlayerDiscard
    | ForceDestroy
    | GainCard
    | AddPlayerCardToTop
    | OfferBoon
    | DestroySelf
    | SurviveWorld
)

Effect = (
    Nothing
    | Selecting
    | DealProgressAll
    | Draw
    | ExileTopWorldCards
    | RecallPlayerDiscard
    | Damage
    | DamageScaled
    | GainLight
    | Heal
    | GainEnergy
    | Brace
    | ForceDestroy
    | AddsCard
    | AddThreatToWorldDeck
    | OfferBoon
    | DestroySelf
    | SurviveWorld
    | Modal
    | Sequence
)

KINDS: dict[str, type[Effect]] = {
    "None" if record is Nothing else record.__name__: record for record in get_args(Effect)
}


def game_name(field: str) -> str:
    """The game's spelling of one of our fields: `b_top` is `bTop`."""
    first, *rest = field.split("_")
    return first + "".join(word.title() for word in rest)


def kind_of(effect: Effect | KeywordInHand) -> str:
    return "None" if isinstance(effect, Nothing) else type(effect).__name__


def is_world_pile(dest: Destination) -> bool:
    return dest in ("worldDraw", "worldDrawTop")


def damage(steps: Iterable[Effect]) -> int:
    """The hp that an effect takes. A scaled step is taken to count one card."""
    return sum(
        step.amount if isinstance(step, Damage) else step.base + step.amount
        for step in steps
        if isinstance(step, Damage | DamageScaled)
    )


def hook_steps(hook: Effect) -> tuple[Effect, ...]:
    """The steps that do something when an effect runs as a hook."""
    return tuple(step for step in steps_of(hook) if not isinstance(step, Selecting))


def parts(effect: Effect) -> tuple[Effect, ...]:
    """The steps or branches directly inside an effect."""
    match effect:
        case Sequence(steps):
            return steps
        case Modal(branches):
            return branches
    return ()


def walk(effect: Effect) -> Iterator[Effect]:
    """An effect and everything inside it, at any depth."""
    yield effect
    for part in parts(effect):
        yield from walk(part)


def steps_of(effect: Effect, choice: int = 0) -> Iterator[Effect]:
    """The plain steps that run, in order, when every Modal takes branch `choice`.

    A Modal that has no such branch is yielded as it is.
    """
    match effect:
        case Sequence(steps):
            for step in steps:
                yield from steps_of(step, choice)
        case Modal(branches) if choice < len(branches):
            yield from steps_of(branches[choice], choice)
        case Nothing():
            return
        case _:
            yield effect
