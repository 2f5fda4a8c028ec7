"""Spoils true depth in the ways that a monocular estimator does."""

from typing import Literal

import cv2
import numpy as np

from evals.rooms.cases import Case
from evals.rooms.draw import Shot
from evals.rooms.scene import Rng
from evals.rooms.textures import noise
from validate_layout.common.arrays import Pixels

Glass = Literal["wall", "far"]


def estimated_depth(shot: Shot, rng: Rng, *, glass: Glass | None = None) -> Pixels:
    """Relative inverse depth in 8 bits, near bright. Unless told, it reads glass either way at random."""
    height, width = shot.depth.shape
    size = (width, height)
    nearness = 1 / shot.depth
    if (glass or rng.choice(["wall", "far"])) == "far":
        nearness = np.where(shot.glass, nearness * rng.uniform(0.1, 0.6), nearness)
    nearness = nearness ** rng.uniform(0.8, 1.2) * (1 + rng.uniform(0.01, 0.04) * noise(rng, 3, 3, size))
    nearness = cv2.GaussianBlur(nearness, (0, 0), rng.uniform(0.001, 0.005) * width)
    nearness = (nearness - nearness.min()) / np.ptp(nearness)
    nearness += rng.uniform(0.001, 0.005) * (noise(rng, 24, 16, size) + noise(rng, 192, 128, size))
    black, white = rng.uniform(0, 25), rng.uniform(215, 255)
    return np.clip(np.rint(black + nearness * (white - black)), 0, 255).astype(np.uint8)


def estimated_depths(case: Case) -> tuple[Pixels, Pixels]:
    """Maps of the reference and of the render, spoiled independently, and the same for the same case."""
    rng = np.random.default_rng(list(case.id.encode()))
    return estimated_depth(case.reference, rng), estimated_depth(case.render, rng)
