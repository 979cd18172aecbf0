"""On a game clock, a plan's times may be written as its report shows them: "day 3 16h+40"."""

import re
from functools import partial
from typing import Any

from game_calendar import Run, RunTick
from tide.planning.asking.clocks import TickClock
from tide.planning.asking.question import Question
from tide.schedule import QuestionError
from tide.source.values import quoted

_RUN_DAY = re.compile(
    r"\b(?:run )?day ?(\d{1,12})(?: (\d{1,12})h(?:\+(\d{1,12}))?)?(?=\s*(?:\.\.|$))",
    re.ASCII | re.IGNORECASE,
)


def in_ticks(question: Question, keyword: str, given: Any) -> Any:
    """A time or a span, with each run day turned into an absolute tick."""
    clock = question.clock
    if not isinstance(clock, TickClock):
        return given
    if isinstance(given, list | tuple):
        return [in_ticks(question, keyword, part) for part in given]
    if not isinstance(given, str):
        return given
    for end in given.split(".."):
        if re.fullmatch(r"\s*[0-9]{1,19}\s*", end) and int(end) < clock.beginning:
            question.notes.append(
                f"`{keyword}=`: {int(end)} is read as an absolute tick, which is before the "
                'landing. For a day of the run, write it as in "day 20".'
            )
    return _RUN_DAY.sub(partial(_tick_of, clock.run, keyword), given)


def _tick_of(run: Run, keyword: str, found: re.Match[str]) -> str:
    day, hour, tick = map(int, found.groups("0"))
    calendar = run.calendar
    if hour >= calendar.hours_per_day or tick >= calendar.ticks_per_hour:
        raise QuestionError(
            f"{quoted(found[0])} is not a time of day here.",
            f"A day has {calendar.hours_per_day} hours and an hour {calendar.ticks_per_hour} "
            "ticks, each counted from 0.",
            keyword,
        )
    since_landing = (day - 1) * calendar.ticks_per_day + hour * calendar.ticks_per_hour + tick
    return f"@{run.absolute(RunTick(since_landing))}"
