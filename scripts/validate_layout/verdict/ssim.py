"""The classic scale for SSIM and edge IoU. Other tools match on these exact labels."""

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


def interpret_ssim(score: float) -> str:
    """The classic rating of an SSIM, from Excellent to Failed."""
    return next((rating for least, rating in _RATINGS if score >= least), _WORST_RATING)


def get_recommendation(score: float) -> str:
    """The classic next step for an SSIM."""
    return next((advice for least, advice in _ADVICE if score >= least), _WORST_ADVICE)


def rate_edges(edge_iou: float) -> str:
    return "Acceptable" if edge_iou >= EDGE_IOU_BOUND else "Low"
