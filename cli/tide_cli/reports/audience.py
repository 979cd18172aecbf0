"""A crowd on one screen. Nothing here names a player, so all of it may be shared."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from tide.common.wording import counted, percent
from tide.config.durations import HOUR, WALL_UNITS
from tide.config.times import time_of_week
from tide.planning.coverage import Coverage
from tide.planning.players.week import busiest_hour
from tide.source.values import visible
from tide_cli.render.blocks import (
    Bin,
    Block,
    Column,
    Facts,
    Figure,
    Heading,
    Histogram,
    Table,
    Text,
    WeekGrid,
    at_most,
    numbers,
)
from tide_cli.render.figures import draw_week_strips
from tide_cli.reports.context import Context

if TYPE_CHECKING:
    from tide.planning.players.audience import ReplayedLog

_MOST_COHORTS = 12
_MUCH_OF_THE_PLAY = 0.25

spell = WALL_UNITS.spell


def log_facts(context: Context, replay: "ReplayedLog") -> list[tuple[str, str]]:
    """What was read from a log, and where it lies in time."""
    log = replay.log
    first, last = (context.clock.iso(t)[:10] for t in replay.span)
    rows = counted(log.rows, "row")
    if log.skipped_rows:
        rows += f" ({log.skipped_rows:,} left out)"
    dates = f"{first} to {last}"
    if weeks := replay.weeks_moved:
        dates = (
            f"moved {counted(abs(weeks), 'week')} {'later' if weeks > 0 else 'earlier'}: {dates}"
        )
    read = [", ".join(f"{role}={visible(title)}" for role, title in log.columns.items())]
    if log.date_order:
        read.append(log.date_order.replace("-", " "))
    if log.zone:
        read.append(f"times in {log.zone}")
    if log.bridge:
        read.append(f"pauses of up to {spell(log.bridge)} count as play")
    return [("Log", f"{rows}, {dates}"), ("Columns", "; ".join(read))]


def who_counts(replay: "ReplayedLog") -> str:
    return (
        f"{replay.players:,}, of whom {counted(replay.regulars, 'is a regular', 'are regulars')} "
        f"({spell(replay.regular)} or more from first login to last logout)"
    )


def share_cell(share: float | None) -> str:
    return "-" if share is None else percent(share)


@dataclass(frozen=True, slots=True)
class AudienceBlocks:
    context: Context
    result: Coverage

    def answer(self) -> str:
        result, share = self.result, self.result.audience.share
        if share is None:
            if result.replay and not result.audience.regulars:
                return (
                    f"No player of this log is a regular, who stays {spell(result.replay.regular)} "
                    "or more, so there are no shares to give. Try a shorter --regular."
                )
            return f"No docking in this span allows a visit of {spell(result.min_visit)}."
        first, last = (self.context.clock.iso(t)[:10] for t in (result.start, result.stop))
        return (
            f"The median {'regular' if result.replay else 'player'} catches "
            f"{percent(share.median)} of the dockings, counting visits of "
            f"{spell(result.min_visit)} or more, from {first} to {last}."
        )

    def blocks(self, with_cohorts: bool = False) -> Iterator[Block]:
        """What follows the answer.

        A cohort's name comes from the log, so cohorts are left out unless asked for.
        """
        result = self.result
        yield Facts(list(self._facts()))
        if (short := result.visits.short_share or 0) >= _MUCH_OF_THE_PLAY:
            yield Text(
                f"{percent(short)} of visits are shorter than {spell(result.min_visit)}, and so "
                "catch nothing. If a shorter visit is enough, lower --min-visit.",
                "warning",
            )
        if with_cohorts and result.by:
            yield from self.cohorts()
        elif result.audience.share:
            yield self._histogram()
        yield from self._hours()

    def cohorts(self) -> Iterator[Block]:
        cohorts, more = at_most(self.result.cohorts, "smaller cohort", _MOST_COHORTS)
        titles = ("Players", "Regulars", "p10", "Median", "p90", "Empty shore", "Long waits")
        yield Table(
            [Column(visible(self.result.by or "")), *numbers(*titles)],
            [
                (
                    visible(each.name) or "(blank)",
                    f"{each.players:,}",
                    f"{each.regulars:,}",
                    *map(share_cell, each.share[:3] if each.share else [None] * 3),
                    share_cell(each.empty_share),
                    share_cell(each.past_promise_share),
                )
                for each in cohorts
            ],
        )
        yield from more

    def _facts(self) -> Iterator[tuple[str, str]]:
        result, audience = self.result, self.result.audience
        if result.replay:
            yield "Players", who_counts(result.replay)
        else:
            weighted = "" if audience.weights is None else ", each counted by their weight"
            yield "Players", f"{audience.players:,}{weighted}"
        if share := audience.share:
            caught = (
                f"{percent(share.p10)} at the 10th percentile, {percent(share.median)} at the "
                f"median, {percent(share.p90)} at the 90th"
            )
            if audience.unjudged:
                caught += f"; {counted(audience.unjudged, 'regular')} had no docking to catch"
            yield "Caught", caught
        visits = result.visits
        if visits.visits:
            empty = f"{share_cell(visits.empty_share)} of {counted(visits.visits, 'visit')}"
            yield "Empty shore", f"{empty} find no land in"
        if audience.regulars:
            yield "Lived wait", self._lived_wait()

    def _lived_wait(self) -> str:
        waits, result = self.result.lived_wait, self.result
        who = "regular" if result.replay else "player"
        sample = f" (on seed {waits.seed}, as a sample)" if self.context.seed is None else ""
        if waits.median is None or waits.p90 is None:
            return f"no {who} catches the same land twice{sample}"
        promises = {period.tuning.longest_wait for period in result.periods}
        promise = (
            f"promised {spell(result.promise)}" if len(promises) == 1 else "promise of the time"
        )
        told = (
            f"{_roughly(waits.median)} between catches of the same land at the median, "
            f"{_roughly(waits.p90)} at the 90th; {share_cell(waits.past_promise_share)} are longer "
            f"than the {promise}{sample}"
        )
        if waits.never_twice:
            never = counted(waits.never_twice, f"{who} never catches", f"{who}s never catch")
            told += f"; {never} a land twice"
        return told

    def _histogram(self) -> Histogram:
        parts = self.result.audience.histogram
        step = 100 // len(parts)
        labels = [f"{low}-{low + step - 1}%" for low in range(0, 100 - step, step)]
        return Histogram(
            "Regulars who catch" if self.result.replay else "Players who catch",
            [
                Bin(label, part, percent(part))
                for label, part in zip([*labels, f"{100 - step}-100%"], parts, strict=True)
            ],
        )

    def _hours(self) -> Iterator[Block]:
        result = self.result
        hour = busiest_hour(result.play_week)
        busiest = "" if hour is None else f"; the busiest hour is {time_of_week(hour)}"
        yield Heading(f"The week in {result.zone}{busiest}")
        strips = {"Playing": result.play_week, "Lands in": result.week}
        grids = [
            WeekGrid(f"{name}, on average", str(result.zone), week) for name, week in strips.items()
        ]
        yield Figure(partial(draw_week_strips, strips), in_markdown=True, charts=grids)


def _roughly(seconds: int) -> str:
    return spell(seconds if seconds < 10 * HOUR else round(seconds / HOUR) * HOUR)
