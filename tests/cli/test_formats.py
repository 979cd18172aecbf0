"""Every format, with names that try to be something other than text."""

import csv
import io
import json
import re
from datetime import timedelta
from xml.etree import ElementTree

import openpyxl
import pytest
import vobject
from rich.cells import cell_len

import tide
from tests.worlds import EXAMPLES, config
from tide_cli.output.parts import STOPPED_EARLY, showing_a_part

AWKWARD = ["[red]x", "<script>", "=1+1", "a|b", "a,b;c", "潮の島", "*a*_b_", "a\\nb & c"]
WORLD = "seed = 1\n" + config(sockets=4, pool=AWKWARD)
AT = ("--at", "2027-01-01")
GROUP = ("--players", EXAMPLES / "players.toml")
CALLS = [
    ("forecast", "world.toml", *AT),
    (
        "forecast",
        EXAMPLES / "upgrade.toml",
        "--at",
        "2027-02-20",
        "--for",
        "20w",
        "--tz",
        "Asia/Kolkata",
    ),
    ("forecast", "--preset", "colony"),
    ("status", "world.toml", *AT),
    ("deck", "world.toml", *AT, "--explain", "--rounds", 3),
    ("recurrence", "world.toml", *AT, "--rounds", 50),
    ("calendar", "--for", "20d", "--until-day", 45),
    ("coverage", "world.toml", *AT, *GROUP),
    ("tune", "world.toml", *AT, *GROUP, "--window", "40h,44h", "--gap", "28h"),
    ("seeds", "world.toml", *AT, "--opens-with", "a,b;c,=1+1", "--range", "0..300"),
    ("diff", "world.toml", "other.toml", *AT),
    ("rules",),
]


@pytest.fixture(autouse=True)
def worlds(write):
    write(WORLD)
    write("seed = 1\n" + config(sockets=4, pool=AWKWARD[::-1]), "other.toml")


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0])
def test_every_command_writes_every_format(run, call):
    assert run(*call, "--format", "json").json["format"] == 1
    header, *rows = csv.reader(io.StringIO(run(*call, "--format", "csv").out))
    assert {len(row) for row in rows} == {len(header)}
    assert not any(cell.startswith("=") for row in rows for cell in row)
    run(*call, "-o", "out.xlsx")
    titles, *lines = openpyxl.load_workbook("out.xlsx").active.rows
    assert (len(lines), set(header) <= {cell.value for cell in titles}) == (len(rows), True)
    assert not any(cell.data_type == "f" for line in lines for cell in line)
    markdown = run(*call, "--format", "markdown", "--details").out
    assert "| ---" in markdown
    prose = "".join(markdown.split("```")[::2])
    assert not any(markup in prose for markup in ("<script>", "a|b", "[red]", "*a*"))
    page = run(*call, "--format", "html").out
    assert (page.count("<script>"), "<table" in page, "Tide report" in page) == (1, True, False)
    assert not any(outside in page for outside in ("http", "src=", "@import"))


