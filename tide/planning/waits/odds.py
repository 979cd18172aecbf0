"""How likely is a long wait, a pair, or a full set?"""

from collections.abc import Iterable
from dataclasses import replace
from typing import SupportsIndex, Unpack

from tide.common.stopping import Progress
from tide.config.arguments import (
    Duration,
    as_count,
    as_jobs,
    as_switch,
    at_most_one,
    one_or_many,
)
from tide.config.world import Player, World
from tide.planning.asking.names import find_land, find_lands, find_player
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.players.sessions import (
    Columns,
    Sessions,
    needing_no_time,
    refuse_strays,
    replay,
)
from tide.planning.waits.chances.answer import Odds as Odds
from tide.planning.waits.chances.answer import OddsAsked
from tide.planning.waits.chances.exact import unlucky_wait
from tide.planning.waits.dealing import MOST_SEEDS
from tide.schedule import QuestionError, Time
from tide.schedule.epochs import period_at
from tide.source.values import quoted

FEWEST_SEEDS = 10

_USUAL_VISIT = "30m"


def odds(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    wait: Duration | None = None,
    land: str | None = None,
    away: bool = False,
    together: str | Iterable[str] | None = None,
    collect: str | Iterable[str] | None = None,
    fairness: bool = False,
    player: str | Player | None = None,
    players: Players | None = None,
    sessions: Sessions | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    regular: Duration = "14d",
    min_visit: Duration = _USUAL_VISIT,
    seeds: SupportsIndex | None = None,
    jobs: SupportsIndex | None = 1,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Odds:
    """The odds under the tuning in force at `at`, measured over seeds 1 to `seeds` (10 to 10^9).

    Ask about a `wait` longer than some duration (of one `land`; from its leaving, if `away`),
    two lands being in `together`, the time to `collect` some lands or "all", or the shuffle's
    `fairness`. With none of these, it answers all four. With a `player` or a log of `sessions`,
    a land counts only when it is caught. `seed` serves only to find a pair's next meeting.

    `at` is needed only with changes, with a player, or for a next meeting. Raises
    `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> chance = tide.odds(tide.preset("mvp"), wait="10d", seeds=100).wait.chance
    >>> chance.fair, round(chance.measured, 2)
    (Fraction(1, 4), 0.25)
    """
    at_most_one(player=player, sessions=sessions)
    refuse_strays(sessions, players, columns=columns, date_order=date_order)
    has_time = any(each is not None for each in (at, *map(when.get, ("tick", "day", "now"))))
    by_the_week = player is not None or players is not None
    needs_time = by_the_week or (seed is not None and together is not None)
    if sessions is not None and not needs_time:
        when = needing_no_time(when, world, at)
    question = ask(world, seed, at, when, samples=True, timeless=not needs_time)
    seeds = None if seeds is None else as_count("seeds", seeds, FEWEST_SEEDS, MOST_SEEDS)
    jobs = as_jobs(jobs)
    away, fairness = as_switch("away", away), as_switch("fairness", fairness)

    tuning = period_at(question.world.periods, question.now).tuning
    asks_wait = wait is not None or land is not None or away
    is_overview = not (asks_wait or fairness) and together is None and collect is None
    usual_wait = unlucky_wait(tuning, question.world.units.day, away=away)
    if land is not None:
        (land,) = _dealt(question, "land", [find_land(world, "land", land)])
    request = OddsAsked(
        is_overview=is_overview,
        longer_than=usual_wait if wait is None else question.duration("wait", wait, least=0),
        wait=asks_wait or is_overview,
        land=land,
        away=away,
        together=None if together is None else _pair(question, together),
        collect=_set(question, "all" if is_overview else collect),
        fairness=fairness or is_overview,
        finds_meeting=question.seed is not None and (has_time or world.game is not None),
    )
    if seed is not None and together is None:
        question.notes.append(
            "The odds are measured over many seeds, so `seed=` does not alter them. With "
            "`together=A,B`, it finds the pair's next meeting."
        )
    if by_the_week or sessions is not None:
        question.need_wall_clock("Players' hours")
        request = replace(request, min_visit=question.duration("min_visit", min_visit, least=0))
    elif min_visit != _USUAL_VISIT:
        question.notes.append("`min_visit=` is used only with `player=NAME` or `sessions=FILE`.")
    if by_the_week:
        request = replace(request, player=_player(question, player, players))
    if sessions is not None:
        log = replay(
            question,
            sessions,
            columns=columns,
            date_order=date_order,
            regular=regular,
            progress=progress,
        )
        request = replace(request, log=log)

    from tide.planning.waits.chances.measuring import measure

    return measure(question, request, seeds=seeds, jobs=jobs, progress=progress)


def _dealt(question: Question, keyword: str, lands: list[str]) -> tuple[str, ...]:
    """They must be in the pool that is in force."""
    periods, clock = question.world.periods, question.clock
    pool = set(period_at(periods, question.now).tuning.pool)
    for land in (land for land in lands if land not in pool):
        begins = [period.start for period in periods if land in period.tuning.pool]
        then = next((start for start in begins if start > question.now), begins[-1])
        raise QuestionError(
            f"{quoted(land)} is not in the pool on {clock.full(question.now)}.",
            f"Ask about a time when it is, such as `at={clock.option(then)}`.",
            keyword,
        )
    return tuple(dict.fromkeys(lands))


def _pair(question: Question, names: object) -> tuple[str, str]:
    found = find_lands(question.world, "together", names)
    if len(found) != 2 or found[0] == found[1]:
        help = "Name two, with a comma between them."
        raise QuestionError("This takes two different lands.", help, "together")
    one, other = _dealt(question, "together", found)
    return one, other


def _set(question: Question, names: object) -> tuple[str, ...] | None:
    if names is None:
        return None
    names = names if isinstance(names, str) else one_or_many(names)
    if [str(name).strip().lower() for name in one_or_many(names)] == ["all"]:
        return period_at(question.world.periods, question.now).tuning.pool
    if not (found := find_lands(question.world, "collect", names)):
        raise QuestionError("This names no land.", 'Name some, or give "all".', "collect")
    return _dealt(question, "collect", found)


def _player(question: Question, name: str | Player | None, players: Players | None) -> Player:
    known = question.players(players)
    if name is not None:
        return find_player(known, name)
    if not known:
        raise QuestionError("This holds no player.", "Give it a [[player]] table.", "players")
    if len(known) > 1:
        help = f"Choose one, as in `player={known[0].name}`."
        raise QuestionError("Odds are for one player at a time.", help, "players")
    return known[0]
