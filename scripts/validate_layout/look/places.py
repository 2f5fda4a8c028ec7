"""Which places a reviewer sees enlarged: the doubtful ones, and controls that look no different."""

from collections.abc import Sequence

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.common.packet import Place
from validate_layout.measure.align.transform import project

PLACES = 6  # always, or their number would give the verdict away; two sheets hold them
MOST_DOUBTFUL = 4
WINDOW = (0.36, 0.5)  # of the common view; enough wall round a thing to tell what it is
MARGIN = 0.05
WHOLE_VIEW_SHARE = 0.6  # a box this large points at nothing
# Openings and ceiling lines lie in the upper picture, and the floor is mostly furniture.
CONTROL_CENTRES = [(x, y) for y in (0.42, 0.25, 0.62) for x in (0.18, 0.82, 0.5, 0.34, 0.66)]
_CELLS = 50


def choose_places(findings: Sequence[Box], homography: Floats, *, upright: bool) -> list[Place]:
    """`findings` come worst first. Each place has a box on the reference and one on the render."""
    view = _carried(WHOLE_PICTURE, np.linalg.pinv(homography))
    across, down = WINDOW[::-1] if upright else WINDOW
    size = (across * (view[2] - view[0]), down * (view[3] - view[1]))
    chosen: list[tuple[str, Box]] = []
    for box in findings:
        cells = _cells(box)
        is_shown = any((cells & _cells(shown)).sum() >= 0.75 * cells.sum() for _, shown in chosen)
        in_view = (cells & _cells(view)).any()
        if len(chosen) < MOST_DOUBTFUL and in_view and not is_shown and cells.mean() < WHOLE_VIEW_SHARE:
            chosen.append(("doubtful", _window(box, size, view)))

    points = [
        (view[0] + x * (view[2] - view[0]), view[1] + y * (view[3] - view[1])) for x, y in CONTROL_CENTRES
    ]
    controls = [_window((x, y, x, y), size, view) for x, y in points]
    while len(chosen) < PLACES:
        seen = sum((_cells(box).astype(int) for _, box in chosen), np.zeros((_CELLS, _CELLS), int))
        chosen.append(("control", min(controls, key=lambda box: round(seen[_cells(box)].mean(), 1))))
        controls.remove(chosen[-1][1])
    return [Place(role, (box, _carried(box, homography))) for role, box in chosen]


def _window(box: Box, least: tuple[float, float], view: Box) -> Box:
    def span(axis: int) -> tuple[float, float]:
        low, high = view[axis], view[axis + 2]
        length = min(max(box[axis + 2] - box[axis] + 2 * MARGIN, least[axis]), high - low)
        start = min(max((box[axis] + box[axis + 2] - length) / 2, low), high - length)
        return round(start, 4), round(start + length, 4)

    (x0, x1), (y0, y1) = span(0), span(1)
    return x0, y0, x1, y1


def _carried(box: Box, homography: Floats) -> Box:
    """The box in the other picture, cut to that picture; the same box where next to nothing is left."""
    x0, y0, x1, y1 = box
    corners = project(homography, np.array([(x0, y0), (x1, y0), (x0, y1), (x1, y1)])).clip(0, 1)
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return (left, top, right, bottom) if min(right - left, bottom - top) > MARGIN else box


def _cells(box: Box) -> Floats:
    x0, y0, x1, y1 = (min(max(int(value * _CELLS), 0), _CELLS - 1) for value in box)
    cells = np.zeros((_CELLS, _CELLS), bool)
    cells[y0 : y1 + 1, x0 : x1 + 1] = True
    return cells
