"""The doubts that a survey raises about whatever is not ignored."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.model.finding import LIKELY, NOTED, Finding
from validate_layout.model.region import Region
from validate_layout.model.survey import CELLS, FULL, Survey

# The log-odds of a changed room: an offset, and the weights of the share of lines kept, the logarithm of the
# length of new uprights, and the worst patch of unlike detail. `python -m evals.rooms.fit` prints them.
OVERALL = (-0.76, -5.28, 0.62, 2.05)
# All lines together can't say what changed, so they are never as sure as one plain fault.
MOST_OVERALL = 0.8
# Pixels of long, high lines: less than one corner with its two ceiling lines.
LEAST_STRUCTURE = 200
# Cells across and down: the least that counts as large, such as a fireplace, and an opening's strip.
PATCH, STRIP = (3, 5), (4, CELLS)
# In an otherwise exact copy, about half of a patch bars a PASS. Each share of the detail that was lost
# elsewhere raises that bar by this many times as much.
EXCESS, REDRAWN_ALLOWANCE = (0.2, 0.52), 1.4
# A box rarely takes in all of a window's frame, and a change blurs into the cells beside it.
MARGIN, TOUCHED = 0.4, 0.05  # of a cell


@dataclass(frozen=True)
class Judged:
    """A survey, without the cells that an ignored region touches."""

    survey: Survey
    content: Box
    cells: frozenset[int]

    @classmethod
    def of(cls, survey: Survey, content: Box, ignored: Region) -> "Judged":
        cells = set(range(CELLS**2))
        if ignored:
            cells = {cell for cell in cells if ignored.share_of(_box([cell], content, MARGIN)) < TOUCHED}
        return cls(survey, content, frozenset(cells))

    def total(self, values: bytes) -> int:
        return sum(values[cell] for cell in self.cells)

    def fullest(self, values: bytes, size: tuple[int, int]) -> tuple[int, list[int]]:
        """The greatest sum in a window of this size, and that window's cells."""
        wide, high = size
        judged = [value * (cell in self.cells) for cell, value in enumerate(values)]
        runs = [sum(judged[cell : cell + wide]) for cell in range(CELLS**2)]
        corners = (y * CELLS + x for y, x in product(range(CELLS - high + 1), range(CELLS - wide + 1)))
        most, first = max((sum(runs[cell : cell + high * CELLS : CELLS]), cell) for cell in corners)
        window = (first + y * CELLS + x for y, x in product(range(high), range(wide)))
        return most, [cell for cell in window if cell in self.cells]

    def verified_at(self, x: float, y: float) -> float | None:
        """At a point of the whole photo. None where nothing was compared."""
        left, top, right, bottom = self.content
        if not (left <= x < right and top <= y < bottom):
            return None
        cell = int((y - top) / (bottom - top) * CELLS) * CELLS + int((x - left) / (right - left) * CELLS)
        compared = self.survey.compared[cell]
        return self.survey.verified[cell] / compared if cell in self.cells and compared > FULL / 2 else None


def surveyed_doubts(judged: Judged, weights: Sequence[float] = OVERALL) -> list[Finding]:
    survey = judged.survey
    if sum(survey.reference_lines) < LEAST_STRUCTURE:
        return [Finding("too_little_structure", severity=LIKELY, side="reference")]
    if not judged.total(survey.compared):
        return [Finding("lines_differ", severity=LIKELY)]
    odds = sum(weight * sign for weight, sign in zip(weights, signs(judged), strict=True))
    length, strip = judged.fullest(survey.new_uprights, STRIP)
    box = _box(_bulk(survey.new_uprights, strip, 0.25), judged.content) if length > 20 else WHOLE_PICTURE
    found = [
        Finding("lines_differ", box, MOST_OVERALL / math.sqrt(1 + math.exp(-odds))),
        *_lost_patch(judged),
    ]
    if judged.total(survey.render_lines) + _ignored_lines(judged) < LEAST_STRUCTURE:
        found.append(Finding("too_little_structure", severity=LIKELY, side="render"))
    return found


def signs(judged: Judged) -> tuple[float, ...]:
    """What the overall doubt is made of, in the order of its weights."""
    survey = judged.survey
    # Where few lines are left to judge, they say little. So some of the ignored ones count as kept.
    granted = min(_ignored_lines(judged), LEAST_STRUCTURE / 2)
    # Staging only adds lines and emptying only takes them away, so one direction is enough to hold.
    lines_kept = max(
        (judged.total(kept) + granted) / (judged.total(lines) + granted + 20)
        for lines, kept in (
            (survey.reference_lines, survey.reference_lines_kept),
            (survey.render_lines, survey.render_lines_kept),
        )
    )
    uprights, _ = judged.fullest(survey.new_uprights, STRIP)
    unlike, _ = judged.fullest(survey.detail_unlike, PATCH)
    return 1.0, lines_kept, math.log(10 + uprights), unlike / (FULL * math.prod(PATCH))


def _ignored_lines(judged: Judged) -> int:
    return sum(judged.survey.reference_lines) - judged.total(judged.survey.reference_lines)


def _lost_patch(judged: Judged) -> list[Finding]:
    """The worst one. New detail is not counted, since art and furniture explain it."""
    survey = judged.survey
    most, patch = judged.fullest(survey.detail_lost, PATCH)
    if not most:
        return []
    share = most / (FULL * math.prod(PATCH))
    steps = list(product((-1, 0, 1), repeat=2))
    beside = {cell + dy * CELLS + dx for cell in patch for dy, dx in steps if 0 <= cell % CELLS + dx < CELLS}
    elsewhere = replace(judged, cells=judged.cells - beside)
    kept, lost = elsewhere.total(survey.detail_kept), elsewhere.total(survey.detail_lost)
    # Where much was redrawn, detail differs in many places, and one more says little.
    excess = share - REDRAWN_ALLOWANCE * lost / (kept + lost + FULL)
    plainness = min(max((excess - EXCESS[0]) / (EXCESS[1] - EXCESS[0]), 0), 1)
    # Even where it proves nothing, the worst place is the first to look at.
    severity = max(LIKELY * plainness, 0.9 * NOTED * share)
    box = _box(_bulk(survey.detail_lost, patch, 0.5), judged.content)
    return [Finding("unexplained_change", box, severity, change="changed")]


def _bulk(values: bytes, cells: Sequence[int], least_share: float) -> list[int]:
    least = least_share * max(values[cell] for cell in cells)
    return [cell for cell in cells if values[cell] >= least]


def _box(cells: Iterable[int], content: Box, margin: float = 0.0) -> Box:
    """Round the cells, in fractions of the whole photo."""
    rows, columns = zip(*(divmod(cell, CELLS) for cell in cells), strict=True)
    left, top, right, bottom = content
    x0, x1 = (left + (right - left) * x / CELLS for x in (min(columns) - margin, max(columns) + 1 + margin))
    y0, y1 = (top + (bottom - top) * y / CELLS for y in (min(rows) - margin, max(rows) + 1 + margin))
    return round(x0, 4), round(y0, 4), round(x1, 4), round(y1, 4)
