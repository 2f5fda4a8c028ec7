"""Tells a render that is only the photo again."""

import cv2
import numpy as np

from validate_layout.measure.evidence.overlay import Overlay
from validate_layout.measure.field import blur, halved

UNEDITED = 5  # grey levels; saving, resizing and an editor's own re-encoding leave less
CAPTION_BAND = 0.13  # of the height, from the top or the bottom


def is_unedited(pair: Overlay) -> bool:
    """Whether every colour of the render is at hand in the reference within a pixel."""
    one, other = (
        blur(halved(picture.picture).astype(np.float32), 1) for picture in (pair.reference, pair.render)
    )
    near = np.ones((3, 3), np.uint8)
    beyond = cv2.max(other - cv2.dilate(one, near), cv2.erode(one, near) - other).clip(min=0)
    shared = cv2.erode(halved(pair.shared), np.ones((7, 7), np.uint8))
    edited = cv2.blur(beyond * shared[..., None], (7, 7)).max(axis=2) >= UNEDITED
    _, top, wide, high = cv2.boundingRect(edited.view(np.uint8))
    # Pale lettering is not found as a label, but a thin level strip at the edge is no design either.
    is_caption = wide > 2 * high and min(top + high, len(edited) - top) < CAPTION_BAND * len(edited)
    return not edited.any() or is_caption
