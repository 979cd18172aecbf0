"""A forecast for other people: public exports, chat posts, workbooks and calendar feeds."""

import csv
import io
import re
import zipfile
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import openpyxl
import pytest
import vobject

from tests.worlds import DAY, EXAMPLES, HOUR, NEW_YEAR, config
from tide_cli.commands.forecast import FORMATS
from tide_cli.inputs import options as when
from tide_cli.render import workbook

AT = ("--at", "2027-01-01")
JSON = ("--format", "json")
SECRET = 0x9C3F_51A7_E20B_D846
SOCKETS = ["North Quay", "East Jetty", "South Strand", "West Mole"]
LABELS = '[labels]\nland0 = "Sunken Abbey of Saint Éloi"\nland1 = "=1+1"\nland2 = "<r>x</r>"\n'
LIVE = f'name = "Live"\nseed = "{SECRET}"\n' + config(8, sockets=SOCKETS) + LABELS
PLAIN = 'name = "W"\nseed = 1\n' + config()
LONGER = '[[change]]\nat = 2027-01-05T00:00:00Z\ndock_window = "48h"\ngap = "24h"\n'
NEW_EPOCH = "[[change]]\nat = 2027-01-07T00:00:00Z\nsockets = 2\n"


@pytest.fixture(autouse=True)
def a_week_before(monkeypatch):
    monkeypatch.setattr(when, "real_now", lambda: NEW_YEAR - 7 * DAY + HOUR)


def exported(run, *call, format):
    assert run("forecast", *call, "--format", format, "-o", f"out.{format}").status == 0
    path = Path(f"out.{format}")
    if format != "xlsx":
        return path.read_text(encoding="utf-8").replace("\n ", "")
    with zipfile.ZipFile(path) as book:
        return "".join(book.read(name).decode() for name in book.namelist())


@pytest.mark.parametrize("format", FORMATS)
def test_a_public_export_depends_on_the_seed_only_through_its_dockings(run, write, format):
    def dockings(seed):
        listed = run("forecast", "secret/w.toml", *span, "--seed", seed, *JSON).json["dockings"]
        return [(d["land"], d["socket"], d["start"]) for d in listed]

    player = '[[player]]\nname = "hidden-player"\ntimezone = "UTC"\nplays = ["Sat 10:00-12:00"]\n'
    write(
        config(pool=["a", "b", "c", "unseen"]) + '[labels]\nunseen = "Unseen"\n' + player,
        "secret/w.toml",
    )
    span = (*AT, "--for", "3d")
    one, other = SECRET + 3, SECRET + 4
    assert dockings(one) == dockings(other) != []
    exported(run, "secret/w.toml", *span, "--seed", one, format=format)  # to be replaced
    first, second = (
        exported(run, "secret/w.toml", *span, "--set", f"seed={seed}", "--public", format=format)
        for seed in (one, other)
    )
    assert first == second
    assert not re.search("seed|secret|unseen|hidden-player", first, re.IGNORECASE)
    assert "CANCELLED" not in first


def test_public_warns_of_a_seed_that_is_small_or_in_the_name(run, write):
    assert "small enough" in run("forecast", "--seed", 42, "--public").err
    assert run("forecast", write(LIVE), "--public").err == ""
    assert (
        "name holds its seed"
        in run("forecast", write(LIVE.replace("Live", f"{SECRET:#x}")), "--public").err
    )


def posts(result):
    return result.out.split("\n---\n")


@pytest.mark.parametrize("by", ["day", "land"])
def test_discord_posts_hold_every_docking_once_and_fit(run, write, by):
    call = ("forecast", write(LIVE.replace("=1+1", "🌊" * 90)), *AT, "--for", "60d")
    parts = posts(run(*call, "--format", "discord", "--by", by))
    assert len(parts) > 3
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) in range(1800, 2001)
    assert all(part.startswith("**") for part in parts)
    stays = re.findall(r"<t:(\d+):F> to <t:(\d+):F>", "".join(parts))
    expected = [(str(d["start"]), str(d["end"])) for d in run(*call, *JSON).json["dockings"]]
    assert (stays if by == "day" else sorted(stays)) == expected


def test_discord_groups_by_the_day_in_the_given_zone(run):
    call = ("forecast", "--preset", "mvp", "--seed", 42, *AT, "--next", 1, "--format", "discord")
    assert "**Sat 2 Jan 2027**\n- tin-highlands, socket 0: <t:1798848000:F>" in run(*call).out
    assert "**Fri 1 Jan 2027**\n" in run(*call, "--tz", "America/New_York").out


