"""What `tide.plan` answers with: each plan, what it brings about, and the remarks on it."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, SupportsIndex

from tide.common.answer import Answer, briefly
from tide.common.arguments import as_count
from tide.common.wording import counted, first_seeds, listed, some
from tide.config.editing import change_block, change_table, changed_knobs, pair_line
from tide.config.world import World, loads
from tide.planning.asking import notes
from tide.planning.asking.notes import Note
from tide.planning.asking.question import Question
from tide.planning.changes.concerns import Acceptance, Concern, acceptances
from tide.planning.changes.debuts import debuts
from tide.planning.plans.refusal import Refusal
from tide.planning.plans.request import Request, in_pool_since, latest_debut
from tide.planning.plans.search import Weighed
from tide.planning.plans.trials import Trial, Trials
from tide.planning.sampling.costs import SAMPLE_SEEDS
from tide.planning.waits.promises import Crossing
from tide.planning.waits.saves import AcrossSaves
from tide.schedule import Docking, QuestionError, Tuning
from tide.schedule.epochs import NEVER, fresh_epoch, period_at, periods_in
from tide.schedule.harm import warned_from
from tide.schedule.schedule import first_dockings
from tide.schedule.stays import Stay, stays_overlapping


class Arrival(NamedTuple):
    """When a new land first docks: `start` under the one seed, and `by` under every seed."""

    land: str
    start: int | None
    by: int | None


class LaterEdit(NamedTuple):
    """A pool that the scheduled change at this place, from 0, must list instead."""

    change: int
    toml: str


@dataclass(frozen=True, slots=True)
class Plan:
    """One [[change]], as `toml`, with what it brings about. It takes effect at its own `at`.

    With [saves] it does so later in some, as `saves` says; its dockings are the launch-day save's.

    It goes `before` the scheduled change at that place, counted from 0, or `into` it, if that one
    has the same time. The lands that it removes have all left by `gone_by`. If it was asked for by
    run day, and the seed picks the landing, it is in time for `seeds_served` of seeds 1 to 100.
    """

    at: int
    new_epoch: bool
    toml: str
    before: int | None
    into: int | None
    later_edits: tuple[LaterEdit, ...]
    moved: int
    debuts: tuple[Arrival, ...]
    pinned: tuple[Docking, ...]
    last_stays: tuple[Docking, ...]
    gone_by: int | None
    seeds_served: int | None
    concerns: tuple[Concern, ...]
    accepted: tuple[Concern, ...]
    crossing: Crossing
    cut_short: tuple[Docking, ...]
    remarks: tuple[str, ...]
    _trial: Trial = field(repr=False, compare=False)
    saves: AcrossSaves | None = None

    @property
    def harm(self) -> str:
        """Internal: how many concerns it has, in words."""
        return counted(len(self.concerns), "concern") if self.concerns else "no concerns"

    def is_like(self, other: "Plan") -> bool:
        """Internal: whether the two are the same edit but for its time."""
        own, theirs = (tomllib.loads(each.toml) for each in (self, other))
        for keys in own, theirs:
            keys.get("change", [keys])[0].pop("at", None)
        return (own, self.into, self.later_edits) == (theirs, other.into, other.later_edits)

    @property
    def world(self) -> World:
        """The world with this plan in it. Its `text` is the config, with its comments."""
        return loads(self._trial.text(), "the planned config")

    @property
    def to_accept(self) -> list[Acceptance]:
        """The lines that would accept its concerns, by the changes' places once it is in."""
        return acceptances(self._trial.world, self.concerns)

    @property
    def waits(self) -> bool:
        """Whether it takes effect only as a round begins."""
        change = self._trial.world.changes[self._trial.place]
        return change.waits or change.tuning.sockets == self._trial.before.sockets

    @property
    def back_at(self) -> int | None:
        """When a later change brings back a land that this one removes, if any does."""
        trial = self._trial
        removed = set(trial.before.pool).difference(trial.pools[trial.place])
        later = trial.world.periods[trial.period_number + 1 :]
        return next((each.start for each in later if removed.intersection(each.tuning.pool)), None)

    def json_keys(self) -> dict[str, object]:
        return {
            "at": self.at,
            "takes_effect": self.crossing.after.start,
            "new_epoch": self.new_epoch,
            "toml": self.toml,
            "before_change": self.before,
            "into_change": self.into,
            "later_edits": self.later_edits,
            "moved": self.moved,
            "debuts": self.debuts,
            "pinned": self.pinned,
            "last_stays": self.last_stays,
            "gone_by": self.gone_by,
            "seeds_served": self.seeds_served,
            "concerns": self.concerns,
            "accepted": self.accepted,
            "to_accept": self.to_accept,
            "crossing": self.crossing,
            "cut_short": self.cut_short,
            "saves": self.saves,
            "remarks": self.remarks,
        }


