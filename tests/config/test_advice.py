"""Each number that a finding offers is the last that works: it fixes the fault, and one more
does not.
"""

import re

import pytest

import tide
from tests.worlds import DAY, HOUR, C, W, config, findings, lands, rules_broken
from tide.config.durations import WALL_UNITS

TICKS = '[clock]\nkind = "ticks"\n'
parse = WALL_UNITS.parse


def offered(text, rule, pattern):
    (finding,) = (f for f in findings(text) if f.rule == rule)
    return re.search(pattern, f"{finding.message} {finding.help}").groups()


def assert_last_that_works(rule, text_with, value, step):
    assert rule not in rules_broken(text_with(value))
    assert rule in rules_broken(text_with(value + step))


@pytest.mark.parametrize(("sockets", "gap"), [(7, 28 * HOUR), (11, 5 * HOUR + 1), (13, 4)])
def test_the_nearest_gaps_and_socket_counts_that_divide_the_cycle(sockets, gap):
    pattern = r'Use (.*) sockets, or .* gap = "(.*?)" .*hours, "(.*?)"'
    counts, *gaps = offered(config(40, sockets=sockets, gap=gap), "sockets-divide-cycle", pattern)
    assert all((W + gap) % int(count) == 0 for count in re.findall(r"\d+", counts))
    for step, found in zip((1, HOUR), gaps, strict=True):
        near = range(max(gap // step - 20, 1) * step, gap + 20 * step, step)
        working = [each for each in near if (W + each) % sockets == 0]
        assert parse(found) == min(working, key=lambda each: abs(each - gap))


@pytest.mark.parametrize(("size", "sockets"), [(4, 4), (3, 8), (7, 8)])
def test_the_lands_or_the_window_that_a_small_pool_needs(size, sockets):
    rule, pattern = (
        "deck-too-small",
        r'least (\d+) .* Add (\d+) .* under (.*): dock_window = "(.*?)"',
    )
    least, more, under, window = offered(config(size, sockets=sockets), rule, pattern)
    assert int(least) == size + int(more)
    assert_last_that_works(rule, lambda n: config(n, sockets=sockets), int(least), -1)

    def with_window(window):
        return config(size, sockets=sockets, dock_window=window, gap=C - window)

    assert_last_that_works(rule, with_window, parse(under) - 1, 1)
    assert_last_that_works(rule, with_window, parse(window), HOUR)


def test_the_lands_that_a_smaller_pool_needs_after_a_change():
    def changed(size):
        change = {"at": DAY, "pool": lands(size), "dock_window": "20h", "gap": "52h"}
        return config(8, sockets=4, changes=[change])

    least, more = map(int, offered(changed(3), "deck-too-small", r"least (\d+) .* Add (\d+)"))
    assert least == 3 + more
    assert_last_that_works("deck-too-small", changed, least, -1)


@pytest.mark.parametrize("rule", ["round-too-long", "worst-case-too-long"])
@pytest.mark.parametrize("sockets", [2, 3])
def test_the_most_lands_and_the_longest_cycle_within_a_target(rule, sockets):
    most, cycle = offered(config(13, sockets=sockets), rule, r"at most (\d+) .* within (.*?),")
    assert_last_that_works(rule, lambda n: config(n, sockets=sockets), int(most), 1)

    def with_cycle(cycle):
        return config(13, sockets=sockets, dock_window=HOUR, gap=cycle - HOUR)

    assert_last_that_works(rule, with_cycle, parse(cycle), sockets)


def test_the_share_or_the_window_that_gives_enough_violet():
    rule, knobs = "violet-too-short", {"drift_out_window_frac": 0.07, "arrival_window_frac": 0.77}
    share, window = offered(config(**knobs), rule, r"frac to ([\d.]+), .* window to (.*?),")
    hundredths = round(float(share) * 100)
    assert_last_that_works(rule, lambda n: config(drift_out_window_frac=n / 100), hundredths, -1)
    assert_last_that_works(rule, lambda w: config(**knobs, dock_window=w), parse(window), -1)
    (no_room,) = findings(config(**knobs | {"arrival_window_frac": 0.771}))
    assert "drift_out_window_frac" not in no_room.help


def test_the_shares_that_stop_the_tints_overlapping():
    text = config(arrival_window_frac=0.8)
    assert offered(text, "tint-overlap", r"up to (\S+);.* to (\S+), .* to (\S+)\.") == (
        "1.05",
        "0.75",
        "0.2",
    )


def test_the_lands_that_a_dense_or_repetitive_deck_needs():
    for rule, size, knobs in [
        ("dense-deck", 11, {"sockets": 9}),
        ("repetitive-deck", 4, {"sockets": 4, "dock_window": "40h", "gap": "48h"}),
    ]:
        (least,) = offered(config(size, **knobs), rule, r"at least (\d+) lands")
        assert_last_that_works(rule, lambda n, knobs=knobs: config(n, **knobs), int(least), -1)


def test_two_lands_are_only_told_that_they_alternate():
    broken = rules_broken(config(2, sockets=2, dock_window="30h", gap="42h"))
    assert ("fixed-rotation" in broken, "repetitive-deck" in broken) == (True, False)


def test_how_long_the_shore_is_empty():
    text = config(sockets=2, dock_window="40h", gap="50h")
    assert offered(text, "shore-can-empty", r"empty for (\w+) ") == ("5h",)


def test_the_quiet_stretch_that_is_offered_for_a_change():
    text = config(changes=[{"at": C + HOUR, "sockets": 4, "pool": lands(8)}])
    # The second land is in from 3d to 4d 20h, and the third docks at 6d.
    assert offered(
        text, "change-cuts-docking", r"away (\w+) early.* = (\S+): .* until (\S+)\."
    ) == (
        "43h",
        "1970-01-05T20:00:00Z",
        "1970-01-07T00:00:00Z",
    )


@pytest.mark.parametrize(
    ("key", "last", "past"),
    [
        ("ticks_per_second", 1e-6, 9e-7),
        ("ticks_per_second", 1e9, 1e9 + 1),
        ("[calendar]\ncontract_days", (2**62 - 144_000) // 1200, (2**62 - 144_000) // 1200 + 1),
        ("[calendar]\nlanding", 12, 13),
        ("[calendar]\nlanding", 1, 0),
        ("[calendar]\ndaylight", [0, 24], [0, 25]),
        ("[calendar]\ndaylight", [7, 7], [7, 6]),
        ("[targets]\nthreats", [0, 0], [1, 0]),
        ("[targets]\nmin_gap", 0, -1),
        ("[[calendar.event]]\nname = 'e'\nevery = 5\nlasts", 5, 6),
    ],
)
def test_a_range_ends_where_it_is_said_to(key, last, past):
    assert rules_broken(f"{TICKS}{key} = {last}") == []
    with pytest.raises(tide.ConfigError):
        tide.loads(f"{TICKS}{key} = {past}")
