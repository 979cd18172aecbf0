import pytest

from tests.worlds import DAY, NEW_YEAR, SMALL, lands

OLD = "seed = 42\n" + SMALL
ROUND_ENDS = NEW_YEAR + 7 * DAY  # 2,314 rounds of 9 days
SAFE = "Safe with seed 42, as of Fri 2027-01-01 00:00 UTC"

LATER = '[[change]]\nat = 2027-02-01T00:00:00Z\npool = ["c", "b", "a"]\n'


@pytest.fixture
def diff(run, write):
    def diff(old, new, *options, at="2027-01-01"):
        return run("diff", write(old, "old.toml"), write(new, "new.toml"), "--at", at, *options)

    return diff


@pytest.mark.parametrize(
    ("old", "new", "breaking", "knobs"),
    [
        (OLD, OLD + '# a comment\ndock_window = "1d 20h"', False, []),
        (
            OLD,
            OLD + 'eviction_grace = "30s"\n[labels]\na = "A"',
            False,
            ["tide.eviction_grace", "labels.a"],
        ),
        (OLD, OLD + "drift_out_window_frac = 0.3", False, ["tide.drift_out_window_frac"]),
        (OLD, OLD.replace('"a", "b"', '"b", "a"'), True, ["tide.pool"]),
        (OLD, OLD.replace('"a"', '"z"'), True, ["tide.pool"]),
        (OLD, OLD + 'gap = "27h"', True, ["tide.gap"]),
        (OLD, OLD.replace("42", "43"), True, ["seed"]),
        (OLD, OLD + LATER, False, ["change at 2027-02-01T00:00:00Z: pool"]),
        (OLD + LATER, OLD, False, ["change at 2027-02-01T00:00:00Z: pool"]),
        (OLD, OLD + LATER.replace("2027", "2026"), True, ["change at 2026-02-01T00:00:00Z: pool"]),
        (SMALL, SMALL + "sockets = 2", True, ["tide.sockets"]),
    ],
)
def test_what_is_breaking(diff, old, new, breaking, knobs):
    result = diff(old, new, "--check", "--format", "json")
    assert (result.json["breaking"], result.status) == (breaking, int(breaking))
    assert [knob["key"] for knob in result.json["knobs"]] == knobs
    assert diff(old, new).status == 0


def test_a_rewritten_past_is_breaking_though_today_is_the_same(diff):
    detour = '[[change]]\nat = 5\ndock_window = "45h"\ngap = "27h"\n'
    back = '[[change]]\nat = 9000000\ndock_window = "44h"\ngap = "28h"\n'
    result = diff(OLD, OLD + detour + back, "--format", "json", at=f"@{10**15}").json
    assert (result["breaking"], result["first_difference"], result["safe_change"]) == (
        True,
        None,
        None,
    )


def test_nothing_breaks_before_the_origin(diff):
    old = OLD + "[clock]\norigin = 2027-01-02T00:00:00Z\n"
    new = old.replace("42", "43").replace('"a"', '"z"')
    assert diff(old, new, "--check").status == 0
    assert diff(old, new, "--check", "--lead", "1d").status == 1


def test_the_lead_brings_a_near_change_into_the_past(diff):
    assert diff(OLD, OLD + LATER, "--check", "--lead", "30d").status == 0
    assert diff(OLD, OLD + LATER, "--check", "--lead", "60d").status == 1


def test_the_offered_block_passes_the_check(diff):
    failed = diff(OLD, OLD + 'dock_window = "40h"\ngap = "32h"', "--check")
    assert "takes effect Fri 2027-01-08 00:00 UTC" in failed.words
    fixed = diff(
        OLD, OLD + failed.out[failed.out.index("[[change]]") :], "--check", "--format", "json"
    )
    assert (fixed.status, fixed.json["first_difference"]) == (0, ROUND_ENDS + 40 * 3600)


@pytest.mark.parametrize(
    ("new", "why"), [(OLD.replace("42", "7"), "seed"), (OLD + "[clock]\norigin = 5", "origin")]
)
def test_some_edits_have_no_safe_change(diff, new, why):
    assert f"no safe change for this edit: a new {why}" in diff(OLD, new, "--check").words


def test_guarantees_cuts_and_the_sample_are_reported(diff):
    new = SMALL + "[[change]]\nat = 2027-01-02T10:00:00Z\nsockets = 2\n" + f"pool = {lands(6)}"
    result = diff(SMALL, new, "--format", "json").json
    assert result["guarantees_lost"] == ["a land is back within 15d"]
    assert result["guarantees_gained"] == ["some land is always docked"]
    assert [d["end"] - d["start"] for d in result["cut_short"]] == [10 * 3600]
    assert "a sample, 1 to 100" in diff(SMALL, new).words


def test_a_backdated_change_that_cuts_a_land_of_the_round_under_way_is_breaking(diff):
    # The round of 6 days ends on 2 January, while its last two lands are still in.
    old = f"seed = 42\n[tide]\nsockets = 4\npool = {lands(8)}\n"
    change = '[[change]]\nat = {}\ngap = "32h"\n'
    backdated = diff(old, old + change.format(NEW_YEAR), "--format", "json").json
    assert (backdated["breaking"], backdated["first_altered"]["new"]["end"]) == (
        True,
        NEW_YEAR + DAY,
    )
    assert diff(old, old + change.format(NEW_YEAR + 1), "--check").status == 0


