"""Harm that an edit does without breaking anything: each kind, its rule, and all of its words."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from tide.common.wording import counted, first_seeds, listed, percent, some
from tide.config.checks.pacing import Miss
from tide.config.durations import Units
from tide.config.editing import pair_line
from tide.config.targets import RHYTHM, TIDE_TARGETS, Target
from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.waits.promises import Crossing
from tide.planning.waits.saves import ChangeInSaves
from tide.schedule import QuestionError, Schedule, ScheduleError
from tide.schedule.epochs import NEVER, Period, period_at
from tide.schedule.harm import promise_at
from tide.schedule.stays import Stay
from tide.source import Rule

Kind = Literal["target", "promise", "cut", "guarantee", "run", "event", "unproved", "deleted"]

_CALENDAR_KEYS = (
    *("landing", "days_per_month", "hours_per_day", "ticks_per_hour", "contract_days", "calendar"),
)
_PACING_KEYS = ("calendar", "threats", "longest_lull")


@dataclass(frozen=True, slots=True)
class Concern:
    """One harm, of some `kind`.

    `excess` is the time by which a limit is passed, and `share` the share of seeds in which it is.
    `keys` are the config's keys that bear on it, likeliest first, up to the change at place
    `change`. `owner` is the place of the change that can accept it, if any can.
    """

    kind: Kind
    message: str
    excess: int = 0
    share: float = 1.0
    keys: tuple[str, ...] = RHYTHM
    change: int | None = None
    owner: int | None = None

    def json_keys(self) -> dict[str, object]:
        return {"kind": self.kind, "message": self.message}


class Guarantee(NamedTuple):
    """Something that holds for every seed: a property of the deck, or a target's `limit` kept."""

    name: str
    limit: int | None = None

    def words(self, units: Units) -> str:
        return _GUARANTEES[self.name].format(units.spell(self.limit or 0))


_GUARANTEES = {
    "never-empty": "some land is always docked",
    "no-repeat": "no land docks twice running",
    "varied": "the order varies from round to round",
    "quick": "a query takes the same time at any date",
    **{target.key: target.kept for target in TIDE_TARGETS},
}


BREAKING = Rule(
    "breaking-edit",
    "error",
    "The edit alters dockings that have begun, or the round under way.",
    "The whole schedule comes from the config, so saves would no longer match it.",
)


class ConcernWords(NamedTuple):
    """The words for one kind: `label` heads it in a list, and `one` and `many` count it in a
    verdict.
    """

    label: str
    one: str
    many: str
    rule: Rule
    help: str


def _warning(name: str, summary: str, why: str) -> Rule:
    return Rule(name, "warning", summary, why)


