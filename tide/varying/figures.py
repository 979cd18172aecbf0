"""The few figures that stand for a whole answer, and the targets that it meets or misses."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tide.config.targets import TIDE_TARGETS, WORST_CASE
from tide.config.world import World
from tide.schedule.epochs import NEVER, Period, periods_in

if TYPE_CHECKING:
    from tide import Coverage, Forecast, Odds, Pacing, Recurrence, archive
    from tide.planning.waits.odds.answer import Chance, Lengths

Kind = Literal["count", "mean", "duration", "share", "time"]


class Headline(NamedTuple):
    """One figure of an answer, or None where it has none. `title` heads its column, and `subject`
    is what a sentence calls it.

    One that `is_sampled` may have a 95% `interval`. `target` is the key that sets a limit on it.
    One that `is_of_today` leaves out a change that is to come. One that `is_rare` is worth no word
    while it is 0.
    """

    name: str
    title: str
    subject: str
    kind: Kind
    value: float | None
    interval: tuple[float, float] | None = None
    is_sampled: bool = False
    target: str | None = None
    is_of_today: bool = False
    is_rare: bool = False


def _of_forecast(found: "Forecast") -> Iterator[Headline]:
    """What was asked for comes first: a player's catches, the next dockings, or the last."""
    count = caught = missed = time_in = all_stays = 0
    lands, next_start, last_start = set(), None, None
    reach, stop, now = found.start, found.stop, found.question.now
    for docking in found:
        count += 1
        lands.add(docking.land)
        end = min(docking.end, stop)
        time_in += max(end - max(docking.start, reach), 0)
        all_stays += end - max(docking.start, found.start)
        reach, last_start = max(reach, end), docking.start
        if next_start is None and docking.start >= now:
            next_start = docking.start
        if found.marks:
            was_caught = found.seen(docking).caught
            caught, missed = caught + (was_caught is True), missed + (was_caught is False)
    if found.marks:
        yield Headline("missed", "Missed", "the number of dockings missed", "count", missed)
        yield Headline("caught", "Caught", "the number of dockings caught", "count", caught)
    if found.look_back:
        since = None if last_start is None else now - last_start
        yield Headline(
            "since_last", "Since", "the time since the latest docking", "duration", since
        )
        yield Headline("last_start", "Last docked", "the latest docking", "time", last_start)
        return
    next_docking = Headline("next_start", "Next docks", "the next docking", "time", next_start)
    if found.count is not None:
        wait = last_start - now if last_start is not None and count == found.count else None
        what = "the next docking" if found.count == 1 else f"the next {found.count:,} dockings"
        yield Headline("wait", "Wait", f"the wait for {what}", "duration", wait)
        yield next_docking
        return
    length = stop - found.start
    share, mean = (time_in / length, round(all_stays / length, 2)) if length > 0 else (None, None)
    presence = [
        Headline("time_in", "A land is in", "the time with a land in", "share", share),
        Headline("lands_in", "Lands in", "the mean number of lands in", "mean", mean),
    ]
    if found.filter.is_open:
        yield from presence
    subject = f"the number of dockings{'' if found.filter.is_open else ' that match'}"
    yield Headline("dockings", "Dockings", subject, "count", count)
    yield Headline("lands", "Lands", "the number of lands seen", "count", len(lands))
    yield next_docking


def _of_recurrence(waits: "Recurrence") -> Iterator[Headline]:
    longest, seen = waits.longest_ahead, waits.observed.overall.percentiles()
    yield Headline(
        "longest_ahead",
        "Longest wait",
        "the proved longest wait",
        "duration",
        longest,
        target="worst_case",
    )
    median, p95 = (seen.median, seen.p95) if seen else (None, None)
    length = waits.period.tuning.round_length
    yield from _under(
        waits.period,
        Headline("median", "Typical", "the typical wait", "duration", median, None, True),
        Headline("p95", "95% within", "the 95% wait", "duration", p95, None, True),
        Headline("round_length", "Round", "a round", "duration", length, target="round_length"),
    )


def _under(period: Period, *figures: Headline) -> Iterator[Headline]:
    """Figures that hold for one tuning, as if it stayed."""
    return (figure._replace(is_of_today=period.end != NEVER) for figure in figures)


def _chance(name: str, title: str, subject: str, found: "Chance") -> Headline:
    interval = None if found.measured is None else (found.low, found.high)
    return Headline(name, title, subject, "share", found.measured, interval, True)


def _of_odds(odds: "Odds") -> Iterator[Headline]:
    """What is followed through every change comes first."""
    if odds.collect:
        missed = odds.leaving.missed if odds.leaving else 0
        subject = "the chance that a land leaves the pool before it is collected"
        yield Headline("missed", "Never", subject, "share", missed, None, True, is_rare=True)
    for name, title, event, part in (
        ("wait", "Runs with one", "such a wait", odds.wait),
        ("meeting", "Runs that meet", "a meeting", odds.together),
        ("set", "Runs with the set", "the full set", odds.collect),
    ):
        if part and part.within_contract and not odds.request.is_overview:
            subject = f"the share of contracts with {event}"
            if part is odds.wait:
                subject += f" (over {odds.question.world.units.spell(odds.request.longer_than)})"
            yield _chance(f"runs_with_{name}", title, subject, part.within_contract)
    yield from _under(odds.period, *_of_one_tuning(odds))


