"""Saves, against the plain reference: each one's dockings, and what is claimed of them all."""

import random
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from statistics import fmean

import pytest
import tomli_w

import tide
from tests import reference
from tests.planning.test_harm import promise_of, unwarned_stays
from tests.worlds import DAY, EXAMPLES, HOUR, NEW_YEAR, TIER1, config, findings, random_case
from tide import live

UNTIL = 16_000
CASES = range(80)
PLAYERS = EXAMPLES / "players.toml"
SHIPPED = tide.load(EXAMPLES / "saves.toml")
LAUNCHED = tide.loads(SHIPPED.text.partition("[[change]]")[0])
UPGRADE = {"set": {"sockets": 4}, "add": TIER1.lands[3:]}


def text_of(case, saves, violet=5):
    tables = {"saves": saves, "targets": {"visible_violet": violet}}
    return tomli_w.dumps(tables) + config(changes=case.changes, origin=case.origin, **case.knobs)


@cache
def release_of(number):
    """A case in which some changes wait, its [saves], and its world."""
    rng = random.Random(number)
    while True:
        case = random_case(rng.randrange(10**4), most_changes=3)
        for change in case.changes:
            change["at"] += rng.choice([0, 0, 3000]) * (change is case.changes[-1])
            change |= {"starts": "next-round"} if rng.random() < 0.5 else {}
        saves = {"own_origin": rng.random() < 0.7, "install_delay": rng.choice([0, 30, 700])}
        if all(each.severity == "warning" for each in findings(text_of(case, saves))):
            return case, saves, tide.loads(text_of(case, saves))


def dockings_in(case, seed, created, arrivals):
    knobs, changes = reference.save_of(case.knobs, case.changes, created, arrivals)
    history = reference.play(seed, created, knobs, changes, UNTIL)
    return [d for d in history.dockings if d["start"] < UNTIL - 500]


@pytest.mark.parametrize("number", CASES)
def test_a_saves_dockings_are_the_references(number):
    (case, _, world), rng = release_of(number), random.Random(number)
    ats = [change["at"] for change in case.changes]
    for late in (0, rng.randrange(700)):
        created = rng.choice([case.origin, rng.choice(ats) + late, rng.randrange(1000, 3000)])
        save = world.for_save(created=created, late=late)
        expected = dockings_in(case, case.seed, created, [at + late for at in ats])
        for same in (save, tide.loads(save.text), tide.export(save).world):
            found = same.schedule(case.seed).dockings(created, UNTIL - 500)
            assert [d._asdict() for d in found] == [
                {key: d[key] for key in tide.Docking._fields} for d in expected
            ]


@pytest.mark.parametrize("number", CASES)
def test_no_save_passes_a_proved_bound_whenever_each_update_arrives(number):
    (case, saves, world), rng = release_of(number), random.Random(number)
    limits, delay = world.release.limits(), saves["install_delay"]
    most = max(each.at_most or 0 for each in limits)
    for seed in range(12):
        age = rng.randrange(case.changes[-1]["at"] + delay - case.origin)
        created = case.origin + age * saves["own_origin"]
        own = [c["at"] + rng.choice([0, delay, rng.randint(0, delay)]) for c in case.changes]
        dockings = dockings_in(case, seed, created, [min(own[n:]) for n in range(len(own))])
        assert any(each.may_cut for each in limits) or not list(unwarned_stays(dockings, 5))
        last = {}
        for before, d in pairwise([dockings[0], *dockings]):
            if before["knobs"] != d["knobs"]:
                last = {land: was for land, was in last.items() if land in d["knobs"]["pool"]}
                assert d["start"] <= max(each.in_force_by for each in limits)
            if was := last.get(d["land"]):
                wait, promise = d["start"] - was["start"], promise_of(was["knobs"])
                assert wait <= max(promise, most)
                assert wait <= promise or any(each.may_break for each in limits)
            last[d["land"]] = d


@pytest.mark.thorough
def test_the_cases_have_both_proofs_and_harm():
    kinds = {each[:2] for n in CASES for each in release_of(n)[2].release.limits()}
    assert kinds == set(product((False, True), repeat=2))


def test_a_second_restart_can_lengthen_a_wait_across_the_first():
    knobs = {"pool": list("abcd"), "sockets": 1, "dock_window": 20, "gap": 100}
    changes = [{"at": 2000, "sockets": 2}, {"at": 2170, "sockets": 1}]
    case = random_case(0)._replace(origin=0, knobs=knobs, changes=changes)
    first, _ = tide.loads(text_of(case, {"own_origin": True})).release.limits()
    waits = []
    for seed, created in product(range(40), (200, 680, 1160)):
        dockings = dockings_in(case, seed, created, [2000, 2170])
        for land in "abcd":
            starts = [d["start"] for d in dockings if d["land"] == land]
            waits += [b - a for a, b in pairwise(starts) if a < 2000 <= b]
    # Seven slots before it and three half-slots after would be the most, were there no second.
    assert 7 * 120 + 3 * 60 < max(waits) <= first.at_most


