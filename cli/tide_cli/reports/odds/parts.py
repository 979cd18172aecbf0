"""A long wait, a pair and a full set, in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from tide.common.wording import percent, some
from tide.planning.waits.odds.answer import PairOdds, SetOdds, WaitOdds
from tide_cli.render.blocks import Block, Text
from tide_cli.reports.odds.common import Part, share


@dataclass(frozen=True)
class WaitPart(Part):
    wait: WaitOdds
    title = "A long wait"

    def headline(self) -> str:
        wait, chance = self.wait, self.wait.chance
        land = self.context.world.label(wait.land) if wait.land else "a land"
        length = self.spell(wait.longer_than)
        if self.who:
            since = " of its leaving" if wait.away else ", dock to dock"
            event = (
                f"{self.who}, having caught {land}, does not catch it again within {length}{since}"
            )
        elif wait.away:
            event = f"{land} is away for more than {length}"
        else:
            event = f"{land} takes more than {length} to come back, dock to dock"
        if chance.measured is None:
            return (
                f"No wait was measured: in this sample, {self.who} never caught {land} early "
                f"enough to be followed for another {length}."
            )
        if chance.fair == 0:
            told = f"There is no chance{self.in_this_tuning} that {event}.{self._across_a_change}"
        elif chance.fair == 1:
            told = f"After a full stay{self.in_this_tuning}, it is certain that {event}."
        elif chance.measured in (0, 1):
            how_many = "all" if chance.measured else "none"
            told = f"In {how_many} of the waits sampled, {event}."
        else:
            told = f"The chance is {share(chance.measured)} that {event}."
            if self.odds.request.is_overview and chance.fair:
                fair = (
                    chance.fair
                    if chance.fair.denominator < 1000
                    else percent(float(chance.fair), decimals=1)
                )
                told += f" A perfectly fair shuffle gives {fair}."
        return told + self.within_contract(wait.within_contract, "there is such a wait")

    def guarantee(self) -> str:
        told = self.promise(self.wait.worst_case, "never")
        return told + self._across_a_change if self.wait.chance.fair else told

    @property
    def _across_a_change(self) -> str:
        if longest := self.odds.longest_across_a_change:
            return f" A wait that spans a change may last up to {self.spell(longest)} dock to dock."
        return ""

    def details(self) -> Iterator[Block]:
        wait = self.wait
        longer = f"Longer than {self.spell(wait.longer_than)}"
        yield from self.chances(
            [(longer, wait.chance), ("At least once within the contract", wait.within_contract)]
        )
        yield from self.chart("Away" if wait.away else "Wait", wait.lengths, mark=wait.longer_than)
        yield Text(self.guarantee())


@dataclass(frozen=True)
class PairPart(Part):
    pair: PairOdds
    title = "A pair"

    @property
    def _names(self) -> tuple[str, ...]:
        return tuple(map(self.context.world.label, self.pair.lands))

    def headline(self) -> str:
        pair, (one, other) = self.pair, self._names
        if not pair.can_meet:
            which = "No two lands are ever" if self._is_chosen else f"{one} and {other} are never"
            told = f"{which} in together{self.in_this_tuning}: each land leaves before the next"
            if self.odds.has_older_stays:
                return f"{told} one docks. But a stay from before the change may overlap another."
            return f"{told} one docks."
        both = f"{one} and {other}"
        if self._is_chosen:
            both += ", the pair that met least in a trial sample,"
        if not pair.time_share.measured:
            when = f" while {self.who} could catch them" if self.who else ""
            told = f"In this sample, {both} were not once in together{when}."
        else:
            time = f"the time that {self.who} plays" if self.who else "the time"
            visits = f"{one}'s {'caught ' if self.who else ''}visits"
            told = (
                f"{both} are both in {share(pair.time_share.measured)} of {time}, and "
                f"{share(pair.visit_share.measured or 0)} of {visits} meet {other}."
            )
        return told + self.within_contract(pair.within_contract, "they meet")

    @property
    def _is_chosen(self) -> bool:
        return self.odds.request.is_overview

    def guarantee(self) -> str:
        pair, longest = self.pair, self.pair.apart.longest
        if not pair.can_meet:
            return ""
        if pair.worst_case is not None:
            return (
                f"Guaranteed{self.in_this_tuning}, since the pool is so small: they are never "
                f"apart for more than {self.spell(pair.worst_case)}."
            )
        if longest is None:
            return "Nothing guarantees a meeting."
        length = ("over " if pair.apart.is_cut_off else "") + self.spell(longest)
        if self.who:
            return f"Nothing guarantees a meeting: {self.who} once went {length} without one."
        return f"Nothing guarantees a meeting: they were once apart for {length}."

    def details(self) -> Iterator[Block]:
        pair, (one, other) = self.pair, self._names
        if pair.can_meet:
            yield from self.chances(
                [
                    ("Both are in", pair.time_share),
                    (f"A visit of {one} meets {other}", pair.visit_share),
                    ("They meet within the contract", pair.within_contract),
                ]
            )
            caught = "caught " if self.who else ""
            yield from self.percentiles(f"Between {caught}meetings", pair.apart)
            yield from self.chart("Between" if self.who else "Apart", pair.apart)
            yield Text(self.guarantee())
        if told := self._next():
            yield Text(told)

    def _next(self) -> str:
        context, when = self.context, self.context.clock.full
        if self.pair.next is None:
            asks = self.pair.can_meet and context.seed is None
            return "Add --seed to find their next meeting." if asks else ""
        meeting, searched_until = self.pair.next
        seed = f"With seed {context.seed}"
        catchable = f" that {self.who} can catch" if self.odds.request.player else ""
        if meeting and meeting.start <= context.now:
            return f"{seed}, they are both in now, until {when(meeting.end)}."
        if meeting:
            span = f"from {when(meeting.start)} to {when(meeting.end)}"
            return f"{seed}, their next meeting{catchable} is {span}."
        if searched_until is None:
            return f"{seed}, no meeting{catchable} is to come." if self.pair.can_meet else ""
        return f"{seed}, a search up to {when(searched_until)} found no meeting{catchable}."


@dataclass(frozen=True)
class SetPart(Part):
    collect: SetOdds
    title = "A full set"

    def headline(self) -> str:
        lands = [self.context.world.label(land) for land in self.collect.lands]
        is_all = len(lands) == len(self.odds.period.tuning.pool) > 2
        which = f"all {len(lands):,} lands" if is_all else some(lands, 4)
        event = f"{which} {'have' if len(lands) > 1 else 'has'} been in"
        if self.who:
            event = f"{self.who} has caught {which}"
        lengths = self.collect.lengths
        median, p95 = lengths.median.value, lengths.p95.value
        if median is None:
            told = f"it typically takes longer than this sample could follow until {event}"
        else:
            told = f"it typically takes {self.about(median) if median else 'no time'} until {event}"
            if p95 is None:
                told += ", and over 1 time in 20 it takes longer than this sample could follow"
            elif p95:
                told += f", and 1 time in 20 it takes more than about {self.about(p95)}"
        in_runs = self.within_contract(self.collect.within_contract, "the set is complete")
        return f"From a random moment, {told}.{in_runs}"

    def guarantee(self) -> str:
        return self.promise(self.collect.worst_case, "it never takes")

    def details(self) -> Iterator[Block]:
        yield from self.percentiles("Time to collect", self.collect.lengths)
        yield from self.chances([("Complete within the contract", self.collect.within_contract)])
        yield from self.chart("Time", self.collect.lengths)
        yield Text(self.guarantee())
