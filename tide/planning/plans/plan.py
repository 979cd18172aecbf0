"""Which [[change]] does what is asked of a live world, with the least harm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import SupportsIndex, Unpack

from tide.common.answer import Answer
from tide.common.stopping import LongWork, Progress
from tide.common.wording import some
from tide.config.arguments import Duration, as_count
from tide.config.keys import MOST_SOCKETS
from tide.config.world import World
from tide.planning.asking.question import Question, Seed, When, ask
from tide.planning.dockings.stays import docking_keys
from tide.planning.plans.effort import MOST_STEPS, STEPS_FOR_REASONS, Effort
from tide.planning.plans.ranking import best_few
from tide.planning.plans.record import Arrival, Plan, arrivals, pinned, plan_of
from tide.planning.plans.refusal import Refusal, refusal_of
from tide.planning.plans.request import (
    Lands,
    Request,
    read_added,
    read_knobs,
    read_pins,
    read_removed,
)
from tide.planning.plans.search import Search
from tide.planning.seeds.reading import Wishes
from tide.planning.waits.crossings import affordable_seeds
from tide.planning.waits.dealing import SAMPLE_SEEDS
from tide.schedule import Docking, QuestionError, Time
from tide.schedule.epochs import NEVER, period_at, periods_in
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
    waits are measured on seeds 1 to 100. What cannot be done is a `refusal`, and no error.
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
        pins=read_pins(question, added, docked, throughout),
        from_=None if from_ is None else question.time("from_", from_, early=True),
        by=None if by is None else question.time("by", by, early=True),
        keep_order=bool(keep_order),
    )
    _check(request)
    past = None if question.seed is None else question.schedule()
    work = LongWork(MOST_STEPS + STEPS_FOR_REASONS, progress)
    search = Search(request, past, Effort(work, MOST_STEPS))
    refusal = None
    with work:
        if not search.run().succeeded:
            work.total = work.done + STEPS_FOR_REASONS
            refusal = refusal_of(search, work)
    answer = _answer(search, count, work)
    return work.finish(replace(answer, refusal=refusal, interrupted=work.was_stopped))


def _answer(search: Search, top: int, work: LongWork) -> Plans:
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
    """Raises for a request that makes no sense, and notes what may not be meant."""
    world, clock, notes = request.world, request.question.clock, request.question.notes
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
    if world.game and world.game.landing_month is None and request.question.seed is None:
        notes.append("Run days count from seed 1's landing. Only the ticks hold for every seed.")
    if world.seed not in (None, request.question.seed):
        notes.append(f"`seed=`: The config's own seed is {world.seed}, and a plan is for one seed.")
    if request.now < world.origin and not world.game:
        notes.append("The world is not live yet, so its [tide] and its seed can still be edited.")
    today = period_at(world.periods, request.earliest).tuning
    if there := [world.label(land) for land in request.add if land in today.pool]:
        notes.append(f"`add=`: The pool has {some(there)} already.")
    for land in (land for land in request.add if land in today.pool):
        to_come = periods_in(world.periods, request.earliest, NEVER)
        if gone := next((each for each in to_come if land not in each.tuning.pool), None):
            notes.append(
                f"`add=`: A scheduled change takes {world.label(land)} out at "
                f"{clock.full(gone.start)}. To keep it, add `from_={clock.option(gone.start)}`."
            )
    count = str(request.knobs.get("sockets", "")).strip()
    if today.socket_names and count in map(str, range(2, MOST_SOCKETS + 1)):
        more = (f"Socket {number}" for number in range(today.sockets, MOST_SOCKETS))
        names = ",".join([*today.socket_names, *more][: int(count)])
        notes.append(
            "`set=`: A number of sockets drops their names. To keep them, list them all, as in "
            f'sockets="{names}".'
        )
