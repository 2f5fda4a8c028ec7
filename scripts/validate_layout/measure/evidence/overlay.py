"""Both pictures in the reference's frame, so that a position means the same place in each."""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.align.transform import in_pixels, project, pulled_back
from validate_layout.measure.lines import SHORTEST_LINE, lengths
from validate_layout.measure.study import Study, redrawn
from validate_layout.measure.trimmings import label_mask


@dataclass(frozen=True)
class Overlay:
    reference: Study
    render: Study
    shared: Floats  # 1 where both pictures show the room

    @property
    def size(self) -> tuple[int, int]:
        return self.reference.size


def overlay(reference: Study, render: Study, homography: Floats) -> Overlay:
    size = reference.size
    shared = label_mask((*reference.labels, *reference.holes), size) == 0
    if render.labels:
        shared &= pulled_back(label_mask(render.labels, render.size), homography, size)[0] == 0
    if render.size != size or not np.array_equal(homography, np.eye(3)):
        picture, covered = pulled_back(render.picture, homography, size)
        lines = project(np.linalg.inv(in_pixels(homography, size, render.size)), render.lines)
        render = redrawn(render, picture, _inside(lines, size))
        shared &= covered
    return Overlay(reference, render, shared.astype(np.float32))


def _inside(lines: Floats, size: tuple[int, int]) -> Floats:
    """The lines cut to the frame."""
    start, run = lines[:, 0], lines[:, 1] - lines[:, 0]
    safe = np.where(np.abs(run) < 1e-6, 1e-6, run)
    crossings = np.sort([-start / safe, (np.array(size) - 1 - start) / safe], axis=0)
    first, last = crossings[0].max(axis=1).clip(0, 1), crossings[1].min(axis=1).clip(0, 1)
    cut = np.stack([start + first[:, None] * run, start + np.maximum(first, last)[:, None] * run], axis=1)
    return cut[lengths(cut) >= SHORTEST_LINE / 2].astype(np.float32)
