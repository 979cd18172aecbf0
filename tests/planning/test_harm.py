"""Every question judges harm alike, and as a walk of the plain reference does."""

import random
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import pytest

import tide
from tests import reference
from tests.planning.test_diff import random_edit
from tests.worlds import Case, config, findings, random_case

UNTIL = 22_000
GAME_CLOCK = (
    '[clock]\nkind = "ticks"\n[calendar]\nticks_per_hour = 10\nhours_per_day = 20\n'
    "days_per_month = 2\ncontract_days = 6\n"
)
EDITS = range(150)


def text_of(case, violet, on_ticks=False):
    text = config(changes=case.changes, origin=case.origin, **case.knobs)
    if on_ticks:
        text = text.replace("[clock]\norigin = 0\n", GAME_CLOCK)
    return text + ("" if violet is None else f"[targets]\nvisible_violet = {violet}\n")


class Edit(NamedTuple):
    old: Case
    new: Case
    now: int
    violet: int | None
    on_ticks: bool

    @property
    def worlds(self):
        return [tide.loads(text_of(c, self.violet, self.on_ticks)) for c in (self.old, self.new)]

    @property
    def asked(self):
        return {"at": self.now} | ({"landing": 1} if self.on_ticks else {})


@cache
def edit_of(number):
    old, new, now = random_edit(number)
    on_ticks = old.origin == 0 and number % 2 == 0
    violet = random.Random(number).choice([None if on_ticks else 0, 2, 5, 500])
    return Edit(old, new, now, violet, on_ticks)


def dockings_of(case, seed):
    return [d for d in case._replace(seed=seed).play(UNTIL).dockings if d["start"] < UNTIL - 500]


