"""Draws the pictures in samples/: python -m evals.rooms.samples samples"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from evals.rooms.draw import Room, draw
from evals.rooms.furniture import Piece
from evals.rooms.scene import Camera, Opening, Shell
from evals.rooms.style import random_style

SIZE = (900, 600)
SIDE_WINDOW = Opening("window", "left", (2.95, 4.45), (0.8, 2.3), panes=(2, 2))
OTHER_OPENINGS = (
    Opening("window", "back", (1.0, 2.9), (1.0, 2.3), panes=(3, 1)),
    Opening("door", "back", (3.65, 4.5), (0, 2.1)),
)
PIECES = [
    Piece("sofa", "back", (0.85, 3.05), (0, 0.85), (0.15, 1.05), seed=2),
    Piece("table", "back", (1.4, 2.5), (0, 0.42), (1.5, 2.05), seed=1),
    Piece("rug", "back", (0.7, 3.2), (0, 0.015), (0.8, 2.5)),
    Piece("plant", "back", (0.15, 0.75), (0, 1.45), (0.1, 0.7), seed=4),
    Piece("lamp", "back", (3.08, 3.48), (0, 1.6), (0.15, 0.55)),
    Piece("sideboard", "right", (3.2, 4.6), (0, 0.75), (0.03, 0.45), seed=3),
    Piece("art", "right", (3.45, 4.35), (1.25, 1.95), (0, 0.03)),
]
STYLE_SEEDS = (4, 21)


def sample_rooms() -> dict[str, Room]:
    shell = Shell(0, 4.9, 5.2, 2.7, (SIDE_WINDOW, *OTHER_OPENINGS))
    camera = Camera((2.7, 1.4, 0.3), yaw=-0.12, pitch=-0.05, roll=0, focal=0.6, aspect=SIZE[0] / SIZE[1])
    room, restyled = (
        Room(shell, PIECES, random_style(np.random.default_rng(s)), camera) for s in STYLE_SEEDS
    )
    walled_up = replace(restyled, shell=replace(shell, openings=OTHER_OPENINGS))
    return {"room": room, "restyled": restyled, "window_gone": walled_up}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    folder = parser.parse_args().out
    folder.mkdir(parents=True, exist_ok=True)
    for name, room in sample_rooms().items():
        large = Image.fromarray(draw(room, (SIZE[0] * 2, SIZE[1] * 2)).pixels)
        large.resize(SIZE, Image.Resampling.LANCZOS).save(folder / f"{name}.jpg", quality=86, optimize=True)


if __name__ == "__main__":
    main()