def test_discord_lists_lands_of_one_label_in_order_of_time(run, write):
    twins = write(PLAIN + '[labels]\nland0 = "Twin"\nland1 = "Twin"\nland2 = "Twin"\n')
    out = run("forecast", twins, *AT, "--format", "discord", "--by", "land").out
    starts = re.findall(r"<t:(\d+):F> to", out)
    assert starts == [str(NEW_YEAR + day * DAY) for day in (1, 4, 7, 10, 13)]


def test_a_what_if_says_so_in_a_post_and_in_a_workbook(run, write):
    call = ("forecast", write(PLAIN), *AT, "--set", "gap=30h", "--land", "land1")
    assert "\nSet: gap = 30h\nOnly: land1\n" in run(*call, "--format", "discord").out
    about = dict(sheet(run, *call).parent["About"].values)
    assert (about["Set"], about["Only"], about["Seed"]) == ("gap = 30h", "land1", "1")


def test_a_name_is_never_a_mention_or_markup(run, write):
    names = ["@everyone", "<@123> **b**", "||x|| `y`", "a\n---\nb", "[l](http://x.y)"]
    out = run("forecast", write(config(pool=names)), "--seed", 1, *AT, "--format", "discord").out
    lines = "\n".join(line for line in out.splitlines() if line.startswith("- "))
    assert not re.search(r"@\w|(?<!\\)[*|`\[]|://(?<!\\://)", lines)
    assert "\n---\n" not in out


def sheet(run, *call):
    assert run(*call, "-o", "out.xlsx").status < 2
    return openpyxl.load_workbook("out.xlsx").worksheets[0]


def records(worksheet):
    header, *rows = worksheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_a_forecasts_workbook_has_names_first_real_dates_and_only_text(run, write):
    call, zone = ("forecast", write(LIVE), "--at", "2027-03-20"), ZoneInfo("Europe/Amsterdam")
    worksheet = sheet(run, *call, "--tz", zone)
    listed = run(*call, *JSON).json
    for row, d in zip(records(worksheet), listed["dockings"], strict=True):
        assert list(row.values())[:4] == [
            listed["labels"].get(d["land"], d["land"]),
            SOCKETS[d["socket"]],
            *(
                datetime.fromtimestamp(d[key], zone).replace(tzinfo=None)
                for key in ("start", "end")
            ),
        ]
        assert (row["seed"], row["variation_seed"]) == (str(SECRET), d["variation_seed"])
    assert worksheet.freeze_panes == "A2"
    assert {cell.data_type for cell in worksheet["A"]} == {"s"}
    assert {cell.number_format[-8:] for cell in worksheet["C"][1:]} == {'"+01:00"', '"+02:00"'}


def test_any_report_gains_labels_and_dates_from_its_columns(run, write):
    call = ("deck", write(LIVE), *AT)
    plain = list(csv.DictReader(io.StringIO(run(*call, "--format", "csv").out)))
    rows = records(sheet(run, *call))
    assert list(rows[0])[:2] == ["label", "socket_name"]
    for row, card in zip(rows, plain, strict=True):
        assert (row["start"] - datetime(1970, 1, 1)).total_seconds() == int(card["start"])
        assert row["socket_name"] == SOCKETS[int(card["socket"])]
    assert "Sunken Abbey of Saint Éloi" in [row["label"] for row in rows]
    ticks = records(sheet(run, "deck", "--preset", "colony"))
    assert {type(row["start"]) for row in ticks} == {int}


def test_a_workbook_with_no_rows_says_why(run, write):
    worksheet = sheet(run, "forecast", write(PLAIN), *AT, "--for", "1h")
    assert records(worksheet) == []
    assert dict(worksheet.parent["About"].values)["Answer"] == "No land is in during this span."


def test_a_card_worlds_workbook_says_what_was_played(run):
    about = dict(sheet(run, "archive", "simulate", "--games", 1).parent["About"].values)
    assert "the-tidal-archive" in about["World"]


def test_a_list_of_lands_gains_its_labels(run, write):
    rows = records(sheet(run, "odds", write(LIVE), *AT, "--together", "land0,land3", "--seeds", 10))
    assert {row["labels"] for row in rows} == {"Sunken Abbey of Saint Éloi, land3"}


def test_rows_past_a_sheets_limit_run_on_to_the_next(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 2)
    made = workbook.render_workbook([("n",), *((10**n,) for n in (1, 14, 15))], None)
    sheets = openpyxl.load_workbook(io.BytesIO(made)).worksheets
    assert [list(each.values) for each in sheets] == [
        [("n",), (10,), (10**14,)],
        [("n",), (str(10**15),)],
    ]


