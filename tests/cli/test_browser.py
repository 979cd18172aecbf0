"""The page in Chromium, as teammates read it."""

import contextlib
import shutil
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

import tide
from tests.worlds import EXAMPLES, config
from tide_cli.app import main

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
NAMES_OVER_OTHER_BARS = """[...document.querySelectorAll(".docking")].filter((bar) => {
    const [name, own] = ["text", ".edge"].map((part) => bar.querySelector(part).getBBox());
    const others = [...bar.parentNode.querySelectorAll(".edge")].map((edge) => edge.getBBox());
    const isUnder = (box) => box.x < name.x + name.width && name.x < box.x + box.width;
    return others.some((box) => box.y === own.y && box.x !== own.x && isUnder(box));
}).map((bar) => bar.textContent)"""


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """Opens one of the pages. No page may log an error or ask for anything more."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the dev extra")
    folder = tmp_path_factory.mktemp("pages")
    (folder / "w.toml").write_text(WORLD, encoding="utf-8")
    calls = {
        "season": (
            folder / "w.toml",
            "--at",
            AT,
            "--for",
            "7w",
            "--players",
            EXAMPLES / "players.toml",
        ),
        "colony": ("--preset", "colony"),
    }
    for name, call in calls.items():
        with contextlib.suppress(SystemExit):
            main(["forecast", *map(str, call), "-o", str(folder / f"{name}.html")])
    faults, pages = [], {}
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)

        def visit(name="season", width=1000, scripts=True):
            if scripts not in pages:
                page = pages[scripts] = browser.new_page(
                    timezone_id=READER, has_touch=True, java_script_enabled=scripts
                )
                page.on("console", lambda message: faults.append(message.text))
                page.on("pageerror", lambda error: faults.append(error))
                page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))
            pages[scripts].set_viewport_size({"width": width, "height": 700})
            pages[scripts].goto((folder / f"{name}.html").as_uri())
            return pages[scripts]

        yield visit
        browser.close()
    assert faults == []


def times(zone):
    moments = (datetime.fromtimestamp(d.end, ZoneInfo(zone)) for d in DOCKINGS)
    return [f"{moment:%a %Y-%m-%d %H:%M}" for moment in moments]


def leaving(page):
    return page.locator(".leaves time").all_text_contents()


def test_a_reader_sees_their_own_time_everywhere_and_can_switch(visit):
    page = visit()
    assert leaving(page) == times(READER)
    assert "Sat 2027-03-20 01:00 +01:00" in page.inner_text("header")
    assert READER in page.inner_text("#zones")
    assert f"Leaves {leaving(page)[0]} +01:00" in page.get_attribute(".docking", "aria-label")
    first_tick = page.eval_on_selector(
        ".plot",
        """plot => (plot.querySelector("line.day").x1.baseVal.value - plot.dataset.left)
            / (plot.dataset.right - plot.dataset.left) * plot.dataset.length / 3600""",
    )
    assert first_tick == pytest.approx(23, abs=0.01)
    page.click("#zone-switch")
    page.reload()
    assert leaving(page) == times("UTC")
    assert "Sat 2027-03-20 00:00 UTC" in page.inner_text("header")


def test_with_no_scripts_the_list_shows_and_prints_in_the_makers_zone(visit):
    page = visit(scripts=False)
    assert (leaving(page), page.inner_text("#zones").strip()) == (times("UTC"), "Times are in UTC.")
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
    assert page.url.endswith("#land=land1")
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
