"""The base of every question's result."""

import json
from abc import ABC, abstractmethod
from typing import Any

JSON_FORMAT = 1


class Answer(ABC):
    __slots__ = ()

    @abstractmethod
    def json_keys(self) -> dict[str, object]:
        """Internal: the keys that follow "format". A long list is an iterator, to be streamed."""

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON, less its file paths, as plain dicts and lists."""
        plain: dict[str, Any] = json.loads(json.dumps(self.json_keys(), default=list))
        return {"format": JSON_FORMAT} | plain
