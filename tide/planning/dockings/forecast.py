"""The dockings that a forecast lists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import SupportsIndex, Unpack

from game_calendar import RunTick
from tide.common.answer import Answer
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
from tide.planning.dockings.hours import USUAL_VISIT, stretches
from tide.planning.dockings.search import REMEMBERED, Filter, SearchEnd, Upcoming, Walk
from tide.schedule import Docking, QuestionError, Schedule, Time
from tide.schedule.dealer import check_reach
from tide.schedule.epochs import Period, periods_in
from tide.schedule.errors import LATEST_TIME
from tide.schedule.stays import latest_stay, slots_in

_DEFAULT_DAYS = 14
# At a few million seeds a second, trying this many takes weeks.
_HARD_TO_GUESS = 10**13


@dataclass(frozen=True, slots=True)
class Forecast(Answer):
    """What `tide.forecast` gives. Iterate over it, or over `dockings`: they are dealt lazily.

    They overlap the span from `start` up to `stop`, or with a `count` are the first to start.
    Then `search` says how the search for them ended; reading it, or `stop`, runs it to its end.
    """

    question: Question = field(repr=False)
    walk: Walk = field(repr=False, compare=False)
    start: int
    until: int | None
    count: int | None
    filter: Filter
    public: bool = False
    progress: Progress | None = field(default=None, repr=False, compare=False)
    _search: Upcoming | None = field(default=None, repr=False, compare=False)

    @property
    def world(self) -> World:
        return self.question.world

    @property
    def schedule(self) -> Schedule:
        return self.walk.schedule

    @property
    def dockings(self) -> Iterator[Docking]:
        return iter(self)

    @property
    def search(self) -> SearchEnd | None:
        end = self._search.end(self.progress) if self._search else None
        if end and end.last and self.public:
            return end._replace(last=_without_seed(end.last))
        return end

    @property
    def stop(self) -> int:
        return search.stop if (search := self.search) else self.until or 0

    @property
    def least_stop(self) -> int:
        """Internal: a time that it is sure to reach, known without a search."""
        if self.count is None:
            return self.stop
        stop, count = self.start + 1, self.count
        for period in periods_in(self.world.periods, self.start, LATEST_TIME):
            if count <= 0 or not self.filter.is_open:
                break
            since, tuning = max(self.start, period.start), period.tuning
            stop = max(stop, min(since + (count - tuning.sockets) * tuning.slot, period.end))
            count -= slots_in(self.world.periods, since, period.end) + tuning.sockets
        return min(stop, LATEST_TIME + 1)

    @property
    def has_given_up(self) -> bool:
        """Internal: whether a search has ended so. It never runs one."""
        return bool(self._search and self._search.ended and self._search.ended.gave_up)

    @property
    def changes(self) -> list[tuple[Period, Period]]:
        """Each period that begins in the span, after the one before it; none if it is public."""
        periods, stop = pairwise(() if self.public else self.world.periods), self.stop
        return [(before, after) for before, after in periods if self.start <= after.start < stop]

    def __iter__(self) -> Iterator[Docking]:
        if self._search:
            dockings = self._search.dockings(self.progress)
        else:
            dockings = self.walk.overlapping(self.start, self.stop, self.progress)
        return map(_without_seed, dockings) if self.public else dockings

    def between(self, start: int, stop: int) -> Iterator[Docking]:
        """Internal: those of its dockings that overlap a part of its span."""
        dockings = self.walk.overlapping(start, min(stop, LATEST_TIME + 1))
        if (search := self.search) is None:
            return dockings
        last = search.last
        return (d for d in dockings if last and self.start <= d.start and d[:2] <= last[:2])

    def beginning(self) -> "Forecast":
        """Internal: itself, or for a long search its first dockings, whose span is soon known."""
        if self.count is None or len(list(islice(self, REMEMBERED + 1))) <= REMEMBERED:
            return self
        return replace(self, count=REMEMBERED, _search=Upcoming(self.walk, self.start, REMEMBERED))

    def json_keys(self) -> dict[str, object]:
        return dict(self.json_items())

    def json_items(self) -> Iterator[tuple[str, object]]:
        """Internal: its keys in turn, with a search's dockings before how the search ended."""
        keys = self.question.json_keys()
        if self.public:
            del keys["seed"]
            keys["public"] = True
        yield from keys.items()
        yield "from", self.start
        dockings = map(_public_keys if self.public else Docking.json_keys, self)
        if self._search:
            yield "dockings", dockings
        yield "to", self.stop
        if self.public:
            yield "labels", self._labels_listed()
        else:
            yield "labels", self.world.labels
            yield "changes", [_change_keys(period) for _, period in self.changes]
        if search := self.search:
            names = ("wanted", "found", "why_none", "gave_up", "looked_until")
            yield "search", {name: getattr(search, name) for name in names}
        else:
            yield "dockings", dockings

    def _labels_listed(self) -> dict[str, str]:
        """The labels of the lands that it lists. One that is yet to be seen stays a secret."""
        labels = self.world.labels
        unseen = wanted = labels.keys() & (self.filter.lands or self.world.lands)
        for docking in replace(self, progress=None):
            if docking.land in unseen:
                unseen = unseen - {docking.land}
            if not unseen:
                break
        return {land: labels[land] for land in sorted(wanted - unseen)}


