"""What players have changed on a land, and how long that is kept."""

import json
import operator
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from tide.schedule import Docking, Schedule
from tide.source import BadValue
from tide.source.values import read_format

FORMAT = 1

T = TypeVar("T")


class Visit(NamedTuple):
    """Names one docking for ever. The cycle may be negative."""

    epoch: int
    socket: int
    cycle: int

    def docking(self, schedule: Schedule) -> Docking | None:
        return schedule.docking_at(self.socket, self.cycle, self.epoch)


class DiffKey(NamedTuple):
    """One node of one docking. The epoch keeps apart dockings whose other numbers agree."""

    epoch: int
    socket: int
    cycle: int
    node: str | int

    @property
    def visit(self) -> Visit:
        return Visit(self.epoch, self.socket, self.cycle)


class SaveError(ValueError):
    """Saved diffs that cannot be read. The message names the cause."""


def is_docked(schedule: Schedule, visit: Visit, t: int) -> bool:
    docking = visit.docking(schedule)
    return docking is not None and docking.start <= t < docking.end


def can_harvest(schedule: Schedule, key: DiffKey, completes_at: int) -> bool:
    """Ask as a harvest completes, not as it begins. The last second counts; the next does not.

    >>> import tide
    >>> schedule = tide.preset("mvp").schedule(seed=42)
    >>> [can_harvest(schedule, DiffKey(0, 0, 0, "ore"), t) for t in (158_399, 158_400)]
    [True, False]
    """
    return is_docked(schedule, key.visit, completes_at)


def reconcile(schedule: Schedule, diffs: Mapping[DiffKey, T], t: int) -> dict[DiffKey, T]:
    """The diffs of the lands docked at t. A land that has left comes back regrown.

    >>> import tide
    >>> schedule = tide.preset("mvp").schedule(seed=42)
    >>> reconcile(schedule, {DiffKey(0, 0, 0, "ore"): 3}, 158_400)
    {}
    """
    return {key: diff for key, diff in diffs.items() if is_docked(schedule, key.visit, t)}


def dump_diffs(diffs: Mapping[DiffKey, Any]) -> str:
    """JSON text that `load_diffs` reads back. Each diff is any value that JSON can hold.

    >>> load_diffs(dump_diffs({DiffKey(0, 2, -1, "ore"): 3}))
    {DiffKey(epoch=0, socket=2, cycle=-1, node='ore'): 3}
    """
    entries = [key._asdict() | {"value": value} for key, value in diffs.items()]
    return json.dumps({"format": FORMAT, "diffs": entries}, default=operator.index)


def load_diffs(text: str | bytes) -> dict[DiffKey, Any]:
    """Read what `dump_diffs` wrote. Anything else, or a newer format, raises `SaveError`.

    >>> load_diffs('{"format": 1, "diffs": []}')
    {}
    """
    try:
        saved = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise SaveError(f"The saved diffs are not JSON: {error}") from None
    match saved:
        case {"format": 1, "diffs": list(entries)}:
            return dict(_read_entries(entries))
        case {"format": version}:
            try:
                read_format(version, FORMAT)
            except BadValue as bad:
                raise SaveError(str(bad)) from None
    raise SaveError('Saved diffs are an object with "format": 1 and a list of "diffs".')


def _read_entries(entries: list[Any]) -> Iterable[tuple[DiffKey, Any]]:
    for place, entry in enumerate(entries, 1):
        if isinstance(entry, dict) and entry.keys() >= {*DiffKey._fields, "value"}:
            key = DiffKey(*(entry[field] for field in DiffKey._fields))
            if all(type(number) is int for number in key.visit) and type(key.node) in (str, int):
                yield key, entry["value"]
                continue
        raise SaveError(
            f"Saved diff {place} needs a whole epoch, socket and cycle, a node and a value."
        )