@pytest.mark.parametrize("columns", [80, 140])
@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0])
def test_tables_fit_the_screen(run, monkeypatch, call, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    lines = [line for line in run(*call).out.splitlines() if str(EXAMPLES) not in line]
    assert 0 < max(map(cell_len, lines)) <= columns


def test_the_chart_uses_a_wider_screen(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "140")
    assert max(map(cell_len, run(*CALLS[0]).out.splitlines())) == 140


def test_the_chart_draws_each_docking_to_scale(run, monkeypatch):
    # 72 columns for 6 days is two hours a column: 6.6 hours of amber, and 4.4 of violet.
    monkeypatch.setenv("COLUMNS", "75")
    monkeypatch.setenv("LC_ALL", "C")
    lines = run(
        "forecast", "--preset", "mvp", "--seed", 42, "--at", 0, "--for", "6d"
    ).out.splitlines()
    bar = "+++" + "=" * 17 + "~~"
    assert lines[lines.index(f"0  {bar:36}{bar}") - 1] == f"   {'tin-highlands':36}salt-flats"


@pytest.mark.parametrize("columns", [40, 80])
def test_no_name_or_time_is_cut(run, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    table = run(*CALLS[0], "--tz", "Europe/Amsterdam").out
    for row in csv.DictReader(
        io.StringIO(run(*CALLS[0], "--tz", "Europe/Amsterdam", "--format", "csv").out)
    ):
        assert row["land"].removeprefix("'") in table
        assert row["leaves"][:16].replace("T", " ") in table
    assert "Leaves (+01:00)" in table


def test_columns_line_up_under_wide_characters(run):
    rows = [line for line in run(*CALLS[0]).out.splitlines() if line.endswith("/8")]
    assert any("潮の島" in row for row in rows)
    assert len({cell_len(row) for row in rows}) == 1


def events(result):
    calendar = vobject.readOne(result.out)
    return {event.uid.value: event for event in calendar.contents.get("vevent", [])}


def test_a_second_parser_reads_the_calendar_back(run):
    result = run(*CALLS[0], "--format", "ics", "--remind", "2h")
    dockings = run(*CALLS[0], "--format", "json").json["dockings"]
    read = list(events(result).values())
    assert [
        (e.summary.value, e.dtstart.value.timestamp(), e.dtend.value.timestamp()) for e in read
    ] == [(d["land"], d["start"], d["end"]) for d in dockings]
    assert all(e.valarm.trigger.value == e.dtend.value - timedelta(hours=2) for e in read)
    assert all(len(line) <= 75 and b"\n" not in line for line in result.out.encode().split(b"\r\n"))
    assert run(*CALLS[0], "--format", "ics", "--remind", "2h") == result


def test_uids_follow_the_docking_and_not_the_export(run, write):
    def starts(*call):
        return {
            uid: e.dtstart.value
            for uid, e in events(run("forecast", *call, "--format", "ics")).items()
        }

    first = starts("world.toml", *AT)
    write(WORLD + '[labels]\n"a|b" = "Renamed"', "moved.toml")
    later = starts("moved.toml", "--at", "2027-01-08")
    assert (
        {uid for uid in later if later[uid] in first.values()}
        == first.keys() & later.keys()
        != set()
    )
    assert first.keys().isdisjoint(
        starts("world.toml", *AT, "--seed", 2) | starts("other.toml", *AT)
    )


def test_an_empty_calendar_still_has_a_component(run):
    result = run(
        "forecast",
        "--preset",
        "mvp",
        "--seed",
        1,
        "--at",
        "@160000",
        "--for",
        "1h",
        "--format",
        "ics",
    )
    assert [child.name for child in vobject.readOne(result.out).components()] == ["VTIMEZONE"]


def test_the_svg_is_well_formed_and_names_every_docking(run):
    svg = ElementTree.fromstring(run(*CALLS[0], "--format", "svg").out)
    titles = [
        group[0].text
        for group in svg.iter("{http://www.w3.org/2000/svg}g")
        if group.get("class") == "docking"
    ]
    dockings = run(*CALLS[0], "--format", "json").json["dockings"]
    assert [title.split(", socket")[0] for title in titles] == [d["land"] for d in dockings]


def test_the_page_stands_alone_and_states_how_it_was_made(run, write):
    page = run(
        "forecast",
        write(WORLD.replace("sockets", "drift_out_window_frac = 0.1\nsockets")),
        *AT,
        *GROUP,
        "--format",
        "html",
    ).out
    assert page.count("<script>") == 1
    assert not any(outside in page for outside in ("http", "src=", "@import"))
    for part in (
        "tide forecast world.toml --at 2027-01-01",
        "Round decks",
        "guaranteed longest wait",
        "night-owl",
        "violet-too-short",
    ):
        assert part in page
    colony = run("forecast", "--preset", "colony", "--format", "html").out
    assert all(part in colony for part in ("late winter", "eclipse", 'class="night"'))


def test_the_ending_picks_the_format(run, tmp_path):
    assert run(*CALLS[0], "-o", "out.json").out == ""
    assert json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))["seed"] == "1"
    run(*CALLS[0], "-o", "out.json", "--format", "csv")
    assert (tmp_path / "out.json").read_text(encoding="utf-8").startswith("epoch,")
    assert run(*CALLS[0], "-o", "world.toml", "--format", "json").status == 2


