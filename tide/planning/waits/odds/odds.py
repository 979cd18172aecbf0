"""The odds of a long wait, a pair or a full set, and whether the shuffle is fair.

The game's hash is not quite fair, so its odds are measured, and what is exact stands beside them.

1. `sample` picks how many rounds of how many seeds to deal, under the tuning in force as if it
   stayed. With an audience, each seed is held against one regular's play.
2. `counting` counts what was asked in each chunk of seeds. Counts add up, so chunks go to
   any number of cores, and a stop keeps those that are done.
3. `estimates` turns the counts into figures. Seeds are independent and rounds are not, so each
   interval comes from how much the seeds differ.
4. `exact` gives the guarantees, and the odds that a fair shuffle would have.

`stretch` deals the real schedule, changes and all: each seed's whole contract on a game clock, and
the last dockings of a land that is to leave the pool.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, SupportsIndex, Unpack

from tide.common.arguments import as_count, as_jobs, at_most_one, one_or_many
from tide.common.pool import in_order
from tide.common.stopping import LongWork, Progress
from tide.common.wording import Keyword, Words
from tide.config.arguments import Duration
from tide.config.durations import MINUTE, WEEK
from tide.config.players import Player
from tide.config.world import World
from tide.planning.asking import notes
from tide.planning.asking.names import find_land, find_lands, find_player
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.dockings.hours import USUAL_VISIT, Stretch, catches
from tide.planning.players.audience import Audience
from tide.planning.players.who import USUAL_REGULAR, Columns, Sessions, Who, audience_of
from tide.planning.sampling.costs import MOST_SEEDS, runs_for_odds
from tide.planning.sampling.saves import TIMES_FOR_A_LOG, TIMES_FOR_HOURS, saves_to_average
from tide.planning.waits.odds import exact
from tide.planning.waits.odds.answer import (
    Chance,
    NextMeeting,
    Odds,
    OddsAsked,
    PairOdds,
    SetOdds,
    WaitOdds,
    WorstSave,
)
from tide.planning.waits.odds.counting import ToCount, least_meeting_pair
from tide.planning.waits.odds.estimates import chance_from, fairness_from, lengths_from
from tide.planning.waits.odds.exact import neighbours, unlucky_wait
from tide.planning.waits.odds.sample import (
    Sampling,
    add_counts,
    count_chunk,
    in_save,
    weeks_to_follow,
)
from tide.planning.waits.odds.stretch import count_runs, leaving
from tide.schedule import QuestionError, ScheduleError, Time, Tuning
from tide.schedule.epochs import period_at
from tide.schedule.errors import LATEST_TIME
from tide.source.values import quoted

FEWEST_SEEDS = 10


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
    bridge: Duration | None = None,
    regular: Duration = USUAL_REGULAR,
    min_visit: Duration = USUAL_VISIT,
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
    who = Who(players, sessions, columns, date_order, regular, min_visit, bridge=bridge)
    has_time = any(each is not None for each in (at, *map(when.get, ("tick", "day", "now"))))
    by_the_week = player is not None or players is not None
    needs_time = by_the_week or (seed is not None and together is not None)
    when = when if needs_time else who.with_own_dates(when, world, at)
    question = ask(world, seed, at, when, samples=True, timeless=not needs_time)
    seeds = None if seeds is None else as_count("seeds", seeds, FEWEST_SEEDS, MOST_SEEDS)
    jobs = as_jobs(jobs)
    request = _read_parts(
        question,
        wait=wait,
        land=land,
        away=question.switch("away", away),
        together=together,
        collect=collect,
        fairness=question.switch("fairness", fairness),
        finds_meeting=question.seed is not None and (has_time or world.game is not None),
    )
    if seed is not None and together is None:
        question.note(notes.SEED_BESIDE_ODDS)
    request = replace(request, audience=_audience(question, who, player, progress))
    return _measure(question, request, seeds=seeds, jobs=jobs, progress=progress)


def _read_parts(
    question: Question,
    *,
    wait: Duration | None,
    land: str | None,
    away: bool,
    together: str | Iterable[str] | None,
    collect: str | Iterable[str] | None,
    fairness: bool,
    finds_meeting: bool,
) -> OddsAsked:
    world = question.world
    asks_wait = wait is not None or land is not None or away
    is_overview = not (asks_wait or fairness) and together is None and collect is None
    tuning = period_at(world.periods, question.now).tuning
    usual_wait = unlucky_wait(tuning, world.units.day, away=away)
    if land is not None:
        (land,) = _in_pool(question, "land", [find_land(world, "land", land)])
    named = _set(question, "all" if is_overview else collect)
    if has_repeats := named is not None and len(set(named)) < len(named):
        question.note(notes.LAND_COUNTS_ONCE)
    return OddsAsked(
        is_overview=is_overview,
        longer_than=usual_wait if wait is None else question.duration("wait", wait, least=0),
        wait=asks_wait or is_overview,
        land=land,
        away=away,
        together=None if together is None else _pair(question, together),
        collect=None if named is None else _in_pool(question, "collect", named),
        names_a_land_twice=has_repeats,
        fairness=fairness or is_overview,
        finds_meeting=finds_meeting,
    )


def _audience(
    question: Question, who: Who, player: str | Player | None, progress: Progress | None
) -> Audience | None:
    """The one player, or the log, that must catch a land. The config's players never do unasked."""
    if player is None and who.players is None and who.sessions is None:
        if who.min_visit != USUAL_VISIT:
            question.note(notes.VISIT_BY_NOBODY)
        return None
    question.need_wall_clock("Players' hours")
    if who.sessions is None:
        who = replace(who, players=[_player(question, player, who.players)])
    span = weeks_to_follow(period_at(question.world.periods, question.now).tuning) * WEEK
    return audience_of(
        question, who, start=question.now, usual_span=span, overhang=0, progress=progress
    )


