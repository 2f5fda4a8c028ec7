"""Decodes a pair, measures it, and writes its pictures."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from validate_layout.rooms import classic, gate
from validate_layout.rooms.measure import measure, study
from validate_layout.rooms.model import Measurement
from validate_layout.rooms.output.diff_pictures import write_diff_pictures
from validate_layout.rooms.output.findings_picture import draw_findings
from validate_layout.rooms.read.ignore import ignore_mask
from validate_layout.rooms.read.reference import Reference, reference_at
from validate_layout.rooms.request import Options, Pair, Result
from validate_layout.shared.arrays import Pixels
from validate_layout.shared.pictures import read_photo, write_png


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
        measurement = measure(
            reference_study.result(), render_study, ignore=ignore, keep_furniture=options.keep_furniture
        )
        if pictures:
            write_png(
                pictures["findings_picture"], draw_findings(reference.study(), render_study, measurement)
            )
        ssim, edge_iou, changed_share = classic_half.result()

    decision = gate.decide(measurement, ssim, options)
    return {
        "overall": decision.overall,
        "gate": options.gate,
        **_layout_figures(measurement),
        "recommendation": decision.recommendation,
        "warnings": list(dict.fromkeys(warnings)),
        "evidence": ["image"],
        "basis": "pictures only",
        "ssim_score": round(ssim, 4),
        "ssim_rating": gate.interpret_ssim(ssim),
        "ssim_verdict": decision.ssim_verdict,
        "depth_ssim": None,
        "edge_iou": round(edge_iou, 4),
        "edge_rating": gate.rate_edges(edge_iou),
        "pixels_changed_pct": round(100 * changed_share, 1),
    }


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
        "layout_verdict": measurement.verdict,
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
                "text": finding.text,
            }
            for finding in measurement.findings
        ],
        "prompt_hint": measurement.prompt_hint,
    }
