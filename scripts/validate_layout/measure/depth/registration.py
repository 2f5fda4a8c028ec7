"""Brings two depth maps into one frame and onto one scale."""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.common.boxes import Box
from validate_layout.measure.align.transform import pulled_back
from validate_layout.measure.depth.values import DepthMap, ranks
from validate_layout.measure.field import blur, resized

SIZE = (208, 160)  # whatever the picture's shape: an estimator resolves little more
_SPAN = 5  # pixels between the three points that test a surface for flatness
_BENDS = np.exp(np.linspace(-3.5, 3.5, 29))


@dataclass(frozen=True)
class DepthPair:
    """Disparities of the part of the reference that both maps show. 1 is about the depth of the room."""

    reference: Floats
    render: Floats
    known: Mask  # read in both maps
    frame: tuple[slice, slice]  # that part, within SIZE
    correlation: float  # of the two orders from near to far

    def box(self, region: Mask) -> Box:
        x, y, width, height = cv2.boundingRect(region.view(np.uint8))
        x, y = x + self.frame[1].start, y + self.frame[0].start
        return x / SIZE[0], y / SIZE[1], (x + width) / SIZE[0], (y + height) / SIZE[1]

    def region(self, box: Box) -> Mask:
        whole = np.zeros(SIZE[::-1], bool)
        x0, y0, x1, y1 = np.rint(np.clip(box, 0, 1) * (SIZE * 2)).astype(int)
        whole[y0 : y1 + 1, x0 : x1 + 1] = True
        return whole[self.frame]


def pair_up(reference: DepthMap, render: DepthMap, homography: Floats) -> DepthPair | None:
    """None when the maps have too little in common to compare."""
    one, one_known = _reduced(reference)
    other, other_known = _reduced(render)
    other, covered = pulled_back(other, homography, SIZE)
    known = covered & (np.minimum(one_known, pulled_back(other_known, homography, SIZE)[0]) > 0.5)
    if known.mean() < 0.25:
        return None
    frame = _inner_frame(covered)
    one, other, known = one[frame], other[frame], known[frame]
    if known.mean() < 0.1 or min(one.shape) < 32 or min(one[known].std(), other[known].std()) < 1e-4:
        return None
    correlation = float(np.corrcoef(ranks(one[known][::5]), ranks(other[known][::5]))[0, 1])
    if correlation < 0 and (reference.ambiguous or render.ambiguous):  # a guess gives way to the other map
        one, other = (one, -other) if render.ambiguous else (-one, other)
        correlation = -correlation
    one, other = _in_room_depths(one), _in_room_depths(other)
    return DepthPair(one, _fitted(other, one, known), known, frame, correlation)


def slopes(disparity: Floats) -> tuple[Floats, Floats]:
    """The change across a whole picture's width, and down its height."""
    smooth = blur(disparity, 0.8)
    across, down = (
        cv2.Sobel(smooth, cv2.CV_32F, 1 - way, way, scale=SIZE[way] / 8, borderType=cv2.BORDER_REPLICATE)
        for way in (0, 1)
    )
    return across, down


