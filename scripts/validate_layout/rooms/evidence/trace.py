"""Follows segments through a picture and says what it has there."""

from dataclasses import dataclass

import numpy as np

from validate_layout.rooms.align.field import doubled, sample
from validate_layout.rooms.align.lines import directions, lengths, normals
from validate_layout.rooms.evidence.ramp import ramp
from validate_layout.rooms.evidence.sides import Side
from validate_layout.shared.arrays import Floats, Mask

STRETCHES = 6
POINTS = 3 * STRETCHES
OFFSETS = np.arange(-12, 12.1, 1.5, dtype=np.float32)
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
    share = ((np.arange(POINTS, dtype=np.float32) + 0.5) / POINTS)[:, None]
    return (segments[:, None, 0] + share * (segments[:, None, 1] - segments[:, None, 0])).astype(np.float32)


def in_threes(values: Floats) -> Floats:
    return (values[:, 0::3] + values[:, 1::3] + values[:, 2::3]) / 3


def trace(segments: Floats, side: Side) -> Trace:
    count = len(segments)
    across = normals(segments).astype(np.float32)
    points = stations(segments)
    far = np.array(side.tone.shape[1::-1], np.float32) - 1

    def beside(centres: Floats, offsets: Floats, image: Floats) -> Floats:
        grid = np.clip(centres[:, :, None] + offsets[:, None] * across[:, None, None], 0, far)
        rows = grid.reshape(count, centres.shape[1] * len(offsets), 2)
        return sample(image, rows).reshape(count, centres.shape[1], len(offsets), image.shape[2])

    field, wanted = in_threes(beside(points, OFFSETS, side.field)), doubled(across)[:, None, None]
    along = field[..., 0] * wanted[..., 0] + field[..., 1] * wanted[..., 1]
    askew = field[..., 0] * wanted[..., 1] - field[..., 1] * wanted[..., 0]
    edges = ramp(along - np.abs(askew), 0.08, 0.3)
    on = np.abs(OFFSETS) <= TOLERANCE
    surfaces = beside(points[:, 1::3], np.array([-10, -6, -2, 2, 6, 10], np.float32), side.surfaces)
    return Trace(
        edge=edges[..., on].max(axis=2),
        near=edges[..., np.abs(OFFSETS) <= 2 * TOLERANCE].max(axis=2),
        chance=edges[..., np.abs(OFFSETS) > 1.5 * TOLERANCE].mean(axis=2),
        step=np.linalg.norm(surfaces[:, :, :2].mean(axis=2) - surfaces[:, :, 4:].mean(axis=2), axis=2),
        rough=np.linalg.norm(np.ptp(surfaces, axis=2), axis=2),
    )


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


def trace_lines(side: Side, other: Side, judged: Floats) -> TracedLines:
    lines = side.lines
    own = trace(lines, side)
    length = lengths(lines)[:, None] / STRETCHES * own.edge * judged_along(lines, judged)
    return TracedLines(
        lines, own, trace(lines, other), in_threes(stations(lines)) / judged.shape[::-1], length
    )
