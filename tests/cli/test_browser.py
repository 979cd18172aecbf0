"""The pages in Chromium, as teammates read it."""

import contextlib
import shutil
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

import tide
from tests.worlds import EXAMPLES, config
from tide_cli.app import main
from tide_cli.render.blocks import Sliders, web_page_of
from tide_cli.render.html import render_html
from tide_cli.reports.context import Context, Opened
from tide_cli.reports.forecast.report import ForecastReport

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")

LONG = "The Sunken Abbey of Saint Éloi, Beyond the Whale's Graveyard and the Mirror Marsh"
READER = "Europe/Amsterdam"
AT = "2027-03-20"
WORLD = (
    "seed = 42\n"
    + config(8, sockets=["North Quay", "East Jetty", "South Strand", "West Mole"])
    + f'[labels]\nland0 = "{LONG}"\nland1 = "Ash Reef"\nland2 = "The Whale\'s Own Graveyard"\n'
    + "[[change]]\nat = 2027-05-01T00:00:00Z\nsockets = 2\n"
)
DOCKINGS = list(tide.forecast(tide.loads(WORLD), at=AT, span="7w"))
DAY = 86_400
NOW = int(datetime.fromisoformat("2027-03-23T05:30Z").timestamp())
# What runs off the screen or out of its cell, and each word that is split between two lines.
MISFITS = """() => {
    const isCut = (each) => each.scrollWidth > each.clientWidth + 1;
    const holders = "html, .scrolls:has(> table), td";
    const misfits = [...document.querySelectorAll(holders)].filter(isCut).map((e) => e.innerText);
    const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        if (!text.parentNode.closest("td")) continue;
        for (const { index, 0: word } of text.data.matchAll(/[^ ]+/g)) {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            if (range.getClientRects().length > 1) misfits.push(word);
        }
    }
    return misfits;
}"""
IS_IN_VIEW = """(bar) => {
    const box = (bar.querySelector(".edge") ?? bar).getBoundingClientRect();
    const frame = (bar.closest(".scrolls") ?? document.body).getBoundingClientRect();
    const isAcross = frame.left < box.right && box.left < frame.right;
    return isAcross && 0 <= box.top && box.bottom <= innerHeight;
}"""
NAMES_OVER_OTHER_BARS = """[...document.querySelectorAll(".docking")].filter((bar) => {
    const [name, own] = ["text", ".edge"].map((part) => bar.querySelector(part).getBBox());
    const others = [...bar.parentNode.querySelectorAll(".edge")].map((edge) => edge.getBBox());
    const isUnder = (box) => box.x < name.x + name.width && name.x < box.x + box.width;
    return others.some((box) => box.y === own.y && box.x !== own.x && isUnder(box));
}).map((bar) => bar.textContent)"""


def forecast_of(seed, span):
    return tide.forecast(tide.loads(WORLD), seed=int(seed), at=AT, span=span)


