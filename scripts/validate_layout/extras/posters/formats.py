"""Layouts in our own JSON, and as the PKU, CGL and Crello data sets write them."""

import re
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import Annotated, Any

from msgspec import Meta, Struct

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.tables import Row, parse_table
from validate_layout.extras.posters.geometry import shared_area
from validate_layout.extras.posters.model import CATEGORIES, Element, Layout, Malformed

_PKU_CANVAS = 513, 750
_PKU_CATEGORIES = {1: "text", 2: "logo", 3: "underlay"}  # a stray 0 is no element
_PKU_BACKGROUNDS = {"inpainted_poster": "_mask", "image_canvas": ""}  # folders, and what they add to a name
_CGL_CATEGORIES = {1: "logo", 2: "text", 3: "underlay", 4: "embellishment"}  # 5 marks words inside a text
_CRELLO_NUMBERED = ("svgelement", "textelement", "imageelement", "coloredbackground", "svgmaskelement")
_CRELLO_TYPES: dict[int | str, str] = dict(enumerate(_CRELLO_NUMBERED))
_CRELLO_TYPES |= {name: name for name in (*_CRELLO_NUMBERED, "maskelement")}
_MOST_OF_TEXT = 0.5
_LARGEST_UNDERLAY = 0.5  # of the canvas; a larger shape is a backdrop or a frame
_NUMBER_FIELDS = {"left", "top", "width", "height", "canvas_width", "canvas_height", "inference_time"}
_NUMBER_FIELDS |= {"elements", "category_id", "bbox", "cls_elem"}

_Number = Annotated[float, Meta(gt=-1e9, lt=1e9)]
_Size = Annotated[float, Meta(ge=0, lt=1e9)]
_CanvasSide = Annotated[float, Meta(ge=1, lt=1e9)]
_Four = tuple[_Number, _Number, _Number, _Number]


class _Canvas(Struct):
    width: _CanvasSide
    height: _CanvasSide


class _Box(Struct):
    category: str
    left: _Number
    top: _Number
    width: _Size
    height: _Size

    def __post_init__(self) -> None:
        self.category = self.category.strip().lower()
        if self.category not in CATEGORIES:
            raise ValueError(f"category must be one of {', '.join(CATEGORIES)}, not {self.category!r}")


class _Ours(_Canvas):
    elements: list[_Box]
    schema: Annotated[int, Meta(ge=1, le=1)] = 1


class _Crello(Struct):
    """One list for each attribute, back to front."""

    type: list[int | str]
    left: list[_Number]
    top: list[_Number]
    width: list[_Number]
    height: list[_Number]
    canvas_width: _Size  # may be a class number, which gets advice of its own
    canvas_height: _Size


class _Optional(Struct):
    background: str | None = None
    poster: str | None = None
    saliency: str | list[str] = []
    inference_time: _Size | None = None


class _Cgl(Struct):
    images: list[Any]
    annotations: list[Any]


class _CglAnnotation(Struct):
    category_id: Annotated[int, Meta(ge=1, le=5)]
    bbox: Any = None


class _PkuRow(Struct):
    cls_elem: Annotated[int, Meta(ge=0, le=3)]


def attempt(id: str, parse: Callable[..., Layout], *parts: Any) -> Layout | Malformed:
    try:
        return parse(id, *parts)
    except InputError as error:
        return Malformed(id, str(error))


def parse_ours(id: str, source: str, record: Any, path: Path) -> Layout:
    given = _read(record, _Ours, source)
    elements = [
        Element(number, box.category, box.left, box.top, box.left + box.width, box.top + box.height)
        for number, box in enumerate(given.elements, start=1)
    ]
    return Layout(id, source, given.width, given.height, elements, **_optional(record, source, path))


def parse_crello(id: str, source: str, record: dict[str, Any], path: Path) -> Layout:
    """Crello labels no underlays. We take a shape for one when most of a later text lies on it."""
    given = _read(record, _Crello, source)
    columns = given.left, given.top, given.width, given.height
    if any(len(column) != len(given.type) for column in columns):
        raise InputError.about(source, "Crello's type, left, top, width, height must be lists of one length")
    in_fractions = bool(given.width) and median(given.width) <= 2  # before version 5
    if in_fractions and not all(isinstance(kind, str) for kind in given.type):
        cause = "before version 5, type and the canvas's size are class numbers; decode them first"
        raise InputError.about(source, cause)
    canvas = _read({"width": given.canvas_width, "height": given.canvas_height}, _Canvas, f"{source}: canvas")
    width, height = canvas.width, canvas.height
    across, down = (width, height) if in_fractions else (1, 1)
    parts = []
    for number, (kind, x, y, w, h) in enumerate(zip(given.type, *columns, strict=True), start=1):
        if not (name := _CRELLO_TYPES.get(kind.lower() if isinstance(kind, str) else kind)):
            raise InputError.about(source, f"element {number} has the unknown type {reprlib.repr(kind)}")
        parts.append(_from_corners(number, name, (x * across, y * down, (x + w) * across, (y + h) * down)))
    texts = [each._replace(category="text") for each in parts if each.category == "textelement"]
    underlays = [
        each._replace(category="underlay")
        for each in parts
        if each.category == "svgelement"
        and each.area <= _LARGEST_UNDERLAY * width * height
        and any(t.number > each.number and shared_area(each, t) > _MOST_OF_TEXT * t.area for t in texts)
    ]
    return Layout(id, source, width, height, sorted(texts + underlays), **_optional(record, source, path))


