"""One layout, from its elements and pictures to its result."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from validate_layout.extras.posters import saved
from validate_layout.extras.posters.critique import box_findings, picture_findings
from validate_layout.extras.posters.geometry import box_scores, survey
from validate_layout.extras.posters.model import METRICS, Layout

PICTURE_ENDING, RESULT_ENDING = "-marked.png", "-result.json"
CLASSICAL = "Occ and Uti rest on a classical saliency map, so they are not comparable with the papers."


@dataclass(frozen=True)
class Settings:
    protocol: str = "ralf"
    out: Path | None = None
    images: bool = True


def evaluate(settings: Settings, task: tuple[Layout, str]) -> dict[str, Any]:
    """The task is a layout and the name for its files. Boxes alone load no picture library."""
    layout, name = task
    found = survey(layout)
    scores = dict.fromkeys(METRICS) | box_scores(layout, found, padded=settings.protocol == "ralf-padded")
    findings = box_findings(layout, found)
    background = saliency = None
    warnings = []
    if layout.background or layout.saliency:
        from validate_layout.extras.posters import backdrop, content

        background = backdrop.read_background(layout.background) if layout.background else None
        small, saliency = backdrop.working_pictures(background, layout.saliency)
        measured = content.measure_content(layout, found.kept, small, saliency)
        warnings = backdrop.frame_warnings(layout.background, *layout.saliency)
        scores |= measured.scores
        findings += picture_findings(measured.salient, measured.busy)
        findings.sort(key=lambda each: each.principle or 5)

    classical = bool(layout.background and not layout.saliency)
    result: dict[str, Any] = {
        "schema": 1,
        "kind": "poster",
        "id": layout.id,
        "source": layout.source,
        "protocol": settings.protocol,
        **scores,
        "saliency": "classical" if classical else "given" if layout.saliency else None,
        "element_count": len(layout.elements),
        "inference_time": layout.inference_time,
        "findings": [each._asdict() for each in findings],
        "warnings": [CLASSICAL, *warnings] if classical else warnings,
    }
    if settings.out:
        if settings.images:
            from validate_layout.common.png import write_png
            from validate_layout.extras.posters.drawing import marked

            result["picture"] = str(settings.out / (name + PICTURE_ENDING))
            write_png(Path(result["picture"]), marked(layout, findings, background, saliency))
        saved.save(result, layout, settings.out / (name + RESULT_ENDING))
    return result
