"""What every question shares: its arguments, its errors, and its record."""

import dataclasses
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

import tide
from tests.worlds import DAY, EXAMPLES, HOUR, MVP, NEW_YEAR, TIER1, config

PLAYERS = EXAMPLES / "players.toml"
# Each question's own keywords, and the same as a command.
QUESTIONS = {
    "forecast": ({"seed": 42, "span": "9d"}, "forecast --seed 42 --for 9d"),
    "recurrence": ({"seed": 42, "rounds": 9}, "recurrence --seed 42 --rounds 9"),
    "coverage": ({"players": PLAYERS, "span": "2w"}, "coverage --players p.toml --for 2w"),
    "tune": ({"window": "40h,44h", "gap": "28h"}, "tune --window 40h,44h --gap 28h"),
    "find_seeds": (
        {"opens_with": ["ash-reef"], "range": range(99)},
        "seeds --opens-with ash-reef --range 0..99",
    ),
}


def answer(name, world=TIER1, **keywords):
    return getattr(tide, name)(world, **{"at": NEW_YEAR, **QUESTIONS[name][0], **keywords})


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_record_is_frozen_and_is_the_commands_json(run, write, capsysbinary, name):
    record = answer(name)
    assert capsysbinary.readouterr() == (b"", b"")
    write(PLAYERS.read_text(), "p.toml")
    printed = run(*QUESTIONS[name][1].split(), "--at", "2027-01-01", "--format", "json").json
    assert {"world": "tier1"} | record.to_dict() == printed
    with pytest.raises(dataclasses.FrozenInstanceError):
        record.question = None


@pytest.mark.parametrize(
    "when",
    [
        {"at": "2027-01-01"},
        {"at": "2027-01-01T09:00", "tz": "Asia/Tokyo"},
        {"at": date(2027, 1, 1), "tz": UTC},
        {"at": datetime(2027, 1, 1, 1, 0, 0, 999, ZoneInfo("Europe/Amsterdam"))},
        {"at": np.uint64(NEW_YEAR)},
        {"at": None, "tick": np.int32(NEW_YEAR)},
        {"at": None, "day": NEW_YEAR // DAY + 1},
        {"at": "now", "now": NEW_YEAR},
    ],
)
def test_a_time_may_be_of_any_kind(when):
    assert answer("forecast", **when).to_dict()["from"] == NEW_YEAR


@pytest.mark.parametrize("span", ["1d 12h", timedelta(hours=36), 36 * HOUR, np.int64(36 * HOUR)])
def test_a_duration_may_be_of_any_kind(span):
    assert answer("forecast", span=span).to_dict()["to"] == NEW_YEAR + 36 * HOUR


@pytest.mark.parametrize("kind", [np.int32, np.int64, np.uint64])
def test_numpy_integers_give_the_answer_for_that_integer(kind):
    def everything(number):
        schedule, t = TIER1.schedule(number(42)), number(NEW_YEAR)
        return [
            tide.stable_hash(number(7), number(2), number(5)),
            schedule.docked_lands(t),
            schedule.next_boundary(t),
            list(schedule.dockings(t, t + number(DAY))),
            schedule.next_docking(number(1), t),
            schedule.docking(number(99), number(0)),
            schedule.docking_at(number(1), number(99), number(0)),
            schedule.round(number(99), number(0)),
            tide.preset("colony").run(number(42)),
        ]

    assert repr(everything(kind)) == repr(everything(int))


def test_a_schedule_takes_real_dates():
    schedule = MVP.schedule(42)
    at_new_year = schedule.docked_lands(NEW_YEAR)
    assert schedule.docked_lands(datetime(2027, 1, 1, tzinfo=UTC)) == at_new_year
    assert next(schedule.dockings("2027-01-01", "2027-01-03")).start == NEW_YEAR + DAY
    with pytest.raises(tide.QuestionError, match="game clock"):
        tide.preset("colony").schedule(1).docked_lands("2027-01-01")


@pytest.mark.parametrize("name", QUESTIONS)
@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"at": datetime(2027, 1, 1)}, "no time zone"),
        ({"at": 1.5}, "Pass an aware datetime"),
        ({"at": True}, "Pass an aware datetime"),
        ({"at": "now"}, "never reads the real clock"),
        ({"at": -1}, "before the world's origin"),
        ({"at": 2**63}, "past the limit"),
        ({"tick": 3}, "cannot be used together"),
        ({"tz": "Mars"}, "not a time zone"),
        ({"landing": 3}, "game clock"),
        ({"tock": 3}, 'Did you mean "tick"'),
        ({"world": "tide.toml"}, "tide.load"),
    ],
)
def test_misuse_raises_a_public_error_that_says_what_to_do(name, keywords, said):
    with pytest.raises(tide.QuestionError, match=said):
        answer(name, **keywords)


def test_a_wall_clock_needs_a_time():
    with pytest.raises(tide.QuestionError, match="needs a time"):
        tide.forecast(MVP, seed=1)


@pytest.mark.parametrize("landing", [12, "12", "late winter", np.int8(12)])
def test_a_landing_can_be_picked(landing):
    found = tide.forecast(tide.preset("colony"), seed=1, landing=landing)
    assert found.to_dict()["run_epoch_tick"] == 11 * 12_000


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("status --at 1792800000000000", "If you mean 2026-10-24T00:00:00Z"),
        ("status --at 202701011700", "If you mean 2027-01-01T17:00:00Z"),
        ("status --at @202701011700", None),
        ("status --tz Etc/GMT+2", "--tz: "),
        ("status --at 1792800000", None),
        ("forecast --for 1y6m --next 1", "as in 182d"),
        ("forecast --for 3m", "as in 91d"),
        ("forecast --for 3min --min-visit 5m", None),
        ("forecast --preset colony --for 60", "write 60d"),
        ("forecast --preset colony --for 12000", None),
    ],
)
def test_a_doubtful_value_is_taken_with_a_warning(run, call, said):
    result = run(*call.split(), "--seed", 1)
    assert result.status == 0
    assert said in result.err if said else result.err == ""


def test_launch_day_means_the_origin(run, write):
    call = ("status", write(config(origin=NEW_YEAR + 17 * HOUR)), "--seed", 1, "--format", "json")
    result = run(*call, "--at", "2027-01-01")
    assert (result.json["t"], "begins later that day" in result.err) == (NEW_YEAR + 17 * HOUR, True)
    assert run(*call, "--at", "2027-01-01T16:00").status == 2
    assert run(*call, "--at", "2026-12-31").status == 2


def test_import_tide_is_light_and_has_every_public_name():
    heavy = "'numpy', 'tomlkit', 'multiprocessing', 'tide.planning', 'tide.archive', 'typer'"
    code = f"import sys, tide; print(*{{{heavy}}} & sys.modules.keys()); from tide import *"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
