"""What every form of a forecast says beside its dockings."""

from collections import Counter
from collections.abc import Iterator

from tide.common.wording import Words, counted, listed, some
from tide.planning.asking.clocks import WallClock
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.hours import LoggedPlayer
from tide.schedule import Docking
from tide.schedule.epochs import period_at, periods_in
from tide.schedule.stays import stay_of
from tide_cli.render.blocks import Facts
from tide_cli.reports.common import (
    change_names,
    cut_reasons,
    header,
    rhythm,
    round_name,
    save_facts,
    socket_name,
)
from tide_cli.reports.context import Context

_MOST_TUNINGS_LISTED = 4
_WHY_NONE = {
    "not-in-pool": "the pool has no such land",
    "no-such-socket": "there is no such socket",
    "fixed-rotation": "so few lands keep one order, which never brings that land to that socket",
    "short-window": "no land stays for as long as the minimum visit",
    "hours": "the player is never on for the minimum visit while such a land is in",
}


def answer(context: Context, forecast: Forecast) -> str:
    """The first line."""
    if forecast.marks and forecast.marks.player and any(forecast):
        return _what_was_missed(context, forecast, forecast.marks.player.name)
    if forecast.look_back:
        return _latest(context, forecast)
    in_already = 0
    for docking in forecast:
        if docking.start >= forecast.start:
            lead = "Next to dock" if forecast.filter.is_open else "Next match"
            wait = context.world.units.spell(docking.start - forecast.start)
            soon = f", in {wait}" if docking.start > forecast.start else ""
            then = forecast.walk.overlapping(docking.start, docking.start + 1)
            labels = some([context.world.label(d.land) for d in then if d.start == docking.start])
            return f"{lead}: {labels}, on {context.clock.full(docking.start)}{soon}."
        in_already += 1
    if in_already:
        what = "No land" if forecast.filter.is_open else "No match"
        return f"{what} docks in this span, but {counted(in_already, 'is', 'are')} in already."
    nothing = "No land is in during" if forecast.filter.is_open else "No docking matches in"
    return shortfall(context, forecast) or f"{nothing} this span."


def _latest(context: Context, forecast: Forecast) -> str:
    latest = max(forecast, default=None)
    if latest is None:
        return shortfall(context, forecast) or ""
    ago = context.world.units.spell(context.now - latest.start)
    lead = "Last to dock" if forecast.filter.is_open else "Last match"
    return (
        f"{lead}: {context.world.label(latest.land)}, on {context.clock.full(latest.start)}, "
        f"{ago} before {context.clock.full(context.now)}."
    )


def _what_was_missed(context: Context, forecast: Forecast, name: str) -> str:
    seen = Counter(forecast.seen(docking).caught for docking in forecast)
    caught, missed = seen[True], seen[False]
    player = forecast.marks and forecast.marks.player
    by = "By the log" if isinstance(player, LoggedPlayer) else "By their weekly hours"
    told = (
        f"{by}, {'one player' if forecast.public else name} catches {caught:,} and misses "
        f"{missed:,} of the dockings listed, from {context.clock.full(forecast.start)} on."
    )
    if outside := seen[None]:
        told += f" {counted(outside, 'more lies', 'more lie')} outside their part of the log."
    return told


def shortfall(context: Context, forecast: Forecast) -> str | None:
    """Why a search found fewer than were asked for, if it did."""
    if (back := forecast.look_back) and back.found < back.wanted:
        found = counted(back.found, "docking matches", "dockings match")
        if back.looked_from is None:
            how_many = f"only {found}" if back.found else "no docking matches"
            return f"Since the world began, {how_many}."
        since = context.clock.full(back.looked_from)
        return Words("The search gave up. Since ", since, f", {found}; earlier ones may too.")
    search = forecast.search
    if search is None or search.found == search.wanted:
        return None
    if search.looked_until is not None:
        found = counted(search.found, "match", "matches") if search.found else "no match"
        more = "more" if search.found else "one"
        return Words(
            f"The search gave up, with {found}. It looked as far as ",
            context.clock.full(search.looked_until),
            f"; there may be {more} after that.",
        )
    verdict = "No more will ever match" if search.found else "No docking will ever match"
    if forecast.public or search.why_none is None:
        return f"{verdict}."
    last = context.world.periods[-1]
    since = f"after {change_names(last)}, " if last.start > forecast.start else ""
    return f"{verdict}: {since}{_WHY_NONE[search.why_none]}."


