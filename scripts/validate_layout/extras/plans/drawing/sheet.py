"""A whole drawing: title, storeys side by side, key, scale bar, faults and a description in words."""

import math
import textwrap
from collections.abc import Sequence
from xml.etree.ElementTree import Element, tostring

from validate_layout.extras.plans.check import Violation
from validate_layout.extras.plans.drawing.labels import room_name
from validate_layout.extras.plans.drawing.storey import STREET_WIDTH, draw_storey, tint
from validate_layout.extras.plans.drawing.svg import (
    CHARACTER,
    FAULT,
    INK,
    MUTED,
    PAPER,
    SCALE,
    SOUND,
    Canvas,
    add,
    shortened,
)
from validate_layout.extras.plans.geometry import bounds, covered_area
from validate_layout.extras.plans.model import DISCLAIMER, Box, Brief, Room

MARGIN, LINE, TEXT_SIZE = 28, 19, 13  # px
MIN_WIDTH, COLUMN = 760, 440  # px
SURROUND = 1.2  # m around the lot
REACH = 10  # m: what lies further than this from the lot, or from every room, is cut off
MOST_LISTED = 150
STOREY_NAMES = {0: "Ground floor", 1: "First floor", 2: "Second floor", 3: "Third floor"}


def view_of(brief: Brief, rooms: Sequence[Room]) -> Box:
    """The ground to show. Give it the rooms of both plans, and the two drawings will register."""
    lot = (0, 0, brief.width, brief.depth)
    built = bounds([room.box for room in rooms] or [(0, 0, REACH, REACH)])
    spans = []
    for axis in (0, 1):
        low, high = lot[axis], lot[axis + 2]
        first, last = (min(max(built[side], low - REACH), high + REACH) for side in (axis, axis + 2))
        spans.append((max(min(low, first), first - 2 * REACH), min(max(high, last), last + 2 * REACH)))
    (x0, x1), (y0, y1) = spans
    return x0 - SURROUND, y0 - STREET_WIDTH, x1 + SURROUND, y1 + SURROUND


