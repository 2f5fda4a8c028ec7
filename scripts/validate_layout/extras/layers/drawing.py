"""The matched layers, and the curve of the scores over edits."""

from collections.abc import Mapping, Sequence
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from validate_layout.common.arrays import Pixels
from validate_layout.extras.layers.layer import Layer
from validate_layout.extras.layers.matching import Level

_CELL, _GAP, _LINE, _MARGIN = 170, 10, 19, 84
_COLUMNS = 8
_INK, _GRID = (20, 20, 20), (215, 215, 215)
_CURVES = {
    "rgb_l1": ("RGB L1 (lower is better)", (213, 94, 0)),
    "alpha_iou": ("Alpha IoU (higher is better)", (0, 114, 178)),
}
_PANEL = (440, 320)


def matched_layers(levels: Sequence[Level]) -> Pixels:
    """Each predicted layer above its true one, back to front: without edits, and after the last."""
    font, thumbnail = ImageFont.load_default(14), cache(_thumbnail)
    bands = [
        (
            f"After {edits} edit{'s' * (edits != 1)}" + " (continued)" * bool(start),
            levels[edits].matches[start : start + _COLUMNS],
        )
        for edits in sorted({0, len(levels) - 1})
        for start in range(0, len(levels[edits].matches), _COLUMNS)
    ]
    row = thumbnail(levels[0].matches[0][0]).height + _LINE + 4
    band = 2 * row + 3 * _LINE + _GAP
    columns = max(len(matches) for _, matches in bands)
    sheet = Image.new("RGB", (_MARGIN + columns * (_CELL + _GAP), band * len(bands)), "white")
    pen = ImageDraw.Draw(sheet)
    for index, (title, matches) in enumerate(bands):
        pen.text((_GAP, index * band + _GAP), title, _INK, ImageFont.load_default(17))
        top = index * band + 2 * _LINE
        for side, name in enumerate(("predicted", "truth")):
            pen.text((_GAP, top + side * row), name, _INK, font)
        for column, (*pair, alike) in enumerate(matches):
            left = _MARGIN + column * (_CELL + _GAP)
            for side, layer in enumerate(pair):
                sheet.paste(thumbnail(layer), (left, top + side * row))
                pen.text((left, top + (side + 1) * row - _LINE - 2), _caption(layer), _INK, font)
            pen.text((left, top + 2 * row), f"L1 {alike.rgb_l1:.3f}   IoU {alike.alpha_iou:.3f}", _INK, font)
    return np.asarray(sheet)


def curve(rows: Sequence[Mapping[str, float]]) -> Pixels:
    """Row k holds `rgb_l1` and `alpha_iou` with k edits allowed."""
    width, height = _PANEL
    sheet = Image.new("RGB", (2 * width, height), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for panel, (name, (title, colour)) in enumerate(_CURVES.items()):
        left, right, top, bottom = panel * width + 56, (panel + 1) * width - 24, 56, height - 52
        values = [row[name] for row in rows]
        ceiling = (
            1
            if name == "alpha_iou"
            else next(each for each in (0.04, 0.1, 0.2, 0.4, 1) if max(values) <= each)
        )
        pen.text((left, 10), title, colour, ImageFont.load_default(17))
        pen.text(((left + right) / 2, height - 10), "edits allowed", _INK, font, "mb")
        for quarter in range(5):
            y = bottom - (bottom - top) * quarter / 4
            pen.line((left, y, right, y), _GRID)
            pen.text((left - 8, y), f"{ceiling * quarter / 4:.3g}", _INK, font, "rm")
        step = (right - left) / len(values)
        points = [
            (left + step * (k + 0.5), bottom - (bottom - top) * value / ceiling)
            for k, value in enumerate(values)
        ]
        pen.line(points, colour, 2)
        for edits, (x, y) in enumerate(points):
            pen.ellipse((x - 4, y - 4, x + 4, y + 4), colour)
            if edits % -(-len(values) // 8) == 0:
                pen.text((x, bottom + 8), str(edits), _INK, font, "mt")
                pen.text((x, y - 9), f"{values[edits]:.3f}", _INK, font, "mb")
    return np.asarray(sheet)


def _thumbnail(layer: Layer) -> Image.Image:
    height, width = layer.alpha.shape
    size = tuple(max(1, side * _CELL // max(width, height)) for side in (width, height))
    small = cv2.resize(cv2.cvtColor(layer.rgba, cv2.COLOR_RGBA2mRGBA), size, interpolation=cv2.INTER_AREA)
    checks = np.where((np.indices(small.shape[:2]) // 8).sum(axis=0) % 2, 175, 205)[..., None]
    return Image.fromarray((small[..., :3] + checks * (1 - small[..., 3:] / 255)).astype(np.uint8))


def _caption(layer: Layer) -> str:
    """Long names mostly differ at their ends."""
    text = " + ".join(
        name.rpartition(".")[0][-(22 if len(layer.names) == 1 else 8) :] for name in layer.names
    )
    return text if len(text) <= 22 else f"{text[:19]}..."
