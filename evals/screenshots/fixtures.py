"""Captures whose class is known by construction.

python -m evals.screenshots.fixtures FOLDER
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.png import write_png

FLAT = ["few_colors", "few_edges", "low_contrast"]


def empty(width: int = 640, height: int = 360, colour: tuple[int, int, int] = (30, 34, 44)) -> Pixels:
    return np.full((height, width, 4), (*colour, 255), np.uint8)


def authored(width: int = 640, height: int = 360, seed: int = 0) -> Pixels:
    """Many small shapes of many colours on a gradient. Any size shows the same scene."""
    chance = np.random.default_rng(seed)
    picture = empty(width, height)
    picture[..., :3] = np.linspace((40, 70, 140), (220, 200, 150), height)[:, None]
    for x, y, size, *colour in chance.random((260, 6)):
        centre, radius = (int(x * width), int(y * height)), int((0.005 + 0.03 * size) * width)
        cv2.circle(picture, centre, radius, (*(int(255 * part) for part in colour), 255), cv2.FILLED)
    return picture


def write_textured(paths: Sequence[Path], width: int, height: int) -> None:
    """Unrelated scenes with a photo's grain."""
    for seed, path in enumerate(paths):
        scene = authored(width, height, seed)[..., :3]
        grain = np.random.default_rng(seed).integers(0, 8, scene.shape, np.uint8)
        cv2.imwrite(str(path), cv2.add(scene, grain))


def primitive_dominant() -> Pixels:
    """One bright box on a dark ground: contrast, but neither variety nor form."""
    picture = empty()
    picture[100:260, 200:440, :3] = 230
    return picture


def transparent() -> Pixels:
    """A rich scene that nobody can see."""
    picture = authored()
    picture[..., 3] = 0
    return picture


def hazy() -> Pixels:
    picture = authored()
    picture[..., :3] = picture[..., :3] // 5 + 150
    return picture


def classes() -> dict[str, tuple[Pixels, list[str]]]:
    """Each picture with the flags that it must raise."""
    return {
        "authored": (authored(), []),
        "empty": (empty(), FLAT),
        "transparent": (transparent(), ["transparent", *FLAT]),
        "primitive_dominant": (primitive_dominant(), ["few_colors", "few_edges"]),
        "degenerate": (authored()[:, :1], ["too_small"]),
    }


def write_all(folder: Path) -> None:
    for name, (picture, _) in classes().items():
        write_png(folder / f"{name}.png", picture)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_all(parser.parse_args().folder)