def feed(run, write, text, *more, at="2027-01-01"):
    result = run("forecast", write(text), "--at", at, *more, "-o", "feed.ics")
    assert result.status == 0, result.err
    calendar = vobject.readOne(Path("feed.ics").read_text(encoding="utf-8"))
    return {event.uid.value: event for event in calendar.contents.get("vevent", [])}


def states(events):
    """Each event's SEQUENCE, with an x if it is cancelled."""
    return [f"{e.sequence.value}{'x' if 'status' in e.contents else ''}" for e in events.values()]


@pytest.mark.parametrize("public", [(), ("--public",)])
def test_a_feed_raises_the_sequence_of_what_moved_and_only_that(run, write, public):
    before = feed(run, write, PLAIN, *public)
    after = feed(run, write, PLAIN + LONGER, *public)
    assert list(before) == list(after)
    moved = [before[uid].dtend.value != after[uid].dtend.value for uid in after]
    assert set(moved) == {False, True}
    assert states(after) == [str(int(each)) for each in moved]
    assert states(feed(run, write, PLAIN + LONGER, *public)) == states(after)
    assert states(feed(run, write, PLAIN, *public)) == [str(2 * each) for each in moved]


@pytest.mark.parametrize("public", [(), ("--public",)])
def test_a_feed_cancels_what_is_gone_until_it_returns(run, write, public):
    before = feed(run, write, PLAIN, *public)
    assert states(before) == ["0"] * 5  # on 2, 5, 8, 11 and 14 January
    for _ in range(2):
        after = feed(run, write, PLAIN + NEW_EPOCH, *public)
        assert states({uid: after[uid] for uid in before}) == ["0", "0", "1x", "1x", "1x"]
    undone = feed(run, write, PLAIN, *public)
    assert states({uid: undone.pop(uid) for uid in before}) == ["0", "0", "2", "2", "2"]
    assert set(states(undone)) == {"1x"}


@pytest.mark.parametrize(
    ("text", "more", "at"),
    [
        (PLAIN, ("--for", "2d"), "2027-01-01"),
        (PLAIN, ("--land", "land0"), "2027-01-01"),
        (PLAIN, ("--next", 2), "2027-01-03"),
        (PLAIN, (), "2027-01-10"),
        (PLAIN, ("--seed", 2), "2027-01-01"),
    ],
)
def test_what_is_only_left_out_is_not_cancelled(run, write, text, more, at):
    feed(run, write, PLAIN)
    assert set(states(feed(run, write, text, *more, at=at))) == {"0"}


def test_a_sequence_never_falls_for_an_event_that_was_left_out_a_while(run, write):
    feed(run, write, PLAIN)
    raised = states(feed(run, write, PLAIN + LONGER))
    feed(run, write, PLAIN + LONGER, "--for", "2d")
    assert (raised[-1], states(feed(run, write, PLAIN + LONGER))[-1]) == ("1", "2")


def test_a_retuned_world_of_the_same_name_cancels_its_old_events(run, write):
    before = feed(run, write, PLAIN)
    after = feed(run, write, PLAIN, "--set", "gap=30h")
    assert set(states({uid: after[uid] for uid in before})) == {"1x"}


def test_no_private_uid_passes_into_a_public_feed_of_the_same_title(run, write):
    private = feed(run, write, PLAIN)
    assert private.keys().isdisjoint(feed(run, write, PLAIN.replace("W", "W (seed 1)"), "--public"))


def test_an_unchanged_feed_is_the_same_file_whatever_its_names(run, write):
    names = config(pool=["a\\nb, c;d", " e\\N ", "潮%2C:" * 20]) + NEW_EPOCH
    feed(run, write, names, "--seed", 1, "--remind", "2h")
    first = Path("feed.ics").read_bytes()
    feed(run, write, names, "--seed", 1, "--remind", "2h")
    assert Path("feed.ics").read_bytes() == first


def test_alarms_are_absolute_and_stamps_are_not_in_the_future(run, write):
    for remind, seconds in (("2h", 2 * HOUR), ("9d", 44 * HOUR)):
        for event in feed(run, write, PLAIN, "--remind", remind).values():
            assert (event.dtend.value - event.valarm.trigger.value).total_seconds() == seconds
            assert event.dtstamp.value.timestamp() <= when.real_now()


def test_a_damaged_earlier_feed_is_replaced_with_a_warning(run, write):
    feed(run, write, PLAIN)
    write(Path("feed.ics").read_bytes()[:400], "feed.ics")
    assert "cannot be read" in run("forecast", "world.toml", *AT, "-o", "feed.ics").err