def _in_pool(question: Question, keyword: str, lands: Sequence[str]) -> tuple[str, ...]:
    """These lands, each once, if they are all in the pool that is in force."""
    periods, clock = question.world.periods, question.clock
    pool = set(period_at(periods, question.now).tuning.pool)
    for land in (land for land in lands if land not in pool):
        begins = [period.start for period in periods if land in period.tuning.pool]
        then = next((start for start in begins if start > question.now), begins[-1])
        raise QuestionError(
            f"{quoted(land)} is not in the pool on {clock.full(question.now)}.",
            Words("Ask about a time when it is, such as ", Keyword("at", clock.option(then)), "."),
            keyword,
        )
    return tuple(dict.fromkeys(lands))


def _pair(question: Question, names: object) -> tuple[str, str]:
    found = find_lands(question.world, "together", names)
    if len(found) != 2 or found[0] == found[1]:
        help = "Name two, with a comma between them."
        raise QuestionError("This takes two different lands.", help, "together")
    one, other = _in_pool(question, "together", found)
    return one, other


def _set(question: Question, names: object) -> Sequence[str] | None:
    if names is None:
        return None
    names = names if isinstance(names, str) else one_or_many(names)
    if [str(name).strip().lower() for name in one_or_many(names)] == ["all"]:
        return period_at(question.world.periods, question.now).tuning.pool
    if not (found := find_lands(question.world, "collect", names)):
        raise QuestionError("This names no land.", 'Name some, or give "all".', "collect")
    return found


def _player(question: Question, name: str | Player | None, players: Players | None) -> Player:
    known = question.players(players)
    if name is not None:
        return find_player(known, name)
    if not known:
        raise QuestionError("This holds no player.", "Give it a [[player]] table.", "players")
    if len(known) > 1:
        help = Words("Choose one, as in ", Keyword("player", known[0].name), ".")
        raise QuestionError("Odds are for one player at a time.", help, "players")
    return known[0]


# Each is enough for ±0.1 points in a pool of 8: the larger, where one land's dockings count.
_USUAL_CARDS, _MORE_CARDS = 1 << 21, 1 << 23
_SMALL_POOL = 16


