"""What a look's boxes say of sizes and places. Boxes can't convict, but they are a good alarm."""

from collections.abc import Sequence
from dataclasses import dataclass

from validate_layout.common.boxes import Box
from validate_layout.model.look import Element
from validate_layout.model.measurement import Measurement

# Shares of an element's size. Faithful renders redraw an opening up to about a tenth off.
CLEARLY_OFF = 0.17
SOMEWHAT_OFF = 0.08  # bears out a reviewer who says that it differs
# Shares of the picture that stand in for an element's size.
WALL = 0.38  # for walls, corners and the ceiling, whose lines drift most
CUT_OFF = 0.25  # at least, for a thing that runs out of the picture
SMALL = 0.13  # at least, for any other; drift alone would fail a small one


@dataclass(frozen=True)
class Offset:
    """How far an element is off, by its size or by its place, whichever is more."""

    share: float
    growth: tuple[float, float] | None
    shift: tuple[float, float] | None


def offset_of(element: Element) -> Offset | None:
    """None where its boxes were not compared."""
    if element.growth is None or element.shift is None:
        return None
    box = element.reference_box or element.box
    sizes = box[2] - box[0], box[3] - box[1]
    yardsticks = [_yardstick(element, box, axis) for axis in (0, 1)]
    resized = max(abs(element.growth[axis] - 1) * sizes[axis] / yardsticks[axis] for axis in (0, 1))
    moved = max(abs(element.shift[axis]) / yardsticks[axis] for axis in (0, 1))
    return Offset(resized, element.growth, None) if resized >= moved else Offset(moved, None, element.shift)


def out_of_step(elements: Sequence[Element], measurement: Measurement) -> list[Element]:
    return [e for e in elements if (offset := offset_of(e)) and offset.share >= CLEARLY_OFF]


def _yardstick(element: Element, box: Box, axis: int) -> float:
    """The length, as a share of the picture, that a change along this axis is held against."""
    if element.kind in ("corner", "wall", "ceiling"):
        return WALL
    is_cut_off = box[axis] < 0.01 or box[axis + 2] > 0.99
    return max(box[axis + 2] - box[axis], CUT_OFF if is_cut_off else SMALL)
