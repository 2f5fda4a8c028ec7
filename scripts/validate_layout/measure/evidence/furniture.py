"""Things that stood on the reference's floor and are no longer where they were."""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import Box, centre
from validate_layout.measure.evidence.trace import TracedLines, bulk
from validate_layout.measure.field import ramp
from validate_layout.measure.lines import directions
from validate_layout.model.finding import Finding

CELLS = 48
PIECE = 13  # cells across a piece of furniture
LEAST_OUTLINE, PLAINLY_MOVED = 80.0, 150.0  # pixels of a piece's outline that are gone
# Flooring and skirting have no upright edges to speak of; whatever stands on the floor has.
LEAST_UPRIGHT = 15.0


def displaced_furniture(reference: TracedLines, render: TracedLines) -> list[Finding]:
    lost, new = _unmatched_pieces(reference), _unmatched_pieces(render)
    shift = None
    if len(lost) == len(new) == 1 and _alike(lost[0][1], new[0][1]):
        across = centre(new[0][1])[0] - centre(lost[0][1])[0]
        shift = (across, 0.0) if abs(across) > 0.05 else None
    return [
        Finding(
            "furniture_moved",
            box,
            0.95 * float(ramp(outline, 20, PLAINLY_MOVED)),
            change="moved" if shift else "changed",
            shift=shift,
        )
        for outline, box in lost
    ]


def _alike(one: Box, other: Box) -> bool:
    """Of one size, give or take perspective."""
    sides, other_sides = (np.subtract(box[2:], box[:2]) for box in (one, other))
    return bool(np.abs(np.log(sides / other_sides)).max() < 0.4)


def _unmatched_pieces(traced: TracedLines) -> list[tuple[float, Box]]:
    outline = _as_furniture(traced)
    gone = outline * (1 - traced.other.near)
    cells = tuple(np.clip(traced.centres[..., axis] * CELLS, 0, CELLS - 1).astype(int) for axis in (1, 0))
    balance = np.zeros((CELLS, CELLS), np.float32)
    np.add.at(balance, cells, gone - 0.3 * (outline - gone))
    amount = cv2.boxFilter(balance, -1, (PIECE, PIECE), normalize=False, borderType=cv2.BORDER_CONSTANT)
    count, labels = cv2.connectedComponents((amount > LEAST_OUTLINE).astype(np.uint8))
    found = []
    for label in range(1, count):
        core = (labels == label).astype(np.uint8)
        weight = gone * cv2.dilate(core, np.ones((PIECE, PIECE), np.uint8))[cells]
        if (weight * traced.upright).sum() >= LEAST_UPRIGHT:
            found.append(
                (float(amount[core > 0].max()), bulk(traced.centres, weight * (traced.upright + 0.05)))
            )
    return sorted(found, reverse=True)


def _as_furniture(traced: TracedLines) -> Floats:
    """Pixels of each stretch that count as the outline of something standing on the floor."""
    y = traced.centres[..., 1]
    plumb = np.abs(directions(traced.lines)[:, 1:]) > 0.985
    flooring = traced.length * (y > 0.8) * ~plumb
    # Under a new floor its lost pattern would pass for furniture, so only high, strong outlines count.
    refloored = ramp((flooring * (1 - traced.other.near)).sum() / (flooring.sum() + 50), 0.25, 0.5)
    above_floor = 1 - refloored * np.where(plumb, ramp(y, 0.8, 0.92), ramp(y, 0.68, 0.8))
    strong = ramp(traced.own.step, 6 + 9 * refloored, 18 + 17 * refloored)
    # What runs on up the wall is a jamb or a stripe.
    low = ramp(y, 0.45, 0.52) * ramp(y.min(axis=1, keepdims=True), 0.38, 0.48)
    # A line that is still partly there is a skirting board behind something new.
    low = low * ramp(traced.other.near.mean(axis=1, keepdims=True), 0.6, 0.3)
    return traced.length * low * above_floor * strong * ramp(traced.own.chance, 0.6, 0.3)
