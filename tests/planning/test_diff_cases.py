"""Edits whose right answers can be worked out by hand."""

import pytest

import tide
from tests.worlds import DAY, EXAMPLES, HOUR, MVP, NEW_YEAR, SMALL, TIER1, lands, world

COLONY = tide.preset("colony")


def eight(*changes, **knobs):
    """Tier 1's rhythm from New Year: a land docks every 18 hours, and a round takes 6 days."""
    return world(8, changes=changes, origin=NEW_YEAR, **{"sockets": 4} | knobs)


def on(day, **knobs):
    return {"at": NEW_YEAR + int(day * DAY), **knobs}


def diff(old, new, day=2, **more):
    return tide.diff(old, new, at=NEW_YEAR + day * DAY, **more)


def kinds(result):
    return [concern.kind for concern in result.concerns]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        # A pool too small to deal, which a later change overtakes.
        (
            [on(1, pool=lands(3)), on(4, pool=lands(6))],
            [on(1, pool=["x", "y", "z"]), on(4, pool=lands(6))],
        ),
        ([on(1, gap="32h")], [on(3, gap="32h")]),
        ([], [on(1, gap="4h"), on(4, gap="28h")]),
    ],
)
def test_two_configs_of_one_schedule_do_not_differ(old, new):
    for pair in ((old, new), (new, old)):
        result = diff(*(eight(*changes) for changes in pair))
        assert (result.breaking, result.first_difference, kinds(result)) == (False, None, [])


@pytest.mark.parametrize(
    ("old", "new", "breaking"),
    [
        ([on(1, gap="32h")], [on(3, gap="32h"), on(4, sockets=2)], False),
        ([on(1, gap="32h")], [on(1, gap="32h"), on(4, gap="28h")], False),
        ([], [on(1, gap="32h"), on(4, preload_lead=5)], True),
        ([on(1, gap="32h")], [], True),
        ([on(1, gap="32h"), on(3, gap="28h")], [on(1, gap="32h")], False),
        ([], [on(2, sockets=2)], True),
        ([], [on(2.01, sockets=2)], False),
    ],
)
def test_only_a_change_dated_later_may_cut_the_round_under_way(old, new, breaking):
    assert diff(eight(*old), eight(*new), seed=5).breaking is breaking


def test_a_later_cut_does_not_hide_a_window_edited_in_place():
    window = {"dock_window": "40h", "gap": "32h", "sockets": 1}
    assert diff(eight(on(1, sockets=2), sockets=1), eight(**window), day=0, seed=5).breaking


def test_the_first_docking_altered_may_be_one_that_is_cut():
    altered = diff(eight(), eight(on(1, sockets=2)), seed=5).to_dict()["first_altered"]
    assert (altered["new"]["epoch"], altered["new"]["end"]) == (0, NEW_YEAR + DAY)


def test_a_difference_lingers_in_the_deck_after_the_pool_is_restored():
    old, new = eight(), eight(on(1, pool=lands(8)[::-1]), on(7, pool=lands(8)))
    for seed in range(6):
        decks = zip(*(each.schedule(seed).round(2).deck for each in (old, new)), strict=True)
        differing = [place for place, (was, now) in enumerate(decks) if was != now]
        if differing and differing[-1] > 2:
            assert diff(old, new, day=14, seed=seed).first_difference is not None
            return
    pytest.fail("no seed carried the difference on")


def test_two_lands_take_turns_whatever_their_order():
    turned = world(2, changes=[{"at": NEW_YEAR, "pool": lands(2)[::-1]}])
    result = diff(world(2), turned, day=30)
    assert (result.breaking, result.first_difference, kinds(result)) == (False, None, [])


