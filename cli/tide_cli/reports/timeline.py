"""A forecast's timeline with all that shares its axis, for the page and for an SVG file."""

from collections.abc import Iterator, Sequence

from game_calendar import AbsoluteTick, GameCalendar
from tide.common.stopping import Progress
from tide.config.players import Player
from tide.planning.asking.clocks import TickClock
from tide.planning.contract.moment import almanac
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.hours import stretches
from tide.schedule.stays import slots_in
from tide_cli.render.html import light_style, render_template
from tide_cli.render.picture import Band
from tide_cli.render.svg import NIGHT, Drawing, lay_out
from tide_cli.reports import forecast_words as words
from tide_cli.reports.common import change_notice
from tide_cli.reports.context import Context
from tide_cli.reports.picture import picture_of

MOST_PLAYER_LANES = 12

# Past this many in one strip, nights or evenings would be a blur.
_MOST_DAYS_SHADED = 120
_MEANINGS = {
    "amber": "amber: arriving",
    "violet": "violet: leaving",
    "round": "new round",
    "change": "change",
    "cut": "stay cut short",
    "night": "night",
}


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
        players = [forecast.filter.player] if forecast.filter.player else []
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
    return [(kind, meaning) for kind, meaning in _MEANINGS.items() if kind in drawn]


def _nights(calendar: GameCalendar, start: int, stop: int) -> Iterator[Band]:
    day = calendar.ticks_per_day
    dawn, dusk = (hour * calendar.ticks_per_hour for hour in calendar.daylight)
    for midnight in range(start - start % day, stop + day, day):
        yield Band(NIGHT, "", midnight - day + dusk, midnight + dawn)
