"""The metrics that need the background or its saliency, as RALF defines them."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from PIL import Image

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.extras.posters.model import Element, Layout, Scores

SIZE = (240, 350)  # whatever the canvas's shape


@dataclass
class Content:
    scores: Scores = field(default_factory=dict)
    salient: dict[Element, float] = field(default_factory=dict)  # mean saliency under each element
    busy: dict[Element, float] = field(default_factory=dict)  # mean gradient under each bare text


def working_size(pixels: Pixels) -> Pixels:
    """By Pillow's bicubic filter on 8 bits: OpenCV's gives other numbers."""
    return np.asarray(Image.fromarray(pixels).resize(SIZE, Image.Resampling.BICUBIC))


def measure_content(
    layout: Layout, kept: list[Element], background: Pixels | None, saliency: Pixels
) -> Content:
    """Both pictures are at the working size."""
    content = Content()
    if not kept:
        return content
    cells = {each: _cells(each, layout) for each in kept}
    covered, text, underlaid = np.zeros((3, *saliency.shape), bool)
    for each, at in cells.items():
        covered[at] = True
        text[at] |= each.category == "text"
        underlaid[at] |= each.category == "underlay"
    salient = saliency / 255
    free = 1 - salient
    content.scores["Occ"] = _mean(salient[covered])
    content.scores["Uti"] = float(free[covered].sum() / free.sum()) if free.any() else None
    content.salient = {each: _mean(salient[at]) for each, at in cells.items()}
    if background is None:
        return content
    gradient, bare = _gradient(background), text & ~underlaid
    if gradient.any():
        gradient /= gradient.max()
        content.scores["Read"] = _mean(gradient[bare])
        content.busy = {
            each: _mean(gradient[at] * bare[at]) for each, at in cells.items() if each.category == "text"
        }
    elif not bare.any():
        content.scores["Read"] = 0.0
    return content


def _cells(element: Element, layout: Layout) -> tuple[slice, slice]:
    return _span(element.top, element.bottom, layout.height, SIZE[1]), _span(
        element.left, element.right, layout.width, SIZE[0]
    )


def _span(start: float, stop: float, canvas: float, cells: int) -> slice:
    return slice(*(round(cells * min(max(edge, 0), canvas) / canvas) for edge in (start, stop)))


def _gradient(rgb: Pixels) -> Floats:
    gray = cv2.cvtColor(rgb.astype(np.float32), cv2.COLOR_RGB2GRAY)
    return cv2.magnitude(cv2.Sobel(gray, -1, 1, 0), cv2.Sobel(gray, -1, 0, 1)).astype(np.float64)


def _mean(values: Floats) -> float:
    return float(values.mean()) if values.size else 0.0
