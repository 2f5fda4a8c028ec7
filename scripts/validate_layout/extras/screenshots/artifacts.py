"""The pictures of a pair, with the names and colours that visual-parity-diff.mjs gives them."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.png import row_spans, write_png, write_png_strips
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import cut, packed
from validate_layout.extras.screenshots.metrics import MISMATCH_STEP, Maps
from validate_layout.extras.screenshots.regions import Region

Drawing = Callable[[Path], None]

ENDINGS = {  # of each picture's file name, by its key in a result's `artifacts`
    "sideBySide": "side-by-side",
    "currentGray": "current-gray",
    "candidateGray": "candidate-gray",
    "absDiff": "absdiff",
    "pixelmatch": "pixelmatch",
    "currentEdges": "current-edges",
    "candidateEdges": "candidate-edges",
    "edgeDiff": "edge-diff",
}
_CROP_MARGIN = 16
_CROP_SIDE = 480  # a small region is enlarged to about this
_LONGEST_CROP = 1000  # a large one is reduced to this
_NEARBY = 3  # a move is shown in one view if that takes at most this many times the room of its content
_GUTTER = np.array((255, 0, 255), np.uint8)  # a colour that few pages have
_LEVELS = np.arange(256)


def _palette(*channels: Pixels) -> Pixels:
    return np.stack(channels, axis=-1).clip(0, 255).astype(np.uint8)[:, None]


_HEAT = _palette(4 * _LEVELS, 160 - 4 * _LEVELS, 255 - 4 * _LEVELS)
_EDGE_HEAT = _palette(4 * _LEVELS, 180 - 3 * _LEVELS, 255 - 4 * _LEVELS)
_PALE = (255 + 0.1 * (_LEVELS - 255)).astype(np.uint8)


def write_side_by_side(current: Pixels, candidate: Pixels, path: Path) -> None:
    """Below the shorter of the two, the picture is transparent."""
    taller = max(current, candidate, key=len)
    opaque = (
        len(current) == len(candidate) and min(packed(current).min(), packed(candidate).min()) >= 0xFF000000
    )

    def strip(rows: slice) -> Pixels:
        top, bottom, _ = rows.indices(len(taller))
        both = np.hstack([cut(side, Box(0, top, side.shape[1], bottom)) for side in (current, candidate)])
        return cv2.cvtColor(both, cv2.COLOR_RGBA2RGB) if opaque else both

    write_png_strips(path, map(strip, row_spans(taller)), len(taller))


def map_drawings(maps: Maps) -> dict[str, Drawing]:
    """What writes each picture, by its key in a result's `artifacts`."""
    gray = maps.gray[0]

    def in_strips(strip: Callable[[slice], Pixels]) -> Drawing:
        return lambda path: write_png_strips(path, map(strip, row_spans(gray)), len(gray))

    def mismatches(rows: slice) -> Pixels:
        differs = (cv2.absdiff(*maps.gray[:, rows]) >= MISMATCH_STEP) * np.uint8(255)
        pale = cv2.LUT(gray[rows], _PALE)
        cut = pale & ~differs
        return cv2.merge([pale | differs, cut, cut])

    def heat(change: Pixels, palette: Pixels) -> Drawing:
        return in_strips(lambda rows: cv2.applyColorMap(change[rows], palette))

    return {
        "currentGray": partial(write_png, pixels=gray),
        "candidateGray": partial(write_png, pixels=maps.gray[1]),
        "absDiff": heat(maps.gray_change, _HEAT),
        "pixelmatch": in_strips(mismatches),
        "currentEdges": partial(write_png, pixels=maps.edges[0]),
        "candidateEdges": partial(write_png, pixels=maps.edges[1]),
        "edgeDiff": heat(maps.edge_change, _EDGE_HEAT),
    }


def region_views(region: Region, frame: Box, least_width: int = 0) -> tuple[Box, Box]:
    """What to show of the reference and of the candidate, in one size: the region and a little around it.

    `frame` holds both pictures.
    """
    old, new = region.places
    if region.kind == "moved":
        start = Box(0, 0, _CROP_SIDE * 2, _CROP_SIDE // 2)  # the move shows best where it starts
        old, new = (box.within(start.moved(box.x0, box.y0)) for box in (old, new))
        if old.joined(new).area <= _NEARBY * old.grown(_CROP_MARGIN).area:
            old = new = old.joined(new)
    width = min(max(old.width, new.width, least_width) + 2 * _CROP_MARGIN, frame.width)
    height = min(max(old.height, new.height) + 2 * _CROP_MARGIN, frame.height)

    def view(box: Box) -> Box:
        x = min(max((box.x0 + box.x1 - width) // 2, 0), frame.width - width)
        y = min(max((box.y0 + box.y1 - height) // 2, 0), frame.height - height)
        return Box(x, y, x + width, y + height)

    return view(old), view(new)


def enlarged_crop(current: Pixels, candidate: Pixels, region: Region) -> Pixels:
    """The reference on the left or on top, the candidate beside or below it."""
    old_view, new_view = region_views(region, Box.frame(current).joined(Box.frame(candidate)))
    longest = max(new_view.width, new_view.height)
    scale = max(1, _CROP_SIDE // longest) / math.ceil(longest / _LONGEST_CROP)  # whole factors stay sharp
    size = (max(1, round(new_view.width * scale)), max(1, round(new_view.height * scale)))
    method = cv2.INTER_NEAREST if scale >= 1 else cv2.INTER_AREA
    first, second = (
        over_checks(cv2.resize(part, size, interpolation=method))
        for part in (cut(current, old_view), cut(candidate, new_view))
    )
    axis = 0 if new_view.width > 1.5 * new_view.height else 1
    gutter = np.broadcast_to(_GUTTER, (4, size[0], 3) if axis == 0 else (size[1], 4, 3))
    return np.concatenate([first, gutter, second], axis=axis)


def over_checks(rgba: Pixels) -> Pixels:
    """RGB. Mid-grey checks show through where it is transparent, under white and black alike."""
    rgb = cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)
    rows, columns = (np.arange(side) // 8 % 2 for side in rgba.shape[:2])
    for span in row_spans(rgba):
        if rgba[span, :, 3].min() < 255:
            checks = np.where(rows[span, None] == columns, 120, 160)[..., None]
            alpha = rgba[span, :, 3:] / np.float32(255)
            rgb[span] = rgb[span] * alpha + checks * (1 - alpha) + 0.5
    return rgb
