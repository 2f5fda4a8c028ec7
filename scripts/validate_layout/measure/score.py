"""One score from all the doubts."""

import math
from collections.abc import Iterable

from validate_layout.measure.evidence.overall import Overall
from validate_layout.measure.rules import logistic

# The log-odds of a changed room: per unit of lines kept, per e-fold of new uprights, and the offset.
LINES_KEPT, NEW_UPRIGHTS, OFFSET = -8.0, 0.85, 1.85
# All lines together can't say what changed, so they are never as sure as one plain fault.
MOST_OVERALL = 0.65


def overall_severity(found: Overall) -> float:
    odds = LINES_KEPT * found.lines_kept + NEW_UPRIGHTS * math.log(10 + found.new_uprights) + OFFSET
    return math.sqrt(MOST_OVERALL * float(logistic(odds)))


def score_of(severities: Iterable[float]) -> float:
    """The chance that no doubt is a fault: one fault sinks it, however well the rest agrees.

    Squared, because every restyle raises a few slight doubts.
    """
    return math.prod(1 - severity**2 for severity in severities)


def joint_severity(severities: Iterable[float]) -> float:
    return math.sqrt(1 - score_of(severities))
