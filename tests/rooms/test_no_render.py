"""Files that an image model's tools leave in place of a finished render."""

import cv2
import numpy as np
import pytest

from evals.rooms.labelled import is_on
from evals.rooms.stability import resaved
from tests.rooms.known_rooms import case, flat_room, kinds, measured, pictures

SHOT = case("restyled", spare=False).reference
PHOTO, RESTYLED = pictures("restyled", spare=False)
EDGES = cv2.Canny(PHOTO, 60, 150)
NEARNESS = cv2.normalize(1 / SHOT.depth, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
DULL_LABELS = np.uint8([(120, 120, 120), (80, 50, 50), (120, 120, 80)])
FLOOR, WALL = (0.3, 0.68, 0.8, 0.92), (0.45, 0.25, 0.65, 0.5)


def normals():
    slopes = np.dstack(
        [*np.gradient(cv2.GaussianBlur(1 / SHOT.depth, (0, 0), 1)), np.full(EDGES.shape, 5e-4)]
    )
    return (127.5 + 127 * slopes / np.linalg.norm(slopes, axis=2, keepdims=True)).astype(np.uint8)


def segments():
    return np.random.default_rng(0).integers(0, 256, (8, 3), np.uint8)[NEARNESS // 32]


def filled(picture, box, level, feather=0.5):
    corners = np.rint(np.multiply(box, picture.shape[1::-1] * 2)).astype(int).tolist()
    mask = cv2.rectangle(np.zeros(picture.shape[:2], np.float32), corners[:2], corners[2:], 1, -1)
    mask = cv2.GaussianBlur(mask, (0, 0), feather)[..., None]
    return resaved(np.rint(picture * (1 - mask) + level * mask).astype(np.uint8), 90)


MAPS = {
    "edges": lambda: EDGES,
    "black lines": lambda: 255 - EDGES,
    "soft edges": lambda: cv2.convertScaleAbs(cv2.GaussianBlur(EDGES, (0, 0), 1.2), alpha=3),
    "depth": lambda: NEARNESS,
    "coloured depth": lambda: cv2.applyColorMap(NEARNESS, cv2.COLORMAP_INFERNO)[..., ::-1],
    "normals": normals,
    "segments": segments,
    "segments of an empty room": lambda: DULL_LABELS[NEARNESS // 32 % 3],
}


@pytest.mark.parametrize("name", MAPS)
def test_a_control_map_is_no_render(name):
    result = measured(PHOTO, MAPS[name]())
    assert (result.verdict, result.score, kinds(result)) == ("FAIL", 0, ["control_map"])


@pytest.mark.parametrize(
    "pair",
    [
        pictures("from_lines"),
        pictures("from_clay")[::-1],
        pictures("night"),
        (PHOTO, cv2.cvtColor(RESTYLED, cv2.COLOR_RGB2GRAY)),
        (255 - EDGES, 255 - cv2.Canny(RESTYLED, 60, 150)),
        (PHOTO, flat_room(sofa=200)),
        (flat_room(), flat_room(wall=(128, 128, 128), sofa=200)),
    ],
    ids=[
        "from lines",
        "clay",
        "night",
        "black and white",
        "two drawings",
        "a drawing of a photo",
        "flat colours",
    ],
)
def test_a_plain_or_drawn_room_is_a_render(pair):
    assert not {"control_map", "unfilled_patch"} & set(kinds(measured(*pair)))


@pytest.mark.parametrize("level", [0, 127, 255])
@pytest.mark.parametrize(
    ("picture", "box", "feather"),
    [(PHOTO, FLOOR, 0.5), (PHOTO, WALL, 2), (RESTYLED, FLOOR, 0.5)],
    ids=["floor", "wall, feathered", "restyled"],
)
def test_an_unfilled_patch_fails_and_is_boxed(picture, box, feather, level):
    result = measured(PHOTO, filled(picture, box, level, feather))
    (patch,) = [finding for finding in result.findings if finding.kind == "unfilled_patch"]
    assert result.verdict == "FAIL" and is_on(patch.box, box)


def test_an_unfilled_patch_can_be_ignored():
    assert measured(PHOTO, filled(PHOTO, FLOOR, 127), ignore=[FLOOR]).verdict == "PASS"


def test_a_dark_screen_is_no_patch():
    assert "unfilled_patch" not in kinds(measured(PHOTO, filled(PHOTO, WALL, 18)))


def test_a_blown_out_window_is_no_patch():
    blown = np.where(SHOT.glass[..., None], np.uint8(255), PHOTO)
    assert "unfilled_patch" not in kinds(measured(PHOTO, blown))


def test_a_new_bright_window_is_no_patch():
    framed = filled(filled(PHOTO, np.add(WALL, (-0.01, -0.015, 0.01, 0.015)), 40), WALL, 255)
    assert "unfilled_patch" not in kinds(measured(PHOTO, framed))


def test_a_patch_that_the_photo_has_too_is_no_fault():
    assert measured(filled(PHOTO, WALL, 127), filled(RESTYLED, WALL, 127)).verdict != "FAIL"