@dataclass(frozen=True, slots=True)
class Plans(Answer):
    """What `tide.plan` gives: `plans`, best first; or a `refusal`; or `already`, if the world
    does what was asked as it is. In that case `debuts`, `pinned`, `gone_by` and
    `seeds_served` are as for a plan.

    `tried` has the times for the change that were looked at. `seeds` is the sample, if any.
    """

    request: Request
    plans: tuple[Plan, ...] = ()
    refusal: Refusal | None = None
    already: bool = False
    debuts: tuple[Arrival, ...] = ()
    pinned: tuple[Docking, ...] = ()
    gone_by: int | None = None
    seeds_served: int | None = None
    tried: tuple[int, ...] = ()
    seeds: range | None = None
    interrupted: bool = False

    def __repr__(self) -> str:
        return briefly(self._lines(), self.question.notes, interrupted=self.interrupted)

    def _lines(self) -> Iterator[str]:
        best = self.plans[0] if self.plans else None
        if self.refusal:
            yield f"No plan was found. {self.refusal.message}"
        elif self.already:
            yield "No change is needed: the world as it is does what you ask."
        elif best:
            at = self.question.clock.full(best.at)
            yield f"Plan 1 of {len(self.plans):,} is a change at {at}, with {best.harm}."
            yield from (f"- {concern.message}" for concern in best.concerns)
            yield best.toml.strip()
            if best.later_edits or best.into is not None:
                yield "It also edits a scheduled change: `config()` gives the whole text."
        if (served := (best or self).seeds_served) is not None:
            seeds = first_seeds(len(SAMPLE_SEEDS))
            yield f"The seed picks the landing, and this holds for {served} of {seeds}."
        if (gone := (best or self).gone_by) is not None:
            yield f"What is removed has left by {self.question.clock.full(gone)}."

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
            "debuts": self.debuts,
            "pinned": self.pinned,
            "gone_by": self.gone_by,
            "seeds_served": self.seeds_served,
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
            "plans": self.plans,
            "saves": self.plans[0].saves if self.plans else None,
            "already": already if self.already else None,
            "refusal": self.refusal,
            "interrupted": self.interrupted,
        }


def plan_of(request: Request, trials: Trials, weighed: Weighed) -> Plan:
    trial, seed = weighed.trial, request.question.seed
    has_later = not trial.joins and trial.place < len(trial.old.changes)
    return Plan(
        at=trial.at,
        new_epoch=trial.period.opens_epoch,
        toml=change_block(change_table(trial.at - request.late, trial.knobs(), trial.old.units)),
        before=trial.place if has_later else None,
        into=trial.place if trial.joins else None,
        later_edits=tuple(
            LaterEdit(place, pair_line("pool", list(pool), packed=True))
            for place, pool in trial.later_pools().items()
        ),
        moved=weighed.moved,
        debuts=arrivals(request, trial.world, trial.at),
        pinned=pinned(request, trial.world),
        last_stays=_last_stays(request, trial),
        gone_by=gone_by(request, trial.world, trial.at),
        seeds_served=seeds_served(request, trial.world, trial.at),
        concerns=weighed.impact.concerns,
        accepted=weighed.impact.accepted,
        crossing=weighed.crossing,
        cut_short=() if seed is None else weighed.impact.cut_short,
        remarks=(
            *_haste(request, trial),
            *(_needless_restart(request, trial) or _certain_cut(trial)),
            *_moved_changes(request, trial),
            *_undone_later(request, trials, trial),
        ),
        _trial=trial,
    )


def arrivals(request: Request, world: World, at: int) -> tuple[Arrival, ...]:
    """When each added land that is not in the pool today first docks, soonest first."""
    seed = request.question.seed
    schedules = [] if seed is None else [world.schedule(seed)]
    entering: dict[int, list[str]] = {}
    for land in request.add:
        if (since := in_pool_since(world, land, at)) > max(request.now, world.origin):
            entering.setdefault(since, []).append(land)
    found = []
    for since, lands in entering.items():
        for debut in debuts(world, schedules, lands, since):
            by = latest_debut(world, debut.land, since)
            found.append(Arrival(debut.land, debut.start, None if by == NEVER else by))
    return tuple(sorted(found, key=lambda each: NEVER if each.start is None else each.start))