def local_mean(values: Floats, weight: Floats, reach: float) -> Floats:
    """A weighted mean over about `reach` pixels, which falls to zero where there is no weight."""
    height, width = values.shape
    small = (width // 4, height // 4)
    total, mass = (blur(resized(a.astype(np.float32), small), reach / 4) for a in (values * weight, weight))
    return resized(total / (mass + 0.02), (width, height))


def _reduced(depth: DepthMap) -> tuple[Floats, Floats]:
    step = max(1, min(depth.nearness.shape) // (2 * SIZE[1]))
    nearness = np.ascontiguousarray(depth.nearness[::step, ::step])
    bend = _flattening_bend(resized(nearness, SIZE))
    return resized(_bent(nearness, bend), SIZE), resized(depth.known[::step, ::step].astype(np.float32), SIZE)


def _bent(nearness: Floats, bend: float | Floats) -> Floats:
    return nearness / (nearness + np.float32(bend) * (1 - nearness))


def _flattening_bend(nearness: Floats) -> float:
    """Planes are flat only in disparity. Distance, with any scale and shift, is one `_bent` away from it."""
    smooth = blur(nearness, 1.0)
    lines = [
        (m[: -2 * _SPAN : 2, ::3], m[_SPAN:-_SPAN:2, ::3], m[2 * _SPAN :: 2, ::3]) for m in (smooth, smooth.T)
    ]
    triples = np.hstack([np.reshape(line, (3, -1)) for line in lines])
    first, second = np.diff(triples, axis=0)
    steady = (first * second > 0) & (abs(first - second) < 0.3 * abs(first + second))
    rise = abs(first + second)
    steady &= rise > np.median(rise)
    if steady.sum() < 50:
        return 1.0
    low, middle, high = _bent(triples[:, steady][:, None], _BENDS[:, None])
    sag = np.median((low + high - 2 * middle) / (abs(high - low) + 1e-9), axis=1)
    return float(np.exp(np.interp(0, sag, np.log(_BENDS))))


def _inner_frame(covered: Mask) -> tuple[slice, slice]:
    """A large rectangle that lies wholly inside the covered part."""
    rows, columns = (np.flatnonzero(covered.any(axis=axis)) for axis in (1, 0))
    edges = np.array([rows[0], rows[-1] + 1, columns[0], columns[-1] + 1])
    while True:
        part = covered[edges[0] : edges[1], edges[2] : edges[3]]
        gaps = [(~side).mean() for side in (part[0], part[-1], part[:, 0], part[:, -1])]
        if max(gaps) == 0 or min(part.shape) < 2:
            return slice(*edges[:2].tolist()), slice(*edges[2:].tolist())
        worst = int(np.argmax(gaps))
        edges[worst] += -1 if worst % 2 else 1


def _in_room_depths(disparity: Floats) -> Floats:
    # The farthest quarter may be the view from a window, and the nearest bit a chair under the camera.
    far, near = np.percentile(disparity[::2, ::2], (25, 95))
    return ((disparity - far) / max(near - far, 0.05 * np.ptp(disparity))).astype(np.float32)


def _fitted(render: Floats, reference: Floats, known: Mask) -> Floats:
    """The render's map with the scale, shift and slow warp that make most of it equal the reference's."""
    (ax, ay), (bx, by) = slopes(reference), slopes(render)
    steep_a, steep_b = np.hypot(ax, ay), np.hypot(bx, by)
    alike = known & (ax * bx + ay * by > 0.95 * steep_a * steep_b) & (np.minimum(steep_a, steep_b) > 0.7)
    if alike.sum() > 50:
        render = render * np.median(steep_a[alike] / steep_b[alike])
    y, x = np.meshgrid(*(np.linspace(-1, 1, n, dtype=np.float32) for n in render.shape), indexing="ij")
    terms = np.stack(
        [np.ones_like(x), render, np.clip(render, 0, 1.5) ** 2, x, y, x * y, x * x, y * y], axis=-1
    )
    sampled = known & (np.arange(known.size).reshape(known.shape) % 7 == 0)
    rows, wanted = terms[sampled].astype(float), (reference - render)[sampled]
    upper = 1 - 0.7 * (y[sampled] > 0.2)  # furniture stands low in the picture
    stiffness = np.diag([0, 1, 2, 2, 2, 2, 4, 4]) * len(rows) * 5e-4
    solution = np.eye(len(stiffness))[0] * np.median(wanted)
    for tolerance in (0.2, 0.1, 0.07, 0.05, 0.04, 0.03):
        weighted = rows.T * upper / (1 + ((wanted - rows @ solution) / tolerance) ** 2) ** 2
        solution = np.linalg.solve(
            weighted @ rows + stiffness + 1e-6 * np.eye(len(solution)), weighted @ wanted
        )
    fitted = render + terms @ solution.astype(np.float32)
    gap = reference - fitted
    return fitted + local_mean(gap, known / (1 + (gap / 0.03) ** 4), 16)
