"""The photo and the render as a reviewer sees them."""

import math

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import area, intersection
from validate_layout.measure.align.transform import pulled_back
from validate_layout.model.finding import SIDES, Side
from validate_layout.model.frames import LEAST_SHARED, carried, frame_of, shared_view, trusted_alignment
from validate_layout.model.measurement import Matrix, Measurement
from validate_layout.model.packet_key import Key

TOKEN_SIDE = 28  # Claude counts a token for each square of this side
TOKENS = 1200  # of each picture in a first look
LONGEST_SIDE = 1568  # some models shrink anything longer
DARKEST_MEDIAN = 80


def whole_frames(measurement: Measurement) -> dict[Side, Matrix]:
    """Each picture as it is, without any border."""
    return {
        "reference": frame_of(measurement.reference_content),
        "render": frame_of(measurement.render_content),
    }


def aligned_frames(measurement: Measurement) -> dict[Side, Matrix] | None:
    """What both pictures show, in the photo's frame. None where that would hide much of either."""
    alignment = trusted_alignment(measurement)
    # Such a fit is often wrong, and what it cuts away may be the very change.
    if alignment is None or any(finding.kind == "out_of_view" for finding in measurement.findings):
        return None
    view = intersection(shared_view(alignment, measurement.render_content), measurement.reference_content)
    if area(view) < LEAST_SHARED * area(measurement.reference_content):
        return None
    return {"reference": frame_of(view), "render": frame_of(view, alignment)}


def views(pictures: dict[Side, Pixels], key: Key, tokens: int = TOKENS) -> dict[Side, Pixels]:
    shapes = {role: shape_of(pictures[role], key.frames[role]) for role in SIDES}
    return {
        role: view(
            pictures[role],
            key.frames[role],
            size_for(shapes["reference" if key.is_aligned else role], tokens),
        )
        for role in SIDES
    }


def view(pixels: Pixels, frame: Matrix, size: tuple[int, int]) -> Pixels:
    """The part of a picture that `frame` leads to. A dark one is lifted."""
    # Warping takes no averages, so a much larger picture would come out jagged.
    part = max(area(carried((0, 0, 1, 1), frame)), 1e-4) * pixels.shape[0] * pixels.shape[1]
    if (factor := 1.2 * math.sqrt(size[0] * size[1] / part)) < 1:
        smaller = tuple(max(1, round(side * factor)) for side in pixels.shape[1::-1])
        pixels = cv2.resize(pixels, smaller, interpolation=cv2.INTER_AREA)
    return pulled_back(_lit(pixels), np.array(frame), size)[0]


def shape_of(pixels: Pixels, frame: Matrix) -> float:
    """Width over height."""
    left, top, right, bottom = carried((0, 0, 1, 1), frame)
    return pixels.shape[1] * max(right - left, 1e-3) / (pixels.shape[0] * max(bottom - top, 1e-3))


def size_for(shape: float, tokens: int = TOKENS) -> tuple[int, int]:
    """The largest size of this shape that costs no more tokens."""
    sizes = ((side, max(1, round(side / max(shape, 1 / shape)))) for side in range(LONGEST_SIDE, 0, -4))
    long, short = next(size for size in sizes if math.prod(math.ceil(s / TOKEN_SIDE) for s in size) <= tokens)
    return (long, short) if shape >= 1 else (short, long)


def _lit(pixels: Pixels) -> Pixels:
    """A night scene hides its corners. Half the exponent at most: beyond that there is only noise."""
    median = float(np.clip(np.median(pixels[::8, ::8]), 1, DARKEST_MEDIAN))
    exponent = max(np.log(DARKEST_MEDIAN / 255) / np.log(median / 255), 0.5)
    return cv2.LUT(pixels, (255 * np.linspace(0, 1, 256) ** exponent).round().astype(np.uint8))
