"""The evaluation text: which elements break which principle, and the least change that would mend it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from validate_layout.extras.posters.geometry import LINES, WHOLLY, Geometry
from validate_layout.extras.posters.model import Element, Finding, Layout, px

# These limits choose what is worth a sentence. No score depends on them.
ALIGNED = 0.005  # of the canvas: under 3 px at 513 px
COVERING = 0.25  # mean saliency under an element; designers' layouts average 0.12 on PKU and 0.24 on CGL
BUSY = 0.08  # mean gradient under bare text; designers' layouts average 0.01 to 0.03


def box_findings(layout: Layout, found: Geometry) -> list[Finding]:
    return [
        *_overlaps(layout, found),
        *_underlays(found),
        *_misaligned(layout, found),
        *_misplaced(layout, found),
    ]


def picture_findings(salient: Mapping[Element, float], busy: Mapping[Element, float]) -> Iterator[Finding]:
    """From the mean saliency under each element, and the mean gradient under each bare text."""
    for each, value in busy.items():
        if value >= BUSY:
            text = f"{each.name} lies on a busy ground (gradient {value:.2f}): move it, or add an underlay."
            yield Finding(2, "busy_ground", [each.number], each.box, text)
    for each, value in salient.items():
        if value >= COVERING:
            text = f"{each.name} covers the subject (mean saliency {value:.2f}): move it to a quieter area."
            yield Finding(3, "occlusion", [each.number], each.box, text)


def _overlaps(layout: Layout, found: Geometry) -> Iterator[Finding]:
    for a, b, area in found.overlaps:
        share = area / min(a.area, b.area)
        if share < 1 - WHOLLY:  # they touch, and rounding made it an overlap
            continue
        moves = (
            (a.bottom - b.top, "down"),
            (a.top - b.bottom, "up"),
            (a.right - b.left, "right"),
            (a.left - b.right, "left"),
        )
        _, distance, way = min(
            (_leaves_canvas(b, way in ("left", "right"), by, layout), abs(by), way) for by, way in moves
        )
        box = max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom)
        text = (
            f"{a.name} and {b.name} overlap by {max(share, 0.01):.0%} of the smaller: "
            f"moving {b.name} {way} {px(distance)} would part them."
        )
        yield Finding(1, "overlap", [a.number, b.number], box, text)


def _underlays(found: Geometry) -> Iterator[Finding]:
    housed = {each for shares in found.held.values() for share, each in shares if share >= WHOLLY}
    for under, shares in found.held.items():
        if not shares:
            text = f"{under.name} lies under nothing: put it behind a text, or remove it."
            yield Finding(2, "empty_underlay", [under.number], under.box, text)
            continue
        best = max(shares)[1]
        for share, each in shares:
            if share < WHOLLY and (each is best or each not in housed):
                beyond = {
                    "left": under.left - each.left,
                    "top": under.top - each.top,
                    "right": each.right - under.right,
                    "bottom": each.bottom - under.bottom,
                }
                sides = " and ".join(f"{px(by)} at the {side}" for side, by in beyond.items() if by > 0)
                text = f"{each.name} sticks out of {under.name} by {sides}: move it, or resize the underlay."
                yield Finding(2, "sticks_out", [each.number, under.number], each.box, text)


def _misaligned(layout: Layout, found: Geometry) -> Iterator[Finding]:
    loose = [index for index, nearest in enumerate(found.nearest) if nearest.gap > ALIGNED]
    moves = {index: _aligning_move(layout, found, index) for index in loose}
    for index, move in moves.items():
        each = found.kept[index]
        if move is None:
            yield Finding(4, "misaligned", [each.number], each.box, f"{each.name} lines up with nothing.")
            continue
        other, line, by = move
        if index < other and (back := moves.get(other)) and back[0] == index:  # the other's move mends both
            continue
        partner, ways = found.kept[other], ("left", "right") if line < 3 else ("up", "down")
        text = (
            f"{each.name} lines up with nothing: moving it {ways[by > 0]} {px(abs(by))} "
            f"would align its {LINES[line]} with that of {partner.name}."
        )
        yield Finding(4, "misaligned", [each.number, partner.number], each.box, text)


def _aligning_move(layout: Layout, found: Geometry, index: int) -> tuple[int, int, float] | None:
    """The other element, the line and the move in pixels: the least that aligns a line that can be seen.

    Ali measures boxes clipped to the canvas. A move carries the whole box, so advice can't.
    """
    each, nearest = found.kept[index], found.nearest[index]
    lines = _lines(each)

    def moves(to: Iterable[tuple[int, int]]) -> Iterator[tuple[float, int, int, float]]:
        for other, line in to:
            position, length = _lines(found.kept[other])[line], layout.width if line < 3 else layout.height
            by = position - lines[line]
            if 0 <= position <= length and not _leaves_canvas(each, line < 3, by, layout):
                yield abs(by) / length, other, line, by

    best = next(moves([(nearest.other, nearest.line)]), None)
    if best is None or best[0] > nearest.gap + 1e-9:
        others = (other for other in range(len(found.kept)) if other != index)
        best = min(moves(product(others, range(len(LINES)))), default=None)
    return best and best[1:]


def _lines(each: Element) -> tuple[float, ...]:
    _, _, left, top, right, bottom = each
    return left, (left + right) / 2, right, top, (top + bottom) / 2, bottom


def _leaves_canvas(each: Element, across: bool, by: float, layout: Layout) -> bool:
    """Whether the move pushes it over an edge that it did not cross."""
    start, end, length = (
        (each.left, each.right, layout.width) if across else (each.top, each.bottom, layout.height)
    )
    return start + by < 0 <= start or end <= length < end + by


def _misplaced(layout: Layout, found: Geometry) -> Iterator[Finding]:
    if len(found.kept) < len(layout.elements):
        for each in sorted(set(layout.elements).difference(found.kept)):
            text = f"{each.name} covers 0.1% of the canvas or less, so it is not scored."
            yield Finding(None, "too_small", [each.number], each.box, text)
    for each in found.kept:
        beyond = max(-each.left, -each.top, each.right - layout.width, each.bottom - layout.height)
        if beyond > 1e-9:
            text = f"{each.name} reaches {px(beyond)} past the edge of the canvas."
            yield Finding(None, "off_canvas", [each.number], each.box, text)
