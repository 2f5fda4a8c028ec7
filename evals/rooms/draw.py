"""Turns a furnished shell into a picture and its true depth."""

from dataclasses import dataclass

import cv2
import numpy as np

from evals.rooms.architecture import build_shell
from evals.rooms.furniture import Piece, build_pieces, bulk
from evals.rooms.raycast import Hits, cast
from evals.rooms.scene import Camera, Shell, Solid
from evals.rooms.style import FITTED, Style
from evals.rooms.textures import SIDE
from validate_layout.common.arrays import Floats, Mask, Pixels

OVERSAMPLING = 1.4
LIGHT_STEP = 3  # light varies slowly, so it is worked out for every third sample
TILE_AXES = np.array([(2, 1), (0, 2), (0, 1)])  # a tile's across and up, for each axis of a normal
PLAN_CELL = 0.04  # metres


@dataclass(frozen=True)
class Room:
    shell: Shell
    pieces: list[Piece]
    style: Style
    camera: Camera


@dataclass(frozen=True)
class Shot:
    pixels: Pixels  # RGB
    depth: Floats  # metres along the optical axis; at a window, to the pane
    glass: Mask


def draw(room: Room, size: tuple[int, int], *, lines: bool = False) -> Shot:
    solids = build_shell(room.shell, cornice=room.style.cornice) + build_pieces(room.pieces, room.shell)
    hits = cast(solids, room.camera, (round(size[0] * OVERSAMPLING), round(size[1] * OVERSAMPLING)))
    pixels = _line_drawing(hits, solids) if lines else _shaded(hits, solids, room)
    depth, solid = (
        cv2.resize(a, size, interpolation=cv2.INTER_NEAREST_EXACT) for a in (hits.depth, hits.solid)
    )
    glass = np.array([s.material == "glass" for s in solids])[solid]
    smooth = cv2.resize(cv2.GaussianBlur(pixels, (3, 3), 0.6), size, interpolation=cv2.INTER_LINEAR)
    return Shot(smooth, depth, glass)


