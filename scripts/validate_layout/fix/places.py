"""The places in a render that have to be painted anew, and the mask over them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Mask
from validate_layout.common.boxes import Box, clipped, with_margin
from validate_layout.model.finding import Finding
from validate_layout.verdict.cause import MARGIN


@dataclass(frozen=True)
class Place:
    """Boxes are in fractions of the render, as `to_repaint` gives them."""

    fault: Finding
    wanted: Box | None  # where the photo has the thing
    unwanted: Box | None  # where the render has it, and should not

    @property
    def boxes(self) -> list[Box]:
        boxes = [box for box in (self.wanted, self.unwanted) if box]
        if self.fault.element == "fireplace":
            # A look boxes the fireplace alone. Its chimney breast is about as tall again.
            return [clipped((left, 2 * top - bottom, right, bottom)) for left, top, right, bottom in boxes]
        return boxes


def mask_over(boxes: Iterable[Box], size: tuple[int, int], margin: float = MARGIN) -> Mask:
    width, height = size
    mask = np.zeros((height, width), bool)
    for box in boxes:
        left, top, right, bottom = with_margin(box, margin)
        mask[round(top * height) : round(bottom * height), round(left * width) : round(right * width)] = True
    return mask
