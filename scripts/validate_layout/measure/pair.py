"""The measurement's front door: two studied pictures in, a verdict with findings out."""

from collections.abc import Sequence

import cv2
import numpy as np

from validate_layout.common.arrays import Mask
from validate_layout.common.boxes import WHOLE_PICTURE
from validate_layout.common.scene import scene_metrics, suspicions
from validate_layout.measure.align.fit import align
from validate_layout.measure.align.view import Study, study
from validate_layout.measure.decide import concluded, decide
from validate_layout.measure.evidence.gather import gather
from validate_layout.measure.evidence.sides import overlay
from validate_layout.measure.framing import framing_of
from validate_layout.model.finding import Finding
from validate_layout.model.measurement import Framing, Measurement

__all__ = ["Study", "clear_best", "measure", "resemblance", "study"]

# Grey levels between the light and the dark parts. Even a night scene has more.
LEAST_CONTRAST = 6
# The best of several rooms must stand above what unrelated rooms reach, and this far above the next.
LEAST_RESEMBLANCE, CLEAR_LEAD = 0.21, 1.3


def measure(
    reference: Study, render: Study, *, ignore: Mask | None = None, keep_furniture: bool = False
) -> Measurement:
    """`ignore` lies over the reference, at any size."""
    if blank := _blank(render):
        return concluded(0.0, Framing("unknown", 1.0, 0.0), [blank], np.eye(3))
    fit = align(reference, render)
    framing = framing_of(reference, render, fit)
    if fit.mirrored:
        flipped = Finding("mirrored", WHOLE_PICTURE, 1.0, "The render is a mirror image of the room.")
        return concluded(0.0, framing, [flipped], fit.homography)
    evidence = gather(overlay(reference, render, fit.homography, ignore))
    return decide(evidence, fit, framing, keep_furniture=keep_furniture)


def resemblance(reference: Study, render: Study) -> float:
    """0 to 1: how likely it is that the render was made from this photo, faithfully or not."""
    fit = align(reference, render)
    return float(np.clip((fit.agreement + fit.correlation) / 2, 0, 1))


def clear_best(scores: Sequence[float]) -> int | None:
    """The index of the one resemblance that stands out, if one does."""
    best, second, *_ = [*sorted(scores, reverse=True), 0.0, 0.0]
    return list(scores).index(best) if best >= max(LEAST_RESEMBLANCE, CLEAR_LEAD * second) else None


def _blank(render: Study) -> Finding | None:
    """Judged on a thumbnail and without its extremes, so that noise or a watermark is no content."""
    thumbnail = cv2.resize(render.picture, (48, 48), interpolation=cv2.INTER_AREA).reshape(-1, 3)
    if np.ptp(np.percentile(thumbnail, [2, 98], axis=0), axis=0).max() >= LEAST_CONTRAST:
        return None
    metrics = scene_metrics(render.picture)
    shade = "black" if thumbnail.mean() < 16 else "one flat tone"
    text = f"The render is blank ({shade}), as when a generator's safety filter holds a picture back."
    return Finding(
        "blank", WHOLE_PICTURE, 1.0, " ".join([text, *(suspicions(metrics)[:1] if metrics else [])])
    )
