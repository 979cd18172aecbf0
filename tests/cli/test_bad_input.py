"""forecast, status, deck, recurrence, calendar and init."""

import pytest

from tests.worlds import SMALL


@pytest.mark.parametrize(
    ("call", "status", "message"),
    [
        ("forecast", 2, "--seed 42"),
        ("forecast missing.toml", 2, "Cannot read missing.toml"),
        ("forecast .", 2, "Cannot read ."),
        ("forecast mvp", 2, "--preset mvp"),
        ("forecast world.toml --preset mvp", 2, "Give one"),
        ("forecast --preset tier2", 2, "tier1"),
        ("forecast --seed banana", 2, "not a seed"),
        ("forecast --seed 18446744073709551616", 2, "64 bits"),
        ("forecast --seed 1 --tz Mars/Olympus", 2, "not a time zone"),
        ("forecast --seed 1 --tz ../etc", 2, "not a time zone"),
        ("forecast --seed 1 --at 1792800000000", 2, "this looks like milliseconds"),
        ("forecast --seed 1 --at 1969-12-31", 2, "before the world's origin"),
        ("forecast --seed 1 --at now --day 2", 2, "--at and --day"),
        ("forecast --seed 1 --for 14", 2, "names no unit"),
        ("forecast --seed 1 --for 0d", 2, "more than 0"),
        ("forecast --seed 1 --land tin", 2, "no land"),
        ("forecast --seed 1 --socket 4", 2, "0 to 3"),
        ("forecast --seed 1 --format xml", 2, "markdown"),
        ("forecast --seed 1 --remind 1h", 2, "ics"),
        ("forecast --seed 1 --for 999y --format html", 2, "limit"),
        ("forecast --seed 1 -o nowhere/out.json", 2, "Cannot write"),
        ("forecast --preset colony --at 2027-01-01", 2, "--tick"),
        ("forecast --preset colony --format ics", 2, "game clock"),
        ("status --seed 1 --tick 99999999999999999999", 2, "2^62"),
        ("status --seed 1 -o out.ics", 2, "does not write"),
        ("status no-tide.toml", 2, "no [tide]"),
        ("recurrence no-tide.toml", 2, "no [tide]"),
        ("deck --seed 1 --round -2", 2, "begins with round -1"),
        ("deck --seed 1 --epoch 1", 2, "no epoch 1"),
        ("calendar --preset mvp", 2, "wall clock"),
        ("calendar --date 1-13-1", 2, "no month 13"),
        ("calendar --speed 0", 2, "not a speed"),
        ("status world.toml --seed 1", 1, "window-fills-cycle"),
        ("diff world.toml missing.toml", 2, "Cannot read"),
    ],
)
def test_bad_input_gets_one_clear_message(run, write, call, status, message):
    write(SMALL + "gap = 0")
    write('seed = 1\n[clock]\nkind = "ticks"', "no-tide.toml")
    result = run(*call.split())
    assert (result.status, result.out) == (status, "")
    assert message in result.words
