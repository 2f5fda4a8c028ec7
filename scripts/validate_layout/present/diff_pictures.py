"""The five classic pictures. None is ever held whole in colour: it has a palette, or is made in strips."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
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

    def write_in_colour(key: str, paint: Callable[[Pixels, Pixels], Pixels]) -> None:
        strips = (paint(before.pixels[rows], after.pixels[rows]) for rows in row_spans(after.pixels))
        write_png_strips(paths[key], strips, len(after.pixels))

    # This one takes as long as the other four, and all else in a large pair waits for them.
    with ThreadPoolExecutor(1) as beside:
        widest = beside.submit(write_in_colour, "side_by_side", lambda *halves: np.hstack(halves))
        write_in_colour("overlay", lambda first, second: cv2.addWeighted(first, 0.5, second, 0.5, 0))
        change = cv2.normalize(comparison.change, None, 0, 255, cv2.NORM_MINMAX)
        write_indexed_png(paths["heatmap"], comparison.dissimilarity, _palette(cv2.COLORMAP_JET))
        write_indexed_png(paths["pixel_diff"], change, _palette(cv2.COLORMAP_HOT))
        write_indexed_png(paths["edges"], (after.edges & 1) | (before.edges & 2), _EDGE_COLOURS)
        widest.result()


def _palette(colour_map: int) -> Pixels:
    return cv2.cvtColor(cv2.applyColorMap(_LEVELS, colour_map), cv2.COLOR_BGR2RGB)
