"""Why a sweep's rows are not what a designer may have expected."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tide.common.wording import Keyword, Words, counted, some
from tide.config.durations import WALL_UNITS
from tide.config.players import Player
from tide.config.times import time_of_day
from tide.planning.asking.question import Question
from tide.planning.tuning.scoring import Candidate, Rejected, blame

_KNOBS = {
    "window": "window",
    "gap": "gap",
    "cycle": "cycle",
    "sockets": "sockets",
    "deck": "deck size",
    "origin_hour": "origin",
}


class ValuesTried:
    """What became of each value of the knobs that were asked for."""

    def __init__(self, question: Question, knobs: Sequence[str]) -> None:
        self._spell = question.world.units.spell
        self._passed: dict[str, set[int]] = {knob: set() for knob in knobs}
        self._stopped: dict[str, dict[int, Counter[frozenset[str]]]] = {
            knob: defaultdict(Counter) for knob in knobs
        }

    def add(self, result: Candidate | Rejected) -> None:
        for knob, passed in self._passed.items():
            if isinstance(result, Candidate):
                passed.add(_value_of(knob, result))
            elif knob != "origin_hour":
                self._stopped[knob][_value_of(knob, result)][result.constraints] += 1

    def remarks(self, rows: Sequence[Candidate], has_players: bool) -> Iterator[str]:
        if not rows:
            return
        beaten = []
        for knob, passed in self._passed.items():
            by_cause = defaultdict(list)
            for value, rejections in self._stopped[knob].items():
                if value not in passed:
                    by_cause[blame(rejections)].append(value)
            for cause, values in by_cause.items():
                yield f"No candidate with {self._named(knob, values)} passes: {cause} stops it."
            if unlisted := passed - {_value_of(knob, row) for row in rows}:
                beaten.append(self._named(knob, sorted(unlisted)))
        if beaten:
            counts = "share, wait and distance" if has_players else "wait and distance"
            yield (
                f"No row has {', nor '.join(beaten)}: each passes, but some row is as good or "
                f"better in {counts}. Ask for one value alone to see its figures."
            )

    def _named(self, knob: str, values: Sequence[int]) -> str:
        lengths = dict.fromkeys(("window", "gap", "cycle"), self._spell)
        spell = (lengths | {"origin_hour": time_of_day}).get(knob)
        return f"{_KNOBS[knob]} {some([spell(v) if spell else str(v) for v in values], 4)}"


def about_today(today: Candidate, rows: Sequence[Candidate], has_players: bool) -> Iterator[str]:
    for number, row in enumerate(rows, 1):
        if (row.tuning, row.origin) == (today.tuning, today.origin):
            why = "it is the only one that changes nothing"
            if number == 1 and has_players:
                why = "no candidate that passes scored higher"
            elif number == 1:
                why = "no candidate that passes has a shorter wait"
            yield f"Row {number} is today's tuning: {why}."


def about_zero(
    too_brief: Sequence[int], players: Sequence[Player], score: str, min_visit: int
) -> str:
    """Why every row scores nothing.

    `too_brief` numbers those who never stay for the minimum visit. A log has no `players`.
    """
    tie = "Every row scores 0%" if players else "Every row scores 0% on the log's first half"
    others = "mean" if score == "median" else "median"
    or_rank = Words(", or rank by another figure: ", Keyword("score", f'"{others}"'))
    lower = Words(Keyword("min_visit"), "" if score == "mean" else or_rank, ".")
    visit = WALL_UNITS.spell(min_visit)
    if not too_brief:
        return Words(
            f"{tie}, since in each some players catch no docking for {visit}. ",
            "Try longer windows or a lower ",
            lower,
        )
    who = some([players[n].name for n in too_brief], 3) if players else None
    within = "" if players else " in that half"
    return Words(
        f"{tie}. {who or counted(len(too_brief), 'regular')} never "
        f"{'plays' if len(too_brief) == 1 else 'play'} for {visit} at a time{within}, and so can "
        "catch nothing under any tuning. Lower ",
        lower,
    )


def _value_of(knob: str, result: Candidate | Rejected) -> int:
    tuning = result.tuning
    if knob == "origin_hour" and isinstance(result, Candidate):
        return result.origin
    lengths = {"window": tuning.dock_window, "gap": tuning.gap, "cycle": tuning.cycle}
    return (lengths | {"sockets": tuning.sockets}).get(knob, len(tuning.pool))
