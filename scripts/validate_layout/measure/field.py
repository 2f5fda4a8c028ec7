"""Edge orientation without style: what is left of a picture when colour and contrast are taken away."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.common.boxes import Box

# Slopes below this, in grey levels a pixel, are compression noise. White-on-white corners are just above.
NOISE_SLOPE = 0.5
# An edge is weighed against the contrast within this many pixels.
CONTRAST_REACH = 6.0
REMAP_LIMIT = 32000  # OpenCV remaps no wider an array
OPPONENTS = np.array([[0.30, 0.59, 0.11], [0.5, -0.5, 0.0], [0.25, 0.25, -0.5]], np.float32)


def ramp(value: Any, zero: float, one: float) -> Any:
    """0 at `zero` and beyond, 1 at `one` and beyond, linear between; for a number or an array.

    It is a threshold with a soft edge, so that a small change in a picture makes a small change in its score.
    """
    return np.clip((value - zero) / (one - zero), 0, 1)


def cut_out(image: Floats, box: Box) -> Floats:
    left, top, right, bottom = np.rint(np.multiply(box, image.shape[1::-1] * 2)).astype(int)
    return image[top : max(bottom, top + 1), left : max(right, left + 1)]


def out_of(frame: Box, box: Box) -> Box:
    """A box in fractions of what `frame` cuts out, in fractions of the whole."""
    left, top, right, bottom = (
        np.multiply(box, [frame[2] - frame[0], frame[3] - frame[1]] * 2) + frame[:2] * 2
    ).tolist()
    return left, top, right, bottom


def blur(image: Floats, sigma: float) -> Floats:
    return cv2.GaussianBlur(image, (0, 0), sigma, borderType=cv2.BORDER_REFLECT)


def grown(mask: Mask, by: int) -> Mask:
    """A negative number shrinks it."""
    square = np.ones((2 * abs(by) + 1,) * 2, np.uint8)
    return (cv2.dilate if by > 0 else cv2.erode)(mask.astype(np.uint8), square) > 0


def resized(image: Floats, size: tuple[int, int]) -> Floats:
    shrinking = size[0] * size[1] <= image.shape[0] * image.shape[1]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


def halved(image: Floats) -> Floats:
    """By exactly two, which OpenCV does several times faster than any ratio near it."""
    height, width = image.shape[0] // 2, image.shape[1] // 2
    return cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def size_with_area(width: float, height: float, side: float) -> tuple[int, int]:
    """The size of this shape that has the area of a square with that side; it can be halved twice."""
    factor = side / (width * height) ** 0.5
    return max(8, 4 * round(width * factor / 4)), max(8, 4 * round(height * factor / 4))


def exposure_gain(picture: Pixels) -> float:
    # A dark picture is lifted only so far: beyond that its noise would pass for edges.
    return 230 / max(float(np.percentile(picture[::4, ::4] @ OPPONENTS[0], 98)), 90.0)


def tones(picture: Pixels) -> Floats:
    """Lightness and two colour opponents, with the exposure taken out."""
    return cv2.transform(picture.astype(np.float32), OPPONENTS * exposure_gain(picture))


def surfaces(tone: Floats) -> Floats:
    """The tones without fine pattern: a median takes out grout, slats and window bars, and keeps walls."""
    height, width = tone.shape[:2]
    return resized(cv2.medianBlur(halved(tone), 5), (width, height))


def orientation_field(tone: Floats) -> Floats:
    """Per pixel (cos 2a, sin 2a) of the edge normal, up to length 1 on a clean edge.

    The doubled angle makes light-on-dark equal dark-on-light.
    """
    smooth = blur(tone, 0.9)
    dx = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, scale=1 / 8)
    dy = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, scale=1 / 8)
    over_channels = np.ones((1, 3), np.float32)
    xx, yy, xy = (blur(cv2.transform(p, over_channels), 1.0) for p in (dx * dx, dy * dy, dx * dy))
    energy = xx + yy
    height, width = energy.shape
    slope = resized(np.sqrt(energy), (max(1, width // 4), max(1, height // 4)))
    nearby = resized(blur(slope, CONTRAST_REACH / 4), (width, height))
    total = energy + nearby * nearby + np.float32(NOISE_SLOPE**2)
    return cv2.merge([(xx - yy) / total, 2 * xy / total])


def sample(image: Floats, points: Floats) -> Floats:
    """The image at an (n, m, 2) array of pixel positions; zero outside."""
    if points.size == 0:
        return np.zeros(points.shape[:2] + image.shape[2:], image.dtype)
    return cv2.remap(image, np.ascontiguousarray(points, np.float32), None, cv2.INTER_LINEAR)


def sample_planes(
    planes: Sequence[Floats], points: Floats, border: int = cv2.BORDER_CONSTANT
) -> list[Floats]:
    """The same, channel by channel: for many points, OpenCV and NumPy are both much faster that way."""
    if points.size == 0:
        return [np.zeros(points.shape[:2], np.float32)] * len(planes)
    if points.shape[1] <= REMAP_LIMIT:
        return [cv2.remap(plane, points, None, cv2.INTER_LINEAR, borderMode=border) for plane in planes]
    halves = (sample_planes(planes, half, border) for half in np.array_split(points, 2, axis=1))
    return [np.hstack(parts) for parts in zip(*halves, strict=True)]


def doubled(normals: Floats) -> Floats:
    """Unit normals in the field's own terms."""
    x, y = normals[..., 0], normals[..., 1]
    return np.stack([x * x - y * y, 2 * x * y], axis=-1)
