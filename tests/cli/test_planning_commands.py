"""coverage, tune and seeds."""

from datetime import datetime
from itertools import islice, permutations
from zoneinfo import ZoneInfo

import pytest

import tide
from tests.worlds import DAY, EXAMPLES, HOUR, MVP, NEW_YEAR, SMALL, TIER1
from tide.config.times import to_seconds
from tide.planning import search, tune
from tide.planning.hours import stretches

JSON = ("--format", "json")
AT = ("--at", "2027-01-01")
GROUP = ("--players", EXAMPLES / "players.toml", *AT)
NARROW = ("--window", "36h..52h:8h", "--gap", "20h,28h", "--origin-hour", "0,15")


def player(*plays, zone="UTC", name="p"):
    return f'[[player]]\nname = "{name}"\ntimezone = "{zone}"\nplays = {list(plays)!r}\n'


def test_coverage_equals_a_count_by_the_half_hour_across_daylight_saving(run, write):
    path = write(
        SMALL
        + player("Sat 22:00-01:00", "Sun 01:00-04:00", "Tue 20:00-21:30", zone="Europe/Amsterdam")
    )
    span = ("--seed", 1, "--at", "2027-03-01", "--for", "40w", *JSON)

    def is_playing(t):
        local = datetime.fromtimestamp(t, ZoneInfo("Europe/Amsterdam"))
        day, hour = local.weekday(), local.hour + local.minute / 60
        return (
            (day == 5 and hour >= 22) or (day == 6 and hour < 4) or (day == 1 and 20 <= hour < 21.5)
        )

    forecast = run("forecast", path, *span).json
    dockings = [d for d in forecast["dockings"] if d["start"] >= forecast["from"]]
    play = [
        "".join("x" if is_playing(t) else " " for t in range(d["start"], d["end"], 1800))
        for d in dockings
    ]
    for visit, halves in (("30m", 1), ("90m", 3), ("4h", 8)):
        (found,) = run("coverage", path, *span, "--min-visit", visit).json["players"]
        assert (found["total"], found["caught"]) == (
            len(dockings),
            sum("x" * halves in p for p in play),
        )
        kept = run("forecast", path, *span, "--player", "p", "--min-visit", visit).json["dockings"]
        assert sum(d["start"] >= forecast["from"] for d in kept) == found["caught"]
    assert found["violets_seen"] == sum("x" in p[-9:] for p in play)  # 4.4 hours
    assert found["evenings"] == 80


@pytest.mark.parametrize(("sunday", "hours"), [("2027-03-28", [1]), ("2026-10-25", [2])])
def test_an_hour_that_is_skipped_or_repeated_counts_once(sunday, hours):
    (night_owl,) = tide.loads(SMALL + player("Sun 02:00-03:00", zone="Europe/Amsterdam")).players
    midnight = to_seconds(datetime.fromisoformat(f"{sunday}T00:00Z"))
    assert [
        (end - start) / HOUR for start, end in stretches(night_owl, midnight - DAY, midnight + DAY)
    ] == hours


def test_the_group_figures_and_the_lock(run, write):
    # Lands dock on each weekday once in three weeks, and stay until 20:00 the next day.
    path = write(
        SMALL + player("Mon 10:00-12:00") + player("Mon 11:45-13:00", "Thu 21:00-22:00", name="q")
    )
    result = run("coverage", path, *AT, "--for", "3w", *JSON).json
    assert [(p["caught"], p["empty_evenings"]) for p in result["players"]] == [(2, 1), (3, 3)]
    assert result["group"] == {"total": 7, "anyone": 3, "everyone": 2, "together": 0}
    assert result["week"][0][19:21] == pytest.approx([2 / 3, 1 / 3])
    assert (
        "docks at 00:00 UTC and leaves at 20:00 UTC, whatever the seed"
        in run("coverage", path, *AT).words
    )


@pytest.mark.parametrize(
    ("gap", "notice"), [("124h", "to the week: every land docks at Thu 00:00"), ("27h", None)]
)
def test_a_lock_is_reported_only_where_there_is_one(run, write, gap, notice):
    words = run("coverage", write(f'{SMALL}gap = "{gap}"\n'), *GROUP).words
    assert notice in words if notice else "locks" not in words


