"""Stacks of layers whose scores are known by construction.

python -m evals.layers.fixtures FOLDER
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.png import write_png

RED, BLUE = (255, 0, 0), (0, 0, 255)


def block(left: int, right: int, colour: tuple[int, int, int] = RED, alpha: int = 255) -> Pixels:
    """On a canvas of 100 by 40."""
    layer = np.zeros((40, 100, 4), np.uint8)
    layer[10:30, left:right] = (*colour, alpha)
    return layer


def ground() -> Pixels:
    return np.full((40, 100, 4), 255, np.uint8)


def known() -> dict[str, tuple[list[Pixels], list[Pixels], list[tuple[float, float]]]]:
    """The prediction, the truth, and RGB L1 and alpha IoU after each edit. The ground scores (0, 1)."""
    truth = [ground(), block(0, 80)]
    return {
        "identical": (truth, truth, [(0, 1)]),
        "recoloured": ([ground(), block(0, 80, BLUE)], truth, [(2 / 3 / 2, 1)]),
        "half_missing": ([ground(), block(0, 40)], truth, [(1 / 6 / 2, 1.5 / 2)]),
        "faded": ([ground(), block(0, 80, alpha=51)], truth, [(0, 1.2 / 2)]),
        "split_apart": ([ground(), block(0, 40), block(40, 80)], truth, [(0, 1)]),  # grouping joins them
        "split_overlapping": (
            [ground(), block(0, 60), block(20, 80)],
            truth,
            [(2 / 12 / 3, 2.5 / 3), (0, 1)],
        ),
    }


def five_edits(side: int = 512) -> tuple[list[Pixels], list[Pixels]]:
    """Eight textured layers, and a prediction that cuts five of them in two overlapping parts."""
    chance = np.random.default_rng(0)
    predicted, truth = [], []
    for depth in range(8):
        layer = np.zeros((side, side, 4), np.uint8)
        inner = slice(depth * side // 20, side - depth * side // 20)
        layer[inner, inner] = (*chance.integers(0, 232, 3), 255)
        layer[inner, inner, :3] += chance.integers(0, 24, layer[inner, inner, :3].shape, np.uint8)
        truth.append(layer)
        left, right = layer.copy(), layer.copy()
        left[:, side * 11 // 20 :] = right[:, : side * 9 // 20] = 0
        predicted += [left, right] if 1 <= depth <= 5 else [layer]
    return predicted, truth


def write_stack(folder: Path, layers: Sequence[Pixels]) -> None:
    for index, layer in enumerate(layers):
        write_png(folder / f"{index}.png", layer)


def write_known(folder: Path) -> None:
    """As a data set: `predicted/<id>/` and `truth/<id>/`."""
    for name, (predicted, truth, _) in known().items():
        write_stack(folder / "predicted" / name, predicted)
        write_stack(folder / "truth" / name, truth)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_known(parser.parse_args().folder)
