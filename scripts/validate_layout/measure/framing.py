"""How the render frames the room."""

import numpy as np

from validate_layout.measure.align.fit import Alignment, is_reframing
from validate_layout.measure.align.transform import project, unit_grid, visible_share
from validate_layout.measure.study import Study
from validate_layout.model.finding import LIKELY, Finding
from validate_layout.model.measurement import Framing

# Image models shift a picture by about this share of it without meaning to reframe it.
UNMEANT_SHIFT = 0.02
# Two unrelated rooms resemble each other nearly this much, so such an alignment means nothing.
BY_CHANCE = 0.15
LEAST_VISIBLE = 0.6


def framing_of(reference: Study, render: Study, fit: Alignment) -> Framing:
    homography = fit.homography
    if not fit.mirrored and fit.resemblance < BY_CHANCE:
        return Framing("unknown", 1.0, 1.0)
    if not fit.mirrored and not is_reframing(reference, render, homography):
        return Framing("moved", 1.0, 1.0)
    sides = project(homography, np.array([[0.25, 0.5], [0.75, 0.5], [0.5, 0.25], [0.5, 0.75]]))
    zooms = 2 * np.linalg.norm(sides[1::2] - sides[::2], axis=1)
    # Outpainting and cropping often change one axis alone; the scale is that of the axis that changed more.
    scale = float(zooms[np.abs(np.log(zooms + 1e-9)).argmax()])
    if fit.mirrored:
        return Framing("mirrored", scale, visible_share(homography))
    shift = np.abs(project(homography, unit_grid(6)) - unit_grid(6)).max()
    is_same = shift <= UNMEANT_SHIFT and not _is_stretched(reference, render)
    return Framing("same" if is_same else "reframed", scale, visible_share(homography))


def framing_doubts(framing: Framing, fit: Alignment) -> list[Finding]:
    if framing.kind == "mirrored":
        return [Finding("mirrored")]
    if framing.kind in ("unknown", "moved"):
        # Kept rooms end here too, when the camera has moved, so even the worst of these fails nothing.
        severity = float(np.interp(fit.resemblance, (0.1, 0.2), (0.9, LIKELY)))
        return [Finding("no_match" if framing.kind == "unknown" else "camera_moved", severity=severity)]
    if framing.visible_share < LEAST_VISIBLE:
        return [Finding("out_of_view", severity=LIKELY, side="reference", share=1 - framing.visible_share)]
    if (known := visible_share(np.linalg.inv(fit.homography))) < LEAST_VISIBLE:
        return [Finding("out_of_view", severity=LIKELY, side="render", share=1 - known)]
    return []


def _is_stretched(reference: Study, render: Study) -> bool:
    """Whether the two pictures differ in aspect ratio by more than rounding."""
    (width, height), (other_width, other_height) = reference.size, render.size
    return bool(abs(np.log(width * other_height / (height * other_width))) > 0.03)
