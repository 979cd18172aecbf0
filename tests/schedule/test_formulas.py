"""F0 to F8 against the design document's worked examples."""

import ast
import locale
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

import tide
from tests import reference
from tests.worlds import DAY, MVP, NEW_YEAR, ROOT, TIER1, C, W, world
from tide import AbsentSocket, ScheduleError, stable_hash
from tide.schedule.hashing import socket_slots, variation_seed
from tide.schedule.tint import tint


def test_ac1_the_pinned_hash():
    assert stable_hash(123456789, 2, 5) == 14033465927329997495


def test_ac1b_parts_are_ordered_and_never_empty():
    assert stable_hash(7, 1, 2) != stable_hash(7, 2, 1)
    with pytest.raises(ValueError, match="at least one part"):
        stable_hash(7)


def test_a_negative_seed_is_its_twos_complement():
    assert TIER1.schedule(-1).docked_lands(0) == TIER1.schedule(2**64 - 1).docked_lands(0)


def test_ac3_the_same_question_gets_the_same_answer():
    schedule = TIER1.schedule(42)
    answers = set()
    for other in range(1000):
        answers.add(schedule.docked_lands(NEW_YEAR))
        schedule.docked_lands(other * 100_003)
    assert answers == {TIER1.schedule(42).docked_lands(NEW_YEAR)}


@pytest.mark.parametrize("folder", ["tide/schedule", "calendar/game_calendar"])
def test_ac4_the_core_has_no_randomness_clock_or_transcendental(folder):
    allowed = {
        "bisect",
        "collections",
        "dataclasses",
        "fractions",
        "functools",
        "itertools",
        "operator",
        "typing",
    }
    assert allowed <= sys.stdlib_module_names
    own = folder.removeprefix("calendar/").replace("/", ".")
    checks = [f"tide.common.{name}" for name in ("arguments", "errors", "wording")]
    checks = checks if own == "tide.schedule" else []
    shared = (ROOT / f"{module.replace('.', '/')}.py" for module in checks)
    for path in (*(ROOT / folder).glob("*.py"), *shared):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None) or node.names[0].name
                assert module.split(".")[0] in allowed or module.startswith((own, *checks)), path
            if isinstance(node, ast.Name):
                assert node.id not in ("hash", "id", "open", "print", "__import__"), path


def test_ac5_ac28_indexes_before_the_first_offset_are_floored():
    # Seed 33 has offsets 129,600, 0, 194,400 and 64,800.
    for t in (0, 1):
        states = TIER1.schedule(33).docked_lands(t)
        assert [state.cycle for state in states] == [-1, 0, -1, -1]
        assert states[0].progress == (t - 129_600 + C) / W
        assert not states[3].docked


