"""A forecast to share: one HTML page that needs no network, or its timeline as an SVG file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from game_calendar import AbsoluteTick, GameCalendar
from tide.common.stopping import Progress
from tide.config.players import Player
from tide.planning.asking.clocks import TickClock, WallClock
from tide.planning.contract.moment import almanac
from tide.planning.dockings.deck import dealt_round
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.hours import stretches
from tide.planning.players.coverage import Coverage
from tide.planning.waits.recurrence import Recurrence
from tide.schedule import Docking
from tide.schedule.stays import slots_in, stay_of
from tide_cli.render.blocks import Block, Column, Heading, Note, Table, Text, at_most
from tide_cli.render.html import light_style, render_template
from tide_cli.render.picture import LEGEND, Band
from tide_cli.render.svg import NIGHT, Drawing, land_colour, lay_out
from tide_cli.reports.common import change_notice, round_name, socket_name
from tide_cli.reports.context import Context
from tide_cli.reports.coverage import CoverageReport
from tide_cli.reports.forecast import words
from tide_cli.reports.forecast.picture import picture_of
from tide_cli.reports.forecast.table import with_notes
from tide_cli.reports.recurrence import RecurrenceReport


class Land(NamedTuple):
    id: str
    label: str
    colour: str


class TimeCell(NamedTuple):
    """A time in the table. `iso` is empty where the reader's zone has no say."""

    text: str
    iso: str
    is_cut: bool = False


class DockingRow(NamedTuple):
    land: Land
    socket: str
    docks: TimeCell
    leaves: TimeCell
    violet: TimeCell | None
    card: str


class DealtCard(NamedTuple):
    land: Land
    docks: bool


@dataclass(frozen=True, slots=True)
class SharedPage:
    """A forecast's page. A public page has no `command`, `players`, `waits` or `coverage`."""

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
        drawing = draw(context, forecast, self.players, _half(progress, 0))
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
            facts=words.facts(context, forecast, on_a_page=True),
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
            legend=legend(drawing),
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

    def _time(self, t: int, is_cut: bool = False, is_dated: bool = False) -> TimeCell:
        clock = self.context.clock
        if isinstance(clock, TickClock):
            return TimeCell(clock.iso(t) if is_dated else clock.cell(t), "", is_cut)
        return TimeCell(clock.local(t), clock.iso(t), is_cut)

    def _decks(self, lands: Mapping[str, Land]) -> Iterator[tuple[str, list[DealtCard]]]:
        if self.forecast.public:
            return
        world = self.context.world
        for epoch, number in dict.fromkeys((d.epoch, d.round) for d in self.forecast):
            dealt = dealt_round(world, self.forecast.schedule, epoch, number)
            places = zip(dealt.round.deck, dealt.dockings, strict=True)
            cards = [DealtCard(lands[land], docks=docking is not None) for land, docking in places]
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
        if 0 < len(self.players) <= MOST_PLAYER_LANES:
            yield Heading("The hours on the timeline, each in the player's own zone")
            yield Table(
                [Column(title, wrap=True) for title in ("Player", "TimeCell zone", "Plays")],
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


MOST_PLAYER_LANES = 12

# Past this many in one strip, nights or evenings would be a blur.
_MOST_DAYS_SHADED = 120


def timeline_file(
    context: Context, forecast: Forecast, command: str, players: Sequence[Player]
) -> Iterator[str]:
    facts = words.facts(context, forecast).pairs
    drawing = draw(context, forecast, players, forecast.progress)
    notes = [change_notice(context, *change) for change in forecast.changes]
    if not any(forecast):
        notes.append(words.answer(context, forecast))
    elif shortfall := words.shortfall(context, forecast):
        notes.append(shortfall)
    return render_template(
        "timeline.svg.jinja",
        title=words.title(context, forecast),
        command=command,
        caption=". ".join(f"{label}: {value}" for label, value in facts if label != "World"),
        drawing=drawing,
        legend=legend(drawing),
        notes=[", ".join(drawing.keys), *notes] if drawing.keys else notes,
        plain_style=light_style(),
    )


def draw(
    context: Context, forecast: Forecast, players: Sequence[Player], progress: Progress | None
) -> Drawing:
    def bands(start: int, stop: int) -> Iterator[Band]:
        if progress:  # this is asked once for each strip
            progress(
                *(
                    slots_in(context.world.periods, forecast.start, t)
                    for t in (start, forecast.stop)
                )
            )
        return _bands(context, forecast, players, start, stop)

    if forecast.public:
        players = ()
    elif len(players) > MOST_PLAYER_LANES:
        players = [player for player in players if player == forecast.filter.player]
    lanes = [player.name for player in players]
    if game := context.world.game:
        events = () if forecast.public else game.events
        lanes = list(dict.fromkeys(["Season", "Month", *(event.name for event in events)]))
    picture = picture_of(context, forecast, marks_now=False)  # it is read at some other time
    drawing = lay_out(picture, lanes, bands)
    if forecast.filter.is_open:
        return drawing
    return drawing._replace(strips=[strip for strip in drawing.strips if strip.shapes])


def _bands(
    context: Context, forecast: Forecast, players: Sequence[Player], start: int, stop: int
) -> Iterator[Band]:
    world, clock = context.world, context.clock
    days_show = stop - start <= _MOST_DAYS_SHADED * world.units.day
    if world.game and isinstance(clock, TickClock):
        events = () if forecast.public else world.game.events
        for entry in almanac(clock.run, events, None, start, stop):
            if entry.kind == "event":
                yield Band(entry.name, "", entry.start, entry.end)
            elif entry.kind == "season":
                yield Band("Season", entry.name, entry.start, entry.end)
            elif entry.kind == "month":
                date = clock.run.calendar.date_at(AbsoluteTick(entry.start))
                text = f"Y{date.year} M{date.month}, {entry.name}"
                yield Band("Month", text, entry.start, entry.end)
        yield from _nights(clock.run.calendar, start, stop) if days_show else ()
    for player in players if days_show else ():
        yield from (Band(player.name, "", *hours) for hours in stretches(player, start, stop))


def legend(drawing: Drawing) -> list[tuple[str, str]]:
    drawn = {"amber", "violet"}
    for strip in drawing.strips:
        drawn.update(rule.kind for rule in strip.rules)
        drawn.update("cut" for shape in strip.shapes if shape.cuts)
        drawn.update("night" for _ in strip.nights)
    return [(kind, meaning) for kind, meaning in LEGEND.items() if kind in drawn]


def _nights(calendar: GameCalendar, start: int, stop: int) -> Iterator[Band]:
    day = calendar.ticks_per_day
    dawn, dusk = (hour * calendar.ticks_per_hour for hour in calendar.daylight)
    for midnight in range(start - start % day, stop + day, day):
        yield Band(NIGHT, "", midnight - day + dusk, midnight + dawn)
