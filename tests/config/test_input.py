"""Configs, durations and times as people really write them."""

import codecs
import re
from datetime import UTC
from zoneinfo import ZoneInfo

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

import tide
from game_calendar import GameCalendar
from tests.worlds import DAY, HOUR, NEW_YEAR, ROOT, SMALL, findings
from tide.config import keys
from tide.config.durations import WALL_UNITS, game_units
from tide.config.game_dates import parse_game_date
from tide.config.reading import read_player_file
from tide.config.times import parse_time
from tide.config.weekly_hours import read_hours
from tide.config.world import read_world
from tide.config.zones import read_zone, zone_doubt
from tide.source import BadValue, Document
from tide.source.values import read_seed

GAME_UNITS = game_units(GameCalendar())
AMSTERDAM = ZoneInfo("Europe/Amsterdam")
WHOLE = (ROOT / "tests/data/config-1.toml").read_text(encoding="utf-8")
SAVED_AS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be, no mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
}


def test_a_config_of_format_1_opens_whole():
    world = tide.loads(WHOLE)
    assert (world.name, world.seed, world.origin) == ("Île", 2**64 - 1, NEW_YEAR + 17 * HOUR)
    assert world.tuning == tide.Tuning(
        ("a", "b", "潮"), 2, 44 * HOUR, 28 * HOUR, 0.1, 0.3, 300, 15, ("n", "s")
    )
    assert [(change.at, change.tuning.pool) for change in world.changes] == [
        (NEW_YEAR + 59 * DAY, ("a", "b", "c"))
    ]
    assert (world.labels, world.targets.min_gap, world.ignored_rules) == (
        {"a": "A"},
        DAY,
        {"dense-deck"},
    )
    assert [(p.name, p.zone, [*map(str, p.hours)]) for p in world.players] == [
        ("p", AMSTERDAM, ["Sat 22:00-01:00"])
    ]


@pytest.mark.parametrize("how", SAVED_AS)
def test_any_unicode_file_loads_alike_and_keeps_its_positions(how):
    loaded = tide.loads(SAVED_AS[how](WHOLE))
    assert loaded == tide.loads(WHOLE)
    assert [f.rule for f in loaded.warnings] == ["not-portable"] * (how != "crlf")
    fault = findings(
        SAVED_AS[how]('name = """\n潮\\\n  ""x"""\n[tide]\npool = ["潮😀", "b", 3]\n')
    )[-1]
    assert (fault.line, fault.column, fault.end_column) == (5, 20, 21)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('name = "Île"\n'.encode("cp1252"), "Windows-1252"),
        ("", "empty"),
        ("# nothing yet\n", "empty"),
        (SMALL + "gap = “28h”", "Curly quotes"),
        (SMALL + "arrival_window_frac = 0,15", "decimal comma"),
        (SMALL + 'arrival_window_frac = "0,15"', "Write 0.15"),
        (SMALL + "arrival_window_frac = 15%", "0.15 for 15%"),
        (SMALL + 'arrival_window_frac = "15%"', "Write 0.15"),
        (SMALL + "arrival_window_frac = 15", "write 0.15"),
        (SMALL + "arrival_window_frac = nan", "not a finite"),
        (SMALL + "arrival_window_frac = inf", "not a finite"),
        (SMALL + "gap = inf", "duration"),
        (SMALL + "gap = 100,800", "thousands"),
        (SMALL + "gap\u00a0= 5", "no-break space"),
        (SMALL + "gap: 5", "colon"),
        (SMALL + "sockets = true", "whole number"),
        (SMALL + "sockets = 4.0", "Write 4,"),
        (SMALL + 'sockets = "4"', "Write 4,"),
        (SMALL + "sockets = 1\nsockets = 2", "twice"),
        ("```toml\n" + SMALL, "Markdown"),
        ('[tide]\npool = ["Salt Flats", "saltflats"]', "case, spacing"),
        ('[tide]\npool = ["\u00e9", "e\u0301"]', "Unicode form"),
        (SMALL + '[[change]]\nat = 9\npool = ["A", "b", "c"]', "case, spacing"),
        ('[tide]\npool = ["a\\u001b[31m"]', "control character"),
        ('[tide]\npool = "a, b, c"', "list"),
        (SMALL + "[clock]\norigin = 2027-01-01T17:00:00", "no offset"),
        (SMALL + "[clock]\norigin = 2027-01-01", "2027-01-01T00:00:00Z"),
        (SMALL + '[clock]\norigin = "2027-01-01T17:00:00Z"', "no quotes"),
        ("seed = 1.5\n" + SMALL, "not a seed"),
        (
            SMALL + '[[player]]\nname = "p"\ntimezone = "amsterdam"\nplays = ["Mon 1:00-2:00"]',
            "Europe/Amsterdam",
        ),
    ],
)
def test_a_slip_gets_one_message_that_names_it(text, cause):
    (finding,) = findings(text)
    assert finding.severity == "error"
    assert cause in f"{finding.message} {finding.help}"
    assert finding.message.isprintable()


