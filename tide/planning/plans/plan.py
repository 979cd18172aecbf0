"""Which [[change]] does what is asked of a live world, with the least harm.

A plan is a time and an order of the pool. Neither moves when lands dock, only which land does.

1. `request` turns the wishes into needs: this land must be dealt to one of these dockings.
2. `trials` lists the times that differ in outcome, and fits the change into the world at each.
3. `orders` finds an order of the pool that meets a trial's needs, or proves that none does.
4. `search` goes through the trials, nearest first, and then weighs the best as `diff` would.
5. If no trial works, `refusal` finds the wish that is to blame, and the nearest that works.

With [saves], no order or exact moment suits them all, and `every_save` takes over from step 2.

The work is limited by a count of steps. A refusal is `proved` only if that was not reached.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import SupportsIndex, Unpack

from tide.common.arguments import as_count
from tide.common.stopping import LongWork, Progress
from tide.common.wording import Keyword, Words, any_of
from tide.config.arguments import Duration
from tide.config.world import World
from tide.planning.asking.clocks import run_day_in
from tide.planning.asking.names import LandsAnd
from tide.planning.asking.question import Seed, When, ask
from tide.planning.plans.answer import (
    Plans,
    arrivals,
    gone_by,
    notes_on,
    pinned,
    plan_of,
    seeds_served,
)
from tide.planning.plans.every_save import plan_for_every_save
from tide.planning.plans.refusal import refusal_of
from tide.planning.plans.request import (
    Lands,
    Request,
    read_added,
    read_bound,
    read_knobs,
    read_pins,
    read_removed,
)
from tide.planning.plans.search import Planner, best_few
from tide.planning.plans.trials import MOST_STEPS, STEPS_FOR_REASONS, Effort, Trials
from tide.planning.sampling.costs import SAMPLE_SEEDS, seeds_across_changes
from tide.schedule import QuestionError, Time
from tide.schedule.errors import LATEST_TIME

MOST_PLANS = 20


def plan(
    world: World,
    *,
    add: Lands | None = None,
    remove: Lands | None = None,
    set: Mapping[str, object] | None = None,
    docked: LandsAnd | None = None,
    throughout: LandsAnd | None = None,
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
    if question.world.saves:
        question = replace(question, seed=None)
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
        keep_order=question.switch("keep_order", keep_order),
        run_days=frozenset(k for k, v in (("from_", from_), ("by", by)) if run_day_in(v)),
    )
    trials = Trials(request)
    request = replace(request, pins=read_pins(request, trials.edited_today(), docked, throughout))
    _check(request)
    if world.saves:
        return plan_for_every_save(request, trials, count, progress)
    return _search(request, trials, count, progress)


def _search(request: Request, trials: Trials, count: int, progress: Progress | None) -> Plans:
    question = request.question
    past = None if question.seed is None else question.schedule()
    work = LongWork(MOST_STEPS + STEPS_FOR_REASONS, progress)
    search = Planner(request, past, Effort(work, MOST_STEPS), trials)
    refusal = None
    with work:
        if not search.run().succeeded:
            work.total = work.done + STEPS_FOR_REASONS
            refusal = refusal_of(search, work)
    answer = _answer(search, count, work)
    question.note(*notes_on(request, trials, answer.plans))
    return work.finish(replace(answer, refusal=refusal, interrupted=work.was_stopped))


def _answer(search: Planner, top: int, work: LongWork) -> Plans:
    request, seed = search.request, search.request.question.seed
    if search.is_done_already:
        moment = request.earliest if request.by is None else request.by
        debuts = arrivals(request, request.world, moment)
        return Plans(
            request,
            already=True,
            debuts=debuts,
            pinned=pinned(request, request.world),
            gone_by=gone_by(request, request.world, moment),
            seeds_served=seeds_served(request, request.world, None),
        )
    sample = None
    if seed is None and search.candidates:
        sample = seeds_across_changes(search.candidates[0].trial.world, SAMPLE_SEEDS)
    seeds: Sequence[int] = sample or [seed or 0]
    weighed = best_few(request, search.candidates, seeds, top, work)
    plans = tuple(plan_of(request, search.trials, each) for each in weighed)
    return Plans(request, plans, tried=tuple(trial.at for trial in search.tried), seeds=sample)


def _check(request: Request) -> None:
    """Raise `QuestionError` for a request that makes no sense."""
    world, clock = request.world, request.question.clock
    if not (request.is_edit or request.pins):
        raise QuestionError(
            "Nothing is asked of the plan.",
            Words("Give ", any_of("add", "remove", "set", "docked", "throughout"), "."),
        )
    if request.from_ is not None and request.by is not None and request.by < request.from_:
        message: str = Words(
            f"{clock.full(request.by)} is before ",
            Keyword("from_"),
            f", {clock.full(request.from_)}.",
        )
        raise QuestionError(message, "Swap them.", "by")
    if request.earliest + world.periods[-1].tuning.round_length > LATEST_TIME:
        message = "A round from then would end past the limit of t = 2^62."
        raise QuestionError(message, "Plan for an earlier time.")
