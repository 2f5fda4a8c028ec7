"""Where a picture shows daylight: as bright as anything in it, brighter than the wall beside it, not warm."""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.measure.field import ramp

# Anything bright across more of the width than this is a ceiling or a white wall.
WIDEST_WINDOW = 0.45


def daylight(picture: Pixels) -> Floats:
    red, green, blue = cv2.split(picture)
    height, width = red.shape
    cool = cv2.max(cv2.addWeighted(green, 0.5, blue, 0.5, 0), blue)
    brightest = max(float(np.percentile(cool[: height * 7 // 10 : 2, ::2], 99.5)), 100.0)
    panes = cv2.morphologyEx(cool, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    span = np.ones((1, int(width * WIDEST_WINDOW) | 1), np.uint8)
    padded = np.pad(panes, ((0, 0), (width // 4, width // 4)))
    above_wall = cv2.morphologyEx(padded, cv2.MORPH_TOPHAT, span)[:, width // 4 : width // 4 + width]
    warmth = cv2.subtract(red, blue)
    cast = _colour_cast(cool[::4, ::4], warmth[::4, ::4])
    levels = np.arange(256, dtype=np.float32)
    return (
        cv2.LUT(cool, ramp(levels / brightest, 0.84, 0.95))
        * cv2.LUT(np.ascontiguousarray(above_wall), ramp(levels / brightest, 0.04, 0.14))
        * cv2.LUT(warmth, ramp(levels - cast, 45, 22))
    )


def _colour_cast(cool: Pixels, warmth: Pixels) -> float:
    """A cast warms even the coolest of a picture's light parts; lamplight leaves some of them alone."""
    walls, highlights = (
        float(np.percentile(warmth[cool >= level], 15)) for level in np.percentile(cool, [70, 99])
    )
    # Highlights alone are weak proof, since at night they are the lamps.
    return max(min(1.2 * walls, 25.0), min(highlights, 10.0))