def pinned(request: Request, world: World) -> tuple[Docking, ...]:
    if not request.pins:
        return ()
    schedule = world.schedule(request.question.needed_seed())
    stays = (
        docking
        for pin in request.pins
        for docking in schedule.dockings(pin.start, pin.stop)
        if docking.land == pin.land
    )
    return tuple(sorted(set(stays), key=lambda docking: (docking.start, docking.socket)))


def _last_stays(request: Request, trial: Trial) -> tuple[Docking, ...]:
    """The last docking of each land that is removed."""
    if not request.remove or request.question.seed is None:
        return ()
    reach = 2 * period_at(trial.world.periods, trial.at - 1).tuning.round_length
    since = max(trial.at - reach, trial.world.origin)
    stays = trial.world.schedule(request.question.seed).dockings(since, trial.at)
    last = {stay.land: stay for stay in stays if stay.land in request.remove}
    return tuple(sorted(last.values(), key=lambda stay: stay.start))


def gone_by(request: Request, world: World, at: int) -> int | None:
    """When the last of the removed lands leaves; with no seed, the latest that it can."""
    seed, ends = request.question.seed, []
    past = periods_in(world.periods, world.origin, at + 1)
    for land in request.remove:
        if not (dealing := [period for period in past if land in period.tuning.pool]):
            continue
        last, length = dealing[-1], dealing[-1].tuning.round_length
        if last.end > at:
            continue
        since = max(last.end - 2 * length, last.start)
        if seed is None:
            ends += [stay.end for stay in stays_overlapping(world.epochs, since, last.end)]
        else:
            dockings = world.schedule(seed).dockings(since, last.end)
            ends += [docking.end for docking in dockings if docking.land == land]
    return max(ends, default=None)


def seeds_served(request: Request, world: World, at: int | None) -> int | None:
    """For how many of the sampled seeds a change is in time, each by its own run days."""
    question = request.question
    if not request.run_days or question.seed is not None or len(_landings(world)) < 2:
        return None

    def is_served(seed: int) -> bool:
        later = world.run(seed).epoch_tick - question.clock.beginning
        from_, by = (
            bound if bound is None or keyword not in request.run_days else bound + later
            for keyword, bound in (("from_", request.from_), ("by", request.by))
        )
        if at is not None and from_ is not None and at < from_:
            return False
        if by is None:
            return True
        moment = period_at(world.periods, request.by or 0).start if at is None else at
        since = {land: in_pool_since(world, land, moment) for land in request.add}
        schedule = world.schedule(seed)
        debuts = (first_dockings(schedule, [x], t).get(x, NEVER) for x, t in since.items())
        return max([moment, *debuts]) <= by

    return sum(map(is_served, SAMPLE_SEEDS))


def _landings(world: World) -> Sequence[int]:
    return world.game.landing_months if world.game else ()


def _haste(request: Request, trial: Trial) -> Iterator[str]:
    left, world = trial.at - request.question.asked, request.world
    if (
        not (world.game or world.saves)
        and request.now == request.question.asked
        and left < world.units.day
    ):
        yield f"This leaves only {world.units.spell(left)} for the config to reach players."


def _needless_restart(request: Request, trial: Trial) -> list[str]:
    """A remark if a new window moves the cycle, which the gap could have held."""
    old, new = period_at(trial.old.periods, trial.at - 1).tuning, trial.period.tuning
    is_alone = len(request.knobs.keys() & {"dock_window", "gap", "cycle"}) == 1
    if not (trial.restarts and is_alone and new.sockets == old.sockets):
        return []
    knob, other = ("gap", "dock_window") if "gap" in request.knobs else ("dock_window", "gap")
    rest, spell = old.cycle - getattr(new, knob), trial.old.units.spell
    if rest <= 0 or knob not in request.knobs:
        return []
    return [
        f"The schedule restarts because the cycle (window + gap) becomes {spell(new.cycle)}. "
        f'To keep it at {spell(old.cycle)}, set {other} = "{spell(rest)}" too.'
    ]


def _certain_cut(trial: Trial) -> Iterator[str]:
    tuning = period_at(trial.old.periods, trial.at - 1).tuning
    first = Stay(0, 0, fresh_epoch(tuning))
    if trial.restarts and warned_from(first, trial.old.targets.visible_violet) > tuning.slot:
        yield (
            "With these knobs, some land is always in and not yet violet. To cut no stay, first "
            f"shorten the window to {trial.old.units.spell(tuning.slot)} with the cycle held."
        )


