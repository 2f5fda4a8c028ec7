"""A part of the photo. Boxes, masks and elements all become one, so that each gives the same verdict."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from validate_layout.common.arrays import Mask
from validate_layout.common.boxes import Box, area

CELLS = 200  # along each side of the photo

# How much of a thing must lie in a region to belong to it. A box round one thing is loose, but a finding
# about a whole wall or floor also concerns what the region leaves out.
_MOSTLY, _WHOLLY = 0.6, 0.95
_ONE_THING = 0.5  # of the picture, at most
_ALL_OF_IT = 0.98  # a box typed again may be rounded differently


@dataclass(frozen=True)
class Region:
    rows: tuple[int, ...] = (0,) * CELLS  # a bit for each cell; plain integers, so that it needs no NumPy

    @classmethod
    def of_boxes(cls, boxes: Iterable[Box]) -> "Region":
        rows = [0] * CELLS
        for box in boxes:
            top, bottom, bits = _cells(box)
            rows[top:bottom] = (row | bits for row in rows[top:bottom])
        return cls(tuple(rows))

    @classmethod
    def of_mask(cls, mask: Mask) -> "Region":
        """`mask` is stretched over the photo."""
        rows, columns = ([int((at + 0.5) * side / CELLS) for at in range(CELLS)] for side in mask.shape)
        cells = mask[rows][:, columns].tolist()
        return cls(tuple(sum(is_set << at for at, is_set in enumerate(row)) for row in cells))

    @property
    def boxes(self) -> tuple[Box, ...]:
        """The same for equal regions, however they were given. This is how a region is stored."""
        boxes: list[Box] = []
        top = 0
        for row, band in groupby(self.rows):
            bottom = top + len(list(band))
            runs = re.finditer("1+", f"{row:b}"[::-1])
            boxes += [(run.start() / CELLS, top / CELLS, run.end() / CELLS, bottom / CELLS) for run in runs]
            top = bottom
        return tuple(boxes)

    def share_of(self, box: Box) -> float:
        top, bottom, bits = _cells(box)
        inside = sum((row & bits).bit_count() for row in self.rows[top:bottom])
        return inside / ((bottom - top) * bits.bit_count())

    def holds(self, box: Box, *, is_one_thing: bool = True) -> bool:
        """Whether what the box is drawn round lies in the region. The one rule for what is ignored."""
        return self.share_of(box) >= (_MOSTLY if is_one_thing and area(box) < _ONE_THING else _WHOLLY)

    def covers(self, other: "Region") -> bool:
        shared = sum((mine & theirs).bit_count() for mine, theirs in zip(self.rows, other.rows, strict=True))
        return shared >= _ALL_OF_IT * sum(row.bit_count() for row in other.rows)

    def __or__(self, other: "Region") -> "Region":
        return Region(tuple(mine | theirs for mine, theirs in zip(self.rows, other.rows, strict=True)))

    def __bool__(self) -> bool:
        return any(self.rows)


def _cells(box: Box) -> tuple[int, int, int]:
    """The first row, the one after the last, and the columns as bits. A mere line still takes a cell."""
    left, top = (min(max(round(side * CELLS), 0), CELLS - 1) for side in box[:2])
    right, bottom = (min(round(side * CELLS), CELLS) for side in box[2:])
    return top, max(bottom, top + 1), ((1 << max(right - left, 1)) - 1) << left
