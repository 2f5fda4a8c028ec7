"""The one way into measuring: two studied pictures in, a score with findings out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import cv2
import numpy as np
from msgspec import structs

from validate_layout.common.arrays import Floats, Mask
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.measure.align.fit import align
from validate_layout.measure.align.transform import from_box, project, pulled_back, visible_share
from validate_layout.measure.collage import is_collage, is_split
from validate_layout.measure.evidence.gather import doubts, gather
from validate_layout.measure.evidence.overlay import overlay
from validate_layout.measure.evidence.unexplained import is_unedited
from validate_layout.measure.field import cut_out
from validate_layout.measure.framing import framing_doubts, framing_of
from validate_layout.measure.score import score_of, worth_telling
from validate_layout.measure.study import Study, study
from validate_layout.model.finding import SIDES, Finding
from validate_layout.model.measurement import Framing, LeftOut, Measurement

if TYPE_CHECKING:
    from validate_layout.measure.depth.values import DepthMap

__all__ = ["Study", "clear_best", "is_blank", "measure", "resemblance", "study"]

# Grey levels between the light and the dark parts. Even a night scene has more.
LEAST_CONTRAST = 6
# The best of several rooms must stand above what unrelated rooms reach, and this far above the next.
LEAST_RESEMBLANCE, CLEAR_LEAD = 0.19, 1.3
NOTHING_ADDED = 0.95  # of the render lies inside the reference
_COLLAGE = Measurement(0.0, Framing("unknown", 1.0, 1.0), (Finding("collage"),), np.eye(3))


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
    if is_collage(reference, render, fit):
        return _COLLAGE
    framing = framing_of(reference, render, fit)
    findings = framing_doubts(framing, fit)
    if framing.kind not in ("same", "reframed"):
        homography = _between_files(fit.homography, reference, render) if fit.mirrored else np.eye(3)
        return Measurement(score_of(findings), framing, tuple(findings), homography)

    ignore = None if ignore is None else cut_out(ignore, reference.content)
    pair = overlay(reference, render, fit.homography, ignore)
    if is_split(pair):
        return _COLLAGE
    evidence = gather(pair, keep_furniture=keep_furniture)
    findings += doubts(evidence)
    if depth is not None:
        from validate_layout.measure.depth.with_depth import with_depth

        maps = (
            replace(one, nearness=cut_out(one.nearness, box), known=cut_out(one.known, box))
            for one, box in zip(depth, (reference.content, render.content), strict=True)
        )
        findings = with_depth(
            findings,
            *maps,
            homography=fit.homography,
            ignore=ignore,
            keep_furniture=keep_furniture,
            studies=(reference, render),
        )
    score = score_of(findings, keep_furniture=keep_furniture)
    return Measurement(
        score,
        framing,
        tuple(_in_file(finding, reference.content) for finding in worth_telling(findings, score)),
        _between_files(fit.homography, reference, render),
        drift=fit.drift * (reference.content[2] - reference.content[0]),
        verified_share=evidence.changes.verified_share,
        verified=_map_in_file(evidence.changes.verified, reference.content),
        unedited=visible_share(np.linalg.inv(fit.homography)) > NOTHING_ADDED and is_unedited(pair),
        left_out=_left_out(reference, render),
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


def _between_files(homography: Floats, reference: Study, render: Study) -> Floats:
    mapping = from_box(render.content) @ homography @ np.linalg.inv(from_box(reference.content))
    return mapping / mapping[2, 2]


def _box_in_file(box: Box, content: Box) -> Box:
    left, top, right, bottom = project(from_box(content), np.reshape(box, (2, 2))).ravel().tolist()
    return left, top, right, bottom


def _map_in_file(values: Floats, content: Box) -> Floats:
    inside, covered = pulled_back(
        np.nan_to_num(values, nan=-1), np.linalg.inv(from_box(content)), values.shape[::-1]
    )
    return np.where(covered & (inside >= 0), inside, np.nan)


def _in_file(finding: Finding, content: Box) -> Finding:
    if WHOLE_PICTURE in (finding.box, content):
        return finding
    wide, high = from_box(content).diagonal()[:2].tolist()
    shift = finding.shift and (finding.shift[0] * wide, finding.shift[1] * high)
    return structs.replace(finding, box=_box_in_file(finding.box, content), shift=shift)


def _left_out(reference: Study, render: Study) -> tuple[LeftOut, ...]:
    found = []
    for side, picture in zip(SIDES, (reference, render), strict=True):
        if picture.content != WHOLE_PICTURE:
            found.append(LeftOut(side, "border", picture.content))
        found += [LeftOut(side, "label", _box_in_file(box, picture.content)) for box in picture.labels]
    return tuple(found)