def forecast_page(values):
    found = forecast_of(*values)
    opened = Opened(found.world, "w.toml", "w.toml", is_preset=False)
    return web_page_of(ForecastReport(Context(opened, found.question), found))


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """Opens one of the pages. No page may log an error or ask for anything more."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the dev extra")
    folder = tmp_path_factory.mktemp("pages")
    (folder / "w.toml").write_text(WORLD, encoding="utf-8")
    world, players = folder / "w.toml", ("--players", EXAMPLES / "players.toml")
    calls = {
        "season": ("forecast", world, "--at", AT, "--for", "7w", *players),
        "next": ("forecast", world, "--at", AT, "--next", 1),
        "colony": ("forecast", "--preset", "colony"),
        "diff": ("diff", world, "--at", AT, "--set", "dock_window=40h"),
        "odds": ("odds", world, "--at", AT, "--seeds", 20),
        "coverage": ("coverage", world, "--at", AT, *players),
        "cards": ("archive", "simulate", "--games", 3, "--details"),
    }
    for name, call in calls.items():
        with contextlib.suppress(SystemExit):
            main([*map(str, call), "-o", str(folder / f"{name}.html")])
    sliders = Sliders({"seed": ["1", "2", "3"], "span": ["9d", "2w"]}, forecast_page, ("2", "9d"))
    (folder / "sliders.html").write_text("".join(render_html([sliders], "")), encoding="utf-8")
    faults, pages = [], {}
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)

        def visit(name="season", width=1000, scripts=True, now=NOW - 30 * DAY):
            if scripts not in pages:
                page = pages[scripts] = browser.new_page(
                    timezone_id=READER, has_touch=True, java_script_enabled=scripts
                )
                page.on("console", lambda message: faults.append(message.text))
                page.on("pageerror", lambda error: faults.append(error))
                page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))
            pages[scripts].set_viewport_size({"width": width, "height": 700})
            if scripts:
                pages[scripts].clock.set_fixed_time(now)
            pages[scripts].goto((folder / f"{name}.html").as_uri())
            return pages[scripts]

        yield visit
        browser.close()
    assert faults == []


def times(zone, dockings=DOCKINGS):
    moments = (datetime.fromtimestamp(d.end, ZoneInfo(zone)) for d in dockings)
    return [f"{moment:%a %Y-%m-%d %H:%M}" for moment in moments]


def leaving(page):
    return page.locator(".leaves time").all_text_contents()


def test_a_reader_sees_their_own_time_everywhere_and_can_switch(visit):
    page = visit()
    assert leaving(page) == times(READER)
    assert "Sat 2027-03-20 01:00 +01:00" in page.inner_text("main > dl")
    assert READER in page.inner_text(".zones")
    assert f"Leaves {leaving(page)[0]} +01:00" in page.get_attribute(".docking", "aria-label")
    first_tick = page.eval_on_selector(
        ".plot",
        """plot => (plot.querySelector("line.day").x1.baseVal.value - plot.dataset.left)
            / (plot.dataset.right - plot.dataset.left) * plot.dataset.length / 3600""",
    )
    assert first_tick == pytest.approx(23, abs=0.01)
    page.click(".zone-switch")
    page.reload()
    assert leaving(page) == times("UTC")
    assert "Sat 2027-03-20 00:00 UTC" in page.inner_text("main > dl")


def test_with_no_scripts_the_list_shows_and_prints_in_the_makers_zone(visit):
    page = visit(scripts=False)
    assert (leaving(page), page.inner_text(".zones").strip()) == (times("UTC"), "Times are in UTC.")
    assert page.locator("button:visible").count() == 0
    page.emulate_media(media="print", color_scheme="dark")
    assert page.locator(".dockings tr[data-land]:visible").count() == len(DOCKINGS)
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "normal"


def test_a_chosen_land_marks_its_rows_and_stays_in_the_address(visit):
    page = visit()
    page.locator(".lands button", has_text="Ash Reef").click()
    page.click("nav a[href='#decks']")
    heading = page.locator("#decks").bounding_box()
    assert page.evaluate(f"document.elementFromPoint(300, {heading['y'] + 20}).id") == "decks"
    page.reload()
    assert page.url.endswith("#land=land1&to=decks")
    assert page.locator("tr.chosen").count() == sum(d.land == "land1" for d in DOCKINGS)
    chosen = page.locator(".docking.chosen")
    assert set(chosen.evaluate_all("bars => bars.map(bar => bar.dataset.land)")) == {"land1"}
    chosen.first.focus()
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#details") == chosen.nth(1).get_attribute("aria-label")
    page.keyboard.press("Escape")
    assert (chosen.count(), "#" in page.url) == (0, False)


def test_no_name_is_over_another_bar_and_each_land_has_one_colour_of_its_own(visit):
    page = visit()
    assert page.evaluate(NAMES_OVER_OTHER_BARS) == []
    colours = page.locator(".stay").evaluate_all(
        "bars => bars.map(bar => [bar.parentNode.dataset.land, bar.getAttribute('fill')])"
    )
    assert len({*map(tuple, colours)}) == len({colour for _, colour in colours}) == 8


def test_every_time_is_on_screen_and_socket_names_stand_still(visit):
    page = visit(width=390)
    name = page.locator(".names text", has_text="North Quay").first
    page.eval_on_selector(".strip .scrolls", "strip => strip.scrollLeft = 9999")
    assert 0 < name.bounding_box()["x"] < 30
    page.locator(".stretch[data-lane=weekender]").first.tap()
    assert page.inner_text("#details").startswith("weekender\nFrom Sat 2027-03-20 15:00 +01:00")
    page.evaluate("scrollBy(0, -1500)")
    page.wait_for_selector("#details", state="hidden")
    for width in (390, 1000):
        page.set_viewport_size({"width": width, "height": 700})
        edges = page.locator(".leaves time").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect().right)"
        )
        assert max(edges) <= page.evaluate("document.documentElement.scrollWidth") == width


def test_a_few_tab_stops_reach_events_and_dockings(visit):
    page, tips = visit("colony"), set()
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.is_visible("#details"):
            tips.add(page.inner_text("#details").split("\n")[0])
    assert "eclipse" in tips
    assert sum(", socket" in tip for tip in tips) == 1
    assert page.locator("td", has_text="eclipse").count() == 6


def names(dockings):
    world = tide.loads(WORLD)
    return [
        f"{world.label(d.land)}, socket {world.tuning.socket_names[d.socket]}" for d in dockings
    ]


def present(page):
    """The names under "In now", and under "Next"."""
    return [dd.locator("strong").all_text_contents() for dd in page.locator(".present dd").all()]


def expected_present(dockings, now):
    docked = [d for d in dockings if d.start <= now < d.end]
    return [names(docked), names([next(d for d in dockings if d.start > now)])]


def test_the_page_opens_with_what_is_in_by_the_readers_clock(visit):
    page = visit(now=NOW)
    assert present(page) == expected_present(DOCKINGS, NOW)
    first = next(d for d in DOCKINGS if d.end > NOW)
    hours = (first.end - NOW) // 3600
    assert f"leaves in {hours}h 30m, on {times(READER, [first])[0]}" in page.inner_text(".present")
    assert page.locator("tr.past").count() == sum(d.end <= NOW for d in DOCKINGS) > 0
    fades = "bar => +getComputedStyle(bar).opacity"
    assert page.eval_on_selector(".docking.past", fades) < page.eval_on_selector(
        ".docking.in", fades
    )
    line, bar = (page.locator(each).first.bounding_box() for each in ("#now line", ".in .stay"))
    along = (line["x"] + line["width"] / 2 - bar["x"]) / bar["width"]
    assert along == pytest.approx((NOW - first.start) / (first.end - first.start), abs=0.02)


def test_a_page_left_open_keeps_up_and_says_when_its_span_is_over(visit):
    page = visit()
    assert "span begins in 26d 18h" in page.inner_text(".present")
    page.clock.set_fixed_time(NOW + 50 * DAY)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert "span is over: it ended 4d 5h ago" in page.inner_text(".present")
    assert page.locator("#now, tr[data-land]:not(.past)").count() == 0


def test_a_page_of_the_next_docking_knows_what_is_in_already(visit):
    now = NOW - 3 * DAY
    assert present(visit("next", now=now)) == expected_present(DOCKINGS, now)


def test_on_a_phone_a_chosen_land_comes_into_view_and_a_tap_keeps_it(visit):
    page = visit(width=375)
    page.locator(f".lands [data-land={DOCKINGS[8].land}]").tap()
    bar = page.locator(".docking.chosen").first
    assert bar.evaluate(IS_IN_VIEW)
    assert page.locator(".strip .scrolls").evaluate_all("all => all.some(s => s.scrollLeft > 0)")
    bar.locator(".stay").tap()
    assert page.url.endswith(f"#land={DOCKINGS[8].land}")
    assert page.inner_text("#details") == bar.get_attribute("aria-label")


def test_links_reach_a_change_a_date_and_the_top_and_back_keeps_the_choice(visit):
    page = visit()
    page.click(".lands [data-land=land1]")
    page.click("nav a[href='#decks']")
    page.go_back()
    assert page.url.endswith("season.html#land=land1")
    page.wait_for_function("scrollY < innerHeight")
    page.locator(".jumps a", has_text="change 1").first.click()
    assert page.locator("tr.note.warning").evaluate(IS_IN_VIEW)
    page.locator(".jumps a", has_text="17 Apr 2027").last.click()
    assert page.locator("figcaption", has_text="2027-04-17").evaluate(IS_IN_VIEW)
    page.click("#to-top")
    assert page.locator("h1").evaluate(IS_IN_VIEW)
    assert page.locator("tr.chosen").count() > 0


@pytest.mark.parametrize("name", ["season", "colony", "diff", "odds", "coverage", "cards"])
def test_at_375_pixels_nothing_is_clipped_and_no_word_is_split(visit, name):
    page = visit(name, width=375)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate(MISFITS) == []


def test_the_timelines_of_a_diff_scroll_together(visit):
    page = visit("diff", width=375)
    page.eval_on_selector(".paired .scrolls", "old => old.scrollLeft = 200")
    page.wait_for_function("document.querySelectorAll('.paired .scrolls')[1].scrollLeft === 200")


def test_sliders_show_a_whole_forecast_with_its_land_zone_and_now(visit):
    page = visit("sliders", now=NOW)
    assert leaving(page) == times(READER, forecast_of(2, "9d"))
    page.click(".lands [data-land=land1]")
    for key in ("seed", "span"):
        page.press(f"input[name={key}]", "ArrowRight")
    dockings = list(forecast_of(3, "2w"))
    assert leaving(page) == times(READER, dockings)
    page.click(".zone-switch")
    page.reload()
    assert page.locator("output").all_text_contents() == ["3", "2w"]
    assert leaving(page) == times("UTC", dockings)
    assert present(page) == expected_present(dockings, NOW)
    assert page.locator("tr.chosen").count() == sum(d.land == "land1" for d in dockings) > 0


def test_with_no_scripts_each_choice_of_the_sliders_can_be_opened(visit):
    page = visit("sliders", scripts=False)
    assert page.locator(".choice[open] > summary").all_text_contents() == ["seed = 2, span = 9d"]
    page.get_by_text("seed = 3, span = 2w").click()
    rows = page.locator(".choice").last.locator("tr[data-land]:visible")
    assert rows.count() == len(list(forecast_of(3, "2w")))
    ids = page.locator("[id]").evaluate_all("all => all.map(each => `#${each.id}`)")
    links = page.locator("a").evaluate_all("all => all.map(each => each.hash)")
    assert (len(set(ids)), set(links) <= set(ids)) == (len(ids), True)
