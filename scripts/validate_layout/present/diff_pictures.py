"""The five classic pictures. Each is coloured and encoded a strip at a time, and never held whole."""

from collections.abc import Callable, Mapping
from pathlib import Path

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.png import row_spans, write_png_strips
from validate_layout.measure.classic import Comparison

_LEVELS = np.arange(256, dtype=np.uint8)[:, None]


def write_diff_pictures(comparison: Comparison, paths: Mapping[str, Path]) -> None:
    """`paths` is by the pictures' keys in a result."""
    before, after = comparison.reference, comparison.render
    change = cv2.normalize(comparison.change, None, 0, 255, cv2.NORM_MINMAX)
    jet, hot = _palette(cv2.COLORMAP_JET), _palette(cv2.COLORMAP_HOT)
    painters: dict[str, Callable[[slice], Pixels]] = {
        "heatmap": lambda rows: cv2.applyColorMap(comparison.dissimilarity[rows], jet),
        "pixel_diff": lambda rows: cv2.applyColorMap(change[rows], hot),
        "side_by_side": lambda rows: np.hstack([before.pixels[rows], after.pixels[rows]]),
        "overlay": lambda rows: cv2.addWeighted(before.pixels[rows], 0.5, after.pixels[rows], 0.5, 0),
        # Red for the render and green for the reference make yellow where they agree.
        "edges": lambda rows: cv2.merge([after.edges[rows], before.edges[rows], np.zeros_like(change[rows])]),
    }
    for key, paint in painters.items():
        write_png_strips(paths[key], map(paint, row_spans(after.pixels)), len(after.pixels))


def _palette(colour_map: int) -> Pixels:
    return cv2.cvtColor(cv2.applyColorMap(_LEVELS, colour_map), cv2.COLOR_BGR2RGB)
