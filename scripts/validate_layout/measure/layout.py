"""Compares two studied pictures: aligns them, and lists every doubt with its place in the photo."""

from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING

import cv2
import numpy as np
from msgspec import structs

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.measure.align.fit import align
from validate_layout.measure.align.transform import from_box, project, pulled_back, visible_share
from validate_layout.measure.collage import is_collage, is_split
from validate_layout.measure.evidence.gather import doubts, gather
from validate_layout.measure.evidence.overlay import overlay
from validate_layout.measure.evidence.unexplained import is_unedited
from validate_layout.measure.field import cut_out
from validate_layout.measure.framing import framing_doubts, framing_of
from validate_layout.measure.likeness import is_blank
from validate_layout.measure.study import Study
from validate_layout.model.finding import SIDES, Finding
from validate_layout.model.measurement import IDENTITY, Framing, Matrix, Measurement, Remark, worst_first

if TYPE_CHECKING:
    from validate_layout.measure.depth.maps import Maps

NOTHING_ADDED = 0.95  # of the render lies inside the reference


def measure_layout(reference: Study, render: Study, depth: "Maps | None" = None) -> Measurement:
    """All of a measurement but the hashes and the classic numbers."""
    found = _compared(reference, render, depth)
    kind, scale, visible = structs.astuple(found.framing)
    return structs.replace(
        found,
        reference_content=reference.content,
        render_content=render.content,
        framing=Framing(kind, round(float(scale), 3), round(float(visible), 3)),
        findings=worst_first(map(_rounded, found.findings)),
    )


def _compared(reference: Study, render: Study, depth: "Maps | None") -> Measurement:
    if is_blank(render):
        return Measurement(framing=Framing("unknown", 1.0, 0.0), findings=(Finding("blank"),))
    fit = align(reference, render)
    if is_collage(reference, render, fit):
        return Measurement(findings=(Finding("collage"),))
    framing = framing_of(reference, render, fit)
    findings = framing_doubts(framing, fit)
    alignment = _between_files(fit.homography, reference, render)
    if framing.kind not in ("same", "reframed"):
        return Measurement(
            framing=framing, findings=tuple(findings), alignment=alignment if fit.mirrored else IDENTITY
        )

    pair = overlay(reference, render, fit.homography, None)
    if is_split(pair):
        return Measurement(findings=(Finding("collage"),))
    evidence = gather(pair, keep_furniture=True)
    findings += doubts(evidence)
    if depth is not None:
        from validate_layout.measure.depth.with_depth import with_depth

        maps = (
            replace(one, nearness=cut_out(one.nearness, box), known=cut_out(one.known, box))
            for one, box in zip(depth, (reference.content, render.content), strict=True)
        )
        findings = with_depth(
            findings, *maps, homography=fit.homography, keep_furniture=True, studies=(reference, render)
        )
    return Measurement(
        framing=framing,
        findings=tuple(_in_file(finding, reference.content) for finding in findings),
        alignment=alignment,
        drift=round(fit.drift * (reference.content[2] - reference.content[0]), 4),
        verified=_map_in_file(evidence.changes.verified, reference.content),
        unedited=visible_share(np.linalg.inv(fit.homography)) > NOTHING_ADDED and is_unedited(pair),
        remarks=_left_out(reference, render),
    )


def _between_files(homography: Floats, reference: Study, render: Study) -> Matrix:
    mapping = from_box(render.content) @ homography @ np.linalg.inv(from_box(reference.content))
    first, second, third = map(tuple, (mapping / mapping[2, 2]).round(6).tolist())
    return first, second, third


def _box_in_file(box: Box, content: Box) -> Box:
    left, top, right, bottom = project(from_box(content), np.reshape(box, (2, 2))).ravel().tolist()
    return left, top, right, bottom


def _map_in_file(values: Floats, content: Box) -> tuple[tuple[float | None, ...], ...]:
    inside, covered = pulled_back(
        np.nan_to_num(values, nan=-1), np.linalg.inv(from_box(content)), values.shape[::-1]
    )
    cells = cv2.resize(np.where(covered, inside, -1), (24, 24), interpolation=cv2.INTER_NEAREST)
    return tuple(tuple(round(cell, 2) if cell >= 0 else None for cell in row) for row in cells.tolist())


def _in_file(finding: Finding, content: Box) -> Finding:
    if WHOLE_PICTURE in (finding.box, content):
        return finding
    wide, high = from_box(content).diagonal()[:2].tolist()
    shift = finding.shift and (finding.shift[0] * wide, finding.shift[1] * high)
    return structs.replace(finding, box=_box_in_file(finding.box, content), shift=shift)


def _rounded(finding: Finding) -> Finding:
    """With plain, short numbers in place of NumPy's."""

    def plain(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(plain, value))
        return round(float(value), 4) if isinstance(value, Real) else value

    return structs.replace(finding, **{name: plain(value) for name, value in structs.asdict(finding).items()})


def _left_out(reference: Study, render: Study) -> tuple[Remark, ...]:
    found = []
    for side, picture in zip(SIDES, (reference, render), strict=True):
        if picture.content != WHOLE_PICTURE:
            found.append(Remark(side, "has a border, bars or toolbars, which were left out"))
        for _, top, _, bottom in picture.labels:
            edge = "top" if top + bottom < 1 else "bottom"
            found.append(Remark(side, f"has lettering at the {edge}, which was left out"))
    return tuple(dict.fromkeys(found))
