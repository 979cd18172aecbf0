"""What an edit does to a live world."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC
from typing import Unpack

from tide.common.stopping import LongWork, Progress
from tide.config.arguments import Duration, wrong_type
from tide.config.world import World
from tide.planning.asking.clocks import Clock, TickClock, WallClock
from tide.planning.asking.question import Players, Question, Seed, When, ask, landed
from tide.planning.changes.catches import (
    catches_in_log,
    catches_of_players,
    check_can_be_played,
    log_moves_to,
    players_of,
)
from tide.planning.changes.compare import SeedPair, affordable_sample, compare
from tide.planning.changes.concerns import Concern
from tide.planning.changes.impact import Impact, impact
from tide.planning.changes.knobs import knob_changes, pool_edits, redated_changes
from tide.planning.changes.paces import compare_pacing
from tide.planning.changes.remedy import find_remedy
from tide.planning.changes.result import Diff
from tide.planning.changes.runs import compare_runs
from tide.planning.players.sessions import Columns, Sessions, refuse_strays, replay
from tide.planning.waits.crossings import measure_crossing
from tide.schedule import Time
from tide.schedule.errors import LATEST_TIME

__all__ = ["Diff", "diff"]

_SEED_HIDDEN = "The edit changes the seed, which --seed overrides here. A new seed is a new world."
_LANDING_HIDDEN = "The edit changes the landing, which --landing overrides here."
_DATES_MOVE = (
    "The edit changes the calendar or the landing. Dockings are compared by absolute "
    "tick, and the same tick may now fall on another date or run day."
)


def diff(
    old: World,
    new: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    lead: Duration | None = None,
    players: Players | None = None,
    sessions: Sessions | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    regular: Duration = "14d",
    span: Duration = "12w",
    min_visit: Duration = "30m",
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Diff:
    """What replacing `old` with `new` does to players, if it reaches them `lead` after `at`.

    The edit is `breaking` if it rewrites what they have seen, and its `concerns` are any other
    harm. With no seed, up to 100 are tried, and what they cannot settle is a concern too.
    `players`, `sessions` and the keywords after them are as for `tide.coverage`, and add how
    many dockings are caught on each side. Raises `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> mvp = tide.preset("mvp")
    >>> tide.diff(mvp, mvp.with_values(dock_window="40h"), at="2027-01-01").breaking
    True
    >>> slower = mvp.with_values({"change.1.at": "2027-03-01T00:00:00Z", "change.1.gap": "52h"})
    >>> [concern.kind for concern in tide.diff(mvp, slower, seed=3, at="2027-01-01").concerns]
    ['target', 'target']
    """
    question = ask(old, seed, at, when, samples=True, early=True)
    if not isinstance(new, World):
        raise wrong_type("new", new, "the edited world, such as old.with_values(...)")
    delay = 0 if lead is None else question.duration("lead", lead, least=0)
    question = replace(question, asked=min(question.asked + delay, LATEST_TIME))
    now, landing = question.asked, when.get("landing")
    knobs, hidden = knob_changes(old, new), list(_hidden_edits(old, new, seed, landing))
    old, new = question.world, landed(new, landing) if new.game else new

    refuse_strays(sessions, players, columns=columns, date_order=date_order)
    if players is not None or sessions is not None:
        check_can_be_played(question, new)
    visit = 0 if old.game else question.duration("min_visit", min_visit, least=0)
    everyone = () if sessions is not None else players_of(question, new, players)

    own = [world.seed if seed is None else question.seed for world in (old, new)]
    sample = affordable_sample(old, new, now) if None in own else None
    pairs = [(_or(own[0], each), _or(own[1], each)) for each in sample or [0]]
    work = LongWork(len(everyone) + len(pairs) + len(new.changes), progress)
    if sessions is None:
        coverage = catches_of_players(
            question, new, everyone, span=span, min_visit=visit, advance=work.advance
        )
    else:
        played = replay(
            question,
            sessions,
            columns=columns,
            date_order=date_order,
            regular=regular,
            progress=progress,
            move_to=log_moves_to(question, new),
        )
        coverage = catches_in_log((old, new), played, visit)
    comparison = compare(old, new, now, pairs, work.advance)
    pairs.sort(key=lambda pair: pair != comparison.seeds)

    new_clock = _new_clock(question, new, comparison.seeds[1])
    seeds = list(dict.fromkeys(seed for _, seed in pairs))
    harm = Impact()
    if new.tuning:
        # On another kind of clock, the old world has nothing that can be held against the new.
        is_comparable = old.clock == new.clock
        harm = impact(
            old if is_comparable else replace(new, tuning=None, changes=()),
            new,
            now if is_comparable else new.origin,
            seeds,
            clock=new_clock,
            sampled=own[1] is None,
            old_seed=comparison.seeds[0],
            dealt_alike_until=None if sample else comparison.alike_until,
            advance=work.advance,
        )
    past = range(1, len(new.periods) - len(harm.crossings) if new.tuning else 0)
    crossings = [*(measure_crossing(new, place, seeds) for place in past), *harm.crossings]
    run, run_concerns = compare_runs(old, new, pairs, sampled=sample is not None)
    pacing, pacing_concerns = compare_pacing(old, new)
    concerns = [*hidden, *run_concerns, *pacing_concerns, *harm.concerns]
    if sample and not comparison.holds_for_any_seed:
        concerns.insert(0, _unproved(sample))
    if own[0] is None and at is None and not comparison.breaking:
        concerns += _too_late_for_some_landing(question, new, comparison.seeds)
    remedy = find_remedy(old, new, now, own[0] != own[1]) if comparison.breaking else None
    work.advance(work.total - work.done)
    return Diff(
        question=question,
        new=new,
        lead=delay,
        sample=sample,
        is_what_if=own != [old.seed, new.seed] or landing is not None,
        knobs=tuple(knobs),
        pool_edits=tuple(pool_edits(old, new)),
        redated=tuple(redated_changes(old, new)),
        comparison=comparison,
        concerns=tuple(concerns),
        cautions=(*(concern.message for concern in hidden), *_dates_moved(old, new)),
        impact=harm,
        crossings=tuple(crossings),
        new_clock=new_clock,
        run=run,
        pacing=pacing,
        coverage=coverage,
        remedy=remedy,
    )


def _new_clock(question: Question, new: World, seed: int) -> Clock:
    if new.game:
        return TickClock(new.run(seed))
    return WallClock(new.origin, UTC) if question.world.game else question.clock


def _or(seed: int | None, sampled: int) -> int:
    return sampled if seed is None else seed


def _hidden_edits(old: World, new: World, seed: object, landing: object) -> Iterator[Concern]:
    if seed is not None and old.seed != new.seed:
        yield Concern("unproved", _SEED_HIDDEN, keys=("seed",))
    landings = {world.game.landing_month for world in (old, new) if world.game}
    if landing is not None and len(landings) > 1:
        yield Concern("unproved", _LANDING_HIDDEN, keys=("landing",))


def _too_late_for_some_landing(question: Question, new: World, seeds: SeedPair) -> list[Concern]:
    """With no seed, "now" is a moment of seed 1's run. Another run is further on by then."""
    old = question.world
    if old.game is None:
        return []
    month = max(old.game.landing_months)
    ahead = old.game.run_from(month).epoch_tick - question.clock.beginning
    then = min(question.asked + ahead, LATEST_TIME)
    if not ahead or not compare(old, new, then, [seeds], advance=lambda: None).breaking:
        return []
    message = (
        f"The seed picks the landing. A run that lands in month {month} is "
        f"{old.units.spell(ahead)} further on, and there this edit is breaking. Give the "
        "world's seed to be sure."
    )
    return [Concern("unproved", message, share=0, keys=("at",), change=0)]


def _dates_moved(old: World, new: World) -> Iterator[str]:
    games = (world.game for world in (old, new) if world.game)
    if len({(game.calendar, game.landing_month) for game in games}) > 1:
        yield _DATES_MOVE


def _unproved(sample: range) -> Concern:
    tried = "Seed 1 shows" if len(sample) == 1 else f"Seeds 1 to {len(sample)} show"
    return Concern(
        "unproved",
        f"{tried} no harm, but the edit alters how the deck is dealt, so another seed might. "
        "Give the world's seed to be sure.",
        share=0,
    )