def test_ac6_offsets_are_a_permutation():
    assert socket_slots(33, 4) == (2, 0, 3, 1)
    for seed in range(50):
        starts = [d.start for d in TIER1.schedule(seed).dockings(C, 2 * C) if d.start >= C]
        assert starts == [C + n * C // 4 for n in range(4)]
        assert sorted(socket_slots(seed, 4)) == [0, 1, 2, 3]


@pytest.mark.parametrize("sockets", [2, 3, 4, 8])
def test_ac7_some_socket_is_always_docked(sockets):
    schedule = world(9, sockets=sockets).schedule(5)
    assert all(any(s.docked for s in schedule.docked_lands(t)) for t in range(0, C, 60))


def test_ac8_the_worked_example():
    (state,) = MVP.schedule(1).docked_lands(600_000)
    assert (state.docked, state.cycle) == (True, 2)
    assert state.progress == pytest.approx(0.515, abs=1e-3)


def test_ac9_an_absent_socket_has_no_progress():
    (state,) = MVP.schedule(1).docked_lands(W + 100)
    assert isinstance(state, AbsentSocket)
    assert not hasattr(state, "progress")


def test_ac10_slots_map_to_sockets():
    dockings = [d for d in TIER1.schedule(33).dockings(0, C + 1) if d.index >= 0]
    assert [(d.socket, d.cycle) for d in dockings] == [(1, 0), (3, 0), (0, 0), (2, 0), (1, 1)]


@pytest.mark.parametrize("sockets", [2, 4, 8])
def test_ac11_no_two_dockings_start_together(sockets):
    dockings = world(9, sockets=sockets).schedule(5).dockings(NEW_YEAR, NEW_YEAR + 365 * DAY)
    assert {b.start - a.start for a, b in pairwise(dockings)} == {C // sockets}


def test_ac16_variation_seeds_repeat_and_differ():
    assert variation_seed(9, 1, 2) == variation_seed(9, 1, 2) == reference.draw(9, 1, 2, 5)
    assert variation_seed(9, 1, 2) != variation_seed(9, 1, 3)


def test_ac17_mvp_bounds():
    assert (MVP.tuning.round_length, MVP.tuning.worst_case) == (777_600, 1_296_000)


def test_ac18_tier1_bounds():
    assert (TIER1.tuning.round_length, TIER1.tuning.worst_case) == (518_400, 972_000)
    assert TIER1.tuning.best_case - W == 10 * 3600


@pytest.mark.parametrize(
    ("t", "phase"),
    [
        (W - 1, "departing"),
        (W, "casting-off"),
        (W + 19, "casting-off"),
        (W + 20, "absent"),
        (C - 601, "absent"),
        (C - 600, "approaching"),
        (C - 1, "approaching"),
        (C, "arriving"),
    ],
)
def test_ac21_a_land_exists_only_within_its_window(t, phase):
    (state,) = MVP.schedule(1).docked_lands(t)
    assert state.phase == phase
    assert state.docked == (state.land is not None) == (phase in ("departing", "arriving"))
    assert (state.violet == 1.0) == (phase == "casting-off")


def test_ac25_the_next_boundary_counts_every_socket():
    # The design document says 648,000, overlooking the socket whose offset is 194,400.
    schedule = TIER1.schedule(33)
    assert schedule.next_boundary(600_000) == 194_400 + C + W == 612_000
    assert schedule.next_boundary(612_000) == 648_000
    assert all(t < schedule.next_boundary(t) <= t + C for t in range(0, 3 * C, 1800))


def test_ac26_wake_ups_catch_each_transition_once():
    offsets = [129_600, 0, 194_400, 64_800]
    flips = [t for t in range(C + 1, 2 * C + 1) if any((t - o) % C in (0, W) for o in offsets)]
    schedule, wakes = TIER1.schedule(33), [C]
    while wakes[-1] < 2 * C:
        wakes.append(schedule.next_boundary(wakes[-1]))
    assert wakes[1:] == flips


@pytest.mark.parametrize(
    ("progress", "amber", "violet"), [(0.05, 0.5556, 0), (0.5, 0, 0), (0.9, 0, 0), (0.99, 0, 0.9)]
)
def test_tints_match_the_worked_examples(progress, amber, violet):
    assert tint(progress, 0.15, 0.25)[1:] == pytest.approx((amber, violet), abs=1e-4)


def test_fractions_of_zero_give_no_tint():
    assert {tint(p, 0.0, 0.0) for p in (0.0, 0.5, 1.0)} == {("steady", 0.0, 0.0)}


def test_ac49_threads_and_locale_change_nothing():
    times = [NEW_YEAR + n * 977_777 % 90_000_000 for n in range(300)]
    expected = [TIER1.schedule(3).docked_lands(t) for t in times]
    before = locale.setlocale(locale.LC_ALL)
    try:
        locale.setlocale(locale.LC_ALL, "C")
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(TIER1.schedule(3).docked_lands, times)) == expected
    finally:
        locale.setlocale(locale.LC_ALL, before)


@pytest.mark.parametrize(("t", "cause"), [(99, "before the world's origin"), (2**62 + 1, "2\\^62")])
def test_times_out_of_range_are_refused(t, cause):
    schedule = world(origin=100).schedule(1)
    schedule.docked_lands(2**62)
    for ask in (
        schedule.docked_lands,
        schedule.next_boundary,
        lambda t: schedule.dockings(t, t + 1),
    ):
        with pytest.raises(ScheduleError, match=cause):
            ask(t)


def test_a_schedule_needs_a_seed_and_whole_times():
    with pytest.raises(ScheduleError, match="no seed"):
        MVP.schedule()
    with pytest.raises(TypeError):
        MVP.schedule(1).docked_lands(1.5)
    with pytest.raises(ValueError, match="mvp, tier1, colony"):
        tide.preset("tier2")
