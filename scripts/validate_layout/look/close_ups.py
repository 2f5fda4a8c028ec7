"""A disputed place in both pictures, for a second look. Neither is warped, so shapes can be compared."""

import math

from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import Box, centre, clipped, union
from validate_layout.look.rulers import labelled
from validate_layout.look.views import size_for, view
from validate_layout.model.finding import SIDES, Side
from validate_layout.model.frames import carried, frame_of, inverse, trusted_alignment
from validate_layout.model.look import Place
from validate_layout.model.measurement import Measurement
from validate_layout.model.packet_key import Key
from validate_layout.model.profile import ASPECTS

TOKENS = 400  # of each half
SURROUNDINGS = 0.14  # of the picture, on each side: the corners and neighbours to hold a size against
GAP = 8  # pixels


def subject_of(place: Place) -> str:
    if place.name:
        return f"the {place.name}"
    if place.kind in ASPECTS:
        return f"the {place.kind}, by material, colour and pattern. If they plainly differ, say `replaced`"
    return "every window, door, opening and wall that it shows"


def close_up(
    measurement: Measurement, pictures: dict[Side, Pixels], key: Key, place: Place, number: int
) -> Image.Image:
    """A above B, at one scale."""
    crops = _crops(measurement, pictures, place)
    sizes = {role: _in_pixels(crops[role], pictures[role]) for role in SIDES}
    halves = []
    for label, role in key.roles.items():
        size = size_for(sizes[role][0] / sizes[role][1], TOKENS)
        halves.append(labelled(view(pictures[role], frame_of(crops[role]), size), f"{number}{label}"))
    upper, lower = halves
    sheet = Image.new("RGB", (max(upper.width, lower.width), upper.height + GAP + lower.height), "white")
    sheet.paste(upper)
    sheet.paste(lower, (0, upper.height + GAP))
    return sheet


def _crops(measurement: Measurement, pictures: dict[Side, Pixels], place: Place) -> dict[Side, Box]:
    """Two boxes of one shape, round the place in each file, that show about as much of the room."""
    (height, width), (render_height, render_width) = (pictures[role].shape[:2] for role in SIDES)
    alignment = trusted_alignment(measurement)
    zoom = abs(alignment[0][0] * alignment[1][1]) if alignment else 1.0
    scale = math.sqrt(zoom * render_width * render_height / (width * height))
    # How many fractions of each file a fraction of the photo takes.
    units: dict[Side, tuple[float, float]] = {
        "reference": (1.0, 1.0),
        "render": (scale * width / render_width, scale * height / render_height),
    }
    boxes: dict[Side, Box] = {"reference": place.box, "render": place.render_box}
    if alignment:  # then both show the same part of the room, and a thing that slid is seen to
        both = union(place.box, carried(place.render_box, inverse(alignment)))
        boxes = {"reference": both, "render": carried(both, alignment)}
    spans = [
        min(
            max((boxes[role][axis + 2] - boxes[role][axis]) / units[role][axis] for role in SIDES)
            + 2 * SURROUNDINGS,
            *(1 / units[role][axis] for role in SIDES),
        )
        for axis in (0, 1)
    ]
    crops = {}
    for role in SIDES:
        wide, high = (span * unit for span, unit in zip(spans, units[role], strict=True))
        x, y = centre(boxes[role])
        left, top = min(max(x - wide / 2, 0), 1 - wide), min(max(y - high / 2, 0), 1 - high)
        crops[role] = clipped((left, top, left + wide, top + high))
    return crops


def _in_pixels(box: Box, pixels: Pixels) -> tuple[float, float]:
    return (box[2] - box[0]) * pixels.shape[1], (box[3] - box[1]) * pixels.shape[0]
