"""Room names, areas and sizes, fitted into the floor that doors and stairs leave free."""

from collections.abc import Sequence

from validate_layout.extras.plans.drawing.svg import CHARACTER, INK, MUTED, SCALE, Canvas, add
from validate_layout.extras.plans.geometry import shared_area
from validate_layout.extras.plans.model import MAX_OVERLAP, Box, Room

LEADING = 1.2


def room_name(room: Room) -> str:
    name = (room.written_type or room.type).replace("_", " ").strip()
    return name[0].upper() + name[1:]


def label_room(canvas: Canvas, room: Room, obstacles: Sequence[Box], floor: str) -> None:
    free = room.box
    for obstacle in obstacles:
        if shared_area(free, obstacle) > MAX_OVERLAP:
            free = _beside(free, obstacle)
    lines = [room_name(room), f"{room.area:.1f} m²", f"{room.width:.2f} × {room.depth:.2f}"]
    options = [
        (box, count, size, upright)
        for box in (free, room.box)
        for count, size in ((3, 12), (2, 11), (2, 9))
        for upright in (True, False)
    ]
    options.sort(key=lambda option: (option[0] != free, not option[3]))
    box, count, size, upright = next(
        (option for option in options if _fits(lines, *option)), (room.box, 2, 8, room.width >= room.depth)
    )
    halo = {"stroke": floor, "stroke_width": "3", "stroke_linejoin": "round", "paint_order": "stroke"}
    group = canvas.text(((box[0] + box[2]) / 2, (box[1] + box[3]) / 2), upright, font_size=size, **halo)
    for number, line in enumerate(lines[:count]):
        style = {"font_weight": "600", "fill": INK} if number == 0 else {"fill": MUTED}
        small = {"font_size": "10"} if number == 2 else {}
        add(group, "text", line, y=(number - count / 2 + 0.8) * size * LEADING, **style, **small)


def _fits(lines: Sequence[str], box: Box, count: int, size: int, upright: bool) -> bool:
    padding = 12 if count > 2 else 8 if size > 9 else 4
    spans = (box[2] - box[0]) * SCALE - padding, (box[3] - box[1]) * SCALE - padding
    across, down = spans if upright else spans[::-1]
    return max(map(len, lines[:count])) * size * CHARACTER <= across and count * size * LEADING <= down


def _beside(box: Box, obstacle: Box) -> Box:
    """The largest part of the box that lies to one side of the obstacle."""
    x0, y0, x1, y1 = box
    parts = (
        (x0, y0, obstacle[0], y1),
        (x0, y0, x1, obstacle[1]),
        (obstacle[2], y0, x1, y1),
        (x0, obstacle[3], x1, y1),
    )
    return max(parts, key=lambda part: max(0, part[2] - part[0]) * max(0, part[3] - part[1]))
