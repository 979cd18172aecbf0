"""Try each moment for the change, and at each find the orders of the pool that are worth having."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from tide.planning.changes.concerns import guarantees_lost, targets_passed
from tide.planning.plans.choices import QUICK_TRIES, Choice, Choices
from tide.planning.plans.effort import STEPS_FOR_BETTER, Effort, OutOfEffortError
from tide.planning.plans.moments import moments, stays_cut
from tide.planning.plans.needs import Need, is_in_pool, needs_of, pin_needs, start_of
from tide.planning.plans.orders import Orders
from tide.planning.plans.request import Request
from tide.planning.plans.trials import Obstacle, Trial, Trials, acts_on_time
from tide.planning.waits.crossings import measure_crossing
from tide.planning.waits.dealing import rounds_looked_back
from tide.schedule import Schedule
from tide.schedule.epochs import period_at
from tide.schedule.errors import LATEST_TIME

# A moment this many rounds from the first that works is used only if it does less harm.
_NEAR_ROUNDS = 3


class Standing(NamedTuple):
    """What counts against a candidate, as far as the search can see it cheaply; the worst first."""

    promises: int
    cuts: int
    is_far: bool
    cuts_in_violet: bool

    def is_last_resort_beside(self, best: "Standing") -> bool:
        return (self.is_far, self.cuts_in_violet) > (best.is_far, best.cuts_in_violet)


class Candidate(NamedTuple):
    trial: Trial
    choice: Choice
    standing: Standing


class Planner:
    """`past` is the old world's schedule, if there is a seed."""

    def __init__(
        self, request: Request, past: Schedule | None, effort: Effort, trials: Trials | None = None
    ) -> None:
        self.request, self.past, self._effort = request, past, effort
        self.trials = trials or Trials(request)
        self.candidates: list[Candidate] = []
        self.tried: list[Trial] = []
        self.obstacle: Obstacle | None = None
        self.is_done_already = False
        self.is_complete = True
        self._best: Candidate | None = None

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

    def _has_seen_enough(self, trial: Trial, best: Candidate) -> bool:
        if self._effort.spent > STEPS_FOR_BETTER:
            return True
        if best.standing.cuts or not self._is_far(trial):
            return False
        # Targets that the knobs themselves pass are passed at any moment.
        return best.standing.promises == self._targets_broken(best.trial)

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
        """After every pin and scheduled change, one moment is as good as the next."""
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
        """False if it gave up."""
        needs = self._open_needs(trial)
        if not all(need.cards for need in needs):
            return True
        cut, cut_in_violet = stays_cut(trial.old, trial.at) if trial.restarts else (0, 0)
        floor = Standing(self._targets_broken(trial), cut, self._is_far(trial), cut_in_violet > 0)
        if self._best and floor > self._best.standing:
            return True
        if self.past is None:
            crossing = measure_crossing(trial.world, trial.period_number, ())
            self._keep(trial, floor, Choice({}, 0, crossing.at_most or 0, crossing.can_break))
            return True

        self._charge_for_history(trial)
        keep_order = self.request.keep_order
        orders = Orders(trial, self.past, needs, self._effort, keep_order=keep_order)
        nearest = orders.find({}, tries)
        if nearest is None:
            return not orders.gave_up
        choices = Choices(trial, self.past, orders, self._effort)
        self._keep(trial, floor, choices.of(nearest))
        if trial.deals_anew(nearest.pools[trial.place]) and not (any_will_do or keep_order):
            for choice in choices.kinder_than(nearest):
                self._keep(trial, floor, choice)
        return True

    def _keep(self, trial: Trial, standing: Standing, choice: Choice) -> None:
        if choice.breaks_promise:
            standing = standing._replace(promises=standing.promises + 1)
        self.candidates.append(Candidate(trial, choice, standing))
        if self._best is None or standing < self._best.standing:
            self._best = self.candidates[-1]

    def _open_needs(self, trial: Trial) -> list[Need]:
        """Without those that the past meets, and with only the cards that could yet meet them."""
        world, needs = trial.world, []
        for land, cards in needs_of(self.request, world, trial.at):
            self._effort.spend(4 * len(cards))
            dealt = tuple(card for card in cards if start_of(world, card) < trial.at)
            if self.past is None:
                needs.append(Need(land, ()))
            elif not Need(land, dealt).is_met(self.past):
                able = (card for card in cards[len(dealt) :] if is_in_pool(world, land, card))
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
        """A dense deck's last round may have to be dealt from its first."""
        before = period_at(trial.old.periods, trial.at - 1)
        rounds = 4
        if before.tuning.is_dense:
            epoch = trial.old.epochs[before.epoch]
            rounds = rounds_looked_back(epoch, before.place_of(epoch.index_at(trial.at - 1))[0])
        self._effort.spend(min(4 * rounds * len(before.tuning.pool), STEPS_FOR_BETTER // 4))
