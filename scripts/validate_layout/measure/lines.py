"""The straight lines of a picture."""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.field import resized

SHORTEST_PIECE = 10.0
SHORTEST_LINE = 18.0
# Pieces are one line when they lie this close to it and leave no wider gap.
SIDEWAYS = 2.0
GAP = 10.0


def find_lines(tone: Floats) -> Floats:
    """Segments as an (n, 2, 2) array of end points in pixels, longest first."""
    height, width = tone.shape[:2]
    pieces = [_detect(tone[..., 0], 0.8)]
    # Two walls can differ in colour alone.
    half = resized(tone, (width // 2, height // 2))
    pieces += [_detect(128 + half[..., channel], 1.0) * 2 + 0.5 for channel in (1, 2)]
    lines = _join(_longest_first(np.concatenate(pieces), SHORTEST_PIECE))
    return _longest_first(lines[~_on_border(lines, tone.shape)], SHORTEST_LINE)


def _detect(plane: Floats, scale: float) -> Floats:
    detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, scale, 0.7, 0.6 if scale < 1 else 1.2)
    found = detector.detect(np.clip(plane + 0.5, 0, 255).astype(np.uint8))[0]
    return np.zeros((0, 2, 2), np.float32) if found is None else found.reshape(-1, 2, 2)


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
    along, length = directions(pieces), lengths(pieces)
    spans = []
    taken: set[int] = set()
    for index, others in enumerate(_in_line(pieces)):
        if index in taken:
            continue
        low, high = 0.0, float(length[index])
        while near := [o for o in others if o[0] not in taken and o[1] < high + GAP and o[2] > low - GAP]:
            taken.update(o[0] for o in near)
            low, high = min(low, *(o[1] for o in near)), max(high, *(o[2] for o in near))
        spans.append((index, low, high))
    table = np.array(spans, np.float32).reshape(-1, 3)
    kept = table[:, 0].astype(int)
    return pieces[kept, :1] + table[:, 1:, None] * along[kept, None]


def _in_line(pieces: Floats) -> list[list[tuple[int, float, float]]]:
    """For each piece, the shorter ones on its line, with where along it they start and end."""
    along, across = directions(pieces), normals(pieces)
    offsets = across @ pieces.mean(axis=1).T
    offsets -= offsets.diagonal()[:, None].copy()
    one, other = np.divmod(np.flatnonzero(np.abs(offsets) < SIDEWAYS), max(len(pieces), 1))
    alike = (other > one) & (np.abs((along[one] * along[other]).sum(axis=1)) > 0.995)
    one, other = one[alike], other[alike]
    ends = pieces[other] - pieces[one, :1]
    close = np.abs((ends * across[one, None]).sum(axis=2)).max(axis=1, initial=0) < SIDEWAYS
    spans = np.sort((ends * along[one, None]).sum(axis=2), axis=1)[close]
    found: list[list[tuple[int, float, float]]] = [[] for _ in pieces]
    for first, second, (start, end) in zip(
        one[close].tolist(), other[close].tolist(), spans.tolist(), strict=True
    ):
        found[first].append((second, start, end))
    return found
