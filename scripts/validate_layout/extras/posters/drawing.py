"""The picture that marks a layout's faults, and the mock-up that stands in for an unrendered poster."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from validate_layout.common.arrays import Pixels
from validate_layout.extras.posters.model import PRINCIPLES, Element, Finding, Layout

_LONG_SIDE = 900
_LEGEND_WIDTH = 420
_LEGEND_LINES = 36
_INK, _PAPER = (20, 20, 20), (238, 238, 238)
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = {1: (213, 94, 0), 2: (0, 114, 178), 3: (204, 121, 167), 4: (230, 159, 0), None: (110, 110, 110)}


_FAULTS = {
    "overlap": "{} overlaps {}",
    "empty_underlay": "{} lies under nothing",
    "sticks_out": "{} sticks out of {}",
    "busy_ground": "{} lies on a busy ground",
    "occlusion": "{} covers the subject",
    "misaligned": "{} lines up with nothing",
    "too_small": "{} is too small to score",
    "off_canvas": "{} reaches past the edge",
}


class _Canvas:
    def __init__(self, layout: Layout, background: Pixels | None) -> None:
        self.scale = _LONG_SIDE / max(layout.width, layout.height)
        size = (max(1, round(layout.width * self.scale)), max(1, round(layout.height * self.scale)))
        self.image = (
            Image.new("RGB", size, _PAPER) if background is None else Image.fromarray(background).resize(size)
        )
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def place(self, box: Sequence[float], margin: float = 0) -> tuple[float, float, float, float]:
        """Cut at the canvas's edge, so that an outline stays in view."""
        limits = [side - 1 for side in self.image.size] * 2
        x0, y0, x1, y1 = (
            min(max(edge * self.scale + grow, 0), limit)
            for edge, grow, limit in zip(box, (-margin, -margin, margin, margin), limits, strict=True)
        )
        return x0, y0, x1, y1


def marked(
    layout: Layout, findings: Sequence[Finding], background: Pixels | None, saliency: Pixels | None
) -> Pixels:
    canvas = _Canvas(layout, background)
    pen, font = canvas.pen, ImageFont.load_default(15)
    if saliency is not None:
        _hatch(canvas.image, saliency)
    for each in _back_to_front(layout):
        pen.rectangle(canvas.place(each.box), (255, 255, 255, 70), _INK)
    for finding in findings:
        colour = _COLOURS[finding.principle]
        if finding.kind == "overlap":
            pen.rectangle(canvas.place(finding.box), (*colour, 170), colour, 2)
        else:  # each principle has its own distance from the box, so that all can show at once
            pen.rectangle(canvas.place(finding.box, 3 * ((finding.principle or 1) - 1)), None, colour, 3)
    for each in layout.elements:
        x0, y0, x1, y1 = canvas.place(each.box)
        corner, anchor = ((x1 - 3, y1 - 3), "rb") if each.category == "underlay" else ((x0 + 4, y0 + 4), "lt")
        left, top, right, bottom = pen.textbbox(corner, each.name, font, anchor)
        pen.rectangle((left - 2, top - 2, right + 2, bottom + 2), (255, 255, 255, 225))
        pen.text(corner, each.name, _INK, font, anchor)
    return _with_legend(canvas.image, layout, findings, saliency is not None)


def mockup(layout: Layout, background: Pixels | None) -> Pixels:
    """Plain shapes, and grey bars for text: no type or colour that the layout did not choose."""
    canvas = _Canvas(layout, background)
    for each in _back_to_front(layout):
        x0, y0, x1, y1 = box = canvas.place(each.box)
        if each.category == "underlay":
            canvas.pen.rectangle(box, (255, 255, 255, 235))
        elif each.category == "text":
            canvas.pen.rectangle(box, (60, 60, 60, 200), (255, 255, 255, 160))
        else:
            canvas.pen.rounded_rectangle(box, min(x1 - x0, y1 - y0) // 3, (140, 140, 140, 230), _INK)
    return np.asarray(canvas.image)


def _hatch(image: Image.Image, saliency: Pixels) -> None:
    """Stripes, since a tint would pass for the picture's own colour."""
    strength = np.asarray(Image.fromarray(saliency).resize(image.size))
    stripes = np.add.outer(np.arange(image.height), np.arange(image.width)) % 12 < 3
    image.paste(_COLOURS[3], mask=Image.fromarray(strength * stripes))


def _back_to_front(layout: Layout) -> list[Element]:
    return sorted(layout.elements, key=lambda each: each.category != "underlay")


def _with_legend(image: Image.Image, layout: Layout, findings: Sequence[Finding], hatched: bool) -> Pixels:
    names = {each.number: each.name for each in layout.elements}
    lines: list[tuple[tuple[int, int, int] | None, str]] = []
    for principle, colour in _COLOURS.items():
        own = [each for each in findings if each.principle == principle]
        if principle or own:
            lines.append(
                (colour, f"{principle}. {PRINCIPLES[principle].capitalize()}" if principle else "Also")
            )
            faults = [_FAULTS[each.kind].format(*map(names.get, each.elements)) for each in own]
            nothing = "not checked: no background" if principle == 3 and not hatched else "kept"
            shown = _LEGEND_LINES // len(_COLOURS) - 1
            more = [f"and {len(faults) - shown} more"] * (len(faults) > shown)
            lines += [(None, text) for text in faults[:shown] + more or [nothing]]
    if hatched:
        lines += [(None, ""), (None, "Pink stripes mark the subject.")]
    sheet = Image.new("RGB", (image.width + _LEGEND_WIDTH, max(image.height, 24 + 22 * len(lines))), "white")
    sheet.paste(image)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    for row, (swatch, text) in enumerate(lines):
        x, y = image.width + 16, 12 + 22 * row
        if swatch:
            pen.rectangle((x, y + 2, x + 15, y + 17), swatch)
        pen.text((x + (24 if swatch else 42), y), text, _INK, font)
    return np.asarray(sheet)
