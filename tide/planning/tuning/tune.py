"""Sweep the knobs, and keep the best trade-offs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING, SupportsIndex, Unpack

from tide.common.answer import Answer, briefly
from tide.common.arguments import as_count
from tide.common.stopping import LongWork, Progress
from tide.common.wording import Keyword, Words, counted, percent
from tide.config.arguments import Duration, reading
from tide.config.durations import DAY
from tide.config.editing import changed_knobs, edit
from tide.config.players import Player
from tide.config.times import to_datetime
from tide.config.world import World, loads
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.asking.ranges import Values
from tide.planning.dockings.hours import USUAL_VISIT, Stretch
from tide.planning.players.who import (
    USUAL_REGULAR,
    Columns,
    Sessions,
    Who,
    audience_of,
    longest_window,
)
from tide.planning.sampling.saves import TIMES_FOR_A_LOG, TIMES_FOR_HOURS, saves_to_average
from tide.planning.tuning.remarks import ValuesTried, about_today, about_zero
from tide.planning.tuning.scoring import Candidate, Tuner, best_trade_offs, blame, weekly_catch
from tide.planning.tuning.sweep import Sweep, default_sweep, narrowed
from tide.schedule import Change, QuestionError, Time
from tide.schedule.saves import Save
from tide.source.values import read_choice

if TYPE_CHECKING:
    from tide.planning.players.audience import Audience, ReplayedLog
    from tide.planning.tuning.holdout import Holdout
    from tide.planning.tuning.retune import Retune

_MOST_PRINTED = 3


@dataclass(frozen=True, slots=True)
class Tuned(Answer):
    """What `tide.tune` gives: `rows` are the candidates that no other beats, best first.

    `shown` are the `top` ones. `remarks` say why rows tie at zero, a row is today's, or a value
    asked for is in no row. With a log (`replay`), rows are picked on the play before `split`, and
    scored on the rest; `shortlisted_on` is the size of the sample of regulars that narrowed them
    down, if one did. `span` is what the players were judged over. With `effective`, `retune` says
    what the change does that the row `pick` would write.
    """

    question: Question = field(repr=False)
    players: tuple[Player, ...] = field(repr=False)
    sweep: Sweep
    effective: int | None
    score: str
    top: int
    today: Candidate
    todays_faults: frozenset[str]
    rows: tuple[Candidate, ...]
    passed: int
    rejected: tuple[tuple[frozenset[str], int], ...]
    remarks: tuple[str, ...]
    replay: "ReplayedLog | None"
    split: int | None
    shortlisted_on: int | None
    interrupted: bool
    span: Stretch | None = None
    retune: "Retune | None" = None
    pick: int = 1

    def __repr__(self) -> str:
        return briefly(self._lines(), self.question.notes, interrupted=self.interrupted)

    def _lines(self) -> Iterator[str]:
        blamed = f", and {self.culprit} is most to blame" if self.culprit else ""
        yield f"{self.passed:,} of {counted(self.tried, 'candidate')} passed{blamed}."
        yield f"Today: {self._line(self.today)}"
        for number, row in enumerate(self.shown[:_MOST_PRINTED], 1):
            yield f"Row {number}: {self._line(row)}"
        if retune := self.retune:
            yield from (f"Row {retune.row}'s change: {each.message}" for each in retune.concerns)

    def _line(self, row: Candidate) -> str:
        tuning, spell = row.tuning, self.question.world.units.spell
        told = (
            f"window {spell(tuning.dock_window)}, gap {spell(tuning.gap)}, "
            f"{counted(tuning.sockets, 'socket')}, {counted(len(tuning.pool), 'land')}"
        )
        if row.origin != self.today.origin:
            told += f", origin {self.question.clock.full(row.origin)}"
        told += f"; longest wait {spell(tuning.longest_wait)}"
        if row.score is not None:
            told += f"; {self.score} share {percent(row.score)}"
        if row.luck:
            told += f" ({percent(row.luck.score_without)} without luck)"
        if self.gain(row) and self.is_within_noise(row):
            told += ", within the noise"
        return told

    @property
    def shown(self) -> tuple[Candidate, ...]:
        return self.rows[: self.top]

    @property
    def tried(self) -> int:
        return self.passed + sum(count for _, count in self.rejected)

    @property
    def culprit(self) -> str | None:
        return blame(dict(self.rejected)) if self.rejected and not self.rows else None

    def gain(self, row: Candidate) -> float | None:
        """A row's score less today's."""
        if row.score is None or self.today.score is None:
            return None
        return row.score - self.today.score

    def is_within_noise(self, row: Candidate) -> bool | None:
        """Whether a row's gain or loss may be luck. None with no log: weekly hours have no luck."""
        if self.replay is None:
            return None
        gain = self.gain(row)
        return gain is None or row.noise is None or abs(gain) <= row.noise

    def is_surely_better(self, row: Candidate) -> bool:
        return (self.gain(row) or 0) > 0 and not self.is_within_noise(row)

    def json_keys(self) -> dict[str, object]:
        replay = self.replay
        return self.question.json_keys() | {
            "t": self.question.now,
            "effective": self.effective,
            "players": [player.name for player in self.players],
            "score": self.score,
            "log": replay
            and replay.json_keys() | {"split": self.split, "shortlisted_on": self.shortlisted_on},
            "audience": replay and replay.audience_keys(self.today.share),
            "tried": self.tried,
            "passed": self.passed,
            "rejected": dict(self.stopped_by()),
            "blame": self.culprit,
            "today": self.row_keys(0, self.today),
            "rows": [self.row_keys(number, row) for number, row in enumerate(self.rows, 1)],
            "from": self.span and self.span.start,
            "to": self.span and self.span.end,
            "change": self.retune,
            "remarks": self.remarks,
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
            "total": row.total,
            "caught": row.caught,
            "share": row.share,
            "score": row.score,
            "picked_score": row.picked_score,
            "gain": self.gain(row),
            "noise": row.noise,
            "within_noise": self.is_within_noise(row),
            "worst_save": row.worst_save,
            "score_without_luck": row.luck and row.luck.score_without,
            "luck": row.luck,
        }

    def stopped_by(self) -> list[tuple[str, int]]:
        counts: Counter[str] = Counter()
        for constraints, count in self.rejected:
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
            config = world.config_data()
            config["tide"].update(knobs)
            if (origin := chosen.origin) != world.origin:
                config.setdefault("clock", {})["origin"] = to_datetime(origin) or origin
            text = edit(world.text, config)
        else:
            text = world.text_with_change(self.effective, knobs) if knobs else world.text
        return loads(text, f"row {row}").text  # never give what would be rejected