@pytest.mark.parametrize("number", range(24))
def test_the_cuts_of_one_change_are_counted_exactly(number):
    rng, case = random.Random(number), random_case(number)
    change = {"at": case.origin + rng.randrange(1, 300), "sockets": case.knobs["sockets"] % 2 + 1}
    change |= {"pool": list("abcde"), "starts": rng.choice(["at-once", "at-once", "next-round"])}
    saves = {"own_origin": number % 4 > 0, "install_delay": rng.choice([0, 9, 150])}
    case = case._replace(changes=[change])
    ages = defaultdict(int)
    for created in range(case.origin, change["at"] if saves["own_origin"] else case.origin + 1):
        for late in range(saves["install_delay"] + 1):
            ages[change["at"] + late - created] += 1

    def is_cut(age):
        history = reference.play(1, 0, case.knobs, [change | {"at": age}], age + 1)
        restart = history.effects[0]
        return any(end == restart for _, end in unwarned_stays(history.dockings, 5))

    release = tide.loads(text_of(case, saves)).release

    share = Fraction(sum(count for age, count in ages.items() if is_cut(age)), sum(ages.values()))
    assert release.first_cut_share() == share
    assert release.limits()[0].may_cut == (share > 0)


@pytest.mark.parametrize(
    ("is_tier1", "starts", "cut", "promise", "either", "longest"),
    [
        (False, "at-once", 43.6 / 72, 0.07, 0.64, 20.25),
        (False, "next-round", 0, 0, 0, 14.25),
        (True, "at-once", 1, 0.26, 1, 16.75),
        (True, "next-round", 1, 0.055, 1, 11.5),
    ],
)
def test_the_shares_are_the_designs(is_tier1, starts, cut, promise, either, longest):
    knobs = {"change.1.starts": starts, "change.1.at": "2027-12-27T00:00Z"}
    if is_tier1:
        knobs |= {"sockets": 4, "pool": TIER1.lands, "change.1.sockets": 6}
        knobs["change.1.pool"] = [*TIER1.lands, *"abcd"]
    world = SHIPPED.with_values(knobs)
    saves = tide.recurrence(world, at=NEW_YEAR, rounds=2).to_dict()["saves"]
    assert saves["cut_share"] == pytest.approx(cut, abs=1e-4)
    assert saves["promise_share"] == pytest.approx(promise, abs=0.02)
    assert saves["harmed_share"] == pytest.approx(either, abs=0.02)
    assert (saves["at_most"], saves["proved_harmless"]) == (longest * DAY, not either)

    worst = saves["worst"]
    save = world.for_save(created=worst["created"], late=worst["late"])
    found = tide.forecast(save, seed=worst["seed"], at=worst["docks"], land=worst["land"], next=2)
    docks, returns = (docking.start for docking in found)
    assert returns - docks == worst["wait"] > (longest - 0.5) * DAY


def test_diff_offers_the_next_round_and_plan_takes_it():
    hasty = SHIPPED.with_values({"change.1.starts": None})
    diff = tide.diff(LAUNCHED, hasty, at="2027-02-01")
    assert [concern.kind for concern in diff.concerns] == ["promise", "cut"]
    assert (diff.fix.toml, diff.fix.is_harmless) == ('starts = "next-round"\n', True)
    assert "harms 6" in diff.verdict

    best = tide.plan(LAUNCHED, at="2027-02-01", by="2027-04-01", **UPGRADE).plans[0]
    assert 'starts = "next-round"' in best.toml
    assert tide.diff(LAUNCHED, best.world, at="2027-02-01").status == "safe"
    rng, by = random.Random(1), NEW_YEAR + 90 * DAY
    for seed in range(60):
        save = best.world.for_save(created=rng.randrange(NEW_YEAR, best.at), late=7 * DAY)
        assert {d.land for d in save.schedule(seed).dockings(best.at, by + 1)} == set(TIER1.lands)


def test_a_deadline_that_some_save_would_miss_is_refused_with_one_that_holds():
    refusal = tide.plan(LAUNCHED, at="2027-02-01", by="2027-02-10", **UPGRADE).refusal
    (later,) = refusal.nearest
    assert tide.plan(LAUNCHED, at="2027-02-01", by=later.value, top=1, **UPGRADE).plans


