"""What a look's boxes say of sizes and places. Boxes can't convict, but they are a good alarm.

Each side is held against the rest of the room, and not only against the alignment: a fit absorbs part of a
local change, and misses a small move of the camera.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import linear_regression, median

from validate_layout.common.boxes import SIDE_NAMES, WHOLE_PICTURE, Box, centre
from validate_layout.model.frames import carried, inverse, shared_view, trusted_alignment
from validate_layout.model.look import Element
from validate_layout.model.measurement import Measurement

# Shares of an element's size. Faithful renders redraw an opening up to about a tenth off.
CLEARLY_OFF = 0.17
SOMEWHAT_OFF = 0.08  # bears out a reviewer who says that it differs

# How far the shifts of two sides may differ in an honest answer about a kept room, in shares of the picture.
# Each is a little under a whole number of points, in which boxes are read.
UPRIGHT = 0.0195
LEVEL = 0.039  # perspective slopes these, so a box's top and bottom are less sure
VAGUE = 0.049  # for the ends of a corner or a wall
RIM = 0.012  # a side this near the edge of the view is where the picture ends
# A camera move shifts all sides by one straight rule. Three elements must follow it, and closely.
WITNESSES, CLOSELY = 3, 0.75
LEAST_SPAN = 0.25  # of the picture, between the sides from which a zoom is told

# Shares of the picture that stand in for an element's size.
WALL = 0.38  # for walls, corners and the ceiling, whose lines drift most
CUT_OFF = 0.25  # at least, for a thing that runs out of the picture
SMALL = 0.13  # at least, for any other; drift alone would fail a small one
_SURFACES = ("corner", "wall", "ceiling", "beam")


@dataclass(frozen=True)
class Offset:
    """How far an element is off, by its size or by its place, whichever is more."""

    share: float  # of its own size
    growth: tuple[float, float] | None
    shift: tuple[float, float] | None


@dataclass(frozen=True)
class _Side:
    of: str  # the element's name
    index: int  # in a box
    at: float  # on the photo
    shift: float  # in the photo's frame
    unwarped: float  # from the one file to the other
    slack: float


class Sizes:
    """Of the elements that one look saw in both pictures."""

    def __init__(self, elements: Sequence[Element], measurement: Measurement) -> None:
        self._elements = elements
        self._is_aligned = trusted_alignment(measurement) is not None
        sides = [side for element in elements for side in _sides_of(element, measurement)]
        self._by_axis = [[side for side in sides if side.index % 2 == axis] for axis in (0, 1)]

    def out_of_step(self) -> set[str]:
        """The names of the elements whose edges have moved, or whose boxes disagree with the others'."""
        names = {
            element.name
            for element in self._elements
            if element.kind not in _SURFACES
            and element.growth
            and element.shift
            and _offset(element, element.growth, element.shift).share >= CLEARLY_OFF
            and not self._has_moved(element)
        }
        for sides in self._by_axis:
            if self._is_aligned and len({side.of for side in sides}) == 1:
                sides = [*sides, _Side("", 0, 0.5, 0.0, 0.0, 0.0)]  # with nothing else, the fit is the room
            if _spread(sides, [side.shift for side in sides]) < 1 or _is_a_camera_move(sides):
                continue
            # The fit may have followed the very thing that changed, and then all the others seem off.
            unwarped = _strays([replace(side, shift=side.unwarped) for side in sides])
            names |= min(_strays(sides), unwarped, key=len)
            # Or most of what was listed may have moved, and the few that stayed seem off.
            farthest = max((side for side in sides if side.of), key=lambda side: abs(side.shift) / side.slack)
            names |= {farthest.of} if self._is_aligned else set()
        return names

    def offset_of(self, element: Element) -> Offset | None:
        """None where the pictures don't line up, so that boxes can't say how much."""
        if element.growth is None or element.shift is None or not self._is_aligned:
            return None
        by_edges, by_room = _offset(element, element.growth, element.shift), self._against_the_room(element)
        # The edges are the more exact, but they are held against the fit alone.
        is_of_the_camera = by_room.share < SOMEWHAT_OFF <= by_edges.share and self._has_moved(element)
        return by_room if by_edges.share < SOMEWHAT_OFF or is_of_the_camera else by_edges

    def _against_the_room(self, element: Element) -> Offset:
        box = element.reference_box or element.box
        growth, shift = [], []
        for axis, sides in enumerate(self._by_axis):
            slope, start = _room_rule([side for side in sides if side.of != element.name])
            own = {s.index: s.shift - slope * s.at - start for s in sides if s.of == element.name}
            first = own.get(axis, 0.0)
            last = first if (element.kind, axis) == ("corner", 0) else own.get(axis + 2, 0.0)
            growth.append(round(max(1 + (last - first) / max(box[axis + 2] - box[axis], 0.01), 0.05), 3))
            shift.append(round((first + last) / 2, 3))
        return _offset(element, (growth[0], growth[1]), (shift[0], shift[1]))

    def _has_moved(self, element: Element) -> bool:
        """Whether it is off together with the rest of the room."""
        return any(
            _is_a_camera_move(sides) and any(s.of == element.name and abs(s.shift) >= s.slack for s in sides)
            for sides in self._by_axis
        )


