"""A forecast in every format. The rarer ones are imported only when they are asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from tide.config.players import Player
from tide.planning.asking.clocks import TickClock
from tide.planning.dockings.forecast import Forecast, Seen
from tide.schedule import Docking
from tide.schedule.epochs import NEVER
from tide.schedule.stays import stay_of
from tide_cli.render.blocks import Block, Details, Figure, Moment, Text
from tide_cli.render.chart import draw_chart
from tide_cli.render.data import csv_seed
from tide_cli.reports.common import socket_name
from tide_cli.reports.context import Context
from tide_cli.reports.forecast import words
from tide_cli.reports.forecast.picture import picture_of
from tide_cli.reports.forecast.table import first_rows, terminal_table

if TYPE_CHECKING:
    from tide.planning.coverage import Coverage
    from tide.planning.waits.recurrence import Recurrence
    from tide_cli.reports.forecast.calendar_file import CalendarOptions

_MOST_UNASKED = 12


@dataclass(frozen=True, slots=True)
class ForecastReport:
    """A forecast in every format.

    `command` is how it was asked for. It and the fields after it serve some formats only. A list
    that nobody asked for by its length is one that a terminal `may_shorten`.
    """

    context: Context
    forecast: Forecast
    command: str = ""
    players: Sequence[Player] = ()
    waits: "Recurrence | None" = None
    coverage: "Coverage | None" = None
    calendar: "CalendarOptions | None" = None
    by_land: bool = False
    may_shorten: bool = False

    def json(self) -> Iterator[tuple[str, object]]:
        if not self.forecast.public:
            yield "world", self.context.opened.source
        yield from self.forecast.json_items()

    def csv(self) -> Iterator[Sequence[object]]:
        return csv_rows(self.forecast)

    def sheet(self) -> Iterator[Sequence[object]]:
        return sheet_rows(self.forecast)

    def page(self) -> Iterator[Block]:
        context, forecast = self.context, self.forecast
        known = forecast.beginning()
        goes_on, is_empty = known is not forecast, not any(known)
        yield Text(words.answer(context, known), "strong")
        yield words.facts(context, forecast, known)
        if is_empty:
            return
        picture = picture_of(context, replace(known, progress=None))
        yield Figure(partial(draw_chart, picture, goes_on=goes_on))
        table = terminal_table(context, forecast, NEVER if goes_on else forecast.stop)
        if self.may_shorten and (count := sum(1 for _ in forecast)) > _MOST_UNASKED:
            yield Details(
                f"the rest of the {count:,} dockings", lambda: [table], [first_rows(table)]
            )
        else:
            yield table
        yield from (Text(note, "dim") for note in words.cut_notes(forecast))
        if shortfall := words.shortfall(context, forecast):
            yield Text(shortfall)

    @property
    def title(self) -> str:
        return words.title(self.context, self.forecast)

    def web_page(self) -> Iterator[Block]:
        from tide_cli.reports.forecast.page import SharedPage

        return SharedPage(
            self.context,
            replace(self.forecast, progress=None),
            players=self.players,
            waits=self.waits,
            coverage=self.coverage,
        ).blocks(self.forecast.progress)

    def svg(self) -> Iterator[str]:
        from tide_cli.reports.forecast.timeline import timeline_file

        return timeline_file(self.context, self.forecast, self.command, self.players)

    def ics(self) -> Iterator[str]:
        from tide_cli.reports.forecast.calendar_file import CalendarOptions, calendar_file

        return calendar_file(self.context, self.forecast, self.calendar or CalendarOptions())

    def discord(self) -> Iterator[str]:
        from tide_cli.reports.forecast.chat import chat_posts

        return chat_posts(self.context, self.forecast, self.by_land)


_TIMES = ("docks", "leaves", "violet_from")


def csv_rows(forecast: Forecast) -> Iterator[Sequence[object]]:
    world, iso, public = forecast.world, forecast.question.clock.iso, forecast.public
    variation, seed = ((), ()) if public else (("variation_seed",), ("seed",))
    yield (*Docking._fields[:-1], *variation, "label", *_TIMES, *seed, *_more_columns(forecast))
    for docking in forecast:
        violet = stay_of(world.epochs, docking).violet_from
        yield (
            *docking[:-1],
            *(() if public else (csv_seed(docking.variation_seed),)),
            world.label(docking.land),
            iso(docking.start),
            iso(docking.end),
            None if violet is None else iso(violet),
            *(() if public else (csv_seed(forecast.schedule.seed),)),
            *forecast.more_keys(docking).values(),
        )


def sheet_rows(forecast: Forecast) -> Iterator[Sequence[object]]:
    world, clock = forecast.world, forecast.question.clock
    when: Callable[[int], object] = clock.iso if isinstance(clock, TickClock) else Moment
    seeds = () if forecast.public else ("variation_seed", "seed")
    yield ("label", "socket_name", *_TIMES, *Docking._fields[:-1], *seeds, *_more_columns(forecast))
    for docking in forecast:
        violet = stay_of(world.epochs, docking).violet_from
        yield (
            world.label(docking.land),
            socket_name(forecast.schedule.tuning_of(docking), docking.socket),
            when(docking.start),
            when(docking.end),
            None if violet is None else when(violet),
            *docking[:-1],
            *(() if forecast.public else (docking.variation_seed, forecast.schedule.seed)),
            *forecast.more_keys(docking).values(),
        )


def _more_columns(forecast: Forecast) -> list[str]:
    return [*(["wait"] if forecast.shows_waits else []), *(Seen._fields if forecast.marks else ())]
