"""Every group's save: its own first day, and updates that reach it late.

A save is an ordinary world. What holds for all of them is proved without dealing a card. When lands
come and go needs no seed, so each change is judged by the *handovers* that it can make: from each
tuning that it may find in force, at once or as a round begins.

    last whole round      part of a round  |  first whole round
    |<--------------- since -------------->|<----- until ----->|     a wait is at most their sum
                                       the change
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from tide.schedule.epochs import fresh_epoch, plan_periods, restarts
from tide.schedule.harm import sent_away_unwarned, warned_from
from tide.schedule.stays import Stay, stays_overlapping
from tide.schedule.tuning import Change, Tuning

# Past this many dockings between the launch and a change, its cuts are sampled and not counted.
_MOST_COUNTED = 100_000


@dataclass(frozen=True, slots=True)
class Saves:
    """A config's [saves]: whether each begins when it is created, and how late an update may be."""

    own_origin: bool = False
    install_delay: int = 0

    def covers(self, other: "Saves") -> bool:
        """Whether every save that the other allows is allowed here too."""
        return self.own_origin >= other.own_origin and self.install_delay >= other.install_delay


class Save(NamedTuple):
    """One save: its origin, and how long after its `at` each change arrives in it."""

    created: int
    late: int

    def history(
        self, tuning: Tuning, changes: Sequence[Change]
    ) -> tuple[Tuning, tuple[Change, ...]]:
        """Its first tuning, with the changes that came before it folded in; and the others."""
        arrivals = [replace(change, at=change.at + self.late) for change in changes]
        folded = [change.tuning for change in arrivals if change.at <= self.created]
        return folded[-1] if folded else tuning, tuple(arrivals[len(folded) :])


class Handover(NamedTuple):
    """One way for the change at `place` to take effect: straight after the one at `follows`.

    That is -1 for the first tuning. Any changes between the two have merged. It has taken effect
    in every save by `latest`.
    """

    follows: int
    place: int
    before: Tuning
    after: Tuning
    waits: bool
    latest: int


class Limits(NamedTuple):
    """What is proved of one change, for every seed, creation time and delay.

    `at_most` is the longest wait across it, and None if it keeps no land. Unless it `may_cut` or
    `may_break` a promise, it harms no save. It is `in_force_by` a time, and each land of its pool
    has docked, unless a later change takes it out, when it is `over_by`. The cuts and waits of
    changes that merge count under the last of them.
    """

    may_cut: bool
    may_break: bool
    at_most: int | None
    in_force_by: int
    over_by: int

    @property
    def harms(self) -> int:
        """How many kinds of harm are not ruled out."""
        return self.may_cut + self.may_break


