"""Logs of play, as tools and spreadsheets save them."""

import gzip
import io
import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tide import QuestionError
from tide.planning.players.logs import cells as text
from tide.planning.players.logs.reading import read_sessions

HEADER = "player,start,end\n"
ROWS = "Zoë,2027-01-14 19:00,2027-01-14 21:30\nbo,2027-02-03 00:05,2027-02-03 12:00\n"
LOG = HEADER + ROWS
EVENING = 1_799_953_200  # 2027-01-14T19:00:00Z


def at(iso):
    return int(datetime.fromisoformat(iso if iso[-6] in "+-" else f"{iso}Z").timestamp())


PLAYED = {
    "Zoë": [(EVENING, EVENING + 9000)],
    "bo": [(at("2027-02-03T00:05"), at("2027-02-03T12:00"))],
}


def read(content, **keywords):
    raw = content.encode() if isinstance(content, str) else content
    return read_sessions(io.BytesIO(raw), **keywords)


def played(log):
    return {name: log.play.stretches_of(number) for number, name in enumerate(log.names)}


def quoted_cells(log):
    return "".join('"' + line.replace(",", '","') + '"\n' for line in log.splitlines())


@pytest.mark.parametrize(
    "content",
    [
        LOG.rstrip(),
        *(LOG.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(LOG.replace("\n", ending) for ending in ("\r\n", "\r", "\r\r\n", ",,\n,,\n")),
        *(LOG.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be")),
        gzip.compress(HEADER.encode(), mtime=0) + gzip.compress(ROWS.encode(), mtime=0),
        quoted_cells(LOG),
        "Playtest, week 2\nExported,2027-03-01 09:00\n\n" + LOG,
        "note,End Time,hashedEmail,SESSIONSTART\n"
        '"a,\n""b""",2027-01-14 21:30,Zoë,2027-01-14 19:00\n'
        '5" disk,2027-02-03 12:00,bo,2027-02-03 00:05\n',
        "user,date,from,to\nZoë,14/01/2027,7:00 PM,9:30 PM\nbo,03/02/2027,0:05,12:00\n",
        "uid,started,playtime_min\nZoë,2027-01-14 19:00,150\nbo,2027-02-03 00:05,715\n",
        "time,user_id,event\n2027-02-03 12:00,bo,session_end\n2027-01-14 19:00,Zoë,LogIn\n"
        "2027-02-03 00:05,bo,session_start\n2027-01-14 21:30,Zoë,log out\n",
    ],
)
def test_however_it_is_saved(content):
    log = read(content)
    assert (played(log), log.skipped_rows, log.warnings) == (PLAYED, 0, ())


@pytest.mark.parametrize(
    "written",
    [
        *("2027-01-14T19:00:00.750Z", "2027-01-14 20:00:00+01", "2027-01-14T13:30-0530"),
        *("2027-01-14 19:00:00 UTC", "20270114T190000Z", "20270114190000", "2027/1/14 19:00"),
        *("1799953200", "1799953200.5", "1799953200999", "1799953200000000", "46401.7916666667"),
        *("14/01/2027 19:00", "1/14/27 7:00\u202fPM", "14.01.2027, 19.00", "01-14-2027 7 p.m."),
        *("14-Jan-2027 19:00", "Thu, January 14th, 2027 at 7:00pm"),
    ],
)
def test_times(written):
    assert played(read(f"player;start;seconds\na;{written};60")) == {"a": [(EVENING, EVENING + 60)]}


def test_twelve_am_is_midnight_and_twelve_pm_is_noon():
    log = read(HEADER + "a,2/13/2027 12:05 AM,2/13/2027 12:05 PM\n")
    assert played(log) == {"a": [(at("2027-02-13T00:05"), at("2027-02-13T12:05"))]}


@pytest.mark.parametrize(
    ("title", "written"),
    [
        *(("duration_s", "5400"), ("durationMs", '"5,400,000"'), ("hours", '"1,5"')),
        *(("length (min)", "9.0E+01"), ("minutes", "90:00"), ("duration", "1:30:00")),
        *(("duration", "1h 30m"), ("duration", "PT1H30M"), ("duration", "0 days 01:30:00")),
        *(("length (h:m)", "1:30"), ("length (mm:ss)", "90:00"), ("play_time_us", "5400000000")),
    ],
)
def test_durations(title, written):
    log = read(f"player,start,{title}\na,{EVENING},{written}\n")
    assert (played(log), log.warnings) == ({"a": [(EVENING, EVENING + 5400)]}, ())


@pytest.mark.parametrize(
    "content",
    [
        "user,logout_time,minutes\na,{end},90",
        "user,ts,category,length_s\na,{end},session_end,5400",
        "user,ts,category,length_s\na,{start},session_start,5400",
        "user,install_time,end_time,minutes\na,{long_ago},{end},90",
        "user,first_login,begin,minutes\na,{long_ago},{start},90",
        "user,start,subscription_end,minutes\na,{start},{long_ago},90",
        "user,signup_date,session_date,start,end\na,2026-01-01,2027-01-14,19:00,20:30",
        "user,start_local,end_local,start_utc,end_utc\na,{long_ago},{long_ago},{start},{end}",
        "game_name,device,name,start,end\nDriftlands,pc,a,{start},{end}",
        "user,time,event\na,{start},login_success\na,{end},app_background",
    ],
)
def test_the_columns_taken_are_those_about_the_visit(content):
    log = read(content.format(start=EVENING, end=EVENING + 5400, long_ago=EVENING - 10**7))
    assert (played(log), log.warnings) == ({"a": [(EVENING, EVENING + 5400)]}, ())


def test_columns_override_the_usual_names_and_may_be_numbers():
    log = f"player,kto,start,od,duration\nx,a,{EVENING + 9},{EVENING},2\n"
    assert played(read(log, columns="player=KTO, start=od,hours=duration")) == {
        "a": [(EVENING, EVENING + 7200)]
    }
    assert played(read(log, columns="end=od,seconds=duration")) == {"x": [(EVENING - 2, EVENING)]}
    assert played(read(ROWS, columns={"player": 1, "start": 2, "end": 3})) == PLAYED


def test_the_last_row_can_settle_the_order_of_day_and_month(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_SIZE", 64)
    open_rows = HEADER + "a,02/03/2027 10:00,02/03/2027 11:00\n" * 9
    for last, day in (("13/03", "2027-03-02"), ("03/13", "2027-02-03")):
        log = read(open_rows + f"b,{last}/2027 10:00,{last}/2027 11:00\n")
        assert played(log)["a"][0].start == at(f"{day}T10:00")
    assert played(read(open_rows, date_order="month-first"))["a"][0].start == at("2027-02-03T10:00")
    with pytest.raises(QuestionError, match=r"line 2.*date_order"):
        read(open_rows)


def test_times_with_no_offset_are_in_the_zone_across_daylight_saving():
    zone, draws = ZoneInfo("Australia/Lord_Howe"), random.Random(1)
    changes = (at("2027-04-03T15:00"), at("2027-10-02T15:30"))
    times = [draws.choice(changes) + draws.randint(-90_000, 90_000) for _ in range(300)]
    local = [datetime.fromtimestamp(t, zone).replace(fold=0) for t in times]
    rows = "".join(f"{n},{moment:%Y-%m-%d %H:%M:%S},1\n" for n, moment in enumerate(local))
    log = read("player,start,seconds\n" + rows, tz=zone)
    assert log.play.start.tolist() == [moment.timestamp() for moment in local]


def test_a_visit_may_end_in_the_second_coming_of_an_hour_or_on_the_next_day():
    log = read(HEADER + "a,2026-10-25 02:50,2026-10-25 02:10\n", tz="Europe/Amsterdam")
    assert played(log) == {"a": [(at("2026-10-25T00:50"), at("2026-10-25T01:10"))]}
    log = read("player,day,start,end\na,2027-01-14,19:00,01:00\n")
    assert played(log) == {"a": [(EVENING, EVENING + 6 * 3600)]}


@pytest.mark.parametrize("block_size", [61, 1 << 19])
def test_each_row_left_out_is_counted_and_named_by_line(monkeypatch, block_size):
    monkeypatch.setattr(text, "BLOCK_SIZE", block_size)
    rows = [
        *("Title", HEADER.strip(), '"two\r\nlines",2027-01-14 19:00,2027-01-14 19:00', ""),
        *("a,2027-01-14 19:00,", "a,2027-01-14 19:00,NULL", "a,2027-01-14 19:00,2027-01-14 18:59"),
        *("a,2027-02-29 19:00,2027-03-01 19:00", ",2027-01-14 19:00,2027-01-14 20:00", "Total"),
        "a,2027-01-14 19:00,9999-12-31 00:00",
    ]
    log = read("\r\n".join(rows))
    assert (log.rows, log.skipped_rows, log.names) == (8, 7, ("two\nlines",))
    assert {some.reason: some.lines for some in log.skipped} == {
        "no end": (6, 7),
        "an end before the start": (8,),
        "a start that is not a time": (9,),
        "no player": (10,),
        "no start": (11,),
        "an end that is not a time": (12,),
    }


def test_events_pair_up_in_any_order():
    events = {
        "crashes": "+0 +5 -6",
        "devices": "+0 +1 -2 -3",
        "rejoins": "+0 -1 +1 -2",
        "glances": "+4 -4",
        "gaps": "+0 +30 -31 -60",
    }
    rows = [
        f"{name},{EVENING + 3600 * int(each[1:])},{'join' if each[0] == '+' else 'leave'}\n"
        for name, story in events.items()
        for each in story.split()
    ]
    random.Random(1).shuffle(rows)
    log = read("user,time,action\n" + "".join(rows) + f"gaps,{EVENING},purchase\n")
    hours = {
        name: [(t - EVENING) // 3600 for stretch in stretches for t in stretch]
        for name, stretches in played(log).items()
    }
    assert hours == {
        "crashes": [5, 6],
        "devices": [0, 3],
        "rejoins": [0, 2],
        "glances": [4, 4],
        "gaps": [30, 31],
    }
    assert [some.rows for some in log.skipped] == [1, 2, 1]


@pytest.mark.parametrize(
    ("content", "doubt"),
    [
        (f"player,start,duration\na,{EVENING},90", "read as seconds"),
        (f"player,start,minutes\na,{EVENING},1,5", "more cells than the header"),
        (f"player,start,hours\na,{EVENING},24\nb,{EVENING},25", "unbroken play (line 3)"),
        (LOG + ROWS.replace("bo", "Bo"), "lines 3 and 5"),
        *((LOG.replace("bo", id), "rounded") for id in ("7.65612E+16", "8E+16", f"{9**15}000.0")),
        (HEADER + "a,27/01/04 1:00,27/01/04 2:00\na,27/01/24 1:00,27/01/24 2:00", "two-digit"),
        (LOG.replace("end", "end,time_zone"), "not applied"),
        (LOG.replace("start", "Start (PST)"), "local clock"),
        (f"player,start,player's playtime\na,{EVENING},90", "read as seconds"),
        ("player,date,start,end\na,2027-01-14,9:00,5:00", "20 hours"),
        ("player,start,minutes\na,46401,5\na,2027-01-15 00:00:00,5", "only dates"),
        (LOG.replace("bo", "NaN"), "line 3 has an id that may stand for nobody"),
        ("id,start,hours\n" + "".join(f"{n},{EVENING},1\n" for n in range(10)), "number visits"),
        ("id,joined,hours\n" + "".join(f"a,{EVENING},{n}\n" for n in range(10)), "all overlap"),
    ],
)
def test_what_may_be_misread_is_told(content, doubt):
    (warning,) = read(content).warnings
    assert doubt in warning


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        (ROWS, "no header"),
        ('[[player]]\nname = "a"\n', "players="),
        ('{"player": "a", "start": 1}\n', "not a log"),
        ("item,price\nrope,3\n", "no column gives the player"),
        (b"PK\x03\x04", "workbook"),
        (gzip.compress(LOG.encode(), mtime=0)[:-9], "cut short"),
        (HEADER + '"a,' + ROWS, "line 2 never ends"),
        (HEADER + "a,1.71977E+12,1.71977E+12\n", "rounded"),
        (HEADER + "a,2027-01-14,2027-01-15\n", "no times of day"),
        (HEADER + "a,19:00,20:00\n", "no dates"),
        (HEADER + "a,13/01/2027 10:00,01/13/2027 11:00\n", "mixes two orders"),
    ],
)
def test_what_is_not_a_usable_log_is_refused_with_the_cause(content, cause):
    with pytest.raises(QuestionError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "keywords",
    [
        *({"columns": each} for each in ("player", "who=a", "end=nope", "end=a,event=b", 3)),
        {"by": "platform"},
        {"date_order": "backward"},
    ],
)
def test_a_wrong_keyword_is_blamed(keywords):
    with pytest.raises(QuestionError) as refusal:
        read(LOG, **keywords)
    assert [refusal.value.keyword] == list(keywords)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_past_the_limit_is_refused_and_a_plain_file_before_any_work(monkeypatch, pack):
    monkeypatch.setattr(text, "BLOCK_SIZE", 100)
    monkeypatch.setattr(text, "MOST_LINES", 20)
    assert read(pack((HEADER + ROWS * 10).encode())).rows == 20
    work = []
    with pytest.raises(QuestionError, match="limit of 20 rows"):
        read(pack((HEADER + ROWS * 11).encode()), progress=lambda *done: work.append(done))
    assert bool(work) == (pack is gzip.compress)


@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H:%M", "%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M"])
def test_every_day_of_a_leap_year_is_read(spelling):
    days = [datetime(2028, 1, 1, 19, tzinfo=UTC) + timedelta(days) for days in range(366)]
    log = read("player,start,seconds\n" + "".join(f"a,{day:{spelling}},60\n" for day in days))
    assert played(log) == {"a": [(day.timestamp(), day.timestamp() + 60) for day in days]}


@pytest.mark.parametrize("date", ["2027-00-10", "2027-13-10", "2027-12-00", "2027-12-32"])
def test_a_date_that_no_year_has_is_left_out(date):
    log = read(f"{LOG}cy,{date} 19:00,{date} 20:00\n")
    assert (played(log), log.skipped_rows) == (PLAYED, 1)


@pytest.mark.parametrize("block_size", range(61, 100))
def test_a_line_end_that_falls_across_two_blocks_is_one_line_end(monkeypatch, block_size):
    monkeypatch.setattr(text, "BLOCK_SIZE", block_size)
    log = read((HEADER + 3 * ROWS + "cy,2027-01-14 19:00,\n").replace("\n", "\r\n"))
    assert [some.lines for some in log.skipped] == [(8,)]


@pytest.mark.parametrize("block_size", [64, 1 << 19])
@pytest.mark.parametrize(
    ("name", "encoding"), [("Zoë", "cp1252"), ("山田", "sjis"), ("Иван", "cp1251")]
)
def test_a_log_that_is_not_unicode_is_windows_1252_throughout(
    monkeypatch, block_size, name, encoding
):
    monkeypatch.setattr(text, "BLOCK_SIZE", block_size)
    # The first name's two bytes would pass for UTF-8 by themselves.
    early = LOG.replace("Zoë", "Ã©").encode("cp1252")
    log = read(early + ROWS.replace("Zoë", name).encode(encoding))
    assert log.names == ("Ã©", "bo", name.encode(encoding).decode("cp1252"))
    assert ["not UTF-8" in warning for warning in log.warnings] == [True]
