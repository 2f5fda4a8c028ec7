"""The CSV of PKU PosterLayout: one row for each element."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from validate_layout.common.errors import InputError
from validate_layout.common.tables import Row, parse_table
from validate_layout.extras.posters.model import Element, Layout, Malformed
from validate_layout.extras.posters.read.fields import (
    attempt,
    four_numbers,
    from_corners,
    number,
    shown,
    stem_of,
)

WIDTH, HEIGHT = 513, 750
_CATEGORIES: dict[float, str | None] = {0: None, 1: "text", 2: "logo", 3: "underlay"}
_BACKGROUND_FOLDERS = {"inpainted_poster": "_mask", "image_canvas": ""}  # and what they add to a name


def read(path: Path, text: str) -> Iterator[Layout | Malformed]:
    posters: dict[str, list[Row]] = {}
    for row in parse_table(path, text, ["poster_path"]):
        if not {"cls_elem", "box_elem"} <= row.cells.keys():
            raise InputError.about(
                path, "has no cls_elem and box_elem columns; PKU's test list holds no layouts"
            )
        if row.cells["poster_path"]:
            posters.setdefault(row.cells["poster_path"].replace("\\", "/"), []).append(row)
        else:
            yield Malformed(f"{path.stem}-{row.line}", f"{path}, line {row.line}: poster_path is empty")

    @cache
    def folder_for(split: str) -> Path | None:
        roots = (path.parent / split, path.parent, path.parent / ".." / split)
        folders = (root / name for root in roots for name in _BACKGROUND_FOLDERS)
        return next((folder for folder in folders if folder.is_dir()), None)

    for name, rows in posters.items():
        folder = folder_for(name.rpartition("/")[0] or "test")
        yield attempt(stem_of(name), f"{path}, poster {name}", _parse, rows, folder)


def _parse(id: str, source: str, rows: list[Row], backgrounds: Path | None) -> Layout:
    elements: list[Element] = []
    for row in rows:
        try:
            kind = number(row.cells["cls_elem"], "cls_elem")
            if kind not in _CATEGORIES:
                raise InputError(f"cls_elem must be 1, 2 or 3, not {shown(row.cells['cls_elem'])}")
            if category := _CATEGORIES[kind]:
                written = " ".join([row.cells["box_elem"], *row.surplus])  # a box without quotes spills over
                corners = four_numbers(re.findall(r"[^\s,;()\[\]]+", written), "box_elem")
                elements.append(from_corners(len(elements) + 1, category, corners))
        except InputError as error:
            raise InputError(f"line {row.line}: {error}") from None
    if backgrounds is None:
        return Layout(id, source, WIDTH, HEIGHT, elements)
    name = id + _BACKGROUND_FOLDERS[backgrounds.name]
    maps = (
        backgrounds.parent / "saliencymaps_basnet" / f"{name}.png",
        backgrounds.parent / "saliencymaps_pfpn" / f"{name}_pred.png",
    )
    saliency = tuple(each for each in maps if each.parent.is_dir())
    return Layout(id, source, WIDTH, HEIGHT, elements, backgrounds / f"{name}.png", saliency)
