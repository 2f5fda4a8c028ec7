"""Square texture tiles, as float RGB from 0 to 1. The first row is the top of a wall."""

import cv2
import numpy as np

from evals.rooms.scene import Rng
from validate_layout.common.arrays import Floats

SIDE = 192
_DOWN, _ACROSS = np.mgrid[:SIDE, :SIDE].astype(np.float32) / SIDE


def noise(rng: Rng, across: int, down: int, size: tuple[int, int] = (SIDE, SIDE)) -> Floats:
    """Smooth noise of about unit spread, with that many bumps each way."""
    return cv2.resize(rng.standard_normal((down, across), np.float32), size, interpolation=cv2.INTER_CUBIC)


def _joint(position: Floats, count: int) -> Floats:
    return (position * count % 1 < 1.3 * count / SIDE).astype(np.float32)


def pattern(rng: Rng, name: str) -> Floats:
    """The brightness of a surface, about 1 on average."""
    if name == "planks":
        board = (_ACROSS * 12).astype(int)
        run = (_DOWN + rng.random(12)[board]) % 1
        tone = rng.normal(1, 0.07, 12)[board] + 0.04 * noise(rng, 96, 6)
        return tone * (1 - 0.3 * np.maximum(_joint(_ACROSS, 12), _joint(run, 1)))
    if name == "tiles":
        tone = rng.normal(1, 0.03, (4, 4))[(_DOWN * 4).astype(int), (_ACROSS * 4).astype(int)]
        return tone * (1 - 0.35 * np.maximum(_joint(_ACROSS, 4), _joint(_DOWN, 4)))
    if name == "chequer":
        return 1 - 0.5 * (((_ACROSS * 6).astype(int) + (_DOWN * 6).astype(int)) % 2)
    if name == "bricks":
        row = (_DOWN * 16).astype(int)
        run = (_ACROSS + row % 2 / 12) % 1
        tone = rng.normal(0.92, 0.06, (16, 6))[row, (run * 6).astype(int)]
        return tone + 0.2 * np.maximum(_joint(_DOWN, 16), _joint(run, 6))
    if name == "stripes":
        return 1 - 0.13 * (_ACROSS * 8 % 1 < 0.5)
    if name == "wallpaper":
        return 1 - 0.2 * (np.cos(_ACROSS * 16 * np.pi) + np.cos(_DOWN * 12 * np.pi) > 0.9)
    if name == "slats":
        return 1 - 0.3 * _joint(_ACROSS, 12) + 0.025 * noise(rng, 64, 3)
    if name in ("panelling", "door"):
        columns = 3 if name == "panelling" else 1
        inset = np.minimum(0.5 - abs(_ACROSS * columns % 1 - 0.5), 1.5 * (0.5 - abs(_DOWN * 2 % 1 - 0.5)))
        return 1 - 0.22 * (abs(inset - 0.16) < 0.016)
    if name == "folds":
        return 0.9 + 0.13 * np.sin(_ACROSS * 28 * np.pi + noise(rng, 8, 2))
    if name == "grain":
        return 1 + 0.05 * noise(rng, 5, 64)
    if name == "books":
        return rng.uniform(0.3, 1.5, 48)[(_ACROSS * 48).astype(int)]
    return 1 + {"weave": 0.03, "plain": 0.006}[name] * noise(rng, 96, 96)


def view(rng: Rng, *, night: bool) -> Floats:
    """Sky over trees or buildings."""
    sky = np.array([0.72, 0.85, 1.0]) + _DOWN[..., None] * np.array([0.45, 0.25, 0.0])
    if rng.random() < 0.6:
        skyline = rng.uniform(0.45, 0.7) + 0.08 * noise(rng, 6, 6) + 0.03 * noise(rng, 40, 40)
        land = np.array([0.5, 0.64, 0.4]) * (1 + 0.14 * noise(rng, 40, 40))[..., None]
    else:
        block = (_ACROSS * 7).astype(int)
        skyline = rng.uniform(0.3, 0.8, 7)[block]
        panes = (_ACROSS * 28 % 1 < 0.5) & (_DOWN * 20 % 1 < 0.5)
        land = np.array([0.8, 0.79, 0.78]) * (rng.uniform(0.8, 1.1, 7)[block] - 0.13 * panes)[..., None]
    scene = np.where((skyline < _DOWN)[..., None], land, sky)
    glare = rng.uniform(0.1, 0.7)
    return scene * [0.07, 0.09, 0.2] if night else scene * (1 - glare) + glare


def painting(rng: Rng) -> Floats:
    canvas = np.full((SIDE, SIDE, 3), rng.uniform(0.75, 0.95), np.float32)
    for _ in range(5):
        centre = rng.integers(45, SIDE - 45, 2).tolist()
        colour = (rng.uniform(0.25, 0.7) + rng.uniform(-0.18, 0.18, 3)).tolist()
        cv2.ellipse(canvas, centre, rng.integers(12, 45, 2).tolist(), rng.uniform(0, 180), 0, 360, colour, -1)
    return canvas


def rug(rng: Rng) -> Floats:
    inset = np.minimum(0.5 - abs(_ACROSS - 0.5), 0.5 - abs(_DOWN - 0.5))
    motif = pattern(rng, str(rng.choice(["weave", "wallpaper", "stripes"])))
    return motif * (1 - 0.25 * (abs(inset - 0.07) < 0.02))