def draw(
    brief: Brief,
    rooms: Sequence[Room],
    violations: Sequence[Violation],
    view: Box,
    title: str,
    note: str = "",
) -> str:
    storeys = sorted({*range(brief.storeys), *(room.storey for room in rooms)})
    panel = (view[2] - view[0]) * SCALE, (view[3] - view[1]) * SCALE
    width = math.ceil(max(MIN_WIDTH, len(storeys) * (panel[0] + MARGIN) + MARGIN))
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img"})
    root.attrib |= {"aria-labelledby": "title", "aria-describedby": "description"}
    add(root, "title", title, id="title")
    add(root, "desc", describe(brief, rooms, violations), id="description")
    hatch = add(add(root, "defs"), "pattern", id="fault", width=6, height=6, patternUnits="userSpaceOnUse")
    hatch.set("patternTransform", "rotate(45)")
    add(hatch, "rect", width=1.5, height=6, fill=FAULT, opacity=0.5)
    add(root, "rect", width="100%", height="100%", fill=PAPER)
    page = add(root, "g", font_family="Helvetica, Arial, sans-serif", font_size=TEXT_SIZE, fill=INK)

    add(page, "text", shortened(title, width // 13), x=MARGIN, y=42, font_size=21, font_weight="700")
    colour = FAULT if violations else SOUND
    add(page, "text", _verdict(violations), x=MARGIN, y=66, fill=colour, font_size=15, font_weight="700")
    y = _paragraph(page, _site_facts(brief, rooms), MARGIN, 87, width - 2 * MARGIN, MUTED) + 32

    for place, storey in enumerate(storeys):
        x = MARGIN + place * (panel[0] + MARGIN)
        add(page, "text", _storey_name(storey).upper(), x=x, y=y - 8, font_weight="700", letter_spacing=1.5)
        frame = add(page, "svg", x=x, y=y, width=panel[0], height=panel[1])
        draw_storey(Canvas(frame, view), brief, rooms, storey, violations)
    y += panel[1] + 28

    _scale_bar(page, y)
    y = _key(page, brief, rooms, y + 36, width)
    y = _paragraph(page, note, MARGIN, y + 8, width - 2 * MARGIN, INK)
    y = _faults(page, violations, y, width)
    add(page, "text", DISCLAIMER, x=MARGIN, y=y + 12, font_weight="700")
    height = math.ceil(y + 12 + MARGIN)
    root.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    return tostring(root, encoding="unicode") + "\n"


def describe(brief: Brief, rooms: Sequence[Room], violations: Sequence[Violation]) -> str:
    """What a screen reader says in place of the drawing."""
    sentences = [_site_facts(brief, rooms)]
    groups: dict[tuple[int, str], list[str]] = {}
    for room in rooms:
        owner = "shared" if room.dwelling is None else f"dwelling {room.dwelling}"
        groups.setdefault((room.storey, owner), []).append(f"{room_name(room).lower()} {room.area:.1f} m²")
    sentences += (
        f"{_storey_name(n)}, {owner}: {', '.join(parts)}." for (n, owner), parts in sorted(groups.items())
    )
    sentences += [f"{_verdict(violations)}.", *(fault.text for fault in violations[:MOST_LISTED]), DISCLAIMER]
    return " ".join(sentences)


def _verdict(violations: Sequence[Violation]) -> str:
    count = len(violations)
    return (
        f"Infeasible: {count} violation{'s' * (count > 1)}" if count else "Feasible: every constraint is met"
    )


def _storey_name(storey: int) -> str:
    return STOREY_NAMES.get(storey, f"Storey {storey}")


def _site_facts(brief: Brief, rooms: Sequence[Room]) -> str:
    footprint = covered_area(room.box for room in rooms)
    kind = {"adu_pair": "ADU pair on a lot", "courtyard": "Courtyard housing on a lot"}.get(
        brief.type or "", "Lot"
    )
    return (
        f"{kind} of {brief.width:g} × {brief.depth:g} m. Footprint {footprint:.1f} m², "
        f"open space {1 - footprint / (brief.width * brief.depth):.1%} (at least {brief.min_open_space:.1%})."
    )


def _paragraph(page: Element, text: str, x: float, y: float, width: float, colour: str) -> float:
    for line in textwrap.wrap(text, int(width / (TEXT_SIZE * CHARACTER)), max_lines=4):
        add(page, "text", line, x=x, y=y, fill=colour)
        y += LINE
    return y


def _scale_bar(page: Element, y: float) -> None:
    for metre in range(5):
        fill = PAPER if metre % 2 else INK
        add(page, "rect", x=MARGIN + metre * SCALE, y=y - 10, width=SCALE, height=6, fill=fill, stroke=INK)
    for metre in range(6):
        text = "5 m" if metre == 5 else str(metre)
        add(page, "text", text, x=MARGIN + metre * SCALE - 3, y=y + 10, font_size=11)
    note = "Dashed: setback lines. Sizes are to wall centres; doors and stairs are indicative."
    add(page, "text", note, x=MARGIN + 6 * SCALE, y=y - 2, font_size=11, fill=MUTED)


def _key(page: Element, brief: Brief, rooms: Sequence[Room], y: float, width: int) -> float:
    names: dict[str | None, str] = {
        dwelling.id: f"{shortened(dwelling.id, 20)}, {dwelling.bedrooms}-bedroom"
        for dwelling in brief.dwellings
    }
    if any(room.dwelling is None for room in rooms):
        names[None] = "Common"
    x: float = MARGIN
    for dwelling, name in names.items():
        text = f"{name}, {sum(room.area for room in rooms if room.dwelling == dwelling):.1f} m²"
        length = len(text) * TEXT_SIZE * CHARACTER + 30
        if x + length > width - MARGIN:
            x, y = MARGIN, y + LINE + 3
        add(page, "rect", x=x, y=y - 12, width=14, height=14, fill=tint(brief, dwelling), stroke=INK)
        add(page, "text", text, x=x + 20, y=y)
        x += length
    return y + LINE


def _faults(page: Element, violations: Sequence[Violation], top: float, width: int) -> float:
    listed = list(enumerate(violations[:MOST_LISTED], 1))
    columns = max(1, (width - 2 * MARGIN) // COLUMN)
    span, each, bottom = (width - 2 * MARGIN) / columns, math.ceil(len(listed) / columns), top
    for column in range(columns):
        x, y = MARGIN + column * span, top
        for number, violation in listed[column * each : (column + 1) * each]:
            add(page, "text", str(number), x=x + 16, y=y, fill=FAULT, font_weight="700", text_anchor="end")
            y = _paragraph(page, violation.text, x + 24, y, span - 30, INK)
        bottom = max(bottom, y)
    if rest := len(violations) - len(listed):
        bottom = _paragraph(page, f"And {rest} more, which --json lists.", MARGIN, bottom, width, MUTED)
    return bottom
