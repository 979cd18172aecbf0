from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter, itemgetter

from tide.common.wording import Words, counted, first_seeds, listed, percent
from tide.config.durations import HOUR, WALL_UNITS
from tide.config.times import time_of_day, time_of_week, to_datetime
from tide.planning.coverage import Coverage
from tide.planning.players.saves import CaughtInSaves
from tide.planning.players.survey import LivedWait, PlayerCoverage
from tide.planning.players.week import Lock, find_lock
from tide_cli.render.blocks import (
    Amount,
    Bars,
    Block,
    Column,
    Details,
    Facts,
    Figure,
    Heading,
    Table,
    Text,
    WeekGrid,
    numbers,
)
from tide_cli.render.figures import draw_week
from tide_cli.reports.audience import AudienceBlocks, log_facts, share_cell
from tide_cli.reports.common import header, rhythm, saves_words
from tide_cli.reports.context import AnswerReport

_MOST_TIMES_LISTED = 8

spell = WALL_UNITS.spell


class CoverageReport(AnswerReport[Coverage]):
    subject = "coverage"

    def csv(self) -> Iterator[Sequence[object]]:
        """A row for each player. Only a log adds `regular`, and only --by adds `cohort`."""
        result = self.result
        unused = {"regular": not result.replay, "cohort": not result.by}
        names = [name for name in PlayerCoverage._fields if not unused.get(name)]
        rows: Iterator[Sequence[object]]
        rows = map(itemgetter(*map(PlayerCoverage._fields.index, names)), result.player_rows())
        if result.saves and (means := result.saves.players):
            names += ("mean_share", "worst_share")
            rows = ((*row, *each[1:3]) for row, each in zip(rows, means, strict=True))
        yield names
        yield from rows

    def page(self) -> Iterator[Block]:
        result, crowd = self.result, AudienceBlocks(self.context, self.result)
        if result.saves and result.saves.share:
            yield from self._in_saves(result.saves)
            return
        if result.is_crowd:
            yield Text(crowd.answer(), "strong")
            yield self._header()
            yield from crowd.blocks(with_cohorts=True)
            yield from self.locks()
            return
        yield Text(self._answer(), "strong")
        yield self._header()
        yield from self.catches()
        if result.by:
            yield from crowd.cohorts()
        yield from self.locks()
        yield Details("the week's hours", self._week)
        if result.players and self.context.seed is None:
            yield Text("The catches hold for every seed. Add --seed for each land's waits.", "dim")
        elif result.players:
            yield Details("each land's waits", self.waits)

    def _week(self) -> Iterator[Block]:
        result = self.result
        grid = WeekGrid("Lands in, on average", str(result.zone), result.week)
        yield Heading(f"When lands are in, by hour in {result.zone}")
        hours = [lands for lands in result.week[0] if lands is not None]
        if hours and all(day == result.week[0] for day in result.week):
            least, most = (f"{pick(hours):.2g}" for pick in (min, max))
            lands = least if least == most else f"from {least} to {most}, by the hour"
            yield Text(f"Every day of the week is alike. The mean number of lands in is {lands}.")
            yield grid
        else:
            yield Figure(partial(draw_week, result.week), in_markdown=True, charts=[grid])

    def _long_waits(self) -> tuple[list[str], str]:
        """Each player's chance of a wait past the promise, and what that column means."""
        found = [each for each in self.result.long_waits if each.wait]
        cells = [share_cell(each.wait.chance.measured) for each in found if each.wait]
        if not found:
            advice = "For long waits, try `tide odds --player NAME`."
            return ["-"] * len(self.result.players), advice
        promise = spell(self.result.periods[0].tuning.longest_wait)
        today = ", under today's tuning" if len(self.result.periods) > 1 else ""
        return cells, (
            f"Long waits is the chance of waiting past the promised {promise} from one catch of a "
            f"land to the next{today} ({first_seeds(found[0].seeds)})."
        )

    def shared(self) -> Iterator[Block]:
        """The blocks for a page that others will read, which hold no id from a log."""
        if self.result.is_crowd:
            crowd = AudienceBlocks(self.context, self.result)
            yield Text(crowd.answer())
            if self.result.replay:
                yield Facts(log_facts(self.context, self.result.replay))
            yield from crowd.blocks()
        else:
            yield from self.catches()
        yield from self.locks()

    def _answer(self) -> str:
        result, origin = self.result, self.when(self.context.world.origin)
        span = f"the {spell(result.stop - result.start)} from {self.when(result.start)}"
        if not result.total or not result.players:
            return f"Nothing was counted in {span}."
        least, most = (pick(result.players, key=attrgetter("caught")) for pick in (min, max))
        shares = (f"{percent(each.caught, each.total)} ({each.name})" for each in (least, most))
        caught = "from {} to {}".format(*shares)
        if least.caught == most.caught:
            caught = percent(least.caught, least.total)
        return f"Players catch {caught} of the dockings in {span}, with the origin at {origin}."

    def _in_saves(self, saves: CaughtInSaves) -> Iterator[Block]:
        result, mean, worst = self.result, saves.share, saves.worst_share
        assert mean is not None
        assert worst is not None
        who = "regular" if result.replay else "player"
        first, last = (self.context.clock.iso(t)[:10] for t in (result.start, result.stop))
        yield Text(
            f"Over {saves.sampled} saves created at different times, the median {who} catches "
            f"{percent(mean.median)} of the dockings from {first} to {last} on average, and "
            f"{percent(worst.median)} in the worst save.",
            "strong",
        )
        yield self._header(saves_words(self.context.world))
        figures = {"10th percentile": "p10", "Median": "median", "90th percentile": "p90"}
        rows = [each[:3] for each in saves.players] or [
            (title, getattr(mean, name), getattr(worst, name)) for title, name in figures.items()
        ]
        yield Heading(f"Who catches what, with a visit of at least {spell(result.min_visit)}")
        columns = [Column(who.capitalize()), *numbers("Mean share", "Worst save")]
        cells = [[name, percent(share), percent(least)] for name, share, least in rows]
        advice = "Add --created TIME for one save's week, cohorts, empty evenings and waits."
        if saves.players and not result.replay:
            long_waits, meaning = self._long_waits()
            columns += numbers("Long waits")
            cells = [[*row, chance] for row, chance in zip(cells, long_waits, strict=True)]
            advice = f"{meaning} {advice}"
        yield Table(columns, cells)
        yield Text(advice, "dim")

    def _header(self, saves: str | None = None) -> Facts:
        result, context = self.result, self.context
        tide = ("Tide", rhythm(context, result.periods[0].tuning))
        if len(result.periods) > 1 and result.is_crowd:
            tide = ("Tide", f"{tide[1]}; then {counted(len(result.periods) - 1, 'change')}")
        if result.replay:
            return header(context, tide, *log_facts(context, result.replay), now=False, saves=saves)
        span = spell(result.stop - result.start)
        if not saves:
            span += f", with {counted(result.total, 'docking')}"
        return header(context, ("Span", span), tide, saves=saves)

    def catches(self) -> Iterator[Block]:
        result = self.result
        yield Heading(f"Who catches what, with a visit of at least {spell(result.min_visit)}")
        titles = ("Caught", "Share", "Empty evenings", "Saw it leaving", "Long waits")
        long_waits, meaning = self._long_waits()
        yield Table(
            [Column("Player"), *numbers(*titles)],
            [
                (
                    each.name,
                    f"{each.caught} of {each.total}",
                    percent(each.caught, each.total),
                    f"{each.empty_evenings} of {each.evenings}",
                    f"{each.violets_seen} of {each.total}",
                    chance,
                )
                for each, chance in zip(result.players, long_waits, strict=True)
            ],
        )
        if result.total and result.players:
            shares = [
                Amount(each.name, each.caught / each.total, percent(each.caught, each.total))
                for each in result.players
                if each.total
            ]
            yield Bars("Player", "Share of the dockings caught", shares, percent)
        groups = {
            "Someone catches": result.group.anyone,
            "Everyone catches": result.group.everyone,
            "Everyone together": result.group.together,
        }
        facts = [
            (who, f"{n} of {result.total} ({percent(n, result.total)})")
            for who, n in groups.items()
        ]
        if result.audience.weights is not None and (share := result.audience.share):
            facts.append(
                ("By weight", f"median {percent(share.median)}, mean {percent(share.mean)}")
            )
        yield Facts(facts)
        yield Text(
            "An empty evening is a visit with no land in. To see a land leaving is to be playing "
            f"while the sky is violet. {meaning}".strip(),
            "dim",
        )

    def locks(self) -> Iterator[Block]:
        periods = self.result.periods
        for period in periods:
            if lock := find_lock(period):
                since = () if period is periods[0] else (" from ", self.when(period.start))
                locally = self._locally(lock, max(period.start, self.result.start))
                timetable = f": {_timetable(lock)}, whatever the seed.{locally}"
                yield Text(Words(f"The cycle locks to the {lock.to}", *since, timetable), "warning")

    def _locally(self, lock: Lock, t: int) -> str:
        moment = to_datetime(t, self.result.zone)
        offset = moment and moment.utcoffset()
        if not offset or len(lock.docks) > _MOST_TIMES_LISTED:
            return ""
        docks, leaves = (
            _times(lock, [each + int(offset.total_seconds()) for each in side])
            for side in (lock.docks, lock.leaves)
        )
        return f" In {self.result.zone}, until its clocks change, that is {docks}, and {leaves}."

    def waits(self) -> Iterator[Block]:
        round_length = max(period.tuning.round_length for period in self.result.periods)
        yield Heading("The waits that they live through, from one catch to the next")
        yield Text(
            f"A player who is always there waits about {spell(round_length)} for a land, and is "
            f"promised at most {spell(self.result.promise)}."
        )
        titles = ("Caught", "Typical", "Longest")
        yield Table(
            [
                Column("Player"),
                Column("Land"),
                *numbers(*titles),
                Column(""),
            ],
            [
                ("" if place else each.name, *self._wait_cells(wait))
                for number, each in enumerate(self.result.players)
                for place, wait in enumerate(self.result.waits_of(number))
            ],
        )

    def _wait_cells(self, wait: LivedWait) -> Sequence[str]:
        longest = max(wait.longest or 0, wait.unfinished)
        # A wait that runs into an end of the span is at least as long as its part within it.
        shown = spell(longest) if longest == wait.longest else f"{spell(longest - longest % HOUR)}+"
        typical = "-" if wait.typical is None else spell(wait.typical)
        over = "past the promise" if longest > self.result.promise else ""
        return self.label(wait.land), str(wait.caught), typical, shown, over


def _times(lock: Lock, offsets: Sequence[int]) -> str:
    return listed(map(time_of_week if lock.to == "week" else time_of_day, offsets), "or")


def _timetable(lock: Lock) -> str:
    if len(lock.docks) > _MOST_TIMES_LISTED:
        return f"lands dock and leave at the same {len(lock.docks)} times each {lock.to}"
    docks, leaves = _times(lock, lock.docks), _times(lock, lock.leaves)
    return f"every land docks at {docks} UTC and leaves at {leaves} UTC"
