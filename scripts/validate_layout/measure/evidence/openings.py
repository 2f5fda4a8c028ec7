"""For each outline: how much it looks like an opening, and what the other picture has in its place."""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.measure.evidence.outlines import edges_of, find_outlines, points_inside
from validate_layout.measure.evidence.overlay import Overlay
from validate_layout.measure.evidence.trace import STRETCHES, judged_along, trace, weighted_mean
from validate_layout.measure.field import blur, halved, ramp, sample
from validate_layout.measure.lines import lengths
from validate_layout.measure.study import Study

# An outline whose edges correlate this well in the two pictures is the same.
SAME = 0.75
SMALLEST = 0.06  # of the picture's side


@dataclass(frozen=True)
class Suspects:
    """One row an outline. In the cues, "there" is the picture that does not have it."""

    outlines: Floats  # in fractions of the reference
    in_render: Mask
    cues: dict[str, Floats]


def opening_suspects(pair: Overlay) -> Suspects:
    one, other = (_clear_edges(picture) for picture in (pair.reference, pair.render))
    sums = [cv2.integral(p[..., 0] + p[..., 1]) for p in (one * other, one * one, other * other)]
    lost, lost_cues = _suspects(pair.reference, pair.render, pair, sums)
    new, new_cues = _suspects(pair.render, pair.reference, pair, [sums[0], sums[2], sums[1]])
    cues = {name: np.concatenate([values, new_cues[name]]) for name, values in lost_cues.items()}
    in_render = np.arange(len(lost) + len(new)) >= len(lost)
    return Suspects(np.concatenate([lost, new]) / pair.size, in_render, cues)


def _clear_edges(picture: Study) -> Floats:
    """The field at half size, without the soft shading of a bare wall, which has a direction too."""
    return blur(halved(picture.field) * ramp(halved(picture.detail), 2, 6)[..., None], 1.0)


def _suspects(
    here: Study, there: Study, pair: Overlay, sums: list[Floats]
) -> tuple[Floats, dict[str, Floats]]:
    outlines = find_outlines(here, there)
    shared, own, other = (_sum_within(summed, outlines) for summed in sums)
    likeness = shared / np.sqrt(own * other + 0.01)
    differs = (likeness < SAME) & (_shape(outlines, pair.size)["size"] > SMALLEST)
    outlines = outlines[differs]
    cues = {"likeness": likeness[differs], "edges_kept": (shared / (own + 0.1))[differs]}
    cues |= (
        _shape(outlines, pair.size) | _rim(outlines, here, there, pair) | _inside(outlines, here, there, pair)
    )
    real = (cues.pop("judged") > 0.6) & (cues["outlined"] > 0.2)
    return outlines[real], {name: values[real] for name, values in cues.items()}


def _sum_within(summed: Floats, outlines: Floats) -> Floats:
    """Over each outline's box and its rim, from a half-size integral image."""
    far = np.array(summed.shape[::-1]) - 1
    (x0, y0), (x1, y1) = (
        np.clip(corner / 2, 0, far).astype(int).T
        for corner in (outlines.min(axis=1) - 3, outlines.max(axis=1) + 4)
    )
    return summed[y1, x1] - summed[y0, x1] - summed[y1, x0] + summed[y0, x0]


def _shape(outlines: Floats, size: tuple[int, int]) -> dict[str, Floats]:
    left, top, right, _ = np.maximum(lengths(edges_of(outlines)), 1).reshape(-1, 4).T
    height = (left + right) / 2
    return {
        "height": height / size[1],
        "size": np.sqrt(height * top / (size[0] * size[1])),
        "top": outlines[:, :2, 1].mean(axis=1) / size[1],
        "bottom": outlines[:, 2:, 1].mean(axis=1) / size[1],
    }


def _rim(outlines: Floats, here: Study, there: Study, pair: Overlay) -> dict[str, Floats]:
    """Of the left, top and right edge. Furniture hides feet and sills."""
    edges = edges_of(outlines).reshape(-1, 4, 2, 2)[:, :3].reshape(-1, 2, 2)
    own, other = trace(edges, here), trace(edges, there)
    x, y = edges[..., 0], edges[..., 1]
    border = ((x < 3).all(axis=1) | (x > pair.size[0] - 4).all(axis=1) | (y < 3).all(axis=1)).reshape(-1, 3)

    def by_edge(values: Floats) -> Floats:
        return values.reshape(-1, 3, STRETCHES)

    drawn = by_edge(own.edge * judged_along(edges, pair.shared)) * ~border[..., None]
    weight = drawn * lengths(edges).reshape(-1, 3, 1)
    # Gone, with nothing else in its place: this is what tells removed from hidden.
    bare = (drawn * by_edge(1 - other.edge)).mean(axis=2) * ramp(by_edge(other.rough).mean(axis=2), 30, 8)
    return {
        "outlined": (drawn.mean(axis=2) + 0.6 * border).mean(axis=1),
        "contrast": weighted_mean(by_edge(np.minimum(own.rough, 60)), weight),
        "barest_edge": bare.max(axis=1),
        "bare_edges": bare.mean(axis=1),
    }


def _inside(outlines: Floats, here: Study, there: Study, pair: Overlay) -> dict[str, Floats]:
    points = points_inside(outlines, np.linspace(0.12, 0.88, 7), np.linspace(0.08, 0.92, 9))
    light, light_there = (sample(picture.daylight, points) for picture in (here, there))
    detail, detail_there = (sample(picture.detail, points).mean(axis=1) for picture in (here, there))
    return {
        "judged": sample(pair.shared, points).mean(axis=1),
        # The upper half, since trees and houses fill the lower.
        "daylight": light[:, : 5 * 7].mean(axis=1),
        "daylight_there": light_there.mean(axis=1),
        "more_daylight": (light - light_there).mean(axis=1),
        "detail": np.minimum(detail, 60),
        "more_detail": np.log((detail + 3) / (detail_there + 3)),
        # By column, since window bars fill a few and curtain folds fill most.
        "folds": np.median(sample(here.field_planes[0], points).reshape(-1, 9, 7).mean(axis=1), axis=1),
    }
