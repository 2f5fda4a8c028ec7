"""What all the lines say together, for changes that no single outline shows."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from validate_layout.rooms.align.lines import lengths
from validate_layout.rooms.evidence.ramp import ramp
from validate_layout.rooms.evidence.trace import TracedLines
from validate_layout.rooms.model import Box
from validate_layout.shared.arrays import Floats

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


def overall(reference: TracedLines, render: TracedLines) -> Overall:
    weights = [_as_structure(traced) for traced in (reference, render)]
    # Staging only adds lines and emptying only takes them away, so one direction is enough to hold.
    kept = max(
        float((weight * traced.other.edge).sum() / (weight.sum() + 20))
        for weight, traced in zip(weights, (reference, render), strict=True)
    )
    totals = [float(weight.sum()) for weight in weights]
    added, lost = _patches(render, in_render=True), _patches(reference, in_render=False)
    return Overall(min(totals), totals[0], kept, added[0].length if added else 0.0, (*added, *lost))


def _as_structure(traced: TracedLines) -> Floats:
    """Long, high and upright lines are the likeliest to be architecture."""
    long = np.minimum(lengths(traced.lines) / 150, 1)[:, None]
    return (
        traced.length * long * ramp(traced.centres[..., 1], 0.75, 0.45) * np.where(traced.upright, 1, 1 / 3)
    )


def _patches(traced: TracedLines, *, in_render: bool) -> list[Patch]:
    """Doors, windows and piers bring tall uprights; most furniture stays low or short."""
    tall = np.minimum(lengths(traced.lines) / 120, 1)[:, None] ** 1.5
    x, y = traced.centres[..., 0], traced.centres[..., 1]
    weight = traced.unmatched * traced.upright * tall * ramp(y, 0.8, 0.6) * ramp(traced.own.rough, 3, 25)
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
        (x0, x1), (y0, y1) = (_bulk(v[inside], weight[inside]) for v in (x, y))
        patches.append(Patch((x0 - 0.025, y0 - 0.03, x1 + 0.025, y1 + 0.03), in_render, float(strips[first])))
        weight = weight * ~inside
    return patches


def _bulk(values: Floats, weight: Floats) -> tuple[float, float]:
    """The range that holds the middle nine tenths of the weight."""
    order = np.argsort(values, kind="stable")
    low, high = np.searchsorted(np.cumsum(weight[order]) / weight.sum(), [0.05, 0.95])
    return float(values[order[low]]), float(values[order[high]])