SCORES = ("worst", "p10", "median", "mean")


@dataclass(frozen=True, slots=True)
class _Asked:
    """The keywords, read and checked. `knobs` are those whose values were given."""

    question: Question
    sweep: Sweep
    knobs: list[str]
    effective: int | None
    audience: "Audience | None"
    score: str
    top: int
    pick: int


def tune(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    window: Values | None = None,
    gap: Values | None = None,
    cycle: Values | None = None,
    sockets: Values | None = None,
    deck: Values | None = None,
    origin_hour: Values | None = None,
    players: Players | None = None,
    sessions: Sessions | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    bridge: Duration | None = None,
    regular: Duration = USUAL_REGULAR,
    score: str | None = None,
    span: Duration | None = None,
    min_visit: Duration = USUAL_VISIT,
    effective: Time | None = None,
    top: SupportsIndex = 12,
    pick: SupportsIndex = 1,
    progress: Progress | None = None,
    reading_progress: Progress | None = None,
    **when: Unpack[When],
) -> Tuned:
    """Which tunings pass the linter and the targets, and suit the players best.

    Each knob takes one value, a collection, or text such as "24h..60h:4h"; together they make at
    most 1,000,000 candidates. With `cycle`, the gap makes up the rest of it; or the window does, if
    gaps are given. With `effective`, each is a change made then, and that of the row `pick` is
    judged for harm. `score` is "worst" (the default for weekly hours, over a `span` of 84 days),
    "p10", "median" (the default for a log of play, `sessions`) or "mean". Raises `QuestionError` if
    it is asked wrongly.

    >>> import tide
    >>> tuned = tide.tune(tide.preset("mvp"), at="2027-01-04", players="examples/players.toml")
    >>> round(tuned.today.score, 2), tuned.rows[0].score
    (0.43, 0.75)
    """
    who = Who(players, sessions, columns, date_order, regular, min_visit, span, bridge=bridge)
    question = ask(world, seed, at, who.with_own_dates(when, world, at), samples=True)
    world, shown, picked = question.world, as_count("top", top, least=1), as_count("pick", pick)
    if sessions is None:
        who = replace(who, players=question.players(players) or None)
    has_players = sessions is not None or who.players is not None
    score = _read_score(score, has_players=has_players, has_log=sessions is not None)
    change_at = _change_time(question, effective)
    if change_at is not None and origin_hour is not None:
        help = Words("Leave out ", Keyword("origin_hour"), ".")
        raise QuestionError("A change cannot move a live world's origin.", help)
    has_one_origin = not (world.saves and world.saves.own_origin)
    if origin_hour is not None and not has_one_origin:
        help = Words("Leave out ", Keyword("origin_hour"), ".")
        raise QuestionError("Under this [saves], each save has an origin of its own.", help)
    given = {"window": window, "gap": gap, "cycle": cycle, "sockets": sockets, "deck": deck}
    given["origin_hour"] = origin_hour
    moves_origin = has_players and change_at is None and has_one_origin
    sweep = default_sweep(world, world.periods[-1].tuning, moves_origin)
    sweep = narrowed(sweep, question, given)
    knobs = [knob for knob, values in given.items() if values is not None]
    audience = _audience(question, who, sweep, change_at, reading_progress) if has_players else None
    asked = _Asked(question, sweep, knobs, change_at, audience, score, shown, picked)
    return _try_all(asked, progress)


