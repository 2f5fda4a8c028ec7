"""The classic similarity of two depth maps, made independent of how each was stored."""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.measure.classic import ssim
from validate_layout.measure.depth.values import DepthMap, ranks


def ranked_picture(depth: DepthMap, size: tuple[int, int]) -> Pixels:
    """Near bright and rank-normalised, at that width and height."""
    # Ranked before sizing too: interpolating distances and disparities would give different orders.
    order = ranks(depth.nearness)
    if order.shape != size[::-1]:
        how = cv2.INTER_AREA if size[0] < order.shape[1] else cv2.INTER_LINEAR
        order = cv2.resize(order, size, interpolation=how)
    starts = _level_starts(np.sort(order, axis=None))
    picture = np.empty(order.shape, np.uint8)
    for row, values in zip(picture, order, strict=True):
        row[:] = starts.searchsorted(values, "right")
    return picture


def depth_ssim(reference: DepthMap, render: DepthMap, size: tuple[int, int]) -> float:
    """Unaligned, at the render's width and height."""
    return ssim(ranked_picture(reference, size), ranked_picture(render, size))[0]


def _level_starts(ascending: Floats) -> Floats:
    """The least value whose rank rounds to each grey level from 1 up, found by bisection.

    Ranking every pixel of a large picture would take ten times the time and the memory.
    """
    last = len(ascending) - 1
    levels = np.arange(1, 256)
    below, reached = np.full(255, -1), np.full(255, last + 1)
    for _ in range(len(ascending).bit_length() + 1):
        middle = np.clip((below + reached) // 2, 0, last)
        first, end = (ascending.searchsorted(ascending[middle], side) for side in ("left", "right"))
        rank = ((first + end - 1) / 2 / max(last, 1)).astype(np.float32)
        enough = np.rint(rank * 255) >= levels
        below, reached = np.where(enough, below, middle), np.where(enough, middle, reached)
    return ascending[reached[reached <= last]]
