"""A contract's pacing against its targets, on every landing that the world can have."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from game_calendar import AbsoluteTick, RecurringEvent
from tide.common.wording import counted
from tide.config import contracts
from tide.config.checks.retiming import Goals, Retimer, advice
from tide.config.checks.slips import event_example
from tide.config.contracts import GameTime
from tide.config.durations import Units
from tide.config.targets import Targets
from tide.source import KeyPath, Problem, Rule

THREAT_COUNT = Rule(
    "threat-count",
    "warning",
    "On some landing, a contract has fewer or more threats than the threats target.",
    "The seed picks the month of landing, so some players would get that contract.",
    event_example('every = "20d"', "threat = true", "[targets]", "threats = [4, 6]"),
)
LULL_TOO_LONG = Rule(
    "lull-too-long",
    "warning",
    "On some landing, a stretch with no threat is longer than the longest_lull target.",
    "A contract goes slack while nothing threatens, at its start and its end too.",
    event_example('every = "12d"', "threat = true", "[targets]", 'longest_lull = "10d"'),
)
WRONG_LIGHT = Rule(
    "wrong-light",
    "warning",
    'In some contract, an event that needs "day" is under way at night, or the reverse.',
    "An eclipse at midnight is one that nobody sees.",
    event_example('every = "10d"', 'offset = "4d 3h"', 'lasts = "3h"', 'needs = "day"'),
)
PACING_UNCHECKED = Rule(
    "pacing-unchecked",
    "warning",
    "Events come too often for a pacing target or a `needs` to be checked.",
    "A check that was not made must not look like one that passed.",
    event_example("every = 7", "threat = true", "[calendar]", "contract_days = 6000")
    + '[targets]\nlongest_lull = "10d"\n',
)
RULES = (THREAT_COUNT, LULL_TOO_LONG, WRONG_LIGHT, PACING_UNCHECKED)

_MOST_EVENTS_TO_RETIME = 100


@dataclass(frozen=True, slots=True)
class Miss:
    """A pacing target or a `needs` that is not met, or was not checked.

    Two are the same if they break the same `rule` with the same `facts`.
    """

    rule: Rule
    facts: tuple[object, ...]
    key: KeyPath = field(compare=False)
    message: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class PacingCheck:
    game: GameTime
    targets: Targets
    units: Units

    def misses(self) -> list[Miss]:
        lights = (self._light_missed(place, event) for place, event in enumerate(self.game.events))
        return [
            *filter(None, (self._count_missed(), self._lull_missed(), *lights)),
            *self._unchecked(),
        ]

    def problems(self) -> Iterator[Problem]:
        """The misses, each with a fix, which can take a search."""
        return (miss.rule.at(miss.key, miss.message, self._fix(miss)) for miss in self.misses())

    def _fix(self, miss: Miss) -> str:
        targets = self.targets
        if miss.rule is THREAT_COUNT:
            return self._retime_threats(Goals(threats=targets.threats), "threats")
        if miss.rule is LULL_TOO_LONG:
            return self._retime_threats(Goals(longest_lull=targets.longest_lull), "longest_lull")
        if miss.rule is WRONG_LIGHT:
            return self._retime_into_light(self.game.events[int(miss.key[2])])
        return "Name one landing under [calendar], shorten the contract, or lengthen `every`."

    def _count_missed(self) -> Miss | None:
        game = self.game
        if self.targets.threats is None or self._too_many_to_count():
            return None
        least, most = self.targets.threats
        counts = {
            month: contracts.count_starts(game.threats, contracts.contract_from(game, month))
            for month in contracts.unlike_landings(game, game.threats)
        }
        misses = []
        if min(counts.values()) < least:
            misses.append(min(counts, key=counts.__getitem__))
        if max(counts.values()) > most:
            misses.append(max(counts, key=counts.__getitem__))
        if not misses:
            return None
        varies = len(set(counts.values())) > 1
        found = " and ".join(
            f"{counted(counts[month], 'threat')} {self._on_landing(month, varies)}"
            for month in misses
        )
        wanted = str(least) if least == most else f"{least} to {most}"
        message = f"A contract has {found}; the target is {wanted}."
        facts = (least, most, *(counts[month] for month in misses))
        return Miss(THREAT_COUNT, facts, ("targets", "threats"), message)

    def _lull_missed(self) -> Miss | None:
        game, target = self.game, self.targets.longest_lull
        if target is None or contracts.too_many(game, game.threats):
            return None
        lulls = {
            month: contracts.longest_lull(game.threats, contracts.contract_from(game, month))
            for month in contracts.unlike_landings(game, game.threats)
        }
        month = max(lulls, key=lambda month: len(lulls[month]))
        if not self.targets.pacing_excess(longest_lull=len(lull := lulls[month]))["longest_lull"]:
            return None
        varies = len(set(map(len, lulls.values()))) > 1
        message = (
            f"A contract goes {self.units.spell(len(lull))} with no threat "
            f"{self._on_landing(month, varies)}; the target is at most {self.units.spell(target)}."
        )
        return Miss(LULL_TOO_LONG, (target, len(lull)), ("targets", "longest_lull"), message)

    def _light_missed(self, place: int, event: RecurringEvent) -> Miss | None:
        game, light = self.game, self._light_of(event)
        if not light or not (wrong := contracts.in_wrong_light(game, event, light)):
            return None
        month, tick = wrong
        run, date = game.run_from(month), game.calendar.date_at(AbsoluteTick(tick))
        dawn, dusk = game.calendar.daylight
        day = run.day(run.relative(AbsoluteTick(tick)))
        message = (
            f"{event.name} needs {light}, but is under way at hour {date.hour} of run day {day} "
            f"{self._on_landing(month, varies=True)}. "
            f"Daylight is from hour {dawn} until hour {dusk}."
        )
        facts = (event.name, light, month, day, date.hour, dawn, dusk)
        return Miss(WRONG_LIGHT, facts, ("calendar", "event", place, "needs"), message)

    def _unchecked(self) -> Iterator[Miss]:
        game, targets = self.game, self.targets
        keys: list[tuple[str | int, ...]] = []
        if targets.threats and self._too_many_to_count():
            keys.append(("targets", "threats"))
        if targets.longest_lull and contracts.too_many(game, game.threats):
            keys.append(("targets", "longest_lull"))
        for place, event in enumerate(game.events):
            if game.light_needed(event) and not self._light_of(event):
                keys.append(("calendar", "event", place, "needs"))
        for key in keys:
            message = (
                f"{key[-1]} was not checked: that means looking at over "
                f"{contracts.MOST_OCCURRENCES:,} occurrences of events."
            )
            yield Miss(PACING_UNCHECKED, key[-1:], key, message)

    def _retime_threats(self, goal: Goals, target: str) -> str:
        if not self.game.threats:
            return "No event is marked as a threat. Add threat = true to those that are."
        return self._retime(self.game.threats, goal) or (
            "No single `every` or `offset` was found that works. Retime several threats, add or "
            f"remove one, or change {target} under [targets]."
        )

    def _retime_into_light(self, event: RecurringEvent) -> str:
        light, spell = self._light_of(event) or "", self.units.spell
        lit = contracts.light_span(self.game.calendar, light)
        if not lit:
            return (
                f"This calendar has no {light}. Change daylight under [calendar], or drop `needs`."
            )
        if event.lasts > len(lit):
            return (
                f"It lasts {spell(event.lasts)}, and the {light} only {spell(len(lit))}, so no "
                "timing fits it in. Shorten `lasts`, or change daylight under [calendar]."
            )
        return self._retime((event,), Goals(light=light)) or (
            "No single `every` or `offset` was found that works. Make `every` a whole number of "
            f'days, with an offset such as "{spell(lit.start % self.units.day)}".'
        )

    def _retime(self, events: tuple[RecurringEvent, ...], goal: Goals) -> str | None:
        """Meet every goal if one move can; or else this one and those met today; or this alone."""
        if len(self.game.events) > _MOST_EVENTS_TO_RETIME:
            return None
        everything, kept, alone = [], [], []
        for event in events:
            goals = Goals(light=self._light_of(event))
            is_threat = any(threat is event for threat in self.game.threats)
            if is_threat and not contracts.too_many(self.game, self.game.threats):
                goals = Goals(self.targets.threats, self.targets.longest_lull, goals.light)
            search = Retimer(self.game, event, goal, self.units)
            met = {
                name: wanted
                for name, wanted in goals._asdict().items()
                if wanted and replace(search, goals=Goals(**{name: wanted})).is_met_by(event)
            }
            asked = {name: wanted for name, wanted in goal._asdict().items() if wanted}
            everything.append(replace(search, goals=goals._replace(**asked)))
            kept.append(replace(search, goals=goal._replace(**met)))
            alone.append(search)
        if found := advice(everything) or (kept != everything and advice(kept)):
            return found
        if alone != kept and (found := advice(alone)):
            return f"{found} That would miss another target or a `needs`, so change that too."
        return None

    def _light_of(self, event: RecurringEvent) -> str | None:
        """The light that an event needs; None if any will do, or if it comes too often to check."""
        light = self.game.light_needed(event)
        return light if light and not contracts.too_many(self.game, [event]) else None

    def _too_many_to_count(self) -> bool:
        landings = contracts.unlike_landings(self.game, self.game.threats)
        return len(landings) * len(self.game.threats) > contracts.MOST_OCCURRENCES

    def _on_landing(self, month: int, varies: bool) -> str:
        if not varies and len(self.game.landing_months) > 1:
            return "on every landing"
        return f"on a landing in {month_name(self.game, month)}"


def month_name(game: GameTime, month: int) -> str:
    return f"month {month} ({' '.join(game.calendar.season_of(month))})"
