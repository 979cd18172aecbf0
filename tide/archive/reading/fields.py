"""A table of a world or a log, read with messages that suit TOML and JSON alike."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tide.archive import limits
from tide.source import BadValue, KeyPath, Problem, Rule, Section
from tide.source.findings import key_name
from tide.source.rules import BAD_VALUE, MISSING_KEY
from tide.source.values import quoted, read_integer, visible

FORMAT = 1


class Place(NamedTuple):
    """A key of a file, at which a later check may find fault."""

    problems: list[Problem]
    key: KeyPath

    def report(self, rule: Rule, message: str, help: str, *, on_key: bool = False) -> None:
        self.problems.append(rule.at(self.key, message, help, on_key=on_key))


class Fields(Section):
    def __init__(self, data: Mapping[str, Any], path: KeyPath, problems: list[Problem]) -> None:
        # JSON's null is one more way to leave a key out.
        super().__init__({k: v for k, v in data.items() if v is not None}, path, problems)

    def place(self, *key: str | int) -> Place:
        return Place(self.problems, (*self.path, *key))

    def lacks(self, key: str) -> bool:
        """Whether a key is left out, and not merely misspelt."""
        return key not in self.data and key not in self.unusable

    def need(self, *keys: str) -> None:
        if missing := [key for key in keys if self.lacks(key)]:
            self.unusable.update(missing)
            owner = visible(key_name(self.path)) or "The file"
            message = f"{owner} needs {', '.join(map(quoted, missing))}."
            help = "Add it." if len(missing) == 1 else "Add them."
            self.place().report(MISSING_KEY, message, help, on_key=True)

    def child(self, key: str, shape: str = "Write its keys between { and }.") -> "Fields | None":
        return self._fields(self.data[key], (key,), shape) if key in self.data else None

    def children(self, key: str, shape: str, limit: int) -> list["Fields"]:
        values = self.data.get(key, [])
        if not isinstance(values, list):
            message = f"{key}: Found {quoted(values)} where a list should be."
            self.report(BAD_VALUE, key, message, "Write its entries between [ and ].")
            return []
        if self._over(key, len(values), limit):
            return []
        found = (self._fields(value, (key, place), shape) for place, value in enumerate(values))
        return [fields for fields in found if fields is not None]

    def _fields(self, value: object, key: KeyPath, shape: str) -> "Fields | None":
        if isinstance(value, dict):
            return Fields(value, (*self.path, *key), self.problems)
        self.unusable.add(str(key[0]))
        found = "null" if value is None else quoted(value)
        message = f"{visible(key_name(key))}: Found {found} where a table should be."
        self.place(*key).report(BAD_VALUE, message, shape)
        return None

    def has_known_format(self) -> bool:
        """False, with a problem, if a newer tide wrote the file."""
        self.get("format", _read_format, FORMAT)
        return "format" not in self.unusable


def _read_format(value: object) -> int:
    number = read_integer(value, least=1)
    if number > FORMAT:
        raise BadValue(
            f"This file is in format {quoted(number)}, and this tide reads format {FORMAT}.",
            "Upgrade tide to read it.",
        )
    return number


def read_amount(value: object) -> int:
    return read_integer(value, 0, limits.LARGEST_NUMBER)


def read_count(value: object) -> int:
    return read_integer(value, 1, limits.LARGEST_NUMBER)


def read_flag(value: object) -> bool:
    if not isinstance(value, bool):
        message = f"Found {quoted(value)} where true or false should be."
        raise BadValue(message, "Write true or false, with no quotes.")
    return value


def read_text(value: object) -> str:
    if not isinstance(value, str):
        raise BadValue(f"Found {quoted(value)} where text should be.", "Write it in quotes.")
    return visible(" ".join(value.split()))