def test_a_name_at_the_charts_end_never_covers_the_bar_before(run, write, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    path = write(config(pool=["a" * 30, "b" * 30, "c" * 30], dock_window="66h", gap="6h"))
    lines = run("forecast", path, "--seed", 1, "--at", 0, "--for", "73h").out.splitlines()
    names = lines[next(n for n, line in enumerate(lines) if line.startswith("0  ")) - 1]
    assert [len(name) for name in names.split()] == [30, 1]
    svg = run("forecast", path, "--seed", 1, "--at", 0, "--for", "73h", "--format", "svg").out
    assert [len(name) for name in re.findall(r'class="halo".*?>(.*?)<', svg)] == [30, 1]


def test_the_page_explains_changes_and_short_stays_where_they_are(run):
    call = ("forecast", EXAMPLES / "upgrade.toml", "--at", "2027-02-25", "--format", "html")
    page = re.sub("</?time[^>]*>", "", run(*call).out)
    assert "8 lands, 4 sockets" in page[: page.index("<nav")]
    assert "Change 1 takes effect" in page[page.index("<figure>") : page.index("</figure>")]
    assert "* A short stay: it is already part-way through when the schedule restarts" in page


def test_a_page_of_one_land_offers_only_it_and_says_what_its_figures_count(run):
    call = ("forecast", "world.toml", *AT, *GROUP, "--land", "a|b", "--format", "html")
    page = run(*call).out
    assert re.findall(r'<button type="button" data-land="(.*?)"', page) == ["a|b"]
    assert "These figures count every docking, not only a|b." in page
    assert "No docking matches in this span." in run(*call, "--for", "1s", "--socket", 0).out


def test_the_waits_on_a_page_name_each_tuning(run):
    call = ("forecast", EXAMPLES / "upgrade.toml", "--at", "2027-02-25", "--format", "html")
    waits = re.sub("<[^>]*>", "", run(*call).out.partition('id="waits"')[2])
    assert "The first tuning, until Tue 2027-03-02 12:00 UTC: 3 lands, 1 socket" in waits
    assert "The tuning of change 1: 8 lands, 4 sockets" in waits
    assert "The tuning of change 1" not in run(*call, "--for", "1d").out


@pytest.mark.parametrize("command", ["forecast", "status"])
def test_a_page_on_a_game_clock_explains_its_ticks(run, command):
    page = run(command, "--preset", "colony", "--format", "html").out
    assert page.count("is 40 ticks past hour 4, and an hour has 50 ticks") == 1


def test_a_page_of_stopped_work_says_that_it_is_a_part(run):
    with showing_a_part():
        assert STOPPED_EARLY in run("odds", "--seeds", 10, "--format", "html").out


def stays(page, kind):
    bars = re.findall(rf'<g class="{kind}"[^>]*socket="(\d+)" data-start="(\d+)"', page)
    return {(int(socket), int(start)) for socket, start in bars}


def test_a_timeline_of_the_next_few_shows_every_socket_that_is_taken(run):
    listed = run(*CALLS[0], "--next", 2, "--format", "json").json
    every = run(*CALLS[0], "--until", f"@{listed['to']}", "--format", "json").json
    wanted, taken = ({(d["socket"], d["start"]) for d in r["dockings"]} for r in (listed, every))
    page = run(*CALLS[0], "--next", 2, "--format", "html").out
    assert stays(page, "docking") == wanted
    assert stays(page, "stretch unlisted") == taken - wanted != set()


def test_a_public_page_is_the_same_for_seeds_that_differ_in_what_it_leaves_out(run):
    def page(seed, *flags):
        return run(*CALLS[0], "--next", 1, "--seed", seed, "--format", "html", *flags).out

    world = tide.loads(WORLD)
    first = {n: next(iter(tide.forecast(world, seed=n, at=AT[1], next=1))) for n in range(1, 200)}
    twin = next(seed for seed in range(2, 200) if first[seed][:-1] == first[1][:-1])
    others = (re.findall(r'unlisted".*?<title>(.*)', page(seed)) for seed in (1, twin))
    assert next(others) != next(others)
    assert page(1, "--public") == page(twin, "--public")
    assert "a socket that looks empty may be taken" in page(1, "--public")


@pytest.mark.parametrize(
    ("edit", "later"), [("dock_window=40h", 0), ("clock.origin=2027-01-09T00:00:00Z", 8)]
)
def test_a_diff_draws_each_worlds_own_dockings_on_one_axis(run, write, edit, later):
    world = write("seed = 1\n" + config(origin=1_798_761_600))
    page = run("diff", world, *AT, "--set", edit, "--format", "html").out
    _, *halves = page.split(" timeline, with seed 1")
    (axis,) = set(re.findall(r'data-start="(\d+)" data-stop="(\d+)" (data-length.*?)data-h', page))
    for half, settings, days in zip(halves, ((), ("--set", edit)), (0, later), strict=True):
        span = ("--at", f"@{int(axis[0]) + days * 86_400}", "--until", f"@{axis[1]}")
        dockings = run("forecast", world, *span, *settings, "--format", "json").json["dockings"]
        assert stays(half, "docking") == {(d["socket"], d["start"]) for d in dockings} != set()


def test_a_diff_marks_where_the_worlds_part_only_if_they_agreed_until_then(run):
    call = ("diff", EXAMPLES / "upgrade.toml", *AT, "--format", "html", "--set")
    assert run(*call, "change.1.at=2027-03-01T00:00:00Z").out.count(">they part<") == 2
    assert ">they part<" not in run(*call, "dock_window=40h").out


def test_a_diff_sets_runs_that_land_at_other_ticks_side_by_side_by_day(run):
    call = ("diff", "--preset", "colony", "--set", "calendar.days_per_month=12")
    assert run(*call, "--format", "html").out.count("<figcaption>From run day 1 00h") == 2


def test_a_page_marks_what_a_player_of_a_log_missed(run):
    log = EXAMPLES / "sessions.csv"
    player = ("--sessions", log, "--player", "p05", "--missed")
    call = ("forecast", EXAMPLES / "tier1.toml", "--seed", 1, *player)
    caught = [d["caught"] for d in run(*call, "--format", "json").json["dockings"]]
    marks = re.findall(r'data-title="Player">(caught|missed)', run(*call, "--format", "html").out)
    assert [mark == "caught" for mark in marks] == caught


@pytest.mark.parametrize("format", ["svg", "html", "xlsx"])
def test_too_many_to_draw_or_to_hold_are_refused(run, format):
    result = run(*CALLS[0], "--next", 10**12, "-o", f"out.{format}")
    assert (result.status, "Ask for less with --next" in result.err) == (2, True)
