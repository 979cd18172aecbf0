"""Find the nearest `offset` or `every` with which an event meets the pacing goals."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from game_calendar import RecurringEvent
from tide.config import contracts
from tide.config.contracts import GameTime
from tide.config.durations import Units

# Every load of a world pays for this search, so each scan of values stops after this many
# occurrences. Trying a value at all counts for some.
_SCAN_EFFORT = 1_000_000
_EFFORT_OF_A_TRY = 50


class Goals(NamedTuple):
    """What must hold on every landing. None asks nothing."""

    threats: tuple[int, int] | None = None
    longest_lull: int | None = None
    light: str | None = None


class Retiming(NamedTuple):
    """What a search for better timing found.

    `nearest` has the nearest event that works in ticks, in hours and in days, if found.
    """

    knob: str
    distance: int
    nearest: dict[str, RecurringEvent]


@dataclass(frozen=True, slots=True)
class Retimer:
    """Vary one event, with all the others held."""

    game: GameTime
    event: RecurringEvent
    goals: Goals
    units: Units

    def is_met_by(self, event: RecurringEvent) -> bool:
        game, (wanted, most_lull, light) = self.game, self.goals
        if light and contracts.in_wrong_light(game, event, light):
            return False
        threats = self._threats_with(event)
        for month in contracts.unlike_landings(game, threats) if wanted or most_lull else ():
            contract = contracts.contract_from(game, month)
            if wanted and not wanted[0] <= contracts.count_starts(threats, contract) <= wanted[1]:
                return False
            if most_lull and any(len(x) > most_lull for x in contracts.lulls(threats, contract)):
                return False
        return True

    def nearest(self, knob: str) -> Retiming | None:
        periods = self._likely_periods()
        if knob == "offset" and self.event.every not in periods:
            return None
        found = {}
        for unit in ("tick", "hour", "day"):
            step = self.units.sizes[unit]
            tries = self._offsets(step) if knob == "offset" else self._periods(periods, step)
            if working := self._first_working(tries):
                found[unit] = working
        if not found:
            return None
        best = next(iter(found.values()))
        return Retiming(knob, self._distance(best), found)

    def _first_working(self, tries: Iterator[RecurringEvent]) -> RecurringEvent | None:
        game = self.game
        effort_left = _SCAN_EFFORT // len({*game.threats, *game.day_events, *game.night_events})
        for event in tries:
            involved = [*self._other_threats(), event]
            effort_left -= _EFFORT_OF_A_TRY + contracts.effort(game, involved)
            if effort_left < 0:
                break
            if self.is_met_by(event):
                return event
        return None

    def _offsets(self, step: int) -> Iterator[RecurringEvent]:
        every, now = self.event.every, self.event.offset % self.event.every
        later = (range(-(-now // step) * step, every, step), range(0, now, step))
        earlier = (
            range(now // step * step, -1, -step),
            range((every - 1) // step * step, now, -step),
        )
        forth = (((offset - now) % every, offset) for part in later for offset in part)
        back = (((now - offset) % every, offset) for part in earlier for offset in part)
        for distance, offset in heapq.merge(forth, back):
            if distance > every // 2:
                return
            yield replace(self.event, offset=offset)

    def _periods(self, likely: range, step: int) -> Iterator[RecurringEvent]:
        now = self.event.every
        shorter = range(min(now, likely.stop - 1) // step * step, likely.start - 1, -step)
        longer = range(-(-max(now + 1, likely.start) // step) * step, likely.stop, step)
        for every in heapq.merge(shorter, longer, key=lambda every: abs(every - now)):
            yield replace(self.event, every=every, offset=self.event.offset % every)

    def _likely_periods(self) -> range:
        """The values of `every` that might meet the goals. No other can, whatever the offset."""
        game, event, others = self.game, self.event, self._other_threats()
        length = len(contracts.contract_from(game, 1))
        least, most = event.lasts, event.every + game.calendar.ticks_per_year + length
        if not any(threat is event for threat in game.threats):
            return range(least, most + 1)
        if self.goals.threats:
            counts = [
                contracts.count_starts(others, contracts.contract_from(game, month))
                for month in contracts.unlike_landings(game, others)
            ]
            needed, room = self.goals.threats[0] - min(counts), self.goals.threats[1] - max(counts)
            # More may be needed than there is room for: those are on different landings.
            if room < 0:
                return range(0)
            least = max(least, length // (room + 1) + 1)
            if needed > 1:
                most = min(most, (length - 1) // (needed - 1))
        lull = self.goals.longest_lull
        if lull and not others and length > 2 * lull + event.lasts:
            most = min(most, lull + event.lasts)
        return range(least, most + 1)

    def _distance(self, other: RecurringEvent) -> int:
        every = self.event.every
        if other.every != every:
            return abs(other.every - every)
        moved = (other.offset - self.event.offset) % every
        return min(moved, every - moved)

    def _threats_with(self, event: RecurringEvent) -> list[RecurringEvent]:
        return [event if threat is self.event else threat for threat in self.game.threats]

    def _other_threats(self) -> list[RecurringEvent]:
        return [threat for threat in self.game.threats if threat is not self.event]


def advice(searches: Sequence[Retimer]) -> str | None:
    """The smallest move of an offset that works; failing that, of an `every`."""
    for knob in ("offset", "every"):
        found = [(retiming, search) for search in searches if (retiming := search.nearest(knob))]
        if found:
            retiming, search = min(found, key=lambda pair: pair[0].distance)
            return _worded(retiming, search.event, search.units)
    return None


def _worded(retiming: Retiming, event: RecurringEvent, units: Units) -> str:
    def value(retimed: RecurringEvent) -> str:
        spelt = f'"{units.spell(getattr(retimed, retiming.knob))}"'
        if retiming.knob == "every" and retimed.offset != event.offset:
            return f'{spelt} with offset = "{units.spell(retimed.offset)}"'
        return spelt

    (unit, best), *coarser = retiming.nearest.items()
    in_whole = "" if unit == "tick" else f" in whole {unit}s"
    text = f"For {event.name}, the nearest that works{in_whole} is {retiming.knob} = {value(best)}"
    # Designers count a period in days, and place an event to the hour.
    round_unit = "day" if retiming.knob == "every" and "day" in retiming.nearest else "hour"
    if (rounder := dict(coarser).get(round_unit, best)) != best:
        text += f" (in whole {round_unit}s, {value(rounder)})"
    return f"{text}."