def test_a_pin_holds_only_for_a_share_of_saves():
    refusal = tide.plan(LAUNCHED, at="2027-02-01", docked="salt-flats,2027-06-01T12:00").refusal
    assert refusal.kind == "every-save"
    assert refusal.share == pytest.approx(44 / 72 / 3, abs=0.03)


def test_a_plan_for_a_late_save_is_dated_as_the_config_has_it():
    save = LAUNCHED.for_save(created="2027-01-10", late="2d")
    best = tide.plan(save, seed=7, at="2027-02-01", docked="kelp-forest,2027-03-12T12:00").plans[0]
    shipped = tide.loads(LAUNCHED.text + best.toml).for_save(created="2027-01-10", late="2d")
    assert shipped.schedule(7).docked_lands("2027-03-12T12:00Z")[0].land == "kelp-forest"


def test_an_edit_is_breaking_if_it_is_in_any_save():
    # The launch-day save meets this change only on 11 March, as its next round begins.
    old = SHIPPED.with_values({"change.1.at": "2027-03-03T00:00Z"})
    new, asked = old.with_values({"change.1.pool": TIER1.lands[::-1]}), {"at": "2027-03-04"}
    assert not tide.diff(old.for_save(), new.for_save(), **asked).breaking
    diff = tide.diff(old, new, **asked)
    assert (diff.breaking, "in the save created" in diff.verdict) == (True, True)


def test_a_harm_that_was_there_is_not_the_edits():
    hasty = SHIPPED.with_values({"change.1.starts": None})
    diff = tide.diff(hasty, hasty.with_values(name="Other"), at="2027-02-01")
    assert (diff.concerns, "Change 1 can still harm some saves" in diff.verdict) == ((), True)


def test_a_change_that_merges_on_launch_day_must_stand_alone_in_other_saves():

    changes = [{"at": 1000, "pool": list("abcd")}, {"at": 2000, "pool": list("abcdefgh")}]
    text = config(8, sockets=4, changes=changes)
    errors = [f.rule for f in findings("saves.own_origin = true\n" + text) if f.severity == "error"]
    assert (findings(text), errors) == ((), ["deck-too-small"])


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ('clock.kind = "ticks"\n[saves]\n', "unknown-key"),
        (config() + "[saves]\nown_origin = 1\n", "bad-value"),
        (config() + '[saves]\ninstall_delay = "-1d"\n', "bad-value"),
        (config() + "[saves]\ninstall_delay = 7\n", "bare-duration"),
        (config(changes=[{"at": 9, "gap": "27h", "starts": "later"}]), "bad-value"),
    ],
)
def test_the_linter_knows_saves(text, rule):
    assert rule in [finding.rule for finding in findings(text)]


def test_no_save_is_older_than_the_launch_or_on_a_game_clock():
    for world, created in ((SHIPPED, "2026-12-31"), (tide.preset("colony"), 5)):
        with pytest.raises(tide.QuestionError):
            world.for_save(created=created)


