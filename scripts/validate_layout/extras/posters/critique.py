"""The evaluation text: which elements break which principle, and the least change that would mend it."""

from collections.abc import Iterator, Mapping

from validate_layout.extras.posters.geometry import LINES, WHOLLY, Geometry
from validate_layout.extras.posters.model import Element, Finding, Layout, px

# These limits choose what is worth a sentence. No score depends on them.
ALIGNED = 0.005  # of the canvas: under 3 px at 513 px
COVERING = 0.25  # mean saliency under an element; designers' layouts average 0.12 on PKU and 0.24 on CGL
BUSY = 0.08  # mean gradient under bare text; designers' layouts average 0.01 to 0.03


def box_findings(layout: Layout, found: Geometry) -> list[Finding]:
    return [*_overlaps(found), *_underlays(found), *_misaligned(layout, found), *_misplaced(layout, found)]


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


def _overlaps(found: Geometry) -> Iterator[Finding]:
    for a, b, area in found.overlaps:
        share = area / min(a.area, b.area)
        if share < 1 - WHOLLY:  # they touch, and rounding made it an overlap
            continue
        ways = (
            (a.bottom - b.top, "down"),
            (b.bottom - a.top, "up"),
            (a.right - b.left, "right"),
            (b.right - a.left, "left"),
        )
        distance, way = min(ways)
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
    for index, (gap, line, other, sign) in enumerate(found.nearest):
        mutual = found.nearest[other].other == index
        if gap <= ALIGNED or (mutual and index < other):  # one move mends both
            continue
        each, partner = found.kept[index], found.kept[other]
        ways, length = (("left", "right"), layout.width) if line < 3 else (("up", "down"), layout.height)
        text = (
            f"{each.name} lines up with nothing: moving it {ways[sign > 0]} {px(gap * length)} "
            f"would align its {LINES[line]} with that of {partner.name}."
        )
        yield Finding(4, "misaligned", [each.number, partner.number], each.box, text)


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
