"""The base of every question's result."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

JSON_FORMAT = 1


class Answer(ABC):
    __slots__ = ()

    @abstractmethod
    def json_keys(self) -> dict[str, object]:
        """Internal: the keys that follow "format", with values that `as_json` takes."""

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON, less its file paths, as plain dicts and lists."""
        plain: dict[str, Any] = json.loads(json.dumps(as_json(self), default=list))
        return {"format": JSON_FORMAT} | plain


def briefly(
    lines: Iterable[str], warnings: Iterable[str] = (), *, interrupted: bool = False
) -> str:
    """What a record prints as: its answer, and then any cause to doubt it."""
    stopped = ["It was stopped early, so this is only the work done by then."] * interrupted
    doubts = (f"Warning: {warning}" for warning in dict.fromkeys(warnings))
    return "\n".join((*lines, *stopped, *doubts))


def as_json(value: Any) -> Any:
    """A value with each record in it as a dict: of its `json_keys`, or else of its named fields.

    A long list is an iterator, which is left to be streamed. Its items must be plain already.
    """
    if hasattr(value, "json_keys"):
        value = value.json_keys()
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: as_json(inner) for key, inner in value.items()}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value
