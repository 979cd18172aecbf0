"""Input that is read, but may not mean what its author meant; and wishes that cannot be met."""

import tomllib

import pytest

import tide
from game_calendar import GameCalendar
from tests.worlds import NEW_YEAR, SMALL, findings, rules_broken
from tide.config.game_dates import parse_game_date, short_game_date, spell_game_date
from tide.source import BadValue, Document

TICKS = '[clock]\nkind = "ticks"\n[calendar]\n'
EVENT = TICKS + '[[calendar.event]]\nname = "e"\nevery = "10d"\n'


@pytest.mark.parametrize(
    ("new", "old", "advice"),
    [
        ("a = {\n  b = 1, # one\n  c = 2,\n}", "a = {b = 1, c = 2}", "one line"),
        ("a = [{b = 1\n}, 2]", "a = [{b = 1}, 2]", "one line"),
        ("a = {b = [1,], }", "a = {b = [1]}", "comma out"),
        ("a = 2027-01-01T17:00Z", "a = 2027-01-01T17:00:00Z", "2027-01-01T17:00:00Z"),
        ("a = [2027-01-01 17:00-05:00]", "a = [2027-01-01T22:00:00Z]", "17:00:00-05:00"),
        ("a = 17:30", "a = 17:30:00", "17:30:00"),
        (r'"\xe9" = "\\xe9"', r""""é" = '\xe9'""", r"\u00e9"),
        ('a = """\\e"""', r'a = "\u001b"', r"\u001b"),
    ],
)
def test_toml_1_1_is_read_with_a_warning_that_gives_the_old_spelling(new, old, advice):
    document = Document(new.encode(), "")
    (finding,) = document.findings({})
    assert document.data == tomllib.loads(old)
    assert (finding.rule, "TOML 1.1" in finding.message) == ("not-portable", True)
    assert advice in finding.help


@pytest.mark.parametrize(
    "text",
    [
        "a = {b = [\n1, # {\n], c = '''\n\\x41'''}",
        'a = 2027-01-01T17:00:00+01:00 # 17:00 \\e\nb = "17:00, }"',
        "a = 2027-01-01 17:00:00.5-05:00",
    ],
)
def test_toml_1_0_that_looks_like_1_1_is_left_alone(text):
    document = Document(text.encode(), "")
    assert (document.text, document.problems) == (text, [])


@pytest.mark.parametrize(
    "text", ["a = {b =\n1}", "a = {,}", "a = {b = 1,,}", "a = {b = 1\nc = 2}", "a = 17:00.5"]
)
def test_what_no_toml_allows_is_still_an_error(text):
    assert rules_broken(text) == ["toml-syntax"]


def test_findings_in_toml_1_1_point_at_the_file_as_it_was_written():
    text = 'tide = {\n  pool = ["\\xe9", 5], # lands\n  gap = 0,\n}\nnames = 1\n'
    errors = [(f.line, f.column) for f in findings(text) if f.severity == "error"]
    assert errors == [(2, 19), (3, 9), (5, 1)]
    assert [(f.line, f.column) for f in findings(text.replace("= 0", "= 0h"))] == [(3, 10)]
    assert [(f.line, f.column) for f in findings(text.replace("= 1", "= ?"))] == [(5, 9)]


def test_a_world_in_toml_1_1_can_be_edited_and_keeps_its_comments():
    world = tide.loads("clock = {\n origin = 2027-01-01T00:00Z, # launch\n}\n" + SMALL)
    edited = world.with_values(gap="20h")
    assert (edited.origin, "# launch" in edited.text) == (NEW_YEAR, True)


@pytest.mark.parametrize("line", ["# a\r# b\n", "# a\r\r\n", 'name = "a\rb"\n', "x = '''\r'''\n"])
def test_a_lone_carriage_return_is_pointed_at(line):
    (found,) = (f for f in findings(f"seed = 1\r\n{line}{SMALL}") if f.rule == "not-portable")
    assert (found.line, found.column) == (2, line.index("\r") + 1)


