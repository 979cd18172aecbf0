"""Weigh the search's candidates as `diff` would, and pick the few that are worth showing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tide.common.stopping import LongWork
from tide.planning.changes.impact import Impact, impact
from tide.planning.plans.effort import STEPS_FOR_BETTER
from tide.planning.plans.moments import stays_cut
from tide.planning.plans.request import Request
from tide.planning.plans.search import Candidate
from tide.planning.plans.trials import Trial
from tide.planning.waits.crossings import Crossing

# The search sees only the harm at the change itself, so a few more than are shown get weighed.
_MOST_SPARE = 40


class Rank(NamedTuple):
    """Less is better. `turn` is the order in which the search came to it."""

    promises: int
    cuts: int
    wait: int
    edit: int
    turn: int


class Weighed(NamedTuple):
    trial: Trial
    moved: int
    impact: Impact
    crossing: Crossing
    rank: Rank


def best_few(
    request: Request,
    candidates: Sequence[Candidate],
    seeds: Sequence[int],
    top: int,
    work: LongWork,
) -> list[Weighed]:
    """The best, the smallest edit with as few concerns, and the smallest; then other times."""
    if not candidates:
        return []
    scales = _Scales(request, candidates, seeds, top, work)
    picks = [
        scales.least(lambda rank: rank),
        scales.least(lambda rank: (rank.promises, rank.cuts, rank.edit, *rank)),
        scales.least(lambda rank: (rank.edit, *rank)),
    ]
    chosen = list({each.rank: each for each in picks if each}.values())[:top]
    while len(chosen) < top:
        other = scales.least(lambda rank: rank, but_at={each.trial.at for each in chosen})
        if other is None:
            break
        chosen.append(other)
    return sorted(chosen, key=lambda each: each.rank)


class _Scales:
    def __init__(
        self,
        request: Request,
        candidates: Sequence[Candidate],
        seeds: Sequence[int],
        top: int,
        work: LongWork,
    ) -> None:
        self._request, self._seeds = request, seeds
        self._is_sampled = request.question.seed is None
        world = request.world
        self._steps = 8 * len(seeds) * (len(world.lands) + 40) * len(world.periods)
        self._most = top + min(_MOST_SPARE, STEPS_FOR_BETTER // self._steps // 2)
        self._work = work
        work.total = work.done + self._most * self._steps
        self._weighed: dict[int, Weighed] = {}
        best = min(each.standing for each in candidates)
        distinct = {(each.trial.at, *each.choice.pools.values()): each for each in candidates}
        self._guessed = [
            (_guess(each, turn), each)
            for turn, each in enumerate(distinct.values())
            if not each.standing.is_last_resort_beside(best)
        ]

    def least(
        self, key: Callable[[Rank], tuple[int, ...]], but_at: set[int] | None = None
    ) -> Weighed | None:
        """The search's guess is seldom too high, so weigh in its order until none can win."""
        best = None
        for guess, candidate in sorted(self._guessed, key=lambda pair: key(pair[0])):
            if but_at and candidate.trial.at in but_at:
                continue
            if best and key(best.rank) <= key(guess):
                break
            if guess.turn not in self._weighed:
                if best and len(self._weighed) >= self._most:
                    continue
                self._weighed[guess.turn] = self._weigh(candidate, guess)
            if best is None or key(self._weighed[guess.turn].rank) < key(best.rank):
                best = self._weighed[guess.turn]
        return best

    def _weigh(self, candidate: Candidate, guess: Rank) -> Weighed:
        request, trial = self._request, candidate.trial.reordered(candidate.choice.pools)
        found = impact(
            trial.old,
            trial.world,
            request.now,
            self._seeds,
            clock=request.question.clock,
            sampled=self._is_sampled,
        )
        self._work.advance(min(self._steps, self._work.total - self._work.done))
        crossing = next(each for each in found.crossings if each.after.start == trial.at)
        # A sample's longest wait is luck, so there the guess stands: the proved limit.
        wait = guess.wait
        if crossing.longest and not self._is_sampled and trial.deals_anew(trial.pools[trial.place]):
            wait = crossing.longest.wait
        cuts = {concern.change for concern in found.concerns if concern.kind == "cut"}
        promises = sum(concern.kind != "cut" for concern in found.concerns)
        rank = guess._replace(promises=promises, cuts=_unwarned(trial, cuts), wait=wait)
        return Weighed(trial, candidate.choice.moved, found, crossing, rank)


def _guess(candidate: Candidate, turn: int) -> Rank:
    """An edit's size counts the lands that move, and the other changes that must be retyped."""
    trial, choice, standing = candidate
    edit = choice.moved + len(trial.later_pools(choice.pools))
    wait = choice.wait if trial.deals_anew({**trial.pools, **choice.pools}[trial.place]) else 0
    return Rank(standing.promises, standing.cuts, wait, edit, turn)


def _unwarned(trial: Trial, changes: set[int | None]) -> int:
    """How many stays these changes cut before their violet."""
    starts = (each.start for each in trial.world.periods[1:] if each.changes[-1] in changes)
    return sum(stays_cut(trial.world, start)[0] for start in starts)
