"""A forecast to share: one HTML page, or its timeline alone as SVG."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from game_calendar import AbsoluteTick, GameCalendar
from tide.config.world import Player
from tide.planning.asking.clocks import TickClock
from tide.planning.contract.almanac import almanac
from tide.planning.dockings.forecast import Forecast
from tide.planning.players.coverage import coverage
from tide.planning.players.hours import stretches
from tide.planning.waits.recurrence import recurrence
from tide.schedule.epochs import periods_in
from tide_cli.errors import CommandError
from tide_cli.render.blocks import Block, Column, Table, Text
from tide_cli.render.html import light_style, render_template
from tide_cli.render.picture import Band
from tide_cli.render.shell import command_line
from tide_cli.render.svg import NIGHT, Drawing, lay_out
from tide_cli.reports.common import change_notice
from tide_cli.reports.context import Context
from tide_cli.reports.coverage import CoverageReport
from tide_cli.reports.forecast import ForecastReport
from tide_cli.reports.picture import picture_of
from tide_cli.reports.recurrence import RecurrenceReport

MOST_SHAPES = 20_000

_ROUNDS_MEASURED = 1000
_CARDS_MEASURED = 100_000
# Past this many in one strip, nights or evenings would be a blur.
_MOST_DAYS_SHADED = 120


@dataclass(frozen=True, slots=True)
class SharedPage:
    context: Context
    forecast: Forecast
    players: Sequence[Player]
    min_visit: int
    arguments: Sequence[str]

    def html(self) -> Iterator[str]:
        context, world = self.context, self.context.world
        values, report = self._timeline(), ForecastReport(context, self.forecast)
        decks = list(self._decks())
        dealt = {land for _, deck in decks for land in deck}
        sections = {
            "Waits": self._waits(),
            "Players": self._players(),
            "Warnings": self._warnings(),
        }
        if not self.players:
            del sections["Players"]
        return render_template(
            "page.html.jinja",
            **values,
            facts=report.header(),
            lands={land: world.label(land) for land in world.lands if land in dealt},
            notices=[
                Text(change_notice(context, *change), "warning") for change in self.forecast.changes
            ],
            table=report.table(),
            decks=decks,
            sections={name: list(page) for name, page in sections.items()},
        )

    def svg(self) -> Iterator[str]:
        facts = ForecastReport(self.context, self.forecast).header().pairs
        caption = ". ".join(f"{label}: {value}" for label, value in facts if label != "World")
        return render_template(
            "timeline.svg.jinja", **self._timeline(), caption=caption, plain_style=light_style()
        )

    def _timeline(self) -> dict[str, object]:
        context = self.context
        self._check_size()
        drawing = lay_out(picture_of(context, self.forecast), self._band_lanes(), self._bands)
        pinned = ["--at", context.clock.option(context.now)] * context.is_assumed
        return {
            "title": f"Tide forecast: {context.world.name or context.opened.source}",
            "command": command_line(["tide", *self.arguments, *pinned]),
            "drawing": drawing,
            "legend": _legend(drawing),
        }

    def _check_size(self) -> None:
        world, start, stop = self.context.world, self.forecast.start, self.forecast.stop
        periods = periods_in(world.periods, start, stop)
        shapes = sum((min(stop, p.end) - max(start, p.start)) // p.tuning.slot for p in periods)
        if game := world.game:
            steps = (game.calendar.ticks_per_month, *(event.every for event in game.events))
            shapes += sum((stop - start) // step for step in steps)
        if shapes > MOST_SHAPES:
            raise CommandError(
                f"That span holds {shapes:,} things to draw, and the limit is {MOST_SHAPES:,}.",
                "Shorten it with --for, or use --format csv.",
            )

    def _band_lanes(self) -> list[str]:
        if game := self.context.world.game:
            return list(dict.fromkeys(["Season", "Month", *(event.name for event in game.events)]))
        return [player.name for player in self.players]

    def _bands(self, start: int, stop: int) -> Iterator[Band]:
        world, clock = self.context.world, self.context.clock
        days_show = stop - start <= _MOST_DAYS_SHADED * world.units.day
        if world.game and isinstance(clock, TickClock):
            for entry in almanac(clock.run, world.game.events, None, start, stop):
                if entry.kind == "event":
                    yield Band(entry.name, "", entry.start, entry.end)
                elif entry.kind == "season":
                    yield Band("Season", entry.name, entry.start, entry.end)
                elif entry.kind == "month":
                    date = clock.run.calendar.date_at(AbsoluteTick(entry.start))
                    text = f"Y{date.year} M{date.month}, {entry.name}"
                    yield Band("Month", text, entry.start, entry.end)
            yield from _nights(clock.run.calendar, start, stop) if days_show else ()
        for player in self.players if days_show else ():
            yield from (Band(player.name, "", *hours) for hours in stretches(player, start, stop))

    def _decks(self) -> Iterator[tuple[str, Sequence[str]]]:
        several_epochs = len(self.context.world.epochs) > 1
        for epoch, number in dict.fromkeys((d.epoch, d.round) for d in self.forecast):
            name = f"Epoch {epoch}, round {number}" if several_epochs else f"Round {number}"
            yield name, self.forecast.schedule.round(number, epoch).deck

    def _waits(self) -> Iterator[Block]:
        context, seed = self.context, self.forecast.schedule.seed
        rounds = min(_ROUNDS_MEASURED, _CARDS_MEASURED // len(context.world.lands) + 2)
        waits = recurrence(context.world, seed=seed, at=context.now, rounds=rounds)
        return RecurrenceReport(context, waits).overview()

    def _players(self) -> Iterator[Block]:
        context, forecast = self.context, self.forecast
        yield Table(
            [Column("Player"), Column("Time zone"), Column("Plays", wrap=True)],
            [(p.name, str(p.zone), ", ".join(map(str, p.hours))) for p in self.players],
        )
        length = max(forecast.stop - forecast.start, 1)
        result = coverage(
            context.world,
            seed=context.seed,
            at=forecast.start,
            span=length,
            min_visit=self.min_visit,
            players=self.players,
            tz=context.need_wall_clock("Players' hours").zone,
        )
        report = CoverageReport(context, result)
        yield from report.catches()
        yield from report.locks()

    def _warnings(self) -> Iterator[Block]:
        warnings = self.context.world.warnings
        if not warnings:
            yield Text("The linter has none.")
        for found in warnings:
            yield Text(f"{found.rule}, line {found.line}: {found.message} {found.help}", "warning")


def _nights(calendar: GameCalendar, start: int, stop: int) -> Iterator[Band]:
    day = calendar.ticks_per_day
    dawn, dusk = (hour * calendar.ticks_per_hour for hour in calendar.daylight)
    for midnight in range(start - start % day, stop + day, day):
        yield Band(NIGHT, "", midnight - day + dusk, midnight + dawn)


def _legend(drawing: Drawing) -> list[tuple[str, str]]:
    drawn = {"amber", "stay", "violet"}
    for strip in drawing.strips:
        drawn.update(rule.kind for rule in strip.rules)
        drawn.update("cut" for shape in strip.shapes if shape.cuts)
        drawn.update("night" for _ in strip.nights)
    meanings = {
        "amber": "amber: arriving",
        "stay": "docked",
        "violet": "violet: leaving",
        "round": "new round",
        "change": "change",
        "cut": "cut short",
        "night": "night",
    }
    return [(kind, meaning) for kind, meaning in meanings.items() if kind in drawn]
