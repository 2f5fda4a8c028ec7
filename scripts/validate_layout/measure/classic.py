"""The classic numbers: SSIM, edge IoU and changed pixels, with the reference stretched over the render."""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels

# scikit-image's defaults for 8-bit pictures, which the classic recipe uses.
_WINDOW = 7
_MARGIN = _WINDOW // 2
_C1, _C2 = (0.01 * 255) ** 2, (0.03 * 255) ** 2
_CHANGED_ABOVE = 30  # grey levels
_STRIP_PIXELS = 100_000  # a strip's floats stay in the processor's cache


@dataclass(frozen=True)
class Layers:
    pixels: Pixels
    grey: Pixels
    edges: Pixels


@dataclass(frozen=True)
class Comparison:
    reference: Layers
    render: Layers
    ssim: float
    edge_iou: float
    changed_share: float
    dissimilarity: Pixels  # 0 where SSIM is 1; 255 where it is 0 or less
    change: Pixels


def layers(pixels: Pixels, size: tuple[int, int] | None = None) -> Layers:
    if size is not None and size != (pixels.shape[1], pixels.shape[0]):
        pixels = cv2.resize(pixels, size)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return Layers(pixels, grey, cv2.Canny(cv2.GaussianBlur(grey, (5, 5), 0), 50, 150))


def compare(reference: Layers, render: Layers) -> Comparison:
    score, dissimilarity = ssim(reference.grey, render.grey)
    change = np.empty_like(render.grey)
    changed = in_both = 0
    for rows in _strips(change):
        difference = cv2.absdiff(reference.pixels[rows], render.pixels[rows])
        change[rows] = cv2.cvtColor(difference, cv2.COLOR_RGB2GRAY)
        changed += int(np.count_nonzero(change[rows] > _CHANGED_ABOVE))
        in_both += int(np.count_nonzero(reference.edges[rows] & render.edges[rows]))
    in_either = int(np.count_nonzero(reference.edges) + np.count_nonzero(render.edges)) - in_both
    edge_iou = in_both / in_either if in_either else 0.0
    return Comparison(reference, render, score, edge_iou, changed / change.size, dissimilarity, change)


def ssim(first: Pixels, second: Pixels) -> tuple[float, Pixels]:
    """The mean SSIM of two 8-bit grey pictures, as scikit-image gives it, and a map of 255 (1 - SSIM)."""
    height, width = first.shape
    dissimilarity = np.empty_like(first)
    total = 0.0
    for rows in _strips(first):
        top, bottom = max(rows.start - _MARGIN, 0), min(rows.stop + _MARGIN, height)
        local = _local_ssim(first[top:bottom], second[top:bottom])
        # A window that hangs over the picture's border is left out of the mean.
        total += float(local[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN].sum(dtype=np.float64))
        dissimilarity[rows] = (255 - 255 * local[rows.start - top : rows.stop - top]).clip(0, 255)
    return total / ((height - 2 * _MARGIN) * (width - 2 * _MARGIN)), dissimilarity


def _local_ssim(first: Pixels, second: Pixels) -> Floats:
    """Works on window sums, not means: these are whole numbers that float32 holds exactly."""
    count = _WINDOW**2

    def summed(values: Floats) -> Floats:
        return cv2.boxFilter(
            values, cv2.CV_32F, (_WINDOW, _WINDOW), normalize=False, borderType=cv2.BORDER_REFLECT
        )

    x, y = first.astype(np.float32), second.astype(np.float32)
    sum_x, sum_y = summed(first), summed(second)
    cross = 2 * sum_x * sum_y
    squares = sum_x * sum_x + sum_y * sum_y
    covariance = 2 * count * summed(x * y) - cross
    variance = count * summed(x * x + y * y) - squares
    c1, c2 = _C1 * count**2, _C2 * count * (count - 1)
    return (cross + c1) * (covariance + c2) / ((squares + c1) * (variance + c2))


def _strips(grey: Pixels) -> list[slice]:
    height, width = grey.shape
    rows = max(8 * _WINDOW, _STRIP_PIXELS // width)
    return [slice(top, min(top + rows, height)) for top in range(0, height, rows)]
