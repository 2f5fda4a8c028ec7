"""Tells the maps that steer an image model, which tools often save beside the render."""

from typing import Literal

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.measure.field import cut_out, grown, halved
from validate_layout.measure.study import Study

COLOURLESS, GARISH = 12, 100  # levels between a pixel's channels
PURE, INK = 10, 24  # grey levels from pure black or white
# Shares of the picture. Real maps lie on one side of each, and real rooms well on the other.
MOST_TEXTURE, UNIT_LENGTH, FLAT_COLOURS = 0.04, 0.85, 0.85
WALL_LABEL = (120, 120, 120)  # in ADE20K's palette, whose colours for an empty room are all dull
NEARER_FLOOR = 0.15  # of a depth map's range, between its foot and its middle


def is_control_map(reference: Study, render: Study) -> bool:
    """A reference that is itself a drawing may have a render of its own kind."""
    kind = _kind(render)
    return kind is not None and kind != _kind(reference)


def _kind(picture: Study) -> Literal["lines", "depth", "normals", "segments"] | None:
    pixels = cut_out(picture.shown, picture.content)
    colours = pixels[::8, ::8].reshape(-1, 3).astype(int)
    tint = np.percentile(np.ptp(colours, axis=1), 95)
    grey = cv2.cvtColor(picture.picture, cv2.COLOR_RGB2GRAY)
    if tint <= COLOURLESS:
        if _is_lines(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)):
            return "lines"
        return "depth" if _is_smooth(grey) and _has_a_nearer_floor(grey) else None
    if tint > GARISH and (abs(np.linalg.norm(colours / 127.5 - 1, axis=1) - 1) < 0.12).mean() > UNIT_LENGTH:
        return "normals"
    if _has_label_colours(colours) and _is_flat_colours(colours, grey):
        return "segments"
    if tint > GARISH and _is_smooth(grey):
        from validate_layout.measure.depth.colours import from_colours

        return "depth" if from_colours(np.ascontiguousarray(pixels[::8, ::8])) else None
    return None


def _is_lines(grey: Pixels) -> bool:
    """Mostly pure black or pure white, and what is not is thin."""
    ink = min(grey, 255 - grey, key=np.mean)
    strokes = ink > INK
    # Shadows and highlights fade out, where a map's ground is pure right up to its lines.
    is_pure = (ink[~grown(strokes, 2)] <= PURE).sum() > 0.9 * (~grown(strokes, 2)).sum()
    return bool(is_pure and strokes.mean() < 0.6 and grown(strokes, -8).sum() < 0.3 * strokes.sum())


def _is_smooth(grey: Pixels) -> bool:
    """Surfaces and the steps between them outlast a median, and texture does not."""
    small = halved(grey)
    least = 1 + 0.02 * np.ptp(np.percentile(small[::2, ::2], (2, 98)))
    return bool((cv2.absdiff(small, cv2.medianBlur(small, 5)) > least).mean() < MOST_TEXTURE)


def _has_a_nearer_floor(grey: Pixels) -> bool:
    """A clay model is grey and smooth too, but its floor is one shade."""
    bands = [np.median(band) for band in np.array_split(grey, 8)]
    return bool(abs(bands[-1] - bands[4]) > NEARER_FLOOR * np.ptp(np.percentile(grey, (2, 98))))


def _has_label_colours(colours: Pixels) -> bool:
    """They are chosen to differ, where a room drawn in flat colours has those of paint."""
    is_garish, is_wall = np.ptp(colours, axis=1) > GARISH, abs(colours - WALL_LABEL).max(axis=1) <= 2
    return bool(is_garish.mean() > 0.005 or is_wall.mean() > 0.1)


def _is_flat_colours(colours: Pixels, grey: Pixels) -> bool:
    _, counts = np.unique(colours // 4 @ [64 * 64, 64, 1], return_counts=True)
    if np.sort(counts)[-32:].sum() < FLAT_COLOURS * len(colours):
        return False
    return bool((cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) <= 1).mean() > 0.7)
