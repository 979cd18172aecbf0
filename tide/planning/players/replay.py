"""A log of play, laid on a world's time line."""

from dataclasses import dataclass, field
from functools import cached_property

from tide.config.durations import WEEK
from tide.config.times import to_datetime
from tide.config.world import World
from tide.planning.players.arrays import Flags, Integers, read_only
from tide.planning.players.hours import Stretch
from tide.planning.players.play import Play, Stays
from tide.planning.players.reading import PlayLog
from tide.planning.players.shares import Audience
from tide.planning.players.stays import LONGEST_SPAN, check_span, overlapping
from tide.schedule import QuestionError


@dataclass(frozen=True, eq=False)
class ReplayedLog:
    """A regular's first login and last logout are at least `regular` seconds apart."""

    log: PlayLog
    play: Play = field(repr=False)
    weeks_moved: int
    regular: int
    move_to: int | None

    @classmethod
    def of(cls, log: PlayLog, regular: int, *, origin: int, move_to: int | None) -> "ReplayedLog":
        play = log.play
        first, last = int(play.start.min()), int(play.end.max())
        if last - first > LONGEST_SPAN:
            message = "The log's rows lie over 100 years apart, which is past the limit."
            raise QuestionError(message, "Remove the rows whose dates are wrong.", "sessions")
        if weeks := _weeks_to_move(first, origin, move_to):
            shift = weeks * WEEK
            if not to_datetime(first + shift - WEEK) or not to_datetime(last + shift + WEEK):
                message = "A log of play needs dates in the years 1 to 9999."
                raise QuestionError(message, "Ask about those.")
            play = Play(play.player, play.start + shift, play.end + shift, play.players)
        return cls(log, play, weeks, regular, move_to)

    def lag_for(self, origin: int) -> int:
        """How much later the log would lie in a world with another origin."""
        first = self.span.start - self.weeks_moved * WEEK
        return (_weeks_to_move(first, origin, self.move_to) - self.weeks_moved) * WEEK

    @property
    def first(self) -> Integers:
        return self.play.spans.start

    @property
    def last(self) -> Integers:
        return self.play.spans.end

    @cached_property
    def is_regular(self) -> Flags:
        return read_only(self.last - self.first >= self.regular)

    @property
    def names(self) -> tuple[str, ...]:
        return self.log.names

    @property
    def players(self) -> int:
        return self.play.players

    @property
    def regulars(self) -> int:
        return int(self.is_regular.sum())

    @cached_property
    def span(self) -> Stretch:
        return Stretch(int(self.first.min()), int(self.last.max()))

    def stretches_of(self, player: int) -> list[Stretch]:
        return self.play.stretches_of(player)

    def audience(self, world: World, min_visit: int) -> Audience:
        check_span(world.epochs, self.span)
        stays = Stays(*overlapping(world.epochs, self.span), min_visit)
        return self.audience_of(stays, self.play.lasting(stays.least))

    def audience_of(self, stays: Stays, long_enough: Play) -> Audience:
        """Each player is judged from their first login to their last logout."""
        return Audience(
            total=stays.count(self.play.spans.lasting(stays.least)),
            caught=stays.count(long_enough),
            is_regular=self.is_regular,
            skipped_rows=self.log.skipped_rows,
        )

    def json_keys(self) -> dict[str, object]:
        """What was read, and how. It names no player."""
        log = self.log
        return {
            "rows": log.rows,
            "columns": dict(log.columns),
            "date_order": log.date_order,
            "zone": log.zone and str(log.zone),
            "skipped": [some._asdict() for some in log.skipped],
            "weeks_moved": self.weeks_moved,
            "regular": self.regular,
        }


def _weeks_to_move(first_login: int, origin: int, move_to: int | None) -> int:
    if move_to is None and first_login >= origin:
        return 0
    return -((first_login - (origin if move_to is None else move_to)) // WEEK)
