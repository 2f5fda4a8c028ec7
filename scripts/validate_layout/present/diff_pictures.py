"""The five classic pictures. None is ever held whole in colour: it has a palette, or is made in strips."""

from collections.abc import Callable, Mapping
from pathlib import Path

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.png import row_spans, write_indexed_png, write_png_strips
from validate_layout.measure.classic import Comparison

_LEVELS = np.arange(256, dtype=np.uint8)[:, None]
# Red for the render and green for the reference make yellow where they agree.
_EDGE_COLOURS = np.array([(0, 0, 0), (255, 0, 0), (0, 255, 0), (255, 255, 0)], np.uint8)


def write_diff_pictures(comparison: Comparison, paths: Mapping[str, Path]) -> None:
    """`paths` is by the pictures' keys in a result."""
    before, after = comparison.reference, comparison.render
    change = cv2.normalize(comparison.change, None, 0, 255, cv2.NORM_MINMAX)
    write_indexed_png(paths["heatmap"], comparison.dissimilarity, _palette(cv2.COLORMAP_JET))
    write_indexed_png(paths["pixel_diff"], change, _palette(cv2.COLORMAP_HOT))
    write_indexed_png(paths["edges"], (after.edges & 1) | (before.edges & 2), _EDGE_COLOURS)
    painters: dict[str, Callable[[slice], Pixels]] = {
        "side_by_side": lambda rows: np.hstack([before.pixels[rows], after.pixels[rows]]),
        "overlay": lambda rows: cv2.addWeighted(before.pixels[rows], 0.5, after.pixels[rows], 0.5, 0),
    }
    for key, paint in painters.items():
        write_png_strips(paths[key], map(paint, row_spans(after.pixels)), len(after.pixels))


def _palette(colour_map: int) -> Pixels:
    return cv2.cvtColor(cv2.applyColorMap(_LEVELS, colour_map), cv2.COLOR_BGR2RGB)