@pytest.mark.parametrize(
    ("text", "why_not", "nearest"),
    [
        (TICKS + "days_per_month = [28, 7, 28]", "cannot differ in length", "festival"),
        (TICKS + "months_per_year = 13", "no length of its own", "list 13 seasons"),
        (
            TICKS + "monthsPerYear = 8",
            "no length of its own",
            "4 seasons, write months_per_season = 2.",
        ),
        (TICKS + "days_per_year = 365", "no length of its own", "multiply"),
        (TICKS + "months_per_season = [3, 4]", "Seasons cannot differ", "deep winter"),
        (TICKS + "daylight = [[6, 18], [8, 16]]", "Every day is alike", "one value"),
        (TICKS + "days_per_week = 7", "no weeks", '"7d"'),
        (TICKS + "leap_years = true", "no leap days", '"4 years"'),
        (TICKS + 'months = ["Frost", "Thaw"]', "no names", "months_per_season = 1"),
        (SMALL + "[weights]\na = 2", "exactly once a round", "second name"),
        (SMALL + "rarity = {a = 2}", "exactly once a round", "second name"),
        ("[tide]\npool = {a = 2, b = 1}", "no weights", "plain names"),
        ('[tide]\npool = [{id = "a", weight = 2}, {id = "b"}]', "no weights", "plain names"),
        (SMALL + 'gap = ["20h", "30h"]', "same window and gap", "one duration"),
        (EVENT + "chance = 0.5", "no chance", "second event"),
        (EVENT + 'first_day = "35d"', "first date", "`offset`"),
    ],
)
def test_what_the_game_cannot_do_is_said_with_the_nearest_thing(text, why_not, nearest):
    (finding,) = findings(text)
    assert finding.severity == "error"
    assert why_not in finding.message
    assert nearest in finding.help


@pytest.mark.parametrize(("offset", "day"), [("35d", 6), ("10d", 1), ("9d 23h 49 ticks", None)])
def test_an_offset_is_not_a_first_date(offset, day):
    found = [f.message for f in tide.loads(f'{EVENT}offset = "{offset}"').warnings]
    assert [f"first on day {day} " in message for message in found] == ([True] if day else [])


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        ("", ["empty-change"]),
        ('gap = "1d 4h"', ["empty-change"]),
        ("eviction_grace = 5", []),
        ("nonsense = 5", ["unknown-key"]),
    ],
)
def test_a_change_that_changes_nothing_is_a_warning(keys, rules):
    assert rules_broken(f"{SMALL}[[change]]\nat = 5\n{keys}") == rules


@pytest.mark.parametrize(
    ("per_season", "named"), [(3, None), (4, "months 6 and 7"), (5, "months 7 to 9")]
)
def test_a_name_that_several_months_share_is_doubted(per_season, named):
    calendar, notes = GameCalendar(months_per_season=per_season), []
    assert (
        parse_game_date("year 1, mid summer, day 1", calendar, notes) == (per_season + 1) * 12_000
    )
    world = tide.loads(f'{TICKS}months_per_season = {per_season}\nlanding = "mid summer"')
    doubts = [*notes, *map(str, world.warnings)]
    assert [named in doubt for doubt in doubts] == ([True, True] if named else [])
    parse_game_date("late summer", calendar, notes := [])
    assert notes == []


@pytest.mark.parametrize(
    ("time", "ticks", "doubts"),
    [
        *((time, 625, 0) for time in ("12:30", "12:30:00", "at 12h30", "12:30 pm", "12h+25")),
        ("12am", 0, 0),
        ("6pm", 900, 0),
        ("12:20", 616, 1),
    ],
)
@pytest.mark.parametrize("date", ["Y1 M2 D5", "1-2-5"])
def test_a_date_may_have_a_time_of_day(date, time, ticks, doubts):
    assert parse_game_date(f"{date} {time}", GameCalendar(), notes := []) == 16_800 + ticks
    assert len(notes) == doubts


@pytest.mark.parametrize("text", ["Y1 12:60", "Y1 24:00", "Y1 13pm", "Y1 (absolute tick 5)"])
def test_a_time_that_the_day_does_not_have_is_refused(text):
    with pytest.raises(BadValue):
        parse_game_date(text, GameCalendar())


def test_a_day_alone_is_not_taken_for_a_run_day_in_silence():
    assert parse_game_date("day 5 12h", GameCalendar(), notes := []) == 5400
    assert "day of the run" in notes[0]


def test_a_printed_date_reads_back_as_its_tick():
    seasons = ("H1", "Long Night", "wet, cold", "half-light", "day 2")
    calendar = GameCalendar(3, 4, 2, 4, seasons, (1, 3))
    for tick in range(-500, 500, 7):
        full = f"{spell_game_date(calendar, tick)} (absolute tick {tick})"
        for text in (full, short_game_date(calendar, tick)):
            assert (parse_game_date(text, calendar, notes := []), notes) == (tick, [])
