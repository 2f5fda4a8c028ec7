"""Changes that an alignment could absorb, or that no rule names."""

import cv2
import numpy as np
import pytest

from evals.rooms.labelled import is_on
from tests.paths import SAMPLES
from tests.rooms.known_rooms import flat_room, kinds, measured, pictures, verdict_in
from validate_layout import check
from validate_layout.common.pictures import read_photo
from validate_layout.measure.align.transform import project, unit_grid
from validate_layout.model.finding import DOUBTFUL
from validate_layout.verdict.findings_picture import DIFFERENT, SAME

PHOTO, RESTYLED = (read_photo(SAMPLES / name).pixels for name in ("room.jpg", "restyled.jpg"))


def warped(picture, axis, before, after):
    """What lay at the shares `before` of the width (axis 0) or the height comes to lie at `after`."""
    steps = [np.arange(length, dtype=np.float32) for length in picture.shape[1::-1]]
    length = len(steps[axis])
    steps[axis] = np.interp(steps[axis] / length, [0, *after, 1], [0, *before, 1]).astype(np.float32) * length
    return cv2.remap(picture, *np.meshgrid(*steps), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def with_masonry(picture, box):
    """Courses of stones, as on a chimney breast or a stair."""
    picture, (left, top, right, bottom) = picture.copy(), box
    stones = np.random.default_rng(0).integers(
        60, 200, ((bottom - top) // 8, (right - left) // 14, 1), np.uint8
    )
    picture[top:bottom, left:right] = cv2.resize(stones, (right - left, bottom - top), interpolation=0)[
        ..., None
    ]
    return picture


@pytest.mark.parametrize("render", [PHOTO, RESTYLED], ids=["photo", "restyled"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((0.29, 0.36, 0.6, 0.68), (0.29, 0.4, 0.64, 0.68)),
        ((0.29, 0.36, 0.6, 0.68), (0.29, 0.39, 0.57, 0.68)),
        ((0.3,), (0.39,)),
    ],
    ids=["window slid", "window narrower", "wall longer"],
)
def test_the_alignment_does_not_follow_a_warp(render, before, after):
    result = measured(PHOTO, warped(render, 0, before, after))
    assert verdict_in(result) != "PASS"
    assert project(result.homography, unit_grid(3)) == pytest.approx(unit_grid(3), abs=0.015)


def test_a_raised_floor_is_a_line_that_moved_up():
    result = measured(flat_room(door=False), warped(flat_room(door=False), 1, (0.6, 0.8), (0.6, 0.72)))
    assert (verdict_in(result), result.findings[0].shape) == ("REVIEW", "low_line")
    assert result.findings[0].shift == pytest.approx((0, -0.08), abs=0.015)


def test_a_ceiling_raised_out_of_the_picture_is_a_line_that_is_gone():
    result = measured(flat_room(), flat_room(ceiling=-40))
    assert (verdict_in(result), result.findings[0].shape, result.findings[0].change) == (
        "REVIEW",
        "high_line",
        "removed",
    )


def test_drift_grows_as_lines_wander():
    wandering = warped(PHOTO, 0, (0.2, 0.4, 0.6, 0.8), (0.205, 0.395, 0.605, 0.795))
    assert measured(PHOTO, PHOTO).drift < 0.002 < measured(PHOTO, wandering).drift < 0.008


def test_a_rejected_alignment_is_the_identity_and_feeds_nothing():
    result = measured(*pictures("another_room"))
    assert (result.framing.kind, kinds(result), result.drift) == ("unknown", ["no_match"], None)
    assert np.array_equal(result.homography, np.eye(3))


@pytest.mark.parametrize(
    ("box", "is_in_photo"),
    [((340, 170, 452, 314), True), ((230, 4, 370, 52), True), ((230, 4, 370, 52), False)],
    ids=["fireplace lost", "skylight lost", "skylight added"],
)
def test_what_no_rule_names_is_boxed_and_bars_a_pass(box, is_in_photo):
    pair = flat_room(), with_masonry(flat_room(), box)
    result = measured(*(pair[::-1] if is_in_photo else pair))
    found = [finding for finding in result.findings if finding.severity >= DOUBTFUL]
    assert verdict_in(result) != "PASS"
    assert any(is_on(finding.box, np.divide(box, (600, 400) * 2)) for finding in found)


def test_a_new_skylight_is_called_an_opening():
    result = check(flat_room(), with_masonry(flat_room(), (230, 4, 370, 52)))
    assert result.findings[0].text == "An opening or a large fitting in the ceiling in the middle is new."


def test_a_new_picture_on_the_wall_is_explained_but_not_verified():
    result = measured(flat_room(), with_masonry(flat_room(), (350, 130, 434, 186)))
    assert verdict_in(result) == "PASS"
    assert 0.85 < result.verified_share < 0.98 < measured(flat_room(), flat_room()).verified_share


def test_what_is_out_of_view_or_ignored_is_not_verified():
    allowed = np.zeros((10, 10), bool)
    allowed[:, :3] = True
    assert measured(PHOTO, PHOTO, ignore=allowed).verified_share == pytest.approx(0.68, abs=0.03)
    assert measured(PHOTO, PHOTO[:, 180:]).verified_share == pytest.approx(0.8, abs=0.03)


def test_the_findings_picture_shows_what_was_verified():
    def tinted(render, colour):
        inset = np.asarray(check(flat_room(), render).picture())[-240:-45, :300].astype(int)
        return (np.abs(np.diff(inset) - np.diff(colour) / 2).max(axis=2) < 6).sum()

    changed = with_masonry(flat_room(), (340, 130, 452, 230))
    assert tinted(flat_room(), SAME) > tinted(changed, SAME) > tinted(changed, DIFFERENT) > 1000
    assert tinted(flat_room(), DIFFERENT) == 0
