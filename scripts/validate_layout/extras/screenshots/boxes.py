"""Rectangles of pixels."""

from typing import NamedTuple

import numpy as np

from validate_layout.common.arrays import Mask


class Box(NamedTuple):
    """The right column and the bottom row are not part of it."""

    x0: int
    y0: int
    x1: int
    y1: int

    @classmethod
    def around(cls, mask: Mask) -> "Box":
        """The tightest box around the true pixels; without any, an empty one."""
        rows = np.flatnonzero(mask.any(axis=1))
        if not rows.size:
            return cls(0, 0, 0, 0)
        columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))
        return cls(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)

    @classmethod
    def frame(cls, picture: Mask) -> "Box":
        return cls(0, 0, picture.shape[1], picture.shape[0])

    @property
    def width(self) -> int:
        return self.x1 - self.x0

    @property
    def height(self) -> int:
        return self.y1 - self.y0

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    @property
    def at(self) -> tuple[slice, slice]:
        """Indexes an array."""
        return slice(self.y0, self.y1), slice(self.x0, self.x1)

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.x0 + dx, self.y0 + dy, self.x1 + dx, self.y1 + dy)

    def grown(self, margin: int) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def within(self, other: "Box") -> "Box":
        x0, y0 = max(self.x0, other.x0), max(self.y0, other.y0)
        return Box(x0, y0, max(x0, min(self.x1, other.x1)), max(y0, min(self.y1, other.y1)))

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def fractions(self, frame: "Box") -> tuple[float, float, float, float]:
        return self.x0 / frame.x1, self.y0 / frame.y1, self.x1 / frame.x1, self.y1 / frame.y1

    def __str__(self) -> str:
        return f"{self.width}x{self.height} px at x={self.x0}, y={self.y0}"
