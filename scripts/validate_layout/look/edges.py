"""Holds a reviewer's boxes against the edges that are really there.

A reviewer's box can be a few points off, so each side is put to the pictures: do the edges there match
where they were, or where the boxes say that they went?
"""

from collections.abc import Collection
from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.boxes import SIDE_NAMES, Box
from validate_layout.measure.field import blur, orientation_field, resized, size_with_area, tones

WORKING_SIDE = 480
# Shares of the picture: how far from a box's side its edge may lie, and a redrawn edge from its original.
REACH, SLACK = 0.03, 0.008
MATCH = 0.45  # the correlation of two strips of edges from which they are taken for the same
# The least margin of the evidence for a move over that against it. It lets through about one sloppy box
# in 150, and five true changes in six.
LEAD = 0.4
PLAIN_EDGE = 0.25  # of a side's length; if each picture has one that the other lacks, the side has moved


@dataclass(frozen=True)
class _Evidence:
    move: float  # in fractions of the picture
    is_sure: bool  # else it is only what the boxes say


class Edges:
    """Of one picture."""

    def __init__(self, picture: Pixels) -> None:
        size = size_with_area(picture.shape[1], picture.shape[0], WORKING_SIDE)
        field = orientation_field(tones(resized(picture, size)))[..., 0]
        # Level edges are turned upright, so that the same code serves both axes.
        self.by_axis = blur(field.clip(min=0), 1.2), blur((-field).clip(min=0), 1.2).T

    def rank(self, box: Box, side: int) -> float:
        """0 to 1: the edge under this side of a box, among all places across the picture at that height."""
        axis = side % 2
        edges = self.by_axis[axis]
        rows, columns = edges.shape
        start = min(int(box[1 - axis] * rows), rows - 1)
        profile = edges[start : max(round(box[3 - axis] * rows), start + 1)].mean(axis=0, keepdims=True)
        near = cv2.dilate(profile, np.ones((1, 2 * round(SLACK * columns) + 1), np.uint8))[0]
        here = near[min(int(box[side] * columns), columns - 1)]
        return float((near < here).mean() + (near == here).mean() / 2)


class SharedEdges:
    """Of two pictures that are lined up."""

    def __init__(self, reference: Edges, render: Edges) -> None:
        self._by_axis = list(zip(reference.by_axis, render.by_axis, strict=True))

    def moves(self, before: Box, after: Box, covered: Collection[str], *, differs: bool) -> list[float]:
        """Of each side, right and down. Boxes alone count only if the reviewer says that it `differs`."""
        sides = dict(zip(SIDE_NAMES, (self._evidence(before, after, side) for side in range(4)), strict=True))
        counted = {name: side.move for name, side in sides.items() if side.is_sure or differs}
        in_sight = {name: move for name, move in counted.items() if name not in covered}
        # A curtain's edge is no window's, so a covered side counts only as a last resort.
        needs_covered = differs and all(abs(move) < REACH for move in in_sight.values())
        return [(counted if needs_covered else in_sight).get(name, 0.0) for name in SIDE_NAMES]

    def _evidence(self, before: Box, after: Box, side: int) -> _Evidence:
        axis, claimed = side % 2, after[side] - before[side]
        if abs(claimed) < 2 * SLACK:  # no more than a ruler is misread by
            return _Evidence(0.0, False)
        rows, columns = self._by_axis[axis][0].shape
        start, end = min(before[1 - axis], after[1 - axis]), max(before[3 - axis], after[3 - axis])
        span = slice(max(int((start - SLACK) * rows), 0), int((end + SLACK) * rows) + 2)
        reach, slack = max(round(REACH * columns), 2), max(round(SLACK * columns), 1)
        pad = columns + 2 * reach
        one, other = (np.pad(edges[span], ((0, 0), (pad, pad))) for edges in self._by_axis[axis])
        old, new = (pad + round(box[side] * columns) for box in (before, after))

        def likeness(move: int) -> float:
            """Of the strips at both boxes' sides, since either box may be the one that is off."""
            strips = [(_strip(one, at, reach), _strip(other, at + move, reach)) for at in (old, new - move)]
            norm = sum(np.sqrt((a * a).sum() * (b * b).sum()) + 5e-4 * a.size for a, b in strips)
            return float(sum((a * b).sum() for a, b in strips) / norm)

        in_place = max(map(likeness, range(-slack, slack + 1)))
        move = max(range(new - old - 2 * slack, new - old + 2 * slack + 1), key=likeness)
        moved = likeness(move)
        # A new style may have redrawn the frame, so an edge that only one picture has is evidence too.
        profiles = one.mean(axis=0), other.mean(axis=0)
        lost, added = _unmatched(*profiles, old, reach, slack), _unmatched(*profiles[::-1], new, reach, slack)
        is_sure = moved - in_place + (lost + added) / 2 >= LEAD or min(lost, added) >= PLAIN_EDGE
        return _Evidence(move / columns if moved >= max(MATCH, in_place) else claimed, is_sure)


def _strip(edges: Floats, at: int, reach: int) -> Floats:
    part = edges[:, at - reach : at + reach + 1]
    return part - part.mean(axis=1, keepdims=True)


def _unmatched(here: Floats, there: Floats, at: int, reach: int, slack: int) -> float:
    """The strongest edge near this place that the other profile lacks."""
    places = range(at - reach // 2, at + reach // 2 + 1)
    return float(max(here[x] - there[x - slack : x + slack + 1].max() for x in places))