def _moved_changes(request: Request, trial: Trial) -> Iterator[str]:
    """A remark for each scheduled change that the plan merges with, or moves in time."""
    full = request.question.clock.full
    where = ", in the launch-day save" if trial.old.saves else ""
    was = {place: period.start for period in trial.old.periods for place in period.changes}
    for period in trial.world.periods[trial.period_number :]:
        for place in period.changes:
            old_place = place if place <= trial.place else trial.old_place(place)
            if place == trial.place and not trial.joins:
                continue
            if was[old_place] != period.start:
                yield (
                    f"Change {old_place + 1} then takes effect {full(period.start)}, and not "
                    f"{full(was[old_place])}{where}."
                )
            elif place < trial.place:
                yield f"It takes effect together with change {old_place + 1}{where}."


def _undone_later(request: Request, trials: Trials, trial: Trial) -> Iterator[str]:
    """A remark for each part of the plan that a later change undoes on purpose."""
    standing = trial.knobs().keys() - {"pool", "starts"}
    added, removed = list(request.add), list(request.remove)
    planned = trial.world.changes[trial.place].tuning
    for place, change in enumerate(trial.world.changes[trial.place + 1 :], trial.place + 1):
        number, pool = trial.old_place(place) + 1, change.tuning.pool
        own = sorted(standing & trials.keys_of(number - 1))
        if knobs := [k for k in own if getattr(change.tuning, k) != getattr(planned, k)]:
            yield f"Change {number} sets {listed(knobs)} again, so this holds only until then."
        if gone := [land for land in added if land not in pool]:
            yield f"Change {number} takes out {_labels(trial.old, gone)} again."
        if back := [land for land in removed if land in pool]:
            yield f"Change {number} brings back {_labels(trial.old, back)}."
        standing.difference_update(knobs)
        added = [land for land in added if land in pool]
        removed = [land for land in removed if land not in pool]


def _labels(world: World, lands: Sequence[str]) -> str:
    return some([world.label(land) for land in lands])


# How alike a new id and an old one must be for a slip: about one letter wrong in ten.
_SLIP = 0.88


def notes_on(request: Request, trials: Trials, plans: Sequence[Plan]) -> Iterator[Note]:
    """Warnings about a request that can be answered, but may not say what was meant."""
    world, seed = request.world, request.question.seed
    if world.game and world.game.landing_month is None and seed is None:
        yield notes.LANDING_IS_ASSUMED
    if world.seed not in (None, seed) and not world.saves:
        yield notes.other_seed(world.seed)
    if request.now < world.origin and not world.game:
        yield notes.NOT_LIVE_YET
    yield from _about_added(request)
    yield from _about_scheduled(request, trials)
    if plans:
        before = trials.asked(sum(change.at <= plans[0].at for change in world.changes))
        after = trials.retuned(before)
        if isinstance(after, Tuning) and before.socket_names and not after.socket_names:
            more = (f"Socket {number}" for number in range(before.sockets, after.sockets))
            yield notes.socket_names_dropped([*before.socket_names, *more][: after.sockets])


def _about_added(request: Request) -> Iterator[Note]:
    from difflib import get_close_matches

    world = request.world
    pool = period_at(world.periods, request.earliest).tuning.pool
    if there := [land for land in request.add if land in pool]:
        yield notes.in_pool_already([world.label(land) for land in there])
    to_come = periods_in(world.periods, request.earliest, NEVER)
    for land in there:
        if gone := next((each for each in to_come if land not in each.tuning.pool), None):
            yield notes.due_to_go(world.label(land), gone.start, request.question.clock)
    # An id with a digit in it is one of a series, and meant to be like the others.
    old = set(world.lands).difference(request.remove)
    for land in (land for land in request.add if land not in world.lands):
        if not any(map(str.isdigit, land)) and (like := get_close_matches(land, old, 1, _SLIP)):
            yield notes.like_an_old_land(land, like[0])


def _about_scheduled(request: Request, trials: Trials) -> Iterator[Note]:
    world = request.world
    today, *to_come = periods_in(world.periods, max(request.now, world.origin), NEVER)
    after = trials.retuned(today.tuning)
    if not isinstance(after, Tuning):
        return
    knobs = changed_knobs(today.tuning, after, world.units).keys() - {"pool"}

    def has_edit(tuning: Tuning) -> bool:
        has_knobs = all(getattr(tuning, knob) == getattr(after, knob) for knob in knobs)
        return has_knobs and request.edited(tuning.pool) == tuning.pool

    period = next((each for each in to_come if has_edit(each.tuning)), None)
    if period and not has_edit(today.tuning):
        at = world.changes[period.changes[-1]].at if world.saves else period.start
        when = request.question.clock.full(at)
        yield notes.scheduled_already(period.changes[-1] + 1, when)