def _try_all(asked: _Asked, progress: Progress | None) -> Tuned:
    question, audience = asked.question, asked.audience
    holdout = _hold_out(asked)
    judge = holdout.judge if holdout else partial(weekly_catch, audience) if audience else None
    saves_for = cache(partial(_saves_to_average, asked))
    tuner = Tuner(
        question.world,
        judge=judge,
        score=asked.score,
        effective=asked.effective,
        saves_for=saves_for,
    )
    today = tuner.candidate(tuner.today, question.world.origin)
    passed: list[Candidate] = []
    rejected: Counter[frozenset[str]] = Counter()
    values = ValuesTried(question, asked.knobs)
    checked = None
    with LongWork(asked.sweep.size, progress) as work:
        for result in tuner.sweep(asked.sweep):
            values.add(result)
            if isinstance(result, Candidate):
                passed.append(result)
                work.advance()
            else:
                rejected[result.constraints] += result.count
                work.advance(result.count)
        if holdout:
            checked = holdout.check(today, passed, tuner.tides_of, work)
    today, *rows = checked or (today, *best_trade_offs(passed))
    if audience and not work.was_stopped:
        rows = list(_with_luck(asked, audience, holdout, tuner, today=today, rows=rows))
    if holdout and not checked:
        today, *rows = (replace(row, share=None, score=None) for row in (today, *rows))

    has_players = audience is not None
    remarks = [
        *about_today(today, rows[: asked.top], has_players),
        *values.remarks(rows, has_players),
    ]
    if audience and rows and not rows[0].picked_score:
        too_brief = (holdout.picking if holdout else audience).too_brief()
        remarks.insert(0, about_zero(too_brief, audience.weekly, asked.score, audience.min_visit))
    tuned = Tuned(
        question,
        players=audience.weekly if audience else (),
        sweep=asked.sweep,
        effective=asked.effective,
        score=asked.score,
        top=asked.top,
        today=today,
        todays_faults=tuner.broken_by(today.tuning),
        rows=tuple(rows),
        passed=len(passed),
        rejected=tuple(rejected.items()),
        remarks=() if work.was_stopped else tuple(remarks),
        replay=holdout.replay if holdout else None,
        split=holdout.split if holdout else None,
        shortlisted_on=holdout.shortlisted_on if holdout else None,
        interrupted=work.was_stopped,
        span=holdout.later if holdout else audience.span if audience else None,
        pick=asked.pick,
    )
    return work.finish(tuned if work.was_stopped else _with_retune(tuned, asked.pick))


