"""A render's masked places painted anew by an image model on fal.ai, paid for once."""

import hashlib
import io
import json

import numpy as np
from PIL import Image

from validate_layout.common import files
from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account, FalError, cache, editors, models
from validate_layout.common.fal.editors import Editor
from validate_layout.common.pictures import encode_png, read_photo
from validate_layout.common.sources import source_of
from validate_layout.fix.blend import aligned, blended, photo_in_frame
from validate_layout.model.measurement import Matrix
from validate_layout.model.remedy import Remedy

SAME_SHAPE = 0.05  # fill models round each side to a multiple of 16 or 32
_REPLY = "fal.ai's reply"


def editor_for(remedy: Remedy, named: Editor | None) -> Editor:
    if named and remedy.needs_photo and not (named.takes == "several pictures" or _can_fill(named, remedy)):
        cause = "can't be shown the photo, and something of it must come back"
        raise InputError(f"{named.endpoint} {cause}; name one such as {editors.WITH_PHOTO}")
    return named or Editor(editors.WITH_PHOTO if remedy.needs_photo else editors.FILL)


def inpainted(
    account: Account,
    editor: Editor,
    remedy: Remedy,
    pictures: tuple[Pixels, Pixels],
    alignment: Matrix | None,
    seed: int,
) -> Pixels:
    """`pictures` are the photo and the render. Only what is under the mask comes from the model."""
    (photo, render), mask = pictures, remedy.mask
    assert mask and remedy.edit_prompt
    jpeg = models.reduced_copy(render, editors.LONG_SIDE)
    sent, size = [models.data_uri(jpeg)], Image.open(io.BytesIO(jpeg)).size
    if editor.takes == "a mask":
        assert remedy.prompt
        png = encode_png(np.asarray(mask.resize(size, Image.Resampling.NEAREST)))
        arguments = editor.arguments([*sent, models.data_uri(png, "png")], remedy.prompt, seed)
        return blended(render, _reply(account, editor, arguments, size), mask)
    if remedy.needs_photo:
        shown = photo_in_frame(photo, alignment, size) if alignment else photo
        sent.append(models.data_uri(models.reduced_copy(shown, editors.LONG_SIDE)))
    reply = _reply(account, editor, editor.arguments(sent, remedy.edit_prompt, seed))
    return blended(render, aligned(reply, render, mask), mask)


def _can_fill(editor: Editor, remedy: Remedy) -> bool:
    return editor.takes == "a mask" and remedy.prompt is not None


def _reply(
    account: Account, editor: Editor, arguments: dict[str, object], shape: tuple[int, int] | None = None
) -> Pixels:
    """One that is no picture, or has another `shape` than was asked for, is not cached."""
    request = hashlib.sha256(json.dumps(arguments).encode()).hexdigest()
    entry = cache.entry("edit", editor.endpoint, request, suffix=".png")

    def checked_reply() -> bytes:
        if account.offline:
            raise FalError("this inpainting is not in the cache, and --offline sends nothing")
        data = models.edit(account, editor.endpoint, arguments)
        _decoded(data, shape)
        return data

    cache.fetch_once(entry, checked_reply)
    return _decoded(files.read_bytes(entry), shape)


def _decoded(data: bytes, shape: tuple[int, int] | None) -> Pixels:
    try:
        pixels = read_photo(source_of(data, _REPLY)).pixels
    except InputError as error:
        raise FalError(str(error)) from None
    if int(pixels.max()) - int(pixels.min()) < 3:
        raise FalError(f"{_REPLY} is blank, as when its safety filter holds a picture back")
    if shape and abs(pixels.shape[1] / pixels.shape[0] * shape[1] / shape[0] - 1) > SAME_SHAPE:
        raise FalError(f"{_REPLY} has another shape than the picture that was sent")
    return pixels
