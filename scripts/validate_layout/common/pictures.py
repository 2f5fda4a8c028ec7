"""The one picture decoder. It has two modes: photos as a viewer shows them, and values as stored."""

import importlib
import io
import math
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name
from validate_layout.common.png import encode_png, write_png
from validate_layout.common.sources import CALLERS_OBJECTS, Source, source_of

__all__ = [
    "Photo",
    "encode_png",
    "frame_count",
    "frames_warning",
    "is_picture_name",
    "open_picture",
    "picture_size",
    "read_photo",
    "read_stored",
    "write_png",
]

MAX_PIXELS = 250_000_000  # above a 200-megapixel phone photo
MAX_PHOTO_PIXELS = 50_000_000  # larger photos are reduced
MIN_PHOTO_SIDE = 64
_STRIP_PIXELS = 250_000  # converting strip by strip avoids whole copies of a large picture

_ROLE = "the picture"
_READERS = {
    "JPEG": "PIL.JpegImagePlugin.JpegImageFile",
    "PNG": "PIL.PngImagePlugin.PngImageFile",
    "WEBP": "PIL.WebPImagePlugin.WebPImageFile",
    "AVIF": "PIL.AvifImagePlugin.AvifImageFile",
    "TIFF": "PIL.TiffImagePlugin.TiffImageFile",
    "BMP": "PIL.BmpImagePlugin.BmpImageFile",
    "GIF": "PIL.GifImagePlugin.GifImageFile",
    "HEIF": "pillow_heif.HeifImageFile",
}
_SIGNATURES = {b"\xff\xd8\xff": "JPEG", b"\x89PNG": "PNG", b"GIF8": "GIF", b"BM": "BMP"}
_SIGNATURES |= dict.fromkeys((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "TIFF")
_SUBFILE_TYPE_TAG, _WIDTH_TAG, _HEIGHT_TAG, _ORIENTATION_TAG = 254, 256, 257, 274
_SMALLER_COPY_OR_MASK = 0b101
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

_IGNORE_PILLOW = ("ignore", None, Warning, re.compile(r"PIL\."), 0)


@dataclass(frozen=True)
class Photo:
    pixels: Pixels  # RGB
    warnings: tuple[str, ...] = ()
    frames: int = 1  # of an animation, or pages; `pixels` are the first


def read_photo(source: Source | Path) -> Photo:
    """Upright, in sRGB, with any transparency laid over white."""
    source = source_of(source, _ROLE)
    name, frames = source.name, frame_count(source)
    remarks = [frames_warning(name, frames)] if frames > 1 else []
    with _opened(source) as image:
        width, height = image.size
        if min(width, height) < MIN_PHOTO_SIDE:
            least = f"each side needs {MIN_PHOTO_SIDE} or more"
            raise InputError.about(name, f"too small to judge ({width}x{height} pixels; {least})")
        factor = math.ceil(math.sqrt(width * height / MAX_PHOTO_PIXELS))
        if factor > 1:
            image.draft(None, (width // factor, height // factor))  # a JPEG then decodes smaller
            remarks.append(f"{name}: over 50 megapixels, so it was reduced to 1/{factor} of its width")
        _load(image)
        try:
            to_srgb = _srgb_converter(image)
        except (OSError, ValueError):
            to_srgb = None
            remarks.append(f"{name}: its colour profile is unusable, so sRGB was assumed")
        turn = _upright_turn(image)
        remaining = math.ceil(math.sqrt(image.width * image.height / MAX_PHOTO_PIXELS))
        pixels = _gather(image, lambda strip: _as_seen(strip, to_srgb), 3, remaining)
    if turn is not None:
        pixels = _gather(Image.fromarray(pixels).transpose(turn), lambda strip: strip, 3)
    return Photo(pixels, tuple(remarks), frames)


def read_stored(source: Source | Path) -> Pixels:
    """RGBA with the values in the file: no rotation, no colour management, no least size."""
    with _opened(source) as image:
        _load(image)
        return _gather(image, lambda strip: strip.convert("RGBA"), 4)


def open_picture(source: Source | Path) -> Image.Image:
    """Checked, loaded and upright, but in its own mode, for callers that need all of its bits."""
    with _opened(source) as image:
        _load(image)
        turn = _upright_turn(image)
        return image if turn is None else image.transpose(turn)


def picture_size(source: Source | Path) -> tuple[int, int]:
    """Width and height as stored, from the header alone."""
    with _opened(source) as image:
        return image.size


def frame_count(source: Source | Path) -> int:
    """The frames of an animation or the pages of a document. Every reader here takes the first."""
    source = source_of(source, _ROLE)
    if source.array is not None:
        return 1
    if source.image is not None:
        with CALLERS_OBJECTS, _quiet():
            return _frames_of(source.image)
    with _opened(source) as image:
        return _frames_of(image)


def frames_warning(name: str | Path, frames: int) -> str:
    return f"{name}: only frame 1 of {frames} was judged; save each frame as a picture of its own"


def _frames_of(image: Image.Image) -> int:
    """A phone's extra images (depth, gain map, preview) and a TIFF's smaller copies are no frames."""
    is_heif_still = image.format == "HEIF" and "sequence" not in getattr(image, "custom_mimetype", "")
    if image.format == "MPO" or is_heif_still or image.tell():  # whoever seeks to a frame has chosen it
        return 1
    try:
        count: int = getattr(image, "n_frames", 1)
        if image.format != "TIFF" or count == 1:
            return count
        pages = 0
        for index in reversed(range(count)):
            image.seek(index)
            pages += not image.getexif().get(_SUBFILE_TYPE_TAG, 0) & _SMALLER_COPY_OR_MASK
        return max(pages, 1)
    except Exception:  # a later frame is damaged, or the caller has closed the file
        return 1


@contextmanager
def _opened(source: Source | Path) -> Iterator[Image.Image]:
    source = source_of(source, _ROLE)
    with _quiet(), ExitStack() as stack:
        if source.array is not None:
            yield _from_array(source.name, source.array)
            return
        if source.image is not None:
            _check_size(source.name, source.image)
            yield source.image_copy()
            return
        file = stack.enter_context(source.open())
        kind = _format_of(source.name, file.read(64))
        file.seek(0)
        module, reader = _READERS[kind].rsplit(".", 1)
        try:
            # Not `Image.open`, whose limit refuses a phone photo, and which knows HEIF only once that
            # is registered. Both are settings of the whole process.
            image = getattr(importlib.import_module(module), reader)(file)
            _check_size(source.name, image)
            yield image
        except (InputError, MemoryError, ImportError):
            raise
        except Image.DecompressionBombError:
            raise InputError.about(source.name, f"too large for Pillow to read as {kind}") from None
        except Exception as error:  # each decoder has its own kinds of error for a broken file
            raise InputError.about(source.name, f"the {kind} data is cut off or damaged") from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Pillow's remarks on odd metadata help no user. `catch_warnings` is not safe among threads."""
    filters = cast(list[Any], warnings.filters)
    filters.insert(0, _IGNORE_PILLOW)
    try:
        yield
    finally:
        with suppress(ValueError):  # someone has reset the filters
            filters.remove(_IGNORE_PILLOW)


def _check_size(name: str, image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        limit = f"the limit is {MAX_PIXELS // 10**6} megapixels"
        raise InputError.about(name, f"too large ({limit}): {image.width}x{image.height} pixels")
    if not image.width * image.height:
        raise InputError.about(name, "the picture has no pixels")


def _load(image: Image.Image) -> None:
    if tags := getattr(image, "tag_v2", None):  # a TIFF applies Pillow's limit unless it is given memory
        image.im = Image.new(image.mode, (tags[_WIDTH_TAG], tags[_HEIGHT_TAG]), None).im
    image.load()


def _from_array(name: str, array: Pixels) -> Image.Image:
    is_picture = array.ndim in (2, 3) and array.shape[2:] in ((), (1,), (3,), (4,)) and array.size
    if not is_picture or array.dtype not in (np.uint8, bool):
        wanted = "pass RGB as uint8 from 0 to 255, with shape (height, width, 3)"
        raise InputError.about(name, f"an array of {array.dtype} with shape {array.shape}; {wanted}")
    pixels = array * np.uint8(255) if array.dtype == bool else array
    image = Image.fromarray(np.ascontiguousarray(pixels[..., 0] if array.shape[2:] == (1,) else pixels))
    _check_size(name, image)
    return image


def _format_of(name: str, head: bytes) -> str:
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            return kind
    if head.startswith(b"RIFF") and head[8:12] == b"WEBP":
        return "WEBP"
    if head[4:8] == b"ftyp":
        brands = head[8 : int.from_bytes(head[:4], "big")]
        if b"avif" in brands or b"avis" in brands:
            return "AVIF"
        if any(brand in brands for brand in (b"hei", b"hev", b"mif1", b"msf1")):
            return "HEIF"
    text = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    if not head:
        raise InputError.about(name, "the file is empty")
    if text.startswith(b"version https://git-lfs"):
        raise InputError.about(name, "not a picture but a Git LFS pointer; run `git lfs pull`")
    if text.startswith((b"<", b"{")):
        raise InputError.about(name, "not a picture but text, such as the error page of a failed download")
    raise InputError.about(name, "not a picture (JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF)")


def _upright_turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return _UPRIGHT.get(image.getexif().get(_ORIENTATION_TAG, 1))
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
    brightest = float(np.nan_to_num(np.asarray(image), posinf=0).max())
    # Float files may overshoot their white a little.
    return next((white for white in (1, 255, 65535) if brightest <= 2 * white), brightest)
