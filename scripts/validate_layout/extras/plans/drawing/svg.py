"""Builds SVG as a tree, so that users' text stays text."""

import re
from xml.etree.ElementTree import Element, SubElement

from validate_layout.extras.plans.model import Box

SCALE = 36  # px a metre
CHARACTER = 0.56  # the width of an average sans-serif letter, in font sizes
INK, MUTED, FAULT, SOUND, PAPER = "#22262b", "#5b636b", "#c0261c", "#1d6b3c", "#ffffff"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    values = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):.10g}"
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = text and _NOT_XML.sub("\ufffd", text)
    return element


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


class Canvas:
    """Draws in metres, with the street at the bottom."""

    def __init__(self, element: Element, view: Box) -> None:
        self.element, self.view = element, view

    def point(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.view[0]) * SCALE, (self.view[3] - y) * SCALE

    def box(self, box: Box, **style: str | float) -> Element:
        x, y = self.point(box[0], box[3])
        width, height = (box[2] - box[0]) * SCALE, (box[3] - box[1]) * SCALE
        return add(self.element, "rect", None, x=x, y=y, width=width, height=height, **style)

    def line(self, start: tuple[float, float], end: tuple[float, float], **style: str | float) -> None:
        (x1, y1), (x2, y2) = self.point(*start), self.point(*end)
        add(self.element, "line", None, x1=x1, y1=y1, x2=x2, y2=y2, **style)

    def text(self, at: tuple[float, float], upright: bool = True, **style: str | float) -> Element:
        """A group centred on a point, to hold lines of text."""
        x, y = self.point(*at)
        transform = f"translate({x:.1f} {y:.1f})" + ("" if upright else " rotate(-90)")
        return add(self.element, "g", None, transform=transform, text_anchor="middle", **style)