@dataclass(frozen=True)
class Release:
    """A world as it ships: its first tuning, its changes, and the saves that they reach."""

    launch: int
    tuning: Tuning
    changes: Sequence[Change]
    saves: Saves
    violet_target: int | None

    def handovers(self) -> Iterator[Handover]:
        """Every handover that some save can make, and perhaps a few more."""
        for follows, before in enumerate((self.tuning, *(c.tuning for c in self.changes)), -1):
            told_to_wait = False
            for place, change in enumerate(self.changes[follows + 1 :], follows + 1):
                told_to_wait |= change.waits
                waits = told_to_wait or change.tuning.sockets == before.sockets
                latest = self._latest(change, follows, before, waits)
                yield Handover(follows, place, before, change.tuning, waits, latest)
                if place + 1 < len(self.changes) and self.changes[place + 1].at > latest:
                    break

    def limits(self) -> list[Limits]:
        """What is proved of each change."""
        by_place: list[list[Handover]] = [[] for _ in self.changes]
        at_once_after: list[list[int]] = [[] for _ in self.changes]
        for handover in self.handovers():
            by_place[handover.place].append(handover)
            if handover.follows >= 0 and not handover.waits:
                at_once_after[handover.follows].append(handover.place)
        in_force_by = [max(each.latest for each in own) for own in by_place]

        # A restart that comes at once can end a first round before each land has docked in it.
        until = [(len(c.tuning.pool) - 1) * c.tuning.slot for c in self.changes]
        ended_by: list[list[int]] = [[] for _ in self.changes]
        for place in reversed(range(len(self.changes))):
            dealt_by = in_force_by[place] + until[place]
            ended_by[place] = [n for n in at_once_after[place] if self.changes[n].at <= dealt_by]
            until[place] += max((until[later] for later in ended_by[place]), default=0)

        # A change that merges into a later one takes effect with it, and is dealt at its pace.
        over_by = [by + wait for by, wait in zip(in_force_by, until, strict=True)]
        for each in (each for own in by_place for each in own):
            for merged in range(each.follows + 1, each.place):
                in_force_by[merged] = max(in_force_by[merged], each.latest)
                over_by[merged] = max(over_by[merged], each.latest + until[each.place])

        spanning: list[list[tuple[int, int]]] = [[] for _ in self.changes]
        found = []
        for place, own in enumerate(by_place):
            for each in own:
                if set(each.before.pool).isdisjoint(each.after.pool):
                    continue
                wait = self._since(each) + until[place]
                if _keeps_turns(each) and not ended_by[place]:
                    wait = each.before.round_length
                spanning[place].append((wait, each.before.longest_wait))
            waits = set(spanning[place])
            for later in ended_by[place]:
                spanning[later] += waits
            found.append(
                Limits(
                    may_cut=any(map(self._may_cut, own)),
                    may_break=any(wait > promise for wait, promise in waits),
                    at_most=max((wait for wait, _ in waits), default=None),
                    in_force_by=in_force_by[place],
                    over_by=over_by[place],
                )
            )
        return found

    def first_cut_share(self) -> Fraction | None:
        """The exact share of saves that the first change harms by a cut, if it can be counted.

        It cannot if that change may merge with the next, or comes after too many dockings.
        """
        first, *others = (each for each in self.handovers() if each.follows < 0)
        if others or (ages := self._ages_cut(first)) is None:
            return None
        harmed = sum(self._saves_under(stop) - self._saves_under(start) for start, stop in ages)
        return Fraction(harmed, self._saves_under(self._ages(0)[1] + 1))

    def _ages(self, place: int) -> tuple[int, int]:
        """The least and the most time from a save's origin to a change's arrival in it."""
        since_launch = self.changes[place].at - self.launch
        return 1 if self.saves.own_origin else since_launch, since_launch + self.saves.install_delay

    def _latest(self, change: Change, follows: int, before: Tuning, waits: bool) -> int:
        arrives = change.at + self.saves.install_delay
        if not waits:
            return arrives
        if follows < 0 and not self.saves.own_origin:
            return plan_periods(self.launch, before, ())[0].round_boundary_from(arrives)[1]
        return arrives + before.round_length - 1

    def _since(self, handover: Handover) -> int:
        """The longest that a land can have been waiting as a handover is made."""
        tuning = handover.before
        if handover.waits:
            return tuning.round_length
        if handover.follows >= 0:
            return tuning.longest_wait
        young, old = self._ages(handover.place)

        def since(age: int) -> int:
            whole_rounds = -(-age // tuning.slot) // len(tuning.pool)
            return age - max(whole_rounds - 1, 0) * tuning.round_length

        # It is longest just as a round's last card is due.
        last_card = old - (old + tuning.slot) % tuning.round_length
        return min(max(since(age) for age in (old, last_card) if age >= young), tuning.longest_wait)

    def _may_cut(self, handover: Handover) -> bool:
        young, old = self._ages(handover.place)
        if handover.follows < 0 and old - young < handover.before.cycle:
            return bool(self._ages_cut(handover))
        if not restarts(handover.before, handover.after):
            return False
        warned = warned_from(Stay(0, 0, fresh_epoch(handover.before)), self.violet_target)
        return warned > (handover.before.slot if handover.waits else 1)

    def _ages_cut(self, handover: Handover) -> list[tuple[int, int]] | None:
        """The spans of ages at which a handover from the first tuning harms; None if too many."""
        tuning, (young, old) = handover.before, self._ages(handover.place)
        if not restarts(tuning, handover.after):
            return []

        epochs, length = [fresh_epoch(tuning)], tuning.round_length
        if handover.waits:
            is_harm = sent_away_unwarned(epochs, length, self.violet_target)
            return [(young, old + 1)] if is_harm else []
        if (old - young) // tuning.slot > _MOST_COUNTED:
            return None
        stays = stays_overlapping(epochs, young - 1, old)
        spans = [(stay.start + 1, warned_from(stay, self.violet_target)) for stay in stays]
        apart, done = [], young
        for start, stop in sorted(spans):
            if (start := max(start, done)) < (stop := min(stop, old + 1)):
                apart.append((start, done := stop))
        return apart

    def _saves_under(self, age: int) -> int:
        """How many pairs of a creation time and a delay meet the first change under an age."""
        young, old = self._ages(0)
        delays = self.saves.install_delay + 1
        creations = old - young + 2 - delays

        def triangle(side: int) -> int:
            return max(side, 0) * (side + 1) // 2

        side = age - young
        return (
            triangle(side)
            - triangle(side - creations)
            - triangle(side - delays)
            + triangle(side - creations - delays)
        )


def _keeps_turns(handover: Handover) -> bool:
    """Whether two lands go on taking turns."""
    before, after = handover.before, handover.after
    is_same_pair = len(before.pool) == 2 and set(before.pool) == set(after.pool)
    return is_same_pair and not restarts(before, after)
