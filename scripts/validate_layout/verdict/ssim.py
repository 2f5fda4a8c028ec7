"""The classic SSIM scale, and which verdict is in force. Other tools match on these exact labels."""

from dataclasses import dataclass

from validate_layout.model.measurement import Measurement, Verdict, verdict_of
from validate_layout.run.request import Options
from validate_layout.verdict.advice import advise

USUAL_THRESHOLD = 0.70
IMG2IMG_THRESHOLD = 0.55  # without structure control, a faithful render scores lower
EDGE_IOU_BOUND = 0.15  # low, because a new style changes most edges

_RATINGS = (
    (0.85, "Excellent — layout nearly identical"),
    (0.70, "Good — layout preserved with minor variations"),
    (0.55, "Fair — noticeable layout differences"),
    (0.40, "Poor — significant layout deviation"),
)
_WORST_RATING = "Failed — layout not preserved"
_ADVICE = (
    (0.85, "Layout excellent. Proceed with refinement or upscale."),
    (0.70, "Layout preserved. Minor variations acceptable for style change."),
    (0.55, "Layout shifted. Consider increasing control_strength or using structure control API."),
)
_WORST_ADVICE = (
    "Layout lost. Re-render with depth map + structure control API. Check /preprocess-room output."
)


@dataclass(frozen=True)
class Decision:
    overall: Verdict
    recommendation: str
    ssim_verdict: Verdict


def interpret_ssim(score: float) -> str:
    """The classic rating of an SSIM, from Excellent to Failed."""
    return next((rating for least, rating in _RATINGS if score >= least), _WORST_RATING)


def get_recommendation(score: float) -> str:
    """The classic next step for an SSIM."""
    return next((advice for least, advice in _ADVICE if score >= least), _WORST_ADVICE)


def rate_edges(edge_iou: float) -> str:
    return "Acceptable" if edge_iou >= EDGE_IOU_BOUND else "Low"


def threshold_of(options: Options) -> float:
    if options.threshold is not None:
        return float(options.threshold)
    return IMG2IMG_THRESHOLD if options.img2img else USUAL_THRESHOLD


def decide(
    measurement: Measurement, grey_ssim: float, options: Options, depth_ssim: float | None = None
) -> Decision:
    name, ssim = ("SSIM", grey_ssim) if depth_ssim is None else ("Depth SSIM", depth_ssim)
    threshold = threshold_of(options)
    ssim_verdict: Verdict = "PASS" if ssim >= threshold else "FAIL"
    too_low = (
        f"{name} {ssim:.4f} is below the threshold of {threshold:g}. Raise control_strength and render again."
    )
    verdict = verdict_of(measurement.score)
    recommendation = advise(verdict, measurement.findings, measurement.framing)[0]
    if fails_any_gate(measurement):
        return Decision("FAIL", recommendation, ssim_verdict)
    if options.gate == "layout":
        if options.threshold is not None and ssim_verdict == "FAIL" and verdict != "FAIL":
            return Decision("FAIL", too_low, ssim_verdict)
        return Decision(verdict, recommendation, ssim_verdict)
    # The classic advice assumes the usual threshold, and must not contradict the one in force.
    if (ssim >= USUAL_THRESHOLD) == (ssim_verdict == "PASS"):
        advice = get_recommendation(ssim)
    elif ssim_verdict == "FAIL":
        advice = too_low
    else:
        bound = "the img2img threshold" if options.threshold is None else "the threshold"
        advice = f"Acceptable: {name} {ssim:.4f} meets {bound} of {threshold:g}."
    return Decision(ssim_verdict, advice, ssim_verdict)


def fails_any_gate(measurement: Measurement) -> bool:
    blank = any(finding.kind == "blank" for finding in measurement.findings)
    return blank or measurement.framing.kind == "mirrored"
