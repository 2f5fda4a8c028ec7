"""What all the lines say together, for changes that no single outline shows."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import Box
from validate_layout.measure.align.field import sample
from validate_layout.measure.align.lines import lengths
from validate_layout.measure.evidence.ramp import ramp
from validate_layout.measure.evidence.sides import Overlay, Side
from validate_layout.measure.evidence.trace import TracedLines, bulk

COLUMNS = 40
OPENING_WIDTH = 7  # columns


@dataclass(frozen=True)
class Patch:
    box: Box
    in_render: bool
    length: float  # of its unmatched lines, in pixels


@dataclass(frozen=True)
class Overall:
    structure: float  # pixels of long, high lines in the picture that has fewer
    reference_structure: float
    lines_kept: float
    new_uprights: float  # pixels of them, in the strip of the render that has most
    patches: tuple[Patch, ...]  # where unmatched uprights gather


def overall(pair: Overlay, reference: TracedLines, render: TracedLines) -> Overall:
    weights = [_as_structure(traced) for traced in (reference, render)]
    # Staging only adds lines and emptying only takes them away, so one direction is enough to hold.
    kept = max(
        float((weight * traced.other.edge).sum() / (weight.sum() + 20))
        for weight, traced in zip(weights, (reference, render), strict=True)
    )
    totals = [float(weight.sum()) for weight in weights]
    # A drawing or a clay model lacks every edge that only colour makes, so new ones mean little.
    coloured = 0.3 + 0.7 * ramp(float(np.abs(pair.reference.tone[::8, ::8, 1:]).mean()), 0.1, 0.5)
    added = _patches(render, coloured * (1 - _as_curtain(render, pair.reference)), in_render=True)
    lost = _patches(reference, 1 - _as_curtain(reference, pair.render), in_render=False)
    return Overall(min(totals), totals[0], kept, added[0].length if added else 0.0, (*added, *lost))


def _as_structure(traced: TracedLines) -> Floats:
    """Long, high and upright lines are the likeliest to be architecture."""
    long = np.minimum(lengths(traced.lines) / 150, 1)[:, None]
    return (
        traced.length * long * ramp(traced.centres[..., 1], 0.75, 0.45) * np.where(traced.upright, 1, 1 / 3)
    )


def _as_curtain(traced: TracedLines, other: Side) -> Floats:
    """Edges among folds, at or beside the other picture's daylight."""
    lit = cv2.resize(other.daylight, (COLUMNS, COLUMNS), interpolation=cv2.INTER_AREA)
    lit[COLUMNS * 3 // 5 :] = 0  # sun on the floor
    beside_window = cv2.dilate(cv2.blur(lit, (1, 3)), np.ones((17, 9), np.uint8))
    return ramp(sample(beside_window, traced.centres * (COLUMNS - 1)), 0.2, 0.5) * ramp(
        traced.own.chance, 0.15, 0.4
    )


def _patches(traced: TracedLines, credit: Floats, *, in_render: bool) -> list[Patch]:
    """Doors, windows and piers bring tall uprights; most furniture stays low or short."""
    tall = np.minimum(lengths(traced.lines) / 120, 1)[:, None] ** 1.5
    x, y = traced.centres[..., 0], traced.centres[..., 1]
    weight = (
        credit * traced.unmatched * traced.upright * tall * ramp(y, 0.8, 0.6) * ramp(traced.own.rough, 3, 25)
    )
    column = np.clip(x * COLUMNS, 0, COLUMNS - 1).astype(int)
    patches = []
    for _ in range(2):
        strips = sliding_window_view(np.bincount(column.ravel(), weight.ravel(), COLUMNS), OPENING_WIDTH).sum(
            axis=1
        )
        first = int(strips.argmax())
        if strips[first] < 1:
            break
        inside = (column >= first) & (column < first + OPENING_WIDTH)
        patches.append(Patch(bulk(traced.centres, weight * inside), in_render, float(strips[first])))
        weight = weight * ~inside
    return patches
