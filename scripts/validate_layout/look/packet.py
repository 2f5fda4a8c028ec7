"""What goes into a room's packet."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.packet import Picture, prompt_from_page
from validate_layout.common.regions import checked_box
from validate_layout.look.places import choose_places
from validate_layout.measure.align.transform import pulled_back
from validate_layout.measure.ignore import ignore_mask
from validate_layout.present import shown
from validate_layout.run.request import Result

LONG_SIDE = 1280  # of both, so that a generator's usual size gives nothing away
LEAST_SQUASH = 0.04  # less than this is the alignment's noise
DARKEST_MEDIAN = 80
PATCH = (128, 128, 128)


def contents(result: Result) -> dict[str, Any]:
    """The arguments of `make_packet` and `write_packet`."""
    reference, render = (shown.measured_picture(result, role, LONG_SIDE) for role in ("reference", "render"))
    found = shown.alignment(result)
    homography = np.eye(3) if found is None else found
    reference = shown.resized(reference, reference.shape[1] / reference.shape[0], LONG_SIDE)
    render = shown.resized(render, _render_aspect(result, reference, render, found), LONG_SIDE)
    reference, render = _lit(reference), _lit(render)

    regions = [
        Path(item) if isinstance(item, str) else checked_box(item) for item in result.get("ignore", ())
    ]
    if (allowed := ignore_mask(regions)) is not None:
        _cover(reference, allowed, np.eye(3))
        _cover(render, allowed, np.linalg.pinv(homography))
    doubtful = [tuple(finding["box"]) for finding in result["findings"]]
    return {
        "pictures": [
            Picture("reference", Path(result["reference"]), reference),
            Picture("render", Path(result["render"]), render),
        ],
        "prompt": prompt_from_page("subagent-visual-review.md", "Prompt"),
        "places": choose_places(doubtful, homography, upright=reference.shape[0] > reference.shape[1]),
        "blend": cv2.addWeighted(reference, 0.5, shown.laid_over(render, reference, found), 0.5, 0),
    }


def _render_aspect(result: Result, reference: Pixels, render: Pixels, homography: Floats | None) -> float:
    """Many generators squash the photo to a square, and every window then looks resized.

    Only that is undone. Any other stretch that the alignment found may be the very fault.
    """
    own, original = (pixels.shape[1] / pixels.shape[0] for pixels in (render, reference))
    if homography is None or result["framing"]["kind"] == "moved":
        return own
    fitting = shown.unsquashed_aspect(reference, homography)
    is_squashed = abs(np.log(fitting / original)) + LEAST_SQUASH < abs(np.log(fitting / own))
    return original if is_squashed else own


def _lit(pixels: Pixels) -> Pixels:
    """A night scene hides its corners. Half the exponent at most: beyond that there is only noise."""
    median = float(np.clip(np.median(pixels[::8, ::8]), 1, DARKEST_MEDIAN))
    exponent = max(np.log(DARKEST_MEDIAN / 255) / np.log(median / 255), 0.5)
    return cv2.LUT(pixels, (255 * np.linspace(0, 1, 256) ** exponent).round().astype(np.uint8))


def _cover(pixels: Pixels, allowed: Floats, to_reference: Floats) -> None:
    """A change that the client asked for is none of the reviewer's business."""
    mask, inside = pulled_back(allowed.astype(np.uint8), to_reference, (pixels.shape[1], pixels.shape[0]))
    pixels[(mask > 0) & inside] = PATCH
