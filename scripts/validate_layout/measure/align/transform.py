"""Homographies, in pixels and in fractions of a picture."""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.common.boxes import Box


def project(homography: Floats, points: Floats) -> Floats:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / np.maximum(mapped[..., 2:], 1e-6)


def to_pixels(size: tuple[int, int]) -> Floats:
    """From fractions of a picture to the positions of its pixels' centres."""
    return np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])


def from_box(box: Box) -> Floats:
    """From fractions of a box to fractions of the picture that it lies in."""
    left, top, right, bottom = box
    return np.array([[right - left, 0, left], [0, bottom - top, top], [0, 0, 1]])


def in_pixels(homography: Floats, source: tuple[int, int], target: tuple[int, int]) -> Floats:
    return to_pixels(target) @ homography @ np.linalg.inv(to_pixels(source))


def in_fractions(homography: Floats, source: tuple[int, int], target: tuple[int, int]) -> Floats:
    return np.linalg.inv(to_pixels(target)) @ homography @ to_pixels(source)


def pulled_back(image: Floats, homography: Floats, size: tuple[int, int]) -> tuple[Floats, Mask]:
    """The target image in the source's frame at this size, and where it has pixels there."""
    mapping = in_pixels(homography, size, (image.shape[1], image.shape[0]))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = cv2.warpPerspective(image, mapping, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    covered = cv2.warpPerspective(np.full(image.shape[:2], 255, np.uint8), mapping, size, flags=flags)
    return warped, covered > 127


def unit_grid(count: int = 21) -> Floats:
    steps = (np.arange(count) + 0.5) / count
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)


def visible_share(homography: Floats) -> float:
    mapped = project(homography, unit_grid(50))
    return float(((mapped >= 0) & (mapped <= 1)).all(axis=1).mean())
