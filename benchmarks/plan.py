"""Plans for Tier 1, as whole processes, against a forecast."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import TIDE, TODAY, Row, best_processes

_MOST_TIMES_FORECAST = 10
_SEED = ("--seed", "42")
_DROP = ("--add", "spire,crown,wreck", "--by", "2027-03-15")
_JUNE = ("--set", "sockets=3", "--from", "2027-06-01", "--by", "2027-06-30")
_HOLIDAYS = (
    *("--docked", "tin-highlands,2027-07-04T18:00", "--docked", "salt-flats,2027-10-31T18:00"),
    *("--throughout", "kelp-forest,2027-12-25T10:00..2027-12-25T22:00"),
)
_EVERY_MONTH = tuple(
    word for month in range(4, 13) for word in ("--docked", f"tin-highlands,2027-{month:02}-15")
)
_PLANS = {
    "three new lands": (*_SEED, *_DROP),
    "three new lands, no seed": _DROP,
    "new sockets within a month": (*_SEED, *_JUNE),
    "new sockets within a month, no seed": _JUNE,
    "three pins over six months": (*_SEED, *_HOLIDAYS),
}
_MUST_EXIT_1 = ("sh", "-c", '"$@"; test $? = 1', "sh")


def measure() -> Iterator[Row]:
    world = ("--preset", "tier1", "--at", f"@{TODAY}")
    calls = {work: (*TIDE, "plan", *world, *words) for work, words in _PLANS.items()}
    refused = (*_MUST_EXIT_1, *TIDE, "plan", *world, *_SEED, *_EVERY_MONTH)
    calls["nine pins, refused with the nearest that work"] = refused
    with TemporaryDirectory() as name:
        baseline = (*TIDE, "forecast", *world, *_SEED)
        forecast, *plans = best_processes(3, Path(name), baseline, *calls.values())
    for work, taken in zip(calls, plans, strict=True):
        ratio = taken / forecast
        yield Row(
            f"`plan` on Tier 1: {work}",
            f"{ratio:.1f} times `forecast`",
            f"at most {_MOST_TIMES_FORECAST} times",
            ratio <= _MOST_TIMES_FORECAST,
        )