def test_an_overridden_seed_and_a_new_calendar_get_a_caution(diff):
    reseeded = diff(OLD, OLD.replace("42", "43"), "--seed", 3, "--check")
    assert (reseeded.status, "changes the seed" in reseeded.words) == (0, True)
    game = OLD + '[clock]\nkind = "ticks"\n[calendar]\n'
    assert "another date or run day" in diff(game, game + "landing = 5", at="@0").words
    assert diff(game, game, "--format", "json", at="@0").json["cautions"] == []
    stretched = diff(game, game + "ticks_per_hour = 60", "--format", "json", at="@0").json
    assert (stretched["breaking"], stretched["safe_change"]) == (True, None)


@pytest.mark.parametrize(
    ("new", "first_line", "statuses"),
    [
        (OLD + "# a comment", "No difference: the two configs mean the same.", [0, 0]),
        (OLD + '[labels]\na = "A"', f"{SAFE}: no docking changes", [0, 0]),
        (OLD + LATER, f"{SAFE}: only a scheduled change", [0, 0]),
        (OLD + LATER.replace('"c"', '"c", "d"'), "Not breaking, but 2 concerns", [0, 1]),
        (OLD + 'gap = "27h"', "Breaking:", [1, 1]),
    ],
)
def test_the_verdict_is_the_first_line(diff, new, first_line, statuses):
    results = [diff(OLD, new, gate) for gate in ("--check", "--strict")]
    assert results[0].out.startswith(first_line)
    assert [result.status for result in results] == statuses


def test_a_verdict_for_one_seed_says_so(diff):
    assert diff(SMALL, SMALL + LATER, "--seed", 3).out.startswith("Safe with seed 3,")


def test_safe_does_not_hide_a_target_that_is_still_missed(diff):
    slow = OLD + 'gap = "100h"\n'
    faster = diff(
        slow, slow + "[[change]]\nat = 2027-02-01T00:00:00Z\neviction_grace = 5", "--strict"
    )
    assert (faster.status, "still misses a target" in faster.words) == (0, True)
    assert "still misses" not in diff(OLD, OLD + LATER).words


def test_safe_names_a_land_that_leaves_the_pool_even_for_a_while(diff):
    away = LATER.replace('"a"', '"x"')
    assert (
        "It takes a out of the pool." in diff(OLD, OLD + away + LATER.replace("02-", "06-")).words
    )
    assert "out of the pool" not in diff(OLD + away, OLD + away + '[labels]\na = "A"').words


_LISTED = 'seed = 42\n[tide]\ndock_window = "44h"\npool = [\n"a",\n"b",\n"c",\n]\ngap = "28h"\n'
_EVENTS = 'seed = 1\n[clock]\nkind = "ticks"\n' + "".join(
    f'[[calendar.event]]\nname = "{name}"\nevery = "{days}d"\n' for name, days in ("a5", "b6")
)


@pytest.mark.parametrize(
    ("old", "edits", "line"),
    [
        (_LISTED, {"42": '"42"', "44h": "1d 20h", "28h": "27h"}, 9),
        (_LISTED, {'"b"': '"x"'}, 6),
        (_EVENTS, {"5d": "4d", "6d": "9d"}, 9),
    ],
)
def test_a_finding_is_on_the_line_that_causes_it(diff, old, edits, line):
    new = old
    for was, now in edits.items():
        new = new.replace(was, now)
    issues = diff(old, new, "--format", "gitlab", at="@0").json
    assert {issue["location"]["lines"]["begin"] for issue in issues} == {line}


def test_set_needs_no_second_file(run, write, diff):
    setting = ("--set", "gap=27h", "--at", "2027-01-01", "--format", "json")
    expected = diff(OLD, OLD + 'gap = "27h"', "--format", "json").json
    write(OLD, "tide.toml")
    for worlds in ([], ["tide.toml"], ["-"], ["old.toml", "tide.toml"]):
        found = run("diff", *worlds, *setting, stdin=OLD).json
        assert found | {"world": "old.toml", "new_world": "new.toml"} == expected
    preset = run("diff", "--preset", "mvp", *setting[:4])
    assert "Set gap = 27h So cycle 3d becomes 71h" in preset.words
    assert [run("diff", *worlds).status for worlds in ([], ["old.toml"], ["old.toml"] * 3)] == [
        2
    ] * 3


def test_a_log_is_held_against_both_worlds(diff, write):
    # Each noon for 30 days: two of three days' noons fall in a window of 44h, and none in 10h.
    noons = range(NEW_YEAR + DAY + DAY // 2, NEW_YEAR + 31 * DAY, DAY)
    log = write("who,in,out\n" + "".join(f"ann,{t},{t + 3600}\n" for t in noons), "log.csv")
    options = ("--sessions", log, "--columns", "player=who,start=in,end=out")
    shorter = OLD + 'dock_window = "10h"\ngap = "62h"'
    audience = diff(OLD, shorter, *options, "--format", "json").json["coverage"]["audience"]
    assert [audience[side]["share"]["median"] for side in ("old", "new")] == [1, 0]
    assert "Median 100% 0%" in diff(OLD, shorter, *options).words


def test_a_change_that_only_moves_is_one_row(diff):
    result = diff(OLD + LATER, OLD + LATER.replace("02-01", "03-01"))
    assert "Old New a change's at Mon 2027-02-01 00:00 UTC Mon 2027-03-01 00:00 UTC" in result.words
