"""Finds where an inpainting run left its masked area flat grey, black or white."""

from collections.abc import Iterator

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.common.boxes import box_around
from validate_layout.measure.align.transform import project, pulled_back
from validate_layout.measure.field import grown
from validate_layout.measure.study import Study
from validate_layout.model.finding import Finding

# Grey levels. Nothing under real light is as even as a fill, which only compression stirs.
EVEN, NEUTRAL, STIRRED = 3, 3, 0.6
# A screen that is off lies between black and grey, and a sunlit wall between grey and white.
BLACK, GREY, WHITE = range(0, 5), range(60, 231), range(252, 256)
SMALLEST, LARGE = 0.006, 0.03  # of the picture
STANDS_OUT, ALL_ROUND = 12, 0.7  # by so many grey levels, along this share of its rim
DRAWN = 0.25  # of the rest is quite even in a drawing or a clay model
SAME_OUTLINE = 0.3  # of its edge is in the photo too
UNTOUCHED = 6  # grey levels from the photo
BELOW_EYE_LEVEL = 0.6  # of the height


def unfilled_patches(reference: Study, render: Study, homography: Floats) -> Iterator[Finding]:
    back = np.linalg.inv(homography)
    for patch, level in _fills(render.picture):
        photo = pulled_back(reference.picture, back, render.size)[0]
        if _is_untouched(photo[patch], render.picture[patch]):
            continue
        edges = pulled_back(reference.field, back, render.size)[0]
        if not _is_unfilled(patch, level, photo, edges, render):
            continue
        left, top, wide, high = cv2.boundingRect(patch.view(np.uint8))
        corners = np.array([[left, top], [left + wide, top + high]]) / render.size
        yield Finding("unfilled_patch", box_around(project(back, corners)), side="render")


def _fills(picture: Pixels) -> Iterator[tuple[Mask, int]]:
    """Even, colourless parts that stand out from a picture that is otherwise shaded."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    spread = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8))
    is_even = spread <= EVEN
    _, parts, stats, _ = cv2.connectedComponentsWithStats(is_even.view(np.uint8), connectivity=4)
    for part in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > SMALLEST * grey.size) + 1:
        patch = parts == part
        values = grey[patch]
        level = round(float(values.mean()))
        if values.std() > STIRRED or not any(level in levels for levels in (BLACK, GREY, WHITE)):
            continue
        if np.ptp(picture[patch].mean(axis=0)) > NEUTRAL:
            continue
        rim = _rim(patch)
        if (
            not rim.any()
            or (abs(picture[rim].astype(int) - level).max(axis=1) > STANDS_OUT).mean() < ALL_ROUND
        ):
            continue
        if (spread[~grown(patch, 4)] == 0).mean() < DRAWN:
            yield grown(patch, 4), level


def _is_unfilled(patch: Mask, level: int, photo: Pixels, photo_edges: Floats, render: Study) -> bool:
    """Windows blow out and shadows clip, so black and white need more proof than grey."""
    outline = grown(patch, 6) & ~grown(patch, -2)
    own, other = render.field[outline], photo_edges[outline]
    is_new = (own * other).sum() < SAME_OUTLINE * (own * own).sum()
    # A fill fades into the photo as it was. A new window or screen has a frame, and changes the light.
    edge, rim = grown(patch, 6) & ~patch, _rim(patch)
    fade = np.clip(render.picture[edge], np.minimum(photo[edge], level), np.maximum(photo[edge], level))
    is_pasted = _is_untouched(fade, render.picture[edge]) and _is_untouched(photo[rim], render.picture[rim])
    if level in GREY:
        return bool(is_new or is_pasted)
    is_on_the_floor = patch.mean() > LARGE and np.nonzero(patch)[0].mean() > BELOW_EYE_LEVEL * len(patch)
    return bool(is_new and (is_pasted or is_on_the_floor))


def _is_untouched(before: Pixels, after: Pixels) -> bool:
    return bool(np.percentile(abs(before.astype(int) - after).max(axis=1), 70) <= UNTOUCHED)


def _rim(patch: Mask) -> Mask:
    """Far enough out to clear a feathered edge."""
    return grown(patch, 13) & ~grown(patch, 10)
