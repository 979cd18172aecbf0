"""The parts of what `tide.coverage` gives. Fields are named as in the JSON."""

from typing import NamedTuple

# More players than this are a crowd, which is summed up and not listed.
LARGEST_GROUP = 12


class Shares(NamedTuple):
    """Percentiles are by nearest rank, so each is some player's own share."""

    p10: float
    median: float
    p90: float
    worst: float
    mean: float


class LivedWait(NamedTuple):
    """Dock to dock, between the dockings of one land that a player catches.

    `unfinished` is the longest time with no catch that runs into an end of the span.
    """

    land: str
    caught: int
    typical: int | None
    longest: int | None
    unfinished: int


class PlayerCoverage(NamedTuple):
    """An evening is any one stretch of play. `longest_wait` needs a seed."""

    name: str
    total: int
    caught: int
    evenings: int
    empty_evenings: int
    violets_seen: int
    longest_wait: int | None
    regular: bool
    cohort: str | None


class Group(NamedTuple):
    """Of `total` dockings, those that one catches, that all do, and that all do at once."""

    total: int
    anyone: int
    everyone: int
    together: int


class Visits(NamedTuple):
    """Everyone's stretches of play, and the shares with no land in, and under the minimum visit."""

    visits: int
    empty_share: float | None
    short_share: float | None


class CrowdWaits(NamedTuple):
    """The regulars' waits from a catch to their next of the same land, dock to dock.

    `never_twice` counts the regulars who have no such wait, for want of a second catch.
    """

    seed: str
    waits: int
    median: int | None
    p90: int | None
    longest: int | None
    past_promise_share: float | None
    never_twice: int


class Cohort(NamedTuple):
    name: str
    players: int
    regulars: int
    share: Shares | None
    empty_share: float | None
    past_promise_share: float | None


def share_keys(share: Shares | None) -> dict[str, float | None]:
    return share._asdict() if share else dict.fromkeys(Shares._fields)
