"""Where a render's faults lie in its own frame, and the masks made from that."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.boxes import WHOLE_PICTURE, Box, area, clipped, union
from validate_layout.model.finding import Finding
from validate_layout.model.frames import carried, trusted_alignment
from validate_layout.model.measurement import IDENTITY
from validate_layout.model.result import Result
from validate_layout.verdict.cause import faults_among

# Of the picture. Boxes are a little off, and a fill model needs room for a frame and its shadow.
MARGIN = 0.035


@dataclass(frozen=True)
class Place:
    """Boxes are in fractions of the render."""

    fault: Finding
    wanted: Box | None  # where the photo has the thing
    unwanted: Box | None  # where the render has it, and should not

    @property
    def boxes(self) -> list[Box]:
        """What has to be painted anew."""
        boxes = [box for box in (self.wanted, self.unwanted) if box]
        if self.fault.element == "fireplace":
            # A look boxes the fireplace alone. Its chimney breast is about as tall again.
            return [_moved(box, (0, box[1] - box[3], 0, 0)) for box in boxes]
        # Between the two places of a corner, all is on the wrong wall.
        return [union(*boxes)] if self.fault.element == "corner" and len(boxes) == 2 else boxes


def places_of(result: Result) -> list[Place]:
    """One for each fault. It has no box where the fault is everywhere, or can't be found in the render."""
    return [_place(fault, result) for fault in faults_among(result.findings)]


def mask_over(boxes: Iterable[Box], size: tuple[int, int], margin: float = MARGIN) -> Mask:
    width, height = size
    mask = np.zeros((height, width), bool)
    for box in boxes:
        left, top, right, bottom = _moved(box, (-margin, -margin, margin, margin))
        mask[round(top * height) : round(bottom * height), round(left * width) : round(right * width)] = True
    return mask


def white_on_black(editable: Mask) -> Pixels:
    """As FLUX Fill and Stability read a mask."""
    return editable.astype(np.uint8) * 255


def clear_on_black(editable: Mask) -> Pixels:
    """As OpenAI reads one. It holds no picture, and so stays far below that service's 4 MB."""
    pixels = np.zeros((*editable.shape, 4), np.uint8)
    pixels[~editable, 3] = 255
    return pixels


def _place(fault: Finding, result: Result) -> Place:
    """Where too much has changed to align by, but the camera has not moved, places stay the same."""
    alignment = trusted_alignment(result) or (IDENTITY if result.framing.kind == "unknown" else None)

    def in_render(box: Box) -> Box | None:
        moved = carried(box, alignment) if alignment and box != WHOLE_PICTURE else None
        return moved if moved and area(moved) > 0 else None

    seen = fault.render_box if fault.render_box != WHOLE_PICTURE else None
    if fault.change == "added":
        return Place(fault, None, seen or in_render(fault.box))
    seen = seen if fault.name else None
    if seen and (fault.element, fault.change) == ("corner", "resized"):
        # A taller corner means a taller wall, which runs on to the next corner.
        others = [e.render_box for e in result.elements if e.kind == "corner" and e.name != fault.name]
        seen = min((union(seen, other) for other in others if other), key=area, default=seen)
    if fault.change in ("moved", "resized") and not seen:
        return Place(fault, in_render(fault.box), in_render(_afterwards(fault)))
    return Place(fault, in_render(fault.box), seen if fault.change != "removed" else None)


def _afterwards(fault: Finding) -> Box:
    across, down = fault.shift or (0, 0)
    return _moved(fault.box, (across, down, across, down))


def _moved(box: Box, by: Box) -> Box:
    return clipped(tuple(np.add(box, by)))