def test_a_player_who_is_always_there_lives_the_promised_waits(run, write):
    path = write(SMALL + player("daily 00:00-24:00"))
    (found,) = run("coverage", path, *AT, "--seed", 1, "--for", "5y", *JSON).json["players"]
    assert found["caught"] == found["total"]
    assert {(wait["typical"], wait["longest"]) for wait in found["waits"]} == {(9 * DAY, 15 * DAY)}


def test_tune_shows_only_rows_that_no_other_beats(run):
    result = run("tune", "--preset", "mvp", *GROUP, *JSON).json
    costs = [(-row["worst_share"], row["worst_case"], row["distance"]) for row in result["rows"]]
    assert not any(
        all(a <= b for a, b in zip(*pair, strict=True)) for pair in permutations(costs, 2)
    )
    assert result["rows"][0]["worst_share"] == -min(costs)[0] > result["today"]["worst_share"]
    assert all(row["gap"] >= 14 * HOUR and row["worst_case"] <= 15 * DAY for row in result["rows"])


@pytest.mark.parametrize("row", [1, 2, 3])
def test_a_written_row_is_clean_and_scores_as_promised(run, tmp_path, row):
    result = run(
        "tune", EXAMPLES / "mvp.toml", *GROUP, *NARROW, "--write", "new.toml", "--pick", row, *JSON
    )
    assert run("validate", "new.toml", "--strict").status == 0
    players = run("coverage", "new.toml", *GROUP, *JSON).json["players"]
    assert [p["caught"] for p in players] == result.json["rows"][row - 1]["caught"]
    assert (tmp_path / "new.toml").read_text().startswith("# The locked MVP world")


@pytest.mark.parametrize("sockets", [1, 2])
def test_a_live_retune_passes_diff_and_scores_as_it_really_runs(run, sockets):
    old, when = EXAMPLES / "mvp.toml", "2027-03-02T12:00Z"
    options = (
        "--effective",
        when,
        "--sockets",
        sockets,
        "--window",
        "2d",
        "--gap",
        "1d",
        "--write",
        "new.toml",
    )
    best = run("tune", old, *GROUP, *options, *JSON).json["rows"][0]
    assert run("diff", old, "new.toml", *AT, "--check").status == 0
    players = run("coverage", "new.toml", *GROUP[:2], "--at", when, *JSON).json["players"]
    assert ([p["caught"] for p in players], best["origin"]) == (best["caught"], 0)


def test_tune_names_what_is_to_blame_and_destroys_nothing(run, write, tmp_path):
    failed = run("tune", "--preset", "mvp", "--gap", "1h..5h", "--write", "new.toml")
    assert (failed.status, (tmp_path / "new.toml").exists()) == (1, False)
    assert "min_gap is most to blame" in failed.words
    assert run("tune", "--write", write("mine")).status == 2
    assert (tmp_path / "world.toml").read_text() == "mine"


def test_a_larger_deck_says_that_it_has_placeholders(run, tmp_path):
    assert "placeholder" in run("tune", "--deck", 9, "--write", "new.toml").out
    assert tide.load(tmp_path / "new.toml").lands == (*TIER1.lands, "new-land-1")


def opening(seed, count):
    starting = (d.land for d in TIER1.schedule(seed).dockings(NEW_YEAR) if d.start >= NEW_YEAR)
    return list(islice(starting, count))


def test_seeds_come_in_order_up_to_the_limit(run):
    expected = [str(seed) for seed in range(900) if opening(seed, 2) == ["ash-reef", "salt-flats"]]
    call = ("seeds", "--opens-with", "ash-reef,salt-flats", *AT, *JSON)
    everything = run(*call, "--range", "0..900", "--all").json
    assert (everything["seeds"], everything["tried"]) == (expected, 900)
    assert everything["conditions"][0]["passed"] == len(expected)
    assert (run(*call).json["seeds"], run(*call).json["tried"]) == (
        expected[:10],
        int(expected[9]) + 1,
    )


def test_seeds_are_the_same_for_any_jobs(run):
    call = (
        "seeds",
        "--opens-with",
        "ash-reef,salt-flats",
        *AT,
        *JSON,
        "--range",
        "-40000..400000",
        "--all",
    )
    found = run(*call, "--jobs", 1).json["seeds"]
    assert found == run(*call, "--jobs", 2).json["seeds"] == sorted(found, key=int)
    assert opening(int(found[-1]), 2) == ["ash-reef", "salt-flats"]