def _line_drawing(hits: Hits, solids: list[Solid]) -> Pixels:
    _, material = np.unique([s.material for s in solids], return_inverse=True)
    face = (material[hits.solid] * 3 + hits.axis).astype(np.uint8)
    ink = cv2.morphologyEx(face, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > 0
    ink |= abs(cv2.Laplacian(1 / hits.depth, -1)) * hits.depth > 0.015
    return cv2.cvtColor(np.where(ink, 30, 250).astype(np.uint8), cv2.COLOR_GRAY2RGB)


def _shaded(hits: Hits, solids: list[Solid], room: Room) -> Pixels:
    points = hits.rays * hits.depth + np.array(room.camera.position, np.float32)[:, None, None]
    coarse = np.ascontiguousarray(points[:, 1::LIGHT_STEP, 1::LIGHT_STEP])
    light = cv2.resize(_light(coarse, room), hits.depth.shape[::-1]) * _facing(hits, room.shell)
    glows = np.array([room.style.materials[s.material].glows for s in solids]).take(hits.solid)
    colour = cv2.merge([np.where(glows, np.float32(1), light * float(tint)) for tint in room.style.light])
    return cv2.multiply(_albedo(hits, points, solids, room.style), colour, dtype=cv2.CV_8U)


def _albedo(hits: Hits, points: Floats, solids: list[Solid], style: Style) -> Pixels:
    """Every material's tile lies in one strip, so that one look-up textures the whole picture."""
    names = list(style.materials)
    strip = np.vstack([cv2.convertScaleAbs(m.tile.clip(0), alpha=255) for m in style.materials.values()])
    low, high = (np.array([getattr(s, end) for s in solids])[:, TILE_AXES] for end in ("low", "high"))
    period = np.array([style.materials[s.material].period for s in solids])[:, None, None]
    origin = np.where(period == FITTED, low, 0.013).reshape(-1, 2).astype(np.float32)
    repeats = 1 / np.where(period == FITTED, high - low, period).reshape(-1, 2).astype(np.float32)
    face = (hits.solid * 3 + hits.axis).astype(np.intp)
    place = []
    for way in (0, 1):
        turns = np.where(hits.axis == way, points[2], points[way]) - origin[:, way].take(face)
        turns *= repeats[:, way].take(face)
        place.append((turns - np.floor(turns)) * (SIDE - 1))
    last_row = np.repeat([(names.index(s.material) + 1) * SIDE - 1 for s in solids], 3).astype(np.float32)
    return cv2.remap(strip, place[0], last_row.take(face) - place[1], cv2.INTER_LINEAR)


def _facing(hits: Hits, shell: Shell) -> Floats:
    """A face is brighter when it looks up or toward a window."""
    lit = {opening.wall for opening in shell.openings if opening.kind == "window"}
    left_wall, right_wall = (0.95 if opposite in lit else 0.8 for opposite in ("right", "left"))
    tones = np.array([left_wall, right_wall, 1.0, 0.9, 0.87, 0.87], np.float32)
    rising = np.where(hits.axis == 0, hits.rays[0], hits.rays[1]) > 0
    return tones.take(hits.axis * 2 + rising) * hits.rounding


def _light(points: Floats, room: Room) -> Floats:
    shell, (x, y, z) = room.shell, points
    windows = [shell.outline(o) for o in shell.openings if o.kind == "window"]
    lamp = ((shell.left + shell.right) / 2, shell.height - 0.6, shell.back - 2)
    sources = [lamp] + [np.add(w.low, w.high) / 2 for w in windows if not room.style.night]
    light = np.full_like(x, 0.55 if room.style.night else 0.84)
    for source in sources:
        spread = ((points - np.array(source, np.float32)[:, None, None]) ** 2).sum(0)
        light += (0.9 if room.style.night else 0.5) / len(sources) / (1 + spread / 4)
    # Light fades where two surfaces of the shell meet.
    side, flat = np.minimum(abs(x - shell.left), abs(x - shell.right)), np.minimum(y, shell.height - y)
    a, b, c = (np.exp(-abs(gap) / 0.3) for gap in (side, flat, z - shell.back))
    light *= 1 - 0.13 * (a * b + b * c + a * c)
    light *= 1 - 0.42 * _furniture_shadow(x, z, room) * np.exp(-abs(y) / 0.3)
    for window in windows if room.style.sun else ():
        light += float(room.style.sun) * _sunlit(points, window)
    return light


def _furniture_shadow(x: Floats, z: Floats, room: Room) -> Floats:
    plan = np.zeros((256, 256), np.float32)
    for piece in room.pieces:
        if piece.up[0] == 0 and piece.kind not in ("rug", "lamp"):
            solid = bulk(piece, room.shell)
            corners = ((np.array([solid.low, solid.high])[:, ::2] + 1.5) / PLAN_CELL).astype(int).tolist()
            cv2.rectangle(plan, *corners, 0.5 if piece.kind in ("table", "plant") else 1, -1)
    plan = cv2.GaussianBlur(plan, (0, 0), 2.5)
    return cv2.remap(plan, (x + 1.5) / PLAN_CELL, (z + 1.5) / PLAN_CELL, cv2.INTER_LINEAR)


def _sunlit(points: Floats, window: Solid) -> Floats:
    """The patch that the sun throws through a window. It shines from behind the room's left."""
    toward_sun = np.array([-0.6, 0.75, 0.55], np.float32)
    normal, along = (2, 0) if window.low[2] == window.high[2] else (0, 2)
    distance = (float(window.low[normal]) - points[normal]) / toward_sun[normal]
    inside = np.clip(distance * 5 - 1, 0, 1)
    for axis in (along, 1):
        crossing = points[axis] + distance * toward_sun[axis]
        margin = np.minimum(crossing - float(window.low[axis]), float(window.high[axis]) - crossing)
        inside *= np.clip(margin / 0.06, 0, 1)
    return inside
