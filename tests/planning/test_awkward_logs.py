"""Logs that are easy to misread. Most hold the same two evenings, which catch 2 of 7 dockings."""

import json
import random
import re
import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import tide
from tests.planning.test_read_sessions import EVENING, HEADER, at, played, read
from tests.worlds import MVP
from tide import QuestionError

LOGS = Path(__file__).parent.parent / "data" / "logs"
EVENINGS = [(at(f"{day}T18:30"), at(f"{day}T19:45")) for day in ("2026-10-14", "2026-11-01")]


def events(login, logout, title="event"):
    rows = (f"a,{start},{login}\na,{end},{logout}\n" for start, end in EVENINGS)
    return f"user,time,{title}\n" + "".join(rows)


@pytest.mark.parametrize(
    ("name", "mend"),
    [
        ("end-stamped", "--columns end=event_timestamp"),
        ("relog", "--bridge 1m"),
        ("zone-name", "--tz Europe/Berlin"),
        ("event-names", ""),
    ],
)
def test_the_mend_that_is_offered_gives_the_two_evenings(run, name, mend):
    call = ("coverage", "--preset", "mvp", "--sessions", LOGS / f"{name}.csv", "--format", "json")
    assert mend in " ".join(run(*call).err.split())
    mended = run(*call, *mend.split())
    (player,) = mended.json["players"]
    assert (player["caught"], player["total"], mended.err) == (2, 7, "")


@pytest.mark.parametrize(
    ("content", "taken", "mend"),
    [
        (f"user,ts,length_s\na,{EVENING},60", "start", "end=ts"),
        (f"user,ts,end_reason,length_s\na,{EVENING},quit,60", "start", "end=ts"),
        ("user,date,time,minutes\na,2027-01-14,19:00,1", "start", "end=date+time"),
        (f"user,ts,event,secs\na,{EVENING},level,60\na,{EVENING},quit,60", "end", "start=ts"),
    ],
)
def test_a_time_beside_a_length_may_be_either_end(content, taken, mend):
    readings = {"start": [(EVENING, EVENING + 60)], "end": [(EVENING - 60, EVENING)]}
    log, mended = read(content), read(content, columns=mend)
    assert f'give `columns="{mend}"`' in log.warnings[0]
    assert played(log)["a"] == readings.pop(taken)
    assert ([played(mended)["a"]], mended.warnings) == ([*readings.values()], ())


def test_advice_keeps_the_columns_given_and_can_be_pasted(run, write):
    log = write(f"kto,Event Time,minutes\na,{EVENING},60\n", "log.csv")
    told = " ".join(run("coverage", "--sessions", log, "--columns", "player=kto").err.split())
    advice = told.partition("give ")[2].partition(";")[0]
    assert shlex.split(advice) == ["--columns", "player=kto,end=Event Time"]


