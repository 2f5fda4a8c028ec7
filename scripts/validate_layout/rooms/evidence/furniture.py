"""Things that stood on the reference's floor and are no longer where they were."""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.rooms.align.field import blur, halved
from validate_layout.rooms.evidence.ramp import ramp
from validate_layout.rooms.evidence.sides import Overlay
from validate_layout.rooms.evidence.trace import TracedLines
from validate_layout.rooms.model import Box
from validate_layout.shared.arrays import Floats

CELLS = 48
LEAST_OUTLINE = 90.0  # pixels
# Flooring has no upright edges to speak of; whatever stands on it has.
LEAST_UPRIGHT = 12.0
FOUND_AGAIN = 0.4  # correlation


@dataclass(frozen=True)
class Displaced:
    box: Box
    share: float  # of the outlines in the box that are gone
    shift: tuple[float, float] | None  # in fractions of the picture, where it was found again


def displaced_furniture(pair: Overlay, traced: TracedLines) -> list[Displaced]:
    x, y = traced.centres[..., 0], traced.centres[..., 1]
    outline = (
        traced.length * ramp(y, 0.45, 0.55) * ramp(traced.own.step, 6, 18) * ramp(traced.own.chance, 0.6, 0.3)
    )
    gone = outline * (1 - traced.other.near)
    cell = tuple(np.clip(v * CELLS, 0, CELLS - 1).astype(int) for v in (y, x))
    kept_map, gone_map = np.zeros((2, CELLS, CELLS), np.float32)
    np.add.at(kept_map, cell, outline - gone)
    np.add.at(gone_map, cell, gone)
    count, labels = cv2.connectedComponents((blur(gone_map - 0.5 * kept_map, 2.0) > 0.5).astype(np.uint8))
    found = []
    for label in range(1, count):
        inside = labels[cell] == label
        if gone[inside].sum() < LEAST_OUTLINE or (gone * traced.upright)[inside].sum() < LEAST_UPRIGHT:
            continue
        left, top, width, height = (v / CELLS for v in cv2.boundingRect((labels == label).astype(np.uint8)))
        box = (left, top, left + width, top + height)
        found.append(Displaced(box, float(gone[inside].sum() / outline[inside].sum()), _shift(pair, box)))
    return sorted(found, key=lambda piece: -(piece.box[2] - piece.box[0]) * (piece.box[3] - piece.box[1]))[:2]


def _shift(pair: Overlay, box: Box) -> tuple[float, float] | None:
    before, after = (_distinct(side.field) for side in (pair.reference, pair.render))
    size = np.array(before.shape[1::-1])
    x0, y0, x1, y1 = (np.array(box) * np.tile(size, 2)).astype(int)
    if min(x1 - x0, y1 - y0) < 4:
        return None
    _, best, _, place = cv2.minMaxLoc(cv2.matchTemplate(after, before[y0:y1, x0:x1], cv2.TM_CCOEFF_NORMED))
    across, down = (np.array(place) - [x0, y0]) / size
    return (float(across), float(down)) if best > FOUND_AGAIN and np.hypot(across, down) > 0.02 else None


def _distinct(field: Floats) -> Floats:
    small = halved(halved(field))
    return blur(small, 0.8) - blur(small, 4.0)
