"""Waits across changes, against the plain reference."""

from itertools import pairwise

import pytest

from tests.worlds import DAY, HOUR, NEW_YEAR, random_case, world
from tide.planning.waits.recurrence import measure_crossings


@pytest.mark.parametrize("number", range(120))
def test_a_proved_bound_holds_for_every_wait_across_its_change(number):
    case = random_case(number, most_changes=4)
    starts = {}
    for docking in case.play(case.changes[-1]["at"] + 20_000).dockings:
        starts.setdefault(docking["land"], []).append(docking["start"])
    for crossing in measure_crossings(case.world, [case.seed]):
        shared = set(crossing.before.tuning.pool) & set(crossing.after.tuning.pool)
        waits = [
            returns - docks
            for land in shared
            for docks, returns in pairwise(starts.get(land, ()))
            if docks < crossing.after.start <= returns
        ]
        assert (crossing.longest and crossing.longest.wait) == max(waits, default=None)
        assert crossing.bound is None or all(wait <= crossing.bound for wait in waits)


@pytest.mark.parametrize(("epoch_day", "bound"), [(24, None), (60, 13 * 36 * HOUR)])
def test_an_epoch_within_a_round_of_a_change_leaves_nothing_proved(epoch_day, bound):
    changes = [
        {"at": NEW_YEAR + 19 * DAY, "dock_window": "48h", "gap": "24h"},
        {"at": NEW_YEAR + epoch_day * DAY, "sockets": 1},
    ]
    changed = world(7, origin=NEW_YEAR, sockets=2, changes=changes)
    assert [crossing.bound for crossing in measure_crossings(changed, [43])] == [bound, None]
