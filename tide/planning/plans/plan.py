"""Which [[change]] does what is asked of a live world, with the least harm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import SupportsIndex, Unpack

from tide.common.answer import Answer
from tide.common.stopping import LongWork, Progress
from tide.config.arguments import Duration, as_count
from tide.config.world import World
from tide.planning.asking.question import Question, Seed, When, ask
from tide.planning.dockings.stays import docking_keys
from tide.planning.plans.doubts import doubts_about
from tide.planning.plans.effort import MOST_STEPS, STEPS_FOR_REASONS, Effort
from tide.planning.plans.ranking import best_few
from tide.planning.plans.record import Arrival, Plan, arrivals, pinned, plan_of
from tide.planning.plans.refusal import Refusal, refusal_of
from tide.planning.plans.request import (
    Lands,
    Request,
    read_added,
    read_bound,
    read_knobs,
    read_pins,
    read_removed,
)
from tide.planning.plans.search import Planner
from tide.planning.plans.trials import Trials
from tide.planning.seeds.reading import Wishes
from tide.planning.waits.crossings import affordable_seeds
from tide.planning.waits.dealing import SAMPLE_SEEDS
from tide.schedule import Docking, QuestionError, Time
from tide.schedule.errors import LATEST_TIME

MOST_PLANS = 20


@dataclass(frozen=True, slots=True)
class Plans(Answer):
    """What `tide.plan` gives: `plans`, best first; or a `refusal`; or `already`, if the world
    does what was asked as it is. In that case `debuts` and `pinned` say how.

    `tried` has the times for the change that were looked at. `seeds` is the sample, if any.
    """

    request: Request
    plans: tuple[Plan, ...] = ()
    refusal: Refusal | None = None
    already: bool = False
    debuts: tuple[Arrival, ...] = ()
    pinned: tuple[Docking, ...] = ()
    tried: tuple[int, ...] = ()
    seeds: range | None = None
    interrupted: bool = False

    @property
    def question(self) -> Question:
        return self.request.question

    def config(self, pick: SupportsIndex = 1) -> str:
        """The world's own text, with a plan in it. Plans count from 1."""
        number = as_count("pick", pick)
        if self.already:
            return self.request.world.text
        if not 1 <= number <= len(self.plans):
            help = f"Pick one from 1 to {len(self.plans)}." if self.plans else "None was found."
            raise QuestionError(f"There is no plan {number}.", help, "pick")
        return self.plans[number - 1].world.text

    def json_keys(self) -> dict[str, object]:
        already = {
            "debuts": [debut._asdict() for debut in self.debuts],
            "pinned": [docking_keys(docking) for docking in self.pinned],
        }
        tried = self.tried
        return self.question.json_keys() | {
            "t": self.request.now,
            "sampled": self.question.seed is None,
            "seeds": len(self.seeds or ()),
            "tried": {
                "times": len(tried),
                "from": min(tried, default=None),
                "to": max(tried, default=None),
            },
            "plans": [each.json_keys() for each in self.plans],
            "already": already if self.already else None,
            "refusal": self.refusal and self.refusal.json_keys(),
            "interrupted": self.interrupted,
        }


def plan(
    world: World,
    *,
    add: Lands | None = None,
    remove: Lands | None = None,
    set: Mapping[str, object] | None = None,
    docked: Wishes | None = None,
    throughout: Wishes | None = None,
    from_: Time | None = None,
    by: Time | None = None,
    lead: Duration | None = None,
    keep_order: bool = False,
    top: SupportsIndex = 3,
    seed: Seed | None = None,
    at: Time | None = None,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Plans:
    """The best few changes, from 1 to 20, that edit the pool, `set` knobs and meet the pins.

    A change takes effect later than `lead` after `at`, no sooner than `from_` and no later than
    `by`; each added land has docked by `by`. `docked` is a land and a time, `throughout` a land
    and a span; both may be lists, and need a seed. With no seed, `by` holds for every seed, and
    waits are measured on seeds 1 to 100. On a game clock a time is an absolute tick, or a run
    day such as "day 20 6h". What cannot be done is a `refusal`, and no error.
    Raises `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> world, christmas = tide.preset("tier1"), "2027-12-25T18:00Z"
    >>> found = tide.plan(world, seed=42, at="2027-11-01", docked=("kelp-forest", christmas))
    >>> states = tide.loads(found.config()).schedule(42).docked_lands(christmas)
    >>> "kelp-forest" in [state.land for state in states]
    True
    """
    question = ask(world, seed, at, when, samples=True, early=True)
    world, count = question.world, as_count("top", top, least=1, most=MOST_PLANS)
    added = read_added(world, add)
    delay = 0 if lead is None else question.duration("lead", lead, least=0)
    request = Request(
        question,
        now=min(question.asked + delay, LATEST_TIME),
        add=added,
        remove=read_removed(world, remove, added),
        knobs=read_knobs(set),
        pins=(),
        from_=read_bound(question, "from_", from_),
        by=read_bound(question, "by", by),
        keep_order=bool(keep_order),
    )
    trials = Trials(request)
    request = replace(request, pins=read_pins(request, trials.edited_today(), docked, throughout))
    _check(request)
    past = None if question.seed is None else question.schedule()
    work = LongWork(MOST_STEPS + STEPS_FOR_REASONS, progress)
    search = Planner(request, past, Effort(work, MOST_STEPS), trials)
    refusal = None
    with work:
        if not search.run().succeeded:
            work.total = work.done + STEPS_FOR_REASONS
            refusal = refusal_of(search, work)
    answer = _answer(search, count, work)
    question.notes.extend(doubts_about(request, trials, answer.plans))
    return work.finish(replace(answer, refusal=refusal, interrupted=work.was_stopped))


def _answer(search: Planner, top: int, work: LongWork) -> Plans:
    request, seed = search.request, search.request.question.seed
    if search.is_done_already:
        moment = request.earliest if request.by is None else request.by
        debuts = arrivals(request, request.world, moment)
        return Plans(request, already=True, debuts=debuts, pinned=pinned(request, request.world))
    sample = None
    if seed is None and search.candidates:
        sample = affordable_seeds(search.candidates[0].trial.world, SAMPLE_SEEDS)
    seeds: Sequence[int] = sample or [seed or 0]
    weighed = best_few(request, search.candidates, seeds, top, work)
    plans = tuple(plan_of(request, search.trials, each) for each in weighed)
    return Plans(request, plans, tried=tuple(trial.at for trial in search.tried), seeds=sample)


def _check(request: Request) -> None:
    """Raises for a request that makes no sense."""
    world, clock = request.world, request.question.clock
    if not (request.is_edit or request.pins):
        raise QuestionError(
            "Nothing is asked of the plan.",
            "Give `add=`, `remove=`, a knob with `set=`, `docked=` or `throughout=`.",
        )
    if request.from_ is not None and request.by is not None and request.by < request.from_:
        message = f"{clock.full(request.by)} is before `from_=`, {clock.full(request.from_)}."
        raise QuestionError(message, "Swap them.", "by")
    if request.earliest + world.periods[-1].tuning.round_length > LATEST_TIME:
        message = "A round from then would end past the limit of t = 2^62."
        raise QuestionError(message, "Plan for an earlier time.")