def _measure(
    question: Question,
    request: OddsAsked,
    *,
    seeds: int | None,
    jobs: int | None,
    progress: Progress | None,
) -> Odds:
    period, game = period_at(question.world.periods, question.now), question.world.game
    tuning, pool = period.tuning, period.tuning.pool
    sampling = _sampling(question, request, seeds)
    if sampling.catches_nothing:
        question.note(notes.nothing_caught(question.world.units.spell(request.min_visit)))
    pair = request.together
    if request.is_overview and len(pool) > 1:
        one, other = least_meeting_pair(sampling.trial()) if exact.neighbours(tuning) else (0, 1)
        pair = pool[one], pool[other]
    wait = request.longer_than + (tuning.dock_window if request.away else 0)
    asked = ToCount(
        wait=wait if request.wait else None,
        land=None if request.land is None else pool.index(request.land),
        pair=pair and (pool.index(pair[0]), pool.index(pair[1])),
        collect=tuple(map(pool.index, request.collect or ())),
        fairness_wait=wait if request.fairness else None,
    )

    counts: dict[str, Any] = {"seeds": 0}
    runs, meeting, gone = 0, None, None
    with LongWork(len(sampling.seeds), progress) as work:
        count = partial(count_chunk, replace(sampling, visitors=()), asked)
        with closing(in_order(count, sampling.chunks(), jobs)) as parts:
            for part in parts:
                counts = add_counts(counts, part.items())
                work.advance(part["seeds"])
        if game and (request.wait or pair or request.collect):
            wanted = min(runs_for_odds(game, each.tuning) for each in question.world.periods)
            wanted = min(wanted, seeds or wanted)
            more = count_runs(question.world, request, pair, wanted)
            counts, runs = add_counts(counts, more), wanted
        gone = leaving(question, request)
        if pair and request.finds_meeting:
            meeting = next_meeting(question, pair, request.player, request.min_visit)

    answer = Odds(
        question,
        request,
        seeds=counts["seeds"],
        rounds=sampling.rounds,
        visitors=min(len(sampling.visitors) // (sampling.saves or 1), counts["seeds"]),
        runs=runs,
        interrupted=work.was_stopped,
        leaving=gone,
    )
    if counts["seeds"]:
        found = _Figures(tuning, request, counts)
        answer = replace(
            answer,
            wait=found.wait(wait) if request.wait else None,
            together=found.together(pair, meeting) if pair else None,
            collect=found.collect(request.collect) if request.collect else None,
            fairness=fairness_from(counts, tuning, wait) if request.fairness else None,
            saves=found.worst_of(sampling.saves) if sampling.saves else None,
        )
    return work.finish(answer)


def _sampling(question: Question, request: OddsAsked, seeds: int | None) -> Sampling:
    world, now = question.world, question.now
    period = period_at(world.periods, now)
    if request.audience:
        count = TIMES_FOR_A_LOG if request.log else TIMES_FOR_HOURS
        saves = saves_to_average(world, now, period.tuning.slot, count)
        origins = [period_at(world.in_save(save).periods, now).origin for save in saves]
        sampling = Sampling.of_audience(period, request.audience, origins)
    else:
        sampling = Sampling.plain(period.tuning)
    of_few_lands = (
        request.land or request.together or (request.fairness and not request.is_overview)
    )
    needs_more = of_few_lands or request.needs_catching or len(period.tuning.pool) > _SMALL_POOL
    return sampling.sized(seeds, cards=_MORE_CARDS if needs_more else _USUAL_CARDS)


@dataclass(frozen=True)
class _Figures:
    """The parts of the answer, from the counts.

    A player may miss any docking, so with one there are no fair odds and no guarantees.
    """

    tuning: Tuning
    request: OddsAsked
    counts: Mapping[str, Any]

    def wait(self, dock_to_dock: int) -> WaitOdds:
        tuning, request = self.tuning, self.request
        stay = dock_to_dock - request.longer_than
        return WaitOdds(
            request.longer_than,
            land=request.land,
            away=request.away,
            chance=self._chance("long waits", exact.fair_wait_over(tuning, dock_to_dock)),
            lengths=lengths_from(self.counts["waits"], unit=tuning.slot, less=stay),
            worst_case=self._guarantee(tuning.longest_wait - stay),
            within_contract=self._in_runs("runs with a long wait"),
        )

    def together(self, lands: tuple[str, str], meeting: NextMeeting | None) -> PairOdds:
        tuning = self.tuning
        return PairOdds(
            lands,
            can_meet=exact.neighbours(tuning) > 0,
            time_share=self._chance("time together", exact.fair_time_share(tuning)),
            visit_share=self._chance("visits that meet", exact.fair_visit_share(tuning)),
            apart=lengths_from(self.counts["apart"], unit=tuning.slot, less=tuning.dock_window),
            worst_case=self._guarantee(exact.longest_apart(tuning)),
            next=meeting,
            within_contract=self._in_runs("runs with a meeting"),
        )

    def collect(self, lands: tuple[str, ...]) -> SetOdds:
        tuning, counted = self.tuning, self.counts["collections"]
        if self.request.needs_catching:
            lengths = lengths_from(counted, unit=MINUTE)
        else:
            # A count is of the instant when a land leaves, and stands for the slot that follows.
            slot = tuning.slot
            lengths = lengths_from(counted, unit=slot, less=tuning.dock_window, width=slot)
        return SetOdds(
            lands,
            lengths,
            worst_case=self._guarantee(exact.longest_collection(tuning)),
            within_contract=self._in_runs("runs with the set"),
        )

    def worst_of(self, saves: int) -> WorstSave:
        def each(name: str) -> list[Any]:
            names = (in_save(name, save) for save in range(saves))
            return [self.counts[name] for name in names if name in self.counts]

        def chances(name: str) -> list[float]:
            measured = (chance_from(count).measured for count in each(name))
            return [chance for chance in measured if chance is not None]

        medians = [lengths_from(count, unit=MINUTE).median.value for count in each("collections")]
        return WorstSave(
            saves,
            wait_chance=max(chances("long waits"), default=None),
            time_share=min(chances("time together"), default=None),
            collect_median=None
            if None in medians
            else max(filter(None, medians), default=0 if medians else None),
        )

    def _chance(self, name: str, fair: Fraction) -> Chance:
        return chance_from(self.counts[name], None if self.request.needs_catching else fair)

    def _guarantee(self, limit: int | None) -> int | None:
        return None if self.request.needs_catching else limit

    def _in_runs(self, name: str) -> Chance | None:
        return chance_from(self.counts[name]) if name in self.counts else None


_MOST_DOCKINGS = 100_000


def next_meeting(
    question: Question, lands: tuple[str, str], player: Player | None, min_visit: int
) -> NextMeeting:
    """When two lands are next in together, under one seed and through every change.

    A meeting that is under way counts. With a player, it is the first that they can still catch.
    """
    now, last_tuning = question.now, question.world.periods[-1].tuning
    searched = now
    latest = dict.fromkeys(lands, now)
    meets_no_more = None
    if not neighbours(last_tuning) or not set(lands) <= set(last_tuning.pool):
        # No stay outlasts a cycle, and a longer cycle before would have ended with its epoch.
        meets_no_more = question.world.periods[-1].start + last_tuning.cycle
    try:
        for docking in islice(question.schedule().dockings(now), _MOST_DOCKINGS):
            if docking.land in latest:
                latest[docking.land] = docking.end
                meeting = Stretch(docking.start, min(latest.values()))
                left = Stretch(max(meeting.start, now), meeting.end)
                if left.start < left.end and (player is None or catches(player, left, min_visit)):
                    return NextMeeting(meeting)
            searched = max(docking.start, now)
            if meets_no_more is not None and searched >= meets_no_more:
                return NextMeeting(None)
    except ScheduleError:  # past a dense deck's reach, or the last date that a player can have
        pass
    return NextMeeting(None, min(searched, LATEST_TIME))
