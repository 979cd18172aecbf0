"""Which land docks where, and when: the question, with what it may be narrowed to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import SupportsIndex, Unpack

from game_calendar import RunTick
from tide.common.arguments import as_count, at_most_one, one_or_many
from tide.common.stopping import Progress, as_progress
from tide.common.wording import Keyword, Words
from tide.config.arguments import Duration
from tide.config.players import Player
from tide.config.world import World
from tide.planning.asking import notes
from tide.planning.asking.clocks import TickClock
from tide.planning.asking.names import find_land, find_player, find_socket
from tide.planning.asking.notes import Note
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.hours import USUAL_VISIT, LoggedPlayer, stretches
from tide.planning.dockings.search import Filter, Upcoming, Walk, look_back
from tide.planning.players.who import Columns, Sessions, Who, logged_player
from tide.schedule import QuestionError, Time
from tide.schedule.dealer import check_reach
from tide.schedule.epochs import periods_in
from tide.schedule.errors import LATEST_TIME
from tide.schedule.stays import latest_stay

_DEFAULT_DAYS = 14

_MOST_LAST = 1_000_000


# At a few million seeds a second, trying this many takes weeks.
_HARD_TO_GUESS = 10**13


def forecast(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    span: Duration | None = None,
    until: Time | None = None,
    next: SupportsIndex | None = None,
    last: SupportsIndex | None = None,
    land: str | Iterable[str] | None = None,
    socket: int | str | Iterable[int | str] | None = None,
    player: str | Player | None = None,
    players: Players | None = None,
    missed: bool = False,
    sessions: Sessions | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    bridge: Duration | None = None,
    min_visit: Duration = USUAL_VISIT,
    public: bool = False,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Forecast:
    """Which land docks where, and when.

    It lists the dockings that overlap `span` (14 days, or the rest of the contract), or the time up
    to `until`, or the `next` to start, or the `last` to have started (at most 1,000,000). `land`,
    `socket` and `player` narrow the list. With `missed`, the player only marks it, as the answer's
    `seen` says. They may be one of a log of `sessions`, which keeps its own dates. If it is
    `public`, `to_dict()` holds nothing that gives the seed away, and each docking's
    `variation_seed` is 0. `progress` is called as the dockings are read.

    It needs a seed, and on a wall clock a time from the origin up to 2^62. Raises `QuestionError`
    if it is asked wrongly, and `ScheduleError` for a time out of reach.

    >>> import tide
    >>> found = tide.forecast(tide.preset("mvp"), seed=42, at="2027-01-01", until="2027-01-11")
    >>> [docking.land for docking in found]
    ['tin-highlands', 'kelp-forest', 'tin-highlands']
    """
    at_most_one(span=span, until=until)
    at_most_one(next=next, until=until)
    for other in ({"next": next}, {"span": span}, {"until": until}):
        at_most_one(last=last, **other)
    who = Who(players, sessions, columns, date_order, bridge=bridge)
    question = ask(world, seed, at, who.with_own_dates(when, world, at))
    world, missed = question.world, question.switch("missed", missed)
    wanted = Filter(
        lands=frozenset(find_land(world, "land", name) for name in one_or_many(land)),
        sockets=frozenset(find_socket(world, "socket", name) for name in one_or_many(socket)),
        player=_player(question, who, player, is_needed=missed),
        min_visit=0 if world.game else question.duration("min_visit", min_visit, least=0),
    )
    if isinstance(wanted.player, LoggedPlayer) and question.is_assumed:
        login, logout = wanted.player.span
        question = replace(question, asked=login if last is None else logout, is_assumed=False)
        if span is None and until is None and next is None and logout > question.now:
            until = logout
    count = None if next is None else as_count("next", next, least=1)
    if count is not None and span is not None:
        question.note(notes.SPAN_BESIDE_NEXT)
    listed = wanted._replace(player=None) if missed else wanted
    walk, start = Walk(world, question.schedule(), listed), question.now
    stop, progress, back = _stop(question, span, until), as_progress(progress), None
    if last is not None:
        back = look_back(walk, start, as_count("last", last, 1, _MOST_LAST), progress)
        start, stop = back.first.start if back.first else start, start + 1
    if public := question.switch("public", public):
        question.note(*_about_secrecy(world, walk.schedule.seed))
        question = replace(question, seed=None)
    found = Forecast(
        question,
        walk,
        start=start,
        until=stop if count is None else None,
        count=count,
        filter=listed,
        public=public,
        progress=progress,
        _search=None if count is None else Upcoming(walk, start, count),
        look_back=back,
        marks=wanted if missed else None,
    )
    _check_span(walk._replace(filter=wanted), start, found.least_stop)
    return found


def _player(
    question: Question, who: Who, name: str | Player | None, *, is_needed: bool
) -> Player | LoggedPlayer | None:
    known = question.players(who.players)
    if name is None and (is_needed or who.sessions is not None):
        example = Keyword("player", known[0].name if known else "NAME")
        help = Words("Say whose, as in ", example, ".")
        raise QuestionError("This is about one player's dockings.", help)
    if name is None:
        return None
    question.need_wall_clock("Players' hours")
    return find_player(known, name) if who.sessions is None else logged_player(question, who, name)


def _stop(question: Question, span: Duration | None, until: Time | None) -> int:
    if span is not None:
        return question.span_end(span)
    if until is not None:
        return _until(question, until)
    if isinstance(question.clock, TickClock):
        run = question.clock.run
        contract_ends = run.absolute(RunTick(run.contract_ticks))
        if question.now < contract_ends:
            return contract_ends
    return min(question.now + _DEFAULT_DAYS * question.world.units.day, LATEST_TIME + 1)


def _until(question: Question, until: Time) -> int:
    try:
        stop = question.time("until", until, early=True)
    except QuestionError as error:
        if not isinstance(until, str):
            raise
        help = Words(error.help, " For a length of time, use ", Keyword("span", '"3d"'), ".")
        raise QuestionError(error.message, help, "until") from None
    if stop <= question.now:
        when = question.clock.full
        message = f"{when(stop)} is not after the forecast's start, {when(question.now)}."
        raise QuestionError(
            message, Words("Give a later time, or start earlier with ", Keyword("at"), "."), "until"
        )
    return stop


def _check_span(walk: Walk, start: int, stop: int) -> None:
    """Refuse at once, and not part of the way through, a span that is out of reach."""
    for period in periods_in(walk.world.periods, start, stop):
        until, window = min(stop, period.end), period.tuning.dock_window
        check_reach(period, latest_stay(walk.world.epochs, until - 1).place[0])
        if walk.filter.player:
            for t in (max(start - window, period.origin), until + window):
                stretches(walk.filter.player, t, t)


def _about_secrecy(world: World, seed: int) -> Iterator[Note]:
    if min(seed, 2**64 - seed) < _HARD_TO_GUESS:
        yield notes.SEED_IS_SMALL
    spelt = rf"(?<![0-9])({seed}|{2**64 - seed}|0x0*{seed:x})(?![0-9])"
    if seed >= 10 and re.search(spelt, world.name or "", re.IGNORECASE):
        yield notes.SEED_IS_IN_NAME
