"""The photo and the render as a reviewer sees them, and the way from its boxes back to the files."""

import math

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.common.boxes import WHOLE_PICTURE, Box, clipped
from validate_layout.look.key import Key
from validate_layout.measure.align.transform import from_box, project, pulled_back
from validate_layout.model.finding import DOUBTFUL
from validate_layout.model.result import Matrix, Result

# Claude counts a token for each square of this side. Three pictures of this many stay within 4,500.
TOKEN_SIDE, TOKENS = 28, 1500
LONGEST_SIDE = 1568  # some models shrink anything longer
DARKEST_MEDIAN = 80
GREY = (128, 128, 128)


def trusted_alignment(result: Result) -> Matrix | None:
    # Version 0.1 saved its best fit even where it doubted it.
    is_loose = any(f.kind == "no_match" and f.severity >= DOUBTFUL for f in result.findings_as_measured)
    return result.alignment if result.framing.kind in ("same", "reframed") and not is_loose else None


def common_view(alignment: Matrix | None) -> Box:
    """The part of the reference that the render shows too."""
    return WHOLE_PICTURE if alignment is None else carried(WHOLE_PICTURE, np.linalg.pinv(np.array(alignment)))


def views(reference: Pixels, render: Pixels, key: Key, ignored: Mask | None = None) -> dict[str, Pixels]:
    """By role. Where they align, a position means the same place in both."""
    pictures = {"reference": reference, "render": render}
    left, top, right, bottom = key.view
    shown, hidden = {}, {}
    for role, pixels in pictures.items():
        height, width = (pixels if key.alignment is None else reference).shape[:2]
        size = size_for(width * (right - left) / (height * (bottom - top)))
        shown[role], covered = pulled_back(_lit(_reduced(pixels, size)), to_file(key, role), size)
        hidden[role] = ~covered
        if ignored is not None:
            hidden[role] |= pulled_back(ignored.astype(np.uint8), to_file(key, "reference"), size)[0] > 0
    for role, pixels in shown.items():
        # Grey in one picture only would give the render away.
        pixels[hidden[role] if key.alignment is None else hidden["reference"] | hidden["render"]] = GREY
    return shown


def to_file(key: Key, role: str) -> Floats:
    """The homography from fractions of a packet's picture to fractions of the file behind it."""
    to_reference = from_box(key.view)
    return (
        to_reference
        if role == "reference" or key.alignment is None
        else np.array(key.alignment) @ to_reference
    )


def carried(box: Box, homography: Floats) -> Box:
    left, top, right, bottom = box
    corners = project(homography, np.array([(left, top), (right, top), (left, bottom), (right, bottom)]))
    (left, top), (right, bottom) = (
        end.round(4).tolist() for end in (corners.min(axis=0), corners.max(axis=0))
    )
    return clipped((left, top, right, bottom))


def size_for(aspect: float) -> tuple[int, int]:
    """The largest size of this shape that costs no more than TOKENS."""
    sizes = ((side, max(1, round(side / max(aspect, 1 / aspect)))) for side in range(LONGEST_SIDE, 0, -4))
    long, short = next(size for size in sizes if math.prod(math.ceil(s / TOKEN_SIDE) for s in size) <= TOKENS)
    return (long, short) if aspect >= 1 else (short, long)


def _reduced(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Warping takes no averages, so a much larger picture would come out jagged."""
    factor = 1.2 * math.sqrt(size[0] * size[1] / (pixels.shape[0] * pixels.shape[1]))
    if factor >= 1:
        return pixels
    smaller = tuple(max(1, round(side * factor)) for side in pixels.shape[1::-1])
    return cv2.resize(pixels, smaller, interpolation=cv2.INTER_AREA)


def _lit(pixels: Pixels) -> Pixels:
    """A night scene hides its corners. Half the exponent at most: beyond that there is only noise."""
    median = float(np.clip(np.median(pixels[::8, ::8]), 1, DARKEST_MEDIAN))
    exponent = max(np.log(DARKEST_MEDIAN / 255) / np.log(median / 255), 0.5)
    return cv2.LUT(pixels, (255 * np.linspace(0, 1, 256) ** exponent).round().astype(np.uint8))
