"""One picture, reduced to what the measurement works on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.measure.daylight import daylight
from validate_layout.measure.field import (
    cut_out,
    exposure_gain,
    halved,
    orientation_field,
    out_of,
    resized,
    size_with_area,
    surfaces,
    tones,
)
from validate_layout.measure.lines import find_lines
from validate_layout.measure.screenshot import picture_on_page
from validate_layout.measure.trimmings import find_content, find_holes, find_labels, painted_out

# Every picture is measured at the area of this square, so that a length in pixels means the same in all.
WORKING_SIDE = 420
SHOWN_SIDE = 640


@dataclass(frozen=True)
class Study:
    shown: Pixels  # the whole file, for the findings picture
    content: Box  # the part of it inside any border, bars or toolbars. All below is of that part
    labels: tuple[Box, ...]
    holes: tuple[Box, ...]
    picture: Pixels
    tone: Floats
    surfaces: Floats  # tone without fine pattern
    field: Floats
    lines: Floats

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]

    @cached_property
    def field_planes(self) -> Sequence[Floats]:
        return cv2.split(self.field)

    @cached_property
    def surface_planes(self) -> Sequence[Floats]:
        return cv2.split(self.surfaces)

    @cached_property
    def daylight(self) -> Floats:
        return daylight(self.picture)

    @cached_property
    def detail(self) -> Floats:
        """Grey levels between the lightest and darkest pixel close by."""
        spread = cv2.morphologyEx(self.picture, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
        return cv2.cvtColor(spread, cv2.COLOR_RGB2GRAY) * np.float32(exposure_gain(self.picture))


def study(pixels: Pixels, clear: Mask | None = None) -> Study:
    """`clear` is where the file is transparent, at any size."""
    height, width = pixels.shape[:2]
    while pixels.shape[0] * pixels.shape[1] > (1.7 * SHOWN_SIDE) ** 2 and min(pixels.shape[:2]) >= 16:
        pixels = halved(pixels)
    shown = cv2.resize(pixels, size_with_area(width, height, SHOWN_SIDE))
    on_page = picture_on_page(shown)
    content = left, top, right, bottom = out_of(on_page, find_content(cut_out(shown, on_page)))
    labels = find_labels(shown if content == WHOLE_PICTURE else cut_out(shown, content))
    size = size_with_area(width * (right - left), height * (bottom - top), WORKING_SIDE)
    holes = () if clear is None else find_holes(cut_out(clear, content))
    picture = painted_out(resized(cut_out(pixels, content), size), (*labels, *holes))
    tone = tones(picture)
    return Study(
        shown,
        content,
        labels,
        holes,
        picture,
        tone,
        surfaces(tone),
        orientation_field(tone),
        find_lines(tone),
    )


def redrawn(original: Study, picture: Pixels, lines: Floats) -> Study:
    """The study of a warped or flipped picture, whose lines are already known."""
    tone = tones(picture)
    return replace(
        original,
        picture=picture,
        tone=tone,
        surfaces=surfaces(tone),
        field=orientation_field(tone),
        lines=lines,
    )


def mirrored(original: Study) -> Study:
    lines = original.lines * np.array([-1, 1], np.float32) + np.array([original.size[0] - 1, 0], np.float32)
    return redrawn(original, cv2.flip(original.picture, 1), lines)
