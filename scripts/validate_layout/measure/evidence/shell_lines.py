"""Long lines high in the picture that the other lacks: ceiling lines and corners that may have moved."""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.align.field import sample
from validate_layout.measure.align.lines import directions, lengths, normals, upper_ends
from validate_layout.measure.evidence.ramp import ramp
from validate_layout.measure.evidence.sides import Side
from validate_layout.measure.evidence.suspects import Suspects, together
from validate_layout.measure.evidence.trace import TracedLines, stations, weighted_mean

SHORTEST = 40
# Below this share of the height, long lines are mostly furniture and flooring.
LOWEST = 0.55


def line_suspects(sides: tuple[Side, Side], traced: tuple[TracedLines, TracedLines]) -> Suspects:
    lost, added = (_unmatched(sides[index], traced[index], in_render=bool(index)) for index in (0, 1))
    return together(_with_twins(lost, added), _with_twins(added, lost))


def _unmatched(side: Side, traced: TracedLines, *, in_render: bool) -> Suspects:
    height = side.tone.shape[0]
    length, top = lengths(traced.lines), traced.lines[..., 1].min(axis=1) / height
    kept = weighted_mean(traced.other.edge, traced.length)
    chosen = (length > SHORTEST) & (top < LOWEST) & (kept < 0.7) & (traced.length.sum(axis=1) > 0.4 * length)
    lines = traced.lines[chosen]
    step, step_there = (np.median(t.step[chosen], axis=1) for t in (traced.own, traced.other))
    crossed = _boundaries_above(side)
    cues = {
        "length": np.minimum(length[chosen], 250),
        "top": top[chosen],
        "middle": lines[..., 1].mean(axis=1) / height,
        "steepness": np.abs(directions(lines)[:, 1]),
        "kept": kept[chosen],
        "edge_nearby": weighted_mean(traced.other.near, traced.length)[chosen],
        "shared_edge_beside": weighted_mean(
            np.minimum(traced.own.profile, traced.other.profile).max(axis=0), traced.length
        )[chosen],
        "step": np.minimum(step, 40),
        "more_step": np.log((step + 2) / (step_there + 2)),
        "boundaries_above": np.minimum(np.median(sample(crossed, stations(lines) - [0, 9]), axis=1), 1),
        "boundaries_above_top": np.minimum(
            sample(crossed, upper_ends(lines)[:, None] + [[-8, -14], [8, -14]]).mean(axis=1), 5
        ),
    }
    return Suspects(lines, lines, np.full(len(lines), in_render), cues)


def _boundaries_above(side: Side) -> Floats:
    """How many changes of surface lie between each pixel and the top. Above the ceiling line, none do."""
    change = cv2.transform(cv2.absdiff(side.surfaces[4:], side.surfaces[:-4]), np.ones((1, 3), np.float32))
    return np.cumsum(np.pad(ramp(change, 5, 15), ((2, 2), (0, 0))), axis=0) / 5


def _with_twins(one: Suspects, other: Suspects) -> Suspects:
    """A line's twin is a parallel one beside it that only the other picture has: where it moved to."""
    if not len(other.shapes):
        return Suspects(one.shapes, one.shapes, one.in_render, one.cues | {"twin": np.zeros(len(one.shapes))})
    along, length = directions(one.shapes), lengths(one.shapes)[:, None]
    ends = other.shapes[None] - one.shapes[:, None, :1]
    gap = np.abs((ends * normals(one.shapes)[:, None, None]).sum(axis=3).mean(axis=2))
    span = np.sort((ends * along[:, None, None]).sum(axis=3), axis=2)
    abreast = (np.minimum(span[..., 1], length) - np.maximum(span[..., 0], 0)) / np.minimum(
        length, lengths(other.shapes)
    )
    cues = other.cues
    real = (
        ramp(cues["kept"], 0.6, 0.2)
        * ramp(cues["step"], 2, 9)
        * ramp(cues["length"], 35, 80)
        * ramp(cues["more_step"], 0, 1)
    )
    parallel = ramp(np.abs(along @ directions(other.shapes).T), 0.95, 0.985)
    fit = real * parallel * ramp(abreast, 0.2, 0.6) * ramp(gap, 4, 8) * ramp(gap, 90, 50)
    twin = fit.max(axis=1)
    counterparts = np.where((twin > 0.2)[:, None, None], other.shapes[fit.argmax(axis=1)], one.shapes)
    return Suspects(one.shapes, counterparts, one.in_render, one.cues | {"twin": twin})