def title(context: Context, forecast: Forecast) -> str:
    name = context.world.name or (None if forecast.public else context.opened.source)
    return f"Tide forecast: {name}" if name else "Tide forecast"


def facts(
    context: Context, forecast: Forecast, known: Forecast | None = None, *, on_a_page: bool = False
) -> Facts:
    """What was asked. `known` is the forecast's beginning, where its end is not yet known.

    A page is read long after "now", and perhaps in another zone, so it names neither.
    """
    world, clock = context.world, context.clock
    if forecast.look_back:
        span = f"the last {counted(forecast.look_back.wanted, 'docking')} to have started"
    elif forecast.count is None:
        length = world.units.spell(forecast.stop - forecast.start)
        span = Words(f"{length}, until ", clock.full(forecast.stop))
    else:
        span = f"the next {forecast.count:,} dockings" if forecast.count > 1 else "the next docking"
    start, only = ("From", clock.full(forecast.start)), ("Only", narrowing(forecast))
    if forecast.public:
        pairs = [("World", world.name), *save_facts(context), start, ("Span", span), only]
        if isinstance(clock, WallClock) and not clock.in_titles and not on_a_page:
            pairs.append(("Zone", str(clock.zone)))
        return Facts([(label, value) for label, value in pairs if value])
    more = [("Span", span), *_tunings(context, known or forecast), only]
    return header(context, start, *more, now=False) if on_a_page else header(context, *more)


def narrowing(forecast: Forecast) -> str | None:
    world, wanted = forecast.world, forecast.filter
    parts = []
    if wanted.lands:
        parts.append(listed(map(world.label, sorted(wanted.lands))))
    if wanted.sockets:
        tuning = period_at(world.periods, forecast.start).tuning
        names = (
            socket_name(tuning, s) if s < tuning.sockets else str(s) for s in sorted(wanted.sockets)
        )
        parts.append(f"socket {listed(names)}")
    if wanted.player:
        parts.append(f"what {'one player' if forecast.public else wanted.player.name} can catch")
    return "; ".join(parts) or None


def undrawn(forecast: Forecast) -> str | None:
    """A warning for a timeline that may not show every socket that is taken."""
    if forecast.public and not forecast.is_whole:
        return "Only the listed dockings are drawn, so a socket that looks empty may be taken."
    return None


def _tunings(context: Context, forecast: Forecast) -> Iterator[tuple[str, str]]:
    shown = rhythm(context, period_at(context.world.periods, forecast.start).tuning)
    yield "Tide", shown
    later = [period for _, period in forecast.changes if period.start > forecast.start]
    for period in later[:_MOST_TUNINGS_LISTED]:
        before, shown = shown, rhythm(context, period.tuning)
        what = "the same rhythm" if shown == before else shown
        when = context.clock.full(period.start)
        yield "Then", Words(f"{what}, from ", when, f" ({change_names(period)})")
    if more := len(later[_MOST_TUNINGS_LISTED:]):
        yield "Then", counted(more, "more change")


def place_name(forecast: Forecast, docking: Docking) -> str:
    tuning = forecast.schedule.tuning_of(docking)
    name = socket_name(tuning, docking.socket)
    return name if tuning.socket_names else f"socket {name}"


def remarks(context: Context, forecast: Forecast, docking: Docking) -> Iterator[str]:
    """What there is to say of one docking, beyond its land, socket and times."""
    world = context.world
    if (violet := stay_of(world.epochs, docking).violet_from) is not None:
        yield Words("Violet from ", context.clock.full(violet), ".")
    if not forecast.public:
        cards = len(forecast.schedule.tuning_of(docking).pool)
        name = round_name(world, docking.epoch, docking.round).capitalize()
        yield f"{name}, card {docking.position + 1} of {cards}."
    yield from cut_reasons(world, docking, name_changes=not forecast.public)


def cut_notes(forecast: Forecast) -> list[str]:
    """What each * among its times means. Stays are cut only where an epoch starts or ends."""
    world, start, stop = forecast.world, forecast.start, forecast.stop
    numbers = sorted({period.epoch for period in periods_in(world.periods, start, stop)})
    epochs = (world.epochs[number] for number in numbers)
    edges = (t for e in epochs for t in (max(e.origin, start), min(e.end, stop) - 1) if t >= start)
    cut = (docking for t in edges for docking in forecast.between(t, t + 1) if docking.cut)
    reasons = (r for d in cut for r in cut_reasons(world, d, name_changes=not forecast.public))
    return [f"* {reason}" for reason in dict.fromkeys(reasons)]
