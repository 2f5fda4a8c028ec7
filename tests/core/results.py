"""Results made up without any picture."""

from validate_layout import Finding, Result

BOX = (0.1, 0.2, 0.3, 0.6)
DOUBT = Finding("lines_differ", BOX, 0.6, "Edges differ.")


def measured(verdict="PASS", ssim=0.6, **fields):
    passes = ssim >= fields.get("threshold", 0.7)
    numbers = {"ssim_score": ssim, "ssim_verdict": "PASS" if passes else "FAIL", "edge_iou": 0.2}
    fields = {"findings": () if verdict == "PASS" else (DOUBT,), **fields}
    return Result(layout_verdict=verdict, layout_score=0.5, pixels_changed_pct=50, **numbers, **fields)
