"""Lines that slid: each picture has one that the other lacks, and the two run side by side.

A coat of paint can hide a corner, and a wardrobe can add an edge. Neither draws the same line elsewhere.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import box_around
from validate_layout.measure.evidence.trace import TracedLines
from validate_layout.measure.field import ramp
from validate_layout.measure.lines import directions, lengths, normals
from validate_layout.model.finding import LIKELY, Finding, Shape

SHORTEST = 30  # pixels, as are all lengths here
# Nearer than the first, a line was only redrawn. Beyond the last, it is another line.
GAPS = (4, 7, 55, 80)
# A few lines together that slid over this length are a plain slide: about one jamb of a window.
PLAIN_LENGTH, LINES_COUNTED = 80, 3
MOST_SLIDES = 6
# Shares of the height and of the width: where ceiling lines lie, and how much of them a plain loss takes.
OVERHEAD, CEILING_LINE = 0.2, (0.2, 0.6)


@dataclass(frozen=True)
class _Unmatched:
    lines: Floats  # each running right or down
    missing: Floats  # 0 to 1: how surely the other picture lacks it
    boundary: Floats  # 0 to 1: it parts two surfaces, which run on in the other picture
    top: Floats  # as a share of the picture's height


def slid_lines(reference: TracedLines, render: TracedLines, size: tuple[int, int]) -> list[Finding]:
    lost, new = _unmatched(reference, size), _unmatched(render, size)
    return [*_slides(lost, new, size), *_slid_out_of_view(lost, size)]


def _slid_out_of_view(lost: _Unmatched, size: tuple[int, int]) -> list[Finding]:
    """A raised ceiling takes its lines out of the picture, so that they have no counterpart."""
    is_overhead = (lost.lines[..., 1].mean(axis=1) < OVERHEAD * size[1]) & (
        np.abs(directions(lost.lines)[:, 1]) < 0.7
    )
    gone = lengths(lost.lines) * lost.missing * lost.boundary * is_overhead
    longest = np.argsort(-gone)[:LINES_COUNTED]
    if not (severity := LIKELY * float(ramp(gone[longest].sum() / size[0], *CEILING_LINE))):
        return []
    box = box_around(lost.lines[longest[gone[longest] > 0]].reshape(-1, 2) / size, 0.06)
    return [Finding("structure_lost", box, severity, change="removed", shape="high_line")]


def _slides(lost: _Unmatched, new: _Unmatched, size: tuple[int, int]) -> Iterator[Finding]:
    """Plainest first. Each line backs only those that are plainer, so that one slide hides no other."""
    upright = ramp(np.abs(directions(lost.lines)[:, 1]), 0.9, 0.97)
    # Uprights that reach eye level and lines near the ceiling are architecture. Most others are furniture.
    lowest = (0.42 + 0.13 * upright)[:, None]
    high = ramp(lost.top[:, None] - lowest, 0, -0.11) * ramp(new.top - lowest, 0, -0.11)
    sure = (lost.missing * lost.boundary)[:, None] * new.missing * new.boundary
    slid = _abreast(lost.lines, new.lines) * high * sure
    length = slid.max(axis=1, initial=0)
    order = np.argsort(-length, kind="stable")
    for rank, one in enumerate(order[:MOST_SLIDES]):
        if severity := LIKELY * float(
            ramp(length[order[rank : rank + LINES_COUNTED]].sum(), 10, PLAIN_LENGTH)
        ):
            before, after = lost.lines[one] / size, new.lines[slid[one].argmax()] / size
            shape: Shape = "upright_line" if upright[one] > 0.5 else "high_line"
            box = box_around(np.concatenate([before, after]), 0.06)
            yield Finding(
                "structure_moved", box, severity, change="moved", shape=shape, shift=_shift(before, after)
            )


def _unmatched(traced: TracedLines, size: tuple[int, int]) -> _Unmatched:
    length = lengths(traced.lines)
    missing = ramp(traced.unmatched.sum(axis=1) / length, 0.3, 0.7)
    chosen = (length > SHORTEST) & (missing > 0)
    lines = traced.lines[chosen]
    run = lines[:, 1] - lines[:, 0]
    is_backward = np.where(abs(run[:, 0]) > abs(run[:, 1]), run[:, 0], run[:, 1]) < 0
    lines = np.where(is_backward[:, None, None], lines[:, ::-1], lines)
    step, step_there = (np.median(trace.step[chosen], axis=1) for trace in (traced.own, traced.other))
    boundary = ramp(step, 3, 10) * ramp(np.log((step + 2) / (step_there + 2)), 0.1, 0.8)
    return _Unmatched(lines, missing[chosen], boundary, lines[..., 1].min(axis=1) / size[1])


def _abreast(lines: Floats, others: Floats) -> Floats:
    """For each two lines, the length over which they run side by side."""
    along, length = directions(lines), lengths(lines)[:, None]
    ends = others[None] - lines[:, None, :1]
    gap = np.abs(np.einsum("abek,ak->ab", ends, normals(lines)) / 2)
    span = np.sort(np.einsum("abek,ak->abe", ends, along), axis=2)
    shared = (np.minimum(span[..., 1], length) - np.maximum(span[..., 0], 0)).clip(min=0)
    parallel = ramp(along @ directions(others).T, 0.96, 0.99)
    alike = ramp(shared / np.maximum(length, lengths(others)), 0.3, 0.6)
    return shared * parallel * alike * np.interp(gap, GAPS, (0, 1, 1, 0))


def _shift(before: Floats, after: Floats) -> tuple[float, float]:
    """Straight across or straight up, since a line can slide along itself unseen."""
    run = before[1] - before[0]
    along = int(np.abs(run).argmax())
    offset = after.mean(axis=0) - before[0]
    across, down = (offset - run * offset[along] / run[along]).tolist()
    return across, down