@pytest.mark.parametrize(
    "text",
    [
        "44h",
        "1d 20h",
        "1d20h",
        "44 Hours",
        "PT44H",
        "p1dt20h",
        "11/6 day",
        "1 day, 20 hours",
        " 2640m",
        "44\u00a0h",
    ],
)
def test_spellings_of_44_hours(text):
    assert WALL_UNITS.parse(text) == 44 * HOUR


@pytest.mark.parametrize(
    ("text", "ticks"),
    [
        ("1/8 day", 150),
        ("1.5d", 1800),
        ("1 month", 12_000),
        ("1 season", 36_000),
        ("1y", 144_000),
        ("7 ticks", 7),
    ],
)
def test_game_durations_use_the_calendar(text, ticks):
    assert GAME_UNITS.parse(text) == ticks


@pytest.mark.parametrize(
    ("units", "text", "cause"),
    [
        (WALL_UNITS, "14", "names no unit"),
        (WALL_UNITS, "1d 20", "not a duration"),
        (WALL_UNITS, "1 1/2 days", "not a duration"),
        (WALL_UNITS, "1/0 day", "not a duration"),
        (WALL_UNITS, "1,5d", "decimal comma"),
        (WALL_UNITS, "1M", "minutes or months"),
        (WALL_UNITS, "P1M", "months"),
        (WALL_UNITS, "1/7 day", "12342 and 12343"),
        (GAME_UNITS, "1/7 day", "171 and 172"),
        (GAME_UNITS, "10m", "minutes"),
    ],
)
def test_unclear_durations_are_refused(units, text, cause):
    with pytest.raises(BadValue, match=cause):
        units.parse(text)


@given(st.sampled_from([WALL_UNITS, GAME_UNITS]), st.integers(-(2**62), 2**62))
def test_a_spelt_duration_reads_back(units, duration):
    assert units.parse(units.spell(duration)) == duration


@pytest.mark.parametrize(
    ("text", "t"),
    [
        ("2027-01-01", NEW_YEAR - HOUR),
        ("2027-01-01 01:00", NEW_YEAR),
        ("2027-01-01t00:00:00.000z", NEW_YEAR),
        ("20270101T000000Z", NEW_YEAR),
        ("2027-01-01+02:00", NEW_YEAR - 2 * HOUR),
        ("Sun 2026-10-25 02:00 +02:00", 1792886400),
        ("1798761600", NEW_YEAR),
        ("@2027", 2027),
        ("Now", 77),
    ],
)
def test_times_are_read_in_the_given_zone(text, t):
    assert parse_time(text, AMSTERDAM, now=77) == t


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2026-10-25T02:30", r"twice.*02:30:00\+02:00 or .*02:30:00\+01:00"),
        ("2027-03-28T02:30", r"skipped.*02:30:00\+01:00 or .*02:30:00\+02:00"),
        ("1792800000000", "this looks like milliseconds.*1792800000"),
        ("2027", "year"),
        ("20270101", "2027-01-01"),
        ("01/02/2027", "year first"),
        ("2027-02-30", "not a real time"),
    ],
)
def test_unclear_times_are_refused(text, cause):
    with pytest.raises(BadValue, match=cause):
        parse_time(text, AMSTERDAM, now=0)


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        (
            "Fri-Mon 9:00-10:00",
            ["Mon 09:00-10:00", "Fri 09:00-10:00", "Sat 09:00-10:00", "Sun 09:00-10:00"],
        ),
        ("tuesday, THU 19:00 – 24:00", ["Tue 19:00-00:00", "Thu 19:00-00:00"]),
        ("weekends 22:30-01:00", ["Sat 22:30-01:00", "Sun 22:30-01:00"]),
    ],
)
def test_weekly_hours(text, hours):
    assert [*map(str, read_hours(text))] == hours


def near(pieces):
    return st.text() | st.lists(st.sampled_from(pieces.split("|")), max_size=9).map("".join)


@given(near("1|0|44|9999999999|.|/|,|-| |h|d|M|month|P|T|e|٣|²|Mon|:00|0x|y|winter"))
def test_any_text_gives_a_value_or_a_reason(text):
    readers = (
        WALL_UNITS.parse,
        GAME_UNITS.parse,
        read_seed,
        read_hours,
        lambda t: parse_game_date(t, GameCalendar()),
    )
    for read in readers:
        try:
            assert isinstance(read(text), int | list)
        except BadValue as bad:
            assert bad.help  # noqa: PT017


