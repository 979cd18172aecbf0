"""A forecast's timeline, laid out for a web page or written as an SVG file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from game_calendar import AbsoluteTick, GameCalendar
from tide.common.stopping import Progress
from tide.config.players import Player
from tide.planning.asking.clocks import TickClock
from tide.planning.changes.verdict import Timelines
from tide.planning.contract.moment import almanac
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.hours import stretches
from tide.schedule.stays import slots_in
from tide_cli.render.html import light_style, render_template
from tide_cli.render.picture import Band, Mark, Picture
from tide_cli.render.svg import NIGHT, Drawing, lay_out
from tide_cli.reports.common import change_notice
from tide_cli.reports.context import Context
from tide_cli.reports.forecast import words
from tide_cli.reports.forecast.picture import picture_of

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
    notes += filter(None, [words.undrawn(forecast)])
    return render_template(
        "timeline.svg.jinja",
        title=words.title(context, forecast),
        command=command,
        caption=". ".join(f"{label}: {value}" for label, value in facts if label != "World"),
        drawing=drawing,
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
    picture = picture_of(context, forecast, is_shared=True)
    drawing = lay_out(picture, lanes, bands)
    if forecast.filter.is_open:
        return drawing
    strips = [each for each in drawing.strips if any(s.bar.is_listed for s in each.shapes)]
    return drawing._replace(strips=strips)


def draw_pair(contexts: Sequence[Context], timelines: Timelines) -> list[Drawing]:
    """Two worlds, each as one strip on the same scale, with a land in the same colour in both."""
    lands = list(dict.fromkeys(land for context in contexts for land in context.world.lands))
    sides = zip(contexts, timelines.forecasts, strict=True)
    pictures = [picture_of(*side, is_shared=True, lands=lands) for side in sides]
    lane_names = {name for picture in pictures for name in picture.lane_names}
    parts = [] if timelines.parting is None else [Mark("parting", timelines.parting, "they part")]

    def drawn(picture: Picture, start: int) -> Drawing:
        span = picture.start, start + timelines.length
        alike = replace(
            picture,
            start=start,
            stop=start + timelines.length,
            cycle=timelines.length,
            lanes=lambda *_: picture.lanes(picture.start, picture.stop),
            lane_names=lane_names,
            bars=lambda *_: picture.bars(*span),
            marks=lambda *_: sorted([*parts, *picture.marks(*span)], key=lambda mark: mark.t),
        )
        return lay_out(alike, (), lambda *_: ())

    return [*map(drawn, pictures, timelines.starts)]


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


def _nights(calendar: GameCalendar, start: int, stop: int) -> Iterator[Band]:
    day = calendar.ticks_per_day
    dawn, dusk = (hour * calendar.ticks_per_hour for hour in calendar.daylight)
    for midnight in range(start - start % day, stop + day, day):
        yield Band(NIGHT, "", midnight - day + dusk, midnight + dawn)