def _saves_to_average(asked: _Asked, slot: int) -> list[Save]:
    world, audience = asked.question.world, asked.audience
    if audience is None:
        return []
    if asked.effective is not None:  # a change's delay spreads the saves out too
        world = replace(world, changes=(Change(asked.effective, world.periods[0].tuning),))
    count = TIMES_FOR_A_LOG if audience.replay else TIMES_FOR_HOURS
    return saves_to_average(world, audience.span.start, slot, count)


def _with_luck(
    asked: _Asked,
    audience: "Audience",
    holdout: "Holdout | None",
    tuner: Tuner,
    *,
    today: Candidate,
    rows: list[Candidate],
) -> Iterator[Candidate]:
    from tide.planning.tuning.luck import LuckFinder

    finder = LuckFinder(audience, holdout, asked.score, asked.sweep.longest_window)
    for number, row in enumerate(rows, 1):
        is_seen = number <= asked.top or number == asked.pick
        gains = (row.score or 0) > (today.score or 0)
        if is_seen and gains and row.worst_save is None:
            (epochs,) = tuner.tides_of(row.tuning, row.origin)
            yield replace(row, luck=finder.of(epochs))
        else:
            yield row


def _with_retune(tuned: Tuned, pick: int) -> Tuned:
    picked = tuned.rows[pick - 1 : pick]
    if not picked or picked[0].takes_effect is None:
        return tuned
    from tide.planning.tuning.retune import retune_of

    return replace(tuned, retune=retune_of(tuned.question, pick, loads(tuned.config(pick))))


def _read_score(score: str | None, *, has_players: bool, has_log: bool) -> str:
    if score is None:
        return "median" if has_log else "worst"
    if not has_players:
        help = Words("Add ", Keyword("players", "FILE"), " or ", Keyword("sessions", "FILE"), ".")
        raise QuestionError("There are no players to score.", help, "score")
    with reading("score"):
        return read_choice(score, SCORES)


def _audience(
    question: Question, who: Who, sweep: Sweep, change_at: int | None, progress: Progress | None
) -> "Audience | None":
    world = question.world
    longest = max(sweep.longest_window, longest_window(world, start=world.origin))
    # A candidate's origin may lie up to a day either side of today's.
    start = max(question.asked if change_at is None else change_at, world.origin - DAY)
    if world.saves:  # a save may be created up to a slot after the start
        longest += max(sweep.gaps or sweep.cycles) + longest
    return audience_of(
        question, who, start=start, usual_span="84d", overhang=longest + 2 * DAY, progress=progress
    )


def _hold_out(asked: _Asked) -> "Holdout | None":
    """The two halves of a log, if the audience is one."""
    if not (asked.audience and (replay := asked.audience.replay)):
        return None
    from tide.planning.tuning.holdout import Holdout

    if not replay.regulars:
        raise QuestionError(
            f"No player of this log stays {asked.question.world.units.spell(replay.regular)} or "
            "more from first login to last logout, so there are no regulars to score.",
            Words(
                "Count shorter stays, as in ", Keyword("regular", '"3d"'), ", or use a longer log."
            ),
        )
    # Play that comes before a change could say nothing of it.
    if (change_at := asked.effective) is not None and replay.span.start < change_at:
        replay = replay.of(replay.log, replay.regular, origin=change_at, move_to=change_at)
    return Holdout(replay, asked.audience.min_visit, asked.score)


def _change_time(question: Question, effective: Time | None) -> int | None:
    """When the retune is to be made as a change, if it is. A world with changes is live, so must
    be.
    """
    changes = question.world.changes
    earliest = max([question.now, *(change.at for change in changes)]) + 1
    if effective is None:
        return earliest if changes else None
    at = question.time("effective", effective)
    if at < earliest:
        raise QuestionError(
            Words(
                Keyword("effective"),
                " must be later than now, and than every change in the config.",
            ),
            f"Use {question.clock.option(earliest)} or later, leaving time to reach players.",
        )
    return at
