"""One layer, and how alike two are."""

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels

_REDRAWN = 16  # of 255: a model redraws the picture, so no copy of it is exact


class Layer:
    """Straight-alpha RGBA. The colour under transparent pixels is kept: the scores read it."""

    def __init__(self, names: Sequence[str], rgba: Pixels) -> None:
        self.names = list(names)  # of the files that were merged into it
        self.rgba = rgba
        self.alpha = cv2.extractChannel(rgba, 3)
        x, y, width, height = cv2.boundingRect(self.alpha)
        self.extent = (slice(y, y + height), slice(x, x + width))
        self.pixels = int(np.count_nonzero(self.alpha[self.extent]))
        self.weight = cv2.sumElems(self.alpha)[0]

    @cached_property
    def visible(self) -> Pixels:
        """Over its extent: 255 in each colour channel where alpha is above 0."""
        return ((self.alpha[self.extent] > 0) * np.uint32(0xFFFFFF)).astype("<u4")[..., None].view(np.uint8)

    def touches(self, other: "Layer") -> bool:
        return bool(np.minimum(self.alpha[self.extent], other.alpha[self.extent]).any())

    def under(self, upper: "Layer") -> "Layer":
        merged = self.rgba.copy()
        if upper.pixels:
            parts = (Image.fromarray(layer.rgba[upper.extent]) for layer in (self, upper))
            merged[upper.extent] = np.asarray(Image.alpha_composite(*parts))
        return Layer(self.names + upper.names, merged)


class Likeness(NamedTuple):
    rgb_l1: float  # 0 to 1, where the second layer is visible
    alpha_iou: float

    @property
    def cost(self) -> float:
        return (self.rgb_l1 + (1 - self.alpha_iou)) / 2


def likeness(layer: Layer, truth: Layer) -> Likeness:
    if not truth.pixels:
        return Likeness(0.0, 0.0)
    at = truth.extent
    difference = cv2.absdiff(layer.rgba[at], truth.rgba[at])
    difference &= truth.visible
    shared = cv2.sumElems(np.minimum(layer.alpha[at], truth.alpha[at]))[0]
    # LayerD adds 1e-8 to the divisor. It is too small to show in a score, but it decides ties.
    rgb_l1 = cv2.norm(difference, cv2.NORM_L1) / (3 * 255) / (truth.pixels + 1e-8)
    return Likeness(rgb_l1, shared / (layer.weight + truth.weight - shared))


def grouped(layers: Sequence[Layer]) -> list[Layer]:
    """Merges layers of equal depth from the front, whose order nobody could tell from the picture."""
    depths = [0] * len(layers)
    for index in reversed(range(len(layers))):
        above = (
            depths[later] + 1
            for later in range(index + 1, len(layers))
            if layers[index].touches(layers[later])
        )
        depths[index] = max(above, default=0)
    return [
        reduce(Layer.under, (layer for layer, own in zip(layers, depths, strict=True) if own == depth))
        for depth in range(max(depths), -1, -1)
    ]


def starts_flattened(predicted: Sequence[Pixels], truth: Sequence[Pixels]) -> bool:
    """Whether the first predicted file shows the whole design, as the other files or the truth compose it."""
    first, *rest = map(_thumbnail, predicted)
    if not rest:
        return False
    for layers in (rest, list(map(_thumbnail, truth))):
        whole = np.asarray(reduce(Image.alpha_composite, layers))
        shown = whole[..., 3] > 250
        off = cv2.absdiff(np.asarray(first), whole).max(axis=2)
        # A plain back layer is like the whole design too, except where something lies on it.
        covered = cv2.absdiff(np.asarray(layers[0]), whole).max(axis=2) * shown
        objects = covered > 2 * _REDRAWN
        has_ground = layers is not rest or shown.mean() > 0.9  # else the first file is needed as one
        if (
            has_ground
            and objects.any()
            and off[shown].mean() < _REDRAWN
            and off[objects].mean() < covered[objects].mean() / 3
        ):
            return True
    return False


def _thumbnail(rgba: Pixels) -> Image.Image:
    return Image.fromarray(cv2.resize(rgba, (256, 256), interpolation=cv2.INTER_NEAREST))
