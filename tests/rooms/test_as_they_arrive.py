"""Borders, labels, screenshots, holes, collages, and renders that are only the photo again."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from evals.rooms.labelled import is_on
from evals.rooms.stability import resaved
from tests.paths import SAMPLES
from tests.rooms.known_rooms import case, flat_room, kinds, measured, pictures
from validate_layout.common.boxes import area
from validate_layout.common.pictures import read_photo
from validate_layout.measure.align.transform import project
from validate_layout.measure.field import cut_out
from validate_layout.model.region import Region

WHITE, BLACK, CREAM, NAVY = (255, 255, 255), (0, 0, 0), (240, 228, 200), (20, 30, 80)
PHOTO, RESTYLED, WINDOW_GONE = (
    read_photo(SAMPLES / f"{name}.jpg").pixels for name in ("room", "restyled", "window_gone")
)


def framed(picture, widths, colour):
    """`widths` are the top, bottom, left and right one."""
    return cv2.copyMakeBorder(picture, *widths, cv2.BORDER_CONSTANT, value=colour)


def in_a_modeller(picture):
    window = framed(picture, (60, 24, 44, 170), (236, 236, 236))
    window[:22] = (60, 62, 66)
    for left in range(8, 600, 30):
        cv2.rectangle(window, (left, 30), (left + 18, 48), (90, 110, 140), 2)
    for top in range(70, 440, 40):
        cv2.rectangle(window, (655, top), (800, top + 28), (170, 170, 170), 1)
    return window


def labelled(picture, words, corner, ink, plate, size=22):
    page = Image.fromarray(picture)
    pen, font = ImageDraw.Draw(page, "RGBA"), ImageFont.load_default(size)
    anchor = "lr"[corner[0]] + "tb"[corner[1]]
    at = (22, page.width - 22)[corner[0]], (18, page.height - 18)[corner[1]]
    if plate:
        pen.rectangle(np.add(pen.textbbox(at, words, font, anchor), (-12, -9, 12, 9)).tolist(), plate)
    pen.text(at, words, ink, font, anchor)
    return np.asarray(page)


def left_out(measurement):
    return {(one.about, "border" if "border" in one.text else "label") for one in measurement.remarks}


@pytest.mark.parametrize(
    ("widths", "colour"),
    [
        ((30, 30, 30, 30), WHITE),
        ((12, 90, 12, 12), CREAM),
        ((100, 100, 0, 0), BLACK),
        ((0, 0, 160, 160), BLACK),
        ((6, 6, 6, 6), NAVY),
        ((0, 70, 0, 0), NAVY),
    ],
)
def test_a_border_is_left_out_and_the_alignment_is_of_the_whole_files(widths, colour):
    reference, render = pictures("restyled")
    bordered = resaved(framed(render, widths, colour), 85)
    result = measured(reference, bordered)
    assert (result.verdict, left_out(result)) == ("PASS", {("render", "border")})
    corners = np.array([[0, 0], [600, 400]]) + (widths[2], widths[0])
    assert project(result.alignment, np.array([[0, 0], [1, 1]])) == pytest.approx(
        corners / bordered.shape[1::-1], abs=0.012
    )


def test_toolbars_are_left_out_and_boxes_are_of_the_whole_file():
    reference, render = pictures("restyled")
    assert measured(in_a_modeller(reference), render).verdict == "PASS"
    result = measured(in_a_modeller(flat_room()), flat_room(window=None))
    window = np.add((200, 130, 300, 230), (44, 60) * 2) / ((814, 484) * 2)
    assert (result.verdict, result.findings[0].box) == ("FAIL", pytest.approx(window, abs=0.025))
    assert left_out(result) == {("reference", "border")}


@pytest.mark.parametrize(
    ("words", "corner", "ink", "plate", "size"),
    [
        ("Virtually staged", (0, 0), BLACK, WHITE, 22),
        ("VIRTUALLY STAGED", (1, 0), WHITE, BLACK, 18),
        ("AI-generated image", (1, 1), WHITE, (0, 0, 0, 140), 16),
        ("Digitally altered", (0, 1), WHITE, (200, 30, 30), 26),
        ("After", (0, 0), NAVY, CREAM, 34),
        ("Home staging virtuel", (1, 0), BLACK, None, 24),
    ],
)
def test_a_label_is_left_out(words, corner, ink, plate, size):
    reference, render = pictures("restyled")
    result = measured(reference, resaved(labelled(render, words, corner, ink, plate, size), 85))
    assert (result.verdict, left_out(result)) == ("PASS", {("render", "label")})


def test_a_label_and_a_border_hide_no_fault():
    fault = case("window_added")
    dressed = framed(
        labelled(fault.render.pixels, "Virtually staged", (0, 1), BLACK, WHITE), (20,) * 4, WHITE
    )
    result = measured(fault.reference.pixels, dressed)
    assert result.verdict == "FAIL" and is_on(result.findings[0].box, fault.changes[0].box)


@pytest.mark.parametrize("kind", ["restyled", "new_tiles", "night", "from_lines", "outpainted", "cropped"])
def test_a_plain_render_has_nothing_left_out_and_is_no_collage(kind):
    result = measured(*pictures(kind, spare=False))
    assert not result.remarks and "collage" not in kinds(result)


@pytest.mark.parametrize("gutter", [0, 14])
@pytest.mark.parametrize("layout", ["BA", "AB", "B/A", "BAA", "BA/AA", "AA/AA"])
def test_a_collage_fails_and_says_what_it_is(layout, gutter):
    panels = dict(zip("BA", pictures("restyled"), strict=True))
    rows = [[framed(panels[name], (gutter // 2,) * 4, WHITE) for name in row] for row in layout.split("/")]
    result = measured(panels["B"], resaved(np.vstack([np.hstack(row) for row in rows]), 85))
    assert (result.verdict, kinds(result)) == ("FAIL", ["collage"])


def test_a_grid_is_a_collage_even_if_no_panel_is_the_room():
    panel = framed(flat_room(), (6,) * 4, WHITE)
    assert kinds(measured(pictures("restyled")[0], np.tile(panel, (2, 2, 1)))) == ["collage"]


def test_a_slider_between_before_and_after_is_a_collage():
    before, after = pictures("restyled")
    split = np.hstack([before[:, :330], after[:, 330:]])
    split[:, 329:332] = WHITE
    assert kinds(measured(before, split)) == ["collage"]


@pytest.mark.parametrize(
    "returned",
    [
        lambda photo: resaved(photo, 60),
        lambda photo: cv2.resize(photo, (1536, 1024), interpolation=cv2.INTER_CUBIC),
        lambda photo: cv2.resize(photo, (512, 512), interpolation=cv2.INTER_AREA),
        lambda photo: photo[4:-4, 14:-14],
        lambda photo: labelled(photo, "Virtually staged", (0, 1), BLACK, WHITE),
        lambda photo: labelled(photo, "Virtually staged", (0, 1), (255, 255, 255, 70), None),
    ],
    ids=["resaved", "enlarged", "squeezed", "cropped", "labelled", "faintly labelled"],
)
def test_the_photo_again_passes_and_is_unedited(returned):
    photo = pictures("restyled", spare=False)[0]
    result = measured(photo, np.ascontiguousarray(returned(photo)))
    assert (result.verdict, result.unedited) == ("PASS", True)


@pytest.mark.parametrize(
    "part", [np.s_[330:], np.s_[135:225, 205:295], np.s_[280:310, 400:420]], ids=["floor", "view", "vase"]
)
def test_one_repainted_part_is_an_edit(part):
    render = flat_room()
    render[part] = render[part] * (0.8, 0.9, 1)
    assert not measured(flat_room(), render).unedited


def on_a_page(pictures, paper, size=(780, 1688)):
    """As a phone shows them: under a bar, and above text and a button."""
    page = np.full((size[1], size[0], 3), paper, np.uint8)
    page[:120], page[-130:-40, 30:750] = NAVY, (0, 100, 220)
    for top in range(260, size[1] - 160, 60):
        cv2.putText(page, "Two bedrooms, bright, with a view", (30, top), 0, 1.2, (255 - paper,) * 3, 2)
    for row, picture in enumerate(pictures):
        page[200 + 520 * row : 680 + 520 * row, 30:750] = cv2.resize(picture, (720, 480))
    return resaved(page)


@pytest.mark.parametrize(("paper", "size"), [(255, (780, 1688)), (18, (780, 1688)), (244, (1700, 1000))])
@pytest.mark.parametrize(
    ("render", "verdict"), [(RESTYLED, "PASS"), (WINDOW_GONE, "FAIL")], ids=["kept", "lost"]
)
def test_the_picture_in_a_screenshot_is_judged(paper, size, render, verdict):
    result = measured(PHOTO, on_a_page([render], paper, size))
    assert result.verdict == verdict and "collage" not in kinds(result)
    assert result.render_content == pytest.approx(np.divide((30, 200, 750, 680), size * 2), abs=0.01)


def test_a_screenshot_of_before_and_after_is_still_a_collage():
    assert kinds(measured(PHOTO, on_a_page([PHOTO, RESTYLED], 255))) == ["collage"]


def with_a_hole(picture, box):
    alpha = np.full(picture.shape[:2], 255, np.uint8)
    cut_out(alpha, box)[:] = 0
    return np.dstack([picture, alpha])


def test_a_hole_in_the_photo_is_left_out_and_hides_no_other_fault():
    hole = (0.74, 0.24, 0.9, 0.5)
    kept, lost = (measured(with_a_hole(PHOTO, hole), render) for render in (RESTYLED, WINDOW_GONE))
    assert (kept.verdict, lost.verdict) == ("PASS", "FAIL")
    assert Region.of_boxes(kept.holes).holds(hole) and sum(map(area, kept.holes)) < 1.3 * area(hole)
    assert [(one.about, "transparent hole" in one.text) for one in kept.remarks] == [("reference", True)]


def test_the_clear_ground_of_a_line_drawing_is_no_hole():
    drawing, render = pictures("from_lines")
    result = measured(np.dstack([np.zeros_like(drawing), 255 - drawing[..., 1]]), render)
    assert (result.verdict, result.holes) == ("PASS", ())
