import shutil

import pytest

from tests.worlds import EXAMPLES

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
def test_choosing_a_land_highlights_its_returns(run, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the dev extra")
    run(
        "forecast",
        EXAMPLES / "tier1.toml",
        "--seed",
        42,
        "--at",
        "2027-01-01",
        "--for",
        "1y",
        "-o",
        "page.html",
    )
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": 390, "height": 800})
        errors, requests = [], []
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "page.html").as_uri())

        page.locator("button", has_text="Ash Reef").click()
        chosen = page.locator(".docking.chosen")
        assert set(chosen.evaluate_all("bars => bars.map(bar => bar.dataset.land)")) == {"ash-reef"}
        assert chosen.count() >= 60  # once in each round of six days
        chosen.first.focus()
        page.keyboard.press("ArrowRight")
        assert page.locator("#details").inner_text() == chosen.nth(1).get_attribute("aria-label")
        page.keyboard.press("Escape")
        assert chosen.count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.emulate_media(media="print", color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "normal"
        assert (errors, len(requests)) == ([], 1)
        browser.close()
