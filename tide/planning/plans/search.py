"""Try each moment for the change, keep the orders worth having, and pick the few worth showing."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from tide.common.stopping import LongWork
from tide.planning.changes.edits import moved_lands
from tide.planning.changes.impact import Impact, guarantees_lost, impact, targets_passed
from tide.planning.plans.orders import Ordering, Orders
from tide.planning.plans.request import Need, Request, needs_of, pin_needs
from tide.planning.plans.trials import (
    STEPS_FOR_BETTER,
    Effort,
    Obstacle,
    OutOfEffortError,
    Pools,
    Trial,
    Trials,
    acts_on_time,
    moments,
    stays_cut,
)
from tide.planning.sampling.costs import rounds_looked_back
from tide.planning.waits.promises import Crossing, measure_crossing
from tide.schedule import Schedule
from tide.schedule.epochs import NEVER, period_at
from tide.schedule.errors import LATEST_TIME
from tide.schedule.harm import promise_at
from tide.schedule.schedule import first_dockings
from tide.schedule.stays import latest_stay

# Enough for every seam of a usual deck. More are tried only if no moment works without them.
QUICK_TRIES = 200


class Proposal(NamedTuple):
    """An ordering, with how many lands it moves and the longest `wait` across the change."""

    pools: Pools
    moved: int
    wait: int
    breaks_promise: bool


class Offers:
    """The orderings worth having at one moment: the nearest, the quickest, and one in time."""

    def __init__(self, trial: Trial, past: Schedule, orders: Orders, effort: Effort) -> None:
        self._trial, self._orders, self._effort = trial, orders, effort
        tuning = period_at(trial.old.periods, trial.at - 1).tuning
        staying = set(tuning.pool).intersection(trial.pools[trial.place])
        stays = past.dockings(max(trial.old.origin, trial.at - 2 * tuning.round_length), trial.at)
        self._last_docked = {stay.land: stay.start for stay in stays if stay.land in staying}
        # A wait that is past its promise is no harm of the plan's if it was as long already.
        was_back = first_dockings(past, self._last_docked, trial.at)
        self._promised = {
            land: max(t + promise_at(trial.old.periods, t), was_back.get(land, NEVER))
            for land, t in self._last_docked.items()
        }

    def of(self, found: Ordering) -> Proposal:
        returns = found.returns
        return Proposal(
            found.pools,
            moved=sum(self._moved(place, found.pools) for place in found.pools),
            wait=max((returns[land] - t for land, t in self._last_docked.items()), default=0),
            breaks_promise=any(returns[land] > t for land, t in self._promised.items()),
        )

    def with_shorter_waits(self, nearest: Ordering) -> Iterator[Proposal]:
        """Orders that move more lands, to shorten the waits."""
        plain = self.of(nearest)
        if plain.breaks_promise and (found := self._orders.find(self._promised, QUICK_TRIES)):
            yield self.of(found)
        if found := self._quickest(sorted(nearest.returns.values()), plain.wait):
            yield self.of(found)

    def _quickest(self, returns: list[int], to_beat: int) -> Ordering | None:
        def within(wait: int) -> Ordering | None:
            deadlines = {land: t + wait for land, t in self._last_docked.items()}
            return self._orders.find(deadlines, QUICK_TRIES)

        # At best, the lands come back in the order in which they last docked.
        since = sorted(self._last_docked.values())
        least = max((back - t for t, back in zip(since, returns, strict=False)), default=0)
        if least >= to_beat:
            return None
        if found := within(least):
            return found
        self._effort.spend(len(since) * len(returns) // 8)
        waits = sorted({back - t for t in since for back in returns if least < back - t < to_beat})
        first = bisect_left(waits, True, key=lambda wait: within(wait) is not None)
        return within(waits[first]) if first < len(waits) else None

    def _moved(self, place: int, pools: Pools) -> int:
        """How many lands change their order, among those that the pool had already."""
        trial = self._trial
        typed = trial.before.pool
        if place != trial.place:
            typed = trial.old.changes[trial.old_place(place)].tuning.pool
        return len(moved_lands(typed, pools[place]))


# A moment this many rounds from the first that works is used only if it does less harm.
_NEAR_ROUNDS = 3


class Drawbacks(NamedTuple):
    """What counts against a candidate, as far as the search can see it cheaply; the worst first."""

    promises: int
    cuts: int
    is_far: bool
    cuts_in_violet: bool

    def is_last_resort_beside(self, best: "Drawbacks") -> bool:
        return (self.is_far, self.cuts_in_violet) > (best.is_far, best.cuts_in_violet)


class Contender(NamedTuple):
    trial: Trial
    offer: Proposal
    drawbacks: Drawbacks


class Planner:
    """The search over every moment for the change. `past` is the old schedule, given a seed."""

    def __init__(
        self, request: Request, past: Schedule | None, effort: Effort, trials: Trials | None = None
    ) -> None:
        self.request, self.past, self._effort = request, past, effort
        self.trials = trials or Trials(request)
        self.candidates: list[Contender] = []
        self.tried: list[Trial] = []
        self.obstacle: Obstacle | None = None
        self.is_done_already = False
        self.is_complete = True
        self._best: Contender | None = None

    def run(self, *, any_will_do: bool = False) -> "Planner":
        request = self.request
        self.is_done_already = self._holds_at(
            request.earliest if request.by is None else request.by
        )
        try:
            if not self.is_done_already:
                self._try_moments(any_will_do)
        except OutOfEffortError:
            self.is_complete = False
        return self

    @property
    def succeeded(self) -> bool:
        return self.is_done_already or bool(self.candidates)

    @property
    def is_impossible(self) -> bool:
        return self.is_complete and not self.succeeded

    def _try_moments(self, any_will_do: bool) -> None:
        unfinished = []
        was_idle = False
        for trial in self._lawful_trials():
            if trial.is_idle and self._holds_at(trial.at):
                was_idle = True
            elif not self._try(trial, QUICK_TRIES, any_will_do):
                unfinished.append(trial)
            if self._best and (any_will_do or self._has_seen_enough(trial, self._best)):
                return
        self.is_done_already = was_idle and not self.candidates
        for trial in unfinished:
            if not self.succeeded and not self._try(trial, inf, any_will_do):
                self.is_complete = False

    def _has_seen_enough(self, trial: Trial, best: Contender) -> bool:
        if self._effort.spent > STEPS_FOR_BETTER:
            return True
        if best.drawbacks.cuts or not self._is_far(trial):
            return False
        # Targets that the knobs themselves pass are passed at any moment.
        return best.drawbacks.promises == self._targets_broken(best.trial)

    def _lawful_trials(self) -> Iterator[Trial]:
        request, world = self.request, self.request.world
        backwards = not request.is_edit or (request.by is not None and request.from_ is None)
        for t in moments(
            request, self.trials, request.earliest, self._latest(), backwards=backwards
        ):
            self._effort.spend(400 + 40 * len(world.changes) + len(world.lands))
            trial = self.trials.at(t)
            if isinstance(trial, Obstacle):
                self.obstacle = self.obstacle or trial
            elif not acts_on_time(trial):
                continue
            elif obstacle := self.trials.check(trial, self._effort):
                self.obstacle = self.obstacle or obstacle
            else:
                self.tried.append(trial)
                yield trial

    def _latest(self) -> int:
        """The last time worth trying: after every pin and scheduled change, all are alike."""
        request, world, past = self.request, self.request.world, self.past
        deadlines = [] if request.by is None else [request.by]
        for pin in request.pins:
            if past and not all(need.is_met(past) for need in pin_needs(world, pin, past.seed)):
                deadlines.append(pin.stop - 1)
        last = world.periods[-1]
        settled = max(request.earliest, last.start, *(pin.stop for pin in request.pins))
        spare = (_NEAR_ROUNDS + 2) * last.tuning.round_length
        return min(min(deadlines, default=settled + spare), LATEST_TIME)

    def _holds_at(self, t: int) -> bool:
        """Whether the world, as it is, has the edit in force at t and meets every need."""
        request, world, past = self.request, self.request.world, self.past
        tuning = period_at(world.periods, t).tuning
        to_come = (period.tuning.pool for period in world.periods if period.start > t)
        if self.trials.retuned(tuning) != tuning:
            return False
        if any(land in pool for pool in to_come for land in request.remove):
            return False
        return all(past and need.is_met(past) for need in needs_of(request, world, t))

    def _try(self, trial: Trial, tries: float, any_will_do: bool) -> bool:
        """Keep the offers that one moment has. False if the search for them gave up."""
        needs = self._open_needs(trial)
        if not all(need.stays for need in needs):
            return True
        cut, cut_in_violet = stays_cut(trial.old, trial.at) if trial.restarts else (0, 0)
        floor = Drawbacks(self._targets_broken(trial), cut, self._is_far(trial), cut_in_violet > 0)
        if self._best and floor > self._best.drawbacks:
            return True
        if self.past is None:
            crossing = measure_crossing(trial.world, trial.period_number, ())
            may_break = crossing.can_break and trial.deals_anew(trial.pools[trial.place])
            self._keep(trial, floor, Proposal({}, 0, crossing.at_most or 0, may_break))
            return True

        self._charge_for_history(trial)
        keep_order = self.request.keep_order
        orders = Orders(trial, self.past, needs, self._effort, keep_order=keep_order)
        nearest = orders.find({}, tries)
        if nearest is None:
            return not orders.gave_up
        offers = Offers(trial, self.past, orders, self._effort)
        self._keep(trial, floor, offers.of(nearest))
        if trial.deals_anew(nearest.pools[trial.place]) and not (any_will_do or keep_order):
            for offer in offers.with_shorter_waits(nearest):
                self._keep(trial, floor, offer)
        return True

    def _keep(self, trial: Trial, drawbacks: Drawbacks, offer: Proposal) -> None:
        if offer.breaks_promise:
            drawbacks = drawbacks._replace(promises=drawbacks.promises + 1)
        self.candidates.append(Contender(trial, offer, drawbacks))
        if self._best is None or drawbacks < self._best.drawbacks:
            self._best = self.candidates[-1]

    def _open_needs(self, trial: Trial) -> list[Need]:
        """The needs that the past does not meet, with only the stays that could yet meet them."""
        world, needs = trial.world, []
        for land, stays in needs_of(self.request, world, trial.at):
            self._effort.spend(4 * len(stays))
            dealt = tuple(stay for stay in stays if stay.start < trial.at)
            if self.past is None:
                needs.append(Need(land, ()))
            elif not Need(land, dealt).is_met(self.past):
                able = (stay for stay in stays[len(dealt) :] if land in stay.tuning.pool)
                needs.append(Need(land, tuple(able)))
        return needs

    def _targets_broken(self, trial: Trial) -> int:
        worlds = (trial.old, trial.world, self.request.now, self.request.question.clock)
        return len([*targets_passed(*worlds), *guarantees_lost(*worlds)])

    def _is_far(self, trial: Trial) -> bool:
        request = self.request
        if not self.candidates or (request.from_ is not None and request.by is not None):
            return False
        first = self.candidates[0].trial
        return abs(trial.at - first.at) > _NEAR_ROUNDS * first.before.round_length

    def _charge_for_history(self, trial: Trial) -> None:
        """Count the work of dealing the last round, which a dense deck deals from its first."""
        last = latest_stay(trial.old.epochs, trial.at - 1)
        rounds = rounds_looked_back(last.grid, last.place[0]) if last.tuning.is_dense else 4
        self._effort.spend(min(4 * rounds * len(last.tuning.pool), STEPS_FOR_BETTER // 4))


# The search sees only the harm at the change itself, so a few more than are shown get weighed.
_MOST_SPARE = 40


class Rank(NamedTuple):
    """Where a candidate stands; less is better. `turn` is when the search came to it."""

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
    candidates: Sequence[Contender],
    seeds: Sequence[int],
    top: int,
    work: LongWork,
) -> list[Weighed]:
    """The best candidate, the smallest edit with as few concerns, the smallest; then others."""
    if not candidates:
        return []
    weigher = _Weigher(request, candidates, seeds, top, work)
    picks = [
        weigher.least(lambda rank: rank),
        weigher.least(lambda rank: (rank.promises, rank.cuts, rank.edit, *rank)),
        weigher.least(lambda rank: (rank.edit, *rank)),
    ]
    chosen = list({each.rank: each for each in picks if each}.values())[:top]
    while len(chosen) < top:
        other = weigher.least(lambda rank: rank, but_at={each.trial.at for each in chosen})
        if other is None:
            break
        chosen.append(other)
    return sorted(chosen, key=lambda each: each.rank)


class _Weigher:
    """Weighs candidates as `diff` would, but only those that might be shown."""

    def __init__(
        self,
        request: Request,
        candidates: Sequence[Contender],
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
        best = min(each.drawbacks for each in candidates)
        distinct = {(each.trial.at, *each.offer.pools.values()): each for each in candidates}
        self._guessed = [
            (_guess(each, turn), each)
            for turn, each in enumerate(distinct.values())
            if not each.drawbacks.is_last_resort_beside(best)
        ]

    def least(
        self, key: Callable[[Rank], tuple[int, ...]], but_at: set[int] | None = None
    ) -> Weighed | None:
        """The best by a key, weighing in the order of the search's guess until none can win."""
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

    def _weigh(self, candidate: Contender, guess: Rank) -> Weighed:
        request, trial = self._request, candidate.trial.reordered(candidate.offer.pools)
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
        promises = sum(concern.kind != "cut" for concern in (*found.concerns, *found.accepted))
        rank = guess._replace(promises=promises, cuts=len(found.unwarned), wait=wait)
        return Weighed(trial, candidate.offer.moved, found, crossing, rank)


def _guess(candidate: Contender, turn: int) -> Rank:
    """A candidate's rank as the search saw it. An edit is lands moved, and pools retyped."""
    trial, offer, drawbacks = candidate
    edit = offer.moved + len(trial.later_pools(offer.pools))
    wait = offer.wait if trial.deals_anew({**trial.pools, **offer.pools}[trial.place]) else 0
    return Rank(drawbacks.promises, drawbacks.cuts, wait, edit, turn)