def _sides_of(element: Element, measurement: Measurement) -> list[_Side]:
    before, after = element.reference_box, element.render_box
    if element.state != "both" or not (before and after):
        return []
    view, in_file = WHOLE_PICTURE, after
    if alignment := trusted_alignment(measurement):
        view, after = shared_view(alignment), carried(after, inverse(alignment))
    if element.kind == "corner":  # a line, down the middle of its box
        before, after, in_file = ((centre(box)[0], *box[1:]) for box in (before, after, in_file))
    sides = []
    for index, name in enumerate(SIDE_NAMES):
        axis, at = index % 2, before[index]
        is_in_view = all(view[axis] + RIM < box[index] < view[axis + 2] - RIM for box in (before, after))
        # Behind a curtain, a sloping top or bottom is read at another place along the wall.
        is_covered = bool({name, *("left", "right") * axis}.intersection(element.covered))
        if is_in_view and not is_covered and (element.kind, name) != ("corner", "right"):
            slack = UPRIGHT if axis == 0 else VAGUE if element.kind in _SURFACES else LEVEL
            sides.append(_Side(element.name, index, at, after[index] - at, in_file[index] - at, slack))
    return sides


def _spread(sides: Sequence[_Side], shifts: Sequence[float]) -> float:
    """From 1, two of the sides disagree by more than honest ones do."""
    pairs = combinations(zip(sides, shifts, strict=True), 2)
    return max((abs(a - b) / max(one.slack, other.slack) for (one, a), (other, b) in pairs), default=0.0)


def _strays(sides: Sequence[_Side]) -> set[str]:
    """The elements that are out of step with most, or else those that are the farthest out."""
    middle = median([side.shift for side in sides] + [0.0] * (len(sides) % 2 == 0))
    strays = [(abs(side.shift - middle) / side.slack, side.of) for side in sides if side.of]
    return {name for stray, name in strays if stray >= min(1, CLOSELY * max(strays)[0])}


def _is_a_camera_move(sides: Sequence[_Side]) -> bool:
    slope, _ = _room_rule(sides)
    left_over = [side.shift - slope * side.at for side in sides]
    return len({side.of for side in sides}) >= WITNESSES and _spread(sides, left_over) < CLOSELY


def _room_rule(sides: Sequence[_Side]) -> tuple[float, float]:
    """The zoom and the shift that these sides have in common, as a slope and its start."""
    places, shifts = [side.at for side in sides], [side.shift for side in sides]
    if len(sides) < WITNESSES or max(places) - min(places) < LEAST_SPAN:
        return 0.0, median(shifts or [0.0])
    slope, start = linear_regression(places, shifts)
    return slope, start


def _offset(element: Element, growth: tuple[float, float], shift: tuple[float, float]) -> Offset:
    box = element.reference_box or element.box
    sizes = box[2] - box[0], box[3] - box[1]
    yardsticks = [_yardstick(element, box, axis) for axis in (0, 1)]
    resized = max(abs(growth[axis] - 1) * sizes[axis] / yardsticks[axis] for axis in (0, 1))
    moved = max(abs(shift[axis]) / yardsticks[axis] for axis in (0, 1))
    return Offset(resized, growth, None) if resized >= moved else Offset(moved, None, shift)


def _yardstick(element: Element, box: Box, axis: int) -> float:
    """The length, as a share of the picture, that a change along this axis is held against."""
    if element.kind in _SURFACES:
        return WALL
    is_cut_off = box[axis] < 0.01 or box[axis + 2] > 0.99
    return max(box[axis + 2] - box[axis], CUT_OFF if is_cut_off else SMALL)
