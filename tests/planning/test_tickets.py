"""Looking backward, against the plain reference."""

import random
from itertools import pairwise

import pytest

import tide
from tests.worlds import DAY, EXAMPLES, HOUR, MVP, NEW_YEAR, random_case
from tide.planning.asking.question import ask
from tide.planning.dockings.status import status_at


@pytest.mark.parametrize("number", range(40))
def test_the_last_dockings_and_their_waits(number):
    case, rng = random_case(number, most_changes=3), random.Random(number)
    world, count = case.world, rng.choice([1, 3, 200])
    now, land = case.origin + rng.randrange(6000), rng.choice([None, *world.lands])
    begun = [d for d in case.play(now).dockings if d["start"] <= now and land in (None, d["land"])]
    found = tide.forecast(world, seed=case.seed, at=now, last=count, land=land).to_dict()
    assert [(d["land"], d["start"]) for d in found["dockings"]] == [
        (d["land"], d["start"]) for d in begun[-count:]
    ]
    assert found["last"]["found"] == len(begun[-count:])
    if land:
        waits = [None, *(b["start"] - a["start"] for a, b in pairwise(begun))]
        assert [d["wait"] for d in found["dockings"]] == waits[: len(begun)][-count:]


@pytest.mark.parametrize("number", range(40))
def test_status_has_each_lands_last_leaving_and_next_docking(number):
    case = random_case(number, most_changes=3)
    now = case.origin + random.Random(number).randrange(3000)
    dockings = case.play(20_000).dockings
    for each in status_at(ask(case.world, case.seed, now, {})).to_dict()["lands"]:
        own = [d for d in dockings if d["land"] == each["land"]]
        last = next((d for d in reversed(own) if d["end"] <= now), {})
        coming = next((d["start"] for d in own if d["start"] > now), None)
        told = (each["last_end"], each["last_cut"], each["next_start"])
        assert told == (last.get("end"), last.get("cut"), coming)


def test_missed_dockings_are_marked_as_coverage_counts_them():
    asked = {"seed": 1, "at": "2027-01-04", "players": EXAMPLES / "players.toml", "span": "12w"}
    for player in tide.coverage(MVP, **asked).players:
        found = tide.forecast(MVP, player=player.name, missed=True, **asked)
        seen = [found.seen(d) for d in found if d.start >= found.start]
        counts = (len(seen), *map(sum, zip(*seen, strict=True)))
        assert counts == (player.total, player.caught, player.violets_seen)


def test_a_log_keeps_its_dates_and_marks_only_the_players_own_span(run, write):
    docks = NEW_YEAR + DAY  # the MVP's lands dock every three days from here, for 44 hours
    visits = [(docks + HOUR, 2 * HOUR), (docks + 3 * DAY + 43 * HOUR, 600), (docks + 9 * DAY, HOUR)]
    rows = "".join(f"ana,{start},{start + length}\n" for start, length in visits)
    log = write(f"player,start,end\n{rows}", "log.csv")
    asked = ("forecast", "--preset", "mvp", "--seed", 1, "--sessions", log, "--player", "ana")
    found = run(*asked, "--missed", "--at", "2027-01-15", "--last", 5, "--format", "json").json
    assert [(d["caught"], d["saw_violet"]) for d in found["dockings"]] == [
        *((True, False), (False, True), (False, False), (True, False), (None, None))
    ]
    assert len(run(*asked, "--format", "json").json["dockings"]) == 2
    assert run(*asked, "--missed").out.startswith("By the log, ana catches 2 and misses 2")
