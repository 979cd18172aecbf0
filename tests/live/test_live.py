import runpy
import typing

import pytest

from tests.worlds import DAY, EXAMPLES, MVP, NEW_YEAR, ROOT, TIER1, C, W, lands, world
from tide import live
from tide.live import DiffKey, Eviction, Visit

SCHEDULE = MVP.schedule(42)
ORE = DiffKey(epoch=0, socket=0, cycle=2, node="ore")
LEAVES = 2 * C + W


@pytest.mark.parametrize(("last_known", "now", "t"), [(None, 5, 5), (3, 5, 5), (900, 5, 900)])
def test_ac32_time_never_goes_back(last_known, now, t):
    assert live.host_time(last_known, now) == t


def test_ac50b_visual_time_does_not_run_ahead():
    assert [live.visual_time(100, elapsed) for elapsed in (0, 0.99, 2.5, -1)] == [
        100,
        100,
        102,
        100,
    ]


def test_ac22_the_last_second_counts_and_the_next_does_not():
    legal = [live.can_harvest(SCHEDULE, ORE, t) for t in (2 * C - 1, 2 * C, LEAVES - 1, LEAVES)]
    assert legal == [False, True, True, False]


def test_ac22b_a_harvest_begun_in_time_fails_if_it_completes_late():
    assert live.can_harvest(SCHEDULE, ORE, LEAVES - 5)
    assert not live.can_harvest(SCHEDULE, ORE, LEAVES + 5)
    assert not live.can_harvest(SCHEDULE, ORE, 3 * C)  # another land is docked by then


def test_ac29_a_live_diff_survives_a_save():
    diffs = {ORE: {"left": 3}, ORE._replace(node=7): "潮"}
    assert live.reconcile(SCHEDULE, live.load_diffs(live.dump_diffs(diffs)), LEAVES - 1) == diffs


def test_ac30_an_ended_dockings_diff_is_dropped():
    assert live.reconcile(SCHEDULE, {ORE: 1}, LEAVES) == {}


def test_ac31_a_stale_diff_never_matches_the_lands_return():
    land = SCHEDULE.docked_lands(2 * C)[0].land
    back = next(d for d in SCHEDULE.dockings(3 * C) if d.land == land)
    assert live.reconcile(SCHEDULE, {ORE: 1}, back.start) == {}


def test_ac35_a_new_socket_count_starts_afresh():
    at = 2 * C + 100
    schedule = world(changes=[{"at": at, "sockets": 4, "pool": lands(8)}]).schedule(33)
    dockings = [d for d in schedule.dockings(at, at + C) if d.index >= 0]
    assert [(d.epoch, d.index, d.socket, d.start - at) for d in dockings] == [
        (1, 0, 1, 0),
        (1, 1, 3, 64_800),
        (1, 2, 0, 129_600),
        (1, 3, 2, 194_400),
    ]
    assert live.reconcile(schedule, {ORE: 1}, at - 1) == {ORE: 1}
    assert live.reconcile(schedule, {ORE: 1}, at) == {}


def test_ac35b_the_epoch_keeps_equal_numbers_apart():
    schedule = world(8, sockets=2, changes=[{"at": 50 * C, "sockets": 4}]).schedule(33)
    old, new = DiffKey(0, 1, 40, "ore"), DiffKey(1, 1, 40, "ore")
    assert live.reconcile(schedule, {old: 1, new: 2}, 90 * C) == {new: 2}


def test_saved_diffs_of_format_1_open():
    saved = (ROOT / "tests/data/saved-diffs-1.json").read_bytes()
    assert live.load_diffs(saved) == {
        DiffKey(0, 2, -1, "ore-7"): {"left": 3},
        DiffKey(1, 0, 40, 12): 0,
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not JSON"),
        ("[]", '"format": 1'),
        ('{"format": 2}', "format 2"),
        (
            '{"format":1,"diffs":[{"epoch":0,"socket":0,"cycle":1.5,"node":"a","value":1}]}',
            "diff 1",
        ),
    ],
)
def test_bad_saves_name_the_cause(text, cause):
    with pytest.raises(live.SaveError, match=cause):
        live.load_diffs(text)


def test_ac33_lands_that_came_and_went_unseen_make_no_transition():
    then, now = SCHEDULE.docked_lands(2 * C), SCHEDULE.docked_lands(900 * C)
    assert live.transitions(then, now) == [
        ("left", then[0].land, (0, 0, 2)),
        ("docked", now[0].land, (0, 0, 900)),
    ]
    assert live.transitions(SCHEDULE.docked_lands(W), SCHEDULE.docked_lands(900 * C + W)) == []
    assert live.transitions(then, SCHEDULE.docked_lands(LEAVES - 1)) == []


@pytest.mark.parametrize(
    ("t", "login", "occasion"),
    [
        (LEAVES - 1, False, None),
        (LEAVES - 1, True, None),
        (LEAVES, False, "soft-close"),
        (LEAVES + 19, False, "soft-close"),
        (LEAVES + 20, False, "grace-ended"),
        (LEAVES + 5, True, "login"),
        (3 * C, True, "login"),
    ],
)
def test_ac23_ac24_who_is_carried_home(t, login, occasion):
    moves = live.evictions(SCHEDULE, {"away": ORE.visit, "home": None}, t, login=login)
    assert moves == ([Eviction("away", 0, occasion)] if occasion else [])


def test_a_retired_socket_still_carries_its_players_home():
    schedule = world(8, sockets=4, changes=[{"at": DAY, "sockets": 1}]).schedule(33)
    assert live.evictions(schedule, {"p": Visit(0, 3, 0)}, DAY) == [("p", 3, "soft-close")]
    assert live.grace_ends(schedule, Visit(0, 3, 0)) == DAY + 20
    assert live.evictions(schedule, {"p": Visit(7, 9, 0)}, DAY) == [("p", 9, "grace-ended")]


def test_ac27_the_view_holds_no_time():
    hints = typing.get_type_hints(live.SocketView)
    assert [name for name, kind in hints.items() if kind is int] == ["socket"]
    assert [name for name, kind in hints.items() if kind is float] == ["amber", "violet"]
    early, late = (live.player_view(SCHEDULE.docked_lands(t)) for t in (W // 4, W // 2))
    assert early == late
    assert live.player_view(SCHEDULE.docked_lands(W)) == ((0, None, False, False, True, 0.0, 1.0),)


def test_ac47_ac50_a_late_joiner_agrees_with_the_host_at_once():
    host, t = TIER1.schedule(9), NEW_YEAR
    for _ in range(40):
        t = host.next_boundary(t)
        assert TIER1.schedule(9).docked_lands(t + 1) == host.docked_lands(t + 1)


def test_the_example_takes_a_host_and_a_client_through_a_departure(capsys):
    runpy.run_path(str(EXAMPLES / "host_and_client.py"), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "t=0 host: tin-highlands docked",
        "t=150480 client joins and sees tin-highlands, violet 0.5",
        "t=158399 host: harvest succeeds",
        "t=158400 host: tin-highlands left",
        "t=158400 host: miner goes to socket 0's deposit point (soft-close)",
        "t=158400 client sees an empty socket, violet 1.0",
        "t=158400 host: harvest is too late",
        "t=158420 host: miner goes to socket 0's deposit point (grace-ended)",
        "t=158420 client sees an empty socket, violet 0.0",
        "t=259200 host: salt-flats docked",
        "t=259200 client sees salt-flats, violet 0.0",
        'saved: {"format": 1, "diffs": []}',
        "day 32 host: the update acts on day 36",
        "day 40 host: the update acts on day 36",
    ]
