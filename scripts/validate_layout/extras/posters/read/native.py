"""Our own JSON."""

from pathlib import Path
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.extras.posters.model import CATEGORIES, Element, Layout
from validate_layout.extras.posters.read.fields import canvas_side, number, shown


def parse(id: str, source: str, record: dict[str, Any], path: Path) -> Layout:
    if record.get("schema", 1) != 1:
        raise InputError(f"schema {shown(record['schema'])} is unknown to this version")
    if not isinstance(record.get("elements"), list):
        raise InputError('a layout needs a list of "elements"')
    elements = []
    for position, fields in enumerate(record["elements"], start=1):
        try:
            elements.append(_element(position, fields))
        except InputError as error:
            raise InputError(f"element {position}: {error}") from None
    width, height = (canvas_side(record.get(side), f"the canvas's {side}") for side in ("width", "height"))
    return Layout(id, source, width, height, elements, **extras(record, path))


def extras(record: dict[str, Any], path: Path) -> dict[str, Any]:
    """The optional fields. Paths start at the folder of the layout's file."""
    found: dict[str, Any] = {}
    for name in ("background", "poster"):
        if record.get(name):
            found[name] = _picture(record[name], name, path)
    if maps := record.get("saliency"):
        listed = maps if isinstance(maps, list) else [maps]
        found["saliency"] = tuple(_picture(each, "saliency", path) for each in listed)
    if (seconds := record.get("inference_time")) is not None:
        found["inference_time"] = number(seconds, "inference_time")
        if found["inference_time"] < 0:
            raise InputError("inference_time can't be negative")
    return found


def _element(position: int, fields: Any) -> Element:
    if not isinstance(fields, dict):
        raise InputError("must be an object with category, left, top, width and height")
    category = str(fields.get("category")).strip().lower()
    if category not in CATEGORIES:
        raise InputError(
            f"category must be one of {', '.join(CATEGORIES)}, not {shown(fields.get('category'))}"
        )
    left, top = number(fields.get("left"), "left"), number(fields.get("top"), "top")
    width, height = number(fields.get("width"), "width"), number(fields.get("height"), "height")
    if width < 0 or height < 0:
        raise InputError("width and height can't be negative")
    return Element(position, category, left, top, left + width, top + height)


def _picture(name: Any, field: str, path: Path) -> Path:
    if not isinstance(name, str):
        raise InputError(f"{field} must be a file's name, not {shown(name)}")
    return path.parent / name.replace("\\", "/")
