"""Finds the ceiling and the walls in one depth map, and what stands before them or opens behind them.

Walls are upright, so a column of the picture recedes along the ceiling and then keeps its distance.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.measure.depth.registration import SIZE, local_mean, slopes

UPRIGHT = 0.9  # a wall's slope down the picture is less than this; a ceiling's is about 3
_RUN = 3  # rows of wall that end the ceiling
_PENDANT = 13  # columns: anything under half this wide hangs from the ceiling, and is no wall


@dataclass(frozen=True)
class Walls:
    ceiling_rows: Floats  # for each column, the row where its wall begins
    plain: Mask  # the columns whose ceiling runs into the wall with no step
    relief: Floats  # how far each pixel stands before its column's wall; negative behind it


def find_walls(disparity: Floats) -> Walls:
    height, width = disparity.shape
    rows, columns = np.arange(height, dtype=np.float32)[:, None], np.arange(width)
    down = slopes(disparity)[1]
    lean = _lean(down)
    down = down - lean
    upright = cv2.erode((abs(down) < UPRIGHT).view(np.uint8), np.ones((_RUN, 1), np.uint8), anchor=(0, 0))
    receding = -down[1:6][down[1:6] < -UPRIGHT]
    ceiling_slope = float(np.median(receding)) if receding.size > width // 4 else 3.0
    step = (down > 2 * UPRIGHT) | (down < -2 * ceiling_slope)
    upright[0] = 0  # the first row's slope is halved by the border
    start = (upright.view(bool) | step).argmax(axis=0)
    plain = ~step[start, columns] & (start > 0) & (start < 0.7 * height)
    if plain.sum() < _PENDANT:
        return Walls(np.zeros(width), np.zeros(width, bool), np.zeros_like(disparity))
    level = disparity - lean / SIZE[1] * rows
    top = level[np.minimum(start + _RUN // 2, height - 1), columns]
    ceiling_rows, wall = (_bridged(values, plain) for values in (start, top))
    relief = (level - wall).astype(np.float32)
    relief -= local_mean(relief, (rows > ceiling_rows) / (1 + (relief / 0.02) ** 4), 10)
    return Walls(ceiling_rows, plain, np.where(rows > ceiling_rows, relief, 0))


def _lean(down: Floats) -> Floats:
    """Each column's slope on its wall, which a tilted camera and an estimator's warp make more than zero."""
    middle = down[len(down) // 8 : len(down) * 2 // 3]
    lean = np.zeros((1, down.shape[1]), np.float32)
    for tolerance in (UPRIGHT, UPRIGHT / 2, UPRIGHT / 3):
        weight = 1 / (1 + ((middle - lean) / tolerance) ** 4)
        sums = np.stack([(middle * weight).sum(axis=0), weight.sum(axis=0)])
        total, mass = cv2.GaussianBlur(sums, (49, 1), 10)
        lean = (total / (mass + 1))[None]
    return lean


def _bridged(values: Floats, plain: Mask) -> Floats:
    padded = np.pad(values[plain], _PENDANT // 2, mode="edge")
    steady = np.median(np.lib.stride_tricks.sliding_window_view(padded, _PENDANT), axis=1)
    return np.interp(np.arange(len(values)), np.flatnonzero(plain), steady)
