"""The classic similarity of two depth maps, made independent of how each was stored."""

import cv2
import numpy as np

from validate_layout.rooms.classic import ssim
from validate_layout.rooms.read.depth.values import DepthMap, ranks
from validate_layout.shared.arrays import Pixels


def ranked_picture(depth: DepthMap, size: tuple[int, int]) -> Pixels:
    """Near bright and rank-normalised, at that width and height."""
    # Ranked before sizing too: interpolating distances and disparities would give different orders.
    order = ranks(depth.nearness)
    if order.shape != size[::-1]:
        how = cv2.INTER_AREA if size[0] < order.shape[1] else cv2.INTER_LINEAR
        order = cv2.resize(order, size, interpolation=how)
    return np.rint(ranks(order) * 255).astype(np.uint8)


def depth_ssim(reference: DepthMap, render: DepthMap, size: tuple[int, int]) -> float:
    """Unaligned, at the render's width and height."""
    return ssim(ranked_picture(reference, size), ranked_picture(render, size))[0]