CONCERNS: dict[Kind, ConcernWords] = {
    "target": ConcernWords(
        "Target",
        "a target missed",
        "targets missed",
        _warning(
            "target-missed",
            "The edit takes the world past one of its targets.",
            "A target is the most that you said players should put up with.",
        ),
        "Change the edit, or move the target under [targets] if you mean it.",
    ),
    "promise": ConcernWords(
        "Wait",
        "a wait that can pass the promise",
        "changes where a wait can pass the promise",
        _warning(
            "promise-broken",
            "Across a change, a land can stay away past the guaranteed longest wait.",
            "The guarantee holds between changes, but not always across one.",
        ),
        "`tide plan` looks for a date that keeps the promise.",
    ),
    "cut": ConcernWords(
        "Cut short",
        "lands sent away unwarned",
        "times that lands are sent away unwarned",
        _warning(
            "cut-before-violet",
            "A change sends a land away before its violet has shown for the visible_violet target.",
            "Violet is the only warning that players get before a land leaves.",
        ),
        "`tide plan` looks for the date that cuts the least.",
    ),
    "guarantee": ConcernWords(
        "Guarantee",
        "a guarantee lost",
        "guarantees lost",
        _warning(
            "guarantee-lost",
            "Something that held for every seed no longer does.",
            "Players, or the game's code, may have come to count on it.",
        ),
        "Check that you mean to give it up.",
    ),
    "run": ConcernWords(
        "Run",
        "other dockings in the run",
        "changes to the run's dockings",
        _warning(
            "run-differs",
            "Counting days from the landing, a player meets other dockings.",
            "The calendar and the landing decide which ticks a run covers.",
        ),
        "Check that you mean to change runs that are under way.",
    ),
    "event": ConcernWords(
        "Event",
        "events lost from the run",
        "kinds of event lost from the run",
        _warning(
            "event-lost",
            "An event comes fewer times in the contract.",
            "A contract's pace depends on how many events fall in it.",
        ),
        "`tide calendar --pacing` shows the contract for each landing.",
    ),
    "unproved": ConcernWords(
        "Not proved",
        "something not proved",
        "things not proved",
        _warning(
            "not-proved",
            "Part of the edit could not be checked.",
            "What was not looked at may still do harm.",
        ),
        "Check that part before you merge.",
    ),
    "deleted": ConcernWords(
        "Deleted",
        "a world deleted",
        "worlds deleted",
        _warning(
            "world-deleted",
            "A world's config is gone.",
            "If the world is live, its players' saves depend on that file.",
        ),
        "If it was renamed, commit the rename apart from the edit, so that git can follow it.",
    ),
}


RULES = {rule.name: rule for rule in (BREAKING, *(words.rule for words in CONCERNS.values()))}


def counted_by_kind(concerns: Sequence[Concern]) -> str:
    """Concerns in brief, as in "a target missed and lands sent away unwarned"."""
    return listed(
        CONCERNS[kind].one if count == 1 else f"{count} {CONCERNS[kind].many}"
        for kind, count in Counter(concern.kind for concern in concerns).items()
    )


def not_breaking(concerns: Sequence[Concern], scope: str = "", saves: str = "") -> str:
    """The verdict on an edit that breaks nothing, but has these concerns."""
    count = counted(len(concerns), "concern")
    return f"Not breaking, but {count}{scope}: {counted_by_kind(concerns)}{saves}."


class Acceptance(NamedTuple):
    """The line with which the change at a place, from 0, would accept its concerns."""

    change: int
    toml: str


def acceptances(world: World, concerns: Sequence[Concern]) -> list[Acceptance]:
    kinds: dict[int, set[str]] = {}
    for concern in concerns:
        if (owner := concern.owner) is not None:
            kinds.setdefault(owner, set(world.changes[owner].accept)).add(concern.kind)
    return [Acceptance(n, pair_line("accept", sorted(kinds[n]))) for n in sorted(kinds)]


# The tide


def target_missed(
    world: World, target: Target, periods: Sequence[Period], now: int, clock: Clock
) -> Concern:
    """The concern that some periods in a row are all as far past a target."""
    spell, tuning = world.units.spell, periods[0].tuning
    return Concern(
        "target",
        f"{_during(periods[0].start, periods[-1].end, now, clock)}, "
        f"{target.missed.format(spell(int(target.figure_of(tuning))))}, "
        f"{'under' if target.is_least else 'over'} the {target.key} target of "
        f"{spell(world.targets.limit(target) or 0)}.",
        excess=math.ceil(world.targets.excess(target, tuning)),
        keys=(*target.knobs, target.key),
        change=_last_change(periods[0]),
    )


def guarantee_lost(
    guarantee: str, period: Period, start: int, end: int, now: int, clock: Clock
) -> Concern:
    return Concern(
        "guarantee",
        f"{_during(start, end, now, clock)}, it is no longer certain that {guarantee}.",
        keys=(*RHYTHM, "drift_out_window_frac", "targets"),
        change=_last_change(period),
    )


