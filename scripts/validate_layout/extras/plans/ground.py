"""Which walls stand on unbuilt ground that is joined to the street."""

from collections.abc import Sequence
from itertools import combinations

from validate_layout.extras.plans.geometry import Wall
from validate_layout.extras.plans.model import DOOR_WIDTH, EPSILON, WALL_GAP, Box, Brief


class OpenGround:
    """The lot, cut into cells along every wall and flooded from the street.

    Each row of cells is an integer with one bit a column, so a row floods in a few operations.
    """

    def __init__(self, brief: Brief, built: Sequence[Box]) -> None:
        blocks = [*built, *_seams(built)]
        street = min([0, *(box[1] for box in built)]) - 1
        self._ends = (0.0, street), (brief.width, brief.depth)
        self._edges: list[list[float]] = []
        self._index: list[dict[float, int]] = []
        for axis in (0, 1):
            self._cut_along(axis, {box[side] for box in blocks for side in (axis, axis + 2)})

        free = [(1 << len(self._edges[0]) - 1) - 1] * (len(self._edges[1]) - 1)
        for box in blocks:
            x0, y0, x1, y1 = self._cells(box)
            for row in range(y0, y1):
                free[row] &= ~((1 << x1) - (1 << x0))
        self._open = _flood(free)

    def door_walls(self, box: Box) -> list[Wall]:
        """The stretches of a built box's walls that are long enough for a door to the street."""
        cells = self._cells(box)
        walls = []
        for side in range(4):
            along = 1 - side % 2
            beyond = cells[side] - (side < 2)
            edges, start = self._edges[along], cells[along]
            for cell in range(cells[along], cells[along + 2] + 1):
                column, row = (beyond, cell) if along else (cell, beyond)
                if cell == cells[along + 2] or not self._is_open(column, row):
                    if edges[cell] - edges[start] >= DOOR_WIDTH - EPSILON:
                        walls.append(Wall(side, box[side], edges[start], edges[cell]))
                    start = cell + 1
        return walls

    def _cut_along(self, axis: int, positions: set[float]) -> None:
        low, high = self._ends[0][axis], self._ends[1][axis]
        edges, index = [low], {}
        for position in sorted(positions | {high}):
            if min(position, high) - edges[-1] > EPSILON / 100:  # less is rounding in x + width
                edges.append(min(position, high))
            index[position] = len(edges) - 1
        self._edges.append(edges)
        self._index.append(index)

    def _cells(self, box: Box) -> list[int]:
        return [self._index[side % 2][box[side]] for side in range(4)]

    def _is_open(self, column: int, row: int) -> bool:
        return column >= 0 and 0 <= row < len(self._open) and bool(self._open[row] >> column & 1)


def _seams(built: Sequence[Box]) -> list[Box]:
    """Fillers for the hairline gaps between walls that count as one, so that no route slips through."""
    reach = WALL_GAP + EPSILON
    seams = []
    for a, b in combinations(built, 2):
        if a[0] - b[2] > reach or b[0] - a[2] > reach or a[1] - b[3] > reach or b[1] - a[3] > reach:
            continue
        x0, y0, x1, y1 = max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
        if x0 > x1 or y0 > y1:
            seams.append((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
    return seams


def _flood(free: list[int]) -> list[int]:
    reached = [0] * len(free)
    waiting = [(0, free[0])]
    while waiting:
        row, cells = waiting.pop()
        cells &= free[row] & ~reached[row]
        if not cells:
            continue
        while (wider := (cells | cells << 1 | cells >> 1) & free[row]) != cells:
            cells = wider
        reached[row] |= cells
        waiting += [(beside, cells) for beside in (row - 1, row + 1) if 0 <= beside < len(free)]
    return reached
