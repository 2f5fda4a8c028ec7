"""One storey on its lot: floors, walls, doors, stairs, dimensions and faults."""

from collections import Counter
from collections.abc import Sequence

from validate_layout.extras.plans.access import stairs
from validate_layout.extras.plans.check import Violation
from validate_layout.extras.plans.drawing.doors import Door, hang_doors, place_flight
from validate_layout.extras.plans.drawing.labels import label_room
from validate_layout.extras.plans.drawing.svg import FAULT, INK, MUTED, PAPER, SCALE, Canvas, add
from validate_layout.extras.plans.geometry import Wall, bounds, free_walls, intersection, outward, shared_area
from validate_layout.extras.plans.model import Box, Brief, Room

TINTS = ("#f6e3c5", "#d5e6f3", "#dcebd0", "#eadcf0", "#f7f0b9", "#cfebe6", "#f3dad6", "#dcdff5")
COMMON_TINT, LAWN, ROAD, BELOW = "#e8e8e6", "#f7faf4", "#e3e5e8", "#f0f2ef"
THICK, THIN = 6, 2.5  # px: walls around a dwelling, and within it
SKETCHED = 1.5  # px: all walls, where rooms overlap and heavy lines would hide them
STREET_WIDTH = 1.2  # m, as drawn
TREAD = 0.25  # m


def tint(brief: Brief, dwelling: str | None) -> str:
    ids = [dwelling.id for dwelling in brief.dwellings]
    return COMMON_TINT if dwelling is None else TINTS[ids.index(dwelling) % len(TINTS)]


def draw_storey(
    canvas: Canvas, brief: Brief, rooms: Sequence[Room], storey: int, violations: Sequence[Violation]
) -> None:
    level = [room for room in rooms if room.storey == storey]
    every_door = hang_doors(brief, rooms)
    doors = [door for door in every_door if rooms[door.room].storey == storey]
    flights = [
        place_flight(rooms[a].box, rooms[b].box, every_door)
        for a, b in stairs(rooms)
        if storey in (rooms[a].storey, rooms[b].storey)
    ]
    heaped = any(violation.category == "overlap" for violation in violations)

    _site(canvas, brief, storey)
    for room in rooms:
        if room.storey == storey - 1:
            canvas.box(room.box, fill=BELOW, stroke=BELOW)
    for room in sorted(level, key=lambda room: -room.area):
        add(canvas.box(room.box, fill=tint(brief, room.dwelling)), "title", room.id)
    _hatch(canvas, brief, level, violations)
    for box in flights:
        _stair(canvas, box)
    for room in level:
        canvas.box(room.box, fill="none", stroke=INK, stroke_width=SKETCHED if heaped else THIN)
        kin = [other.box for other in level if other.dwelling == room.dwelling]
        for wall in [] if heaped else free_walls(room.box, kin):
            canvas.line(*_ends(wall), stroke=INK, stroke_width=THICK, stroke_linecap="square")
    for door in doors:
        _door(canvas, door, tint(brief, rooms[door.room].dwelling), THIN if heaped else THICK)
    for room in level:
        others = [other.box for other in level if other is not room]
        swings = [door.swing for door in doors if door.has_leaf]
        label_room(canvas, room, swings + flights + others, tint(brief, room.dwelling))
    if level:
        _dimensions(canvas, bounds(room.box for room in level))
    _badges(canvas, level, violations)


def _site(canvas: Canvas, brief: Brief, storey: int) -> None:
    left, _, right, _ = canvas.view
    canvas.box((left, -STREET_WIDTH, right, 0), fill=ROAD)
    street = canvas.text(((left + right) / 2, -STREET_WIDTH / 2), font_size=12, fill=MUTED, letter_spacing=4)
    add(street, "text", "STREET", y=4)
    lot = (0, 0, brief.width, brief.depth)
    canvas.box(lot, fill=PAPER if storey else LAWN, stroke=MUTED, stroke_dasharray="16 4 3 4")
    if brief.storey_capacity:
        canvas.box(brief.envelope, fill="none", stroke="#8d959c", stroke_dasharray="5 4")


