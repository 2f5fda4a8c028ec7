"""Results about plain pictures, so that a colour tells which is showing, and ways to look at a page."""

import io
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from validate_layout.common.files import content_hash
from validate_layout.model.measurement import Framing
from validate_layout.model.profile import ASPECTS
from validate_layout.model.result import Result
from validate_layout.model.review import Element, Look, Review
from validate_layout.verdict.decide import decide

RED, BLUE = (220, 0, 0), (0, 0, 220)  # a photo and a render
MARKUP = """<img src=x onerror="document.title=1">'</script>""" + "long" * 20
IDENTITY = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
BOX = (0.1, 0.2, 0.4, 0.7)
WINDOW = Element("left window", "window", "both", BOX, BOX, BOX)
LOST_DOOR = Element("back door", "door", "only in reference", BOX, None, BOX)


def picture(path, colour, size):
    if not path.exists():
        Image.new("RGB", size, colour).save(path)
    return str(path)


def result_in(folder, name, *reviews, room="room", sizes=((600, 400), (600, 400)), framing="same", **values):
    reference = folder / f"{room}.png"
    render = values.pop("render", folder / f"{len(list(folder.iterdir()))}.png")
    measured = {
        "reference": picture(reference, RED, sizes[0]),
        "render": picture(render, BLUE, sizes[1]),
        "reference_sha256": content_hash(reference),
        "render_sha256": content_hash(render),
        "layout_verdict": "PASS",
        "layout_score": 0.9,
        "alignment": IDENTITY,
        "framing": Framing(framing, 1.0, 1.0),
    }
    result = Result(
        id=name, label=name, ssim_score=0.5, edge_iou=0.1, pixels_changed_pct=50, **measured | values
    )
    return decide(result, reviews)


def look(*elements, changes=()):
    shell = "different" if LOST_DOOR in elements else "same"
    return Review(id="look", by="agent", reason=MARKUP, look=Look(shell, elements, changes, ASPECTS))


def pixels(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), int)


def is_colour(pixels, colour):
    return np.abs(pixels - colour).max(axis=-1) < 30


def share_of(colour, locator):
    return float(is_colour(pixels(locator), colour).mean())


def extent(pixels, colour):
    """Left, top, width and height of what has this colour."""
    mask = is_colour(pixels, colour)
    columns, rows = (np.flatnonzero(mask.sum(axis=axis) > 40) for axis in (0, 1))
    return columns[0], rows[0], np.ptp(columns) + 1, np.ptp(rows) + 1


def sheets(page, folder):
    """Each printed sheet's pixels and text."""
    if not shutil.which("pdftoppm"):
        pytest.skip("needs Poppler")
    page.pdf(path=folder / "print.pdf", prefer_css_page_size=True)
    subprocess.run(["pdftoppm", "-r", "60", "print.pdf", "sheet"], cwd=folder, check=True)
    text = subprocess.run(["pdftotext", "print.pdf", "-"], cwd=folder, check=True, capture_output=True).stdout
    images = [np.asarray(Image.open(path), int) for path in sorted(folder.glob("sheet-*.ppm"))]
    return list(zip(images, text.decode().split("\f"), strict=False))


def assert_side_by_side(sheet, photo_shape, render_shape):
    (left, top, width, height), other = extent(sheet, RED), extent(sheet, BLUE)
    assert left + width <= other[0] and abs(top - other[1]) <= 3 and height > 150
    assert (width / height, other[2] / other[3]) == pytest.approx((photo_shape, render_shape), rel=0.04)


def small_targets(page):
    return page.evaluate(
        """[...document.querySelectorAll("a, button, input, summary")].filter((element) => {
            const box = element.getBoundingClientRect();
            return box.width && Math.min(box.width, box.height) < 44;
        }).map((element) => element.outerHTML.slice(0, 80))"""
    )
