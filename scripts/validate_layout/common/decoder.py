"""Opens a picture of any format, known by its content, and changes no setting of the process for it."""

import importlib
import logging
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.sources import CALLERS_OBJECTS, Source, source_of

MAX_PIXELS = 250_000_000  # above a 200-megapixel phone photo

_ROLE = "the picture"
_READERS = {
    "JPEG": "PIL.JpegImagePlugin.JpegImageFile",
    "PNG": "PIL.PngImagePlugin.PngImageFile",
    "WEBP": "PIL.WebPImagePlugin.WebPImageFile",
    "AVIF": "PIL.AvifImagePlugin.AvifImageFile",
    "BMP": "PIL.BmpImagePlugin.BmpImageFile",
    "GIF": "PIL.GifImagePlugin.GifImageFile",
    "HEIF": "pillow_heif.HeifImageFile",
}
_SIGNATURES = {b"\xff\xd8\xff": "JPEG", b"\x89PNG": "PNG", b"GIF8": "GIF", b"BM": "BMP"}
_SIGNATURES |= dict.fromkeys((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "TIFF")
_PAGES = "validate-layout pages"  # in `info`, for a picture that Pillow did not open
_SILENCE = logging.NullHandler()
_SMALLER_COPY_OR_MASK = 0b101  # bits of a TIFF page's NewSubfileType
_IGNORE_PILLOW = ("ignore", None, Warning, re.compile(r"PIL\."), 0)


def frame_count(source: Source | Path) -> int:
    """The frames of an animation or the pages of a document. Every reader here takes the first."""
    source = source_of(source, _ROLE)
    if source.array is not None:
        return 1
    if source.image is not None:
        with CALLERS_OBJECTS, _quiet():
            return _frames_of(source.image)
    with opened(source) as image:
        return _frames_of(image)


def _frames_of(image: Image.Image) -> int:
    """A phone's extra images (depth, gain map, preview) and a TIFF's smaller copies are no frames."""
    is_heif_still = image.format == "HEIF" and "sequence" not in getattr(image, "custom_mimetype", "")
    if image.format == "MPO" or is_heif_still or image.tell():  # whoever seeks to a frame has chosen it
        return 1
    try:
        count: int = getattr(image, "n_frames", image.info.get(_PAGES, 1))
        if image.format != "TIFF" or count == 1:
            return count
        pages = 0
        for index in reversed(range(count)):
            image.seek(index)
            pages += not image.getexif().get(Tag.NewSubfileType, 0) & _SMALLER_COPY_OR_MASK
        return max(pages, 1)
    except Exception:  # a later frame is damaged, or the caller has closed the file
        return 1


@contextmanager
def opened(source: Source | Path) -> Iterator[Image.Image]:
    """Ours to change, but not yet loaded. An error within the block is laid to the picture."""
    source = source_of(source, _ROLE)
    with _quiet(), ExitStack() as stack:
        if source.array is not None:
            yield _from_array(source.name, source.array)
            return
        if source.image is not None:
            _check_size(source.name, source.image.size)
            yield source.image_copy()
            return
        file = stack.enter_context(source.open())
        kind = _format_of(source.name, file.read(512))
        file.seek(0)
        try:
            image = _open_tiff(source.name, file) if kind == "TIFF" else _reader(kind)(file)
            _check_size(source.name, image.size)
            yield image
        except (InputError, MemoryError, ImportError):
            raise
        except Image.DecompressionBombError:
            raise InputError.about(source.name, f"too large for Pillow to read as {kind}") from None
        except Exception as error:  # each decoder has its own kinds of error for a broken file
            raise InputError.about(source.name, f"the {kind} data is cut off or damaged") from error


def _reader(kind: str) -> Callable[[IO[bytes]], Image.Image]:
    """Not `Image.open`: its limit refuses a phone photo, and it knows HEIF only once that is registered.

    Both are settings of the whole process.
    """
    module, name = _READERS[kind].rsplit(".", 1)
    return getattr(importlib.import_module(module), name)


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


def _check_size(name: str, size: tuple[int, int]) -> None:
    width, height = size
    if width * height > MAX_PIXELS:
        limit = f"the limit is {MAX_PIXELS // 10**6} megapixels"
        raise InputError.about(name, f"too large ({limit}): {width}x{height} pixels")
    if not width * height:
        raise InputError.about(name, "the picture has no pixels")


def load(image: Image.Image) -> None:
    if tags := getattr(image, "tag_v2", None):  # a TIFF applies Pillow's limit unless it is given memory
        image.im = Image.new(image.mode, (tags[Tag.ImageWidth], tags[Tag.ImageLength]), None).im
    image.load()


def _from_array(name: str, array: Pixels) -> Image.Image:
    is_picture = array.ndim in (2, 3) and array.shape[2:] in ((), (1,), (3,), (4,)) and array.size
    if not is_picture or array.dtype not in (np.uint8, bool):
        wanted = "pass RGB as uint8 from 0 to 255, with shape (height, width, 3)"
        raise InputError.about(name, f"an array of {array.dtype} with shape {array.shape}; {wanted}")
    pixels = array * np.uint8(255) if array.dtype == bool else array
    image = Image.fromarray(np.ascontiguousarray(pixels[..., 0] if array.shape[2:] == (1,) else pixels))
    _check_size(name, image.size)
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
    if text.startswith(b"<") and b"<svg" in text and b"html" not in text.lower():
        raise InputError.about(name, "is an SVG drawing, which can't be judged; export it as PNG")
    if text.startswith((b"<", b"{")):
        raise InputError.about(name, "not a picture but text, such as the error page of a failed download")
    raise InputError.about(name, "not a picture (JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF)")


def _open_tiff(name: str, file: IO[bytes]) -> Image.Image:
    """Pillow doesn't know colour in floats, and garbles uncompressed 16-bit colour in separate planes."""
    from PIL.TiffImagePlugin import TiffImageFile

    with suppress(SyntaxError):
        image = TiffImageFile(file)
        tags = image.tag_v2
        is_planar = tags.get(Tag.PlanarConfiguration) == 2 and tags.get(Tag.Compression, 1) == 1
        if not (is_planar and max(tags.get(Tag.BitsPerSample, [1])) > 8):
            return image
    file.seek(0)
    return _deep_tiff(name, file)


def _deep_tiff(name: str, file: IO[bytes]) -> Image.Image:
    import tifffile

    # Without a handler, its remarks on a broken file would be printed.
    logging.getLogger("tifffile").addHandler(_SILENCE)
    with tifffile.TiffFile(file) as tiff:
        page = tiff.pages.first
        _check_size(name, (page.imagewidth, page.imagelength))
        is_grey = page.photometric == tifffile.PHOTOMETRIC.MINISBLACK
        is_known = (is_grey or page.photometric == tifffile.PHOTOMETRIC.RGB) and page.imagedepth == 1
        is_packed_plainly = (
            page.compression in tifffile.TIFF.DECOMPRESSORS and page.predictor in tifffile.TIFF.UNPREDICTORS
        )
        if not (is_known and is_packed_plainly and page.dtype and page.dtype.kind in "uf"):
            kind = f"{page.samplesperpixel} channels of {page.dtype}, stored in this way"
            raise InputError.about(name, f"a TIFF with {kind}, is not supported; save it as PNG")
        values = page.asarray(squeeze=False)  # planes, depth, height, width, interleaved channels
        values = np.moveaxis(values[:, 0], 0, -1).reshape(page.imagelength, page.imagewidth, -1)
        if is_grey:
            image = Image.fromarray(values[..., 0].astype(np.float32))
        else:
            values = values[..., : 4 if any(page.extrasamples[:1]) else 3]  # other extras are not alpha
            white = white_level(values) if values.dtype.kind == "f" else 2**page.bitspersample - 1
            scaled = np.nan_to_num(values.astype(np.float32) * np.float32(255 / white), copy=False)
            image = Image.fromarray(scaled.clip(0, 255).round().astype(np.uint8))
        image.info["icc_profile"] = page.tags.valueof(Tag.InterColorProfile)
        image.info[_PAGES] = sum(not each.aspage().subfiletype & _SMALLER_COPY_OR_MASK for each in tiff.pages)
        image.getexif()[Tag.Orientation] = int(page.tags.valueof(Tag.Orientation, 1))
    return image


def white_level(values: Floats) -> float:
    """The value of white where the type doesn't tell it. Float files may overshoot theirs a little."""
    brightest = float(np.nan_to_num(values, posinf=0).max())
    return next((white for white in (1, 255, 65535) if brightest <= 2 * white), brightest)
