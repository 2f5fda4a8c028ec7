"""The one picture decoder. It has two modes: photos as a viewer shows them, and values as stored."""

import importlib
import io
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name, open_to_read
from validate_layout.common.png import encode_png, write_png

__all__ = [
    "Photo",
    "encode_png",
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

_PLUGINS = {"JPEG": "Jpeg", "PNG": "Png", "WEBP": "WebP", "AVIF": "Avif", "TIFF": "Tiff"}
_PLUGINS |= {"BMP": "Bmp", "GIF": "Gif"}
_SIGNATURES = {b"\xff\xd8\xff": "JPEG", b"\x89PNG": "PNG", b"GIF8": "GIF", b"BM": "BMP"}
_SIGNATURES |= dict.fromkeys((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "TIFF")
_ORIENTATION_TAG = 0x0112
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# Pillow's own limit would refuse a phone photo, and its remarks on odd metadata help no user.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


@dataclass(frozen=True)
class Photo:
    pixels: Pixels  # RGB
    warnings: tuple[str, ...] = ()


def read_photo(path: Path) -> Photo:
    """Upright, in sRGB, with any transparency laid over white."""
    remarks = []
    with _opened(path) as image:
        width, height = image.size
        if min(width, height) < MIN_PHOTO_SIDE:
            least = f"each side needs {MIN_PHOTO_SIDE} or more"
            raise InputError.about(path, f"too small to judge ({width}x{height} pixels; {least})")
        factor = math.ceil(math.sqrt(width * height / MAX_PHOTO_PIXELS))
        if factor > 1:
            image.draft(None, (width // factor, height // factor))  # a JPEG then decodes smaller
            remarks.append(f"{path}: over 50 megapixels, so it was reduced to 1/{factor} of its width")
        image.load()
        try:
            to_srgb = _srgb_converter(image)
        except (OSError, ValueError):
            to_srgb = None
            remarks.append(f"{path}: its colour profile is unusable, so sRGB was assumed")
        turn = _upright_turn(image)
        remaining = math.ceil(math.sqrt(image.width * image.height / MAX_PHOTO_PIXELS))
        pixels = _gather(image, lambda strip: _as_seen(strip, to_srgb), 3, remaining)
    if turn is not None:
        pixels = _gather(Image.fromarray(pixels).transpose(turn), lambda strip: strip, 3)
    return Photo(pixels, tuple(remarks))


def read_stored(path: Path) -> Pixels:
    """RGBA with the values in the file: no rotation, no colour management, no least size."""
    with _opened(path) as image:
        image.load()
        return _gather(image, lambda strip: strip.convert("RGBA"), 4)


def open_picture(path: Path) -> Image.Image:
    """A checked and loaded picture in its own mode, for callers that need all of its bits."""
    with _opened(path) as image:
        image.load()
        return image


def picture_size(path: Path) -> tuple[int, int]:
    """Width and height as stored, from the header alone."""
    with _opened(path) as image:
        return image.size


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    too_large = f"too large (the limit is {MAX_PIXELS // 10**6} megapixels)"
    with open_to_read(path) as file:
        kind = _format_of(path, file.read(64))
        if kind == "HEIF":
            importlib.import_module("pillow_heif").register_heif_opener()
        else:
            importlib.import_module(f"PIL.{_PLUGINS[kind]}ImagePlugin")
        try:
            image = Image.open(file, formats=[kind])
            if image.width * image.height > MAX_PIXELS:
                raise InputError.about(path, f"{too_large}: {image.width}x{image.height} pixels")
            yield image
        except (InputError, MemoryError, ImportError):
            raise
        except Image.DecompressionBombError:
            raise InputError.about(path, too_large) from None
        except Exception as error:  # each decoder has its own kinds of error for a broken file
            raise InputError.about(path, f"the {kind} data is cut off or damaged") from error


def _format_of(path: Path, head: bytes) -> str:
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
        raise InputError.about(path, "the file is empty")
    if text.startswith(b"version https://git-lfs"):
        raise InputError.about(path, "not a picture but a Git LFS pointer; run `git lfs pull`")
    if text.startswith((b"<", b"{")):
        raise InputError.about(path, "not a picture but text, such as the error page of a failed download")
    raise InputError.about(path, "not a picture (JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF)")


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
