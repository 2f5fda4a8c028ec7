"""Lays the masked part of an image model's reply into the render."""

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.measure.align.transform import pulled_back
from validate_layout.model.measurement import Matrix

SEAM = 0.003  # of the picture's width
LEAST_COVERED = 0.9  # of the mask; editors crop a little to reach one of their preset shapes
MOST_TINT = 12  # levels; an editor redraws all, and shifts its colours by a few
_GREY = 128


def photo_in_frame(photo: Pixels, alignment: Matrix, size: tuple[int, int]) -> Pixels:
    """Framed as the render is, so that a position and a shape mean the same in both. The rest is grey."""
    pixels, covered = pulled_back(_reduced(photo, size), np.linalg.pinv(np.array(alignment)), size)
    pixels[~covered] = _GREY
    return pixels


def aligned(reply: Pixels, alignment: Matrix, render: Pixels, mask: Image.Image) -> Pixels:
    """In the render's frame and colours. `alignment` leads from the render to the reply."""
    pixels, covered = pulled_back(_reduced(reply, mask.size), np.array(alignment), mask.size)
    painted = np.asarray(mask) > 0
    if covered[painted].mean() < LEAST_COVERED:
        raise InputError("the editor cropped away the place to mend")
    sample = np.s_[::4, ::4]
    rest = (covered & ~painted)[sample]
    apart = render[sample][rest].astype(np.int16) - pixels[sample][rest]
    tint = np.median(apart, axis=0).clip(-MOST_TINT, MOST_TINT) if rest.any() else np.zeros(3)
    return (pixels + tint.round().astype(np.int16)).clip(0, 255).astype(np.uint8)


def blended(render: Pixels, reply: Pixels, mask: Image.Image) -> Pixels:
    """Outside the mask, every pixel is the render's."""
    whole = Image.fromarray(render)
    # The blur is halved at the mask's edge. Doubling what lies above that makes it fade in from there.
    alpha = mask.filter(ImageFilter.BoxBlur(SEAM * whole.width)).point(lambda value: 2 * value - 255)
    alpha = ImageChops.darker(alpha, mask)
    whole.paste(Image.fromarray(reply).resize(whole.size, Image.Resampling.LANCZOS), mask=alpha)
    return np.asarray(whole)


def _reduced(picture: Pixels, size: tuple[int, int]) -> Pixels:
    """Warping takes no averages, so a much larger picture is reduced first."""
    image = Image.fromarray(picture)
    image.thumbnail((round(1.5 * max(size)),) * 2)
    return np.asarray(image)
