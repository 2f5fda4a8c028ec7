"""A PNG writer for speed: encoding is the largest cost of writing diff pictures.

It feeds Intel's ISA-L deflate, which neither Pillow nor OpenCV can use, a strip at a time.
"""

import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.files import write_chunks

try:
    from isal import isal_zlib as zlib
except ImportError:  # ISA-L is built for x86-64 and ARM64 only
    import zlib  # type: ignore[no-redef]

_COLOUR_TYPES = {1: 0, 3: 2, 4: 6}  # by number of channels
_INDEXED = 3
_FILTER_UP = 2
_STRIP_BYTES = 1 << 19  # stays in the processor's cache


def encode_png(pixels: Pixels) -> bytes:
    """Grey, RGB or RGBA, 8 bits."""
    return b"".join(_chunks(_strips(pixels), len(pixels)))


def write_png(path: Path, pixels: Pixels) -> None:
    write_png_strips(path, _strips(pixels), len(pixels))


def write_png_strips(path: Path, strips: Iterable[Pixels], height: int) -> None:
    """Write a picture that is made from top to bottom and never held whole."""
    write_chunks(path, _chunks(strips, height))


def write_indexed_png(path: Path, indices: Pixels, palette: Pixels) -> None:
    """`palette` has a row of RGB for each index. A third of the bytes go through the compressor."""
    write_chunks(path, _chunks(_strips(indices), len(indices), palette))


def row_spans(pixels: Pixels) -> list[slice]:
    rows = max(1, _STRIP_BYTES // pixels[0].size)
    return [slice(top, top + rows) for top in range(0, len(pixels), rows)]


def _strips(pixels: Pixels) -> Iterator[Pixels]:
    if pixels.dtype != np.uint8:
        raise TypeError(f"a PNG is made from uint8, not {pixels.dtype}")
    return (pixels[span] for span in row_spans(pixels))


def _chunks(strips: Iterable[Pixels], height: int, palette: Pixels | None = None) -> Iterator[bytes]:
    deflate = zlib.compressobj(2)
    row_above = None
    for strip in strips:
        rows = strip.reshape(len(strip), -1)
        if row_above is None:
            width = strip.shape[1]
            colour_type = _COLOUR_TYPES[rows.shape[1] // width] if palette is None else _INDEXED
            header = struct.pack(">IIBBBBB", width, height, 8, colour_type, 0, 0, 0)
            yield b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header)
            if palette is not None:
                yield _chunk(b"PLTE", palette.tobytes())
            row_above = np.zeros_like(rows[0])
        filtered = np.empty((len(rows), rows.shape[1] + 1), np.uint8)
        filtered[:, 0] = _FILTER_UP
        np.subtract(rows[0], row_above, out=filtered[0, 1:])
        np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
        row_above = rows[-1].copy()
        if data := deflate.compress(filtered.data):
            yield _chunk(b"IDAT", data)
    yield _chunk(b"IDAT", deflate.flush()) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = zlib.crc32(data, zlib.crc32(kind))
    return b"".join((struct.pack(">I", len(data)), kind, data, struct.pack(">I", checksum)))
