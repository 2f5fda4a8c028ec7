import numpy as np
import pytest

from validate_layout.common.boxes import WHOLE_PICTURE
from validate_layout.model.finding import Finding
from validate_layout.model.measurement import Framing, Measurement
from validate_layout.run.request import Options
from validate_layout.verdict.ssim import decide


def measured(verdict, framing="same", findings=()):
    return Measurement(
        {"PASS": 1, "REVIEW": 0.5, "FAIL": 0}[verdict], Framing(framing, 1, 1), findings, np.eye(3)
    )


@pytest.mark.parametrize(
    ("layout", "ssim", "options", "overall", "advice"),
    [
        ("PASS", 0.3, {}, "PASS", "layout is kept"),
        ("REVIEW", 0.9, {}, "REVIEW", "Measuring can't tell"),
        ("PASS", 0.3, {"img2img": True}, "PASS", "layout is kept"),
        ("PASS", 0.6, {"threshold": 0.7}, "FAIL", "below the threshold of 0.7"),
        ("REVIEW", 0.6, {"threshold": 0.7}, "FAIL", "below the threshold"),
        ("FAIL", 0.9, {"threshold": 0.1}, "FAIL", "Measuring can't tell"),
        ("FAIL", 0.70, {"gate": "ssim"}, "PASS", "Layout preserved"),
        ("PASS", 0.6, {"gate": "ssim"}, "FAIL", "Layout shifted"),
        ("FAIL", 0.6, {"gate": "ssim", "img2img": True}, "PASS", "img2img threshold of 0.55"),
        ("PASS", 0.88, {"gate": "ssim", "threshold": 0.9}, "FAIL", "below the threshold of 0.9"),
        ("PASS", 0.1, {"gate": "ssim", "threshold": 0}, "PASS", "meets the threshold"),
    ],
)
def test_the_advice_is_that_of_the_verdict_in_force(layout, ssim, options, overall, advice):
    decision = decide(measured(layout), ssim, Options(**options))
    assert decision.overall == overall
    assert advice in decision.recommendation


@pytest.mark.parametrize("gate", ["layout", "ssim"])
def test_blank_and_mirrored_renders_fail_under_either_gate(gate):
    blank = measured("FAIL", findings=(Finding("blank", WHOLE_PICTURE, 1, "Blank."),))
    for measurement in (blank, measured("FAIL", "mirrored")):
        decision = decide(measurement, 0.95, Options(gate))
        assert (decision.overall, decision.ssim_verdict) == ("FAIL", "PASS")
