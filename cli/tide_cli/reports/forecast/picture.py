"""A forecast as a picture, with round times along its axis."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import partial

from tide.common.wording import Words
from tide.config.durations import DAY, HOUR, WEEK
from tide.config.times import MONTHS, WEEKDAYS, to_datetime, to_seconds
from tide.planning.asking.clocks import Clock, TickClock, WallClock
from tide.planning.dockings.deck import round_starts
from tide.planning.dockings.forecast import Forecast
from tide.schedule import Docking
from tide.schedule.epochs import periods_in
from tide.schedule.errors import LATEST_TIME
from tide.schedule.stays import stay_of
from tide_cli.render.picture import Bar, Mark, Picture
from tide_cli.reports.common import change_names, socket_name
from tide_cli.reports.context import Context
from tide_cli.reports.forecast import words


def picture_of(
    context: Context, forecast: Forecast, *, is_shared: bool = False, lands: Sequence[str] = ()
) -> Picture:
    """A forecast's picture. Colours follow the order of `lands`, or else the world's.

    One that `is_shared` is read at some other time, and perhaps without its list. So it has no
    mark for now, and shows that a socket is taken even by a docking that is not listed.
    """
    world = context.world
    periods = periods_in(world.periods, forecast.start, forecast.stop)
    numbers = {land: number for number, land in enumerate(lands or world.lands)}

    def bar(docking: Docking) -> Bar:
        stay = stay_of(world.epochs, docking)
        amber_ends, violet = stay.amber_until, stay.violet_from
        return Bar(
            socket=docking.socket,
            land=docking.land,
            label=world.label(docking.land),
            land_number=numbers[docking.land],
            start=docking.start,
            amber_ends=amber_ends,
            violet_begins=docking.end if violet is None else violet,
            end=docking.end,
            cut_start=docking.index < 0,
            cut_end=stay.time_lost > 0,
            details=partial(_details, context, forecast, docking),
        )

    def unlisted(docking: Docking) -> Bar:
        return bar(docking)._replace(is_listed=False, cut_start=False, cut_end=False)

    def bars(start: int, stop: int) -> Iterable[Bar]:
        listed = map(bar, forecast.between(start, stop))
        if not is_shared:
            return listed
        others = map(unlisted, forecast.unlisted(start, stop))
        return sorted([*listed, *others], key=lambda each: each.start)

    def marks(start: int, stop: int) -> Iterator[Mark]:
        if forecast.public:
            return
        if not is_shared and start <= context.now < stop:
            yield Mark("now", context.now, "now")
        for period, number, t in round_starts(world, start, stop):
            if period.changes and t == period.start:
                yield Mark("change", t, change_names(period))
            else:
                yield Mark("round", t, f"round {number}")

    def lanes(start: int, stop: int) -> dict[int, str]:
        tunings = [period.tuning for period in periods_in(periods, start, stop)]
        names = {s: socket_name(t, s) for t in reversed(tunings) for s in range(t.sockets)}
        return {s: names.get(s, str(s)) for s in sorted(forecast.filter.sockets or names)}

    calendar = world.game and world.game.calendar
    return Picture(
        start=forecast.start,
        stop=min(forecast.stop, LATEST_TIME + 1),
        cycle=min(period.tuning.cycle for period in periods),
        round_lengths=(calendar.ticks_per_month, calendar.ticks_per_day)
        if calendar
        else (WEEK, DAY),
        lanes=lanes,
        lane_names={name for p in periods for name in lanes(p.start, p.start + 1).values()},
        labels=[world.label(land) for land in forecast.filter.lands or world.lands],
        bars=bars,
        marks=marks,
        axis=partial(axis, context.clock),
        when=context.clock.full,
    )


def _details(context: Context, forecast: Forecast, docking: Docking) -> str:
    when = context.clock.full
    socket = socket_name(forecast.schedule.tuning_of(docking), docking.socket)
    return Words(
        f"{context.world.label(docking.land)}, socket {socket}",
        Words("\nDocks ", when(docking.start)),
        Words("\nLeaves ", when(docking.end)),
        *(Words("\n", remark) for remark in words.remarks(context, forecast, docking)),
    )


def axis(clock: Clock, start: int, stop: int, most: int) -> list[tuple[int, str]]:
    """Up to `most` evenly spaced round times in a span, each with a short name."""
    if isinstance(clock, TickClock):
        return _game_axis(clock, start, stop, most)
    return _wall_axis(clock, start, stop, most)


def _wall_axis(clock: WallClock, start: int, stop: int, most: int) -> list[tuple[int, str]]:
    step = _round_step((stop - start) / most, HOUR, DAY)
    first = to_datetime(start, clock.zone)
    if first is None or to_datetime(stop + step + 2 * DAY) is None:
        return [(start, f"t={start}")]
    moment = first.replace(hour=0, minute=0, second=0)
    if step >= DAY and to_seconds(moment) < start:
        moment += timedelta(days=1)
    marks, month = {}, None
    while (t := to_seconds(moment)) < stop:
        if t >= start and (moment.hour or moment.minute):
            marks[t] = f"{moment:%H:%M}"
        elif t >= start:
            weekday = f"{WEEKDAYS[moment.weekday()]} {moment.day}"
            marks[t] = (
                weekday if moment.month == month else f"{moment.day} {MONTHS[moment.month - 1]}"
            )
            month = moment.month
        moment += timedelta(seconds=step)
    return list(marks.items())


def _game_axis(clock: TickClock, start: int, stop: int, most: int) -> list[tuple[int, str]]:
    calendar = clock.run.calendar
    step = _round_step((stop - start) / most, calendar.ticks_per_hour, calendar.ticks_per_day)
    marks = range(start + (clock.beginning - start) % step, stop, step)
    return [(t, clock.cell(t).removesuffix(" 00h")) for t in marks]


def _round_step(least: float, hour: int, day: int) -> int:
    within_day = [hour * twelfths // 12 for twelfths in (1, 3, 6, 12, 24, 36, 72, 144)]
    steps = [step for step in within_day if 0 < step < day] + [n * day for n in (1, 2, 3, 4, 5, 7)]
    return next((step for step in steps if step >= least), -int(-least // (7 * day)) * 7 * day)
