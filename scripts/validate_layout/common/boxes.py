"""Boxes in fractions of the reference, and words for where they are."""

from typing import TypeAlias

from validate_layout.common.arrays import Floats

Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom
SIDE_NAMES = ("left", "top", "right", "bottom")
WHOLE_PICTURE: Box = (0.0, 0.0, 1.0, 1.0)


def clipped(box: Box) -> Box:
    x0, y0, x1, y1 = (min(max(float(value), 0.0), 1.0) for value in box)
    return x0, y0, x1, y1


def box_around(points: Floats, least_side: float = 0.04) -> Box:
    low, high = points.min(axis=0), points.max(axis=0)
    grow = (least_side - (high - low)).clip(min=0) / 2
    return clipped((low[0] - grow[0], low[1] - grow[1], high[0] + grow[0], high[1] + grow[1]))


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def intersection(one: Box, other: Box) -> Box:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def shared_area(one: Box, other: Box) -> float:
    return area(intersection(one, other))


def with_margin(box: Box, margin: float) -> Box:
    return clipped((box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin))


def overlap(one: Box, other: Box) -> float:
    """IoU. A small margin gives a corner's thin box something to overlap with."""
    one, other = with_margin(one, 0.02), with_margin(other, 0.02)
    shared = shared_area(one, other)
    return shared / (area(one) + area(other) - shared)


def same_place(one: Box, other: Box) -> bool:
    return shared_area(one, other) > 0.5 * min(area(one), area(other))


def union(one: Box, other: Box) -> Box:
    return min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])


def centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def place(box: Box) -> str:
    x = centre(box)[0]
    if 0.44 <= x <= 0.56:
        return "in the middle"
    side = "left" if x < 0.5 else "right"
    return f"{side} of the middle" if 0.3 < x < 0.7 else f"on the {side}"


def way(across: float, down: float) -> str:
    """A shift in words, by its larger part."""
    if abs(across) >= abs(down):
        return f"{'right' if across > 0 else 'left'} by about {abs(across):.0%} of the picture's width"
    return f"{'down' if down > 0 else 'up'} by about {abs(down):.0%} of the picture's height"