def test_sightings_recover_a_seed(run, write):
    times = [NEW_YEAR + days * DAY for days in range(0, 40, 5)]
    seen = [(t, next(s for s in TIER1.schedule(54_321).docked_lands(t) if s.docked)) for t in times]
    sightings = [word for t, s in seen for word in ("--docked", f"{s.land},{t},{s.socket}")]
    assert run("seeds", *sightings, "--range", "0..60000", *JSON).json["seeds"] == ["54321"]
    listed = write("\ufeffseed\r\n7\r\n\r\n0xD431 # this one\r\n54321\r\n", "seeds.csv")
    found = run("seeds", *sightings, "--seeds-file", listed, *JSON).json
    assert (found["seeds"], found["tried"]) == (["54321"], 2)


@pytest.mark.parametrize(
    "text",
    [
        "7\n0x2A\n",
        "# launch, seeds\n7,\n'42'  # the answer\n7\n",
        "Our seeds\n\nSeed\n7\n42\n",
        'note,seed\n"a, b",7\n,\n# 9,9\n"two\nlines #2",42\n',
        "sep=;\r\nSeeds;score\r\n7;1,5\r\n42;3\r\n",
        "row\tseed\n1\t7\n2\t42\n",
    ],
)
def test_a_file_of_seeds_reads_alike_however_it_was_saved(run, write, text):
    always = ("--preset", "mvp", "--within", "salt-flats,16d")
    found = run("seeds", *always, "--seeds-file", write(text, "seeds.csv"), *JSON).json
    assert (found["seeds"], found["tried"]) == (["7", "42"], 2)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("7,42\n", 'line 1: "7,42" is not a seed. help: Write one seed on each line'),
        ("seed\n1,234\n", 'line 2: "1,234" is not a seed'),
        ("7\nseed\n42\n", 'line 2: "seed" is not a seed'),
        ("a,seed\n1,7\n2,1.84467E+19\n", 'line 3: "1.84467E+19" is not a seed. help: A spread'),
        ('a,seed\n"1,7\n2,42\n', "quote that is not closed"),
        ("seed\n", "has no seeds"),
    ],
)
def test_an_unclear_file_of_seeds_is_refused(run, write, text, said):
    result = run("seeds", "--opens-with", "ash-reef", "--seeds-file", write(text, "seeds.csv"))
    assert (result.status, said in result.words) == (2, True), result.err


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("--opens-with salt-flats,salt-flats", "twice running"),
        ("--at 0 --opens-with salt-flats,kelp-forest,salt-flats", "once in a round"),
        ("--docked salt-flats,@160000", "empty then"),
        ("--docked salt-flats,@5 --docked kelp-forest,@9", "same docking"),
        ("--max-wait 8d", "average a round"),
    ],
)
def test_a_condition_that_can_never_hold_is_named_at_once(run, call, reason):
    result = run("seeds", "--preset", "mvp", *call.split())
    assert result.status == 2
    assert reason in result.err


def test_ctrl_c_shows_what_was_found(run, monkeypatch):
    def interrupted(work, after):
        def run_until_interrupted(*arguments):
            yield from islice(work(*arguments), after)
            raise KeyboardInterrupt

        return run_until_interrupted

    monkeypatch.setattr(search, "search", interrupted(search.search, 1))
    result = run("seeds", "--preset", "mvp", "--opens-with", MVP.lands[0], "--all", *JSON)
    assert (result.status, result.json["interrupted"]) == (130, True)
    assert len(result.json["seeds"]) == pytest.approx(result.json["tried"] / 3, rel=0.1)
    monkeypatch.setattr(tune.Tuner, "sweep", interrupted(tune.Tuner.sweep, 300))
    result = run("tune", *JSON)
    assert (result.status, result.json["tried"]) == (130, 300)


def test_the_first_conditions_rate_covers_every_seed_tried(run):
    call = ("seeds", "--opens-with", "ash-reef,salt-flats", "--range", "0..50000", "--all")
    found = run(*call, *AT, *JSON).json
    assert [(c["passed"], c["of"]) for c in found["conditions"]] == [(len(found["seeds"]), 50_000)]


def test_a_lock_is_also_told_in_the_zone_asked_for(run):
    told = run("coverage", "--preset", "mvp", *GROUP, "--tz", "America/New_York").words
    assert "America/New_York, until its clocks change, that is 19:00, and 15:00." in told
