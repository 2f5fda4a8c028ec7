"""A coarse search over zoom and shift, by correlating orientation fields."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.field import blur, halved, resized, size_with_area

SEARCH_SIDE = 72
ZOOMS = 1.06 ** np.array(sorted(range(-8, 9), key=abs))
# No placement beats one that correlates this well in the same frame, so the search ends there.
PLAIN_MATCH = 0.5
# Shifts that leave less than this share of the smaller picture in common are not tried.
LEAST_OVERLAP = 0.6


@dataclass(frozen=True)
class Guess:
    homography: Floats  # in fractions
    correlation: float


def coarse_guesses(reference: Floats, render: Floats) -> tuple[list[Guess], list[Guess]]:
    """The best placement at each zoom, best first: for the render as it is, and for its mirror image."""
    reference, render = halved(reference), halved(render)
    size = size_with_area(render.shape[1], render.shape[0], SEARCH_SIDE)
    target = _distinct(resized(render, size))
    flipped = target[:, ::-1] * np.array([1, -1], np.float32)
    source = resized(reference, size_with_area(reference.shape[1], reference.shape[0], 2 * SEARCH_SIDE))
    shapes: list[tuple[float, float]] = [size]
    stretch = (reference.shape[1] * render.shape[0] / (reference.shape[0] * render.shape[1])) ** 0.5
    if abs(np.log(stretch)) > 0.02:
        shapes.append((size[0] * stretch, size[1] / stretch))
    widest = np.max(shapes, axis=0) * ZOOMS.max()
    # Wrapped-round shifts only collide where the overlap is too small to count.
    padded = tuple(
        cv2.getOptimalDFTSize(int(max(w, s) + 0.45 * s) + 2) for w, s in zip(widest, size, strict=True)
    )
    targets = [(_spectrum(field, padded), _summed_energy(field)) for field in (target, flipped)]
    found: tuple[list[Guess], list[Guess]] = ([], [])
    for (width, height), zoom in product(shapes, ZOOMS):
        placed = _distinct(resized(source, (round(width * zoom), round(height * zoom))))
        for guesses, guess in zip(found, _best_shifts(placed, targets, size, padded), strict=True):
            guesses.append(guess)
        if found[0][0].correlation > PLAIN_MATCH and np.allclose(found[0][0].homography, np.eye(3)):
            break
    for guesses in found:
        guesses.sort(key=lambda guess: -guess.correlation)
    return found


def _distinct(field: Floats) -> Floats:
    """Without its local mean: all rooms have upright edges, and that must not count as a match."""
    return blur(field, 0.6) - blur(field, 4.0)


def _spectrum(field: Floats, padded: tuple[int, ...]) -> Floats:
    canvas = np.zeros((padded[1], padded[0], 2), np.float32)
    canvas[: field.shape[0], : field.shape[1]] = field
    return cv2.dft(canvas)


def _summed_energy(field: Floats) -> Floats:
    return cv2.integral(field[..., 0] ** 2 + field[..., 1] ** 2)


def _best_shifts(
    placed: Floats, targets: list[tuple[Floats, Floats]], size: tuple[int, int], padded: tuple[int, ...]
) -> list[Guess]:
    height, width = placed.shape[:2]
    xs, ys = _shifts(width, size[0]), _shifts(height, size[1])
    left, right = np.maximum(xs, 0), np.minimum(xs + width, size[0])
    top, bottom = np.maximum(ys, 0), np.minimum(ys + height, size[1])
    common = np.outer(bottom - top, right - left)
    own = _box_sums(_summed_energy(placed), left - xs, right - xs, top - ys, bottom - ys)
    # A small overlap correlates by chance more easily.
    weight = (common * common / (width * height * size[0] * size[1])) ** 0.25
    spectrum = _spectrum(placed, padded)
    guesses = []
    for target_spectrum, target_energy in targets:
        spectra = cv2.mulSpectrums(target_spectrum, spectrum, 0, conjB=True)
        shared = cv2.idft(spectra, flags=cv2.DFT_SCALE)[..., 0][ys % padded[1]][:, xs % padded[0]]
        score = weight * shared / np.sqrt(own * _box_sums(target_energy, left, right, top, bottom) + 1e-3)
        row, column = np.unravel_index(np.argmax(score), score.shape)
        scale = np.diag([1 / size[0], 1 / size[1], 1])
        homography = scale @ np.array([[width, 0, xs[column]], [0, height, ys[row]], [0, 0, 1]])
        guesses.append(Guess(homography, float(score[row, column])))
    return guesses


def _shifts(length: int, within: int) -> Floats:
    slack = int((1 - LEAST_OVERLAP**0.5) * min(length, within))
    return np.arange(min(0, within - length) - slack, max(0, within - length) + slack + 1)


def _box_sums(summed: Floats, left: Floats, right: Floats, top: Floats, bottom: Floats) -> Floats:
    rows = summed[bottom] - summed[top]
    return np.maximum(rows[:, right] - rows[:, left], 0)
