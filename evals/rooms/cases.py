"""Pairs of pictures whose answer is known: `make_case(seed, kind)`."""

import zlib
from dataclasses import dataclass, replace

import cv2
import numpy as np

from evals.rooms import faults, style
from evals.rooms.architecture import random_view
from evals.rooms.draw import Room, Shot, draw
from evals.rooms.furniture import Piece, bulk, curtains, furnish, has_room, random_piece
from evals.rooms.scene import Rng
from evals.rooms.textures import noise
from validate_layout.common.boxes import WHOLE_PICTURE, Box, area

REFRAMED = ("cropped", "zoomed", "stretched", "outpainted", "levelled")
FAITHFUL = (
    *("recoloured", "restyled", "refurnished", "staged", "emptied", "new_floor", "new_tiles", "night"),
    *("curtained", "partly_hidden", "from_lines", "from_clay", "recompressed", *REFRAMED),
)
FAULTS = (
    *(f"{thing}_{how}" for thing in ("window", "door") for how in ("removed", "added", "moved", "resized")),
    *("wall_moved", "ceiling_raised", "another_room"),
)
OTHERS = ("furniture_moved", "mirrored")
KINDS = (*FAITHFUL, *FAULTS, *OTHERS)
SIZE = (768, 512)


@dataclass(frozen=True)
class Change:
    what: str
    box: Box  # on the reference


@dataclass(frozen=True)
class Case:
    id: str
    kind: str
    reference: Shot
    render: Shot
    shell: str  # "kept" or "changed"
    changes: tuple[Change, ...]  # of the shell; for furniture_moved, of the piece
    rooms: tuple[Room, Room]  # what the two pictures were drawn from


Plan = tuple[Room, Room, Box | None]


def make_case(seed: int, kind: str, size: tuple[int, int] = SIZE, *, spare: bool = False) -> Case:
    """The same seed, kind and aspect ratio give the same two rooms at every size (width, height).

    A `spare` room has flat, muted paint and only low furniture.
    """
    if kind not in KINDS:
        raise ValueError(f"{kind!r} is not one of {', '.join(KINDS)}")
    rng = np.random.default_rng([seed, zlib.crc32(kind.encode())])
    plan = None
    while plan is None:
        room = random_room(rng, size[0] / size[1])
        plan = _faulty(rng, room, kind) if kind in FAULTS else _faithful(rng, room, kind)
    before, after, box = _spared(rng, plan, kind) if spare else plan
    x0, y0, x1, y1 = after.camera.window
    aspect = 1 if kind == "stretched" else before.camera.aspect * (x1 - x0) / (y1 - y0)
    render_size = (round(size[1] * aspect), size[1])
    reference, render = draw(before, size, lines=kind == "from_lines"), draw(after, render_size)
    if kind == "recompressed":
        render = _recompressed(render, quality=int(rng.integers(25, 60)))
    elif kind == "mirrored":
        render = Shot(
            *(np.ascontiguousarray(a[:, ::-1]) for a in (render.pixels, render.depth, render.glass))
        )
    elif kind != "recoloured":
        render = _redrawn(rng, render)
    shell = "changed" if kind in (*FAULTS, "mirrored") else "kept"
    changes = (Change(kind.replace("_", " "), box),) if box else ()
    return Case(f"{kind}-{seed}", kind, reference, render, shell, changes, (before, after))


def random_room(rng: Rng, aspect: float) -> Room:
    shell, camera = random_view(rng, aspect)
    return Room(shell, furnish(rng, shell, camera), style.random_style(rng), camera)


def _spared(rng: Rng, plan: Plan, kind: str) -> Plan:
    before, after, box = plan
    if kind not in ("curtained", "partly_hidden"):
        before, after = (
            replace(room, pieces=[p for p in room.pieces if p.kind == "art" or p.up[1] < 1.3])
            for room in (before, after)
        )
    look = before.style if kind == "from_clay" else style.muted(rng, before.style)
    if kind in ("recoloured", "recompressed", "furniture_moved"):
        new_look = style.repainted(rng, look) if kind == "recoloured" else look
    else:
        new_look = after.style if kind == "new_tiles" else style.muted(rng, after.style)
    return replace(before, style=look), replace(after, style=new_look), box


def _faithful(rng: Rng, room: Room, kind: str) -> Plan | None:
    before, after, box = room, replace(room, style=style.random_style(rng)), None
    if kind == "recompressed":
        after = room
    elif kind == "recoloured":
        after = replace(room, style=style.repainted(rng, room.style))
    elif kind == "refurnished":
        after = replace(after, pieces=furnish(rng, room.shell, room.camera))
    elif kind == "staged":
        before = replace(room, pieces=[])
    elif kind == "emptied":
        after = replace(room if rng.random() < 0.5 else after, pieces=[])
    elif kind == "new_floor":
        after = replace(room, style=style.with_materials(room.style, floor=style.random_floor(rng)))
    elif kind == "new_tiles":
        after = replace(room, style=style.tiled(rng, room.style))
    elif kind == "night":
        after = replace(room, style=style.at_night(rng, room.style))
    elif kind in ("curtained", "partly_hidden"):
        before = replace(room, pieces=[p for p in room.pieces if p.kind not in ("curtain", "rail")])
        after = replace(after, pieces=before.pieces + _cover(rng, room, kind))
    elif kind == "from_clay":
        before = replace(room, style=style.in_clay(room.style))
    elif kind in REFRAMED:
        after = _reframed(rng, after, kind)
    elif kind == "mirrored":
        box = WHOLE_PICTURE
    elif kind == "furniture_moved":
        return _rearranged(rng, room)
    # The answer can be known only while a good part of every opening shows in both pictures.
    was, now = (np.array(list(faults.open_shares(side).values())) for side in (before, after))
    if kind in ("curtained", "partly_hidden") and (was - now).max() < 0.15:
        return None
    return (before, after, box) if min(*was, *now) > 0.4 else None


