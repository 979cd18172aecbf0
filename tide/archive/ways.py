"""The ways to play a card, and what each asks the player to select."""

from bisect import bisect_right
from collections.abc import Sequence as Pile
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import comb, perm
from typing import TypeVar

from tide.archive.effects import (
    DealProgress,
    DealProgressAll,
    DealProgressScaled,
    DestroyCardInHand,
    DiscardThenDraw,
    Effect,
    ExileTopWorldCards,
    HookOnly,
    Modal,
    ReturnPlayerDiscardToTop,
    ReturnWorldCards,
    Sequence,
    steps_of,
    walk,
)

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Selection:
    """From `least` to `most` different cards out of a pile. If `ordered`, their order counts."""

    least: int
    most: int
    ordered: bool

    @property
    def sizes(self) -> range:
        return range(self.least, self.most + 1)

    def count(self, pile: int) -> int:
        """How many selections a pile of this size allows."""
        return _running_totals(self.least, self.most, self.ordered, pile)[-1]

    def totals(self, pile: int) -> tuple[int, ...]:
        """How many selections are smaller than each size in turn, and last how many there are."""
        return _running_totals(self.least, self.most, self.ordered, pile)

    def numbered(self, index: int, pile: Pile[T]) -> tuple[T, ...]:
        """Selection number `index`, the smallest coming first, found without listing any other."""
        totals = self.totals(len(pile))
        size = self.least + bisect_right(totals, index) - 1
        index -= totals[size - self.least]
        left, chosen = list(pile), []
        for still_to_choose in reversed(range(size)):
            if self.ordered:
                place, index = divmod(index, perm(len(left) - 1, still_to_choose))
            else:
                place = 0
                while index >= (with_the_first := comb(len(left) - 1, still_to_choose)):
                    index -= with_the_first
                    del left[0]
            chosen.append(left.pop(place))
        return tuple(chosen)


@lru_cache(maxsize=1024)
def _running_totals(least: int, most: int, ordered: bool, pile: int) -> tuple[int, ...]:
    count = perm if ordered else comb
    return (0, *accumulate(count(pile, size) for size in range(least, min(most, pile) + 1)))


@dataclass(frozen=True, slots=True)
class Way:
    """One branch of a card, or the whole of a card that has none (`choice` is then None).

    All steps share one set of selections, so each demand here is the strictest of theirs.
    `has_condition` marks an `opening` that needs something to work on.
    """

    choice: int | None
    steps: tuple[Effect, ...]
    opening: Effect
    has_condition: bool
    hits: tuple[DealProgress | DealProgressAll, ...]
    scaled_hits: tuple[DealProgressScaled, ...]
    needs_target: bool
    target_tags: frozenset[str]
    needs_discard: bool
    returns: Selection | None
    recalls: Selection | None
    destroys: Selection | None

    def progress_against(self, tags: frozenset[str]) -> int:
        """Less that of `scaled_hits`, which depends on the hand."""
        progress = 0
        for hit in self.hits:
            progress += hit.against(tags)
        return progress


def ways_to_play(effect: Effect) -> tuple[Way, ...]:
    if _is_hook_only(effect):
        return ()
    widths = [len(part.branches) for part in walk(effect) if isinstance(part, Modal)]
    ways = (_way(effect, choice) for choice in (range(max(widths)) if widths else [None]))
    return tuple(way for way in ways if _is_possible(way))


def _is_hook_only(effect: Effect) -> bool:
    match effect:
        case Sequence(steps):
            return any(_is_hook_only(first) for first in steps[:1])
        case Modal(branches):
            return all(_is_hook_only(branch) for branch in branches)
    return isinstance(effect, HookOnly)


def _is_possible(way: Way) -> bool:
    if any(isinstance(step, Modal) for step in way.steps):
        return False  # Some Modal has no branch for this choice.
    return all(wanted.sizes for wanted in (way.returns, way.recalls, way.destroys) if wanted)


def _way(effect: Effect, choice: int | None) -> Way:
    steps = tuple(steps_of(effect, choice or 0))
    hits = [step for step in steps if isinstance(step, DealProgress)]
    returns = [step for step in steps if isinstance(step, ReturnWorldCards)]
    recalls = [step for step in steps if isinstance(step, ReturnPlayerDiscardToTop)]
    destroys = [step for step in steps if isinstance(step, DestroyCardInHand)]
    scaled_hits = tuple(step for step in steps if isinstance(step, DealProgressScaled))
    opening = _opening(effect, choice or 0)
    return Way(
        choice=choice,
        steps=steps,
        opening=opening,
        has_condition=isinstance(opening, DealProgressAll | ExileTopWorldCards),
        hits=tuple(step for step in steps if isinstance(step, DealProgress | DealProgressAll)),
        scaled_hits=scaled_hits,
        needs_target=bool(hits or scaled_hits),
        target_tags=frozenset(hit.bonus.tag for hit in hits if hit.bonus and hit.base == 0),
        needs_discard=any(isinstance(step, DiscardThenDraw) for step in steps),
        returns=_strictest(returns, ordered=False),
        recalls=_strictest(recalls, ordered=True),
        destroys=_strictest(destroys, ordered=False),
    )


def _opening(effect: Effect, choice: int) -> Effect:
    match effect:
        case Sequence(steps) if steps:
            return _opening(steps[0], choice)
        case Modal(branches) if choice < len(branches):
            return _opening(branches[choice], choice)
    return effect


def _strictest(
    steps: Pile[ReturnWorldCards | ReturnPlayerDiscardToTop | DestroyCardInHand], *, ordered: bool
) -> Selection | None:
    if not steps:
        return None
    return Selection(max(step.min for step in steps), min(step.max for step in steps), ordered)
