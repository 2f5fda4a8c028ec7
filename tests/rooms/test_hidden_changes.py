"""Changes that an alignment could absorb, or that no rule names."""

import cv2
import numpy as np
import pytest

from evals.rooms.labelled import is_on
from tests.paths import SAMPLES
from tests.rooms.known_rooms import flat_room, kinds, measured, measurement_of, pictures, with_masonry
from validate_layout.common.pictures import read_photo
from validate_layout.measure.align.transform import project, unit_grid
from validate_layout.model.finding import DOUBTFUL
from validate_layout.model.region import Region
from validate_layout.verdict.measured import verified_map

PHOTO, RESTYLED = (read_photo(SAMPLES / name).pixels for name in ("room.jpg", "restyled.jpg"))


def warped(picture, axis, before, after):
    """What lay at the shares `before` of the width (axis 0) or the height comes to lie at `after`."""
    steps = [np.arange(length, dtype=np.float32) for length in picture.shape[1::-1]]
    length = len(steps[axis])
    steps[axis] = np.interp(steps[axis] / length, [0, *after, 1], [0, *before, 1]).astype(np.float32) * length
    return cv2.remap(picture, *np.meshgrid(*steps), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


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
    assert result.verdict != "PASS"
    assert project(result.alignment, unit_grid(3)) == pytest.approx(unit_grid(3), abs=0.015)


def test_a_ceiling_raised_out_of_the_picture_is_a_line_that_is_gone():
    result = measured(flat_room(), flat_room(ceiling=-40))
    assert (result.verdict, result.findings[0].shape, result.findings[0].change) == (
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
    assert np.array_equal(result.alignment, np.eye(3))


@pytest.mark.parametrize("box", [(340, 170, 452, 314), (230, 4, 370, 72)], ids=["fireplace", "skylight"])
def test_a_loss_that_no_rule_names_is_boxed_and_bars_a_pass(box):
    result = measured(with_masonry(flat_room(), box), flat_room())
    found = [finding for finding in result.findings if finding.severity >= DOUBTFUL]
    assert result.verdict != "PASS"
    assert any(is_on(finding.box, np.divide(box, (600, 400) * 2)) for finding in found)


def test_a_new_picture_on_the_wall_is_explained_but_not_verified():
    result = measured(flat_room(), with_masonry(flat_room(), (350, 130, 434, 186)))
    assert result.verdict == "PASS"
    assert 0.85 < result.verified_share < 0.98 < measured(flat_room(), flat_room()).verified_share


def test_what_is_out_of_view_or_ignored_is_not_verified():
    assert measured(PHOTO, PHOTO, ignore=[(0, 0, 0.27, 1)]).verified_share == pytest.approx(0.7, abs=0.03)
    assert measured(PHOTO, PHOTO[:, 180:]).verified_share == pytest.approx(0.8, abs=0.03)


def test_the_map_shows_what_was_verified():
    changed = measurement_of(flat_room(), with_masonry(flat_room(), (340, 130, 452, 230)))
    cells = np.array(verified_map(changed, Region.of_boxes([(0, 0, 0.2, 1)])), float)
    assert cells[8, 13] < 0.2 and cells[2, 8] > 0.9
    assert np.isnan(cells[:, :4]).all() and np.isnan(cells[-4:]).all()
