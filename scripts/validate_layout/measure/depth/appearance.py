"""Asks the pictures about a place where the depth maps differ.

An estimator reads one pane as wall and the next as far away, so depth alone can't say that a window is gone.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.measure.align.transform import pulled_back
from validate_layout.measure.depth.registration import SIZE, DepthPair
from validate_layout.measure.field import grown, resized
from validate_layout.measure.study import Study

CURTAIN = 0.28  # the least mean strength of upright edges in folded cloth
_REACH = np.ones((5, 5), np.uint8)  # how far an edge in depth may lie from its line in the picture


@dataclass(frozen=True)
class Appearance:
    """One picture in the frame of a depth pair."""

    colour: Floats  # RGB, where 1 is the picture's brightest
    upright: Floats  # the strength of edges: positive for upright ones, negative for level ones


def appearances(
    reference: Study, render: Study, homography: Floats, pair: DepthPair
) -> tuple[Appearance, Appearance]:
    def appearance(view: Study, mapping: Floats) -> Appearance:
        layers = (resized(view.picture, SIZE).astype(np.float32), resized(view.field[..., 0], SIZE))
        colour, upright = (pulled_back(layer, mapping, SIZE)[0][pair.frame] for layer in layers)
        return Appearance(colour / max(float(np.percentile(colour[::2, ::2], 99)), 1.0), upright)

    return appearance(reference, np.eye(3)), appearance(render, homography)


def same_edges(one: Appearance, other: Appearance, region: Mask) -> bool:
    """Whether the pictures have the same edges about a region, so that only the estimates differ."""
    around = grown(region, 4)
    a, b = one.upright[around], other.upright[around]
    return bool(a @ b > 0.85 * np.sqrt((a @ a) * (b @ b)))


def outline_lost(own: Appearance, other: Appearance, sides: Mask, top: Mask) -> float:
    """The share of an opening's outline that its own picture draws and the other picture lacks."""
    drawn = lost = 0
    for edge, sign in ((sides, 1), (top, -1)):
        here, there = (cv2.dilate(sign * appearance.upright, _REACH)[edge] for appearance in (own, other))
        drawn += (here > 0.25).sum()
        lost += ((here > 0.25) & (there < 0.4 * here)).sum()
    return float(lost / max(drawn, (sides.sum() + top.sum()) / 2, 1))


def standing_out(appearance: Appearance, inside: Mask, wall: Mask) -> float:
    """How far the colours inside a region lie from those of the wall about it."""
    one, other = (np.percentile(appearance.colour[part], (25, 50, 75), axis=0) for part in (inside, wall))
    return float(abs(one - other).max())


def wall_coloured(appearance: Appearance, wall: Mask, tolerance: float) -> Mask:
    smooth = cv2.blur(appearance.colour, (3, 3))
    return abs(smooth - np.median(smooth[wall], axis=0)).max(axis=2) < tolerance


def brightness(appearance: Appearance, region: Mask) -> float:
    """Of the brighter part, since curtains and trees cover the rest of a window."""
    return float(np.percentile(appearance.colour[region].mean(axis=1), 80))


def folded(appearance: Appearance) -> Mask:
    return cv2.blur(appearance.upright, (7, 9)) > CURTAIN


def folds(appearance: Appearance, region: Mask) -> float:
    """How much of a region's inside is upright edges, as a curtain is."""
    inside = ~grown(~region, 1)
    return float(appearance.upright[inside if inside.any() else region].mean())
