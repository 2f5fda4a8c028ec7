"""Finds the nearest solid along each of a camera's rays."""

from dataclasses import dataclass

import numpy as np

from evals.rooms.scene import Camera, Solid
from validate_layout.common.arrays import Floats, Pixels

FARTHEST = 20.0


@dataclass(frozen=True)
class Hits:
    rays: Floats
    depth: Floats  # metres along the optical axis
    solid: Pixels  # an index into the solids
    axis: Pixels  # that of the face's normal
    rounding: Floats  # the shading of a ball; 1 on flat faces


def cast(solids: list[Solid], camera: Camera, size: tuple[int, int]) -> Hits:
    rays = camera.rays(size)
    rays[rays == 0] = 1e-9
    steps = 1 / rays
    shape = size[::-1]
    depth, rounding = np.full(shape, FARTHEST, np.float32), np.ones(shape, np.float32)
    hits = Hits(rays, depth, np.zeros(shape, np.int16), np.zeros(shape, np.uint8), rounding)
    bounds = (np.clip(camera.bounds(solids), 0, 1) * (size * 2)).astype(int) + [0, 0, 1, 1]
    for index, (solid, (x0, y0, x1, y1)) in enumerate(zip(solids, bounds, strict=True)):
        if x1 <= x0 + 1 or y1 <= y0 + 1:
            continue
        part = np.s_[..., y0:y1, x0:x1]
        low, high = np.array(solid.low), np.array(solid.high)
        eye = (camera.position - (low + high) / 2).astype(np.float32)
        half = ((high - low) / 2).astype(np.float32)
        tone: Floats = np.ones((), np.float32)
        if solid.shape == "ball":
            distance, axis, tone = _ball(eye / half, rays[part] / half[:, None, None])
        elif solid.turn:
            distance, axis = _box(_turned(eye, solid.turn), half, 1 / _turned(rays[part], solid.turn))
        else:
            distance, axis = _box(eye, half, steps[part])
        nearer = distance < depth[part]
        for buffer, value in ((depth, distance), (hits.solid, index), (hits.axis, axis), (rounding, tone)):
            np.copyto(buffer[part], value, where=nearer)
    return hits


def _turned(vectors: Floats, angle: float) -> Floats:
    cos, sin = np.float32(np.cos(angle)), np.float32(np.sin(angle))
    return np.array([cos * vectors[0] - sin * vectors[2], vectors[1], sin * vectors[0] + cos * vectors[2]])


def _box(eye: Floats, half: Floats, steps: Floats) -> tuple[Floats, Pixels]:
    """The slab test: a ray is inside from its last entry into a pair of planes to its first exit."""
    one, other = steps * (-half - eye)[:, None, None], steps * (half - eye)[:, None, None]
    entries = np.minimum(one, other)
    entry = entries.max(0)
    axis = np.maximum((entry == entries[1]).view(np.uint8), (entry == entries[2]).view(np.uint8) * 2)
    entry[(entry > np.maximum(one, other, out=one).min(0)) | (entry <= 0)] = np.inf
    return entry, axis


def _ball(eye: Floats, rays: Floats) -> tuple[Floats, Pixels, Floats]:
    """Rays against the unit sphere."""
    square, toward = (rays * rays).sum(0), np.tensordot(eye, rays, 1)
    reach = toward * toward - square * (eye @ eye - 1)
    distance = (-toward - np.sqrt(np.maximum(reach, 0))) / square
    upward = eye[1] + distance * rays[1]
    distance[(reach < 0) | (distance <= 0)] = np.inf
    return distance, np.full((), 2, np.uint8), 0.92 + 0.2 * upward
