"""Rectangles: what they share, what they cover, and which of their walls stand free.

A side is an index into a box: 0 left, 1 front, 2 right, 3 rear. `side % 2` is the axis that it faces along.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from validate_layout.extras.plans.model import DOOR_WIDTH, EPSILON, NEIGHBOUR_GAP, WALL_GAP, Box, Room


class Wall(NamedTuple):
    """A stretch of one side of a box."""

    side: int
    position: float
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


class Pair(NamedTuple):
    """Two rooms of one storey and how far they run together on each axis; negative is a gap."""

    first: int
    second: int
    along_x: float
    along_y: float

    @property
    def overlap(self) -> float:
        return max(0, self.along_x) * max(0, self.along_y)

    @property
    def door_capable(self) -> bool:
        across, along = sorted((self.along_x, self.along_y))
        return abs(across) <= WALL_GAP + EPSILON and along >= DOOR_WIDTH - EPSILON

    @property
    def facing(self) -> bool:
        return max(self.along_x, self.along_y) >= DOOR_WIDTH - EPSILON


def near_pairs(rooms: Sequence[Room], gap: float = NEIGHBOUR_GAP) -> Iterator[Pair]:
    """The rooms of each storey that overlap or are at most `gap` apart on both axes."""
    reach = gap + EPSILON
    placed = [(index, room.storey, room.box) for index, room in enumerate(rooms)]
    for (i, storey, a), (j, other, b) in combinations(placed, 2):
        if storey != other or a[0] - b[2] > reach or b[0] - a[2] > reach:
            continue
        if a[1] - b[3] <= reach and b[1] - a[3] <= reach:
            yield Pair(i, j, common_run(a, b, 0), common_run(a, b, 1))


def opposite(side: int) -> int:
    return (side + 2) % 4


def outward(side: int) -> int:
    """The sign of a step out of a box through this side."""
    return 1 if side >= 2 else -1


def common_run(a: Sequence[float], b: Sequence[float], axis: int) -> float:
    return min(a[axis + 2], b[axis + 2]) - max(a[axis], b[axis])


def shared_area(a: Box, b: Box) -> float:
    return max(0, common_run(a, b, 0)) * max(0, common_run(a, b, 1))


def intersection(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def bounds(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def shared_wall(a: Box, b: Box) -> Wall:
    """The stretch of `a`'s nearest side that `b` runs along."""
    axis = int(common_run(a, b, 0) > common_run(a, b, 1))
    side = min(axis, axis + 2, key=lambda side: abs(a[side] - b[opposite(side)]))
    along = 1 - axis
    return Wall(side, a[side], max(a[along], b[along]), min(a[along + 2], b[along + 2]))


def free_walls(box: Box, others: Sequence[Box], gap: float = WALL_GAP) -> list[Wall]:
    """The stretches of a box's sides with no other box within `gap` outside them."""
    walls = []
    for side in range(4):
        axis, along = side % 2, 1 - side % 2
        low, high = sorted((box[side] + outward(side) * EPSILON, box[side] + outward(side) * (gap + EPSILON)))
        covers = sorted((b[along], b[along + 2]) for b in others if b[axis] <= high and b[axis + 2] >= low)
        reached, last = box[along], box[along + 2]
        for start, end in [*covers, (last, last)]:
            if min(start, last) - reached > EPSILON:
                walls.append(Wall(side, box[side], reached, min(start, last)))
            reached = max(reached, end)
    return walls


def covered_area(boxes: Iterable[Box]) -> float:
    """The area of the union, strip by strip."""
    ordered = sorted(boxes, key=lambda box: box[1])
    edges = sorted({box[side] for box in ordered for side in (0, 2)})
    total = 0.0
    for left, right in zip(edges, edges[1:], strict=False):
        reached, length = -float("inf"), 0.0
        for x0, y0, x1, y1 in ordered:
            if x0 <= left < x1 and y1 > reached:
                length += y1 - (y0 if y0 > reached else reached)
                reached = y1
        total += length * (right - left)
    return total