def _ends(wall: Wall, inward: float = 0) -> tuple[tuple[float, float], tuple[float, float]]:
    position = wall.position - outward(wall.side) * inward
    if wall.side % 2:
        return (wall.start, position), (wall.end, position)
    return (position, wall.start), (position, wall.end)


def _door(canvas: Canvas, door: Door, floor: str, thickness: float) -> None:
    hinge, latch = _ends(door.wall)
    canvas.line(hinge, latch, stroke=floor, stroke_width=thickness + 1)
    if door.has_leaf:
        tip, _ = _ends(door.wall, abs(door.wall.length))
        canvas.line(hinge, tip, stroke=INK, stroke_width=1.5)
        (hx, hy), (tx, ty), (lx, ly) = (canvas.point(*point) for point in (hinge, tip, latch))
        clockwise = (tx - hx) * (ly - hy) > (ty - hy) * (lx - hx)
        radius = abs(door.wall.length) * SCALE
        arc = f"M{tx:.1f} {ty:.1f}A{radius:.1f} {radius:.1f} 0 0 {clockwise:d} {lx:.1f} {ly:.1f}"
        add(canvas.element, "path", d=arc, fill="none", stroke=MUTED, stroke_width=0.7)


def _stair(canvas: Canvas, box: Box) -> None:
    canvas.box(box, fill="none", stroke=MUTED, stroke_width=0.7)
    axis = int(box[3] - box[1] > box[2] - box[0])
    for step in range(1, round((box[axis + 2] - box[axis]) / TREAD)):
        tread = Wall(axis, box[axis] + step * TREAD, box[1 - axis], box[3 - axis])
        canvas.line(*_ends(tread), stroke=MUTED, stroke_width=0.7)


def _dimensions(canvas: Canvas, outline: Box) -> None:
    x0, y0, x1, y1 = outline
    for wall in (Wall(3, y1, x0, x1), Wall(2, x1, y0, y1)):
        start, end = _ends(wall, -0.5)
        canvas.line(start, end, stroke=MUTED, stroke_width=0.7)
        for x, y in (start, end):
            canvas.line((x - 0.1, y - 0.1), (x + 0.1, y + 0.1), stroke=INK, stroke_width=1.2)
        (ax, ay), (bx, by) = _ends(wall, -0.75)
        label = canvas.text(((ax + bx) / 2, (ay + by) / 2), wall.side == 3, font_size=11, fill=MUTED)
        add(label, "text", f"{wall.length:.2f} m", y=4)


def _hatch(canvas: Canvas, brief: Brief, level: Sequence[Room], violations: Sequence[Violation]) -> None:
    """Floor that is claimed twice, or lies beyond a setback line."""
    boxes = {room.id: room.box for room in level}
    x0, y0, x1, y1 = canvas.view
    left, front, right, rear = brief.envelope
    beyond = (x0, y0, left, y1), (right, y0, x1, y1), (left, y0, right, front), (left, rear, right, y1)
    for violation in violations:
        named = [boxes[name] for name in violation.rooms if name in boxes]
        if named and violation.category in ("overlap", "outside_lot"):
            for other in named[1:] or beyond:
                if shared_area(named[0], other):
                    canvas.box(intersection(named[0], other), fill="url(#fault)")


def _badges(canvas: Canvas, level: Sequence[Room], violations: Sequence[Violation]) -> None:
    """Each fault's number stands in its room, or on the overlap itself."""
    boxes = {room.id: room.box for room in level}
    placed: Counter[str] = Counter()
    for number, violation in enumerate(violations, 1):
        named = [boxes[name] for name in violation.rooms if name in boxes]
        if not named or violation.category == "missing_rooms":
            continue
        if len(named) == 2:
            x0, y0, x1, y1 = intersection(*named)
            at = (x0 + x1) / 2, (y0 + y1) / 2
        else:
            at = named[0][0] + 0.3 + 0.48 * placed[violation.rooms[0]], named[0][3] - 0.3
            placed[violation.rooms[0]] += 1
        badge = canvas.text(at, font_size=10, font_weight="700")
        add(badge, "circle", r=8.5, fill=FAULT, stroke=PAPER)
        add(badge, "text", str(number), y=3.5, fill=PAPER)
