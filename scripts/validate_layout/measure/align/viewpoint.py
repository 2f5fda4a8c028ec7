"""Tells a camera that moved from a picture that was only cropped, zoomed or levelled."""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.align.transform import project, unit_grid
from validate_layout.measure.study import Study

# Unrelated rooms give up to about 15 matches that one pair of viewpoints explains.
LEAST_MATCHES = 25


def sideways_warp(homography: Floats) -> float:
    """How much of the mapping, in fractions of the picture, no zoom, shift, roll or tilt accounts for."""
    grid = unit_grid(6)
    x, y = (grid - 0.5).T
    one, zero = np.ones_like(x), np.zeros_like(x)
    motions = np.vstack([np.c_[x, one, zero, zero, y, x * y], np.c_[zero, zero, y, one, -x, y * y]])
    mapped = project(homography, grid).T.ravel()
    return float(np.abs(motions @ np.linalg.lstsq(motions, mapped, rcond=None)[0] - mapped).max())


def shows_parallax(reference: Study, render: Study) -> bool:
    """Whether the same details are in both pictures, placed as two viewpoints explain and one does not."""
    sift = cv2.SIFT_create(1000, contrastThreshold=0.02)
    (points, patches), (other_points, other_patches) = (
        sift.detectAndCompute(cv2.cvtColor(view.picture, cv2.COLOR_RGB2GRAY), None)
        for view in (reference, render)
    )
    if min(len(points), len(other_points)) < LEAST_MATCHES:
        return False
    nearest = cv2.BFMatcher().knnMatch(patches, other_patches, k=2)
    matches = [best for best, second in nearest if best.distance < 0.75 * second.distance]
    # Sorted, since threads find them in any order and RANSAC's answer depends on it.
    pairs = np.array(
        sorted({(*points[m.queryIdx].pt, *other_points[m.trainIdx].pt) for m in matches}), np.float32
    )
    if len(pairs) < LEAST_MATCHES:
        return False
    start, end = pairs[:, :2].copy(), pairs[:, 2:].copy()
    two_views, one_view = (
        0 if model is None else np.count_nonzero(inliers)
        for model, inliers in (
            cv2.findFundamentalMat(start, end, cv2.FM_RANSAC, 1.5),
            cv2.findHomography(start, end, cv2.RANSAC, 3.0),
        )
    )
    return bool(two_views >= max(LEAST_MATCHES, 0.5 * len(pairs), 1.4 * one_view))
