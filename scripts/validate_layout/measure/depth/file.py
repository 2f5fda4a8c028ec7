"""Reads the depth files that people have: grey or colour-mapped pictures, NumPy arrays and PFM."""

import io
import math
import re
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import open_picture
from validate_layout.common.sources import Source, source_of
from validate_layout.measure.depth.colours import from_colours
from validate_layout.measure.depth.values import DepthMap, Near, depth_map, roughness

MIN_SIDE = 16
MAX_SIDE = 2048  # larger maps are thinned: no estimator resolves more
ROUGHEST = 0.035  # real maps measure under 0.02, and three grey photos in four over this
_PFM_HEADER = re.compile(rb"P([fF])\s+(\d{1,6})\s+(\d{1,6})\s+(-?)[\d.]+\r?\n")
_GREY_TOLERANCE = 6  # lossy formats tint grey a little


def read_depth(source: Source | Path, near: Near | None = None) -> DepthMap:
    """`near` says which end of the stored values is near; without it, that is inferred."""
    source = source_of(source, "the depth map")
    name = source.name
    values, encoding = _from_array(name, _stored_values(source))
    try:
        depth = depth_map(values, near)
    except ValueError as error:
        raise InputError.about(name, f"not a depth map: {error}") from None
    if roughness(depth) > ROUGHEST:
        raise InputError.about(name, "not a depth map: it has the texture of a photo, a drawing or noise")
    return replace(depth, encoding=encoding)


def _stored_values(source: Source) -> Floats:
    if source.array is not None:
        return np.array(source.array)
    if source.image is None:
        with source.open() as file:
            head = file.read(26)
            if head.startswith((b"\x93NUMPY", b"PK\x03\x04")):
                return _numpy_array(source.name, head + file.read())
            # Pillow keeps only 8 bits of a 16-bit colour PNG.
            if head.startswith(b"\x89PNG") and head[24:] in (b"\x10\x02", b"\x10\x06"):
                open_picture(source)  # names what is wrong with a broken file
                return _deep_colour_png(source.name, head + file.read())
            if header := _PFM_HEADER.match(head + file.read(64)):
                file.seek(header.end())
                return _pfm_array(source.name, header, file.read())
    image = open_picture(source)
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        return np.asarray(image)
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode == "L" else "RGB"
    return np.asarray(image.convert(mode))


def _numpy_array(name: str, data: bytes) -> Floats:
    try:
        stored = np.load(io.BytesIO(data), allow_pickle=False)
        if isinstance(stored, np.ndarray):
            return stored
        key = stored.files[0] if len(stored.files) == 1 else "depth"
        return np.asarray(stored[key])
    except KeyError:
        raise InputError.about(name, "it holds several arrays, and none is named 'depth'") from None
    except Exception as error:  # NumPy, zipfile and zlib each have their own kinds
        raise InputError.about(name, "the NumPy data is cut off, damaged or not numbers") from error


def _deep_colour_png(name: str, data: bytes) -> Floats:
    values = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if values is None:
        raise InputError.about(name, "the PNG data is cut off or damaged")
    return values[..., 2::-1]


def _pfm_array(name: str, header: re.Match[bytes], data: bytes) -> Floats:
    """MiDaS's format: raw floats from the bottom row up, little-endian if the scale is negative."""
    kind, width, height, negative = header.groups()
    shape = (int(height), int(width), 3 if kind == b"F" else 1)
    if len(data) < 4 * math.prod(shape):
        raise InputError.about(name, "the PFM data is cut off or damaged")
    return np.frombuffer(data, "<f4" if negative else ">f4", math.prod(shape)).reshape(shape)[::-1]


def _from_array(name: str, array: Floats) -> tuple[Floats, str]:
    values = array.squeeze()
    if values.ndim == 3 and len(values) == 3:
        values = values.transpose(1, 2, 0)
    if values.dtype.kind not in "uif" or not (values.ndim == 2 or values.shape[2:] in ((3,), (4,))):
        raise InputError.about(name, f"not a depth map: an array of {array.dtype} with shape {array.shape}")
    height, width = values.shape[:2]
    if min(height, width) < MIN_SIDE:
        least = f"each side needs {MIN_SIDE} or more"
        raise InputError.about(name, f"too small for a depth map ({width}x{height}; {least})")
    step = math.ceil(max(height, width) / MAX_SIDE)
    values = values[:: min(step, height // MIN_SIDE), :: min(step, width // MIN_SIDE)]
    numbers = "floats" if values.dtype.kind == "f" else f"{values.itemsize * 8}-bit grey"
    if values.ndim == 2:
        return values, numbers
    plane, colours = _one_channel(name, np.ascontiguousarray(values[..., :3]))
    if values.shape[2] == 4 and not values[..., 3].all():
        plane = np.where(values[..., 3] > 0, plane, np.nan)
    return plane, f"colour map {colours}" if colours else numbers


def _one_channel(name: str, pixels: Pixels) -> tuple[Floats, str | None]:
    tint = np.ptp(np.nan_to_num(pixels[::4, ::4], posinf=0, neginf=0), axis=2)
    if np.percentile(tint, 95) <= (_GREY_TOLERANCE if pixels.dtype == np.uint8 else 0):
        return pixels[..., 1], None
    if found := from_colours(pixels) if pixels.dtype == np.uint8 else None:
        return found
    raise InputError.about(name, "not a depth map: it is neither grey nor in a known colour map")
