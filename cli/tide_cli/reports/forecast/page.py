"""A forecast to share, as the blocks of a web page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from game_calendar import AbsoluteTick
from tide.common.stopping import Progress
from tide.config.players import Player
from tide.config.times import MONTHS, to_datetime
from tide.planning.asking.clocks import TickClock, WallClock
from tide.planning.coverage import Coverage
from tide.planning.dockings.deck import dealt_round
from tide.planning.dockings.forecast import Forecast
from tide.planning.waits.recurrence import Recurrence
from tide.schedule import Docking
from tide.schedule.stays import stay_of
from tide_cli.render.blocks import Block, Column, Heading, Table, TableNote, Text, at_most
from tide_cli.render.svg import land_colour
from tide_cli.render.timeline_blocks import (
    Contents,
    DealtCard,
    Decks,
    DockingRow,
    Dockings,
    Jump,
    Land,
    LandChooser,
    PageSection,
    Present,
    TimeCell,
    Timeline,
)
from tide_cli.reports.common import change_names, change_notice, round_name, socket_name
from tide_cli.reports.context import Context
from tide_cli.reports.coverage import CoverageReport
from tide_cli.reports.forecast import words
from tide_cli.reports.forecast.picture import axis
from tide_cli.reports.forecast.table import past_cells, with_notes
from tide_cli.reports.forecast.timeline import MOST_PLAYER_LANES, draw
from tide_cli.reports.recurrence import RecurrenceReport

_STRIPS_IN_A_SHORT_PAGE = 2
_MOST_DATES_LINKED = 14


@dataclass(frozen=True, slots=True)
class SharedPage:
    """A forecast's page. A public page has no `players`, `waits` or `coverage`."""

    context: Context
    forecast: Forecast
    players: Sequence[Player]
    waits: Recurrence | None
    coverage: Coverage | None

    def blocks(self, progress: Progress | None) -> Iterator[Block]:
        context, forecast, world = self.context, self.forecast, self.context.world
        lands = {
            land: Land(land, world.label(land), land_colour(number))
            for number, land in enumerate(world.lands)
        }
        listed = [lands[land] for land in {docking.land for docking in forecast}]
        zone = str(context.clock.zone) if isinstance(context.clock, WallClock) else None
        others = {
            "Round decks": self._decks(lands),
            "Events": self._events(),
            "Waits": self._waits(),
            "Players": self._players(self.coverage) if self.coverage else (),
            "Warnings": self._warnings(),
        }
        sections = self._schedule(lands, zone, progress) if listed else []
        sections += [
            PageSection(name, page) for name, each in others.items() if (page := list(each))
        ]

        if forecast.marks or not listed:
            yield Text(words.answer(context, forecast), "strong")
        if listed and (shortfall := words.shortfall(context, forecast)):
            yield Text(shortfall, "warning")
        if zone:
            only = words.narrowing(forecast) or (words.undrawn(forecast) and "the listed dockings")
            yield Present(zone, forecast.start, forecast.stop, only)
        yield words.facts(context, forecast, on_a_page=True)
        yield from context.time_notes()
        yield Contents(sections)
        if listed:
            yield LandChooser(sorted(listed, key=lambda land: (land.label.casefold(), land.id)))
        yield from sections

    def _schedule(
        self, lands: Mapping[str, Land], zone: str | None, progress: Progress | None
    ) -> list[PageSection]:
        context, forecast = self.context, self.forecast
        drawing = draw(context, forecast, self.players, _half(progress, 0))
        is_long = len(drawing.strips) > _STRIPS_IN_A_SHORT_PAGE
        jumps = self._jumps() if is_long else []
        changes = [(new.start, change_notice(context, old, new)) for old, new in forecast.changes]
        dockings = Dockings(
            rows=(
                each if isinstance(each, TableNote) else self._row(each, lands[each.land])
                for each in with_notes(context, replace(forecast, progress=_half(progress, 1)))
            ),
            has_cards=not forecast.public,
            more_titles=["Wait"] * forecast.shows_waits + ["Player"] * bool(forecast.marks),
            cut_notes=words.cut_notes(forecast),
            jumps=jumps,
        )
        caveat = [Text(told, "warning")] if (told := words.undrawn(forecast)) else []
        sections = [
            PageSection("Timeline", [*caveat, Timeline(drawing, changes, jumps)], zone),
            PageSection("Dockings", [dockings], zone),
        ]
        # A long timeline would push the list out of reach, so it then comes second.
        return sections[::-1] if is_long else sections

    def _jumps(self) -> list[Jump]:
        clock, forecast = self.context.clock, self.forecast
        jumps = [Jump(period.start, change_names(period)) for _, period in forecast.changes]
        for t, name in axis(clock, forecast.start, forecast.stop, _MOST_DATES_LINKED):
            date = to_datetime(t, clock.zone) if isinstance(clock, WallClock) else None
            jumps.append(
                Jump(t, f"{date.day} {MONTHS[date.month - 1]} {date.year}" if date else name)
            )
        return sorted(jumps)

    def _row(self, docking: Docking, land: Land) -> DockingRow:
        world, tuning = self.context.world, self.forecast.schedule.tuning_of(docking)
        violet = stay_of(world.epochs, docking).violet_from
        return DockingRow(
            land,
            socket=socket_name(tuning, docking.socket),
            start=docking.start,
            end=docking.end,
            docks=self._time(docking.start, is_cut=docking.index < 0, is_dated=True),
            leaves=self._time(docking.end, is_cut=stay_of(world.epochs, docking).time_lost > 0),
            violet=None if violet is None else self._time(violet),
            card=f"{docking.position + 1}/{len(tuning.pool)}",
            more=past_cells(self.forecast, docking),
        )

    def _time(self, t: int, is_cut: bool = False, is_dated: bool = False) -> TimeCell:
        clock = self.context.clock
        if isinstance(clock, TickClock):
            return TimeCell(clock.iso(t) if is_dated else clock.cell(t), "", is_cut)
        return TimeCell(clock.local(t), clock.iso(t), is_cut)

    def _decks(self, lands: Mapping[str, Land]) -> Iterator[Block]:
        if self.forecast.public:
            return
        world, rounds = self.context.world, []
        for epoch, number in dict.fromkeys((d.epoch, d.round) for d in self.forecast):
            dealt = dealt_round(world, self.forecast.schedule, epoch, number)
            places = zip(dealt.round.deck, dealt.dockings, strict=True)
            cards = [DealtCard(lands[land], stay.end if stay else None) for land, stay in places]
            rounds.append((round_name(world, epoch, number).capitalize(), cards))
        if any(card.end is None for _, cards in rounds for card in cards):
            yield Text(
                "A card that is struck out never docks: its turn comes before the schedule starts, "
                "or after a change restarts it.",
                "dim",
            )
        if rounds:
            yield Decks(rounds)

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

    def _waits(self) -> Iterator[Block]:
        if self.waits:
            yield from RecurrenceReport(self.context, self.waits).overview(self.forecast.stop)

    def _players(self, coverage: Coverage) -> Iterator[Block]:
        if only := words.narrowing(self.forecast):
            yield Text(f"These figures count every docking, not only {only}.", "warning")
        yield from CoverageReport(self.context, coverage).shared()
        if 0 < len(self.players) <= MOST_PLAYER_LANES:
            yield Heading("The hours on the timeline, each in the player's own zone")
            yield Table(
                [Column(title, wrap=True) for title in ("Player", "Time zone", "Plays")],
                [(p.name, str(p.zone), ", ".join(map(str, p.hours))) for p in self.players],
            )

    def _warnings(self) -> Iterator[Block]:
        warnings = () if self.forecast.public else self.context.world.warnings
        shown, more = at_most(warnings, "warning", see="`tide validate`")
        for found in shown:
            yield Text(f"{found.rule}, line {found.line}: {found.message} {found.help}", "warning")
        yield from more


def _half(progress: Progress | None, half: int) -> Progress | None:
    """The progress of one half of the work: each docking is drawn, and then listed."""
    if progress is None:
        return None
    return lambda done, total: progress((half * total + done) // 2, total)
