"""Sweep the knobs, and keep the best trade-offs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import SupportsIndex, Unpack

from tide.common.answer import Answer
from tide.common.stopping import LongWork, Progress
from tide.config.arguments import Duration, as_count, reading
from tide.config.keys import MOST_LANDS, MOST_SOCKETS
from tide.config.loading import loads
from tide.config.world import Player, World
from tide.config.writing import changed_knobs, retuned, with_change
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.asking.ranges import Values, read_values, whole_number
from tide.planning.tuning.scoring import Candidate, Tuner, blame, undominated
from tide.planning.tuning.sweep import (
    MOST_CANDIDATES,
    Sweep,
    default_step,
    default_sweep,
    origin_at_hour,
)
from tide.schedule import QuestionError, Time


@dataclass(frozen=True, slots=True)
class Tuned(Answer):
    """What `tide.tune` gives. `rows` are the candidates that no other beats, best first."""

    question: Question
    players: Sequence[Player]
    sweep: Sweep
    effective: int | None
    today: Candidate
    todays_faults: frozenset[str]
    rows: Sequence[Candidate]
    passed: int
    rejected: Counter[frozenset[str]]
    interrupted: bool

    @property
    def tried(self) -> int:
        return self.passed + self.rejected.total()

    @property
    def culprit(self) -> str | None:
        return blame(self.rejected) if self.rejected and not self.rows else None

    def json_keys(self) -> dict[str, object]:
        return self.question.json_keys() | {
            "t": self.question.now,
            "effective": self.effective,
            "players": [player.name for player in self.players],
            "tried": self.tried,
            "passed": self.passed,
            "rejected": dict(self.stopped_by()),
            "blame": self.culprit,
            "today": self.row_keys(0, self.today),
            "rows": [self.row_keys(number, row) for number, row in enumerate(self.rows, 1)],
            "interrupted": self.interrupted,
        }

    def row_keys(self, number: int, row: Candidate) -> dict[str, object]:
        tuning = row.tuning
        return {
            "row": number,
            "dock_window": tuning.dock_window,
            "gap": tuning.gap,
            "sockets": tuning.sockets,
            "deck_size": len(tuning.pool),
            "origin": row.origin,
            "takes_effect": row.takes_effect,
            "worst_share": row.worst_share,
            "worst_case": tuning.worst_case,
            "distance": row.distance,
            "empty_share": row.empty_share,
            "total": row.total if self.players else None,
            "caught": row.caught,
        }

    def stopped_by(self) -> list[tuple[str, int]]:
        counts: Counter[str] = Counter()
        for constraints, count in self.rejected.items():
            counts.update(dict.fromkeys(sorted(constraints), count))
        return counts.most_common()

    def config(self, pick: SupportsIndex = 1) -> str:
        """The world's own text, retuned as a row says. Rows count from 1."""
        if not 1 <= (row := as_count("pick", pick)) <= len(self.rows):
            help = f"Pick one from 1 to {len(self.rows)}." if self.rows else "No candidate passed."
            raise QuestionError(f"There is no row {row}.", help, "pick")
        world, chosen = self.question.world, self.rows[row - 1]
        knobs = changed_knobs(self.today.tuning, chosen.tuning, world.units)
        if self.effective is None:
            text = retuned(world, knobs, chosen.origin)
        else:
            text = with_change(world, self.effective, knobs) if knobs else world.text
        return loads(text, f"row {row}").text  # never give what would be rejected


def tune(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    window: Values | None = None,
    gap: Values | None = None,
    sockets: Values | None = None,
    deck: Values | None = None,
    origin_hour: Values | None = None,
    players: Players | None = None,
    span: Duration = "84d",
    min_visit: Duration = "30m",
    effective: Time | None = None,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Tuned:
    """Which tunings pass the linter and the targets, and suit the players best.

    Each knob takes one value, a collection, or text such as "24h..60h:4h"; together they make at
    most 1,000,000 candidates. With `effective`, each is a change made then. Raises
    `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> tuned = tide.tune(tide.preset("mvp"), at="2027-01-04", window="40h..44h:4h", sockets=1)
    >>> tuned.rows[0].tuning.worst_case <= tuned.today.tuning.worst_case
    True
    """
    question = ask(world, seed, at, when, samples=True)
    world, everyone = question.world, question.players(players)
    change_at = _change_time(question, effective)
    if change_at is not None and origin_hour is not None:
        message = "A change cannot move a live world's origin."
        raise QuestionError(message, "Leave out `origin_hour=`.")
    sweep = default_sweep(world, world.periods[-1].tuning, bool(everyone) and change_at is None)
    sweep = _narrow(
        sweep, question, window=window, gap=gap, sockets=sockets, deck=deck, origin_hour=origin_hour
    )
    tuner = Tuner(
        world,
        everyone,
        start=question.asked,
        length=question.duration("span", span),
        min_visit=question.duration("min_visit", min_visit, least=0) if everyone else 0,
        effective=change_at,
    )

    today = tuner.score_today()
    passed: list[Candidate] = []
    rejected: Counter[frozenset[str]] = Counter()
    with LongWork(sweep.size, progress) as work:
        for result in tuner.sweep(sweep):
            if isinstance(result, Candidate):
                passed.append(result)
                work.advance()
            else:
                rejected[result.constraints] += result.count
                work.advance(result.count)
    return work.finish(
        Tuned(
            question,
            players=everyone,
            sweep=sweep,
            effective=change_at,
            today=today,
            todays_faults=tuner.broken_by(today.tuning),
            rows=undominated(passed),
            passed=len(passed),
            rejected=rejected,
            interrupted=work.was_stopped,
        )
    )


def _change_time(question: Question, effective: Time | None) -> int | None:
    """A world that already has changes is live, and can only be retuned by one more."""
    changes = question.world.changes
    earliest = max([question.now, *(change.at for change in changes)]) + 1
    if effective is None:
        return earliest if changes else None
    at = question.time("effective", effective)
    if at < earliest:
        raise QuestionError(
            "`effective=` must be later than now, and than every change in the config.",
            f"Use {question.clock.option(earliest)} or later, leaving time to reach players.",
        )
    return at


def _narrow(sweep: Sweep, question: Question, **asked: Values | None) -> Sweep:
    world = question.world
    step = default_step(world, world.periods[-1].tuning)
    for name, keyword, read, stride in (
        ("windows", "window", partial(question.duration, "window"), step),
        ("gaps", "gap", partial(question.duration, "gap"), step),
        ("sockets", "sockets", whole_number(1, MOST_SOCKETS), 1),
        ("decks", "deck", whole_number(1, MOST_LANDS), 1),
        ("origins", "origin_hour", whole_number(0, 23), 1),
    ):
        if (given := asked[keyword]) is not None:
            with reading(keyword):
                values = read_values(given, read, stride, MOST_CANDIDATES)
            if name == "origins":
                question.need_wall_clock("Origins")
                values = [origin_at_hour(world, hour) for hour in values]
            sweep = replace(sweep, **{name: values})
    if sweep.size > MOST_CANDIDATES:
        raise QuestionError(
            f"That is {sweep.size:,} candidates, and the limit is {MOST_CANDIDATES:,}.",
            "Narrow a range, or give it a larger step.",
        )
    return sweep
