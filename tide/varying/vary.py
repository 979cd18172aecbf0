"""Move a knob and watch: any of the questions, over the values of one key or of two."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from math import prod
from typing import Any

from tide.common.answer import Answer
from tide.common.errors import QuestionError, ScheduleError, wrong_type
from tide.common.stopping import LongWork, Progress
from tide.common.wording import Keyword, Words, listed
from tide.config.arguments import reading
from tide.config.durations import WALL_UNITS
from tide.config.world import World
from tide.planning.players.who import with_log_read
from tide.planning.tuning.sweep import default_step
from tide.source import BadValue, ConfigError
from tide.source.findings import UNKNOWN_KEY, first_error
from tide.source.values import likeness
from tide.varying.answer import Row, Trend, Varied, Way, clear_moves, trends_of
from tide.varying.figures import FIGURES_OF, targets_met
from tide.varying.values import MOST_ROWS, Value, read_key_values

Values = Mapping[str, object]
# Gives the world with some keys set, or raises `ConfigError`.
Opener = Callable[[Values], Any]

_MOST_KEYS = 2
_OVERRIDDEN_BY = {"seed": ("seed", "seeds"), "calendar.landing": ("landing",)}
# A range of these that names no step takes the one that `tune` would.
_RHYTHM = {likeness(key) for key in ("dock_window", "gap", "cycle")}


def vary(
    question: Callable[..., Answer],
    world: object,
    values: Values,
    /,
    *,
    hold: Values | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> Varied:
    """The answer to a question for each of some `values` of a key, or for each pair of two keys'.

    The question is `tide.forecast`, `recurrence`, `odds`, `coverage`, `pacing` or
    `archive.simulate`, and it gets the other keywords. Keys are those of `World.with_values`. Each
    has a list of values, or text such as "36h..60h:4h" or "1,2,4". The keys to `hold` are set in
    every row, so hold={"cycle": "72h"} keeps the cycle while the window moves.

    A value that the linter rejects is a row that names the rule. Raises `QuestionError` past 400
    rows, and `ConfigError` if the fault is in a key or in the world, and not in a value.

    >>> import tide
    >>> varied = tide.vary(tide.recurrence, tide.preset("mvp"), {"gap": "4h..28h:12h"}, seed=42)
    >>> [(row.values["gap"], row.result.longest_ahead // 3600) for row in varied.rows]
    [('4h', 240), ('16h', 300), ('28h', 360)]
    """
    name = getattr(question, "__name__", "")
    if name not in FIGURES_OF or not callable(question):
        raise wrong_type("question", question, f"one of the functions {listed(FIGURES_OF, 'or')}")
    if not isinstance(values, Mapping) or not isinstance(hold, Mapping | None):
        keyword, given = ("hold", hold) if isinstance(values, Mapping) else ("values", values)
        raise wrong_type(keyword, given, 'a dict, such as {"gap": "24h..32h:4h"}')
    open_world, hold = _opener(world), dict(hold or {})
    as_written = _unless_rejected(open_world, {})
    held = _unless_rejected(open_world, hold) if hold else as_written
    keys, doubts = _read_keys(values, hold, held or as_written)
    _refuse_overridden(name, keys, keywords)
    today = {key: _todays(open_world, as_written, key, each) for key, each in keys.items()}
    asked = [
        dict(zip(keys, (v.text for v in each), strict=True)) for each in product(*keys.values())
    ]

    rows = _Rows(name, partial(question, **_reusable(keywords)), today)
    trends: list[Trend] = []
    with LongWork(len(asked), progress) as work:
        for each in asked:
            rows.add(each, partial(open_world, hold | each))
            work.advance()
        rows.raise_unless_of_values(is_world_sound=held is not None)
        if name == "simulate" and (unchecked := [*trends_of(rows.done)]):
            trends = [_about_the_game(unchecked[0], rows.done, keywords.get("jobs", 1))]
            trends += unchecked[1:]
    if not rows.done:
        work.finish(None)
    trends = trends or [*trends_of(rows.done)]
    if work.was_stopped and name == "simulate":
        trends = [each._replace(way="unchecked") for each in trends]
    return work.finish(Varied(keys, tuple(rows.done), (*trends,), (*doubts,), work.was_stopped))


def _reusable(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords with each stream read, so that every row gets the same seeds and players."""
    read = with_log_read(keywords, keywords.get("tz"))
    return {key: (*each,) if isinstance(each, Iterator) else each for key, each in read.items()}


def _opener(world: Any) -> Opener:
    """A function of keys and values stands for itself: the command line opens its own worlds."""
    if isinstance(world, World):
        return lambda values: world.with_values(values) if values else world
    opener: Opener | None = world if callable(world) else getattr(world, "read_again", None)
    if opener is None:
        raise wrong_type("world", world, "a world that was loaded, or a preset")
    if opener is not world and opener({}) != world:
        raise QuestionError(
            "This world is no longer what its file holds.", "Load it again.", "world"
        )
    return opener


def _unless_rejected(open_world: Opener, values: Values) -> Any:
    with suppress(ConfigError):
        return open_world(values)
    return None


def _read_keys(
    values: Values, hold: Values, world: Any
) -> tuple[dict[str, list[Value]], list[str]]:
    """Each key's values, and the warnings about them."""
    if not 1 <= len(values) <= _MOST_KEYS:
        message = f"Found {len(values)} keys."
        raise QuestionError(message, "Give one for a curve, or two for a grid.", "vary")
    named = [likeness(str(key).strip().removeprefix("tide.")) for key in (*hold, *values)]
    keys, doubts = {}, []
    for (key, given), plain in zip(values.items(), named[len(hold) :], strict=True):
        if named.count(plain) > 1:
            raise QuestionError(f"{key} is given twice.", "Either set it or vary it, once.", "vary")
        step = None
        if plain in _RHYTHM and isinstance(world, World) and world.tuning:
            step = default_step(world, world.tuning)
        with reading("vary"):
            try:
                keys[key], notes = read_key_values(given, getattr(world, "units", WALL_UNITS), step)
            except BadValue as bad:
                raise BadValue(f"{key}: {bad.message}", bad.help) from None
        doubts += [note.words for note in notes]
    if (rows := prod(map(len, keys.values()))) > MOST_ROWS:
        message = f"That is {rows:,} rows, and the limit is {MOST_ROWS}."
        raise QuestionError(message, "Narrow a range, or give it a larger step.", "vary")
    return keys, doubts


def _refuse_overridden(question: str, keys: Iterable[str], keywords: Mapping[str, Any]) -> None:
    """Refuse a key that the question would never read, since it would seem to do nothing."""
    for key in map(str.strip, keys):
        if key == "seed" and question == "odds":
            message = "Odds are sampled over many seeds, so the world's own does not move them."
            raise QuestionError(message, "Vary another key.", "vary")
        for keyword in _OVERRIDDEN_BY.get(key, ()):
            if keywords.get(keyword) is not None:
                message = Words(Keyword(keyword), f" would stand in for every value of {key}.")
                raise QuestionError(message, "Leave it out.", "vary")


def _todays(open_world: Opener, as_written: Any, key: str, values: Sequence[Value]) -> str | None:
    """The value that leaves the world as it is written, if one does."""
    same = (v.text for v in values if _unless_rejected(open_world, {key: v.text}) == as_written)
    return as_written and next(same, None)


@dataclass
class _Rows:
    """The rows so far, and the faults of those that have no result."""

    question: str
    ask: Callable[[Any], Answer]
    today: Mapping[str, str | None]
    done: list[Row] = field(default_factory=list)
    faults: list[ConfigError | ScheduleError] = field(default_factory=list)

    def add(self, values: dict[str, str], open_world: Callable[[], Any]) -> None:
        row = partial(Row, values, values == self.today)
        try:
            result = self.ask(world := open_world())
            figures = {figure.name: figure for figure in FIGURES_OF[self.question](result)}
        except ConfigError as fault:
            self.faults.append(fault)
            finding = first_error(fault.findings)
            self.done.append(row(rejected=finding.rule, error=finding.message))
        except ScheduleError as fault:
            self.faults.append(fault)
            self.done.append(row(error=getattr(fault, "message", str(fault))))
        else:
            targets = targets_met(self.question, world, result) if isinstance(world, World) else {}
            self.done.append(row(world=world, result=result, figures=figures, targets=targets))

    def raise_unless_of_values(self, *, is_world_sound: bool) -> None:
        """With no row answered, raise a fault that other values would not mend."""
        for fault in self.faults if len(self.faults) == len(self.done) else ():
            if not isinstance(fault, ConfigError) or not is_world_sound:
                raise fault
            if any(finding.rule == UNKNOWN_KEY.name for finding in fault.findings):
                raise fault


def _about_the_game(wins: Trend, rows: Sequence[Row], jobs: int | None) -> Trend:
    """The trend of wins, with each rise and fall checked against the change in the bot's habits."""
    from tide.archive.forecast.comparison import compared, replay_with

    played = [row for row in rows if row.result is not None]
    pairs = list(clear_moves(played, wins.figure.name).values()) or [(played[0], played[-1])]
    replay = partial(replay_with, jobs=jobs, progress=None)
    verdicts = {compared(a.result, b.result, replay).verdicts.wins for a, b in pairs}
    way: Way = "same" if wins.way == "same" else "unclear"
    if "depends-on-player" in verdicts:
        way = "depends-on-player"
    elif verdicts >= {"higher", "lower"}:
        way = "uneven"
    elif verdicts == {"higher"} or verdicts == {"lower"}:
        way = "rises" if "higher" in verdicts else "falls"
    elif verdicts == {"untested"}:
        way = "untested"
    return wins._replace(way=way)
