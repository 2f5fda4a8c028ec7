"""Sums up the detail and the lines of two aligned pictures, for changes that no single outline shows."""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.evidence.overlay import Overlay
from validate_layout.measure.evidence.trace import TracedLines
from validate_layout.measure.field import blur, halved, ramp
from validate_layout.measure.lines import lengths
from validate_layout.model.survey import CELLS, FULL, WALLS_END, Survey

# All at half the working size. Detail is what lies between these two blurs; light and paint are coarser.
FINEST, COARSEST = 0.8, 2.0
REACH = 6.0  # over which it is correlated
CORRELATED = 0.6, 0.1  # the same detail from the first value up, and other detail from the second down
BARE, DETAILED = 0.01, 0.05  # its strength, as a share of the brightness


def survey(pair: Overlay, reference: TracedLines, render: TracedLines) -> Survey:
    before, after = _as_structure(reference), _as_structure(render)
    return Survey(
        **{name: _cell_shares(values) for name, values in _detail_maps(pair).items()},
        reference_lines=_cell_sums(reference, before),
        reference_lines_kept=_cell_sums(reference, before * reference.other.edge),
        render_lines=_cell_sums(render, after),
        render_lines_kept=_cell_sums(render, after * render.other.edge),
        new_uprights=_cell_sums(render, _new_uprights(render)),
    )


def _detail_maps(pair: Overlay) -> dict[str, Floats]:
    compared = cv2.erode(halved(pair.shared), np.ones((5, 5), np.uint8))
    one, other = (_detail(picture.tone) * compared for picture in (pair.reference, pair.render))
    own, others, shared = (blur(product, REACH) for product in (one * one, other * other, one * other))
    correlation = shared / np.sqrt(own * others + 1e-9)
    # New paint can turn light on dark into dark on light. That is no loss, but it is less of a proof.
    differs, unlike = (ramp(value, *CORRELATED) for value in (abs(correlation), correlation))
    before, after = (ramp(np.sqrt(energy), BARE, DETAILED) for energy in (own, others))
    walls = compared * ramp(np.linspace(0, 1, len(compared), dtype=np.float32), *WALLS_END)[:, None]
    return {
        "compared": walls,
        "verified": walls * (1 - differs * np.maximum(before, after)),
        "detail_kept": walls * before * (1 - differs),
        "detail_lost": walls * before * differs,
        "detail_unlike": walls * before * unlike,
    }


def _detail(tone: Floats) -> Floats:
    """Of the logarithm, so that a darker or brighter copy has the same."""
    light = np.log(halved(np.ascontiguousarray(tone[..., 0])) + 20)
    return blur(light, FINEST) - blur(light, COARSEST)


def _as_structure(traced: TracedLines) -> Floats:
    """Long, high and upright lines are the likeliest to be architecture."""
    long = np.minimum(lengths(traced.lines) / 150, 1)[:, None]
    return (
        traced.length * long * ramp(traced.centres[..., 1], 0.75, 0.45) * np.where(traced.upright, 1, 1 / 3)
    )


def _new_uprights(render: TracedLines) -> Floats:
    """Doors, windows and piers bring tall uprights between two surfaces; furniture stays low or short."""
    tall = np.minimum(lengths(render.lines) / 120, 1)[:, None] ** 1.5
    high = ramp(render.centres[..., 1], 0.8, 0.6)
    return render.unmatched * render.upright * tall * high * ramp(render.own.step, 2, 15)


def _cell_shares(values: Floats) -> bytes:
    return _as_bytes(FULL * cv2.resize(values, (CELLS, CELLS), interpolation=cv2.INTER_AREA))


def _cell_sums(traced: TracedLines, weight: Floats) -> bytes:
    x, y = np.clip(traced.centres.reshape(-1, 2) * CELLS, 0, CELLS - 1).astype(int).T
    return _as_bytes(np.bincount(y * CELLS + x, weight.ravel(), CELLS**2))


def _as_bytes(cells: Floats) -> bytes:
    return np.rint(cells).clip(0, FULL).astype(np.uint8).tobytes()
