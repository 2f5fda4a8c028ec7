"""Upright four-sided outlines in one picture: anything that may be a window, a door or a passage.

An outline is four corners: top left, top right, bottom right, bottom left.
"""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.measure.lines import directions, lengths
from validate_layout.measure.study import Study

UPRIGHT = 0.975  # cosine of the furthest that a jamb leans
NARROWEST, LOWEST = 10.0, 28.0
# A jamb meets its lintel when its top is this close to it.
JOINT = 8.0
# Lintels lie above eye level, which is rarely lower in the picture than this.
LOWEST_LINTEL = 0.56
MOST_LINES, MOST_JAMBS_A_LINTEL = 110, 6


def find_outlines(picture: Study, other: Study) -> Floats:
    patches = np.array([*_lit(picture), *_wiped(picture, other)], np.float32).reshape(-1, 4, 2)
    outlines = np.concatenate([_framed(picture), patches])
    height, width = picture.tone.shape[:2]
    outlines = np.clip(outlines, 0, [width - 1, height - 1])
    outlines = outlines[(np.ptp(outlines, axis=1) > NARROWEST / 2).all(axis=1)]
    _, distinct = np.unique(np.round(outlines / 4).reshape(-1, 8), axis=0, return_index=True)
    return outlines[np.sort(distinct)].astype(np.float32)


def edges_of(outlines: Floats) -> Floats:
    """Left, top, right and bottom of each outline, as (n * 4, 2, 2) segments."""
    return outlines[:, [[3, 0], [0, 1], [1, 2], [2, 3]]].reshape(-1, 2, 2)


def points_inside(outlines: Floats, across: Floats, down: Floats) -> Floats:
    """A grid in each outline, row by row from its top; `across` and `down` are shares of its sides."""
    u, v = (share.reshape(-1, 1).astype(np.float32) for share in np.meshgrid(across, down))
    top_left, top_right, bottom_right, bottom_left = (outlines[:, None, corner] for corner in range(4))
    return (1 - v) * ((1 - u) * top_left + u * top_right) + v * ((1 - u) * bottom_left + u * bottom_right)


def _framed(picture: Study) -> Floats:
    """Two jambs that hang from one lintel."""
    jambs, hung = _jambs_by_lintel(picture)
    x = jambs[..., 0, 0]
    lintel, left, right = np.nonzero(
        hung[:, :, None] & hung[:, None] & (x[:, None] - x[:, :, None] >= NARROWEST)
    )
    lefts, rights = jambs[lintel, left], jambs[lintel, right]
    outlines = np.stack([lefts[:, 0], rights[:, 0], rights[:, 1], lefts[:, 1]], axis=1)
    # Furniture often hides the foot of one jamb, so a much shorter one is taken down to the other's.
    drops = outlines[:, 2:, 1] - outlines[:, 1::-1, 1]
    uneven = drops.min(axis=1) < 0.7 * drops.max(axis=1)
    outlines[uneven, 2:, 1] = outlines[uneven, 2:, 1].max(axis=1, keepdims=True)
    return outlines[drops.max(axis=1) > 0]


def _jambs_by_lintel(picture: Study) -> tuple[Floats, Mask]:
    """For each lintel a row of jambs, each from where it meets the lintel to its foot, and which are real."""
    height, width = picture.tone.shape[:2]
    lean = np.abs(directions(picture.lines)[:, 1])
    high = picture.lines[..., 1].min(axis=1) < LOWEST_LINTEL * height
    uprights = _ordered(picture.lines[high & (lean > UPRIGHT) & (lengths(picture.lines) >= LOWEST)], 1)[
        :MOST_LINES
    ]
    lintels = _ordered(picture.lines[high & (lean < 0.85)], 0)[:MOST_LINES]
    (x, top), (x0, y0), (x1, y1) = uprights[:, 0].T, lintels[:, 0].T[..., None], lintels[:, 1].T[..., None]
    y = y0 + (y1 - y0) / (x1 - x0) * (x - x0)
    at_end = np.minimum(np.abs(x - x0), np.abs(x - x1)) < JOINT
    meets = (x > x0 - JOINT) & (x < x1 + JOINT) & (uprights[:, 1, 1] > y + LOWEST)
    meets &= np.abs(top - y) < np.where(at_end, 3 * JOINT, JOINT)
    longest = np.argsort(~meets, axis=1, kind="stable")[:, :MOST_JAMBS_A_LINTEL]
    jambs = uprights[longest]
    jambs[..., 0, 1] = np.take_along_axis(y, longest, axis=1)
    # The picture's border stands in for a jamb that is out of view.
    borders = np.repeat(lintels[:, :, None], 2, axis=2)
    borders[..., 0] = [[0], [width - 1]]
    reached = np.abs(lintels[..., 0] - [0, width - 1]) < JOINT
    return np.hstack([jambs, borders]), np.hstack([np.take_along_axis(meets, longest, axis=1), reached])


def _lit(picture: Study) -> list[Floats]:
    """Patches of daylight, whose frames curtains and plants often break up."""
    return _around(picture.daylight > 0.5, bridge=(7, 5))


def _wiped(picture: Study, other: Study) -> list[Floats]:
    """Patches with much in them where the other picture is bare."""
    return _around((picture.detail > 20) & (other.detail < 10), bridge=(15, 15))


def _around(patches: Mask, bridge: tuple[int, int]) -> list[Floats]:
    """An outline round each patch, once gaps of up to `bridge` (down, across) are closed."""
    height = patches.shape[0]
    solid = cv2.morphologyEx(patches.astype(np.uint8), cv2.MORPH_CLOSE, np.ones(bridge, np.uint8))
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((13, 3), np.uint8))
    outlines = []
    for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        x, y, w, h = cv2.boundingRect(contour)
        if w < NARROWEST * 0.7 or h < LOWEST or y > LOWEST_LINTEL * height:
            continue
        points = contour[:, 0]
        left, right = points[points[:, 0] <= x + w / 4, 1], points[points[:, 0] >= x + w * 0.75 - 1, 1]
        outlines.append(
            np.array([[x, left.min()], [x + w, right.min()], [x + w, right.max()], [x, left.max()]])
        )
    return outlines


def _ordered(lines: Floats, axis: int) -> Floats:
    """Each line running in the direction of this axis."""
    backward = lines[:, 0, axis] > lines[:, 1, axis]
    return np.where(backward[:, None, None], lines[:, ::-1], lines)
