import pytest

from validate_layout import Finding, Result
from validate_layout.model.measurement import IDENTITY, Framing, Measurement
from validate_layout.verdict.advice import remedy
from validate_layout.verdict.placing import placed

WINDOW = Finding("structure_lost", (0.1, 0.2, 0.3, 0.6), element="window", change="removed", source="seen")
CORNER = Finding("structure_moved", (0.5, 0.1, 0.52, 0.8), element="corner", change="moved", source="seen")
FLOOR = Finding("aspect_changed", (0, 0.7, 1, 1), element="floor", what="oak for carpet", source="seen")


@pytest.mark.parametrize(
    ("findings", "framing", "strength", "said", "unsaid"),
    [
        ([WINDOW], "same", "", ["validate-layout fix", "control_strength 0.8;", "prompt-only"], "depth"),
        ([WINDOW, CORNER], "same", "", ["Render again", "0.9 on a depth map"], "validate-layout fix"),
        ([WINDOW], "moved", "", ["the picture to edit"], "validate-layout fix"),
        ([FLOOR], "same", "0.7", ["holds no finishes"], "control_strength"),
        ([WINDOW], "same", "0,55", ["0.65, in place of 0.55"], "prompt-only"),
        ([CORNER], "same", "0.9", ["control_strength 1 on"], "1.1"),
        ([CORNER], "same", "1", ["another provider"], "Try"),
    ],
)
def test_advice_fits_the_cause_and_the_tool(findings, framing, strength, said, unsaid):
    numbers = {"ssim_score": 0, "edge_iou": 0, "pixels_changed_pct": 0}
    result = Result(
        framing=Framing(framing, 1, 1), alignment=IDENTITY, tags={"control_strength": strength}, **numbers
    )
    advice = remedy([placed(f, Measurement(framing=result.framing)) for f in findings], result)
    assert all(words in advice for words in said) and unsaid not in advice
