"""How much an element grew or moved, from a reviewer's two boxes and the edges that are really there."""

from collections.abc import Collection
from dataclasses import dataclass

from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import Box

SIDES = ("left", "top", "right", "bottom")


@dataclass(frozen=True)
class Sizes:
    growth: tuple[float, float]
    shift: tuple[float, float]


class Edges:
    def __init__(self, reference: Pixels, render: Pixels) -> None:
        self.pair = reference, render

    def compare(self, before: Box, after: Box, covered: Collection[str]) -> Sizes:
        moves = [0.0 if side in covered else b - a for side, a, b in zip(SIDES, before, after, strict=True)]
        growth = [1 + (moves[a + 2] - moves[a]) / max(before[a + 2] - before[a], 0.1) for a in (0, 1)]
        return Sizes((growth[0], growth[1]), ((moves[0] + moves[2]) / 2, (moves[1] + moves[3]) / 2))
