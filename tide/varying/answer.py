"""What `tide.vary` gives: a row for each value, and which way the figures go along them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Literal, NamedTuple

from tide.common.answer import Answer, briefly
from tide.common.wording import share
from tide.config.checks.pacing import LULL_TOO_LONG, THREAT_COUNT
from tide.config.targets import TIDE_TARGETS
from tide.varying.figures import Headline
from tide.varying.values import Value

Way = Literal[
    "rises", "falls", "uneven", "same", "unclear", "depends-on-player", "untested", "unchecked"
]

_RULES_OF_TARGETS = {THREAT_COUNT.name, LULL_TOO_LONG.name, *(each.rule for each in TIDE_TARGETS)}


@dataclass(frozen=True, eq=False)
class Row:
    """One value of each key, with the `result` that its `world` gives.

    There is none if a rule has `rejected` that world, or the question cannot be asked of it; then
    `error` says why. `targets` says of each one that the world sets whether it is met.
    """

    values: Mapping[str, str]
    is_today: bool
    rejected: str | None = None
    error: str | None = None
    world: Any = field(default=None, repr=False)
    result: Any = field(default=None, repr=False)
    figures: Mapping[str, Headline] = field(default_factory=dict, repr=False)
    targets: Mapping[str, bool] = field(default_factory=dict)

    @property
    def warnings(self) -> list[str]:
        """The rules that warn of its world, less those that only repeat a missed target."""
        rules = dict.fromkeys(found.rule for found in getattr(self.world, "warnings", ()))
        return [rule for rule in rules if rule not in _RULES_OF_TARGETS]

    def size(self, name: str, value: float | None = None) -> float:
        """Internal: one of its figures, or another `value` of that kind, as rows are compared.

        Durations and run times are in days, since each row may have its own calendar and landing.
        """
        figure = self.figures[name]
        size = (figure.value if value is None else value) or 0
        if figure.kind == "time" and self.world.game:
            return float((size - self.result.question.clock.beginning) / self.world.units.day)
        return float(size / self.world.units.day if figure.kind == "duration" else size)

    def ends(self, name: str) -> tuple[float, float]:
        """Internal: the `size` of each end of a figure's interval; with none, its own twice."""
        low, high = self.figures[name].interval or (None, None)
        return self.size(name, low), self.size(name, high)

    def spelt(self, name: str, value: float | None = None) -> str:
        """Internal: one of its figures as text, or another `value` of that kind."""
        figure = self.figures.get(name)
        if figure is None or (value := figure.value if value is None else value) is None:
            return "-"
        match figure.kind:
            case "duration":
                units, (low, high) = self.world.units, figure.interval or (0, 0)
                step = units.hour if low < high and value >= units.day else 1
                return str(units.spell(round(value / step) * step))
            case "time":
                return str(self.result.question.clock.full(round(value)))
        return share(value) if figure.kind == "share" else f"{value:,.10g}"

    def json_keys(self) -> dict[str, object]:
        return self.own_keys() | {"result": self.result and self.result.to_dict()}

    def own_keys(self) -> dict[str, object]:
        """Internal: its JSON, less the result."""
        return {
            "values": dict(self.values),
            "today": self.is_today,
            "rejected": self.rejected,
            "error": self.error,
            "figures": {name: figure.value for name, figure in self.figures.items()},
            "targets": self.targets,
            "warnings": self.warnings,
        }


class Trend(NamedTuple):
    """The `way` in which a figure goes along the rows that have it, and where it is least and most.

    A sampled figure that moves only within its intervals is "unclear". For a card world, it is
    "depends-on-player" if the bot's habits made the difference, "untested" if the card that varies
    was never played, and "unchecked" if the work was stopped before that could be told.
    """

    figure: Headline
    way: Way
    lowest: Row
    highest: Row


@dataclass(frozen=True)
class Varied(Answer):
    """What `tide.vary` gives. With two keys, the second changes fastest along the `rows`.

    `trends` has one for each figure that means the same in every row, the leading one first.
    """

    keys: Mapping[str, Sequence[Value]] = field(repr=False)
    rows: tuple[Row, ...]
    trends: tuple[Trend, ...] = field(repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    interrupted: bool = False

    def __repr__(self) -> str:
        return briefly(map(self._line, self.rows), self.notes, interrupted=self.interrupted)

    def _line(self, row: Row) -> str:
        asked = ", ".join(f"{key}={text}" for key, text in row.values.items())
        if row.result is None:
            found = f"rejected by {row.rejected}" if row.rejected else row.error
        else:
            figures = (trend.figure for trend in self.trends)
            found = ", ".join(f"{each.title.lower()} {row.spelt(each.name)}" for each in figures)
        return f"{asked}{' (today)' * row.is_today}: {found}"

    @property
    def answered(self) -> list[Row]:
        """The rows that have a result."""
        return [row for row in self.rows if row.result is not None]

    @cached_property
    def shared_warnings(self) -> set[str]:
        """Internal: the rules that warn of every world that was answered."""
        each = [set(row.warnings) for row in self.answered]
        return set.intersection(*each) if each else set()

    @property
    def lead(self) -> Trend | None:
        """The first figure that clearly moves; failing that, the first.

        A card world's is always its wins.
        """
        moving = (trend for trend in self.trends if trend.way not in ("same", "unclear"))
        is_for_cards = bool(self.trends) and self.trends[0].figure.name == "win_rate"
        return next(iter(self.trends) if is_for_cards else moving, next(iter(self.trends), None))

    def with_target(self, key: str, is_met: Callable[[Any], bool]) -> "Varied":
        """Internal: the same rows, judged against a target that is not the world's own."""
        judged = (replace(r, targets={key: is_met(r.result)}) if r.result else r for r in self.rows)
        return replace(self, rows=tuple(judged))

    def json_keys(self) -> dict[str, object]:
        return {
            "trends": {trend.figure.name: trend.way for trend in self.trends},
            "vary": self.rows,
            "interrupted": self.interrupted,
        }


def trends_of(rows: Sequence[Row]) -> Iterator[Trend]:
    """A trend for each figure that the rows share."""
    answered = [row for row in rows if row.result is not None]
    for name, figure in answered[0].figures.items() if answered else ():
        if any(
            name not in r.figures or r.figures[name].subject != figure.subject for r in answered
        ):
            continue
        known = [row for row in answered if row.figures[name].value is not None]
        if known and not (figure.is_rare and not any(row.size(name) for row in known)):
            figure = figure._replace(is_of_today=any(r.figures[name].is_of_today for r in known))
            lowest, highest = (end(known, key=lambda row: row.size(name)) for end in (min, max))
            yield Trend(figure, _way(known, name), lowest, highest)


def clear_moves(rows: Sequence[Row], name: str) -> dict[Way, tuple[Row, Row]]:
    """The largest rise and the largest fall from a row to a later one, of those past doubt."""
    moves: dict[Way, tuple[Row, Row]] = {}
    sized = [(row.size(name), *row.ends(name), row) for row in rows]
    pairs = sorted(combinations(sized, 2), key=lambda pair: abs(pair[1][0] - pair[0][0]))
    for (_, low, high, earlier), (_, later_low, later_high, later) in pairs:
        if later_low > high or later_high < low:
            moves["rises" if later_low > high else "falls"] = earlier, later
    return moves


def _way(rows: Sequence[Row], name: str) -> Way:
    if len({row.size(name) for row in rows}) == 1:
        return "same"
    ways = list(clear_moves(rows, name))
    return "uneven" if len(ways) > 1 else ways[0] if ways else "unclear"
