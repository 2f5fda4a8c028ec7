"""Outlines that both pictures have, with some edges shared and another pulled in or pushed out."""

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.align.field import sample
from validate_layout.measure.align.lines import upper_ends
from validate_layout.measure.evidence.outlines import edges_of, points_inside
from validate_layout.measure.evidence.ramp import ramp
from validate_layout.measure.evidence.sides import Side
from validate_layout.measure.evidence.suspects import Suspects
from validate_layout.measure.evidence.trace import stations, trace

LEAST_CHANGE = 0.13  # of the larger, which is 15% of the smaller
MOST_PAIRS = 150


def resize_suspects(large: Suspects, small: Suspects, here: Side, there: Side, judged: Floats) -> Suspects:
    """`large` are outlines of the picture `here`, and `small` of the picture `there`."""
    large, small = (found.where(found.cues["outlined"] > 0.6) for found in (large, small))
    outer, inner, which = _nested(large, small)
    rows = np.arange(len(outer))
    far_edge = edges_of(large.shapes[outer]).reshape(-1, 4, 2, 2)[rows, which]
    near_edge = edges_of(small.shapes[inner]).reshape(-1, 4, 2, 2)[rows, which]
    corners = np.stack([far_edge[:, 0], far_edge[:, 1], near_edge[:, 1], near_edge[:, 0]], axis=1)
    strip = points_inside(corners, np.linspace(0.1, 0.9, 7), np.linspace(0.2, 0.8, 3))
    outward = (far_edge - near_edge).mean(axis=1, keepdims=True)
    beyond = stations(far_edge + 10 * outward / (np.linalg.norm(outward, axis=2, keepdims=True) + 1e-6))
    # A cupboard beside the opening goes on beyond the strip, but seldom above it.
    above = stations(np.stack([upper_ends(far_edge), upper_ends(near_edge)], axis=1) - np.array([0, 8]))
    above = np.where((which % 2 == 0)[:, None, None], above, beyond)
    in_strip, *in_wall = (
        np.median(sample(there.surfaces, np.clip(points, 0, np.array(judged.shape[::-1]) - 1)), axis=1)
        for points in (strip, beyond, above)
    )
    near_here = trace(near_edge, here)

    def least(cue: str) -> Floats:
        return np.minimum(large.cues[cue][outer], small.cues[cue][inner])

    cues = {
        "lit_or_tall": np.maximum(
            ramp(least("daylight"), 0.05, 0.3), ramp(large.cues["height"][outer], 0.22, 0.32)
        ),
        "outlined": least("outlined"),
        "least_contrast": least("least_contrast"),
        "top": least("top"),
        "likeness": large.cues["likeness"][outer],
        "near_edge_drawn": trace(near_edge, there).edge.mean(axis=1),
        "near_edge_kept": near_here.edge.mean(axis=1),
        "near_edge_step": np.minimum(np.median(near_here.step, axis=1), 60),
        "larger_is_darker": small.cues["daylight"][inner] - large.cues["daylight"][outer],
        "strip_detail": np.minimum(np.median(sample(there.detail, strip), axis=1), 60),
        "strip_unlike_wall": np.minimum(
            np.linalg.norm(in_strip - np.array(in_wall), axis=2).max(axis=0), 100
        ),
    }
    found = Suspects(large.shapes[outer], small.shapes[inner], large.in_render[outer], cues)
    return found.where(sample(judged, strip).mean(axis=1) > 0.7)


def _nested(large: Suspects, small: Suspects) -> tuple[Floats, Floats, Floats]:
    """Indices of outlines that lie one in the other, and of the edge that differs most."""
    outer, inner = _edge_positions(large.shapes), _edge_positions(small.shapes)
    inset = (inner[None] - outer[:, None]) * np.array([1, 1, -1, -1])
    extent = np.maximum(np.tile(outer[:, 2:] - outer[:, :2], 2), 1)[:, None]
    share = inset / extent
    shared, cut = np.abs(inset) < np.maximum(6, 0.06 * extent), (share > LEAST_CHANGE) & (inset > 7)
    enough_left = (share[..., :2] + share[..., 2:] < 0.75).all(axis=2)
    one, other = np.nonzero((shared | cut).all(axis=2) & cut.any(axis=2) & enough_left)
    best = np.argsort(-large.cues["outlined"][one] - small.cues["outlined"][other], kind="stable")[
        :MOST_PAIRS
    ]
    return one[best], other[best], inset[one[best], other[best]].argmax(axis=1)


def _edge_positions(outlines: Floats) -> Floats:
    """x of the left edge, y of the top, x of the right, y of the bottom."""
    return edges_of(outlines).mean(axis=1).reshape(-1, 4, 2)[:, np.arange(4), [0, 1, 0, 1]]
