"""A forecast to share, as one HTML page that needs no network."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from game_calendar import AbsoluteTick
from tide.common.stopping import Progress
from tide.config.players import Player
from tide.planning.asking.clocks import TickClock, WallClock
from tide.planning.dockings.deck import dealt_round
from tide.planning.dockings.forecast import Forecast
from tide.planning.players.coverage import Coverage
from tide.planning.waits.recurrence import Recurrence
from tide.schedule import Docking
from tide.schedule.stays import stay_of
from tide_cli.render.blocks import Block, Column, Facts, Heading, Note, Table, Text
from tide_cli.render.html import render_template
from tide_cli.render.svg import land_colour
from tide_cli.reports import forecast_words as words
from tide_cli.reports import timeline
from tide_cli.reports.common import change_notice, socket_name
from tide_cli.reports.context import Context
from tide_cli.reports.coverage import CoverageReport
from tide_cli.reports.docking_table import with_notes
from tide_cli.reports.recurrence import RecurrenceReport
from tide_cli.reports.round_words import round_name

_MOST_WARNINGS = 10


class Land(NamedTuple):
    id: str
    label: str
    colour: str


class Time(NamedTuple):
    """`iso` is empty where the reader's zone has no say."""

    text: str
    iso: str
    is_cut: bool = False


class DockingRow(NamedTuple):
    land: Land
    socket: str
    docks: Time
    leaves: Time
    violet: Time | None
    card: str


class Card(NamedTuple):
    land: Land
    docks: bool


@dataclass(frozen=True, slots=True)
class SharedPage:
    """A public page has no `command`, `players`, `waits` or `coverage`."""

    context: Context
    forecast: Forecast
    command: str
    players: Sequence[Player]
    waits: Recurrence | None
    coverage: Coverage | None

    def html(self, progress: Progress | None) -> Iterator[str]:
        context, forecast, world = self.context, self.forecast, self.context.world
        lands = {
            land: Land(land, world.label(land), land_colour(number))
            for number, land in enumerate(world.lands)
        }
        listed = [lands[land] for land in {docking.land for docking in forecast}]
        drawing = timeline.draw(context, forecast, self.players, _half(progress, 0))
        decks = list(self._decks(lands))
        sections = {
            "Events": self._events(),
            "Waits": RecurrenceReport(context, self.waits).overview() if self.waits else (),
            "Players": self._players(self.coverage) if self.coverage else (),
            "Warnings": self._warnings(),
        }
        return render_template(
            "page.html.jinja",
            title=words.title(context, forecast),
            command=self.command,
            facts=self._facts(),
            zone=str(context.clock.zone) if isinstance(context.clock, WallClock) else None,
            verdict=words.shortfall(context, forecast)
            if listed
            else words.answer(context, forecast),
            changes=[
                (after.start, change_notice(context, before, after))
                for before, after in forecast.changes
            ],
            lands=sorted(listed, key=lambda land: (land.label.casefold(), land.id)),
            drawing=drawing,
            legend=timeline.legend(drawing),
            rows=(
                each if isinstance(each, Note) else self._row(each, lands[each.land])
                for each in with_notes(context, replace(forecast, progress=_half(progress, 1)))
            ),
            has_cards=not forecast.public,
            cut_notes=words.cut_notes(forecast),
            decks=decks,
            has_idle_cards=any(not card.docks for _, cards in decks for card in cards),
            sections={name: page for name, blocks in sections.items() if (page := list(blocks))},
        )

    def _facts(self) -> Facts:
        """It is read long after "now", and perhaps in another zone."""
        start = ("From", self.context.clock.full(self.forecast.start))
        pairs = words.facts(self.context, self.forecast).pairs
        return Facts([start if pair[0] == "Now" else pair for pair in pairs if pair[0] != "Zone"])

    def _row(self, docking: Docking, land: Land) -> DockingRow:
        world, tuning = self.context.world, self.forecast.schedule.tuning_of(docking)
        violet = stay_of(world.epochs, docking).violet_from
        return DockingRow(
            land,
            socket=socket_name(tuning, docking.socket),
            docks=self._time(docking.start, is_cut=docking.index < 0, is_dated=True),
            leaves=self._time(docking.end, is_cut=stay_of(world.epochs, docking).time_lost > 0),
            violet=None if violet is None else self._time(violet),
            card=f"{docking.position + 1}/{len(tuning.pool)}",
        )

    def _time(self, t: int, is_cut: bool = False, is_dated: bool = False) -> Time:
        clock = self.context.clock
        if isinstance(clock, TickClock):
            return Time(clock.iso(t) if is_dated else clock.cell(t), "", is_cut)
        return Time(clock.local(t), clock.iso(t), is_cut)

    def _decks(self, lands: Mapping[str, Land]) -> Iterator[tuple[str, list[Card]]]:
        if self.forecast.public:
            return
        world = self.context.world
        for epoch, number in dict.fromkeys((d.epoch, d.round) for d in self.forecast):
            dealt = dealt_round(world, self.forecast.schedule, epoch, number)
            places = zip(dealt.round.deck, dealt.dockings, strict=True)
            cards = [Card(lands[land], docks=docking is not None) for land, docking in places]
            yield round_name(world, epoch, number).capitalize(), cards

    def _events(self) -> Iterator[Block]:
        game, forecast, when = self.context.world.game, self.forecast, self.context.clock.iso
        if game is None or forecast.public:
            return
        span = AbsoluteTick(forecast.start), AbsoluteTick(forecast.stop)
        times = [each for event in game.events for each in event.between(*span)]
        if times:
            yield Table(
                [Column(title, wrap=True) for title in ("Event", "Starts", "Ends")],
                [(name, when(t), when(end)) for name, t, end in sorted(times, key=lambda e: e[1])],
            )

    def _players(self, coverage: Coverage) -> Iterator[Block]:
        if only := words.narrowing(self.forecast):
            yield Text(f"These figures count every docking, not only {only}.", "warning")
        yield from CoverageReport(self.context, coverage).shared()
        if 0 < len(self.players) <= timeline.MOST_PLAYER_LANES:
            yield Heading("The hours on the timeline, each in the player's own zone")
            yield Table(
                [Column(title, wrap=True) for title in ("Player", "Time zone", "Plays")],
                [(p.name, str(p.zone), ", ".join(map(str, p.hours))) for p in self.players],
            )

    def _warnings(self) -> Iterator[Block]:
        warnings = () if self.forecast.public else self.context.world.warnings
        for found in warnings[:_MOST_WARNINGS]:
            yield Text(f"{found.rule}, line {found.line}: {found.message} {found.help}", "warning")
        if more := len(warnings[_MOST_WARNINGS:]):
            yield Text(f"And {more:,} more, which `tide validate` lists.")


def _half(progress: Progress | None, half: int) -> Progress | None:
    """Each docking is drawn, and then listed."""
    if progress is None:
        return None
    return lambda done, total: progress((half * total + done) // 2, total)
