"""Makes sense of a depth file's numbers: which are holes, and which end is near."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask

Near: TypeAlias = Literal["high", "low"]

CLEAR_LEAN = 0.08  # a smaller lean, either way, does not tell which end is near
_GLANCE = 64
_INFINITE = 1e9  # 3D programs write 1e10 or the largest float where a ray meets nothing
_LEAST_SPECKS = 6  # a sensor's holes are many; panes of glass at infinity are large


@dataclass(frozen=True)
class DepthMap:
    nearness: Floats  # 0 (farthest) to 1 (nearest), with holes filled; its scale may be any rising curve
    known: Mask  # false in the holes
    near: Near  # the end of the stored values that is near
    ambiguous: bool = False  # `near` is a guess
    encoding: str = "array"


def depth_map(values: Floats, near: Near | None = None) -> DepthMap:
    """From a two-dimensional array of depths or disparities. Raises ValueError if it holds no depth."""
    usual: Near = "high" if values.dtype == np.uint8 else "low"  # pictures are disparity, numbers distance
    known = abs(values.astype(float)) < _INFINITE
    values = np.where(known, values, 0).astype(np.float32)
    _require_relief(values, known)
    blanks = _marks(values, known, values[known].min()) if values[known].min() <= 0 else np.zeros_like(known)
    if values.max() == np.iinfo(np.uint16).max and np.median(values) < 2**14:  # millimetres, out of range
        known &= ~_marks(values, known, values.max())
    _require_relief(values, known & ~blanks)
    lean = _lean(_filled(values, known & ~blanks))
    ambiguous = near is None and abs(lean) < CLEAR_LEAN
    near = near or (usual if ambiguous else "high" if lean > 0 else "low")
    # No distance is zero, but a disparity of zero may be the sky.
    if near == "low" or _scattered(blanks):
        known &= ~blanks
    filled = _filled(values, known)
    scaled = (filled - filled.min()) / np.ptp(filled)
    return DepthMap(scaled if near == "high" else 1 - scaled, known, near, ambiguous)


def ranks(values: Floats) -> Floats:
    """Each value's place in the order, from 0 to 1. Equal values share the middle of their places."""
    _, level, counts = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    places = (np.cumsum(counts) - (counts + 1) / 2) / max(values.size - 1, 1)
    return places.astype(np.float32)[level].reshape(values.shape)


def roughness(depth: DepthMap) -> float:
    """How much of the map turns back on itself within a few pixels. Texture does; surfaces do not."""
    small = cv2.resize(depth.nearness, (_GLANCE, _GLANCE), interpolation=cv2.INTER_AREA)
    low, high = np.percentile(small, (5, 95))
    # Ranks exaggerate the noise on a flat wall, and values that of a long tail; a photo is rough in both.
    versions = (ranks(small), (small / max(high - low, 1e-6)).astype(np.float32))
    return min(float(np.mean(abs(version - cv2.medianBlur(version, 5)))) for version in versions)


def _require_relief(values: Floats, known: Mask) -> None:
    if known.mean() < 0.05:
        raise ValueError("nearly all of it is holes")
    if np.ptp(values[known]) == 0:
        raise ValueError("every value in it is the same")


def _marks(values: Floats, known: Mask, mark: float) -> Mask:
    """The pixels of this value, if it is a mark for "no reading": their neighbours don't lead up to it."""
    marked = known & (values == mark)
    rim = cv2.dilate(marked.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) & known & ~marked
    if not rim.any():
        return marked
    typical = np.median(abs(values[known & ~marked][::7] - mark))
    return marked & bool(np.percentile(abs(values[rim] - mark), 25) > 0.2 * typical)


def _scattered(blanks: Mask) -> bool:
    """Whether blanks lie where no window could: in specks, or on the floor."""
    sizes = cv2.connectedComponentsWithStats(blanks.view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
    return bool((sizes < blanks.size / 2000).sum() >= _LEAST_SPECKS or blanks[-len(blanks) // 8 :].any())


def _filled(values: Floats, known: Mask) -> Floats:
    """Each hole takes the nearest reading."""
    if known.all():
        return values
    _, nearest = cv2.distanceTransformWithLabels(
        (~known).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return values[known][nearest - 1]


def _lean(values: Floats) -> float:
    """Positive when high is near. A room is nearest at the picture's edges, above all at the bottom."""
    small = ranks(cv2.resize(values, (_GLANCE, _GLANCE), interpolation=cv2.INTER_NEAREST))
    edge, half = _GLANCE // 8, _GLANCE // 2
    middle = small[2 * edge : 5 * edge]
    floor = small[-edge:].mean() - middle.mean()
    sides = (middle[:, :edge].mean() + middle[:, -edge:].mean()) / 2 - middle.mean()
    descent = np.tanh(30 * (small[half + 2 :] - small[half:-2])).mean()
    return float(floor + sides / 2 + descent / 2) / 2
