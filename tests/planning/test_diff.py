"""`compare` against a walk of both whole timelines."""

import random

import pytest

import tide
from tests import reference
from tests.worlds import findings, random_case
from tide.planning.changes.compare import compare
from tide.planning.changes.remedy import Remedy

UNTIL = 30_000
PLAYED = ("epoch", "socket", "cycle", "land", "start", "end")


def edited(case, rng):
    other = random_case(rng.randrange(10**6), most_changes=2)
    knobs, changes = case.knobs, case.changes
    match rng.randrange(7):
        case 0:
            knobs = knobs | {"pool": knobs["pool"][::-1]}
        case 1:
            knobs = knobs | {"eviction_grace": 77}
        case 2:
            changes = changes[:-1]
        case 3:
            changes = [*changes[:-1], changes[-1] | {"at": changes[-1]["at"] + rng.randrange(300)}]
        case 4:
            changes = [*changes, other.knobs | {"at": changes[-1]["at"] + rng.randrange(1, 600)}]
        case 5:
            changes = [*changes[:-1], changes[-1] | {"pool": changes[-1]["pool"][::-1]}]
        case 6:
            knobs = other.knobs
    new = case._replace(knobs=knobs, changes=changes)
    return new if all(f.severity == "warning" for f in findings(new.text)) else edited(case, rng)


def is_breaking(old, new, now):
    before, after = (
        case._replace(changes=[c for c in case.changes if c["at"] <= now]).play(UNTIL).dockings
        for case in (old, new)
    )
    # The round in flight is that of the latest card to have come due.
    latest = [d for d in before if d["start"] <= now][-1]
    horizon = next(
        d["start"] for d in before if (d["epoch"], d["round"]) > (latest["epoch"], latest["round"])
    )
    old_past, new_past = (
        [[d[k] for k in PLAYED] for d in side if d["start"] < horizon] for side in (before, after)
    )
    return old_past != new_past


def first_difference(old, new, now):
    histories = [case.play(UNTIL) for case in (old, new)]
    edges = {
        d[side] for history in histories for d in history.dockings for side in ("start", "end")
    }

    def shore(history, t):
        epoch = sum(each["origin"] <= t for each in history.epochs)
        return epoch, [
            (cycle, land) for cycle, _, land, _ in reference.sockets_at(history, old.seed, t)
        ]

    times = sorted(t for t in {now, *edges} if now <= t < now + 4000)
    return next((t for t in times if shore(histories[0], t) != shore(histories[1], t)), None)


@pytest.mark.parametrize("number", range(140))
def test_the_verdict_and_first_difference_equal_a_full_walk(number):
    rng = random.Random(number)
    old = random_case(number, most_changes=3)
    new, now = edited(old, rng), old.origin + rng.randrange(1500)
    if number >= 100:  # just after a change is due, when it may not yet have taken effect
        now = max(change["at"] for change in old.changes + new.changes) + rng.randrange(20)
    result = compare(old.world, new.world, now, old.seed)
    assert result.breaking == is_breaking(old, new, now)
    soon = result.first_difference is not None and result.first_difference < now + 4000
    assert first_difference(old, new, now) == (result.first_difference if soon else None)
    if isinstance(result.remedy, Remedy) and result.remedy.before is None:
        fixed = tide.loads(f"{old.text}\n{result.remedy.block}")
        assert not compare(old.world, fixed, now, old.seed).breaking
        assert fixed.periods[-1].start == result.remedy.period.start
