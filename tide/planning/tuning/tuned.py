"""What `tide.tune` gives."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, SupportsIndex

from tide.common.answer import Answer
from tide.config.arguments import as_count
from tide.config.loading import loads
from tide.config.rewriting import with_change
from tide.config.world import Player
from tide.config.writing import changed_knobs, retuned
from tide.planning.asking.question import Question
from tide.planning.players.records import share_keys
from tide.planning.tuning.ranking import blame
from tide.planning.tuning.scoring import Candidate
from tide.planning.tuning.sweep import Sweep
from tide.schedule import QuestionError

if TYPE_CHECKING:
    from tide.planning.players.replay import ReplayedLog


@dataclass(frozen=True, slots=True)
class Tuned(Answer):
    """`rows` are the candidates that no other beats, best first; `shown` are the `top` ones.

    `remarks` say why rows tie at zero, a row is today's, or a value asked for is in no row. With a
    log (`replay`), rows are picked on the play before `split`, and scored on the rest;
    `shortlisted_on` is the size of the sample of regulars that narrowed them down, if one did.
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
            "audience": replay
            and {
                "players": replay.players,
                "regulars": replay.regulars,
                "skipped_rows": replay.log.skipped_rows,
                "share": share_keys(self.today.share),
            },
            "tried": self.tried,
            "passed": self.passed,
            "rejected": dict(self.stopped_by()),
            "blame": self.culprit,
            "today": self.row_keys(0, self.today),
            "rows": [self.row_keys(number, row) for number, row in enumerate(self.rows, 1)],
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
            "share": row.share and row.share._asdict(),
            "score": row.score,
            "picked_score": row.picked_score,
            "gain": self.gain(row),
            "noise": row.noise,
            "within_noise": self.is_within_noise(row),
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
            text = retuned(world, knobs, chosen.origin)
        else:
            text = with_change(world, self.effective, knobs) if knobs else world.text
        return loads(text, f"row {row}").text  # never give what would be rejected
