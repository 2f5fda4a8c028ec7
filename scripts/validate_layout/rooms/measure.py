"""The measurement's front door: two studied pictures in, a verdict with findings out."""

from collections.abc import Sequence

import numpy as np

from validate_layout.rooms.align.field import doubled, resized, sample
from validate_layout.rooms.align.fit import align
from validate_layout.rooms.align.lines import lengths, normals, points_along
from validate_layout.rooms.align.transform import in_pixels, project, unit_grid, visible_share
from validate_layout.rooms.align.view import Study, study
from validate_layout.rooms.model import (
    ALGORITHM_VERSION,
    WHOLE_PICTURE,
    Finding,
    Framing,
    FramingKind,
    Measurement,
    Verdict,
)
from validate_layout.shared.arrays import Floats, Mask

__all__ = ["ALGORITHM_VERSION", "Study", "clear_best", "measure", "resemblance", "study"]


def measure(
    reference: Study, render: Study, *, ignore: Mask | None = None, keep_furniture: bool = False
) -> Measurement:
    if render.picture.std(axis=(0, 1)).max() < 2:
        blank = Finding("blank", WHOLE_PICTURE, 1.0, "The render is blank.")
        return Measurement(
            "FAIL", 0.0, Framing("unknown", 1.0, 0.0), (blank,), "Render again.", "", np.eye(3)
        )
    fit = align(reference, render)
    homography = fit.homography
    drift = np.abs(project(homography, unit_grid()) - unit_grid()).max()
    kind: FramingKind = "mirrored" if fit.mirrored else "same" if drift < 0.015 else "reframed"
    framing = Framing(kind, float(abs(np.linalg.det(homography)) ** 0.5), visible_share(homography))
    findings = _lost_lines(reference, render, homography, ignore)
    score = 0.0 if fit.mirrored else float(np.clip(fit.agreement * 2, 0, 1))
    verdict: Verdict = "PASS" if score > 0.6 else "REVIEW" if score > 0.25 else "FAIL"
    advice = "The layout is kept." if verdict == "PASS" else "Raise the control strength and render again."
    return Measurement(verdict, score, framing, findings, advice, "", homography)


def resemblance(reference: Study, render: Study) -> float:
    return float(np.clip(align(reference, render).agreement, 0, 1))


def clear_best(scores: Sequence[float]) -> int | None:
    """The index of the one resemblance that stands well above chance and above the rest."""
    ranked = sorted(scores, reverse=True)
    if not ranked or ranked[0] < 0.2 or (len(ranked) > 1 and ranked[0] < 1.4 * ranked[1]):
        return None
    return list(scores).index(ranked[0])


def _lost_lines(
    reference: Study, render: Study, homography: Floats, ignore: Mask | None
) -> tuple[Finding, ...]:
    lines = reference.lines[lengths(reference.lines) > 70]
    mapped = project(in_pixels(homography, reference.size, render.size), lines)
    points, owner = points_along(mapped, 3)
    across = normals(mapped)[owner]
    field = sample(render.field, points[:, None] + np.arange(-3, 4)[:, None] * across[:, None])
    lost = (field * doubled(across)[:, None]).sum(axis=2).max(axis=1, initial=0) < 0.3
    findings = []
    for index, line in enumerate(lines):
        share = float(lost[owner == index].mean())
        x, y = np.clip(line.mean(axis=0), 0, np.array(reference.size) - 1).astype(int)
        if share > 0.7 and (ignore is None or not resized(ignore.astype(np.uint8), reference.size)[y, x]):
            x0, y0, x1, y1 = (
                np.clip([(line.min(axis=0) - 5), (line.max(axis=0) + 5)] / np.array(reference.size), 0, 1)
                .ravel()
                .tolist()
            )
            findings.append(Finding("structure_lost", (x0, y0, x1, y1), share / 2, "A long line is gone."))
    return tuple(sorted(findings, key=lambda finding: -finding.severity)[:5])