def _cover(rng: Rng, room: Room, kind: str) -> list[Piece]:
    if kind == "curtained":
        windows = [o for o in room.shell.openings if o.kind == "window"]
        return [piece for window in windows for piece in curtains(window, rng.uniform(0.12, 0.27))]
    opening = room.shell.openings[rng.integers(len(room.shell.openings))]
    piece = random_piece(rng, room.shell, str(rng.choice(["shelves", "wardrobe", "plant"])))
    start, end = opening.along
    start = end - (end - start) * rng.uniform(0.2, 0.45)
    along = (start, start + piece.along[1] - piece.along[0])
    return [replace(piece, wall=opening.wall, along=along, out=(piece.out[0] + 0.1, piece.out[1] + 0.1))]


def _reframed(rng: Rng, room: Room, kind: str) -> Room:
    if kind == "levelled":
        return replace(room, camera=replace(room.camera, pitch=room.camera.pitch * 0.3, roll=0))
    zoom = {"zoomed": rng.uniform(0.85, 0.96), "outpainted": rng.uniform(1.1, 1.3)}.get(kind, 1.0)
    width, height = (rng.uniform(0.8, 0.92), rng.uniform(0.92, 1)) if kind == "cropped" else (zoom, zoom)
    x0, y0 = rng.uniform(0.2, 0.8, 2) * (1 - width, 1 - height)
    return replace(room, camera=replace(room.camera, window=(x0, y0, x0 + width, y0 + height)))


def _rearranged(rng: Rng, room: Room) -> Plan | None:
    if not room.pieces or room.pieces[0].kind not in ("sofa", "bed"):
        return None
    old, *others = room.pieces
    for _ in range(20):
        new = random_piece(rng, room.shell, old.kind)
        new = replace(old, wall=new.wall, along=(new.along[0], new.along[0] + old.along[1] - old.along[0]))
        boxes = [room.camera.box(bulk(piece, room.shell)) for piece in (old, new)]
        plain = min(map(area, boxes)) > 0.03 and abs(np.subtract(boxes[0], boxes[1])[::2]).min() > 0.1
        if plain and has_room(new, others, room.shell, room.camera):
            return room, replace(room, pieces=[new, *others]), boxes[0]
    return None


def _faulty(rng: Rng, room: Room, kind: str) -> Plan | None:
    if kind == "another_room":
        return room, random_room(rng, room.camera.aspect), WHOLE_PICTURE
    for _ in range(8):
        if kind == "wall_moved":
            edit = faults.move_wall(rng, room.shell, room.camera)
        elif kind == "ceiling_raised":
            edit = faults.raise_ceiling(rng, room.shell, room.camera)
        else:
            edit = faults.edit_opening(rng, room.shell, room.camera, *kind.split("_"))
        if edit:
            break
    else:
        return None
    places = tuple(opening for opening in (edit.gone, edit.new) if opening)
    bare = replace(room.shell, openings=tuple(o for o in room.shell.openings if o is not edit.gone))
    before = replace(room, pieces=furnish(rng, bare, room.camera, places))
    pieces = furnish(rng, edit.shell, room.camera, places) if rng.random() < 0.35 else before.pieces
    look = style.repainted(rng, room.style) if rng.random() < 0.25 else style.random_style(rng)
    after = Room(edit.shell, pieces, look, room.camera)
    shows = all(faults.place_shows(side, place) for side in (before, after) for place in places)
    return (before, after, edit.box) if shows else None


def _redrawn(rng: Rng, shot: Shot) -> Shot:
    """An image model never puts a line back exactly: lines drift by a pixel or two, and there is grain."""
    height, width = shot.depth.shape
    drift = rng.uniform(0.0005, 0.002) * width
    across, down = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    maps = [grid + drift * noise(rng, 4, 3, (width, height)) for grid in (across, down)]
    pixels, depth, glass = (
        cv2.remap(layer, *maps, how, borderMode=cv2.BORDER_REPLICATE)
        for layer, how in (
            (shot.pixels, cv2.INTER_CUBIC),
            (shot.depth, cv2.INTER_NEAREST),
            (shot.glass.view(np.uint8), cv2.INTER_NEAREST),
        )
    )
    grain = 1.5 * rng.standard_normal((height, width, 1), np.float32)
    return Shot(np.clip(pixels + grain, 0, 255).astype(np.uint8), depth, glass > 0)


def _recompressed(shot: Shot, quality: int) -> Shot:
    _, data = cv2.imencode(".jpg", shot.pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])
    return replace(shot, pixels=cv2.cvtColor(cv2.imdecode(data, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB))
