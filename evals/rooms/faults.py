"""Edits that change a shell, each with the solids that mark where."""

from dataclasses import dataclass, replace

import numpy as np

from evals.rooms.architecture import build_shell, fits, in_sight, random_opening
from evals.rooms.draw import Room
from evals.rooms.furniture import build_pieces
from evals.rooms.raycast import cast
from evals.rooms.scene import WALLS, Camera, Opening, Rng, Shell
from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import Box, area

GLANCE = (96, 64)  # the size at which visibility is checked
NARROWEST = 3.25  # metres: room for the widest sofa and the rug
SMALLEST_SHIFT = 0.035  # of the picture: an edge that moves less is not called a fault


@dataclass(frozen=True)
class Edit:
    shell: Shell
    box: Box
    gone: Opening | None = None
    new: Opening | None = None


def edit_opening(rng: Rng, shell: Shell, camera: Camera, thing: str, how: str) -> Edit | None:
    """Removes, adds, moves or resizes a window or a door. None when this try does not fit or show."""
    gone = new = None
    if how == "added":
        new = random_opening(rng, shell, thing)
    else:
        choices = [o for o in shell.openings if o.kind.startswith(thing)]
        if not choices:
            return None
        gone = choices[rng.integers(len(choices))]
        if how != "removed":
            new = _moved(rng, gone) if how == "moved" else _resized(rng, gone)
    edited = replace(shell, openings=tuple(o for o in (*shell.openings, new) if o and o is not gone))
    if new and not (fits(edited, new) and in_sight(edited, new, camera)):
        return None
    outlines = [shell.outline(o) for o in (gone, new) if o]
    boxes = np.array([camera.box(outline) for outline in outlines])
    if len(boxes) == 2 and np.ptp(boxes, axis=0).max() < SMALLEST_SHIFT:
        return None
    return Edit(edited, camera.box(*outlines), gone, new)


def _moved(rng: Rng, opening: Opening) -> Opening:
    shift = rng.choice([-1, 1]) * rng.uniform(0.45, 1.4)
    return replace(opening, along=(opening.along[0] + shift, opening.along[1] + shift))


def _resized(rng: Rng, opening: Opening) -> Opening:
    (start, end), (sill, top) = opening.along, opening.up
    factor = rng.uniform(1.35, 1.9) ** (rng.choice([-1, 1]) if end - start > 1.1 else 1)
    if opening.kind == "window" and rng.random() < 0.3:
        return replace(opening, up=(top - (top - sill) * factor, top))
    growth, anchor = (end - start) * (factor - 1), rng.choice([0, 0.5, 1])
    return replace(opening, along=(start - growth * anchor, end + growth * (1 - anchor)))


def move_wall(rng: Rng, shell: Shell, camera: Camera) -> Edit | None:
    wall = str(rng.choice(WALLS))
    shift = rng.choice([-1, 1]) * rng.uniform(0.6, 1.2) * (1.3 if wall == "back" else 1)
    edited = replace(shell, **{wall: getattr(shell, wall) + shift})
    faces = [s.on_wall(wall, s.extent(wall), (0, s.height), (0, 0)) for s in (shell, edited)]
    before, after = (np.array(camera.box(face)) for face in faces)
    shows = (
        min(area(camera.box(face)) for face in faces) > 0.08 and abs(before - after).max() > SMALLEST_SHIFT
    )
    standing_room = edited.left + 0.4 < camera.position[0] < edited.right - 0.4
    standing_room &= min(edited.right - edited.left, edited.back - 0.8) > NARROWEST
    if (
        shows
        and standing_room
        and all(fits(edited, o) and in_sight(edited, o, camera) for o in edited.openings)
    ):
        return Edit(edited, camera.box(*faces))
    return None


def raise_ceiling(rng: Rng, shell: Shell, camera: Camera) -> Edit | None:
    edited = replace(shell, height=shell.height + rng.uniform(0.45, 0.9))
    top = (shell.height, shell.height)
    lines = [shell.on_wall(wall, shell.extent(wall), top, (0, 0)) for wall in WALLS]
    x0, _, x1, y1 = camera.box(*lines)
    return Edit(edited, (x0, 0.0, x1, y1)) if y1 > 0.14 else None


def open_shares(room: Room) -> dict[Opening, float]:
    """How much of each opening in the frame no furniture, column or wall covers."""
    solids = build_shell(room.shell, cornice=False) + build_pieces(room.pieces, room.shell)
    depth = cast(solids, room.camera, GLANCE).depth
    shares = {}
    for opening in room.shell.openings:
        plane = _depth_of(room, opening)
        inside = plane < plane.max()
        shares[opening] = float((depth[inside] > plane[inside] - 0.1).mean()) if inside.any() else 0.0
    return shares


def place_shows(room: Room, opening: Opening) -> bool:
    """Whether the place of an opening, there or not, is mostly in plain view."""
    alone = replace(room, shell=replace(room.shell, openings=(opening,)))
    return open_shares(alone)[opening] > 0.75


def _depth_of(room: Room, opening: Opening) -> Floats:
    sheet = room.shell.on_wall(opening.wall, opening.along, opening.up, (0, 0.01))
    return cast([sheet], room.camera, GLANCE).depth
