"""Tells a render that holds several pictures, as a before and after or a grid of variants does."""

from dataclasses import replace
from itertools import pairwise, product

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.measure.align.fit import Alignment, align
from validate_layout.measure.align.transform import visible_share
from validate_layout.measure.evidence.overlay import Overlay
from validate_layout.measure.evidence.unedited import is_unedited
from validate_layout.measure.field import cut_out
from validate_layout.measure.study import Study, study

# Where the seams may lie, as shares of a side: two panels of about one size, or three or four equal ones.
DIVISIONS = (((0.38, 0.62),), ((0.31, 0.36), (0.64, 0.69)), ((0.23, 0.27), (0.48, 0.52), (0.73, 0.77)))
LEAST_SEAM = 0.5  # of its length. Two pictures of one room are alike along the rest
PLAIN_SEAM = 0.85
# A panel must resemble the photo far beyond chance, and show nearly all of it, as no part of one room does.
LEAST_RESEMBLANCE, LEAST_VISIBLE = 0.2, 0.8
MOST_SQUEEZE = 1.6
MOST_PANELS_TRIED = 4


def is_collage(reference: Study, render: Study, fit: Alignment) -> bool:
    """A seam alone may be the edge of a wall, so the whole room must also show on one side of it."""
    if fit.resemblance > LEAST_RESEMBLANCE and visible_share(np.linalg.inv(fit.homography)) > LEAST_VISIBLE:
        return False
    content = cut_out(render.shown, render.content)
    grey = cv2.cvtColor(content, cv2.COLOR_RGB2GRAY)
    upright, level = _seam_strength(grey), _seam_strength(grey.T)
    if min(_middle_seam(upright), _middle_seam(level)) > PLAIN_SEAM:
        return True  # no room has an edge right through its middle both ways
    panels: list[Box] = [
        (left, top, right, bottom)
        for across, down in product(_divisions(upright), _divisions(level))
        for (top, bottom), (left, right) in product(pairwise(down), pairwise(across))
    ]

    def squeeze(panel: Box) -> float:
        aspect = render.size[0] * (panel[2] - panel[0]) / (render.size[1] * (panel[3] - panel[1]))
        return float(abs(np.log(aspect * reference.size[1] / reference.size[0])))

    likely = [panel for panel in panels if panel != WHOLE_PICTURE and squeeze(panel) < np.log(MOST_SQUEEZE)]
    for panel in sorted(likely, key=squeeze)[:MOST_PANELS_TRIED]:
        part = align(reference, study(np.ascontiguousarray(cut_out(content, panel))))
        if part.resemblance > LEAST_RESEMBLANCE and visible_share(part.homography) > LEAST_VISIBLE:
            return True
    return False


def is_split(pair: Overlay) -> bool:
    """Whether a drawn line parts the render into the photo itself and the new room, as a slider does."""
    before, after = (cv2.cvtColor(one.picture, cv2.COLOR_RGB2GRAY) for one in (pair.reference, pair.render))
    width = pair.size[0]
    seams = _seam_strength(after) * (_seam_strength(before) < LEAST_SEAM)
    x = width // 5 + int(seams[width // 5 : -width // 5].argmax())
    if seams[x] < PLAIN_SEAM:
        return False
    columns = np.arange(width)
    sides = columns < x - width // 16, columns > x + width // 16  # clear of the slider's handle
    return sum(is_unedited(replace(pair, shared=pair.shared * side)) for side in sides) == 1


def _middle_seam(seams: Floats) -> float:
    low, high = DIVISIONS[0][0]
    return float(seams[int(low * len(seams)) : int(high * len(seams)) + 1].max())


def _divisions(seams: Floats) -> list[list[float]]:
    """The ways to cut the picture into columns at its seams, the first being not at all."""
    found = [[0.0, 1.0]]
    for places in DIVISIONS:
        spans = [np.arange(int(low * len(seams)), int(high * len(seams)) + 1) for low, high in places]
        cuts = [int(span[seams[span].argmax()]) for span in spans]
        if seams[cuts].min() > LEAST_SEAM:
            found.append([0.0, *(cut / len(seams) for cut in cuts), 1.0])
    return found


def _seam_strength(grey: Pixels) -> Floats:
    """For each column, the share of rows that jump there by much more than they do close by."""
    rows = cv2.copyMakeBorder(np.ascontiguousarray(grey[::3]), 0, 0, 5, 5, cv2.BORDER_REPLICATE)
    jump = cv2.absdiff(rows[:, 2:], rows[:, :-2]).astype(np.int16)
    return (jump[:, 4:-4] > 2 + 2 * np.minimum(jump[:, :-8], jump[:, 8:])).mean(axis=0)
