"""The four answers of `odds` in words: a long wait, a pair, a full set, and fairness."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from tide.common.wording import counted, first_seeds, percent, share, some
from tide.planning.asking.notes import LAND_COUNTS_ONCE
from tide.planning.waits.odds.answer import (
    Chance,
    Fairness,
    LandChance,
    Lengths,
    Odds,
    PairOdds,
    Percentile,
    SetOdds,
    UnevenPlace,
    WaitOdds,
)
from tide.schedule.epochs import NEVER
from tide_cli.render.blocks import (
    Bin,
    Block,
    Column,
    Heading,
    Histogram,
    Table,
    Text,
    at_most,
    numbers,
)
from tide_cli.reports.bars import bars, round_edges
from tide_cli.reports.context import Context

_MOST_BARS = 10
_MOST_EXACT_BARS = 15


def interval(chance: Chance) -> str:
    if chance.fair in (0, 1):
        return "proved"
    return f"{percent(chance.low, decimals=2)} to {percent(chance.high, decimals=2)}"


@dataclass(frozen=True)
class Part:
    """One of the four answers. Its `headline` can be quoted, and its `blocks` follow that."""

    context: Context
    odds: Odds
    is_first: bool = field(default=False, kw_only=True)

    def spell(self, duration: int) -> str:
        return self.context.world.units.spell(duration)

    def about(self, duration: int) -> str:
        """Rounded up, to no finer than a sample can tell."""
        hour = self.context.world.units.hour
        step = hour if duration >= 24 * hour else 60 if duration >= hour == 3600 else 1
        return self.spell(-(-duration // step) * step)

    @property
    def who(self) -> str | None:
        request = self.odds.request
        return "a regular" if request.log else request.player.name if request.player else None

    @property
    def in_this_tuning(self) -> str:
        """The words that limit a guarantee, which does not reach across a change."""
        if len(self.context.world.periods) == 1:
            return ""
        return f" within the tuning in force on {self.context.clock.full(self.context.now)}"

    @property
    def sampled(self) -> str:
        """The scope of a measured figure, to end its sentence. Only the first part says it."""
        if not self.is_first:
            return ""
        end = self.odds.period.end
        stays = "" if end == NEVER else f", as if nothing changed on {self.context.clock.full(end)}"
        saves = f" and {self.odds.saves.sampled} creation times" if self.odds.saves else ""
        return f" (in {first_seeds(self.odds.seeds)}{saves}{stays})"

    def promise(self, worst_case: int | None, never: str) -> str:
        if worst_case is None:
            return "Nothing is guaranteed: a player can miss any docking."
        return f"Guaranteed{self.in_this_tuning}: {never} more than {self.spell(worst_case)}."

    def chances(self, rows: Sequence[tuple[str, Chance | None]]) -> Iterator[Block]:
        shown = [(name, chance) for name, chance in rows if chance and chance.measured is not None]
        if not shown:
            return
        titles = ["Measured", "95% interval"]
        if any(chance.fair is not None for _, chance in shown):
            titles.append("Fair shuffle")
        cells = [
            (name, percent(chance.measured or 0, decimals=2), interval(chance), _fair(chance))[
                : len(titles) + 1
            ]
            for name, chance in shown
        ]
        yield Table([Column("Chance", wrap=True), *numbers(*titles)], cells)
        verdicts = {chance.agrees for _, chance in shown if chance.fair not in (None, 0, 1)}
        if verdicts:
            agree = "They agree."
            if False in verdicts:
                agree = (
                    "They disagree: go by the measured figure. The game's shuffle may be the "
                    "cause (see --fairness), though 1 interval in 20 also misses by chance."
                )
            yield Text(
                "Measured is with the game's own shuffle; fair is exact, for a perfect one. "
                + agree
            )

    def within_contract(self, chance: Chance | None, event: str) -> str:
        game = self.context.world.game
        if game is None or self.odds.interrupted:
            return ""
        contract = f"the contract of {counted(game.contract_days, 'day')}"
        if chance is None or chance.measured is None:
            return f" Runs were not sampled: {contract} holds too many dockings."

        if len(self.context.world.periods) > 1:
            contract += ", from each seed's own landing and through every change"
        runs = f"{counted(self.odds.runs, 'run')} sampled"
        some = f"{round(chance.measured * self.odds.runs):,} of {runs} ({share(chance.measured)})"
        how_many = {0.0: f"none of {runs}", 1.0: f"all {runs}"}.get(chance.measured, some)
        return f" Within {contract}, {event} in {how_many}."

    def percentiles(self, title: str, lengths: Lengths) -> Iterator[Block]:
        if lengths.longest is None:
            return
        longest = ("over " if lengths.is_cut_off else "") + self.spell(lengths.longest)
        rows = [
            ("Half are within", *self._cells(lengths.median)),
            ("95% are within", *self._cells(lengths.p95)),
            ("Longest seen", longest, ""),
        ]
        columns = numbers("Measured", "95% interval")
        yield Table([Column(title), *columns], rows)
        if lengths.unfinished >= 0.2:
            end = "the player's last logout" if self.odds.request.log else "the sample's end"
            yield Text(
                f"Of these, {share(lengths.unfinished)} were still running at {end}. Each counts "
                "for as long as it was followed, so the longer figures are the less sure."
            )

    def chart(self, title: str, lengths: Lengths, mark: int | None = None) -> Iterator[Block]:
        """A long thin tail shares one last bar. A bar ends at the `mark`."""
        curve, units = lengths.curve, self.context.world.units
        if not curve.ends:
            return
        shortest, longest = curve.percentile(0) or 0, max(curve.ends[-1], 0)
        bulk = curve.percentile(0.99) or longest
        edges: Iterable[int] = curve.ends
        exact = curve.width == 1 and len(curve.ends) <= _MOST_EXACT_BARS
        if not exact:
            *edges, _ = round_edges(shortest, bulk, units, most_bars=_MOST_BARS)
            edges = [*edges, longest]
            if mark is not None and shortest <= mark < longest:
                edges.append(mark)
        edges = sorted(set(edges))
        shown = bars(edges, curve.share_up_to, units, exact=exact, show=share)
        if (beyond := 1 - curve.so_far[-1]) > 0:
            shown.append(Bin("longer", beyond, share(beyond), "100%"))
        spans = zip(shown, pairwise([None, *edges, None]), strict=False)
        yield Histogram(title, [b._replace(interval=lengths.interval(*span)) for b, span in spans])

    def _cells(self, percentile: Percentile) -> tuple[str, str]:
        if percentile.value is None:
            return "not reached", ""
        value, low, high = (None if each is None else self.about(each) for each in percentile)
        if low is None or low == high:
            return str(value), low or ""
        return str(value), f"{low} to {high}" if high else f"{low} or more"


def _fair(chance: Chance) -> str:
    if chance.fair is None:
        return ""
    fair = percent(float(chance.fair), decimals=2)
    return fair if chance.fair in (0, 1) else f"{fair} ({chance.fair})"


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
            told = f"In {how_many} of the waits sampled, {event}{self.sampled}."
        else:
            told = f"The chance is {share(chance.measured)} that {event}{self.sampled}."
            if self.odds.request.is_overview and chance.fair:
                fair = chance.fair if chance.fair.denominator < 1000 else share(float(chance.fair))
                told += f" A perfectly fair shuffle gives {fair}."
        if self.odds.saves and (worst := self.odds.saves.wait_chance) is not None:
            told += f" In the worst save, it is {share(worst)}."
        return told + self.within_contract(wait.within_contract, "there is such a wait")

    def guarantee(self) -> str:
        told = self.promise(self.wait.worst_case, "never")
        return told + self._across_a_change if self.wait.chance.fair else told

    @property
    def _across_a_change(self) -> str:
        if longest := self.odds.longest_across_a_change:
            return f" A wait that spans a change may last up to {self.spell(longest)} dock to dock."
        return ""

    def blocks(self) -> Iterator[Block]:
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
            told += " one docks."
            if self.odds.has_older_stays:
                told += " But a stay from before the change may overlap another."
            if pair.within_contract and pair.within_contract.measured:
                told += self.within_contract(pair.within_contract, "they meet")
            return told
        both = f"{one} and {other}"
        if self._is_chosen:
            both += ", the pair that met least in a trial sample,"
        if not pair.time_share.measured:
            when = f" while {self.who} could catch them" if self.who else ""
            told = f"In this sample, {both} were not once in together{when}{self.sampled}."
        else:
            time = f"the time that {self.who} plays" if self.who else "the time"
            visits = f"{one}'s {'caught ' if self.who else ''}visits"
            told = (
                f"{both} are both in {share(pair.time_share.measured)} of {time}, and "
                f"{share(pair.visit_share.measured or 0)} of {visits} meet {other}"
                f"{self.sampled}."
            )
        if self.odds.saves and (worst := self.odds.saves.time_share) is not None:
            told += f" In the worst save, they are both in {share(worst)} of that time."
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

    def blocks(self) -> Iterator[Block]:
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
        once = f" {LAND_COUNTS_ONCE.message}" if self.odds.request.names_a_land_twice else ""
        worst = ""
        if saves := self.odds.saves:
            takes = "longer than this sample could follow"
            takes = takes if saves.collect_median is None else self.about(saves.collect_median)
            worst = f" In the worst save, it typically takes {takes}."
        return f"From a random moment, {told}{self.sampled}.{worst}{once}{in_runs}"

    def guarantee(self) -> str:
        return self.promise(self.collect.worst_case, "it never takes")

    def blocks(self) -> Iterator[Block]:
        yield from self.percentiles("Time to collect", self.collect.lengths)
        yield from self.chances([("Complete within the contract", self.collect.within_contract)])
        yield from self.chart("Time", self.collect.lengths)
        yield Text(self.guarantee())


_MOST_ROWS = 16


@dataclass(frozen=True)
class FairnessPart(Part):
    fairness: Fairness
    title = "Fairness"

    def headline(self) -> str:
        fairness = self.fairness
        if len(fairness.places) == 1:
            return "With one land, there is nothing to shuffle."
        if not fairness.uneven:
            found = f"No unfairness was found in the shuffle{self.sampled}."
            if not fairness.fair:
                found = f"The shuffle is not quite fair, but no one land stands out{self.sampled}."
            least = 1 + float(f"{fairness.margin:.1g}")
            return (
                f"{found} In this sample, a land would have to take a place in the round about "
                f"{least:g} times as often as it should to be named."
            )
        first, *others = filter(None, self._extremes(fairness.uneven))
        told = f"{self._label(first.land)} takes {_how_often(first)} as it should"
        for other in others:
            who = "" if other.land == first.land else f"{self._label(other.land)} takes "
            told += f", and {who}{_how_often(other)}"
        return f"The shuffle is not quite fair: in a round, {told}{self.sampled}."

    def guarantee(self) -> str:
        return "" if self.fairness.fair else "Every land still docks once in each round."

    def blocks(self) -> Iterator[Block]:
        fairness, size = self.fairness, len(self.fairness.places)
        if size == 1:
            return
        if fairness.uneven:
            yield from self._gains_and_losses()
        yield Text(
            f"That allows for making {size * size:,} comparisons: a fair shuffle would be called "
            "unfair at most about 1 time in 100."
        )
        yield from self._chart()
        yield Text(self._waits())

    def _gains_and_losses(self) -> Iterator[Block]:
        by_land: dict[str, list[UnevenPlace]] = {}
        for each in self.fairness.uneven:
            by_land.setdefault(each.land, []).append(each)
        lands, more = at_most(list(by_land), "land", _MOST_ROWS, see="--format csv")
        rows = [[self._label(land), *map(_cell, self._extremes(by_land[land]))] for land in lands]
        yield Heading("Times its fair share, where that is more than chance")
        yield Table([Column(title) for title in ("Land", "Gains most", "Loses most")], rows)
        yield from more
        opening = [each for each in self.fairness.uneven if each.place == 0]
        gain = [self._label(each.land) for each in opening if each.ratio > 1]
        lose = [self._label(each.land) for each in opening if each.ratio < 1]
        sides = (("too often", gain), ("too seldom", lose))
        if opening:
            yield Text(" ".join(f"First in a round {how}: {some(x)}." for how, x in sides if x))

    def _chart(self) -> Iterator[Block]:
        places = dict(self.fairness.places)
        land = self.fairness.uneven[0].land if self.fairness.uneven else next(iter(places))
        size = len(places)
        step = -(-size // _MOST_ROWS)
        groups = [range(size)[first : first + step] for first in range(0, size, step)]
        sizes = [sum(places[land][place] for place in group) for group in groups]
        total = sum(sizes)
        labels = (" to ".join(map(_ordinal, dict.fromkeys((g[0], g[-1])))) for g in groups)
        fair = share(1 / size)
        yield Heading(f"Where {self._label(land)} comes in a round (fair: {fair} for each place)")
        yield Histogram(
            "Place",
            [
                Bin(
                    label,
                    size / total,
                    share(size / total),
                    share(round(so_far / total, 9)),
                    interval=self.fairness.interval(size / total),
                )
                for label, size, so_far in zip(labels, sizes, accumulate(sizes), strict=True)
            ],
        )

    def _waits(self) -> str:
        fairness, tuning = self.fairness, self.odds.period.tuning
        fair = fairness.luckiest.chance.fair or 0
        same = (
            f"Every land's average wait is {self.spell(tuning.round_length)}, whatever the shuffle."
        )
        if fair in (0, 1):
            return same
        many = len(fairness.places) > _MOST_ROWS
        by_chance = " Among so many lands, chance alone widens that range." if many else ""
        return (
            f"{same} The chance of one over {self.spell(fairness.longer_than)} is "
            f"{share(float(fair))} with a fair shuffle. Measured, it runs from "
            f"{self._chance(fairness.luckiest)} to {self._chance(fairness.unluckiest)}.{by_chance}"
        )

    def _chance(self, of: LandChance) -> str:
        return (
            f"{share(of.chance.measured or 0)} for {self._label(of.land)} ({interval(of.chance)})"
        )

    def _label(self, land: str) -> str:
        return self.context.world.label(land)

    @staticmethod
    def _extremes(uneven: Sequence[UnevenPlace]) -> list[UnevenPlace | None]:
        most, least = (pick(uneven, key=lambda each: each.ratio) for pick in (max, min))
        return [most if most.ratio > 1 else None, least if least.ratio < 1 else None]


def _how_often(uneven: UnevenPlace) -> str:
    return f"{_ordinal(uneven.place)} place {uneven.ratio:.2f} times as often"


def _cell(uneven: UnevenPlace | None) -> str:
    return f"{_ordinal(uneven.place)}: {uneven.ratio:.2f}" if uneven else "-"


def _ordinal(place: int) -> str:
    number = place + 1
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"
