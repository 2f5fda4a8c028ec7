"""How the render frames the room, and what that leaves in doubt."""

import numpy as np

from validate_layout.measure.align.fit import Alignment
from validate_layout.measure.align.transform import project, unit_grid, visible_share
from validate_layout.measure.align.viewpoint import shows_parallax, sideways_warp
from validate_layout.measure.evidence.ramp import ramp
from validate_layout.measure.study import Study
from validate_layout.model.finding import DAMNING
from validate_layout.model.measurement import Framing, FramingKind

# Image models drift by about this share of the picture without meaning to reframe it.
DRIFT = 0.02
MOST_SIDEWAYS_WARP = 0.035
# Above this agreement the lines fit one viewpoint, and the costly search for parallax is spared.
WELL_ALIGNED = 0.15


def mismatch(fit: Alignment) -> float:
    """As a severity: how near the best alignment is to what two unrelated rooms reach."""
    return float(0.93 * ramp(fit.correlation, 0.27, 0.19) * ramp(fit.agreement, 0.25, 0.17))


def framing_of(reference: Study, render: Study, fit: Alignment) -> Framing:
    homography = fit.homography
    corners = project(homography, np.array([[0.25, 0.5], [0.75, 0.5], [0.5, 0.25], [0.5, 0.75]]))
    zooms = 2 * np.linalg.norm(corners[1::2] - corners[::2], axis=1)
    # Outpainting and cropping often change one axis alone; the scale is that of the axis that changed more.
    scale = float(zooms[np.abs(np.log(zooms + 1e-9)).argmax()])
    return Framing(_kind(reference, render, fit), scale, visible_share(homography))


def is_stretched(reference: Study, render: Study) -> bool:
    """Whether the two pictures differ in aspect ratio by more than rounding."""
    (width, height), (other_width, other_height) = reference.size, render.size
    return bool(abs(np.log(width * other_height / (height * other_width))) > 0.03)


def _kind(reference: Study, render: Study, fit: Alignment) -> FramingKind:
    if fit.mirrored:
        return "mirrored"
    if fit.agreement < WELL_ALIGNED and shows_parallax(reference, render):
        return "moved"
    if mismatch(fit) >= DAMNING:
        return "unknown"
    if sideways_warp(fit.homography) > MOST_SIDEWAYS_WARP:
        return "moved"
    drift = np.abs(project(fit.homography, unit_grid(6)) - unit_grid(6)).max()
    return "reframed" if drift > DRIFT or is_stretched(reference, render) else "same"
