"""The straight lines of a picture."""

import cv2
import numpy as np

from validate_layout.rooms.align.field import blur
from validate_layout.shared.arrays import Floats

SHORTEST_PIECE = 10.0
SHORTEST_LINE = 18.0
# Pieces are one line when they lie this close to it and leave no wider gap.
SIDEWAYS = 2.0
GAP = 10.0


def find_lines(tone: Floats) -> Floats:
    """Segments as an (n, 2, 2) array of end points in pixels, longest first."""
    light = tone[..., 0]
    detail = light - blur(light, 4.0)
    # Faint detail is raised and strong detail held back, so that 8 bits keep a white-on-white corner.
    evened = 128 + 0.35 * (light - 128) + 70 * detail / (blur(np.abs(detail), 5.0) * 2 + 7)
    detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, 0.8, 0.7, 1.6)
    found = detector.detect(np.clip(evened, 0, 255).astype(np.uint8))[0]
    if found is None:
        return np.zeros((0, 2, 2), np.float32)
    pieces = found.reshape(-1, 2, 2)
    lines = _join(_longest_first(pieces, SHORTEST_PIECE))
    return _longest_first(lines[~_on_border(lines, light.shape)], SHORTEST_LINE)


def lengths(lines: Floats) -> Floats:
    return np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1)


def directions(lines: Floats) -> Floats:
    return (lines[:, 1] - lines[:, 0]) / np.maximum(lengths(lines), 1e-6)[:, None]


def normals(lines: Floats) -> Floats:
    return directions(lines)[:, ::-1] * np.array([-1, 1], np.float32)


def points_along(lines: Floats, step: float) -> tuple[Floats, Floats]:
    """Evenly spaced points on all lines, and for each point the index of its line."""
    counts = np.maximum(1, np.round(lengths(lines) / step)).astype(int)
    owner = np.repeat(np.arange(len(lines)), counts)
    share = (np.arange(counts.sum()) - (np.cumsum(counts) - counts)[owner] + 0.5) / counts[owner]
    return lines[owner, 0] + share[:, None] * (lines[owner, 1] - lines[owner, 0]), owner


def _longest_first(lines: Floats, shortest: float) -> Floats:
    length = lengths(lines)
    order = np.argsort(-length, kind="stable")
    return lines[order[length[order] >= shortest]]


def _on_border(lines: Floats, shape: tuple[int, ...]) -> Floats:
    """A frame or a sliver of padding round the picture is no part of the room."""
    margin = 4
    far = np.array([shape[1], shape[0]]) - 1 - margin
    return ((lines < margin).all(axis=1) | (lines > far).all(axis=1)).any(axis=1)


def _join(pieces: Floats) -> Floats:
    """Each piece, longest first, takes in those that continue or double it."""
    along, across = directions(pieces), normals(pieces)
    ends = pieces.reshape(-1, 2).T
    count = len(pieces)
    aside = np.abs(across @ ends - (across * pieces[:, 0]).sum(axis=1)[:, None])
    in_line = (np.maximum(aside[:, 0::2], aside[:, 1::2]) < SIDEWAYS) & (np.abs(along @ along.T) > 0.995)
    free = np.ones(count, bool)
    joined = []
    for index in range(count):
        if not free[index]:
            continue
        free[index] = False
        others = np.flatnonzero(in_line[index] & free)
        if not len(others):
            joined.append(pieces[index])
            continue
        start = pieces[index, 0]
        spans = np.sort((pieces[others] - start) @ along[index], axis=1)
        low, high = 0.0, float((pieces[index, 1] - start) @ along[index])
        while (near := free[others] & (spans[:, 0] < high + GAP) & (spans[:, 1] > low - GAP)).any():
            free[others[near]] = False
            low, high = min(low, spans[near, 0].min()), max(high, spans[near, 1].max())
        joined.append(start + np.outer([low, high], along[index]))
    return np.array(joined, np.float32).reshape(-1, 2, 2)
