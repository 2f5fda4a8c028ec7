"""A picture's pixels, in two ways: a photo as a viewer shows it, and the values as stored."""

import hashlib
import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.decoder import frame_count, load, opened, white_level
from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name
from validate_layout.common.png import encode_png, write_png
from validate_layout.common.sources import Source, source_of

__all__ = [
    "Photo",
    "encode_png",
    "frame_count",
    "frames_warning",
    "is_picture_name",
    "open_picture",
    "picture_size",
    "pixels_sha256",
    "read_photo",
    "read_stored",
    "write_png",
]

MAX_PHOTO_PIXELS = 50_000_000  # larger photos are reduced
MIN_PHOTO_SIDE = 64
_CLEAR_SIZE = (200, 200)
_STRIP_PIXELS = 250_000  # converting strip by strip avoids whole copies of a large picture

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class Photo:
    pixels: Pixels  # RGB
    remarks: tuple[str, ...] = ()  # warnings, without the picture's name
    frames: int = 1  # of an animation, or pages; `pixels` are the first
    clear: Mask | None = None  # a coarse map of where it is transparent, if it is anywhere


def read_photo(source: Source | Path) -> Photo:
    """Upright, in sRGB, with any transparency laid over white."""
    source = source_of(source, "the picture")
    name, frames = source.name, frame_count(source)
    remarks = [_only_the_first(frames)] if frames > 1 else []
    with opened(source) as image:
        width, height = image.size
        if min(width, height) < MIN_PHOTO_SIDE:
            least = f"each side needs {MIN_PHOTO_SIDE} or more"
            raise InputError.about(name, f"too small to judge ({width}x{height} pixels; {least})")
        factor = math.ceil(math.sqrt(width * height / MAX_PHOTO_PIXELS))
        if factor > 1:
            image.draft(None, (width // factor, height // factor))  # a JPEG then decodes smaller
            remarks.append(f"over 50 megapixels, so it was reduced to 1/{factor} of its width")
        load(image)
        try:
            to_srgb = _srgb_converter(image)
        except (OSError, ValueError):
            to_srgb = None
            remarks.append("its colour profile is unusable, so sRGB was assumed")
        turn = _upright_turn(image)
        clear = _clear_parts(image, turn)
        remaining = math.ceil(math.sqrt(image.width * image.height / MAX_PHOTO_PIXELS))
        pixels = _gather(image, lambda strip: _as_seen(strip, to_srgb), 3, remaining)
    if turn is not None:
        pixels = _gather(Image.fromarray(pixels).transpose(turn), lambda strip: strip, 3)
    return Photo(pixels, tuple(remarks), frames, clear)


def read_stored(source: Source | Path) -> Pixels:
    """RGBA with the values in the file: no rotation, no colour management, no least size."""
    with opened(source) as image:
        load(image)
        return _gather(image, lambda strip: strip.convert("RGBA"), 4)


def open_picture(source: Source | Path) -> Image.Image:
    """Checked, loaded and upright, but in its own mode, for callers that need all of its bits."""
    with opened(source) as image:
        load(image)
        turn = _upright_turn(image)
        return image if turn is None else image.transpose(turn)


def picture_size(source: Source | Path) -> tuple[int, int]:
    """Width and height as stored, from the header alone."""
    with opened(source) as image:
        return image.size


def frames_warning(name: str | Path, frames: int) -> str:
    return f"{name}: {_only_the_first(frames)}"


def _only_the_first(frames: int) -> str:
    return f"only frame 1 of {frames} was judged; save each frame as a picture of its own"


def pixels_sha256(pixels: Pixels) -> str:
    digest = hashlib.sha256(repr(pixels.shape).encode())
    digest.update(np.ascontiguousarray(pixels).data)
    return digest.hexdigest()


def _clear_parts(image: Image.Image, turn: Image.Transpose | None) -> Mask | None:
    if not image.has_transparency_data:
        return None
    alpha = image.resize(_CLEAR_SIZE, Image.Resampling.NEAREST).convert("RGBA").getchannel("A")
    clear = np.asarray(alpha if turn is None else alpha.transpose(turn)) <= 127
    return clear if clear.any() else None


def _upright_turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # viewers show a picture with broken EXIF as it is stored
        return None


def _srgb_converter(image: Image.Image) -> Callable[[Image.Image], Image.Image] | None:
    """None where the values are sRGB already."""
    embedded = image.info.get("icc_profile")
    if not embedded:
        return None
    from PIL import ImageCms

    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        mode = {"RGB": "RGB", "GRAY": "L", "CMYK": "CMYK"}.get(profile.profile.xcolor_space.strip())
        if mode is None or (mode == "CMYK") != (image.mode == "CMYK"):
            raise ValueError("the profile is for another kind of picture")
        if mode == "L" and Image.getmodebase(image.mode) != "L":
            raise ValueError("a grey profile on a colour picture")
        transform = ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError as error:
        raise ValueError(error) from error
    if mode == "RGB":
        # sRGB profiles go by many names, and differ by rounding: know them by what they do.
        probe = (np.indices((6, 6, 6)).reshape(3, 1, -1).T * 51).astype(np.uint8)
        if np.abs(np.asarray(transform.apply(Image.fromarray(probe)), dtype=int) - probe).mean() < 1:
            return None
    return lambda strip: transform.apply(strip.convert(mode))


def _as_seen(strip: Image.Image, to_srgb: Callable[[Image.Image], Image.Image] | None) -> Image.Image:
    if not strip.has_transparency_data:
        return to_srgb(strip) if to_srgb else strip.convert("RGB")
    strip = strip.convert("RGBA")
    white = Image.new("RGB", strip.size, "white")
    white.paste(to_srgb(strip) if to_srgb else strip, mask=strip.getchannel("A"))
    return white


def _gather(
    image: Image.Image, convert: Callable[[Image.Image], Image.Image], channels: int, reduce_by: int = 1
) -> Pixels:
    width, height = image.size
    white = _white_level(image)
    pixels = np.empty((math.ceil(height / reduce_by), math.ceil(width / reduce_by), channels), np.uint8)
    rows = max(1, _STRIP_PIXELS // width) * reduce_by
    for top in range(0, height, rows):
        strip = image.crop((0, top, width, min(top + rows, height)))
        if white is not None:
            values = np.nan_to_num(np.asarray(strip, dtype=np.float32)) * (255 / white)
            strip = Image.fromarray(values.clip(0, 255).round().astype(np.uint8))
        strip = convert(strip)
        if reduce_by > 1:
            strip = strip.reduce(reduce_by)
        pixels[top // reduce_by : top // reduce_by + strip.height] = np.asarray(strip)
    return pixels


def _white_level(image: Image.Image) -> float | None:
    """The value of white in a grey picture of more than 8 bits, which Pillow would clip."""
    if image.mode.startswith("I;16"):
        return 65535
    if image.mode not in ("I", "F"):
        return None
    return white_level(np.asarray(image))