@given(
    near("2027-01-01|0001-01-01|9999-12-31|2027-W53-1|T|23|24|:59|:60|Z|+|-| |@|.5"),
    st.sampled_from([UTC, AMSTERDAM]),
)
def test_any_time_gives_a_value_or_a_reason(text, zone):
    try:
        assert isinstance(parse_time(text, zone, 0), int)
    except BadValue as bad:
        assert bad.help  # noqa: PT017


def loads_or_is_placed(raw):
    return all(
        finding.line >= 1 and finding.column >= 1 and finding.help for finding in findings(raw)
    )


@given(st.binary(max_size=8), st.integers(0, len(WHOLE)), st.integers(0, 20))
def test_any_damage_to_a_config_gives_a_world_or_findings(junk, place, lost):
    assert loads_or_is_placed(WHOLE.encode()[:place] + junk + WHOLE.encode()[place + lost :])


scalars = st.sampled_from(
    [0, 1, 2, 7, -1, 2**62, 2**64, 0.5, float("nan"), True, "", "ticks", "2h", "a", "UTC"]
)
values = scalars | st.lists(scalars, max_size=3) | st.datetimes() | st.times()


def tables(names):
    return st.dictionaries(st.sampled_from(sorted(names)), values, max_size=4)


@given(
    st.fixed_dictionaries(
        {},
        optional={
            "clock": tables(keys.CLOCK) | st.just({"kind": "ticks"}),
            "tide": tables(keys.TIDE).map(lambda table: {"pool": ["a"]} | table) | values,
            "change": st.lists(
                tables(keys.CHANGE).map(lambda table: {"at": 5} | table), max_size=2
            ),
            "calendar": tables(keys.CALENDAR)
            | st.fixed_dictionaries({"event": st.lists(tables(keys.EVENT))}),
            "targets": tables(keys.TARGETS),
            "player": st.lists(tables(keys.PLAYER), max_size=2),
            "labels": tables("ab"),
            "lint": tables(keys.LINT),
        },
    )
)
def test_any_values_in_a_config_give_a_world_or_findings(data):
    assert loads_or_is_placed(tomli_w.dumps(data))


@pytest.mark.parametrize(
    ("name", "raw"),
    [
        ("-", b"player,start,end\nana,2027-01-01 10:00,2027-01-01 11:00\n"),
        ("log.txt", "Logins\n\nplayer\tstart\nana\t5\nbo\t6\n".encode("utf-16")),
        ("log.txt", b"sep=;\nplayer;start\n" + b"ana;5\n" * 200_000),
        ("log.csv.gz", b"\x1f\x8b\x08\x00\xff"),
    ],
    ids=range(4),
)
@pytest.mark.parametrize("read", [read_world, read_player_file])
def test_a_log_of_play_is_named_as_one(read, name, raw):
    with pytest.raises(tide.ConfigError, match=r"This is a CSV.*--sessions") as rejected:
        read(Document(raw, name))
    assert len(rejected.value.findings) == 1


def test_a_broken_config_with_commas_is_not_taken_for_a_log():
    assert "CSV" not in findings('pool = [\n"a",\n"b",\n"c",\n')[0].message


@pytest.mark.parametrize(
    ("written", "name"),
    [
        *((text, "UTC+02:00") for text in ("UTC+2", "utc +02:00", "GMT+2", "+0200", "+2")),
        *((text, "UTC-05:00") for text in ("GMT-5", "UTC\u22125", "-05")),
        *((text, "UTC+05:30") for text in ("+05:30", "UTC+5:30", "GMT+530", "UTC+5.5")),
        *((text, "Europe/Amsterdam") for text in ("europe/amsterdam", " EUROPE/AMSTERDAM")),
        ("America/new york", "America/New_York"),
        ("etc/gmt+2", "Etc/GMT+2"),
        ("CET", "CET"),
        ("UTC+14", "UTC+14:00"),
        ("UTC+0", "UTC"),
    ],
)
def test_a_zone_is_read_as_meant(written, name):
    assert str(read_zone(written)) == name


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("UTC+15", "14 hours"),
        ("UTC+5.30", "UTC+2"),
        ("est", "America/New_York"),
        ("PST", "America/Los_Angeles"),
        ("(UTC+01:00) Amsterdam, Berlin", 'mean "Europe/Amsterdam"'),
        ("localtime", "not a time zone"),
        (2, "UTC+2"),
    ],
)
def test_a_zone_that_is_unclear_is_refused(written, advice):
    with pytest.raises(BadValue, match=re.escape(advice)):
        read_zone(written)


def test_the_reversed_sign_of_an_etc_zone_is_doubted():
    assert '2h behind UTC: the sign in these names is reversed. Write "UTC-2"' in zone_doubt(
        "Etc/GMT+2"
    )
    assert "10h ahead of UTC:" in zone_doubt(ZoneInfo("Etc/GMT-10"))
    assert [zone_doubt(name) for name in ("Etc/GMT+0", "GMT+2", "Asia/Tokyo")] == [None] * 3
