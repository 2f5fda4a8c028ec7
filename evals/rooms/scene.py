"""What a generated room is made of. Lengths are metres: x runs right, y up, z toward the back wall."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import WHOLE_PICTURE, Box

Point: TypeAlias = tuple[float, float, float]
Span: TypeAlias = tuple[float, float]
Rng: TypeAlias = np.random.Generator

WALLS = ("left", "back", "right")
FRONT = -1.5  # the room goes on behind the camera, so that a wider view finds walls
NEAREST = 0.15  # the camera sees nothing closer


@dataclass(frozen=True)
class Solid:
    low: Point
    high: Point
    material: str
    shape: Literal["box", "ball"] = "box"
    turn: float = 0.0  # radians about its own vertical axis


@dataclass(frozen=True)
class Opening:
    kind: Literal["window", "door", "doorway"]
    wall: str
    along: Span
    up: Span
    panes: tuple[int, int] = (2, 1)


@dataclass(frozen=True)
class Shell:
    left: float
    right: float
    back: float
    height: float
    openings: tuple[Opening, ...] = ()
    columns: tuple[tuple[str, Span], ...] = ()

    def extent(self, wall: str) -> Span:
        return (self.left, self.right) if wall == "back" else (FRONT, self.back)

    def on_wall(self, wall: str, along: Span, up: Span, out: Span, material: str = "wall") -> Solid:
        """A box placed by a wall; `out` is its distance from the wall into the room."""
        if wall == "back":
            x, z = along, (self.back - out[1], self.back - out[0])
        elif wall == "left":
            x, z = (self.left + out[0], self.left + out[1]), along
        else:
            x, z = (self.right - out[1], self.right - out[0]), along
        return Solid((x[0], up[0], z[0]), (x[1], up[1], z[1]), material)

    def outline(self, opening: Opening) -> Solid:
        return self.on_wall(opening.wall, opening.along, opening.up, (0, 0))


@dataclass(frozen=True)
class Camera:
    position: Point
    yaw: float  # radians, positive to the right
    pitch: float  # positive upward
    roll: float
    focal: float  # in widths of the full frame
    aspect: float  # width over height of the full frame
    window: Box = WHOLE_PICTURE  # the part of the full frame that is drawn

    def axes(self) -> Floats:
        """Rows: the camera's right, up and forward."""
        forward = np.array([np.sin(self.yaw), np.tan(self.pitch), np.cos(self.yaw)]) * np.cos(self.pitch)
        right = np.array([np.cos(self.yaw), 0, -np.sin(self.yaw)])
        up = np.cross(forward, right)
        cos, sin = np.cos(self.roll), np.sin(self.roll)
        return np.array([cos * right + sin * up, cos * up - sin * right, forward])

    def rays(self, size: tuple[int, int]) -> Floats:
        """3 x height x width, scaled so that a ray's parameter is the depth along the optical axis."""
        x0, y0, x1, y1 = self.window
        across = (x0 + (np.arange(size[0]) + 0.5) / size[0] * (x1 - x0) - 0.5) / self.focal
        down = (y0 + (np.arange(size[1]) + 0.5) / size[1] * (y1 - y0) - 0.5) / self.focal / self.aspect
        right, up, forward = self.axes()[:, :, None, None]
        return (right * across + forward).astype(np.float32) - (up * down[:, None]).astype(np.float32)

    def bounds(self, solids: list[Solid]) -> Floats:
        """Each solid's box in fractions of the picture, not clipped to it; infinite behind the camera."""
        low, high = (np.array([getattr(solid, end) for solid in solids]) for end in ("low", "high"))
        turned = np.array([solid.turn != 0 for solid in solids])[:, None] * np.array([1, 0, 1])
        half = np.where(turned, np.hypot(*(high - low)[:, ::2].T)[:, None], high - low) / 2
        corners = ((low + high)[:, None] / 2 + half[:, None] * _CORNERS - self.position) @ self.axes().T
        # Each edge is cut where it passes the near plane, and both its ends are projected.
        start, end = corners[:, _EDGES[:, 0]], corners[:, _EDGES[:, 1]]
        cut = np.clip((NEAREST - start[..., 2]) / (end[..., 2] - start[..., 2] + 1e-12), 0, 1)
        points = np.where(start[..., 2:] < NEAREST, start + cut[..., None] * (end - start), start)
        ahead = points[..., 2:] > NEAREST / 2
        frame = 0.5 + points[..., :2] / np.maximum(points[..., 2:], 1e-3) * self.focal * [1, -self.aspect]
        x0, y0, x1, y1 = self.window
        picture = (frame - [x0, y0]) / [x1 - x0, y1 - y0]
        return np.hstack([np.where(ahead, picture, np.inf).min(1), np.where(ahead, picture, -np.inf).max(1)])

    def box(self, *solids: Solid) -> Box:
        """The part of the picture that the solids take up together."""
        bounds = np.clip(self.bounds(list(solids)), 0, 1)
        x0, y0, x1, y1 = np.round([*bounds[:, :2].min(0), *bounds[:, 2:].max(0)], 3).tolist()
        return x0, y0, x1, y1


_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
_EDGES = np.array([(corner, corner ^ bit) for corner in range(8) for bit in (1, 2, 4)])


def overlap(one: Span, other: Span, gap: float = 0.0) -> bool:
    return one[0] < other[1] + gap and other[0] < one[1] + gap
