"""Borders, labels, collages, and renders that are only the photo again."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from evals.rooms.labelled import is_on
from evals.rooms.stability import resaved
from tests.rooms.known_rooms import case, flat_room, kinds, measured, pictures, verdict_in
from validate_layout import check
from validate_layout.measure.align.transform import project

WHITE, BLACK, CREAM, NAVY = (255, 255, 255), (0, 0, 0), (240, 228, 200), (20, 30, 80)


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
    return {(one.side, one.what) for one in measurement.left_out}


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
    assert (verdict_in(result), left_out(result)) == ("PASS", {("render", "border")})
    corners = np.array([[0, 0], [600, 400]]) + (widths[2], widths[0])
    assert project(result.homography, np.array([[0, 0], [1, 1]])) == pytest.approx(
        corners / bordered.shape[1::-1], abs=0.012
    )


def test_toolbars_are_left_out_and_boxes_are_of_the_whole_file():
    reference, render = pictures("restyled")
    assert verdict_in(measured(in_a_modeller(reference), render)) == "PASS"
    result = check(in_a_modeller(flat_room()), flat_room(window=None))
    window = np.add((200, 130, 300, 230), (44, 60) * 2) / ((814, 484) * 2)
    assert (result.overall, result.findings[0].box) == ("FAIL", pytest.approx(window, abs=0.025))
    assert result.warnings == ("the photo: has a border, bars or toolbars, which were left out",)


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
    assert (verdict_in(result), left_out(result)) == ("PASS", {("render", "label")})


def test_a_label_and_a_border_hide_no_fault():
    fault = case("window_added")
    dressed = framed(
        labelled(fault.render.pixels, "Virtually staged", (0, 1), BLACK, WHITE), (20,) * 4, WHITE
    )
    result = measured(fault.reference.pixels, dressed)
    assert verdict_in(result) == "FAIL" and is_on(result.findings[0].box, fault.changes[0].box)


@pytest.mark.parametrize("kind", ["restyled", "new_tiles", "night", "from_lines", "outpainted", "cropped"])
def test_a_plain_render_has_nothing_left_out_and_is_no_collage(kind):
    result = measured(*pictures(kind, spare=False))
    assert not result.left_out and "collage" not in kinds(result)


@pytest.mark.parametrize("gutter", [0, 14])
@pytest.mark.parametrize("layout", ["BA", "AB", "B/A", "BAA", "BA/AA", "AA/AA"])
def test_a_collage_fails_and_says_what_it_is(layout, gutter):
    panels = dict(zip("BA", pictures("restyled"), strict=True))
    rows = [[framed(panels[name], (gutter // 2,) * 4, WHITE) for name in row] for row in layout.split("/")]
    result = measured(panels["B"], resaved(np.vstack([np.hstack(row) for row in rows]), 85))
    assert (verdict_in(result), kinds(result)) == ("FAIL", ["collage"])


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
    result = check(photo, np.ascontiguousarray(returned(photo)))
    assert (result.overall, result.unedited) == ("PASS", True)


@pytest.mark.parametrize(
    "part", [np.s_[330:], np.s_[135:225, 205:295], np.s_[280:310, 400:420]], ids=["floor", "view", "vase"]
)
def test_one_repainted_part_is_an_edit_even_where_it_is_ignored(part):
    render, allowed = flat_room(), np.zeros((400, 600), bool)
    render[part], allowed[part] = render[part] * (0.8, 0.9, 1), True
    assert not measured(flat_room(), render).unedited
    assert not measured(flat_room(), render, ignore=allowed).unedited