def cut_unwarned(
    world: World, stays: Sequence[Stay], clock: Clock, schedule: Schedule | None
) -> Concern:
    """The concern that one restart sends these stays away. Only their lands need a `schedule`."""
    last, spell = stays[-1], world.units.spell
    who = "1 land leaves" if len(stays) == 1 else f"{len(stays)} lands leave"
    how_early = ("up to " if len(stays) > 1 else "") + spell(last.time_lost)
    violet = max(stay.violet_shown for stay in stays)
    warning = f"{'at most' if len(stays) > 1 else 'only'} {spell(violet)} of" if violet else "no"
    dockings = (schedule.docking(stay.index, stay.epoch) for stay in stays) if schedule else ()
    labels = [world.label(docking.land) for docking in dockings if docking]
    return Concern(
        "cut",
        f"At {clock.full(last.end)}, {who} {how_early} early, with {warning} violet to warn "
        f"players{f': {some(labels)}' if labels else ''}.",
        excess=last.time_lost,
        keys=("sockets", "gap", "dock_window", "at"),
        change=_last_change(period_at(world.periods, last.end)),
    )


def promise_broken(world: World, crossing: Crossing, clock: Clock, sampled: bool) -> Concern:
    spell, broken = world.units.spell, crossing.broken
    promise = promise_at(world.periods, broken.docks) if broken else crossing.promise
    wait = broken.wait if broken else crossing.at_most or promise
    share = crossing.seeds_over_promise / max(crossing.seeds, 1)
    guaranteed = f"the guaranteed longest wait of {spell(promise)}"
    if broken is None:
        tried = "no seed could be tried"
        if crossing.seeds:
            tried = f"it was not seen in a sample of {counted(crossing.seeds, 'seed')}"
        harm = f"a land may take up to {spell(wait)} to come back, over {guaranteed}; {tried}"
    elif sampled:
        harm = (
            f"a land takes longer than {guaranteed} to come back in {percent(share)} "
            f"of seeds (a sample of {crossing.seeds:,}), and up to {spell(wait)}"
        )
    else:
        harm = f"{world.label(broken.land)} takes {spell(wait)} to come back, over {guaranteed}"
    return Concern(
        "promise",
        f"Across the change at {clock.full(crossing.after.start)}, {harm}.",
        excess=wait - promise,
        share=share,
        keys=(*RHYTHM, "at"),
        change=_last_change(crossing.after),
    )


def in_saves(world: World, judged: ChangeInSaves, clock: Clock) -> Iterator[Concern]:
    """The concerns about a change that may harm some saves."""
    change = f"change {judged.change + 1}, dated {clock.full(world.changes[judged.change].at)}"
    sample, spell = f"a sample of {judged.sampled:,}", world.units.spell
    new = " That leaves out any harm that it did before this edit." * judged.was_scheduled
    unseen = f"in some saves, though in none of {sample}"
    if judged.limits.may_break:
        most = spell(judged.limits.at_most or 0)
        harm = f"a wait may pass the promise {unseen}. None passes {most}"
        if share := judged.promise_share:
            harm = (
                f"a wait passes the promise in {percent(share)} of saves ({sample}). The longest "
                f"seen is {spell(judged.longest)}, and none passes {most}"
            )
        yield Concern(
            "promise",
            f"Across {change}, {harm}.{new}",
            excess=judged.worst.over if judged.worst else 0,
            share=share,
            keys=(*RHYTHM, "starts", "at"),
            change=judged.change,
        )
    if judged.limits.may_cut:
        harm = f"may be sent away unwarned {unseen}"
        if share := judged.cut_share:
            how = "counted exactly" if judged.is_cut_share_exact else sample
            harm = f"is sent away unwarned in {percent(share)} of saves ({how})"
        keys = ("sockets", "gap", "dock_window", "starts", "at")
        yield Concern(
            "cut",
            f"With {change}, a land {harm}.{new}",
            share=share,
            keys=keys,
            change=judged.change,
        )


