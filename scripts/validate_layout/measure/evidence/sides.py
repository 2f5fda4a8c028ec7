"""Both pictures in the reference's frame, so that a position means the same place in each."""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.measure.align.field import exposure_gain, orientation_field, resized, surfaces, tones
from validate_layout.measure.align.lines import SHORTEST_LINE, lengths
from validate_layout.measure.align.transform import in_pixels, project, pulled_back
from validate_layout.measure.evidence.daylight import daylight
from validate_layout.measure.study import Study

# A box drawn round a window rarely takes in all of its frame.
IGNORE_MARGIN = 6


@dataclass(frozen=True)
class Side:
    tone: Floats
    field: Floats
    lines: Floats
    surfaces: Floats  # tone without fine pattern
    daylight: Floats  # 0 to 1
    detail: Floats  # grey levels between the lightest and darkest pixel close by


@dataclass(frozen=True)
class Overlay:
    reference: Side
    render: Side
    judged: Floats  # 1 where both pictures show the place and it is not ignored

    @property
    def size(self) -> tuple[int, int]:
        return self.judged.shape[1], self.judged.shape[0]


def overlay(reference: Study, render: Study, homography: Floats, ignore: Mask | None) -> Overlay:
    if render.size == reference.size and np.array_equal(homography, np.eye(3)):
        judged = np.ones(reference.size[::-1], bool)
    else:
        picture, judged = pulled_back(render.picture, homography, reference.size)
        tone = tones(picture)
        lines = project(np.linalg.inv(in_pixels(homography, reference.size, render.size)), render.lines)
        render = Study(
            picture, picture, tone, surfaces(tone), orientation_field(tone), _inside(lines, reference.size)
        )
    if ignore is not None:
        allowed = resized(ignore.astype(np.uint8) * 255, reference.size)
        judged &= cv2.dilate(allowed, np.ones((2 * IGNORE_MARGIN + 1,) * 2, np.uint8)) < 128
    return Overlay(_side(reference), _side(render), judged.astype(np.float32))


def _side(view: Study) -> Side:
    spread = cv2.morphologyEx(view.picture, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    detail = cv2.cvtColor(spread, cv2.COLOR_RGB2GRAY) * np.float32(exposure_gain(view.picture))
    return Side(view.tone, view.field, view.lines, view.surfaces, daylight(view.picture), detail)


def _inside(lines: Floats, size: tuple[int, int]) -> Floats:
    """The lines cut to the frame."""
    start, run = lines[:, 0], lines[:, 1] - lines[:, 0]
    safe = np.where(np.abs(run) < 1e-6, 1e-6, run)
    crossings = np.sort([-start / safe, (np.array(size) - 1 - start) / safe], axis=0)
    first, last = crossings[0].max(axis=1).clip(0, 1), crossings[1].min(axis=1).clip(0, 1)
    cut = np.stack([start + first[:, None] * run, start + np.maximum(first, last)[:, None] * run], axis=1)
    return cut[lengths(cut) >= SHORTEST_LINE / 2].astype(np.float32)
