"""The way from a place in one picture to the same place in another. It needs no NumPy."""

from typing import Protocol

from validate_layout.common.boxes import WHOLE_PICTURE, Box, clipped
from validate_layout.model.measurement import IDENTITY, Framing, Matrix

LEAST_SHARED = 0.2  # of the photo; a shared view of less would be a keyhole


class Aligned(Protocol):
    @property
    def framing(self) -> Framing: ...

    @property
    def alignment(self) -> Matrix | None: ...


def trusted_alignment(pair: Aligned) -> Matrix | None:
    """Of a measurement or a result. None where a position does not mean the same place in both pictures."""
    return pair.alignment if pair.framing.kind in ("same", "reframed") else None


def shared_view(alignment: Matrix, of_render: Box = WHOLE_PICTURE) -> Box:
    """An upright part of the photo that the render, or this part of it, fills with no empty corner."""
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = _corners(of_render, inverse(alignment))
    return clipped((max(x0, x2), max(y0, y1), min(x1, x3), min(y2, y3)))


def carried(box: Box, mapping: Matrix) -> Box:
    across, down = zip(*_corners(box, mapping), strict=True)
    left, top, right, bottom = (round(side, 4) for side in (min(across), min(down), max(across), max(down)))
    return clipped((left, top, right, bottom))


def frame_of(box: Box, then: Matrix = IDENTITY) -> Matrix:
    """From fractions of a box to fractions of the picture that it lies in, and on by `then`."""
    left, top, right, bottom = box
    one, two, three = ((a * (right - left), b * (bottom - top), a * left + b * top + c) for a, b, c in then)
    return one, two, three


def inverse(mapping: Matrix) -> Matrix:
    (a, b, c), (d, e, f), (g, h, i) = mapping
    size = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) or 1e-12
    return (
        ((e * i - f * h) / size, (c * h - b * i) / size, (b * f - c * e) / size),
        ((f * g - d * i) / size, (a * i - c * g) / size, (c * d - a * f) / size),
        ((d * h - e * g) / size, (b * g - a * h) / size, (a * e - b * d) / size),
    )


def _corners(box: Box, mapping: Matrix) -> list[tuple[float, float]]:
    """Top left, top right, bottom left and bottom right."""
    points = ([a * x + b * y + c for a, b, c in mapping] for y in box[1::2] for x in box[::2])
    return [(x / max(w, 1e-6), y / max(w, 1e-6)) for x, y, w in points]
