"""Decodes a pair, measures it, and writes its pictures."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import read_photo, write_png
from validate_layout.measure import classic
from validate_layout.measure.ignore import ignore_mask
from validate_layout.measure.pair import Study, measure, study
from validate_layout.measure.reference import Reference, reference_at
from validate_layout.model.measurement import Measurement, verdict_of
from validate_layout.present.diff_pictures import write_diff_pictures
from validate_layout.run.request import Options, Pair, Result
from validate_layout.store.results import DEPTH_PICTURE
from validate_layout.verdict import ssim as gate
from validate_layout.verdict.advice import advise
from validate_layout.verdict.findings_picture import draw_findings
from validate_layout.verdict.measured_words import sentence

if TYPE_CHECKING:
    from validate_layout.measure.depth.pair_maps import Maps


def examine(pair: Pair, reference_hash: str, options: Options, pictures: Mapping[str, Path] | None) -> Result:
    """The measured part of a result."""
    reference = reference_at(pair.reference, reference_hash)
    # The classic half and the layout half need nothing of each other, and mostly release the GIL.
    with ThreadPoolExecutor(1) as beside:
        reference_study = beside.submit(reference.study)
        render = read_photo(pair.render)
        warnings = [*reference.photo().warnings, *render.warnings]
        ignore = ignore_mask(pair.ignore)
        classic_half = beside.submit(_classic_numbers, reference, render.pixels, pictures)
        render_study = study(render.pixels)
        studies = reference_study.result(), render_study
        measurement = measure(*studies, ignore=ignore, keep_furniture=options.keep_furniture)
        maps, map_warnings = _read_maps(pair, options, measurement)
        depth_half = beside.submit(_depth_ssim, maps, render.pixels)
        if maps:
            measurement = _weigh_depth(measurement, maps, studies, ignore, options, pictures)
        if pictures:
            write_png(pictures["findings_picture"], draw_findings(*studies, measurement))
        ssim, edge_iou, changed_share = classic_half.result()
        depth_ssim = depth_half.result()

    decision = gate.decide(measurement, ssim, options, depth_ssim)
    return {
        "overall": decision.overall,
        "gate": options.gate,
        **_layout_figures(measurement),
        "recommendation": decision.recommendation,
        "warnings": list(dict.fromkeys([*warnings, *map_warnings])),
        "evidence": ["image", "depth"] if maps else ["image"],
        "basis": "pictures and depth" if maps else "pictures only",
        "ssim_score": round(ssim, 4),
        "ssim_rating": gate.interpret_ssim(ssim),
        "ssim_verdict": decision.ssim_verdict,
        "depth_ssim": None if depth_ssim is None else round(depth_ssim, 4),
        "edge_iou": round(edge_iou, 4),
        "edge_rating": gate.rate_edges(edge_iou),
        "pixels_changed_pct": round(100 * changed_share, 1),
    }


def _read_maps(pair: Pair, options: Options, measurement: Measurement) -> tuple["Maps | None", list[str]]:
    """Here and below, the depth modules are loaded only for a pair that has maps."""
    if pair.maps is None:
        return None, []
    from validate_layout.measure.depth.pair_maps import read_maps

    try:
        return read_maps(
            pair.maps,
            (pair.reference_depth, pair.render_depth),
            required=options.require_depth,
            near=options.depth_near,
        )
    except InputError as error:
        if not gate.fails_any_gate(measurement):
            raise
        return None, [str(error)]  # a blank render has a blank map, and its verdict needs none


def _depth_ssim(maps: "Maps | None", render: Pixels) -> float | None:
    if maps is None:
        return None
    from validate_layout.measure.depth.ssim import depth_ssim

    return float(depth_ssim(*maps, (render.shape[1], render.shape[0])))


def _weigh_depth(
    measurement: Measurement,
    maps: "Maps",
    studies: tuple[Study, Study],
    ignore: Mask | None,
    options: Options,
    pictures: Mapping[str, Path] | None,
) -> Measurement:
    from validate_layout.measure.depth.with_depth import with_depth
    from validate_layout.present.depth_picture import draw_depth

    weighed = with_depth(
        measurement, *maps, ignore=ignore, keep_furniture=options.keep_furniture, studies=studies
    )
    if pictures:
        write_png(pictures[DEPTH_PICTURE], draw_depth(*maps, weighed))
    return weighed


def _classic_numbers(
    reference: Reference, render: Pixels, pictures: Mapping[str, Path] | None
) -> tuple[float, float, float]:
    comparison = classic.compare(reference.layers((render.shape[1], render.shape[0])), classic.layers(render))
    if pictures:
        write_diff_pictures(comparison, pictures)
    return comparison.ssim, comparison.edge_iou, comparison.changed_share


def _layout_figures(measurement: Measurement) -> Result:
    framing = measurement.framing
    return {
        "layout_verdict": verdict_of(measurement.score),
        "layout_score": round(float(measurement.score), 4),
        "framing": {
            "kind": framing.kind,
            "scale": round(float(framing.scale), 3),
            "visible_share": round(float(framing.visible_share), 3),
        },
        "alignment": [[round(value, 6) for value in row] for row in measurement.homography.tolist()],
        "findings": [
            {
                "kind": finding.kind,
                "box": [round(float(value), 4) for value in finding.box],
                "severity": round(float(finding.severity), 3),
                "text": sentence(finding),
            }
            for finding in measurement.findings
        ],
        "prompt_hint": advise(verdict_of(measurement.score), measurement.findings, framing)[1],
    }
