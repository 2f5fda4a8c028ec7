"""The wall round a window or a door in a render: how it looks bare, and what stands before it."""

import cv2
import numpy as np
from scipy import ndimage

from validate_layout.common.arrays import Floats, Mask
from validate_layout.fix.outline import SKIRTING
from validate_layout.measure.field import grown

# Lengths are pixels at the draft's working size, and colours are Lab.
PLAIN = 3.0  # a wall that strays further from smooth shading has a pattern
UNLIKE = 7.0  # and what strays this far is not that wall
SILL = 6  # how far a frame's blur and shadow reach past its outline
TRIM = 24  # what ends within this of an outline belongs to the element
SURROUND = 40  # and what goes on beyond this is furniture
STRIKING = 25.0  # a thin thing that strays less is a moulding or a joint
THIN = 4  # half the width of one
SHADOW, SOLID = 0.3, 0.85  # shares of a boundary that are sharp; between them, a thing has no clear shape
MOST_NEIGHBOURS = 6  # more things round an element are the motifs of a wallpaper
MOST_HIDDEN = 0.35  # of an element that is put back; more, and nobody could tell that it is


class Wall:
    def __init__(self, lab: Floats, corners: Floats, *, is_a_door: bool) -> None:
        self._lab, self._corners, self._is_a_door = lab, corners, is_a_door
        self._smooth = cv2.GaussianBlur(lab, (0, 0), 1.2)
        step = cv2.morphologyEx(self._smooth, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
        self._edges = np.linalg.norm(step, axis=2) > PLAIN
        self.place = inside(corners, lab.shape)
        # Each pixel's place on the wall, where the element spans 0 to 1 both ways.
        square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
        self._from_wall = cv2.getPerspectiveTransform(square, corners)
        self._grid = np.ascontiguousarray(np.indices(lab.shape[:2], np.float32)[::-1].transpose(1, 2, 0))
        self._on_wall = cv2.perspectiveTransform(self._grid, np.linalg.pinv(self._from_wall))
        self._foot = (self._on_wall[..., 1] > 1 - SKIRTING) & is_a_door

    def is_empty(self) -> bool:
        """Whether the place holds nothing but wall."""
        shading, _ = self._shading(grown(self.place, SILL))
        return bool((_apart(self._smooth, shading)[self.place & ~self._foot] > STRIKING).mean() < 0.02)

    def in_front(self) -> Mask | None:
        """What stands before the empty place. None where that can't be told from what hangs on the wall."""
        _, things = self._shading(grown(self.place, SILL))
        front = np.zeros_like(self.place)
        for thing in _pieces(things & grown(self.place, SURROUND)):
            sharpness = self._sharpness(thing, grown(self.place, -3))
            if sharpness < SHADOW or not (thing & ~grown(self.place, SILL)).any():
                continue
            is_standing = (thing & ~grown(self.place, SURROUND - 2) & (self._on_wall[..., 1] > 1)).any()
            if sharpness < SOLID or not is_standing:
                return None
            front |= ndimage.binary_fill_holes(thing)
        if self._is_a_door:
            skirting, foot = self._skirting(SILL), self._foot & self.place
            if skirting is None or (_apart(self._smooth, skirting)[foot] > 2 * UNLIKE).mean() > 0.1:
                return None
        return front if (front & self.place).sum() <= MOST_HIDDEN * self.place.sum() else None

    def bare(self) -> tuple[Floats, Mask] | None:
        """The wall without the element, and where to paint it. None unless the wall is plain and clear."""
        near = grown(self.place, SURROUND)
        sample = near & ~grown(self.place, SILL * 2)
        if (sample & ~self._foot).sum() < SURROUND**2:
            return None
        shading, things = self._shading(sample)
        element, others = self.place.copy(), np.zeros_like(near)
        for thing in _pieces(things & near & ~self.place):
            if (
                self._sharpness(thing, grown(near, -2) & ~grown(self.place, SILL)) < SHADOW
                and (thing & sample).any()
            ):
                continue
            is_trim = (thing & grown(self.place, 3)).any() and not (thing & ~grown(self.place, TRIM)).any()
            (element if is_trim else others)[thing] = True
        if ndimage.label(others)[1] > MOST_NEIGHBOURS:
            return None
        edge = grown(self.place, 3) & ~self.place
        hole = grown(element, SILL) & ~grown(others, 1) | self.place
        known = near & ~hole & ~grown(others, 4) & ~self._foot
        if (others & edge).sum() > 0.05 * edge.sum() or known.sum() < 0.5 * (sample & ~self._foot).sum():
            return None
        fill = shading + _spread(self._lab - shading, known)
        if np.quantile(_apart(self._smooth, fill)[known & grown(hole, TRIM - SILL)], 0.97) > PLAIN:
            return None
        grain = 1.5 * np.median(abs(self._lab - self._smooth)[known, 0])  # as a standard deviation
        if self._is_a_door:
            if (skirting := self._skirting(TRIM - SILL)) is None:
                return None
            share = ((self._on_wall[..., 1:] - 1) / SKIRTING * 4 + 5).clip(0, 1)  # fades in above the foot
            fill += share * (skirting - fill)
            hole = np.where(self._foot, grown(self.place, TRIM - SILL) & (self._on_wall[..., 1] < 1.02), hole)
        fill[..., 0] += grain * np.random.default_rng(0).standard_normal(hole.shape, np.float32)
        return fill, hole

    def _shading(self, sample: Mask) -> tuple[Floats, Mask]:
        """The wall's colour as a plane, and all that is unlike it. What else is in `sample` is outvoted."""
        terms = np.dstack([np.ones(sample.shape, np.float32), self._grid / 1000])
        known, colours = terms[sample & ~self._foot], self._smooth[sample & ~self._foot]
        strays = _apart(colours, np.median(colours, axis=0))
        for _ in range(4):
            agree = strays <= np.quantile(strays, 0.6)
            weights = np.linalg.lstsq(known[agree], colours[agree], rcond=None)[0]
            strays = _apart(colours, known @ weights)
        shading = terms @ weights
        pattern = 2 * np.quantile(strays, 0.7)
        strays = _apart(self._smooth, shading)
        things = (strays > max(UNLIKE, pattern)) & ~self._foot
        return shading, grown(grown(things, -THIN), THIN) | things & (strays > STRIKING)

    def _sharpness(self, thing: Mask, within: Mask) -> float:
        """The share of its boundary there that is an edge. Light and shade have none."""
        boundary = thing & ~grown(thing, -1) & within
        return float(self._edges[boundary].mean()) if boundary.any() else 0.0

    def _skirting(self, past: float) -> Floats | None:
        """What lies this far left and right of a door, joined up along the wall. None where it differs."""
        step = past / (self._corners[2, 0] - self._corners[3, 0])
        down = self._on_wall[..., 1]
        left, right = (
            cv2.remap(
                cv2.GaussianBlur(self._lab, (0, 0), 0.6),
                cv2.perspectiveTransform(np.dstack([np.full_like(down, across), down]), self._from_wall),
                None,
                cv2.INTER_LINEAR,
                borderMode=cv2.BORDER_REPLICATE,
            )
            for across in (-step, 1 + step)
        )
        foot = self._foot & self.place
        if not foot.any() or _apart(left, right)[foot].mean() > UNLIKE:
            return None
        return left + (right - left) * ((self._on_wall[..., :1] + step) / (1 + 2 * step)).clip(0, 1)


def inside(corners: Floats, shape: tuple[int, ...]) -> Mask:
    canvas = np.zeros(shape[:2], np.uint8)
    return cv2.fillConvexPoly(canvas, np.rint(corners * 16).astype(np.int32), 1, shift=4) > 0


def _pieces(things: Mask) -> list[Mask]:
    labels, count = ndimage.label(things)
    return [labels == label for label in range(1, count + 1)]


def _apart(one: Floats, other: Floats) -> Floats:
    return np.linalg.norm(one - other, axis=-1)


def _spread(values: Floats, known: Mask) -> Floats:
    """The known values, carried smoothly over the rest. The nearest count most."""
    weighted = np.dstack([values, np.ones(known.shape, np.float32)]) * known[..., None]
    total = np.sum([cv2.stackBlur(weighted, (side, side)) / side for side in (31, 91, 255)], axis=0)
    return total[..., :3] / (total[..., 3:].clip(0) + 1e-5)
