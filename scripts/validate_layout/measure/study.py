"""One picture, reduced to what the measurement works on."""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.measure.align.field import (
    halved,
    orientation_field,
    resized,
    size_with_area,
    surfaces,
    tones,
)
from validate_layout.measure.align.lines import find_lines

# Every picture is measured at the area of this square, so that a length in pixels means the same in all.
WORKING_SIDE = 420
SHOWN_SIDE = 640


@dataclass(frozen=True)
class Study:
    shown: Pixels  # for the findings picture
    picture: Pixels
    tone: Floats
    surfaces: Floats
    field: Floats
    lines: Floats

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]


def study(pixels: Pixels) -> Study:
    height, width = pixels.shape[:2]
    while pixels.shape[0] * pixels.shape[1] > (1.7 * SHOWN_SIDE) ** 2 and min(pixels.shape[:2]) >= 16:
        pixels = halved(pixels)
    shown = cv2.resize(pixels, size_with_area(width, height, SHOWN_SIDE))
    picture = resized(pixels, size_with_area(width, height, WORKING_SIDE))
    tone = tones(picture)
    return Study(shown, picture, tone, surfaces(tone), orientation_field(tone), find_lines(tone))


def mirrored(view: Study) -> Study:
    field = view.field[:, ::-1] * np.array([1, -1], np.float32)
    lines = view.lines * np.array([-1, 1], np.float32) + np.array([view.size[0] - 1, 0], np.float32)
    shown, picture, tone, plain = (
        cv2.flip(a, 1) for a in (view.shown, view.picture, view.tone, view.surfaces)
    )
    return Study(shown, picture, tone, plain, field, lines)
