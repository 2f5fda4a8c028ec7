"""Follows segments through a picture and says what it has there."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.common.boxes import Box
from validate_layout.measure.field import doubled, ramp, sample, sample_planes
from validate_layout.measure.lines import directions, lengths, normals
from validate_layout.measure.study import Study

STRETCHES = 6
POINTS = 3 * STRETCHES
OFFSETS = np.arange(-12, 12.1, 1.5, dtype=np.float32)
FLANKS = np.array([-10, -6, -2, 2, 6, 10], np.float32)
# A redrawn edge lands within this many pixels of its original.
TOLERANCE = 3.0


@dataclass(frozen=True)
class Trace:
    """One row a segment, one column a stretch of it."""

    edge: Floats  # 0 to 1: an edge of the segment's direction lies on it
    near: Floats  # the same within twice the tolerance
    chance: Floats  # the same beside it, as in slats or curtain folds
    step: Floats  # grey levels between the surfaces on its two sides
    rough: Floats  # grey levels between the most different surfaces near it


def stations(segments: Floats) -> Floats:
    share = (np.arange(POINTS) + 0.5) / POINTS
    return (np.column_stack([1 - share, share]) @ segments).astype(np.float32)


def in_threes(values: Floats) -> Floats:
    return (values[..., 0::3] + values[..., 1::3] + values[..., 2::3]) / 3


def trace(segments: Floats, picture: Study) -> Trace:
    across = normals(segments).astype(np.float32)
    points = stations(segments)
    # Channels and offsets come first in these arrays, since NumPy is slow to reduce a short last axis.
    cos, sin = in_threes(_beside(picture.field_planes, points, across, OFFSETS))
    wanted = doubled(across).T[..., None]
    along, askew = cos * wanted[0] + sin * wanted[1], cos * wanted[1] - sin * wanted[0]
    edges = ramp(along - np.abs(askew), 0.08, 0.3)
    surfaces = _beside(picture.surface_planes, points[:, 1::3], across, FLANKS)
    return Trace(
        edge=edges[np.abs(OFFSETS) <= TOLERANCE].max(axis=0),
        near=edges[np.abs(OFFSETS) <= 2 * TOLERANCE].max(axis=0),
        chance=edges[np.abs(OFFSETS) > 1.5 * TOLERANCE].mean(axis=0),
        step=np.linalg.norm(surfaces[:, :2].mean(axis=1) - surfaces[:, -2:].mean(axis=1), axis=0),
        rough=np.linalg.norm(np.ptp(surfaces, axis=1), axis=0),
    )


def _beside(image: Sequence[Floats], points: Floats, across: Floats, offsets: Floats) -> Floats:
    """The image by channel, offset, segment and point. Past its border, the border goes on."""
    shifts = np.repeat(across, points.shape[1], axis=0).ravel()
    grid = (points.ravel() + offsets[:, None] * shifts).reshape(len(offsets), len(shifts) // 2, 2)
    planes = sample_planes(image, grid, cv2.BORDER_REPLICATE)
    return np.stack(planes).reshape(len(planes), len(offsets), *points.shape[:2])


def judged_along(segments: Floats, judged: Floats) -> Mask:
    """Whether each stretch lies where the pictures are compared."""
    return in_threes(sample(judged, stations(segments))) > 0.9


def weighted_mean(values: Floats, weight: Floats) -> Floats:
    """One mean a row."""
    axes = tuple(range(1, values.ndim))
    return (values * weight).sum(axis=axes) / (weight.sum(axis=axes) + 1e-3)


@dataclass(frozen=True)
class TracedLines:
    """One picture's lines, followed through itself and through the other."""

    lines: Floats
    own: Trace
    other: Trace
    centres: Floats  # of the stretches, in fractions of the picture
    length: Floats  # of each stretch, as far as it is an edge and is judged

    @property
    def unmatched(self) -> Floats:
        return self.length * (1 - self.other.edge)

    @property
    def upright(self) -> Mask:
        return np.abs(directions(self.lines)[:, 1:]) > 0.95


def trace_lines(picture: Study, other: Study, judged: Floats) -> TracedLines:
    lines = picture.lines
    own = trace(lines, picture)
    length = lengths(lines)[:, None] / STRETCHES * own.edge * judged_along(lines, judged)
    return TracedLines(lines, own, trace(lines, other), stations(lines)[:, 1::3] / judged.shape[::-1], length)


def bulk(centres: Floats, weight: Floats) -> Box:
    """The box, with a small margin, round the middle nine tenths of the stretches' weight."""
    ranges = []
    for values in (centres[..., 0].ravel(), centres[..., 1].ravel()):
        order = np.argsort(values, kind="stable")
        ranges.append(
            values[order[np.searchsorted(np.cumsum(weight.ravel()[order]) / weight.sum(), [0.05, 0.95])]]
        )
    x0, y0, x1, y1 = np.clip(np.transpose(ranges) + np.array([[-0.03], [0.03]]), 0, 1).ravel().tolist()
    return x0, y0, x1, y1
