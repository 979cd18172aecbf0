"""Read a table key by key, gathering every problem instead of stopping at the first."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeVar

from tide.source.findings import (
    BAD_VALUE,
    MISSING_KEY,
    OVER_LIMIT,
    UNKNOWN_KEY,
    KeyPath,
    Problem,
    Rule,
    key_name,
)
from tide.source.values import BadValue, closest, quoted, visible

T = TypeVar("T")

# Guessing at a slip is slow, and a file with this many has some other trouble.
_MOST_GUESSES = 100


class Section:
    """A table of a config, read key by key.

    `unusable` names the keys whose value is bad, so that later checks can stand aside.
    """

    def __init__(self, data: Mapping[str, Any], path: KeyPath, problems: list[Problem]) -> None:
        self.data = data
        self.path = path
        self.problems = problems
        self.unusable: set[str] = set()

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def report(self, rule: Rule, key: str, message: str, help: str, on_key: bool = False) -> None:
        self.unusable.add(key)
        self.problems.append(rule.at((*self.path, key), message, help, on_key=on_key))

    def warn(self, rule: Rule, key: str, message: str, help: str) -> None:
        """Unlike `report`, this leaves the value usable."""
        self.problems.append(rule.at((*self.path, key), message, help))

    def allow(
        self,
        keys: Collection[str],
        spellings: Mapping[str, str] | None = None,
        homes: Mapping[str, str] | None = None,
    ) -> None:
        """Report any other key. `spellings` maps other names to ours; `homes` places strays."""
        for key in self.data:
            if key in keys or key in self.unusable:
                continue
            guess = (spellings or {}).get(key.casefold().replace("_", "").replace("-", ""))
            home = (homes or {}).get(key)
            if guess not in keys:
                patient = not home and len(self.problems) < _MOST_GUESSES
                guess = closest(key, keys) if patient else None
            if guess:
                help = f"Did you mean {quoted(guess)}?"
                if guess not in self.data:
                    self.unusable.add(guess)
            elif home:
                help = f"Move it {home}."
            elif len(keys) <= 20:
                help = f"Remove it. The keys here are {', '.join(keys)}."
            else:
                help = "Remove it, or check its spelling."
            message = f"{self._name} has no key {quoted(key)}."
            self.report(UNKNOWN_KEY, key, message, help, on_key=True)

    def require(self, key: str, example: str) -> None:
        if key not in self.data and key not in self.unusable:
            message = f"{self._name} needs {quoted(key)}."
            self.report(MISSING_KEY, key, message, f"Add a line such as: {key} = {example}")

    def get(self, key: str, read: Callable[[Any], T], default: T) -> T:
        """A key's value, or the default if it is left out or bad."""
        if key not in self.data:
            return default
        try:
            return read(self.data[key])
        except BadValue as bad:
            self.report(bad.rule, key, f"{key}: {bad.message}", bad.help)
            return default

    def items(self, key: str, read: Callable[[Any], T], limit: int | None = None) -> list[T]:
        """The good items of a list. A bad one is reported where it stands."""
        values = self.data.get(key, [])
        if not isinstance(values, list):
            message = f"{key}: Found {quoted(values)} where a list should be."
            help = f'Use brackets, and quote each item: {key} = ["first", "second"]'
            self.report(BAD_VALUE, key, message, help)
            return []
        if self._over(key, len(values), limit):
            return []
        good = []
        for place, value in enumerate(values):
            try:
                good.append(read(value))
            except BadValue as bad:
                self.unusable.add(key)
                where = (*self.path, key, place)
                self.problems.append(bad.rule.at(where, f"{key}: {bad.message}", bad.help))
        return good

    def table(self, key: str) -> "Section":
        """A table within this one; an empty one if it is left out or bad."""
        value = self.data.get(key, {})
        if not isinstance(value, dict):
            message = f"{key}: Found {quoted(value)} where one table should be."
            help = f"Begin it with a line [{self._header(key)}], in single brackets."
            self.report(BAD_VALUE, key, message, help)
            value = {}
        return Section(value, (*self.path, key), self.problems)

    def tables(self, key: str, limit: int | None = None) -> list["Section"]:
        values = self.data.get(key, [])
        if not isinstance(values, list) or not all(isinstance(v, dict) for v in values):
            message = f"{key}: Found {quoted(values)} where a list of tables should be."
            help = f"Begin each with a line [[{self._header(key)}]], in double brackets."
            self.report(BAD_VALUE, key, message, help)
            return []
        if self._over(key, len(values), limit):
            return []
        return [Section(v, (*self.path, key, n), self.problems) for n, v in enumerate(values)]

    def _over(self, key: str, count: int, limit: int | None) -> bool:
        if limit is None or count <= limit:
            return False
        message = f"{key} has {count:,} entries, and the limit is {limit:,}."
        self.report(OVER_LIMIT, key, message, f"Remove {count - limit:,} or more.", on_key=True)
        return True

    def _header(self, key: str) -> str:
        return ".".join(part for part in (*self.path, key) if isinstance(part, str))

    @property
    def _name(self) -> str:
        if not self.path:
            return "The top of the file"
        if isinstance(self.path[-1], int):
            return key_name(self.path)
        return f"[{key_name(self.path)}]"


class Place(NamedTuple):
    """A key of a file, at which a later check may find fault."""

    problems: list[Problem]
    key: KeyPath

    def report(self, rule: Rule, message: str, help: str, *, on_key: bool = False) -> None:
        self.problems.append(rule.at(self.key, message, help, on_key=on_key))


class Fields(Section):
    """A table of a file that may be TOML or JSON, with messages that suit both."""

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