def test_coverage_and_tune_average_over_creation_times():
    asked = {"at": "2027-02-10", "players": PLAYERS}
    created = range(NEW_YEAR + 600, NEW_YEAR + 3 * DAY, HOUR // 2)
    each = [tide.coverage(LAUNCHED.for_save(created=t), **asked) for t in created]
    saves = tide.coverage(LAUNCHED, **asked).saves
    for place, player in enumerate(saves.players):
        shares = [one.players[place].caught / one.total for one in each]
        assert player.share == pytest.approx(fmean(shares), abs=0.01)
        assert player.worst_share == pytest.approx(min(shares))

    tuned = tide.tune(LAUNCHED, window="44h,60h", gap="28h", sockets=1, deck=3, **asked)
    assert tuned.today.score == pytest.approx(fmean(x.audience.share.worst for x in each), abs=0.01)
    assert tuned.today.worst_save == pytest.approx(min(x.audience.share.worst for x in each))
    assert {row.origin for row in tuned.rows} == {NEW_YEAR}


def test_a_players_odds_average_over_creation_times():
    weekly = LAUNCHED.with_values(dock_window="60h", gap="24h")
    asked = {"at": "2027-02-10", "players": PLAYERS, "player": "weekender", "wait": "20d"}
    created = range(NEW_YEAR + 600, NEW_YEAR + 84 * HOUR, 2 * HOUR)
    each = [tide.odds(weekly.for_save(created=t), seeds=10, **asked).wait.chance for t in created]
    odds = tide.odds(weekly, seeds=720, **asked)
    measured = [chance.measured for chance in each if chance.measured is not None]
    assert min(measured) + 0.02 < odds.wait.chance.measured < max(measured) - 0.02
    assert odds.saves.wait_chance == pytest.approx(max(measured), abs=0.05)


@pytest.mark.parametrize("number", range(30))
def test_a_host_takes_up_each_update_when_the_reference_does(number):
    (case, _, world), rng = release_of(number), random.Random(number)
    created, installed = case.origin + rng.randrange(1000), [0]
    for count, change in enumerate(case.changes, 1):
        installed.append(max(installed[-1], change["at"] + rng.randrange(-300, 700)))
        come = case.changes[:count]
        arrivals = [max(each["at"], t) for each, t in zip(come, installed[1:], strict=True)]
        knobs, changes = reference.save_of(case.knobs, come, created, arrivals)
        history = reference.play(case.seed, created, knobs, changes, UNTIL)
        update = live.receive_update(world, case.seed, created, installed[1:])
        assert update.takes_effect == (history.effects[-1] if changes else created)
        assert [(d.land, d.start) for d in update.schedule.dockings(created, UNTIL - 500)] == [
            (d["land"], d["start"]) for d in history.dockings if d["start"] < UNTIL - 500
        ]


@pytest.mark.parametrize("installed", [[], [1, 2]])
def test_a_host_needs_one_time_for_each_change(installed):
    with pytest.raises(live.SaveError, match="Give one for each change"):
        live.receive_update(SHIPPED, 1, NEW_YEAR, installed)


def test_a_change_that_merges_into_a_slower_one_is_dealt_at_that_pace():
    eight = list("abcdefgh")
    knobs = {"pool": eight, "sockets": 4, "dock_window": 44, "gap": 28}
    changes = [{"at": 2000, "pool": [*eight, "x"]}, {"at": 2040, "sockets": 1}]
    changes[1]["starts"] = "next-round"
    case = random_case(0)._replace(origin=0, knobs=knobs, changes=changes)
    first, _ = tide.loads(text_of(case, {"own_origin": True})).release.limits()
    debuts = [
        next(d["start"] for d in dockings_in(case, n, n * 7, [2000, 2040]) if d["land"] == "x")
        for n in range(40)
    ]
    # Alone, it would wait at most a round of 144, and then deal nine cards 18 apart.
    assert 2000 + 144 + 8 * 18 < max(debuts) <= first.over_by


def test_no_change_shows_a_wait_past_its_own_bound():
    slower = {"change.2.at": "2027-03-04T00:00Z", "change.2.gap": "100h"}
    saves = tide.recurrence(SHIPPED.with_values(slower), at=NEW_YEAR, rounds=2).to_dict()["saves"]
    assert [0 < each["longest"] <= each["at_most"] for each in saves["changes"]] == [True, True]


def test_a_longer_install_delay_has_each_change_judged_afresh():
    on_time = {"saves.own_origin": False, "saves.install_delay": 0, "change.1.starts": None}
    old = SHIPPED.with_values(on_time | {"change.1.at": "2027-03-05T00:00Z"})
    new = old.with_values({"saves.install_delay": "7d"})
    assert "cut" in [each.kind for each in tide.diff(old, new, at="2027-02-01").concerns]
    assert tide.diff(new, old, at="2027-02-01").status == "safe"


@pytest.mark.parametrize("edit", [{"saves.own_origin": False}, {"saves": None}])
def test_taking_away_each_saves_own_origin_is_breaking_once_live(edit):
    new = LAUNCHED.with_values(edit)
    assert tide.diff(LAUNCHED, new, at="2027-02-10").breaking
    assert not tide.diff(LAUNCHED, new, at="2026-12-10").breaking


def test_the_linters_date_for_a_late_save_says_what_to_take_off():
    hasty = SHIPPED.with_values({"change.1.starts": None})
    (cut,) = hasty.for_save(created="2027-02-03", late="30h").warnings
    assert "take 30h off for the config" in cut.help


def test_an_edit_says_when_it_leaves_out_the_harm_that_a_change_did_already():
    text = """
        saves = { own_origin = true }
        tide.pool = ["a", "b", "c"]
        change = [{ at = 2027-05-01T00:00:00Z, sockets = 2 }]
    """
    old = tide.loads(text)
    found = tide.diff(old, old.with_values({"change.1.pool": "a,b,c,d"}), at="2027-01-01")
    (change,) = found.saves.changes
    assert (change.was_scheduled, change.cut_share) == (True, 0)
    assert "new" in found.saves.words
    assert not tide.recurrence(old, at="2027-01-01", seeds=1).saves.counts_only_new_harm
