"""Makes known faults out of a real kept pair, by painting a window over with the wall around it."""

from collections.abc import Iterator

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.boxes import Box, clipped
from validate_layout.measure.align.transform import project
from validate_layout.measure.layout import measure_layout
from validate_layout.measure.study import Study, study

FRAME = (-0.025, -0.03, 0.025, 0.04)  # what a window's frame adds to its panes


def painted_faults(reference: Pixels, render: Pixels) -> Iterator[tuple[str, Pixels, Pixels, Box]]:
    """Painted over in the render, the window is removed. Painted over in the reference, it is added."""
    studies = study(reference), study(render)
    box = largest_window(studies[0])
    measurement = measure_layout(*studies)
    if box is None or measurement.drift is None:
        return
    left, top, right, bottom = box
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    yield (
        "opening_removed",
        reference,
        walled_up(render, project(np.array(measurement.alignment), corners)),
        box,
    )
    yield "opening_added", walled_up(reference, corners), render, box


def largest_window(photo: Study) -> Box | None:
    """The largest patch of daylight, if it has a window's size."""
    width, height = photo.size
    lit = cv2.morphologyEx(
        (photo.daylight > 0.4).view(np.uint8), cv2.MORPH_CLOSE, np.ones((21, 21), np.uint8)
    )
    lit[int(0.65 * height) :] = 0  # sun on the floor
    patches = cv2.connectedComponentsWithStats(lit)[2][1:]
    if not len(patches):
        return None
    left, top, wide, high = patches[patches[:, 4].argmax(), :4] / [width, height, width, height]
    return (
        clipped(tuple(np.add((left, top, left + wide, top + high), FRAME)))
        if 0.06 < wide < 0.4 and high > 0.15
        else None
    )


def walled_up(picture: Pixels, corners: Floats) -> Pixels:
    """`corners` are fractions of the picture. The fill spreads inward from the wall round the hole."""
    height, width = picture.shape[:2]
    hole = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), (corners * [width, height]).astype(int), 1)
    reach = max(3, width // 60)
    rim = cv2.dilate(hole, np.ones((2 * reach + 1,) * 2, np.uint8)) > hole
    apart = np.linalg.norm(picture - np.median(picture[rim], axis=0), axis=2)
    wall = (rim & (apart <= np.percentile(apart[rim], 70))).astype(np.float32)[..., None]
    weighted = cv2.resize(np.dstack([picture * wall, wall]), (128, 128), interpolation=cv2.INTER_AREA)
    spread = sum(cv2.GaussianBlur(weighted, (0, 0), sigma) / sigma for sigma in (3, 8, 24))
    spread = cv2.resize(spread, (width, height))
    fill = spread[..., :3] / (spread[..., 3:] + 1e-12) + np.random.default_rng(0).normal(
        0, 1, (height, width, 1)
    )
    share = cv2.GaussianBlur(hole.astype(np.float32), (0, 0), reach / 4)[..., None]
    return np.clip(picture * (1 - share) + fill * share, 0, 255).astype(np.uint8)
