"""The metrics that need only boxes, as RALF defines them. Plain Python: for ten boxes, NumPy is slower."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from validate_layout.extras.posters.model import Element, Layout, Scores

SMALLEST_PART = 1000  # an element must cover more than a thousandth of the canvas
WHOLLY = 1 - 2**-23
PADDED_LENGTH = 10
LINES = ("left edge", "centre", "right edge", "top edge", "middle", "bottom edge")  # three in x, three in y


class Nearest(NamedTuple):
    gap: float  # in fractions of the canvas
    line: int  # of LINES
    other: int  # position in `kept`


@dataclass(frozen=True)
class Geometry:
    kept: list[Element]
    nearest: list[Nearest]  # for each kept element; empty for a lone one
    overlaps: list[tuple[Element, Element, float]]  # of non-underlays, with the shared area
    held: dict[Element, list[tuple[float, Element]]]  # for each underlay: the share of each element on it


def survey(layout: Layout) -> Geometry:
    least = layout.width * layout.height / SMALLEST_PART
    kept = [each for each in layout.elements if each.area > least]
    content = [each for each in kept if each.category != "underlay"]
    overlaps = [(a, b, area) for a, b in combinations(content, 2) if (area := shared_area(a, b))]
    held = {
        under: [(area / each.area, each) for each in content if (area := shared_area(under, each))]
        for under in kept
        if under.category == "underlay"
    }
    return Geometry(kept, _nearest_lines(kept, layout), overlaps, held)


def box_scores(layout: Layout, found: Geometry, *, padded: bool = False) -> Scores:
    """With `padded`, Ali has the leak of RALF's batch run, which pads layouts with boxes at the origin."""
    count = len(found.kept)
    gaps = [each.gap for each in found.nearest] or [1.0] * count
    if padded and count < PADDED_LENGTH:
        edges = (min(each.left / layout.width, each.top / layout.height) for each in found.kept)
        gaps = [min(gap, max(edge, 0)) for gap, edge in zip(gaps, edges, strict=True)]
    content = count - len(found.held)
    ious = [area / (a.area + b.area - area) for a, b, area in found.overlaps]
    best = [max(shares)[0] if shares else 0.0 for shares in found.held.values()] if count > 1 else []
    return {
        "Ali": sum(math.log10(1 / (1 - gap)) for gap in gaps if gap < 1) / count if count else None,
        "Ove": sum(ious) / math.comb(content, 2) if content > 1 else None,
        "Und_l": sum(best) / len(best) if best else None,
        "Und_s": sum(share >= WHOLLY for share in best) / len(best) if best else None,
        "Val": count / len(layout.elements) if layout.elements else None,
    }


def shared_area(a: Element, b: Element) -> float:
    if a.top >= b.bottom or b.top >= a.bottom or a.left >= b.right or b.left >= a.right:
        return 0.0
    return (min(a.right, b.right) - max(a.left, b.left)) * (min(a.bottom, b.bottom) - max(a.top, b.top))


def _nearest_lines(elements: list[Element], layout: Layout) -> list[Nearest]:
    if len(elements) < 2:
        return []
    width, height = layout.width, layout.height
    lines = [
        (
            left / width if left > 0 else 0,
            (left + right) / 2 / width,
            right / width if right < width else 1,
            top / height if top > 0 else 0,
            (top + bottom) / 2 / height,
            bottom / height if bottom < height else 1,
        )
        for _, _, left, top, right, bottom in elements
    ]
    gaps = [math.inf] * len(elements)
    partners = [(0, 0)] * len(elements)
    for line, positions in enumerate(zip(*lines, strict=True)):
        before, *order = sorted(range(len(elements)), key=positions.__getitem__)
        for after in order:
            gap = positions[after] - positions[before]
            if gap < gaps[before]:
                gaps[before], partners[before] = gap, (line, after)
            if gap < gaps[after]:
                gaps[after], partners[after] = gap, (line, before)
            before = after
    return [Nearest(gap, *partner) for gap, partner in zip(gaps, partners, strict=True)]
