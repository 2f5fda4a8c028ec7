"""A render's masked places painted anew by a fill model on fal.ai, paid for once."""

import hashlib
import io

import numpy as np
from PIL import Image, ImageFilter

from validate_layout.common import files
from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account, FalError, cache, models
from validate_layout.common.pictures import encode_png, read_photo
from validate_layout.common.sources import source_of
from validate_layout.fix.places import white_on_black

SEAM = 0.003  # of the picture's width
SAME_SHAPE = 0.05  # models round each side to a multiple of 16 or 32


def inpainted(account: Account, picture: Pixels, mask: Mask, prompt: str, seed: int) -> Pixels:
    """At the picture's size. Only what is under the mask comes from the model."""
    jpeg = models.reduced_copy(picture, models.FILL_LONG_SIDE)
    sent_size = Image.open(io.BytesIO(jpeg)).size
    editable = Image.fromarray(white_on_black(mask))
    png = encode_png(np.asarray(editable.resize(sent_size, Image.Resampling.NEAREST)))
    content = (hashlib.sha256(np.ascontiguousarray(array).data).hexdigest() for array in (picture, mask))
    entry = cache.entry("fill", models.FILL_ENDPOINT, *content, prompt, str(seed), suffix=".png")

    def checked_reply() -> bytes:
        if account.offline:
            raise FalError("this inpainting is not in the cache, and --offline sends nothing")
        data = models.fill(account, jpeg, png, prompt, seed)
        _decoded(data, sent_size)
        return data

    cache.fetch_once(entry, checked_reply)
    whole = Image.fromarray(picture)
    painted = Image.fromarray(_decoded(files.read_bytes(entry), sent_size))
    # The blur is halved at the mask's edge. Doubling what lies above that makes it fade in from there.
    alpha = editable.filter(ImageFilter.BoxBlur(SEAM * whole.width)).point(lambda value: 2 * value - 255)
    alpha = Image.fromarray(np.asarray(alpha) * mask)
    whole.paste(painted.resize(whole.size, Image.Resampling.LANCZOS), mask=alpha)
    return np.asarray(whole)


def _decoded(data: bytes, sent_size: tuple[int, int]) -> Pixels:
    try:
        pixels = read_photo(source_of(data, "fal.ai's reply")).pixels
    except InputError as error:
        raise FalError(str(error)) from None
    if int(pixels.max()) - int(pixels.min()) < 3:
        raise FalError("fal.ai's reply is blank, as when its safety filter holds a picture back")
    if abs(pixels.shape[1] / pixels.shape[0] * sent_size[1] / sent_size[0] - 1) > SAME_SHAPE:
        raise FalError("fal.ai's reply has another shape than the picture that was sent")
    return pixels
