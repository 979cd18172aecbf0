"""Sweep the knobs, and keep the best trade-offs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, SupportsIndex, Unpack

from tide.common.stopping import LongWork, Progress
from tide.config.arguments import Duration, as_count, reading
from tide.config.durations import DAY
from tide.config.world import Player, World
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.asking.ranges import Values
from tide.planning.players import sessions as logs
from tide.planning.players.hours import Stretch
from tide.planning.tuning.ranking import best_trade_offs
from tide.planning.tuning.remarks import Fates, about_today, about_zero
from tide.planning.tuning.scoring import Candidate, Tuner
from tide.planning.tuning.sweep import Sweep, default_sweep, narrowed
from tide.planning.tuning.tuned import Tuned
from tide.schedule import QuestionError, Time
from tide.source.values import read_choice

if TYPE_CHECKING:
    from tide.planning.players.replay import ReplayedLog
    from tide.planning.tuning.holdout import Holdout
    from tide.planning.tuning.judging import WeeklyJudge

__all__ = ["SCORES", "Tuned", "tune"]

SCORES = ("worst", "p10", "median", "mean")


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
    sessions: logs.Sessions | None = None,
    columns: logs.Columns | None = None,
    date_order: str | None = None,
    regular: Duration = "14d",
    score: str | None = None,
    span: Duration | None = None,
    min_visit: Duration = "30m",
    effective: Time | None = None,
    top: SupportsIndex = 12,
    progress: Progress | None = None,
    reading_progress: Progress | None = None,
    **when: Unpack[When],
) -> Tuned:
    """Which tunings pass the linter and the targets, and suit the players best.

    Each knob takes one value, a collection, or text such as "24h..60h:4h"; together they make at
    most 1,000,000 candidates. With `effective`, each is a change made then. `score` is "worst" (the
    default for weekly hours, over a `span` of 84 days), "p10", "median" (the default for a log of
    play, `sessions`) or "mean". Raises `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> tuned = tide.tune(tide.preset("mvp"), at="2027-01-04", players="examples/players.toml")
    >>> round(tuned.today.score, 2), tuned.rows[0].score
    (0.43, 0.75)
    """
    logs.refuse_strays(sessions, players, columns=columns, date_order=date_order)
    has_log = sessions is not None
    if has_log:
        when = logs.needing_no_time(when, world, at)
    question = ask(world, seed, at, when, samples=True)
    world, everyone = question.world, () if has_log else question.players(players)
    has_players, shown = has_log or bool(everyone), as_count("top", top, least=1)
    if score is not None and not has_players:
        message = "There are no players to score."
        raise QuestionError(message, "Add `players=FILE` or `sessions=FILE`.", "score")
    with reading("score"):
        score = ("median" if has_log else "worst") if score is None else read_choice(score, SCORES)
    change_at = _change_time(question, effective)
    if change_at is not None and origin_hour is not None:
        message = "A change cannot move a live world's origin."
        raise QuestionError(message, "Leave out `origin_hour=`.")
    asked = {"window": window, "gap": gap, "sockets": sockets, "deck": deck}
    asked["origin_hour"] = origin_hour
    sweep = default_sweep(world, world.periods[-1].tuning, has_players and change_at is None)
    sweep = narrowed(sweep, question, asked)
    visit = question.duration("min_visit", min_visit, least=0) if has_players else 0

    replay = holdout = weekly = None
    if sessions is not None:
        logs.note_unused_span(question, span)
        replay = logs.replay(
            question,
            sessions,
            columns=columns,
            date_order=date_order,
            regular=regular,
            progress=reading_progress,
        )
        replay, holdout = _hold_out(question, replay, change_at, min_visit=visit, score=score)
    else:
        start = question.asked if change_at is None else change_at
        scored = Stretch(start, start + question.duration("span", "84d" if span is None else span))
        weekly = _weekly_judge(world, everyone, scored, sweep, visit) if everyone else None
    judge = holdout.judge if holdout else weekly.judge if weekly else None
    tuner = Tuner(world, judge=judge, score=score, effective=change_at)

    today = tuner.candidate(tuner.today, world.origin)
    passed: list[Candidate] = []
    rejected: Counter[frozenset[str]] = Counter()
    fates = Fates(question, [knob for knob, values in asked.items() if values is not None])
    checked = None
    with LongWork(sweep.size, progress) as work:
        for result in tuner.sweep(sweep):
            fates.add(result)
            if isinstance(result, Candidate):
                passed.append(result)
                work.advance()
            else:
                rejected[result.constraints] += result.count
                work.advance(result.count)
        if holdout:
            checked = holdout.check(today, passed, tuner.epochs_of, work)
    today, *rows = checked or (today, *best_trade_offs(passed))
    if holdout and not checked:
        today, *rows = (replace(row, share=None, score=None) for row in (today, *rows))

    remarks = [*about_today(today, rows[:shown], has_players), *fates.remarks(rows, has_players)]
    if (exact := holdout.picking if holdout else weekly) and rows and not rows[0].picked_score:
        remarks.insert(0, about_zero(exact.too_brief(), everyone, score, visit))
    return work.finish(
        Tuned(
            question,
            players=everyone,
            sweep=sweep,
            effective=change_at,
            score=score,
            top=shown,
            today=today,
            todays_faults=tuner.broken_by(today.tuning),
            rows=tuple(rows),
            passed=len(passed),
            rejected=tuple(rejected.items()),
            remarks=() if work.was_stopped else tuple(remarks),
            replay=replay,
            split=holdout.split if holdout else None,
            shortlisted_on=holdout.shortlisted_on if holdout else None,
            interrupted=work.was_stopped,
        )
    )


def _weekly_judge(
    world: World, players: Sequence[Player], span: Stretch, sweep: Sweep, min_visit: int
) -> "WeeklyJudge":
    from tide.planning.tuning.judging import WeeklyJudge

    longest = max(*sweep.windows, *(period.tuning.dock_window for period in world.periods))
    # A candidate's origin may lie up to a day either side of today's.
    start = max(span.start, world.origin - DAY)
    reach = Stretch(start, start + span.end - span.start + longest + 2 * DAY)
    return WeeklyJudge(players, span, reach, min_visit)


def _hold_out(
    question: Question, replay: "ReplayedLog", change_at: int | None, *, min_visit: int, score: str
) -> tuple["ReplayedLog", "Holdout"]:
    from tide.planning.tuning.holdout import Holdout

    if not replay.regulars:
        raise QuestionError(
            f"No player of this log stays {question.world.units.spell(replay.regular)} or more "
            "from first login to last logout, so there are no regulars to score.",
            'Count shorter stays, as in `regular="3d"`, or use a longer log.',
        )
    # Play that comes before a change could say nothing of it.
    if change_at is not None and replay.span.start < change_at:
        replay = replay.of(replay.log, replay.regular, origin=change_at, move_to=change_at)
    return replay, Holdout(replay, min_visit, score)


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
