"""Harm that an edit does without breaking anything: targets passed, and guarantees lost."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Literal, NamedTuple

from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.changes.knobs import kept_by, kept_targets
from tide.schedule.epochs import NEVER, Period, period_at, periods_in

Kind = Literal["target", "promise", "cut", "guarantee", "run", "event", "unproved", "deleted"]
RHYTHM = ("pool", "sockets", "dock_window", "gap")


@dataclass(frozen=True, slots=True)
class Concern:
    """`excess` is the time by which a limit is passed, and `share` the share of seeds in which
    it is. `keys` are the config's keys that bear on it, likeliest first, up to the change at
    place `change`.
    """

    kind: Kind
    message: str
    excess: int = 0
    share: float = 1.0
    keys: tuple[str, ...] = RHYTHM
    change: int | None = None

    def json_keys(self) -> dict[str, object]:
        return {"kind": self.kind, "message": self.message}


class _Target(NamedTuple):
    """`sign` is 1 for a most, and -1 for a least."""

    key: str
    figure: str
    sign: int
    phrase: str
    knobs: tuple[str, ...]

    def excess(self, world: World, period: Period) -> int | Fraction:
        limit = getattr(world.targets, self.key)
        return 0 if limit is None else max(self.sign * (self.value(period) - limit), 0)

    def value(self, period: Period) -> int | Fraction:
        value: int | Fraction = getattr(period.tuning, self.figure)
        return value


_VIOLET = ("drift_out_window_frac", "dock_window")
_TARGETS = (
    _Target("worst_case", "worst_case", 1, "a land can take {} to come back, over", RHYTHM),
    _Target("round_length", "round_length", 1, "a round takes {}, over", RHYTHM),
    _Target("visible_violet", "visible_violet", -1, "violet shows for {}, under", _VIOLET),
    _Target("min_window", "dock_window", -1, "a land stays for {}, under", ("dock_window",)),
    _Target("min_gap", "gap", -1, "a socket stands empty for {}, under", ("gap",)),
)


def targets_passed(old: World, new: World, now: int, clock: Clock) -> Iterator[Concern]:
    """From now on, unless the old world was as far past the target for all that time."""
    spell = new.units.spell
    for target in _TARGETS:
        for value, alike in groupby(periods_in(new.periods, now, NEVER), key=target.value):
            periods = list(alike)
            excess = target.excess(new, periods[0])
            before = _meanwhile(old, periods, now)
            if excess and (not before or any(target.excess(old, p) < excess for p in before)):
                during = _during(periods[0].start, periods[-1].end, now, clock)
                yield Concern(
                    "target",
                    f"{during}, {target.phrase.format(spell(int(value)))} "
                    f"the {target.key} target of {spell(getattr(new.targets, target.key))}.",
                    excess=-(-excess // 1),
                    keys=(*target.knobs, target.key),
                    change=last_change(periods[0]),
                )


def misses_a_target(world: World, now: int) -> bool:
    coming = periods_in(world.periods, now, NEVER) if world.tuning else []
    return any(target.excess(world, period) for target in _TARGETS for period in coming)


def guarantees_lost(old: World, new: World, now: int, clock: Clock) -> Iterator[Concern]:
    """A target that the new world still has is left to `targets_passed`."""
    if old.tuning is None:
        return

    def kept(period: Period) -> list[str]:
        targets = kept_targets(period.tuning, old.targets, old.units)
        moved = (key for key in targets if getattr(old.targets, key) != getattr(new.targets, key))
        return [*kept_by(period.tuning), *(targets[key] for key in moved)]

    def lacks(guarantee: str) -> Callable[[Period], bool]:
        return lambda period: guarantee not in kept(period)

    for guarantee in dict.fromkeys(g for p in periods_in(old.periods, now, NEVER) for g in kept(p)):
        for is_lacking, alike in groupby(periods_in(new.periods, now, NEVER), lacks(guarantee)):
            periods = list(alike)
            held = [p for p in _meanwhile(old, periods, now) if is_lacking and guarantee in kept(p)]
            if held:
                start = max(periods[0].start, held[0].start)
                during = _during(start, min(periods[-1].end, held[-1].end), now, clock)
                yield Concern(
                    "guarantee",
                    f"{during}, it is no longer certain that {guarantee}.",
                    keys=(*RHYTHM, "drift_out_window_frac", "targets"),
                    change=last_change(period_at(new.periods, start)),
                )


def last_change(period: Period) -> int | None:
    return period.changes[-1] if period.changes else None


def _meanwhile(old: World, periods: list[Period], now: int) -> list[Period]:
    if old.tuning is None:
        return []
    since = max(periods[0].start, now, old.origin)
    return periods_in(old.periods, since, periods[-1].end)


def _during(start: int, end: int, now: int, clock: Clock) -> str:
    since = clock.full(start) if start > now else "now"
    return f"From {since} on" if end == NEVER else f"From {since} to {clock.full(end)}"
