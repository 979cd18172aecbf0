"""What a report says of its question, beyond what the library knows."""

from dataclasses import dataclass, field, fields

from tide.common.answer import Answer
from tide.config.world import World
from tide.planning.asking.question import Question


@dataclass(frozen=True, slots=True)
class Opened:
    """A world, and where it came from: `source` is the path or the preset's name.

    `settings` are the words after each --set, and `unset` is the world before them, if it passed.
    """

    world: World
    source: str
    described: str
    is_preset: bool
    settings: tuple[str, ...] = ()
    unset: World | None = None

    @property
    def arguments(self) -> list[str]:
        """How to name this world again on a command line."""
        named = ["--preset", self.source] if self.is_preset else [self.source]
        return [*named, *(word for setting in self.settings for word in ("--set", setting))]


@dataclass(frozen=True, slots=True)
class Context(Question):
    """A question, with the origin of its world."""

    opened: Opened = field(kw_only=True)

    @classmethod
    def of(cls, opened: Opened, question: Question) -> "Context":
        return cls(**{f.name: getattr(question, f.name) for f in fields(Question)}, opened=opened)

    def json(self, answer: Answer) -> dict[str, object]:
        """An answer's keys, with the one that the library cannot know."""
        return {"world": self.opened.source} | answer.json_keys()
