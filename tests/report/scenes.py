"""Results about plain pictures, so that a colour tells which is showing, and ways to look at a page."""

import io
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from validate_layout.common.files import content_hash
from validate_layout.model.decision import Decision
from validate_layout.model.look import Element, Look
from validate_layout.model.measurement import Framing, Measurement
from validate_layout.model.question import Question, Scope, question_of
from validate_layout.present.report import client
from validate_layout.present.report.rooms import Letterhead
from validate_layout.verdict.decide import decide

LISTING = question_of("listing")
RED, BLUE = (220, 0, 0), (0, 0, 220)  # a photo and a render
MARKUP = """<img src=x onerror="document.title=1">'</script>""" + "long" * 20
BOX = (0.1, 0.2, 0.4, 0.7)
WINDOW = Element("left window", "window", "both", BOX, BOX, BOX)
LOST_DOOR = Element("back door", "door", "only in reference", BOX, None, BOX)


def picture(path, colour, size):
    if not path.exists():
        Image.new("RGB", size, colour).save(path)
    return path


def result_in(
    folder,
    name,
    *records,
    room="room",
    render=None,
    sizes=((600, 400), (600, 400)),
    framing="same",
    question=Question(),  # noqa: B008
    **measured,
):
    """`records` are looks and decisions, and `measured` are fields of the measurement."""
    reference = picture(folder / f"{room}.png", RED, sizes[0])
    render = picture(render or folder / f"{len(list(folder.iterdir()))}.png", BLUE, sizes[1])
    measurement = Measurement(
        reference_sha256=content_hash(reference),
        render_sha256=content_hash(render),
        framing=Framing(framing, 1.0, 1.0),
        drift=0.0,
        **measured,
    )
    looks = [each for each in records if isinstance(each, Look)]
    photo = (measurement.reference_sha256,)
    decisions = [replace(each, photo=photo) for each in records if isinstance(each, Decision)]
    result = decide(measurement, looks, decisions, question)
    return replace(result, id=name, label=name, reference=str(reference), render=str(render))


def look(*elements, changes=()):
    is_same = all(each.state != "only in reference" and not each.seems for each in elements)
    shell = "same" if is_same else "different"
    return Look(id="look", reason=MARKUP, shell=shell, elements=elements, changes=changes)


def decision(verdict, reason="As the client wishes.", time=1.0, keep=()):
    return Decision(id=f"{verdict} {time}", verdict=verdict, reason=reason, time=time, scope=Scope(keep))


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


LAYOUT = """[...document.querySelectorAll(".open .pair .picture, .open .decide")].map((each) => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    return [left, top, right, bottom];
})"""


def assert_on_one_screen(layout, width, height):
    *pictures, buttons = layout
    assert len(pictures) == 2 and buttons[3] <= height + 1
    for left, top, right, bottom in pictures:
        assert left >= 0 and right <= width and top >= 0 and bottom <= buttons[1] + 1 and bottom - top > 200


def sheets(page, folder):
    return sheets_of(page.pdf(prefer_css_page_size=True), folder)


def sheets_of(pdf, folder):
    """Each printed sheet's pixels and text."""
    if not shutil.which("pdftoppm"):
        pytest.skip("needs Poppler")
    (folder / "print.pdf").write_bytes(pdf)
    subprocess.run(["pdftoppm", "-r", "60", "print.pdf", "sheet"], cwd=folder, check=True)
    text = subprocess.run(["pdftotext", "print.pdf", "-"], cwd=folder, check=True, capture_output=True).stdout
    images = [np.asarray(Image.open(path), int) for path in sorted(folder.glob("sheet-*.ppm"))]
    return list(zip(images, text.decode().split("\f"), strict=False))


def assert_side_by_side(sheet, photo_shape, render_shape, least_height=150):
    (left, top, width, height), other = extent(sheet, RED), extent(sheet, BLUE)
    assert left + width <= other[0] and abs(top - other[1]) <= 3 and height > least_height
    assert (width / height, other[2] / other[3]) == pytest.approx((photo_shape, render_shape), rel=0.04)


def wordy_page(folder):
    """A client's page with a long title and two proposals, of which the first has a long caption."""
    results = [result_in(folder, name, decision("PASS")) for name in ("japandi", "loft")]
    captions = {Path(results[0].render): "Pale oak, and linen. " * 200}
    page = client.page(results, [], Letterhead(title="Our first ideas. " * 20, captions=captions))
    (folder / "wordy.html").write_text(page.html, "utf-8")
    return folder / "wordy.html"


def assert_wordy_sheets(printed):
    (first, start), (_, rest), (last, text) = printed
    assert_side_by_side(first, 1.5, 1.5, least_height=110)
    assert_side_by_side(last, 1.5, 1.5)
    assert (start + rest).count("linen") == 200 and "linen" not in text


def small_targets(page):
    return page.evaluate(
        """[...document.querySelectorAll("a, button, input, summary")].filter((element) => {
            const box = element.getBoundingClientRect();
            return box.width && Math.min(box.width, box.height) < 44;
        }).map((element) => element.outerHTML.slice(0, 80))"""
    )
