import shutil

import numpy as np
import pytest
from PIL import Image

from validate_layout.common.report import Entry, Mark, Number, album, write_report

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
RED, BLUE = (220, 0, 0), (0, 0, 220)
MARKUP = '<img src=x onerror="document.title=1"></script>' + "long" * 40


def flat(colour):
    return np.full((400, 600, 3), colour, np.uint8)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not BROWSER:
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def page(browser, tmp_path):
    marks = [Mark("A window is gone.", (0.1, 0.2, 0.4, 0.7)), Mark(MARKUP, (0, 0, 1, 1))]
    numbers = [Number("Score", "0.31", MARKUP)]
    entries = [
        Entry(title, flat(RED), flat(BLUE), "FAIL", "bad", marks=marks, numbers=numbers)
        for title in ("first", MARKUP)
    ]
    write_report(tmp_path / "report.html", "Flat", [*entries, Entry("text alone")], count=3)
    context = browser.new_context(offline=True, viewport={"width": 1000, "height": 900})
    page = context.new_page()
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request))
    page.goto((tmp_path / "report.html").as_uri())
    yield page
    context.close()
    assert trouble == []


def share_of_after(page, tmp_path, entry=0):
    page.locator(".stage").nth(entry).screenshot(path=tmp_path / "stage.png")
    row = np.asarray(Image.open(tmp_path / "stage.png").convert("RGB"))[-20]
    return float((row[:, 2] > row[:, 0]).mean())


def test_the_slider_follows_keyboard_and_pointer(page, tmp_path):
    assert share_of_after(page, tmp_path, entry=1) == pytest.approx(0.5, abs=0.02)
    page.get_by_role("button", name="After").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Home")
    assert share_of_after(page, tmp_path) > 0.98
    stage = page.locator(".stage").first
    stage.click(position={"x": stage.bounding_box()["width"] * 0.8, "y": 50})
    assert share_of_after(page, tmp_path) == pytest.approx(0.2, abs=0.02)


def test_blink_shows_each_picture_in_turn_and_edges_show_alone(page, tmp_path):
    page.get_by_role("button", name="Blink").first.press("Enter")
    for time, share in ((100, 1), (800, 0)):
        page.evaluate("t => document.getAnimations().forEach(a => { a.pause(); a.currentTime = t })", time)
        assert share_of_after(page, tmp_path) == pytest.approx(share, abs=0.02)
    page.get_by_role("button", name="Edges").first.press("Space")
    assert page.locator("img.edges").first.is_visible() and not page.locator("img.edges").last.is_visible()


def test_a_finding_lights_its_box(page):
    box = page.locator(".box").first
    assert not box.is_visible()
    page.get_by_role("button", name="A window is gone").first.focus()
    stage, lit = page.locator(".stage").first.bounding_box(), box.bounding_box()
    assert box.is_visible()
    assert (lit["x"] - stage["x"]) / stage["width"] == pytest.approx(0.1, abs=0.005)
    assert lit["height"] / stage["height"] == pytest.approx(0.5, abs=0.005)
    page.keyboard.press("Enter")
    page.keyboard.press("Shift+Tab")
    assert box.is_visible() and page.get_by_role("slider").first.input_value() == "25"


def test_text_stays_text_and_fits_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.title() == "Flat" and page.locator("h3 .name").nth(1).inner_text() == MARKUP


def test_pictures_that_do_not_compress_still_fit_the_budget(tmp_path, monkeypatch):
    """A tenth of fifty entries, in a tenth of the bytes."""
    monkeypatch.setattr(album, "PAGE_BYTES", album.PAGE_BYTES // 10)
    noise = np.random.default_rng(0).integers(0, 256, (5, 3, 480, 720, 3), np.uint8)
    write_report(tmp_path / "r.html", "", (Entry("", a, b, whole=c) for a, b, c in noise), count=5)
    assert (tmp_path / "r.html").stat().st_size < 2_500_000