@pytest.mark.parametrize("other", [("--seed", 2), ("--set", "name=X"), ("--public",)])
def test_replacing_a_feed_that_cannot_be_updated_warns(run, write, other):
    feed(run, write, PLAIN)
    call = ("forecast", "world.toml", *AT, "-o", "feed.ics", *other)
    assert "not updated or cancelled" in run(*call).err
    assert "not updated or cancelled" not in run(*call).err


def test_the_page_strikes_out_the_cards_that_never_dock(run, write):
    call = ("forecast", write(PLAIN + NEW_EPOCH), *AT, "--for", "7d")
    dockings = run(*call, *JSON).json["dockings"]
    decks = re.findall(r'<ol class="deck">.*', run(*call, "--format", "html").out)
    # The change comes before the first round's end, and its opening deal has one land.
    opening = [d["land"] for d in dockings if d["round"] < 0]
    assert re.findall(r'data-land="(\w+)"', decks[1]) == opening
    assert [deck.count("<s>") for deck in decks] == [0, 2, 0]


def test_a_key_letter_is_never_a_lands_own_name(run, write):
    world = write(config(pool=["A", "B", "a long name " * 12]))
    for format in ("table", "svg"):
        out = run("forecast", world, "--seed", 1, *AT, "--format", format).out
        assert re.findall(r"\b([A-Z]) = a long", out) == ["C"]


def test_a_chart_that_numbers_its_sockets_says_which_is_which(run, write):
    world = write(config(8, sockets=["The Long Northern Quay", "Mole"]))
    out = run("forecast", world, "--seed", 1, *AT).out
    assert "\nSockets: 0 = The Long Northern Quay, 1 = Mole\n" in out


def test_a_slip_in_until_points_to_the_span(run):
    assert "use --for 3d" in run("forecast", "--seed", 1, *AT, "--until", "3d").err
    help = run("forecast", "--preset", "colony", "--until", "5d").err
    assert ("@N for an absolute tick" in help, "--day" in help) == (True, False)


@pytest.mark.parametrize(("span", "letters"), [("1h", 70), ("14d", 37)])
def test_a_long_label_folds_the_table_only_if_it_must(run, write, span, letters):
    zone = ZoneInfo("Asia/Tokyo")
    call = ("forecast", write(LIVE), "--at", "2027-03-01", "--tz", zone)
    docked = {d["land"] for d in run(*call, "--for", "1h", *JSON).json["dockings"]}
    later = min({f"land{n}" for n in range(3, 8)} - docked)
    write(f'{LIVE}{later} = "{"x" * letters}"\n')
    out = run(*call, "--for", span).out
    for d in run(*call, "--for", span, *JSON).json["dockings"]:
        docks, leaves = (datetime.fromtimestamp(d[key], zone) for key in ("start", "end"))
        assert re.search(f"{SOCKETS[d['socket']]} .*{docks:%H:%M} .*{leaves:%H:%M}", out)


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles"])
def test_a_docking_keeps_to_one_line_at_80_columns(run, write, zone):
    call = ("forecast", write(LIVE), "--at", "2027-03-08")
    lines = run(*call, "--tz", zone).out.splitlines()
    listed = run(*call, *JSON).json
    for d in listed["dockings"]:
        times = (datetime.fromtimestamp(d[key], ZoneInfo(zone)) for key in ("start", "end"))
        cells = [listed["labels"].get(d["land"], d["land"]), SOCKETS[d["socket"]]]
        cells += [f"{time:%a %d %b %H:%M}" for time in times]
        assert " ".join(cells) in [" ".join(line.split()) for line in lines]
    assert max(map(len, lines)) <= 80


def test_a_log_reaches_the_page_without_its_players_ids(run, write):
    rows = (
        f"id-of-{n},2027-01-{day:02}T19:00,2027-01-{day:02}T21:00"
        for n in range(3)
        for day in (2, 20)
    )
    log = write("\n".join(["player,start,end", *rows]), "log.csv")
    call = ("forecast", EXAMPLES / "mvp.toml", "--seed", 1, "--sessions", log)
    page = run(*call, "--format", "html").out
    assert ("3 are regulars" in page, "id-of" in page) == (True, False)
    assert "or the HTML page" in run(*call).err


def test_a_crowd_is_summed_up_and_gets_no_lanes(run, write):
    crowd = "".join(
        f'[[player]]\nname = "who{n}"\ntimezone = "UTC"\nplays = ["Sat 10:00-12:00"]\n'
        for n in range(40)
    )
    page = run("forecast", write(PLAIN + crowd), *AT, "--format", "html").out
    assert ("median player" in page, re.search(r"who\d", page)) == (True, None)
