"""`tide.diff` of random edits, against a walk of both whole timelines."""

import random
from functools import cache
from typing import NamedTuple

import pytest

import tide
from tests import reference
from tests.worlds import Case, findings, random_case

UNTIL = 14_000
PLAYED = ("epoch", "socket", "cycle", "land", "start", "end")
WORST_CASE = 600
TARGETS = f"[targets]\nworst_case = {WORST_CASE}\nvisible_violet = 0\n"


def changed_once(case, rng):
    other = random_case(rng.randrange(10**6)).knobs
    knobs, (*earlier, last) = case.knobs, case.changes
    soon, later = last["at"] + rng.randrange(1, 60), last["at"] + rng.randrange(1, 600)
    before_last = earlier[-1] if earlier else knobs
    return rng.choice(
        [
            (knobs | {"pool": knobs["pool"][::-1]}, case.changes),
            (knobs | {"eviction_grace": 77}, case.changes),
            (other, case.changes),
            (knobs, earlier),
            (knobs, [*earlier, last | {"at": rng.choice([soon, later])}]),
            (knobs, [*earlier, last | {"pool": last["pool"][::-1]}]),
            (knobs, [*earlier, last, other | {"at": later}]),
            (knobs, [*earlier, last, last | {"at": later, "pool": [*last["pool"], "newcomer"]}]),
            # These are likely to merge with the last change, and so to undo or hide it.
            (knobs, [*earlier, last, before_last | {"at": soon}]),
            (knobs, [*earlier, last | {"pool": ["never"]}, last | {"at": soon}]),
            (knobs, [*earlier, last | {"gap": last["gap"] + 120}, last | {"at": soon}]),
        ]
    )


class Edit(NamedTuple):
    old: Case
    new: Case
    now: int

    def diff(self, **more):
        worlds = (tide.loads(TARGETS + case.text) for case in (self.old, self.new))
        return tide.diff(*worlds, **{"seed": self.old.seed, "at": self.now} | more)


@cache
def random_edit(number):
    rng = random.Random(number)
    old = random_case(number, most_changes=3)
    while True:
        knobs, changes = changed_once(old, rng)
        new = old._replace(knobs=knobs, changes=changes)
        if not findings(new.text):
            break
    # Just after a change is due, it may not yet have taken effect.
    due = rng.choice(old.changes + new.changes)["at"] + rng.randrange(20)
    now = rng.choice([old.origin + rng.randrange(1500), due])
    return Edit(old, new, now) if rng.random() < 0.7 else Edit(new, old, now)


def played(dockings, before, ends_by=UNTIL):
    seen = (d | {"end": min(d["end"], ends_by)} for d in dockings if d["start"] < before)
    return [[d[key] for key in PLAYED] for d in seen]


def round_ends(case, now):
    """As the game would deal it today: no change that is still to act can move it."""
    history = case.play(now)
    last = [d for d in history.dockings if d["start"] <= now][-1]
    cards_left = len(last["knobs"]["pool"]) - last["position"]
    grid = history.epochs[last["epoch"]]
    return last["due"] + cards_left * grid["cycle"] // grid["sockets"]


def is_breaking(old, new, now):
    """None where only the definition's last clause, about later changes, can tell."""
    horizon = round_ends(old, now)
    before, after = (case.play(horizon + 600).dockings for case in (old, new))
    if played(before, horizon) == played(after, horizon):
        return False
    if played(before, now + 1, now + 1) != played(after, now + 1, now + 1):
        return True
    if all(not now < change["at"] <= horizon + 600 for change in old.changes + new.changes):
        return True
    so_far = [[c for c in case.changes if c["at"] <= now] for case in (old, new)]
    return False if (old.knobs, so_far[0]) == (new.knobs, so_far[1]) else None


