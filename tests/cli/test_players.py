"""The coverage and tune commands."""

import gzip
from datetime import datetime
from itertools import islice, permutations
from zoneinfo import ZoneInfo

import pytest

import tide
from tests.worlds import DAY, EXAMPLES, HOUR, SMALL, TIER1
from tide.config.times import to_seconds
from tide.planning.dockings.hours import stretches
from tide.planning.tuning import scoring

JSON = ("--format", "json")
AT = ("--at", "2027-01-01")
GROUP = ("--players", EXAMPLES / "players.toml", *AT)
LOG = EXAMPLES / "sessions.csv"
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


def test_a_lock_is_also_told_in_the_zone_asked_for(run):
    told = run("coverage", "--preset", "mvp", *GROUP, "--tz", "America/New_York").words
    assert "America/New_York, until its clocks change, that is 19:00, and 15:00." in told


def test_ctrl_c_shows_the_rows_so_far(run, monkeypatch):
    sweep = scoring.Tuner.sweep

    def interrupted(*arguments):
        yield from islice(sweep(*arguments), 300)
        raise KeyboardInterrupt

    monkeypatch.setattr(scoring.Tuner, "sweep", interrupted)
    result = run("tune", *JSON)
    assert (result.status, result.json["tried"]) == (130, 300)


def test_a_log_from_standard_input_gives_one_screen_and_names_nobody(run):
    packed = gzip.compress(LOG.read_bytes())
    result = run("coverage", "--preset", "mvp", "--sessions", "-", "--min-visit=2h", stdin=packed)
    assert result.out.startswith("The median regular catches")
    assert len(result.out.splitlines()) < 40
    assert "p01" not in result.words
    for words in ("no end (line 607)", "start=login", "visits are shorter than 2h", "as a sample"):
        assert words in result.words


def test_json_and_csv_have_every_player_of_a_log(run):
    asked = ("coverage", "--preset", "mvp", "--sessions", LOG, "--by", "platform")
    result, rows = run(*asked, *JSON).json, run(*asked, "--format", "csv").out.splitlines()
    counts = [result["audience"][key] for key in ("players", "regulars", "skipped_rows")]
    assert (counts, len(result["players"]), len(rows)) == ([40, 32, 1], 40, 41)
    assert [(each["name"], each["players"]) for each in result["cohorts"]] == [
        ("pc", 26),
        ("console", 14),
    ]


def test_many_players_are_summed_up(run, write):
    path = write(SMALL + "".join(player("Sat 10:00-12:00", name=f"n{k}") for k in range(200)))
    result = run("coverage", path, *AT, "--seed", 1)
    assert "The median player catches" in result.out
    assert len(result.out.splitlines()) < 40


def test_a_log_is_never_written_over_and_a_missing_one_is_named(run, write, tmp_path):
    log = write(LOG.read_bytes(), "log.csv")
    assert run("tune", "--sessions", log, "--write", log, "--force").status == 2
    assert run("coverage", "--sessions", log, "-o", log).status == 2
    assert (tmp_path / log).read_bytes() == LOG.read_bytes()
    assert "Cannot read gone.csv" in run("coverage", "--sessions", "gone.csv").words
    assert "--sessions" in run("coverage", "--players", log).words
