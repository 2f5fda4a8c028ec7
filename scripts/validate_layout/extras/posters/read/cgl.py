"""The COCO-style JSON of the CGL data set."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.extras.posters.model import Element, Layout, Malformed
from validate_layout.extras.posters.read import fields

# 5 marks highlighted words inside a text, which is annotated as well.
_CATEGORIES: dict[float, str | None] = {1: "logo", 2: "text", 3: "underlay", 4: "embellishment", 5: None}


def read(path: Path, whole: dict[str, Any]) -> Iterator[Layout | Malformed]:
    images, annotations = whole["images"], whole.get("annotations")
    if not isinstance(images, list) or not isinstance(annotations, list):
        raise InputError.about(path, 'CGL needs lists of "images" and "annotations"')
    by_image: dict[str, list[tuple[str, Any]]] = {
        str(image["id"]): [] for image in images if isinstance(image, dict) and "id" in image
    }
    for position, annotation in _flattened(annotations):
        image_id = str(annotation.get("image_id")) if isinstance(annotation, dict) else None
        if image_id in by_image:
            by_image[image_id].append((position, annotation))
        else:
            yield Malformed(path.stem, f"{path}, {position}: its image_id names none of the images")
    for index, image in enumerate(images):
        source = f"{path}, images[{index}]"
        if isinstance(image, dict) and "id" in image:
            id = fields.stem_of(fields.name_of(image.get("file_name"), "")) or str(image["id"])
            yield fields.attempt(id, source, _parse, image, by_image[str(image["id"])])
        else:
            yield Malformed(f"{path.stem}-{index + 1}", f"{source}: has no id")


def _flattened(annotations: list[Any]) -> Iterator[tuple[str, Any]]:
    """The original nests one list for each image; later copies are flat."""
    for index, entry in enumerate(annotations):
        if isinstance(entry, list):
            yield from ((f"annotations[{index}][{inner}]", each) for inner, each in enumerate(entry))
        else:
            yield f"annotations[{index}]", entry


def _parse(id: str, source: str, image: dict[str, Any], annotations: list[tuple[str, Any]]) -> Layout:
    elements: list[Element] = []
    for position, annotation in annotations:
        kind = fields.number(annotation.get("category_id"), f"category_id of {position}")
        if kind not in _CATEGORIES:
            raise InputError(f"category_id of {position} must be 1 to 5, not {kind:g}")
        if category := _CATEGORIES[kind]:
            x, y, width, height = fields.four_numbers(annotation.get("bbox"), f"bbox of {position}")
            elements.append(fields.from_corners(len(elements) + 1, category, (x, y, x + width, y + height)))
    width, height = (fields.canvas_side(image.get(side), side) for side in ("width", "height"))
    return Layout(id, source, width, height, elements)
