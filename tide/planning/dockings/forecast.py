"""The dockings that a forecast lists, and what a player saw of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from operator import or_
from typing import NamedTuple

from tide.common.answer import Answer, briefly
from tide.common.stopping import Progress
from tide.config.world import World
from tide.planning.asking.question import Question
from tide.planning.dockings.hours import LoggedPlayer, Stretch, catches
from tide.planning.dockings.search import REMEMBERED, Filter, LookBack, SearchEnd, Upcoming, Walk
from tide.schedule import Docking, QuestionError, Schedule
from tide.schedule.epochs import Period, periods_in
from tide.schedule.errors import LATEST_TIME
from tide.schedule.schedule import last_dockings
from tide.schedule.stays import slots_in, stay_of

_MOST_PRINTED = 10


class Seen(NamedTuple):
    """Whether a player `caught` a docking, and was on while it was violet.

    Both are None for one that lies outside their part of a log.
    """

    caught: bool | None
    saw_violet: bool | None


@dataclass(frozen=True, slots=True)
class Forecast(Answer):
    """What `tide.forecast` gives. Iterate over it, or over `dockings`: they are dealt lazily.

    They overlap the span from `start` up to `stop`, or with a `count` are the first to start.
    Then `search` says how the search for them ended; reading it, or `stop`, runs it to its end.
    With `last`, they are the latest to have started, and `look_back` says how that search ended.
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
    look_back: LookBack | None = None
    # With `missed`, the player and the minimum visit that mark each docking, and drop none.
    marks: Filter | None = None

    def __repr__(self) -> str:
        first = [*islice(replace(self, progress=None), _MOST_PRINTED + 1)]
        lines = [*map(self._line, first[:_MOST_PRINTED])] or ["No docking was found."]
        if len(first) > _MOST_PRINTED:
            lines.append("There are more: iterate over this forecast for them all.")
        elif self.has_given_up:
            lines.append("The search gave up there, and later dockings may fit.")
        return briefly(lines, self.question.notes)

    def _line(self, docking: Docking) -> str:
        start, end = map(self.question.clock.cell, (docking.start, docking.end))
        caught = self.seen(docking).caught if self.marks else None
        mark = "" if caught is None else ", caught" if caught else ", missed"
        span = f"{start} to {end}{self.question.clock.in_titles}"
        return f"{span}: {self.world.label(docking.land)} at socket {docking.socket}{mark}"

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
            dockings = self._from_the_first(
                self.walk.overlapping(self.start, self.stop, self.progress)
            )
        return map(_without_seed, dockings) if self.public else dockings

    def between(self, start: int, stop: int) -> Iterator[Docking]:
        """Internal: those of its dockings that overlap a part of its span."""
        dockings = self.walk.overlapping(start, min(stop, LATEST_TIME + 1))
        if (search := self.search) is None:
            return self._from_the_first(dockings)
        last = search.last
        return (d for d in dockings if last and self.start <= d.start and d[:2] <= last[:2])

    @property
    def is_whole(self) -> bool:
        """Internal: whether it lists every docking of its span."""
        return self.filter.is_open and self.count is None and self.look_back is None

    def unlisted(self, start: int, stop: int) -> Iterator[Docking]:
        """Internal: the dockings that overlap a part of its span, but which it leaves out.

        A public forecast gives none: even which socket is taken, and when, is a clue to the seed.
        """
        if self.public or self.is_whole:
            return iter(())
        listed = {docking[:2] for docking in self.between(start, stop)}
        every = self.walk._replace(filter=Filter()).overlapping(start, min(stop, LATEST_TIME + 1))
        return (docking for docking in every if docking[:2] not in listed)

    def beginning(self) -> "Forecast":
        """Internal: itself, or for a long search its first dockings, whose span is soon known."""
        if self.count is None or len(list(islice(self, REMEMBERED + 1))) <= REMEMBERED:
            return self
        return replace(self, count=REMEMBERED, _search=Upcoming(self.walk, self.start, REMEMBERED))

    @property
    def shows_waits(self) -> bool:
        return self.look_back is not None and bool(self.filter.lands)

    def wait_before(self, docking: Docking) -> int | None:
        """The time since its land's docking before it, dock to dock; None if there was none."""
        before = last_dockings(self.schedule, [docking.land], docking.start).get(docking.land)
        return before and docking.start - before.start

    def seen(self, docking: Docking) -> Seen:
        """What the player of a forecast with `missed` saw of one of its dockings."""
        if self.marks is None or (player := self.marks.player) is None:
            raise QuestionError("This forecast marks nothing.", "Give player= and missed=True.")
        if isinstance(player, LoggedPlayer) and not (
            player.span.start < docking.end and docking.start < player.span.end
        ):
            return Seen(None, None)
        violet = stay_of(self.world.epochs, docking).violet_from
        saw_violet = violet is not None and catches(player, Stretch(violet, docking.end), 0)
        return Seen(self.marks.keeps(docking), saw_violet)

    def more_keys(self, docking: Docking) -> dict[str, object]:
        """Internal: what a look at the past adds to a docking."""
        wait = {"wait": self.wait_before(docking)} if self.shows_waits else {}
        return {**wait, **(self.seen(docking)._asdict() if self.marks else {})}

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
        if self.shows_waits or self.marks:
            dockings = map(or_, dockings, map(self.more_keys, self))
        if back := self.look_back:
            yield (
                "last",
                {"wanted": back.wanted, "found": back.found, "looked_from": back.looked_from},
            )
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

    def _from_the_first(self, dockings: Iterator[Docking]) -> Iterator[Docking]:
        if self.look_back is None:
            return dockings
        first, stop = self.look_back.first, self.stop
        return (d for d in dockings if first and first[:2] <= d[:2] and d.start < stop)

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
