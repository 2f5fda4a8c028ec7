"""The one way into measuring: two studied pictures in, a score with findings out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import cv2
import numpy as np

from validate_layout.common.arrays import Mask
from validate_layout.measure.align.fit import align
from validate_layout.measure.evidence.gather import gather
from validate_layout.measure.evidence.sides import overlay
from validate_layout.measure.framing import framing_of
from validate_layout.measure.study import Study, study
from validate_layout.measure.weigh import weigh
from validate_layout.model.finding import Finding
from validate_layout.model.measurement import Framing, Measurement

if TYPE_CHECKING:
    from validate_layout.measure.depth.values import DepthMap

__all__ = ["Study", "clear_best", "is_blank", "measure", "resemblance", "study"]

# Grey levels between the light and the dark parts. Even a night scene has more.
LEAST_CONTRAST = 6
UNALIGNED = 0.9  # the gravest severity that does not fail a render
# The best of several rooms must stand above what unrelated rooms reach, and this far above the next.
LEAST_RESEMBLANCE, CLEAR_LEAD = 0.19, 1.3


def measure(
    reference: Study,
    render: Study,
    *,
    ignore: Mask | None = None,
    keep_furniture: bool = False,
    depth: "tuple[DepthMap, DepthMap] | None" = None,
) -> Measurement:
    """`ignore` lies over the reference, at any size. `depth` is the reference's map and the render's."""
    if is_blank(render):
        return Measurement(0.0, Framing("unknown", 1.0, 0.0), (Finding("blank"),), np.eye(3))
    fit = align(reference, render)
    framing = framing_of(reference, render, fit)
    if fit.mirrored:
        return Measurement(0.0, framing, (Finding("mirrored"),), fit.homography)
    if framing.kind in ("unknown", "moved"):
        # Kept rooms end here too, when the camera has moved, so this is no proof of a change.
        unaligned = Finding("no_match" if framing.kind == "unknown" else "camera_moved", severity=UNALIGNED)
        return Measurement(1 - UNALIGNED**2, framing, (unaligned,), np.eye(3))
    evidence = gather(overlay(reference, render, fit.homography, ignore))
    measurement = weigh(evidence, fit, framing, keep_furniture=keep_furniture)
    if depth is None:
        return measurement
    from validate_layout.measure.depth.with_depth import with_depth

    return with_depth(
        measurement, *depth, ignore=ignore, keep_furniture=keep_furniture, studies=(reference, render)
    )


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
