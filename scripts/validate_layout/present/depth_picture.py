"""The depth picture: both maps on one scale, and where the render is nearer or farther."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.measure.depth.comparison import compare_depth
from validate_layout.measure.depth.registration import SIZE, DepthPair, pair_up
from validate_layout.measure.depth.values import DepthMap, ranks
from validate_layout.measure.field import resized, size_with_area
from validate_layout.model.finding import Finding
from validate_layout.model.measurement import Measurement
from validate_layout.verdict.findings_picture import INK, MARGIN, OUT_OF_VIEW, PAPER, ROW, marked

PANEL_SIDE = 440
NEARER, FARTHER = np.array([230, 120, 20]), np.array([40, 100, 200])
FULL_COLOUR = 0.2  # of the room's depth
LEGEND = "Bright is near. Orange: nearer in the render. Blue: farther. Grey: not compared."


def draw_depth(
    reference: DepthMap, render: DepthMap, measurement: Measurement, findings: Sequence[Finding]
) -> Pixels:
    """The findings carry the same numbers as in the findings picture."""
    size = size_with_area(reference.nearness.shape[1], reference.nearness.shape[0], PANEL_SIDE)
    aligned = measurement.framing.kind != "unknown"
    pair = pair_up(reference, render, np.array(measurement.alignment)) if aligned else None
    font = ImageFont.load_default(18)
    if pair is None:
        titles = ["Reference depth", "Render depth (not aligned)"]
        panels = [Image.fromarray(_coloured(ranks(resized(d.nearness, size)))) for d in (reference, render)]
    else:
        titles = ["Reference depth", "Render depth, aligned", "Difference"]
        panels = [marked(pixels, tuple(findings), font) for pixels in _compared(pair, size)]
    width = max(len(panels) * (size[0] + MARGIN), int(font.getlength(LEGEND)) + MARGIN) + MARGIN
    page = Image.new("RGB", (width, size[1] + 2 * (ROW + MARGIN)), PAPER)
    pen = ImageDraw.Draw(page)
    for column, (title, panel) in enumerate(zip(titles, panels, strict=True)):
        left = MARGIN + column * (size[0] + MARGIN)
        pen.text((left, MARGIN), title, INK, font)
        page.paste(panel, (left, MARGIN + ROW))
    pen.text((MARGIN, size[1] + ROW + 2 * MARGIN - 4), LEGEND if pair else "Bright is near.", INK, font)
    return np.asarray(page)


def _compared(pair: DepthPair, size: tuple[int, int]) -> list[Pixels]:
    # Both maps go through the reference's ranks, so that a near chair does not leave the walls one colour.
    levels = np.linspace(0, 1, 33)
    marks = np.quantile(pair.reference, levels)
    one, other = (_coloured(np.interp(values, marks, levels)) for values in (pair.reference, pair.render))
    gap = (pair.render - pair.reference)[..., None]
    strength = np.clip((abs(gap) - compare_depth(pair, None).step / 2) / FULL_COLOUR, 0, 1) ** 0.6
    difference = 248 + strength * (np.where(gap > 0, NEARER, FARTHER) - 248)
    panels = []
    for part in (one, other, np.where(pair.known[..., None], difference, OUT_OF_VIEW)):
        whole = np.full((SIZE[1], SIZE[0], 3), OUT_OF_VIEW, np.uint8)
        whole[pair.frame] = part
        panels.append(cv2.resize(whole, size, interpolation=cv2.INTER_CUBIC))
    return panels


def _coloured(nearness: Floats) -> Pixels:
    colours = cv2.applyColorMap((nearness * 255).astype(np.uint8), cv2.COLORMAP_VIRIDIS)
    return cv2.cvtColor(colours, cv2.COLOR_BGR2RGB)
