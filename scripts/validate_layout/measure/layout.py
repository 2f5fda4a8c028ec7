"""Compares two studied pictures: aligns them, and lists every doubt with its place in the photo."""

from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.measure.align.fit import align
from validate_layout.measure.align.transform import from_box, visible_share
from validate_layout.measure.collage import is_collage, is_split
from validate_layout.measure.control_maps import is_control_map
from validate_layout.measure.evidence.changed_openings import changed_openings
from validate_layout.measure.evidence.furniture import displaced_furniture
from validate_layout.measure.evidence.openings import opening_suspects
from validate_layout.measure.evidence.overlay import overlay
from validate_layout.measure.evidence.slides import slid_lines
from validate_layout.measure.evidence.survey import survey
from validate_layout.measure.evidence.trace import trace_lines
from validate_layout.measure.evidence.unedited import is_unedited
from validate_layout.measure.field import cut_out, out_of
from validate_layout.measure.framing import framing_doubts, framing_of
from validate_layout.measure.likeness import is_blank
from validate_layout.measure.study import Study
from validate_layout.measure.unfilled import unfilled_patches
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
        holes=tuple(_plain(out_of(reference.content, hole)) for hole in reference.holes),
        remarks=_left_out(reference, render),
        framing=Framing(kind, round(float(scale), 3), round(float(visible), 3)),
        findings=worst_first(_rounded(_in_file(finding, reference.content)) for finding in found.findings),
    )


def _compared(reference: Study, render: Study, depth: "Maps | None") -> Measurement:
    if is_blank(render):
        return Measurement(framing=Framing("unknown", 1.0, 0.0), findings=(Finding("blank"),))
    if is_control_map(reference, render):
        return Measurement(findings=(Finding("control_map"),))
    fit = align(reference, render)
    if is_collage(reference, render, fit):
        return Measurement(findings=(Finding("collage"),))
    framing = framing_of(reference, render, fit)
    findings = framing_doubts(framing, fit)
    alignment = _between_files(fit.homography, reference, render)
    is_aligned = framing.kind in ("same", "reframed")
    findings += unfilled_patches(reference, render, fit.homography if is_aligned else np.eye(3))
    if not is_aligned:
        return Measurement(
            framing=framing, findings=tuple(findings), alignment=alignment if fit.mirrored else IDENTITY
        )

    pair = overlay(reference, render, fit.homography)
    if is_split(pair):
        return Measurement(findings=(Finding("collage"),))
    traced = (
        trace_lines(pair.reference, pair.render, pair.shared),
        trace_lines(pair.render, pair.reference, pair.shared),
    )
    findings += [
        *changed_openings(opening_suspects(pair)),
        *slid_lines(*traced, pair.size),
        *displaced_furniture(*traced),
    ]
    same_walls = False
    if depth is not None:
        from validate_layout.measure.depth.with_depth import with_depth

        maps = (
            replace(one, nearness=cut_out(one.nearness, box), known=cut_out(one.known, box))
            for one, box in zip(depth, (reference.content, render.content), strict=True)
        )
        findings, same_walls = with_depth(
            findings, *maps, homography=fit.homography, studies=(reference, render)
        )
    return Measurement(
        framing=framing,
        findings=tuple(findings),
        alignment=alignment,
        drift=round(fit.drift * (reference.content[2] - reference.content[0]), 4),
        survey=survey(pair, *traced),
        same_walls=same_walls,
        unedited=visible_share(np.linalg.inv(fit.homography)) > NOTHING_ADDED and is_unedited(pair),
    )


def _between_files(homography: Floats, reference: Study, render: Study) -> Matrix:
    mapping = from_box(render.content) @ homography @ np.linalg.inv(from_box(reference.content))
    first, second, third = map(tuple, (mapping / mapping[2, 2]).round(6).tolist())
    return first, second, third


def _in_file(finding: Finding, content: Box) -> Finding:
    if WHOLE_PICTURE in (finding.box, content):
        return finding
    wide, high = from_box(content).diagonal()[:2].tolist()
    shift = finding.shift and (finding.shift[0] * wide, finding.shift[1] * high)
    return structs.replace(finding, box=out_of(content, finding.box), shift=shift)


def _rounded(finding: Finding) -> Finding:
    return structs.replace(
        finding, **{name: _plain(value) for name, value in structs.asdict(finding).items()}
    )


def _plain(value: Any) -> Any:
    """With short Python numbers in place of NumPy's."""
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return round(float(value), 4) if isinstance(value, Real) else value


def _left_out(reference: Study, render: Study) -> tuple[Remark, ...]:
    found = []
    for side, picture in zip(SIDES, (reference, render), strict=True):
        if picture.content != WHOLE_PICTURE:
            found.append(Remark(side, "has a border, bars or toolbars, which were left out"))
        for _, top, _, bottom in picture.labels:
            edge = "top" if top + bottom < 1 else "bottom"
            found.append(Remark(side, f"has lettering at the {edge}, which was left out"))
    if reference.holes:
        found.append(Remark("reference", "has a transparent hole, which was left out of the comparison"))
    return tuple(dict.fromkeys(found))