def forecast(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    span: Duration | None = None,
    until: Time | None = None,
    next: SupportsIndex | None = None,
    land: str | Iterable[str] | None = None,
    socket: int | str | Iterable[int | str] | None = None,
    player: str | Player | None = None,
    players: Players | None = None,
    min_visit: Duration = USUAL_VISIT,
    public: bool = False,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Forecast:
    """Which land docks where, and when.

    It lists the dockings that overlap `span` (14 days, or the rest of the contract), or the
    time up to `until`, or the `next` to start, 1 or more. `land`, `socket` and `player` narrow
    the list. If it is `public`, `to_dict()` holds nothing that gives the seed away, and each
    docking's `variation_seed` is 0. `progress` is called as the dockings are read.

    It needs a seed, and on a wall clock a time from the origin up to 2^62. Raises
    `QuestionError` if it is asked wrongly, and `ScheduleError` for a time out of reach.

    >>> import tide
    >>> found = tide.forecast(tide.preset("mvp"), seed=42, at="2027-01-01", until="2027-01-11")
    >>> [docking.land for docking in found]
    ['tin-highlands', 'kelp-forest', 'tin-highlands']
    """
    at_most_one(span=span, until=until)
    at_most_one(next=next, until=until)
    question = ask(world, seed, at, when)
    world, known = question.world, question.players(players)
    if player is not None:
        question.need_wall_clock("Players' hours")
    wanted = Filter(
        lands=frozenset(find_land(world, "land", name) for name in one_or_many(land)),
        sockets=frozenset(find_socket(world, "socket", name) for name in one_or_many(socket)),
        player=None if player is None else find_player(known, player),
        min_visit=0 if world.game else question.duration("min_visit", min_visit, least=0),
    )
    walk, start = Walk(world, question.schedule(), wanted), question.now
    stop = _stop(question, span, until)
    count = None if next is None else as_count("next", next, least=1)
    if count is not None and span is not None:
        question.note(notes.SPAN_BESIDE_NEXT)
    if public := question.switch("public", public):
        question.note(*_about_secrecy(world, walk.schedule.seed))
        question = replace(question, seed=None)
    found = Forecast(
        question,
        walk,
        start=start,
        until=stop if count is None else None,
        count=count,
        filter=wanted,
        public=public,
        progress=as_progress(progress),
        _search=None if count is None else Upcoming(walk, start, count),
    )
    _check_span(walk, start, found.least_stop)
    return found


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


def _without_seed(docking: Docking) -> Docking:
    return Docking(*docking[:-1], 0)


def _public_keys(docking: Docking) -> dict[str, object]:
    return dict(zip(Docking._fields[:-1], docking, strict=False))


def _change_keys(period: Period) -> dict[str, object]:
    return {
        "changes": period.changes,
        "from": period.start,
        "epoch": period.epoch,
        "new_epoch": period.opens_epoch,
    }
