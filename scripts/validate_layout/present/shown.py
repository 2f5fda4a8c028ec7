"""A saved result's two pictures, read again to be shown to someone."""

from pathlib import Path

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.packet import require_unchanged
from validate_layout.common.pictures import read_photo
from validate_layout.measure.align.transform import pulled_back
from validate_layout.model.result import Result

OUT_OF_VIEW = (225, 225, 225)


def measured_picture(result: Result, role: str, long_side: int) -> Pixels:
    """The "reference" or the "render", at most this large. Refuses a file that has changed since."""
    path = Path(getattr(result, role))
    require_unchanged(path, getattr(result, f"{role}_sha256"))
    pixels = read_photo(path).pixels
    height, width = pixels.shape[:2]
    return resized(pixels, width / height, min(long_side, max(width, height)))


def resized(pixels: Pixels, aspect: float, long_side: int) -> Pixels:
    size = (max(1, round(long_side * min(aspect, 1))), max(1, round(long_side / max(aspect, 1))))
    shrinks = size[0] <= pixels.shape[1] and size[1] <= pixels.shape[0]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


def alignment(result: Result) -> Floats | None:
    """None where there is none to trust. A mirrored render must be seen as it is."""
    if result.framing.kind in ("unknown", "mirrored") or not result.alignment:
        return None
    return np.array(result.alignment, float).reshape(3, 3)


def laid_over(render: Pixels, reference: Pixels, homography: Floats | None) -> Pixels:
    """The render in the reference's frame."""
    size = (reference.shape[1], reference.shape[0])
    pixels, covered = pulled_back(render, np.eye(3) if homography is None else homography, size)
    pixels[~covered] = OUT_OF_VIEW
    return pixels
