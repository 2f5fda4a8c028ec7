"""The hard constraints as linear rows over wall positions. Each errs on the safe side of the true curve."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.extras.plans.geometry import common_run, outward
from validate_layout.extras.plans.model import DOOR_WIDTH, ROOM_TYPES, STAIR_AREA, Room

MARGIN = 0.002  # m: covers rounding walls to the millimetre
CHORD_STEP = 1.25  # a chord over this range of widths asks for at most 1.3% too much area


class Apart(NamedTuple):
    """Position `high` is at least `least` beyond position `low`."""

    low: int
    high: int
    least: float = 0.0


def inside(inner: int, outer: int, side: int, least: float = 0.0) -> Apart:
    return Apart(inner, outer, least) if side >= 2 else Apart(outer, inner, least)


@cache
def shape_rows(kind: str) -> Floats:
    """Rows of four weights for a room's faces, then the least that their sum may be."""
    area, side, ratio = ROOM_TYPES[kind]
    steps = math.ceil(math.log(area / side**2, CHORD_STEP))
    widths = np.geomspace(side, area / side, steps + 1)
    limits = [(1, 0, side), (0, 1, side), (ratio, -1, 0), (-1, ratio, 0)]
    limits += [(area / (a * b), 1, area / a + area / b) for a, b in pairwise(widths)]
    rows = np.array([(-w, -d, w, d, least) for w, d, least in limits], float)
    rows /= np.abs(rows[:, :2]).sum(axis=1, keepdims=True)
    rows[:, 4] += MARGIN
    return rows


def running_together(a: int, b: int, axis: int, length: float) -> Iterator[Apart]:
    for first, second in product((a, b), repeat=2):
        yield Apart(4 * first + axis, 4 * second + axis + 2, length + MARGIN)


def door_rows(a: int, b: int, side: int) -> Iterator[Apart]:
    return running_together(a, b, 1 - side % 2, DOOR_WIDTH)


def stair_rows(a: int, b: int, rooms: Sequence[Room]) -> Iterator[Apart]:
    """The stairwell takes the shape that the two rooms come nearest to sharing."""
    narrowest = ROOM_TYPES["common"].min_side
    across, along = (max(narrowest, common_run(rooms[a].box, rooms[b].box, axis)) for axis in (0, 1))
    width = min(max(math.sqrt(STAIR_AREA * across / along), narrowest), STAIR_AREA / narrowest)
    yield from running_together(a, b, 0, width)
    yield from running_together(a, b, 1, STAIR_AREA / width)


def footprint_rows(rooms: Sequence[Room], allowed: float) -> Iterator[Floats]:
    """Tangents to the footprint's square root: a weight for each face, then the least sum.

    Where storeys share an outer wall, either may be the one that sets the footprint, so each gets a row
    in which it is slightly the larger.
    """
    boxes = np.array([room.box for room in rooms])
    signs = np.array([outward(side) for side in range(4)])
    for storey in sorted({room.storey for room in rooms}):
        swell = np.array([[0.02 if room.storey == storey else 0.001] for room in rooms])
        slopes = (_outer_lengths(boxes + swell * signs) * signs).ravel()
        area = slopes @ boxes.ravel() / 2
        row = np.append(-slopes, -2 * math.sqrt(max(area, 0) * allowed)) / np.abs(slopes).sum()
        row[-1] += 2 * MARGIN
        yield row


def _outer_lengths(boxes: Floats) -> Floats:
    """For each face, the length that lies on the edge of the union."""
    edges = [np.unique(boxes[:, axis::2]) for axis in (0, 1)]
    cells = np.stack([np.searchsorted(edges[side % 2], boxes[:, side]) + 1 for side in range(4)], axis=1)
    owner = np.zeros((len(edges[0]) + 1, len(edges[1]) + 1), int)
    for number, (x0, y0, x1, y1) in enumerate(cells.tolist(), 1):
        owner[x0:x1, y0:y1] = number
    lengths = np.zeros((len(boxes), 4))
    for axis, grid in enumerate((owner[:, 1:-1], owner.T[:, 1:-1])):
        steps = np.diff(edges[1 - axis])
        for side, here, beyond in ((axis, grid[1:], grid[:-1]), (axis + 2, grid[:-1], grid[1:])):
            lengths[:, side] = np.bincount(here.ravel(), ((beyond == 0) * steps).ravel(), len(boxes) + 1)[1:]
    return lengths