def before_it_merges(concern: Concern, place: int) -> Concern:
    where = f"That is in saves that have change {place + 1}, but not yet the next."
    return replace(concern, message=f"{concern.message} {where}", change=place)


def _last_change(period: Period) -> int | None:
    return period.changes[-1] if period.changes else None


def _during(start: int, end: int, now: int, clock: Clock) -> str:
    since = clock.full(start) if start > now else "now"
    return f"From {since} on" if end == NEVER else f"From {since} to {clock.full(end)}"


# The contract


def run_differs(differing: int, total: int, *, is_whole: bool) -> Concern:
    message = (
        f"Counting days from the landing, {differing:,} of the run's {'' if is_whole else 'first '}"
        f"{counted(total, 'docking')} would be another land, or come at another time."
    )
    return Concern("run", message, keys=_CALENDAR_KEYS)


def run_gains(dockings: int) -> Concern:
    message = f"Counting days from the landing, the run gains {counted(dockings, 'docking')}."
    return Concern("run", message, keys=_CALENDAR_KEYS)


def events_lost(name: str, was: int, now: int, places: Iterable[int]) -> Concern:
    message = f"The run loses {was - now:,} of its {was:,} {name} events."
    return Concern("event", message, keys=(*(f"event.{n}" for n in places), *_CALENDAR_KEYS))


def pacing_missed(miss: Miss) -> Concern:
    return Concern("target", miss.message, keys=_PACING_KEYS)


def pacing_guarantee_lost(key: str, limit: object) -> Concern:
    target = f"{limit[0]} to {limit[1]}" if isinstance(limit, list) else limit
    message = f"It is no longer certain that a contract meets the {key} target of {target}."
    return Concern("guarantee", message, keys=(key, "calendar"))


def world_deleted(path: str) -> Concern:
    return Concern("deleted", f"{path} is deleted.")


# What was not proved

SEED_HIDDEN = Concern(
    "unproved",
    "The edit changes the seed, which --seed overrides here. A new seed is a new world.",
    keys=("seed",),
)
LANDING_HIDDEN = Concern(
    "unproved", "The edit changes the landing, which --landing overrides here.", keys=("landing",)
)

SAVES_ONLY_SAMPLED = Concern(
    "unproved",
    "The edit alters the first tuning, or a change that is out already. That breaks none of the "
    "sampled saves, but might break another.",
    share=0,
)
RUN_ONLY_SAMPLED = Concern(
    "unproved",
    "The sampled seeds show no harm to the run, but another seed might.",
    share=0,
    keys=_CALENDAR_KEYS,
)


def deck_only_sampled(sample: range) -> Concern:
    tried = f"{first_seeds(len(sample)).capitalize()} show{'s' if len(sample) == 1 else ''}"
    return Concern(
        "unproved",
        f"{tried} no harm, but the edit alters how the deck is dealt, so another seed might. "
        "Give the world's seed to be sure.",
        share=0,
    )


def too_late_for_landing(month: int, ahead: str) -> Concern:
    message = (
        f"The seed picks the landing. A run that lands in month {month} is {ahead} further on, "
        "and there this edit is breaking. Give the world's seed to be sure."
    )
    return Concern("unproved", message, share=0, keys=("at",), change=0)


def not_checked(path: str, reason: str) -> Concern:
    return Concern("unproved", f"{path} is not checked. {reason}")


def run_too_long(most: int) -> Concern:
    message = f"Only the first {most:,} dockings and events of the run were compared."
    return Concern("unproved", message, keys=_CALENDAR_KEYS)


def pacing_not_compared(refusal: QuestionError) -> Concern:
    return Concern("unproved", f"The pacing was not compared. {refusal.message}", keys=_PACING_KEYS)


def debuts_unknown(refusal: ScheduleError) -> Concern:
    return Concern("unproved", f"When the new lands dock is not known. {refusal}")
