"""Lays the masked part of an image model's reply into the render."""

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageFilter

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.errors import InputError
from validate_layout.measure.align.transform import in_fractions, pulled_back
from validate_layout.model.measurement import Matrix

SEAM = 0.003  # of the picture's width
LEAST_COVERED = 0.9  # of the mask; editors crop a little to reach one of their preset shapes
MOST_TINT = 12  # levels; an editor redraws all, and shifts its colours by a few
MATCHING_SIDE = 1024
LEAST_MATCHES = 15  # any three fit an affine map, and a few more agree by chance
_GREY = 128


def photo_in_frame(photo: Pixels, alignment: Matrix, size: tuple[int, int]) -> Pixels:
    """Framed as the render is, so that a position and a shape mean the same in both. The rest is grey."""
    pixels, covered = pulled_back(_reduced(photo, size), np.linalg.pinv(np.array(alignment)), size)
    pixels[~covered] = _GREY
    return pixels


def aligned(reply: Pixels, render: Pixels, mask: Image.Image) -> Pixels:
    """In the render's frame and colours. An editor draws all anew, often a little cropped or stretched."""
    pixels, covered = pulled_back(_reduced(reply, mask.size), way_to(reply, render, mask), mask.size)
    painted = np.asarray(mask) > 0
    if covered[painted].mean() < LEAST_COVERED:
        raise InputError("the editor cropped away the place to mend")
    sample = np.s_[::4, ::4]
    rest = (covered & ~painted)[sample]
    apart = render[sample][rest].astype(np.int16) - pixels[sample][rest]
    tint = np.median(apart, axis=0).clip(-MOST_TINT, MOST_TINT) if rest.any() else np.zeros(3)
    return (pixels + tint.round().astype(np.int16)).clip(0, 255).astype(np.uint8)


def way_to(reply: Pixels, render: Pixels, mask: Image.Image) -> Floats:
    """From fractions of the render to those of the reply. Raises InputError where there is none.

    Outside the mask both show the same details, which place it better than a room's long lines do.
    """
    ours, theirs, sift = _edges(render), _edges(reply), cv2.SIFT.create(2000, contrastThreshold=0.01)
    points, traits = sift.detectAndCompute(ours, 255 - np.asarray(mask.resize(ours.shape[::-1])))
    others, other_traits = sift.detectAndCompute(theirs, None)
    if min(len(points), len(others)) >= LEAST_MATCHES:
        nearest = cv2.BFMatcher().knnMatch(traits, other_traits, 2)
        clear = [best for best, second in nearest if best.distance < 0.75 * second.distance]  # Lowe's test
        ends = np.array([(points[one.queryIdx].pt, others[one.trainIdx].pt) for one in clear], np.float32)
        if len(ends) >= LEAST_MATCHES:
            affine, agree = cv2.estimateAffine2D(ends[:, 0].copy(), ends[:, 1].copy())
            if affine is not None and agree.sum() >= LEAST_MATCHES and np.linalg.det(affine[:, :2]) > 0.25:
                return in_fractions(np.vstack([affine, (0, 0, 1)]), ours.shape[::-1], theirs.shape[::-1])
    raise InputError("the editor's reply does not line up with the render; another --seed pays for another")


def blended(render: Pixels, reply: Pixels, mask: Image.Image) -> Pixels:
    """Outside the mask, every pixel is the render's."""
    whole = Image.fromarray(render)
    # The blur is halved at the mask's edge. Doubling what lies above that makes it fade in from there.
    alpha = mask.filter(ImageFilter.BoxBlur(SEAM * whole.width)).point(lambda value: 2 * value - 255)
    alpha = ImageChops.darker(alpha, mask)
    whole.paste(Image.fromarray(reply).resize(whole.size, Image.Resampling.LANCZOS), mask=alpha)
    return np.asarray(whole)


def _edges(picture: Pixels) -> Pixels:
    """Which a change of colour leaves alone."""
    size = np.multiply(picture.shape[1::-1], MATCHING_SIDE / max(picture.shape)).round().clip(1).astype(int)
    grey = np.asarray(Image.fromarray(picture).convert("L").resize(tuple(size)), np.float32)
    return cv2.convertScaleAbs(np.hypot(*np.gradient(grey)), alpha=8)


def _reduced(picture: Pixels, size: tuple[int, int]) -> Pixels:
    """Warping takes no averages, so a much larger picture is reduced first."""
    image = Image.fromarray(picture)
    image.thumbnail((round(1.5 * max(size)),) * 2)
    return np.asarray(image)
