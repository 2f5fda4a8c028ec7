"""Whether a render shows anything, and which photo it was made from."""

from collections.abc import Sequence

import cv2
import numpy as np

from validate_layout.measure.align.fit import align
from validate_layout.measure.study import Study

# Grey levels between the light and the dark parts. Even a night scene has more.
LEAST_CONTRAST = 6
# The best of several rooms must stand above what unrelated rooms reach, and this far above the next.
LEAST_RESEMBLANCE, CLEAR_LEAD = 0.19, 1.3


def resemblance(reference: Study, render: Study) -> float:
    """0 to 1: how likely it is that the render was made from this photo, faithfully or not."""
    return align(reference, render).resemblance


def clear_best(scores: Sequence[float]) -> int | None:
    """The index of the one resemblance that stands out, if one does."""
    best, second, *_ = [*sorted(scores, reverse=True), 0.0, 0.0]
    return list(scores).index(best) if best >= max(LEAST_RESEMBLANCE, CLEAR_LEAD * second) else None


def is_blank(render: Study) -> bool:
    """Told from a thumbnail without its extremes, so that noise or a watermark is no content."""
    thumbnail = cv2.resize(render.picture, (48, 48), interpolation=cv2.INTER_AREA).reshape(-1, 3)
    return bool(np.ptp(np.percentile(thumbnail, [2, 98], axis=0), axis=0).max() < LEAST_CONTRAST)