def read_cgl(path: Path, whole: dict[str, Any]) -> Iterator[Layout | Malformed]:
    given = files.convert(whole, _Cgl, path)
    by_image: dict[str, list[tuple[str, Any]]] = {
        str(image["id"]): [] for image in given.images if isinstance(image, dict) and "id" in image
    }
    for position, annotation in _flattened(given.annotations):
        image_id = str(annotation.get("image_id")) if isinstance(annotation, dict) else None
        if image_id in by_image:
            by_image[image_id].append((position, annotation))
        else:
            yield Malformed(path.stem, f"{path}, {position}: its image_id names none of the images")
    for index, image in enumerate(given.images):
        source = f"{path}, images[{index}]"
        if isinstance(image, dict) and "id" in image:
            id = _stem_of(str(image.get("file_name") or "")) or str(image["id"])
            yield attempt(id, _parse_cgl, source, image, by_image[str(image["id"])])
        else:
            yield Malformed(f"{path.stem}-{index + 1}", f"{source}: has no id")


def _flattened(annotations: list[Any]) -> Iterator[tuple[str, Any]]:
    """CGL's original nests one list for each image; later copies are flat."""
    for index, entry in enumerate(annotations):
        if isinstance(entry, list):
            yield from ((f"annotations[{index}][{inner}]", each) for inner, each in enumerate(entry))
        else:
            yield f"annotations[{index}]", entry


def _parse_cgl(id: str, source: str, image: dict[str, Any], annotations: list[tuple[str, Any]]) -> Layout:
    elements: list[Element] = []
    for position, annotation in annotations:
        given = _read(annotation, _CglAnnotation, f"{source}: {position}")
        if category := _CGL_CATEGORIES.get(given.category_id):
            x, y, width, height = _read(given.bbox, _Four, f"{source}: {position}.bbox")
            elements.append(_from_corners(len(elements) + 1, category, (x, y, x + width, y + height)))
    canvas = _read(image, _Canvas, source)
    return Layout(id, source, canvas.width, canvas.height, elements)


def read_pku(path: Path, text: str) -> Iterator[Layout | Malformed]:
    """A CSV with one row for each element."""
    posters: dict[str, list[Row]] = {}
    for row in parse_table(path, text, ["poster_path"]):
        if not {"cls_elem", "box_elem"} <= row.cells.keys():
            cause = "has no cls_elem and box_elem columns; PKU's test list holds no layouts"
            raise InputError.about(path, cause)
        if row.cells["poster_path"]:
            posters.setdefault(row.cells["poster_path"].replace("\\", "/"), []).append(row)
        else:
            yield Malformed(f"{path.stem}-{row.line}", f"{path}, line {row.line}: poster_path is empty")

    @cache
    def backgrounds_for(split: str) -> Path | None:
        roots = (path.parent / split, path.parent, path.parent / ".." / split)
        folders = (root / name for root in roots for name in _PKU_BACKGROUNDS)
        return next((folder for folder in folders if folder.is_dir()), None)

    for name, rows in posters.items():
        backgrounds = backgrounds_for(name.rpartition("/")[0] or "test")
        yield attempt(_stem_of(name), _parse_pku, f"{path}, poster {name}", rows, backgrounds)


def _parse_pku(id: str, source: str, rows: list[Row], backgrounds: Path | None) -> Layout:
    elements: list[Element] = []
    for row in rows:
        place = f"{source}: line {row.line}"
        if category := _PKU_CATEGORIES.get(_read(row.cells, _PkuRow, place).cls_elem):
            written = " ".join([row.cells["box_elem"], *row.surplus])  # a box without quotes spills over
            corners = _read(re.findall(r"[^\s,;()\[\]]+", written), _Four, f"{place}: box_elem")
            elements.append(_from_corners(len(elements) + 1, category, corners))
    if backgrounds is None:
        return Layout(id, source, *_PKU_CANVAS, elements)
    name = id + _PKU_BACKGROUNDS[backgrounds.name]
    maps = (
        backgrounds.parent / "saliencymaps_basnet" / f"{name}.png",
        backgrounds.parent / "saliencymaps_pfpn" / f"{name}_pred.png",
    )
    saliency = tuple(each for each in maps if each.parent.is_dir())
    return Layout(id, source, *_PKU_CANVAS, elements, backgrounds / f"{name}.png", saliency)


def _optional(record: dict[str, Any], source: str, path: Path) -> dict[str, Any]:
    """Paths start at the folder of the layout's file."""

    def picture(name: str) -> Path:
        return path.parent / name.replace("\\", "/")

    named = {name: record[name] for name in ("background", "poster", "saliency") if record.get(name)}
    given = _read(named | {"inference_time": record.get("inference_time")}, _Optional, source)
    return {
        "background": given.background and picture(given.background),
        "poster": given.poster and picture(given.poster),
        "saliency": tuple(
            map(picture, [given.saliency] if isinstance(given.saliency, str) else given.saliency)
        ),
        "inference_time": given.inference_time,
    }


def _read(value: Any, form: Any, source: str) -> Any:
    return files.convert(_unquoted(value), form, source, strict=False)


def _unquoted(value: Any, depth: int = 3) -> Any:
    """CSV cells and some models' JSON hold numbers as text, also in forms that JSON lacks, such as ".5"."""
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value)
    elif isinstance(value, list) and depth:
        return [_unquoted(each, depth - 1) for each in value]
    elif isinstance(value, dict) and depth:
        for key, each in value.items():
            if key in _NUMBER_FIELDS and type(each) in (str, list):
                value = value | {key: _unquoted(each, depth - 1)}
    return value


def _from_corners(number: int, category: str, corners: Sequence[float]) -> Element:
    """Annotators dragged some boxes from the far corner."""
    x0, y0, x1, y1 = corners
    return Element(number, category, min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def _stem_of(name: str) -> str:
    return Path(name.replace("\\", "/")).stem
