"""How likely is a long wait, a pair, or a full set?"""

from collections.abc import Iterable
from dataclasses import replace
from typing import SupportsIndex, Unpack

from tide.common.stopping import Progress
from tide.config.arguments import Duration, as_count, at_most_one, wrong_type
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
from tide.planning.waits.chances.answer import Request
from tide.planning.waits.chances.exact import unlucky_wait
from tide.schedule import QuestionError, Time
from tide.schedule.epochs import period_at
from tide.source.values import quoted

FEWEST_SEEDS = 10
MOST_SEEDS = 10**9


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
    min_visit: Duration = "30m",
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

    `at` is needed only with changes or a player. Raises `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> chance = tide.odds(tide.preset("mvp"), wait="10d", seeds=100).wait.chance
    >>> chance.fair, round(chance.measured, 2)
    (Fraction(1, 4), 0.25)
    """
    at_most_one(player=player, sessions=sessions)
    refuse_strays(sessions, players, columns=columns, date_order=date_order)
    if sessions is not None:
        when = needing_no_time(when, world, at)
    by_the_week = player is not None or players is not None
    question = ask(world, seed, at, when, samples=True, timeless=not by_the_week)
    seeds = None if seeds is None else as_count("seeds", seeds, FEWEST_SEEDS, MOST_SEEDS)
    jobs = None if jobs is None else as_count("jobs", jobs, least=1)
    for keyword, flag in (("away", away), ("fairness", fairness)):
        if not isinstance(flag, bool):
            raise wrong_type(keyword, flag, "True or False")

    tuning = period_at(question.world.periods, question.now).tuning
    asks_wait = wait is not None or land is not None or away
    is_overview = not (asks_wait or fairness) and together is None and collect is None
    usual_wait = unlucky_wait(tuning, question.world.units.day, away=away)
    request = Request(
        is_overview=is_overview,
        longer_than=usual_wait if wait is None else question.duration("wait", wait, least=0),
        wait=asks_wait or is_overview,
        land=None
        if land is None
        else _dealt(question, "land", [find_land(world, "land", land)])[0],
        away=away,
        together=None if together is None else _pair(question, together),
        collect=_set(question, "all" if is_overview else collect),
        fairness=fairness or is_overview,
    )
    if by_the_week:
        request = replace(request, player=_player(question, player, players))
    if by_the_week or sessions is not None:
        request = replace(request, min_visit=question.duration("min_visit", min_visit, least=0))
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
    if isinstance(names, str) and names.strip().lower() == "all":
        return period_at(question.world.periods, question.now).tuning.pool
    if not (found := find_lands(question.world, "collect", names)):
        raise QuestionError("This names no land.", 'Name some, or give "all".', "collect")
    return _dealt(question, "collect", found)


def _player(question: Question, name: str | Player | None, players: Players | None) -> Player:
    question.need_wall_clock("Players' hours")
    known = question.players(players)
    if name is not None:
        return find_player(known, name)
    if len(known) != 1:
        help = f"Choose one, as in `player={known[0].name if known else 'NAME'}`."
        raise QuestionError("Odds are for one player at a time.", help, "players")
    return known[0]
