"""What two questions share, they read and do alike."""

import pytest

import tide
from tests.worlds import DAY, EXAMPLES, MVP, NEW_YEAR, TIER1, world
from tide import archive

COLONY = tide.preset("colony").with_values({"calendar.landing": 3})
DAY_20_6H = 2 * 12_000 + 19 * 1200 + 6 * 50
COMMENTED = """seed = 1
[tide]
pool = [
    "a", # stays
    # above b
    "b",
    "c",
    "d", # goes
]
[labels]
d = "Dunes" # of the label
"""


@pytest.mark.parametrize("flags", [("tune",), ("plan", "--add", "x")], ids=lambda flags: flags[0])
@pytest.mark.parametrize("target", ["same.txt", "./same.txt", "-"])
def test_a_config_is_saved_only_to_a_file_of_its_own(run, tmp_path, flags, target):
    result = run(*flags, "-o", "same.txt", "--write", target, "--force")
    assert (result.status, list(tmp_path.iterdir())) == (2, [])


def test_every_editor_keeps_every_comment():
    old = tide.loads(COMMENTED)
    later = old.with_values({"change.1.at": NEW_YEAR, "change.1.gap": "20h"})
    for text in (
        old.with_values(pool="b,a,c").text,
        tide.tune(old, at=NEW_YEAR, window="44h", gap="28h", sockets=1, deck=3).config(),
        tide.plan(later, at=NEW_YEAR - 20 * DAY, remove="d", top=1).config(),
    ):
        assert '"a", # stays\n' in text
        assert '# above b\n    "b",' in text
        assert ("# goes" in text, "# of the label" in text) == (True, True)


def test_a_layout_that_cannot_be_kept_still_keeps_its_comments():
    text = 'name = """\n[[change]]""" # odd\n'.replace("\n[", "\\\n[") + COMMENTED
    text += '[[change]]\nat = 9000000\ngap = "20h"\n'
    edited = tide.loads(tide.loads(text).text_with_change(500, {"gap": "22h"}))
    assert (edited.name, [change.at for change in edited.changes]) == ("[[change]]", [500, 9000000])
    assert all(f"# {words}" in edited.text for words in ("odd", "stays", "above b", "goes"))


def test_two_lands_have_one_promise(run, write):
    pair = write(world(2).text)  # they alternate, one every three days
    assert "never in more than 6d" in run("recurrence", pair).words
    assert "never more than 6d" in run("odds", pair, "--seeds", 10).words
    assert "worst-case-too-long" not in run("validate", pair, "--set", "targets.worst_case=6d").out
    assert "can take 6d" in run("validate", pair, "--set", "targets.worst_case=5d").out
    assert run("recurrence", pair, "--format", "json").json["worst_case"] == 9 * DAY


@pytest.mark.parametrize("typed", ["day 20 6h", " Run Day20 6h+0 "])
def test_a_run_day_is_a_time_wherever_a_time_is_taken(typed):
    for ask in (
        lambda t: tide.forecast(COLONY, seed=1, at=t),
        lambda t: tide.forecast(COLONY, seed=1, until=t),
        lambda t: tide.recurrence(COLONY, seed=1, rounds=2, at=t),
        lambda t: tide.diff(COLONY, COLONY.with_values(gap="3d"), at=t),
        lambda t: tide.plan(COLONY, seed=1, add="x", from_=t, top=1),
        lambda t: tide.tune(COLONY, effective=t, deck=4, sockets=2),
    ):
        assert ask(typed).to_dict() == ask(DAY_20_6H).to_dict()
    by_day, by_tick = (
        tide.find_seeds(COLONY, docked=f"tin-highlands,{t}", range="0..40").seeds
        for t in (typed, f"@{DAY_20_6H}")
    )
    assert by_day == by_tick != ()


@pytest.mark.parametrize("asked", [{"at": "day 2"}, {"at": 0, "docked": "tin-highlands,day 2"}])
def test_a_run_day_is_no_one_time_among_seeds_that_land_apart(asked):
    with pytest.raises(tide.QuestionError, match="month of its own"):
        tide.find_seeds(tide.preset("colony"), opens_with="tin-highlands", **asked)


@pytest.mark.parametrize(
    ("given", "meant"), [("no", False), (" Yes", True), (0, False), ([1], True)]
)
def test_a_switch_is_read_alike(given, meant):
    planned = tide.plan(TIER1, seed=1, at=NEW_YEAR, add="x", top=1, keep_order=given)
    odds = tide.odds(MVP, wait="9d", seeds=10, away=given)
    assert (planned.request.keep_order, odds.wait.away) == (meant, meant)
    assert bool(planned.question.notes) == bool(odds.question.notes) == (given == [1])


@pytest.mark.parametrize("jobs", [0, -3])
def test_fewer_jobs_than_one_are_one(jobs):
    for ask in (
        lambda jobs: tide.recurrence(MVP, seeds=3, rounds=5, jobs=jobs),
        lambda jobs: archive.simulate(archive.preset(), seeds=[1], jobs=jobs),
    ):
        assert ask(jobs).to_dict() == ask(1).to_dict()


def test_a_stop_is_an_interruption_in_every_question():
    def stop(done, total):
        raise KeyboardInterrupt

    log = EXAMPLES / "sessions.csv"
    for ask in (
        lambda: tide.diff(MVP, MVP.with_values(gap="30h"), at=NEW_YEAR, progress=stop),
        lambda: tide.diff(MVP, MVP, at=NEW_YEAR, sessions=log, progress=stop),
        lambda: tide.read_sessions(log, progress=stop),
        lambda: tide.coverage(MVP, sessions=log, progress=stop),
        lambda: tide.odds(MVP, sessions=log, progress=stop),
        lambda: tide.tune(MVP, sessions=log, reading_progress=stop),
    ):
        with pytest.raises(tide.Interrupted) as stopped:
            ask()
        assert stopped.value.so_far is None


def test_a_users_text_is_never_taken_for_an_argument(run):
    assert 'no land "`x=1`"' in run("forecast", "--seed", 1, "--land", "`x=1`").err
    assert "Add --seed 42 " in run("forecast").err
    with pytest.raises(tide.QuestionError, match="Add `seed=42` "):
        tide.forecast(MVP, at=NEW_YEAR)


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({"gap": "30h"}, "breaking"),
        ({"change.1.at": "2027-03-01", "change.1.gap": "52h"}, "concerns"),
        ({"name": "Other"}, "safe"),
        ({"gap": "1d 4h"}, "same"),
    ],
)
def test_the_library_has_the_commands_verdict(run, settings, status):
    found = tide.diff(MVP, MVP.with_values(settings), at=NEW_YEAR)
    flags = [f"--set={key}={value}" for key, value in settings.items()]
    shown = run("diff", "--preset", "mvp", "--at", "2027-01-01", *flags).out
    assert (found.status, found.verdict) == (status, " ".join(shown.split("\n\n")[0].split()))
