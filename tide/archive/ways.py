"""The ways to play a card, and what each asks the player to select."""

from typing import NamedTuple

from tide.archive.effects import (
    DealProgress,
    DiscardThenDraw,
    Effect,
    HookOnly,
    Modal,
    ReturnPlayerDiscardToTop,
    ReturnWorldCards,
    Sequence,
    steps_of,
    walk,
)


class Way(NamedTuple):
    """One branch of a card, or the whole of a card that has none (`choice` is then None).

    All steps share one set of selections, so each demand here is the strictest of theirs.
    `returns` and `recalls` hold the numbers of cards that may be selected.
    """

    choice: int | None
    steps: tuple[Effect, ...]
    hits: tuple[DealProgress, ...]
    needs_target: bool
    target_tags: frozenset[str]
    needs_discard: bool
    returns: range
    recalls: range
    may_return: bool
    may_recall: bool

    def progress_against(self, tags: frozenset[str]) -> int:
        return sum([hit.against(tags) for hit in self.hits])


SELECTS_NONE = range(1)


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
    lacks_a_branch = any(isinstance(step, Modal) for step in way.steps)
    return bool(way.returns and way.recalls) and not lacks_a_branch


def _way(effect: Effect, choice: int | None) -> Way:
    steps = tuple(steps_of(effect, choice or 0))
    hits = [step for step in steps if isinstance(step, DealProgress)]
    returns = _sizes([step for step in steps if isinstance(step, ReturnWorldCards)])
    recalls = _sizes([step for step in steps if isinstance(step, ReturnPlayerDiscardToTop)])
    return Way(
        choice=choice,
        steps=steps,
        hits=tuple(hits),
        needs_target=bool(hits),
        target_tags=frozenset(hit.bonus.tag for hit in hits if hit.bonus and hit.base == 0),
        needs_discard=any(isinstance(step, DiscardThenDraw) for step in steps),
        returns=returns,
        recalls=recalls,
        may_return=returns != SELECTS_NONE,
        may_recall=recalls != SELECTS_NONE,
    )


def _sizes(steps: list[ReturnWorldCards] | list[ReturnPlayerDiscardToTop]) -> range:
    if not steps:
        return SELECTS_NONE
    return range(max(step.min for step in steps), min(step.max for step in steps) + 1)
