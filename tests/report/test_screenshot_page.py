from pathlib import Path

import numpy as np
import pytest

from tests.report.scenes import BLUE, share_of
from validate_layout.common.png import write_png


@pytest.fixture
def page(command, visit, tmp_path):
    def pair(name, height, width, *boxes, was=(255, 255, 255), becomes=BLUE):
        for side, colour in (("old", was), ("new", becomes)):
            pixels = np.full((height, width, 3), 255, np.uint8)
            for x, y, size in boxes:
                pixels[y : y + size, x : x + size] = colour
            write_png(Path(side, f"{name}.png"), pixels)

    pair("dot", 720, 1280, (600, 300, 6))
    pair("many", 400, 600, *((20 + 50 * x, 20 + 50 * y, 4) for x in range(10) for y in range(6)))
    pair("strip", 12000, 100, (40, 6000, 10))
    pair("button", 400, 600, (100, 100, 80), was=(224, 0, 0), becomes=(0, 67, 0))
    pair("a_same", 400, 600)
    Path("old/bad.png").touch()
    Path("new/bad.png").touch()
    folders = (tmp_path / "old", tmp_path / "new")
    command("compare-screenshots", *folders, "--no-images", "--jobs", 1, "--report", "page.html")
    return visit(Path("page.html"))


def test_changes_are_enlarged_boxed_counted_and_ranked(page, tmp_path):
    dot, many = (
        page.locator("article", has=page.get_by_role("heading", name=name)) for name in ("dot", "many")
    )
    candidate = dot.locator(".close-up .picture").last
    size = candidate.bounding_box()
    assert share_of(BLUE, candidate) * size["width"] * size["height"] > 9 * 6 * 6
    assert not dot.locator(".close-up .box").count() and dot.locator(".box:visible").count() == 1

    assert many.locator(".box:visible").count() == 50 and "10 more" in many.inner_text()
    many.locator(".marks button").nth(20).click()
    assert many.locator(".close-up:visible").get_attribute("data-mark") == "21"

    assert page.locator("nav a b").last.inner_text() == "a_same"
    assert "changed colour" in page.locator("nav a", has_text="button").inner_text()
    assert "bad.png" in page.inner_text("nav") and tmp_path.name not in page.content()

    strip = page.locator("article", has=page.get_by_role("heading", name="strip"))
    for view in strip.locator("[data-show]").all():
        view.click()
        assert max(image.bounding_box()["height"] for image in strip.locator("img:visible").all()) < 680
    strip.get_by_role("button", name="Full width").click()
    stage, box = (strip.locator(part).bounding_box() for part in (".stage", ".box:visible"))
    assert stage["height"] < 680 and 0 < box["y"] - stage["y"] < stage["height"]


@pytest.fixture
def report(command, visit):
    """Compares folders with relative names, and opens the page."""

    def run(*words, phone=False, **pairs):
        for id, sides in pairs.items():
            for folder, pixels in zip(("client-old", "client-new"), sides, strict=True):
                write_png(Path(folder, f"{id}.png"), pixels)
        command(
            "compare-screenshots", "client-old", "client-new", "--no-images", "--report", "page.html", *words
        )
        return visit(Path("page.html"), phone=phone)

    return run


def sheet(height=400, *boxes):
    """A page with two rules down its sides, and blue boxes."""
    pixels = np.full((height, 600, 3), 255, np.uint8)
    pixels[:, [2, 597]] = 0
    for x0, y0, x1, y1 in boxes:
        pixels[y0:y1, x0:x1] = BLUE
    return pixels


def test_unequal_and_blank_captures_are_shown_and_named(report):
    pairs = {"footer": (sheet(), sheet(500, (0, 400, 600, 500))), "white": (sheet(), sheet() | 255)}
    page = report(**pairs, changed=(sheet(), sheet(400, (0, 0, 600, 300))))
    assert page.locator("nav a b").all_inner_texts() == ["footer", "white", "changed"]
    assert "candidate is blank" in page.inner_text("nav") and "client-" not in page.content()
    assert share_of(BLUE, page.locator("#pair-1 .after .picture")) == pytest.approx(0.2, abs=0.02)

    page = report("--overlap")
    footer = page.locator("article", has_text="100 px longer")
    assert share_of(BLUE, footer.locator(".after .box")) > 0.8


def test_a_moved_thing_is_boxed_where_it_is_on_each_side(report):
    page = report(button=(sheet(400, (50, 50, 130, 80)), sheet(400, (450, 300, 530, 330))))
    page.get_by_role("button", name="Side by side").click()
    assert all(share_of(BLUE, page.locator(f".{side} .box")) > 0.6 for side in ("before", "after"))


def test_on_a_phone_both_close_ups_come_into_view_and_numbers_cover_no_change(report):
    dots = [(100 + 40 * x, 3000 + 40 * y, 108 + 40 * x, 3008 + 40 * y) for x in range(3) for y in range(3)]
    page = report(phone=True, tall=(sheet(4000), sheet(4000, (10, 100, 590, 110), *dots)))
    for index in (9, 0):
        page.locator(".marks button").nth(index).tap()
        for picture in page.locator(".close-up:visible .picture").all():
            box = picture.bounding_box()
            assert box["y"] >= 0 and box["y"] + box["height"] <= 700 and box["height"] >= 40
    boxes, numbers = (
        [each.bounding_box() for each in page.locator(part).all()]
        for part in (".box:visible", ".box b:visible")
    )
    sides = (("x", "width"), ("y", "height"))
    assert numbers and not any(
        all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in sides)
        for a in boxes
        for b in numbers
    )
