"""What all the lines say together, for changes that no single outline shows."""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.measure.evidence.trace import TracedLines, bulk
from validate_layout.measure.field import ramp
from validate_layout.measure.lines import lengths

COLUMNS = 40
OPENING_WIDTH = 7  # columns


@dataclass(frozen=True)
class Overall:
    structure: tuple[float, float]  # pixels of long, high lines, in the reference and in the render
    lines_kept: float  # the share of them that the other picture has too
    new_uprights: float  # pixels of them, in the strip of the render that has most
    strip: Box


def overall(reference: TracedLines, render: TracedLines) -> Overall:
    before, after = _as_structure(reference), _as_structure(render)
    # Staging only adds lines and emptying only takes them away, so one direction is enough to hold.
    kept = max(
        float((weight * traced.other.edge).sum() / (weight.sum() + 20))
        for weight, traced in ((before, reference), (after, render))
    )
    return Overall((float(before.sum()), float(after.sum())), kept, *_new_uprights(render))


def _as_structure(traced: TracedLines) -> Floats:
    """Long, high and upright lines are the likeliest to be architecture."""
    long = np.minimum(lengths(traced.lines) / 150, 1)[:, None]
    return (
        traced.length * long * ramp(traced.centres[..., 1], 0.75, 0.45) * np.where(traced.upright, 1, 1 / 3)
    )


def _new_uprights(render: TracedLines) -> tuple[float, Box]:
    """Doors, windows and piers bring tall uprights between two surfaces; furniture stays low or short."""
    tall = np.minimum(lengths(render.lines) / 120, 1)[:, None] ** 1.5
    x, y = render.centres[..., 0], render.centres[..., 1]
    weight = render.unmatched * render.upright * tall * ramp(y, 0.8, 0.6) * ramp(render.own.step, 2, 15)
    column = np.clip(x * COLUMNS, 0, COLUMNS - 1).astype(int)
    strips = np.convolve(
        np.bincount(column.ravel(), weight.ravel(), COLUMNS), np.ones(OPENING_WIDTH), "valid"
    )
    first = int(strips.argmax())
    inside = (column >= first) & (column < first + OPENING_WIDTH)
    length = float(strips[first])
    return length, bulk(render.centres, weight * inside) if length > 20 else WHOLE_PICTURE