def first_difference(old, new, now):
    histories = [case.play(UNTIL) for case in (old, new)]
    edges = {d[side] for each in histories for d in each.dockings for side in ("start", "end")}
    edges |= {epoch["origin"] for each in histories for epoch in each.epochs}

    def shore(history, t):
        epoch = sum(each["origin"] <= t for each in history.epochs)
        sockets = reference.sockets_at(history, old.seed, t)
        return epoch, [(cycle, land) for cycle, _, land, _ in sockets]

    if played(histories[0].dockings, UNTIL - 600) == played(histories[1].dockings, UNTIL - 600):
        return None
    times = sorted(t for t in {now, *edges} if now <= t < now + 4000)
    return next((t for t in times if shore(histories[0], t) != shore(histories[1], t)), None)


def longest_wait(knobs):
    return (2 * len(knobs["pool"]) - 1) * reference.cycle_of(knobs) // knobs["sockets"]


def overlong_waits(case, now):
    """Waits past their promise, across a change to come, of lands that stay in the pool."""
    history, last, found = case.play(UNTIL), {}, set()
    for d in history.dockings:
        if (earlier := last.get(d["land"])) and d["start"] > now:
            between = [e for e in history.dockings if earlier["start"] <= e["start"] <= d["start"]]
            if (
                d["start"] - earlier["start"] > longest_wait(earlier["knobs"])
                and all(d["land"] in e["knobs"]["pool"] for e in between)
                and any(max(earlier["start"], now) < t <= d["start"] for t in history.effects)
            ):
                found.add((d["land"], earlier["start"], d["start"]))
        last[d["land"]] = d
    return found


def unwarned(case, now):
    """Violet shows for the last tenth of a whole stay."""
    return {
        (d["start"], d["end"])
        for d in case.play(UNTIL).dockings
        if now < d["end"] < UNTIL
        and d["end"] < d["due"] + d["knobs"]["dock_window"]
        and d["end"] <= d["due"] + d["knobs"]["dock_window"] - d["knobs"]["dock_window"] // 10
    }


def check_verdict(edit):
    result = edit.diff()
    assert is_breaking(*edit) in (result.breaking, None)
    parts = result.first_difference
    assert first_difference(*edit) == (parts if parts is None or parts < edit.now + 4000 else None)
    change = result.to_dict()["safe_change"]
    if change and all(each["at"] <= edit.now for each in edit.old.changes):
        fixed = tide.loads(f"{edit.old.text}\n{change['toml']}")
        assert not tide.diff(edit.old.world, fixed, seed=edit.old.seed, at=edit.now).breaking
        assert fixed.periods[-1].start == change["takes_effect"]


def check_harm(edit):
    old, new, now = edit
    result = edit.diff()
    kinds = [concern.kind for concern in result.concerns]
    ends = {end for _, end in unwarned(new, now) - unwarned(old, now)}
    assert kinds.count("cut") == len(ends)

    waits = overlong_waits(new, now)
    if waits and not overlong_waits(old, now):
        assert "promise" in kinds
    if "promise" in kinds:
        assert any(crossing["broken"] for crossing in result.to_dict()["crossings"])

    before, after = (case.play(UNTIL).dockings for case in (old, new))
    worst = [
        max(longest_wait(d["knobs"]) for d in side if d["start"] > now) for side in (before, after)
    ]
    if worst[1] > max(WORST_CASE, longest_wait(old.knobs), *map(longest_wait, old.changes)):
        assert "target" in kinds
    if max(map(longest_wait, [new.knobs, *new.changes])) <= WORST_CASE:
        assert "target" not in kinds

    debuts = {debut.land: debut.start for debut in result.debuts}
    first = {d["land"]: d["start"] for d in reversed(after) if d["start"] >= now}
    known = {land for knobs in (old.knobs, *old.changes) for land in knobs["pool"]}
    assert first.keys() - known <= debuts.keys()
    assert all(first.get(land) == start for land, start in debuts.items())


@pytest.mark.parametrize("number", range(40))
def test_the_verdict_and_the_harm_equal_a_full_walk(number):
    check_verdict(random_edit(number))
    check_harm(random_edit(number))


@pytest.mark.parametrize("number", [545, 577, 653])
def test_a_difference_that_lingers_for_over_a_cycle_is_found(number):
    """In these, the rules agree again, and so do the dockings for a cycle, but not for a round."""
    edit = random_edit(number)
    assert edit.diff().first_difference == first_difference(*edit) is not None
