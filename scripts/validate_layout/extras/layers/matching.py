"""Aligns two stacks in order, and merges neighbours for as long as that promises a better match."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from validate_layout.extras.layers.layer import Layer, Likeness, grouped, likeness

Path = list[tuple[int, int]]


@dataclass(frozen=True)
class Edit:
    stack: str  # "predicted" or "truth"
    index: int
    lower: Layer
    upper: Layer
    gain: float


@dataclass(frozen=True)
class Level:
    """The alignment after some number of edits."""

    matches: list[tuple[Layer, Layer, Likeness]]  # predicted, truth; back to front
    edit: Edit | None  # the one that led here

    def scores(self) -> dict[str, float]:
        names = ("rgb_l1", "alpha_iou", "cost")
        return {name: fmean(getattr(alike, name) for _, _, alike in self.matches) for name in names}


def match_stacks(predicted: Sequence[Layer], truth: Sequence[Layer], max_edits: int = 5) -> list[Level]:
    """One level for no edit, and one for each edit made. A later level can score worse."""
    stacks = {"truth": grouped(truth), "predicted": grouped(predicted)}
    alike, merged = cache(likeness), cache(Layer.under)  # an edit leaves most pairs as they were
    levels: list[Level] = []
    edit = None
    while True:
        truth, predicted = stacks.values()
        path = warp([[alike(ours, theirs).cost for theirs in truth] for ours in predicted])
        levels.append(Level([(predicted[i], truth[j], alike(predicted[i], truth[j])) for i, j in path], edit))
        if len(levels) > max_edits:
            return levels
        options = [
            *_edits("truth", truth, [(j, predicted[i]) for i, j in path], alike, merged),
            *_edits("predicted", predicted, [(i, truth[j]) for i, j in path], alike, merged),
        ]
        edit = max(options, key=lambda each: each.gain, default=None)  # the first of equals
        if edit is None or edit.gain <= 0:
            return levels
        stacks[edit.stack][edit.index : edit.index + 2] = [merged(edit.lower, edit.upper)]


def warp(costs: Sequence[Sequence[float]]) -> Path:
    """Dynamic time warping: the cheapest path from the first pair to the last."""
    totals: dict[tuple[int, int], float] = {}

    def best_before(i: int, j: int) -> tuple[int, int]:
        return min([(i - 1, j - 1), (i - 1, j), (i, j - 1)], key=lambda cell: totals.get(cell, math.inf))

    for i, row in enumerate(costs):
        for j, cost in enumerate(row):
            totals[i, j] = cost + totals.get(best_before(i, j), 0)
    path = [(len(costs) - 1, len(costs[0]) - 1)]
    while path[-1] != (0, 0):
        path.append(best_before(*path[-1]))
    return path[::-1]


def _edits(
    name: str,
    stack: Sequence[Layer],
    partners: list[tuple[int, Layer]],
    alike: Callable[[Layer, Layer], Likeness],
    merged: Callable[[Layer, Layer], Layer],
) -> Iterator[Edit]:
    """Each possible merge in one stack. `partners` are the other stack's layers, by whom they match."""

    def fit(layer: Layer, position: int) -> float:
        return sum(1 - alike(layer, partner).cost for matched, partner in partners if matched == position)

    for i in range(len(stack) - 1 if len(stack) > 2 else 0):
        lower, upper = stack[i : i + 2]
        both = merged(lower, upper)
        second = [fit(both, i + 1), *(fit(later, at) for later in stack[i + 2 : i + 3] for at in (i, i + 1))]
        yield Edit(name, i, lower, upper, fit(both, i) + max(second) - (fit(lower, i) + fit(upper, i + 1)))
