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