def unwarned_stays(dockings, violet):
    for d in dockings:
        window = d["knobs"]["dock_window"]
        leaves = d["due"] + window
        shown = d["end"] - max(leaves - window // 10, d["start"])
        if d["end"] < min(leaves, UNTIL) and shown < (violet or 1):
            yield d["start"], d["end"]


def promise_of(knobs):
    size = len(knobs["pool"])
    return (size if size <= 2 else 2 * size - 1) * reference.cycle_of(knobs) // knobs["sockets"]


def waits_of(dockings):
    """(land, start) to its wait and promise. A land that leaves the pool is promised nothing."""
    kept = [
        (after["start"], set(before["knobs"]["pool"]) & set(after["knobs"]["pool"]))
        for before, after in pairwise(dockings)
        if (before["knobs"], before["epoch"]) != (after["knobs"], after["epoch"])
    ]
    waits = {}
    for land in {d["land"] for d in dockings}:
        for one, then in pairwise(d for d in dockings if d["land"] == land):
            spanned = [land in both for t, both in kept if one["start"] < t <= then["start"]]
            promise = promise_of(one["knobs"]) if any(spanned) or not spanned else UNTIL
            waits[land, one["start"]] = then["start"] - one["start"], promise
    return waits


@cache
def harm_of(number, seed):
    """The times of the edit's harmful cuts, and the lengths of its harmful waits."""
    edit = edit_of(number)
    old, new = dockings_of(edit.old, seed), dockings_of(edit.new, seed)
    cut = set(unwarned_stays(new, edit.violet)) - set(unwarned_stays(old, edit.violet))
    was = {(d["land"], d["start"]): UNTIL for d in old}
    was |= {key: wait for key, (wait, _) in waits_of(old).items()}
    waits = [
        wait
        for (land, start), (wait, promise) in waits_of(new).items()
        if start + wait > edit.now and wait > promise and wait > was.get((land, start), 0)
    ]
    return {end for _, end in cut if end > edit.now}, waits


def of_kind(kind, concerns):
    return [concern for concern in concerns if concern.kind == kind]


def told(concerns):
    return [(concern.kind, concern.message) for concern in concerns]


@pytest.mark.thorough
def test_the_edits_have_every_kind_of_case():
    harms = [harm_of(number, edit_of(number).old.seed) for number in EDITS]
    assert min(sum(bool(harm[part]) for harm in harms) for part in (0, 1)) >= 8
    assert sum(edit_of(number).on_ticks for number in EDITS) >= 10
    assert sum(len(edit_of(number).new.knobs["pool"]) == 2 for number in EDITS) >= 3


@pytest.mark.parametrize("number", EDITS)
def test_diff_raises_just_the_harm_that_the_reference_finds(number):
    edit = edit_of(number)
    cuts, waits = harm_of(number, edit.old.seed)
    diff = tide.diff(*edit.worlds, seed=edit.old.seed, **edit.asked)
    assert {stay.end for stay in diff.impact.unwarned} == cuts
    assert len(of_kind("cut", diff.concerns)) == len(cuts)
    promises = of_kind("promise", diff.concerns)
    assert bool(promises) == bool(waits)
    longest = edit.worlds[1].units.spell(max(waits, default=0))
    assert not waits or any(f"takes {longest} to" in concern.message for concern in promises)


@pytest.mark.parametrize("number", EDITS[::3])
def test_with_no_seed_a_wait_that_any_seed_has_is_a_concern(number):
    edit = edit_of(number)
    diff = tide.diff(*edit.worlds, **edit.asked)
    if any(harm_of(number, seed)[1] for seed in (1, 2, 1001, 1002, 1003)):
        assert of_kind("promise", diff.concerns)
    assert len(of_kind("cut", diff.concerns)) == len(harm_of(number, 1)[0])


@pytest.mark.parametrize("number", EDITS)
def test_validate_warns_of_just_the_cuts_that_are_harm(number):
    edit = edit_of(number)
    cuts = {end for _, end in unwarned_stays(dockings_of(edit.new, 1), edit.violet)}
    rules = [finding.rule for finding in edit.worlds[1].warnings]
    assert rules.count("change-cuts-docking") == len(cuts)


@pytest.mark.parametrize("number", EDITS[::2])
def test_no_wait_is_longer_than_recurrence_proves(number):
    edit = edit_of(number)
    proved = tide.recurrence(edit.worlds[1], seed=1, rounds=2, **edit.asked).longest_ahead
    for seed in (1, 2, 3):
        for (_, start), (wait, promise) in waits_of(dockings_of(edit.new, seed)).items():
            assert wait <= proved or promise == UNTIL or start + wait <= edit.now


@pytest.mark.parametrize("number", EDITS[::3])
def test_plan_raises_what_diff_does_of_the_same_change(number):
    edit = edit_of(number)
    world, seed = edit.worlds[0], None if number % 4 == 0 else edit.old.seed
    wish = [{"add": "fresh"}, {"set": {"sockets": 1}}, {"set": {"sockets": 2}, "add": "x,y"}]
    for plan in tide.plan(world, seed=seed, top=2, **wish[number // 3 % 3], **edit.asked).plans:
        diff = tide.diff(world, plan.world, seed=seed, **edit.asked)
        harms = [concern for concern in diff.concerns if concern.kind != "unproved"]
        assert (diff.breaking, told(plan.concerns)) == (False, told(harms))


@pytest.mark.parametrize("number", range(24))
def test_tune_raises_what_diff_does_and_offers_only_less_harm(number):
    case, seed = random_case(number), None if number % 4 == 0 else number
    world = tide.loads(case.text + "[targets]\nvisible_violet = 0\n")
    asked = {"seed": seed, "at": case.origin + 700}
    more = case.knobs["sockets"] % 4 + 1
    tuned = tide.tune(world, sockets=more, deck="9..12", effective=case.origin + 1013, **asked)
    if not tuned.rows:
        return
    diff = tide.diff(world, tide.loads(tuned.config()), **asked)
    assert told(tuned.retune.concerns) == told(diff.concerns)
    if gentler := tuned.retune.gentler:
        assert gentler.world.changes[-1].tuning == tuned.rows[0].tuning
        kinds = [concern.kind for concern in tide.diff(world, gentler.world, **asked).concerns]
        assert kinds.count("promise") <= len(of_kind("promise", diff.concerns))


@pytest.mark.parametrize("number", EDITS)
def test_the_lines_that_diff_prints_accept_its_cuts_and_waits_and_no_breaking(number):
    edit = edit_of(number)
    (old, new), asked = edit.worlds, {"seed": edit.old.seed, **edit.asked}
    before = tide.diff(old, new, **asked)
    everything = {f"change.{n + 1}.accept": "promise,cut" for n in range(len(new.changes))}
    lines = {f"change.{n + 1}.accept": toml.split("=")[1] for n, toml in before.to_accept}
    after = tide.diff(old, new.with_values(everything if before.breaking else lines), **asked)
    assert after.breaking == before.breaking
    assert not of_kind("cut", after.concerns) + of_kind("promise", after.concerns)
    assert sorted(told(after.concerns + after.accepted)) == sorted(told(before.concerns))


@pytest.mark.parametrize("number", [n for n in range(60) if random_case(n, 3).origin == 0][:16])
def test_the_odds_within_a_contract_count_the_real_dockings(number):
    case = random_case(number, most_changes=3)
    world = tide.loads(text_of(case, None, on_ticks=True))
    pool, away = case.knobs["pool"], number % 2 == 0
    pair = pool[:2] if len(pool) > 1 else None
    odds = tide.odds(
        world, at=0, wait=400, away=away, together=pair, collect=pool[-3:], seeds=30, seed=1
    )
    counts = dict.fromkeys(("wait", "together", "collect"), 0)
    for seed in range(1, 31):
        landing = reference.draw(seed, 6) % 12 * 400
        dockings = case._replace(seed=seed).play(landing + 3000).dockings
        seen = [d for d in dockings if d["end"] > landing and d["start"] < landing + 1200]
        counts["collect"] += set(pool[-3:]) <= {d["land"] for d in seen}
        counts["together"] += any(
            [one["land"], other["land"]] == pair
            and max(one["start"], other["start"]) < min(one["end"], other["end"])
            for one in seen
            for other in seen
        )
        counts["wait"] += any(
            (late := d["end" if away else "start"] + 400) < landing + 1200
            and not any(e["land"] == d["land"] and d["start"] < e["start"] <= late for e in seen)
            and d["land"] in [e for e in dockings if e["start"] <= late][-1]["knobs"]["pool"]
            for d in seen
        )
    for name, count in counts.items():
        if part := getattr(odds, name):
            assert part.within_contract.measured == pytest.approx(count / 30), name


def test_an_accept_holds_for_its_own_change_alone():
    restarts = [{"at": 1000, "sockets": 2, "accept": ["cut"]}, {"at": 900_000, "sockets": 3}]
    old, new = (tide.loads(config(8, changes=changes)) for changes in ([], restarts))
    diff = tide.diff(old, new, seed=1, at=0)
    assert [concern.owner for concern in of_kind("cut", diff.accepted)] == [0]
    assert [concern.owner for concern in of_kind("cut", diff.concerns)] == [1]
    assert [finding.key for finding in new.accepted] == ["change[1].at"]


def test_an_old_accept_hides_no_later_edit_of_the_targets():
    change = {"at": 1000, "pool": ["a", "b", "c"], "accept": ["target"]}
    old = tide.loads(config(changes=[change]))
    diff = tide.diff(old, old.with_values({"targets.worst_case": "10d"}), seed=1, at=10**7)
    assert ([concern.kind for concern in diff.concerns], diff.to_accept) == (["target"], [])


@pytest.mark.parametrize("kinds", [["breaking"], ["promises"], "cut", [1]])
def test_an_unknown_kind_is_an_error(kinds):
    found = findings(config(changes=[{"at": 1000, "gap": "27h", "accept": kinds}]))
    assert [finding.rule for finding in found if finding.severity == "error"] == ["bad-value"]
