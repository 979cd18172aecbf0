"""What a report says of its question, beyond what the library knows."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC
from typing import ClassVar, Generic, TypeVar

from tide.common.answer import Answer
from tide.common.wording import counted
from tide.config.world import World
from tide.planning.asking.clocks import Clock, TickClock, WallClock
from tide.planning.asking.question import Question
from tide_cli.render.blocks import Text

Result = TypeVar("Result", bound=Answer)


@dataclass(frozen=True, slots=True)
class Opened:
    """A world, and where it came from: `source` is the path or the preset's name.

    `settings` are the words after each --set, and `unset` is the world before them, if it passed.
    Where one save is picked, `shipped` is the world of all saves.
    """

    world: World
    source: str
    described: str
    is_preset: bool
    settings: tuple[str, ...] = ()
    unset: World | None = None
    shipped: World | None = None

    @property
    def arguments(self) -> list[str]:
        """How to name this world again on a command line."""
        named = ["--preset", self.source] if self.is_preset else [self.source]
        named += [word for setting in self.settings for word in ("--set", setting)]
        if save := self.world.save:
            created = WallClock(save.created, UTC).option(save.created)
            named += ["--created", created, "--late", self.world.units.spell(save.late)]
        return named


@dataclass(frozen=True, slots=True)
class Context:
    """A question, and where its world came from. The parts that most reports need are at hand."""

    opened: Opened
    question: Question

    @property
    def world(self) -> World:
        return self.question.world

    @property
    def seed(self) -> int | None:
        return self.question.seed

    @property
    def clock(self) -> Clock:
        return self.question.clock

    @property
    def now(self) -> int:
        return self.question.now

    def title(self, subject: str) -> str:
        """The title of a web page on this world."""
        return f"Tide {subject}: {self.world.name or self.opened.source}"

    def time_notes(self) -> Iterator[Text]:
        """How to read a game clock's times, for those who come to a web page cold."""
        if isinstance(self.clock, TickClock) and (ticks := self.world.units.hour) > 1:
            past = min(40, ticks - 1)
            yield Text(
                f'Days count from the landing, which is on day 1. A time such as "04h+{past}" is '
                f"{counted(past, 'tick')} past hour 4, and an hour has {ticks:,} ticks.",
                "dim",
            )


@dataclass(frozen=True)
class AnswerReport(Generic[Result]):
    """A report on one answer of the library. Its JSON is that answer's own."""

    context: Context
    result: Result

    subject: ClassVar[str] = "report"

    @property
    def title(self) -> str:
        return self.context.title(self.subject)

    @property
    def footnotes(self) -> Iterator[Text]:
        return self.context.time_notes()

    def json(self) -> dict[str, object]:
        return {"world": self.context.opened.source} | self.result.json_keys()

    def spell(self, duration: int) -> str:
        return self.context.world.units.spell(duration)

    def when(self, t: int) -> str:
        return self.context.clock.full(t)

    def label(self, land: str) -> str:
        return self.context.world.label(land)