def test_what_a_sample_cannot_settle_is_a_concern():
    # One docking comes before the pool is replaced, and few seeds deal the renamed land to it.
    relaunch = [{"at": 100, "sockets": 2, "pool": lands(3)}]
    old = world(40, changes=relaunch)
    openers = {old.schedule(seed).docking(0).land: seed for seed in range(200, 0, -1)}
    rare = max(openers, key=openers.get)
    new = world(
        pool=[land.upper() if land == rare else land for land in lands(40)], changes=relaunch
    )
    result = tide.diff(old, new, at=0)
    assert (result.breaking, kinds(result)) == (False, ["unproved"])
    assert tide.diff(old, new, at=0, seed=openers[rare]).breaking


def test_a_target_passed_for_a_while_is_a_concern_unless_it_was_before():
    drop = eight(on(10, pool=lands(11)), on(40, pool=lands(8)))
    result = diff(eight(), drop, seed=1)
    # 21 slots of 18 hours, from the third round's start.
    assert "From Wed 2027-01-13 00:00 UTC to" in result.concerns[0].message
    assert "15d 18h to come back, over the worst_case target of 15d" in result.concerns[0].message
    assert [p["worst_case"] // HOUR for p in result.to_dict()["periods"]] == [270, 378, 270]
    assert kinds(diff(drop, drop.with_values({"labels.land0": "Tin"}))) == []
    assert kinds(diff(eight(), drop, day=100, seed=1)) == []
    raised = drop.with_values({"targets.worst_case": "16d"})
    assert "a land is back within 15d" in diff(eight(), raised, seed=1).concerns[-1].message


def test_a_promise_that_some_seeds_break_is_a_concern():
    old, new = eight(), eight(on(10, pool=lands(10)))
    is_broken = {}
    for seed in range(1, 101):
        before, after = (new.schedule(seed).round(number).deck for number in (1, 2))
        is_broken[seed] = any(8 - p + after.index(land) > 15 for p, land in enumerate(before))
    (concern,) = diff(old, new).concerns
    assert (concern.kind, concern.share) == ("promise", sum(is_broken.values()) / 100)
    assert all(kinds(diff(old, new, seed=s)) == ["promise"] * is_broken[s] for s in range(1, 15))
    # The risk is no greater, but other seeds now run it.
    assert kinds(diff(new, eight(on(10, pool=lands(10)[::-1])))) == ["promise"]
    assert kinds(diff(new, eight(on(10, pool=lands(10)), on(90, preload_lead=5)))) == []


@pytest.mark.parametrize(
    ("hours", "is_concern"), [(39.6, True), (43.59, True), (43.6, False), (50, False)]
)
def test_a_cut_is_a_concern_until_violet_has_shown_for_the_target(hours, is_concern):
    old, new = world(6), world(6, changes=[{"at": int(hours * HOUR), "sockets": 2}])
    assert ("cut" in kinds(tide.diff(old, new, at=0, seed=1))) is is_concern


def test_a_pools_edit_is_what_was_added_removed_and_moved():
    old, new = (MVP.with_values(pool=list(pool)) for pool in ("abcdef", "bcxdfa"))
    assert diff(old, new, seed=1).to_dict()["pool_edits"] == [
        {"key": "tide.pool", "added": ["x"], "removed": ["e"], "moved": ["a"]}
    ]


def test_a_game_clock_is_compared_by_run_day():
    longer = tide.diff(COLONY, COLONY.with_values({"calendar.days_per_month": 12}))
    assert (longer.breaking, kinds(longer)) == (False, ["run", "event"])
    keys = longer.to_dict()
    assert {"name": "eclipse", "old": 6, "new": 5} in keys["run"]["events"]
    assert keys["first_difference"] == keys["run_epoch_tick"]
    threats = [{each["threats"] for each in side["landings"]} for side in keys["pacing"].values()]
    assert threats == [{6}, {5}]

    moved = tide.diff(COLONY, COLONY.with_values({"calendar.event.eclipse.offset": "5d 12h"}))
    assert (kinds(moved), moved.first_difference, moved.run.first_day) == ([], None, 4.5)
    oftener = COLONY.with_values({"calendar.event.tidal-peak.every": "4d"})
    assert kinds(tide.diff(COLONY, oftener)) == []
    rarer = COLONY.with_values({"calendar.event.eclipse.every": "20d"})
    assert kinds(tide.diff(COLONY, rarer)) == ["event", "target"]
    assert tide.diff(COLONY, COLONY.with_values({"clock.ticks_per_second": 5})).run is None


def test_a_run_that_is_over_has_no_first_difference():
    longer = COLONY.with_values({"calendar.days_per_month": 12})
    assert tide.diff(COLONY, longer, day=61).first_difference is None


@pytest.mark.parametrize(
    ("was", "every", "threats", "expected"),
    [
        ("30d", "20d", [4, 6], []),  # 2 eclipses become 3
        ("20d", "30d", [4, 6], ["event", "target"]),
        ("10d", "5d", [4, 6], ["target"]),
        ("10d", "5d", [4, 12], ["guarantee"]),
    ],
)
def test_pacing_is_a_concern_where_it_gets_worse(was, every, threats, expected):
    old = COLONY.with_values({"calendar.event.eclipse.every": was, "targets.longest_lull": "60d"})
    new = old.with_values({"calendar.event.eclipse.every": every, "targets.threats": threats})
    assert kinds(tide.diff(old, new)) == expected


@pytest.mark.parametrize(("target", "window"), [("min_window", 42), ("min_gap", 46)])
def test_a_floor_lowered_to_let_an_edit_through_is_a_guarantee_lost(target, window):
    old = eight().with_values({"targets.min_window": "44h", "targets.min_gap": "28h"})
    change = on(10, dock_window=window * HOUR, gap=(72 - window) * HOUR)
    new = old.with_values({f"change.1.{key}": value for key, value in change.items()})
    assert kinds(diff(old, new, seed=1)) == ["target"]
    lowered = diff(old, new.with_values({f"targets.{target}": "1h"}), seed=1)
    assert (kinds(lowered), lowered.to_dict()["guarantees_lost"]) == (["guarantee"], [])


def test_a_guarantee_is_lost_only_from_when_the_old_world_gave_it():
    (lost,) = diff(world(3, changes=[on(31, sockets=2)]), world(3), seed=1).concerns
    assert lost.message.startswith("From Mon 2027-02-01 00:00 UTC on, it is no longer certain")


def test_one_schedule_has_no_concern_though_its_promise_differs():
    # The restart comes before the first gap is over, so that gap is never seen.
    restart = [{"at": 50, "sockets": 2, "gap": 1000, "pool": lands(5)}]
    old, new = (world(1, changes=restart, dock_window=100, gap=gap) for gap in (40, 20))
    assert all(kinds(tide.diff(old, new, at=0, seed=seed)) == [] for seed in range(5))


def test_a_window_that_moves_no_docking_is_not_blamed_for_a_later_wait():
    drop = on(30, pool=lands(10))
    assert kinds(diff(eight(), eight(drop))) == ["promise"]
    assert kinds(diff(eight(drop), eight(on(10, dock_window="46h", gap="26h"), drop))) == []


def test_with_no_seed_a_change_may_be_past_for_a_later_landing():
    # Of 16 months, the last begins at tick 180,000.
    old = tide.loads(SMALL + '[clock]\nkind = "ticks"\n[calendar]\nmonths_per_season = 4\n')
    soon = old.run(1).epoch_tick + 1
    assert soon < 150_000
    for tick, expected in ((soon, ["unproved"]), (180_001, [])):
        new = old.with_values({"change.1.at": tick, "change.1.pool": ["c", "b", "a"]})
        assert kinds(tide.diff(old, new)) == expected
        assert kinds(tide.diff(old, new, seed=1)) == []


def test_a_landing_that_hides_an_edit_is_a_concern():
    elsewhere = COLONY.with_values({"calendar.landing": 5})
    assert kinds(tide.diff(COLONY, elsewhere, landing=3)) == ["unproved"]
    assert tide.diff(COLONY, COLONY, landing=3).to_dict()["t"] == 2 * 10 * 1200


def test_coverage_is_counted_from_when_the_rhythm_changes():
    players = EXAMPLES / "players.toml"
    new = eight(on(10, pool=lands(9)), on(200, dock_window="20h", gap="52h"))
    found = diff(eight(), new, seed=1, players=players).to_dict()["coverage"]
    assert found["from"] == new.periods[2].start
    for side, each in (("old", eight()), ("new", new)):
        expected = tide.coverage(each, players=players, at=found["from"]).to_dict()["players"]
        counts = [{"total": p["total"], "caught": p["caught"]} for p in expected]
        assert [player[side] for player in found["players"]] == counts


def test_progress_runs_to_its_end_and_misuse_is_named():
    calls = []
    diff(eight(), eight(on(10, sockets=2)), progress=lambda *call: calls.append(call))
    assert (calls, calls[0], calls[-1]) == (sorted(calls), (1, 101), (101, 101))
    with pytest.raises(tide.QuestionError, match="new"):
        diff(TIER1, "tide.toml")
    with pytest.raises(tide.QuestionError, match="game clock"):
        tide.diff(COLONY, COLONY, players=EXAMPLES / "players.toml")


def test_a_deck_that_is_slow_to_deal_gets_a_smaller_sample():
    dense = {"sockets": 64, "dock_window": "63h", "gap": "1h", "origin": NEW_YEAR}
    new = world(129, changes=[on(250, pool=lands(130))], **dense)
    keys = diff(world(129, **dense), new).to_dict()
    assert (keys["sampled"], keys["seeds"] < 100, keys["breaking"]) == (True, True, False)
    # Only a land dealt first and then last can pass the promise, which the sample does not show.
    assert keys["crossings"][0]["seeds_over_promise"] == 0
    assert [concern["kind"] for concern in keys["concerns"]] == ["promise"]


def test_a_crowd_is_summed_up_by_its_weights():
    # Lands dock at midnight UTC, so with a 10h window only the mornings catch any.
    table = '[[player]]\nname = "{}"\ntimezone = "UTC"\nplays = ["Mon-Sun {}"]\nweight = {}\n'
    evenings = "".join(table.format(n, "19:00-20:00", 1) for n in range(12))
    for weight, median in ((11, 0), (13, 1)):
        old = tide.loads(SMALL + evenings + table.format("lark", "07:00-08:00", weight))
        result = diff(old, old.with_values(dock_window="10h", gap="62h"), seed=1)
        audience = result.to_dict()["coverage"]["audience"]
        assert [side["share"]["median"] for side in audience.values()] == [1, median]
        assert result.coverage.falls is (median == 0)


def always_playing(players):
    table = '[[player]]\nname = "{}"\ntimezone = "UTC"\nplays = ["daily all day"]\n'
    return tide.loads(SMALL + "".join(map(table.format, range(players))))


def test_catching_all_of_fewer_dockings_is_no_smaller_share():
    old = always_playing(1)
    result = diff(old, old.with_values(gap="100h"), seed=1)
    (player,) = result.to_dict()["coverage"]["players"]
    assert (player["old"], player["new"]) == (
        {"total": 28, "caught": 28},
        {"total": 14, "caught": 14},
    )
    assert not result.coverage.falls


@pytest.mark.parametrize(("players", "is_summed_up"), [(12, False), (13, True)])
def test_over_a_dozen_players_are_a_crowd(players, is_summed_up):
    old = always_playing(players)
    found = diff(old, old, seed=1).to_dict()["coverage"]
    assert (found["audience"] is not None) is is_summed_up


@pytest.mark.parametrize(
    ("mark", "is_paced"), [("", False), ("threat = true", True), ('needs = "night"', True)]
)
def test_pacing_is_compared_once_an_event_is_marked(mark, is_paced):
    event = f'clock.kind = "ticks"\n[[calendar.event]]\nname = "fog"\nevery = "9d"\n{mark}'
    old = tide.loads(event)
    result = tide.diff(old, old.with_values({"calendar.event.fog.every": "8d"}), seed=1)
    assert (result.pacing is not None) is is_paced
