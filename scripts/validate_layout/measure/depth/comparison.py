"""Two depth maps side by side, as each kind of depth evidence reads them."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.measure.depth.appearance import Appearance, same_edges
from validate_layout.measure.depth.registration import SIZE, DepthPair
from validate_layout.measure.depth.walls import Walls, find_walls
from validate_layout.measure.field import blur
from validate_layout.model.finding import DAMNING, Side

# A severity that fails a render.
CERTAIN = (DAMNING + 1) / 2
LEAST_STEP = 0.025  # of the room's depth: about 15 cm at the far wall


@dataclass(frozen=True)
class DepthSide:
    """One map of the pair, and its picture where that is at hand."""

    name: Side
    disparity: Floats
    walls: Walls
    appearance: Appearance | None


@dataclass(frozen=True)
class DepthComparison:
    pair: DepthPair
    reference: DepthSide
    render: DepthSide
    step: float  # the least difference that is more than these maps' noise

    def both_ways(self) -> tuple[tuple[DepthSide, DepthSide], ...]:
        return (self.reference, self.render), (self.render, self.reference)

    def nearer(self, side: DepthSide, other: DepthSide) -> Mask:
        return self.pair.known & (side.disparity - other.disparity > self.step)

    def pictures_agree(self, region: Mask) -> bool:
        one, other = self.reference.appearance, self.render.appearance
        return one is not None and other is not None and same_edges(one, other, region)

    def standing(self, side: DepthSide, other: DepthSide) -> Mask:
        """Where this side alone has something in front of the wall."""
        return self.nearer(side, other) & (side.walls.relief > self.step)


def compare_depth(pair: DepthPair, appearances: tuple[Appearance, Appearance] | None) -> DepthComparison:
    one, other = blur(pair.reference, 0.7), blur(pair.render, 0.7)
    reference = DepthSide("reference", one, find_walls(one), appearances[0] if appearances else None)
    render = DepthSide("render", other, find_walls(other), appearances[1] if appearances else None)
    # The lower quartile, since new furniture may change most of the map. For noise it is a third of sigma.
    noise = 3 * float(np.percentile(abs(one - other)[pair.known][::3], 25))
    return DepthComparison(pair, reference, render, max(LEAST_STEP, 3 * noise))


def regions(mask: Mask, least_share: float, *, narrowest: int = 3, bridge: int = 1) -> Iterator[Mask]:
    """Connected parts, largest first, without slivers and with gaps of under `bridge` pixels filled."""
    solid = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((narrowest, narrowest), np.uint8))
    solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((bridge, bridge), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    areas = stats[1:, cv2.CC_STAT_AREA]
    for index in np.argsort(-areas, kind="stable"):
        if areas[index] >= least_share * SIZE[0] * SIZE[1]:
            yield labels == index + 1