def _of_one_tuning(odds: "Odds") -> Iterator[Headline]:
    def typical(name: str, title: str, subject: str, lengths: "Lengths") -> Headline:
        value, low, high = lengths.median
        interval = None if low is None or high is None else (low, high)
        return Headline(name, title, subject, "duration", value, interval, True)

    if wait := odds.wait:
        over = odds.question.world.units.spell(wait.longer_than)
        subject = f"the chance of a wait over {over}"
        yield _chance("wait_chance", f"Wait over {over}", subject, wait.chance)
        yield typical("wait_median", "Typical wait", "the typical wait", wait.lengths)
        longest = wait.worst_case
        yield Headline("worst_case", "Worst case", "the worst case", "duration", longest)
    if pair := odds.together:
        subject = f"the time with both {' and '.join(pair.lands)} in"
        yield _chance("time_share", "Both in", subject, pair.time_share)
        if not odds.request.is_overview:
            yield typical("apart_median", "Typically apart", "their time apart", pair.apart)
    if lands := odds.collect:
        subject = "the typical time to a full set"
        yield typical("collect_median", "Full set", subject, lands.lengths)
    if fairness := odds.fairness:
        subject, uneven = "the number of uneven places", len(fairness.uneven)
        yield Headline("uneven", "Uneven places", subject, "count", uneven, None, True)


def _of_coverage(caught: "Coverage") -> Iterator[Headline]:
    shares = caught.saves.share if caught.saves else caught.audience.share
    crowd = (
        ("median", "Median", "the median regular's"),
        ("p10", "Lowest tenth", "the lowest tenth's"),
    )
    group = (
        ("mean", "Mean share", "the players' mean"),
        ("worst", "Worst", "the worst-served player's"),
    )
    for name, title, whose in crowd if caught.is_crowd else group:
        subject, share = f"{whose} share of the dockings", shares and getattr(shares, name)
        yield Headline(f"{name}_share", title, subject, "share", share, None, bool(caught.saves))
    if caught.saves:  # the rest would be of one save only
        return
    empty = caught.visits.empty_share
    yield Headline("empty_share", "Empty visits", "the share of empty visits", "share", empty)
    if caught.is_crowd:
        late = caught.lived_wait.past_promise_share
        subject = "the share of lived waits past the promise"
        is_sampled = caught.question.seed is None
        yield Headline(
            "past_promise_share", "Past promise", subject, "share", late, None, is_sampled
        )


def _of_pacing(paced: "Pacing") -> Iterator[Headline]:
    def most(name: str, title: str, subject: str, kind: Kind) -> Headline:
        target = name if name in ("threats", "longest_lull") else None
        value = paced.extremes(name)[1].value
        return Headline(f"most_{name}", title, subject, kind, value, target=target)

    fewest = paced.extremes("threats")[0].value
    yield most("threats", "Most threats", "the busiest contract's count of threats", "count")
    yield Headline(
        "least_threats", "Fewest", "the quietest contract's count of threats", "count", fewest
    )
    yield most("longest_lull", "Longest lull", "the longest lull", "duration")
    yield most("first_threat", "First by", "the latest first threat", "duration")
    yield most("overlaps", "Overlaps", "the highest count of overlapping events", "count")


def _of_games(games: "archive.Forecast") -> Iterator[Headline]:
    rate, low, high = games.win_rate
    subject = f"the {games.policy} policy's win rate"
    yield Headline("win_rate", "Wins", subject, "share", rate, (low, high), True)
    turns = games.turns and games.turns.percentiles[50]
    yield Headline(
        "median_turns", "Typical turns", "a typical game's turns", "count", turns, None, True
    )
    capped = games.capped
    subject = "the number of capped games"
    yield Headline("capped", "Capped", subject, "count", capped, None, True, is_rare=True)


# By the name of the question's function. The first figure that moves leads the answer.
FIGURES_OF: dict[str, Callable[[Any], Iterator[Headline]]] = {
    "forecast": _of_forecast,
    "recurrence": _of_recurrence,
    "odds": _of_odds,
    "coverage": _of_coverage,
    "pacing": _of_pacing,
    "simulate": _of_games,
}


def targets_met(question: str, world: World, result: Any) -> dict[str, bool]:
    """For each target that the world sets, whether all that is still to come meets it."""
    targets, met = world.targets, {}
    if question == "pacing":
        excesses = [
            targets.pacing_excess(threats=landing.threats, longest_lull=landing.longest_lull)
            for landing in result.landings
        ]
        keys = (key for key in excesses[0] if getattr(targets, key) is not None)
        return {key: not any(excess[key] for excess in excesses) for key in keys}
    periods = periods_in(world.periods, result.question.earliest, NEVER)
    for target in TIDE_TARGETS:
        if (limit := targets.limit(target)) is not None:
            met[target.key] = not any(targets.excess(target, each.tuning) for each in periods)
            if target is WORST_CASE and question == "recurrence":
                met[target.key] = result.longest_ahead <= limit
    return met
