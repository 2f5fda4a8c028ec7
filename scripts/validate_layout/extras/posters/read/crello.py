"""Records of the Crello data set: one list for each attribute, back to front.

Crello labels no underlays. We take a shape for one when most of a later text lies on it.
Photos and other shapes count as background.
"""

from pathlib import Path
from statistics import median
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.extras.posters.geometry import shared_area
from validate_layout.extras.posters.model import Element, Layout
from validate_layout.extras.posters.read import fields, native

_VERSION_5_TYPES = ("svgelement", "textelement", "imageelement", "coloredbackground", "svgmaskelement")
_TYPES = (*_VERSION_5_TYPES, "maskelement")
_COLUMNS = ("type", "left", "top", "width", "height")
_MOST_OF_TEXT = 0.5
_LARGEST_UNDERLAY = 0.5  # of the canvas; a larger shape is a backdrop or a frame


def parse(id: str, source: str, record: dict[str, Any], path: Path) -> Layout:
    columns = [record.get(name) for name in _COLUMNS]
    lists = [column for column in columns if isinstance(column, list)]
    if len(lists) < len(columns) or len(set(map(len, lists))) > 1:
        raise InputError(f"Crello's {', '.join(_COLUMNS)} must be lists of one length")
    types, *sides = lists
    boxes = [
        fields.four_numbers(list(box), f"the box of element {number}")
        for number, box in enumerate(zip(*sides, strict=True), start=1)
    ]
    in_fractions = bool(boxes) and median(box[2] for box in boxes) <= 2  # before version 5
    if in_fractions and not all(isinstance(kind, str) for kind in types):
        raise InputError("before version 5, type and the canvas's size are class numbers; decode them first")
    width, height = (fields.canvas_side(record.get(name), name) for name in ("canvas_width", "canvas_height"))
    across, down = (width, height) if in_fractions else (1, 1)
    parts = [
        fields.from_corners(
            number, _type(kind, number), (x * across, y * down, (x + w) * across, (y + h) * down)
        )
        for number, (kind, (x, y, w, h)) in enumerate(zip(types, boxes, strict=True), start=1)
    ]
    texts = [each._replace(category="text") for each in parts if each.category == "textelement"]
    underlays = [
        each._replace(category="underlay")
        for each in parts
        if each.category == "svgelement"
        and each.area <= _LARGEST_UNDERLAY * width * height
        and _backs(each, texts)
    ]
    return Layout(id, source, width, height, sorted(texts + underlays), **native.extras(record, path))


def _type(kind: Any, number: int) -> str:
    if isinstance(kind, int) and 0 <= kind < len(_VERSION_5_TYPES):
        return _VERSION_5_TYPES[kind]
    if isinstance(kind, str) and kind.lower() in _TYPES:
        return kind.lower()
    raise InputError(f"element {number} has the unknown type {fields.shown(kind)}")


def _backs(shape: Element, texts: list[Element]) -> bool:
    return any(
        text.number > shape.number and shared_area(shape, text) > _MOST_OF_TEXT * text.area for text in texts
    )
