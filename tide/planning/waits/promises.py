"""Each period's promise, and the waits that span a change."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tide.config.world import World
from tide.planning.sampling.dealing import SampleDealer
from tide.schedule import ScheduleError, Tuning
from tide.schedule.epochs import Epoch, Period
from tide.schedule.errors import LATEST_TIME
from tide.schedule.harm import WaitSeen, longest_of, passes_promise, sent_away_unwarned
from tide.schedule.stays import Stay


@dataclass(frozen=True, slots=True)
class Crossing:
    """The waits that span one change, for the lands that are in both pools.

    Proved: `at_most`, which is None if there is no such wait, `can_break`, and the time by which
    all of them are over. `bound` is the formula's limit, where one epoch deals both rounds whole.
    The rest is measured over `seeds` seeds: `overdue` are the waits that pass their promise, by
    seed and longest first.
    """

    before: Period
    after: Period
    bound: int | None
    at_most: int | None
    can_break: bool
    over_by: int
    seeds: int = 0
    longest: WaitSeen | None = None
    overdue: tuple[WaitSeen, ...] = field(default=(), repr=False)

    @property
    def broken(self) -> WaitSeen | None:
        """The longest wait that passes its promise."""
        return longest_of(self.overdue)

    @property
    def seeds_over_promise(self) -> int:
        return len({wait.seed for wait in self.overdue})

    @property
    def promise(self) -> int:
        return self.before.tuning.longest_wait

    def json_keys(self) -> dict[str, object]:
        return {
            "from": self.after.start,
            "new_epoch": self.after.opens_epoch,
            "bound": self.bound,
            "longest": self.longest,
            "seeds": self.seeds,
            "seeds_over_promise": self.seeds_over_promise,
            "promise": self.promise,
            "at_most": self.at_most,
            "broken": self.broken,
        }


class _Cards(NamedTuple):
    """The cards of one round that really dock, by their indexes."""

    epoch: Epoch
    period: Period
    round: int
    indexes: range


def bounds_keys(tuning: Tuning) -> dict[str, object]:
    names = ("round_length", "worst_case", "best_case", "overlap", "dock_window")
    return {name: getattr(tuning, name) for name in names}


def periods_keys(world: World) -> list[dict[str, object]]:
    return [
        {
            "from": period.start,
            "epoch": period.epoch,
            **bounds_keys(period.tuning),
            "best_case_if_cut": best_case_if_cut(period),
        }
        for period in world.periods
    ]


def best_case_if_cut(period: Period) -> int | None:
    """The shortest wait of a land that is already in as an epoch opens, if any land is.

    Such a land is in the tail of round -1, so round 0 cannot deal it before place M.
    """
    tuning = period.tuning
    if period.opens_epoch and tuning.dock_window > tuning.slot:
        return tuning.overlap * tuning.slot
    return None


def measure_crossings(world: World, seeds: Sequence[int]) -> Iterator[Crossing]:
    dealer = SampleDealer(seeds)
    for place in range(1, len(world.periods)):
        yield _measure(world, place, dealer)


def measure_crossing(world: World, place: int, seeds: Sequence[int]) -> Crossing:
    """The waits across the change that opens `world.periods[place]`; with no seeds, the proof."""
    return _measure(world, place, SampleDealer(seeds))


def _measure(world: World, place: int, dealer: SampleDealer) -> Crossing:
    seeds, (before, after) = dealer.seeds, world.periods[place - 1 : place + 1]
    lands = frozenset(before.tuning.pool).intersection(after.tuning.pool)
    bound = _bound_within_epoch(world.epochs[after.epoch], before, after)
    later = list(_until_all_dock(world, world.periods[place:], lands, step=1))
    earlier = later and list(_until_all_dock(world, world.periods[:place], lands, step=-1))
    if not earlier:
        return Crossing(
            before,
            after,
            bound,
            at_most=None,
            can_break=False,
            over_by=after.start,
            seeds=len(seeds),
        )

    latest = later[-1].epoch.start_of(later[-1].indexes[-1])
    limits = [(latest - each.epoch.start_of(each.indexes[0]), each.period) for each in earlier]
    if len(lands) == len(before.tuning.pool) == 2 and earlier[-1].period is before:
        # Two lands take turns, so both dock in the last two slots, and if they go on, the next two.
        last_two = earlier[0].epoch.start_of(earlier[0].indexes[-1] - 1)
        keeps_turns = bound is not None and len(after.tuning.pool) == 2
        limits = [(before.tuning.round_length if keeps_turns else latest - last_two, before)]
    can_break = any(limit > period.tuning.longest_wait for limit, period in limits)
    proved = Crossing(
        before, after, bound, at_most=limits[-1][0], can_break=can_break, over_by=latest
    )
    if not seeds:
        return proved
    try:
        last_dockings = _nearest_dockings(dealer, earlier, lands)
        next_dockings = _nearest_dockings(dealer, later, lands)
    except ScheduleError:  # past a dense deck's reach
        return proved

    least_promise = min(each.period.tuning.longest_wait for each in earlier)
    longest: list[WaitSeen] = []
    overdue: list[WaitSeen] = []
    for seed, docks, returns in zip(seeds, last_dockings, next_dockings, strict=True):
        both = (land for land in docks if land in returns and land in lands)
        for rank, land in enumerate(sorted(both, key=lambda x: (docks[x] - returns[x], docks[x]))):
            example = WaitSeen(seed, land, docks[land], returns[land])
            if rank == 0:
                longest.append(example)
            if example.wait <= least_promise:
                break
            if passes_promise(world.periods, example):
                overdue.append(example)
    return replace(proved, seeds=len(seeds), longest=longest_of(longest), overdue=tuple(overdue))


def _bound_within_epoch(epoch: Epoch, before: Period, after: Period) -> int | None:
    """The time from the old deck's first card to the new one's last, if one epoch has both."""
    first = after.first_index - len(before.tuning.pool)
    last = after.first_index + len(after.tuning.pool) - 1
    if after.opens_epoch or epoch.due(last) >= epoch.end:
        return None
    return (last - first) * epoch.slot


def _until_all_dock(
    world: World, periods: Sequence[Period], lands: frozenset[str], step: int
) -> Iterator[_Cards]:
    """Rounds, going away from a change, until each land has surely docked in a whole one."""
    missing = lands
    for period in periods[::step]:
        if missing.isdisjoint(period.tuning.pool):
            continue
        for cards in _rounds_of(world.epochs[period.epoch], period, step):
            yield cards
            if len(cards.indexes) == len(period.tuning.pool):
                missing = missing.difference(period.tuning.pool)
                break
        if not missing:
            return


def _rounds_of(epoch: Epoch, period: Period, step: int) -> Iterator[_Cards]:
    if period.start > LATEST_TIME:
        return
    first = epoch.docked_at(epoch.origin)[0] if period.opens_epoch else period.first_index
    last = epoch.index_at(min(period.end - 1, LATEST_TIME))
    for number in range(period.place_of(first)[0], period.place_of(last)[0] + 1)[::step]:
        start, stop = period.index_of(number), period.index_of(number + 1)
        yield _Cards(epoch, period, number, range(max(start, first), min(stop, last + 1)))


def _nearest_dockings(
    dealer: SampleDealer, rounds: Iterable[_Cards], lands: frozenset[str]
) -> list[dict[str, int]]:
    """For each seed, when each land docks in the first of these rounds that deals it."""
    found: list[dict[str, int]] = [{}] * len(dealer.seeds)
    for epoch, period, number, indexes in rounds:
        skipped = indexes.start - period.index_of(number)
        starts = [epoch.start_of(index) for index in indexes]
        found = [
            dict(zip(deck[skipped:], starts, strict=False)) | nearer
            for deck, nearer in zip(dealer.decks(epoch, number), found, strict=True)
        ]
        if all(lands <= starts.keys() for starts in found):
            break
    return found


def newly_unwarned(old: World | None, new: World, t: int) -> list[Stay]:
    """The stays that a restart at t sends away unwarned, unless the old world did so too."""
    harmed = sent_away_unwarned(new.epochs, t, new.targets.visible_violet)
    if not (harmed and old and old.tuning and any(epoch.end == t for epoch in old.epochs)):
        return harmed
    before = sent_away_unwarned(old.epochs, t, old.targets.visible_violet)
    return [stay for stay in harmed if all(stay.start != each.start for each in before)]