def test_ids_that_end_in_zeros_by_chance_are_no_sign_of_rounding():
    def is_told(ids):
        log = read(HEADER + "".join(f"{id},{EVENING},{EVENING + 60}\n" for id in ids))
        return any("rounded" in warning for warning in log.warnings)

    ids = [76_561_198_000_000_000 + n for n in random.Random(1).sample(range(10**9), 500)]
    assert not is_told(ids)
    assert not is_told([10**14, 2 * 10**14, ids[0]])
    assert is_told([*ids[:400], *(id // 100 * 100 for id in ids[400:])])
    assert "rounded" in tide.read_sessions(LOGS / "rounded-ids.csv").warnings[0]


def as_javascript(id):
    return repr(float(id)).partition("e")[0].replace(".", "").ljust(17, "0")


@pytest.mark.parametrize("spell", ["{:.0f}".format, "{:.1f}".format, as_javascript])
def test_ids_that_went_through_a_float_are_told(spell):
    ids = [76_561_198_000_000_000 + n for n in random.Random(2).sample(range(10**9), 4)]
    log = read(HEADER + "".join(f"{spell(id)},{EVENING},{EVENING + 60}\n" for id in ids))
    assert "rounded" in log.warnings[0]


def advice_in(words):
    return re.search('columns="(.*?)"', str(words))[1]


def visits(*stories):
    """The two evenings, each with a story's events spread evenly from its start to its end."""
    rows = []
    for (start, end), story in zip(EVENINGS, (stories[0], stories[-1]), strict=True):
        names = story.split()
        times = np.linspace(start, end, len(names), dtype=int)
        rows += (f"a,{time},{name}\n" for time, name in zip(times, names, strict=True))
    return "user,time,event\n" + "".join(reversed(rows))


@pytest.mark.parametrize(
    "stories",
    [
        ["session_start leave join session_end"],
        ["session_start start end quit start session_end"],
        ["session_start login session_end"],
        ["session_start leave session_end"],
        ["boot chat_session_start chat_session_end shutdown"],
        ["hello join leave bye"],
        ["login leave join logout", "login leave join disconnect"],
    ],
)
def test_events_from_inside_the_game_are_told_with_the_pair_that_works(stories):
    log = read(content := visits(*stories))
    assert played(log) != {"a": EVENINGS}
    mended = read(content, columns=advice_in(log.warnings[-1]))
    assert (played(mended), len(mended.warnings)) == ({"a": EVENINGS}, 1)


@pytest.mark.parametrize(
    "content",
    [
        visits("login logout", "login disconnect"),
        visits("login logout") + "".join(f"a,{end + 2},disconnect\n" for _, end in EVENINGS),
        visits("af_app_opened tutorial_start tutorial_end af_app_closed"),
    ],
)
def test_events_that_cut_no_visit_are_ordinary(content):
    log = read(content)
    assert (played(log), "columns=" in str(log.warnings)) == ({"a": EVENINGS}, False)


@pytest.mark.parametrize(
    "header", ["user,note,last_seen,secs", "user,event,received_at,length_s", "user,event,ts,x_s"]
)
def test_one_time_and_a_length_are_offered_as_an_end_and_a_duration(header):
    content = f"{header}\n" + "".join(f"a,app_close,{end},{end - s}\n" for s, end in EVENINGS)
    with pytest.raises(QuestionError) as refusal:
        read(content)
    columns = advice_in(refusal.value).replace("NAME", "x_s")
    assert played(read(content, columns=columns)) == {"a": EVENINGS}


@pytest.mark.parametrize(
    ("names", "advice"),
    [
        ("CEST EST", "no time zone goes by all those names"),
        ("CST", 'tz="America/Chicago"`. CST can also mean Asia/Shanghai.'),
        ("IST", "can also mean Europe/Dublin or Asia/Jerusalem"),
        ("IST IDT", 'tz="Asia/Jerusalem"`.$'),
    ],
)
def test_a_zone_is_offered_only_if_it_has_every_name(names, advice):
    rows = "".join(f"a,2026-07-01 12:00 {name},60\n" for name in names.split())
    with pytest.raises(QuestionError, match=advice):
        read("player,start,seconds\n" + rows)


@pytest.mark.parametrize(
    ("written", "zone", "utc"),
    [
        ("2026-10-25 02:30 CEST", "Europe/Berlin", "2026-10-25T00:30"),
        ("2026-10-25 02:30 (CET)", "Europe/Berlin", "2026-10-25T01:30"),
        ("10/14/2026 7:00 PM PDT", "America/Los_Angeles", "2026-10-15T02:00"),
        ("2026-07-01 19:00 ET", "America/New_York", "2026-07-01T23:00"),
        ("Wed Oct 14 20:30:00 BST 2026", "Europe/London", "2026-10-14T19:30"),
        ("2012-07-01 12:00 MSK", "Europe/Moscow", "2012-07-01T08:00"),
        ("2026-07-01 12:00 Asia/Tokyo", "Asia/Tokyo", "2026-07-01T03:00"),
    ],
)
def test_a_zones_name_is_read_in_a_zone_that_has_it(written, zone, utc):
    content = f"player,start,seconds\na,{written},60\n"
    log = read(content, tz=zone)
    assert (played(log), log.warnings) == ({"a": [(at(utc), at(utc) + 60)]}, ())
    with pytest.raises(QuestionError, match=f'tz="{zone}"'):
        read(content, tz="Australia/Sydney")


def test_unix_times_are_taken_before_those_that_need_a_zone():
    row = f"a,2027-01-14 20:00 CET,2027-01-14 20:01 CET,{EVENING},{EVENING + 60}"
    assert played(read(f"user,start,end,start_ts,end_ts\n{row}")) == {
        "a": [(EVENING, EVENING + 60)]
    }


def test_a_name_out_of_season_or_of_another_zone_is_told():
    rows = "a,2026-07-01 12:00 CET,60\nb,2026-07-01 12:00 JST,60\n"
    log = read("player,start,seconds\n" + rows, tz="Europe/Berlin")
    assert log.play.start.tolist() == [at("2026-07-01T11:00")]
    left_out, mend, season = log.warnings
    assert ("line 3" in left_out, "an offset" in mend, "CET (line 2)" in season) == (True,) * 3


@pytest.mark.parametrize(
    "names",
    [
        ("Application Opened", "Application Backgrounded"),
        ("ga_session_start", "ga_session_end"),
        ("com.example.PlayerLoggedIn", "com.example.PlayerLoggedOut"),
    ],
)
def test_a_vendors_events_are_known(names):
    log = read(events(*names, title="what"))
    assert (played(log), log.warnings) == ({"a": EVENINGS}, ())
    assert (log.columns["login"], log.columns["logout"]) == names


@pytest.mark.parametrize("title", ["event", "what"])
@pytest.mark.parametrize("names", [("hi there", "bye"), ("1", "0"), ("level_start", "level_end")])
def test_any_two_events_can_be_named(names, title):
    with pytest.raises(QuestionError, match="login=EVENT,logout=EVENT"):
        read(events(*names, title))
    named = "login={},logout={}".format(*names).upper()
    assert played(read(events(*names, title), columns=named)) == {"a": EVENINGS}


def test_named_events_take_the_place_of_the_usual_ones():
    content = events("login", "crash").replace("crash", "afk", 1) + f"a,{EVENINGS[0][0] + 9},quit"
    assert played(read(content, columns="logout=crash+afk")) == {"a": EVENINGS}
    with pytest.raises(QuestionError, match=r'no event "crsh". Did you mean "crash"'):
        read(content, columns="logout=crsh")
    with pytest.raises(QuestionError, match="both"):
        read(content, columns="login=afk,logout=afk")


def test_a_vendors_events_beside_usual_ones_are_offered():
    log = read(events("[V] Start Session", "[V] End Session") + f"b,{EVENING},in\nb,{EVENING},out")
    assert log.names == ("b",)
    assert "login=[V] Start Session,logout=[V] End Session" in log.warnings[1]


def test_a_bridge_joins_only_one_players_rows_that_are_near_enough():
    rows = [("a", 0, 100), ("a", 160, 200), ("a", 261, 300), ("b", 301, 400)]
    content = HEADER + "".join(f"{who},{EVENING + s},{EVENING + e}\n" for who, s, e in rows)
    assert played(read(content, bridge=timedelta(minutes=1))) == {
        "a": [(EVENING, EVENING + 200), (EVENING + 261, EVENING + 300)],
        "b": [(EVENING + 301, EVENING + 400)],
    }
    assert (len(read(content).warnings), read(content, bridge="0s").warnings) == (1, ())
    with pytest.raises(QuestionError, match="longer bridge"):
        tide.coverage(MVP, sessions=read(content, bridge="2m"), bridge="1m")
    with pytest.raises(QuestionError, match="about a log"):
        tide.coverage(MVP, bridge="1m")


def test_a_few_short_pauses_are_ordinary():
    starts = [EVENING, EVENING + 70, *(EVENING + 9000 * n for n in range(1, 20))]
    assert read(HEADER + "".join(f"a,{t},{t + 60}\n" for t in starts)).warnings == ()


@pytest.mark.parametrize(
    "call",
    [
        "tune --deck 3 --window 44h --gap 28h --sockets 1 --origin-hour 0",
        "odds --collect all --seeds 10",
        "diff --preset mvp --set gap=27h --at 2026-10-12",
        "forecast --seed 1 --player a",
    ],
)
def test_every_question_takes_named_events_and_a_bridge(run, write, call):
    def answer(content, *flags):
        log = write(content, "log.csv")
        found = run(*call.split(), "--sessions", log, *flags, "--format", "json")
        assert found.err == ""
        return re.sub(r'"log": \{.*?"bridge": \w+', "", json.dumps(found.json))

    broken = events("hi", "bye") + "".join(
        f"a,{start + cut},bye\na,{start + cut + 10},hi\n"
        for start, _ in EVENINGS
        for cut in (1500, 3000)
    )
    whole = answer(events("login", "logout"))
    assert answer(broken, "--columns", "login=hi,logout=bye", "--bridge", "1m") == whole


def test_sessions_of_over_a_day_are_named():
    (warning,) = tide.read_sessions(LOGS / "long-session.csv").warnings
    assert "lines 3 and 4" in warning


def test_text_that_is_not_utf8_is_told_at_the_last_byte_and_in_a_refusal():
    (warning,) = read(f"start,minutes,player\n{EVENING},5,Я".encode("cp1251")).warnings
    assert "not UTF-8" in warning
    with pytest.raises(QuestionError, match="not UTF-8"):
        read(f"игрок,начало,конец\na,{EVENING},{EVENING}\n".encode("cp1251"))


def test_rows_a_century_apart_are_named():
    content = events("login", "logout") + f"b,{EVENING},login\nb,2199-01-01 10:00,logout\n"
    with pytest.raises(QuestionError, match=r"on line 2, to 2199-01-01, on line 7.*\(line 7\)"):
        tide.coverage(MVP, sessions=read(content))


class Column:
    """As much of a polars Series as a log needs."""

    def __init__(self, values, **dtype):
        self.values, self.dtype = values, SimpleNamespace(**dtype)

    def to_list(self):
        return list(self.values)


class Frame:
    """As much of a polars DataFrame as a log needs."""

    def __init__(self, **columns):
        self.columns = columns

    def __len__(self):
        return len(next(self.iter_columns()).values)

    def __getitem__(self, rows):
        some = self.columns.items()
        return Frame(**{title: Column(c.values[rows], **vars(c.dtype)) for title, c in some})

    def head(self, rows):
        return self[:rows]

    def iter_columns(self):
        return iter(self.columns.values())


@pytest.mark.parametrize(
    ("start", "hours_earlier"),
    [
        (Column(np.array([EVENING] * 300, "M8[s]"), time_unit="us", time_zone="Asia/Tokyo"), 0),
        (Column(np.array([EVENING] * 300, "M8[s]"), time_unit="us", time_zone=None), 1),
        (Column([datetime.fromtimestamp(EVENING, UTC)] * 300), 0),
    ],
)
def test_a_frame_is_a_log(start, hours_earlier):
    lengths = Column(np.array([90] * 299 + ["NaT"], "m8[m]"), time_unit="us")
    frame = Frame(
        note=Column(['two\n"lines", or so'] * 300),
        user=Column([7.0] * 250 + [2**60 + 1] * 48 + [float("nan"), 7]),
        start=start,
        minutes=lengths,
    )
    log = tide.read_sessions(frame, tz="Europe/Berlin")
    visit = (EVENING - 3600 * hours_earlier, EVENING - 3600 * hours_earlier + 5400)
    assert played(log) == {"7": [visit], "1152921504606846977": [visit]}
    assert [some[::2] for some in log.skipped] == [("no player", (300,)), ("no duration", (301,))]
    assert "place 0 is on line 2" in log.warnings[-1]
