"""Finds layouts and their pictures. A malformed record spoils no other."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from validate_layout.common import console, files
from validate_layout.common.errors import InputError, describe
from validate_layout.common.folders import pictures_under
from validate_layout.extras.posters import formats
from validate_layout.extras.posters.model import Layout, Malformed
from validate_layout.extras.posters.saved import is_our_output

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")
_ENDINGS = ("", "_mask")  # of a picture's name, after the id; PKU's inpainted posters have the second
_SALIENCY_ENDINGS = (".saliency", "_saliency", "_mask_pred", "_pred", *_ENDINGS)


def read_layouts(path: Path) -> Iterator[Layout | Malformed]:
    """Of one file, or of each file in a folder."""
    try:
        paths = layout_files(path)
    except OSError as error:
        yield Malformed(path.name, describe(error))
        return
    if not paths:
        yield Malformed(path.name, f"{path}: holds no JSON, JSON Lines or CSV file")
    for each in paths:
        yield from _read_file(each)


def layout_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [each for each in path.iterdir() if each.suffix.lower() in _SUFFIXES]
    found = [each for each in found if not each.name.startswith(".") and not is_our_output(each)]
    return sorted(found, key=lambda each: files.natural_key(each.name))


def _read_file(path: Path) -> Iterator[Layout | Malformed]:
    found = False
    try:
        for layout in _parse(path, files.read_text(path)):
            found = True
            yield layout
        if not found:
            raise InputError.about(path, "holds no layouts")
    except (InputError, OSError) as error:
        yield Malformed(path.stem, describe(error))
    except RecursionError as error:
        yield Malformed(path.stem, f"{path}: {_not_json(error)}")


def _parse(path: Path, text: str) -> Iterator[Layout | Malformed]:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv") or (suffix not in _SUFFIXES and "poster_path" in text[:1000].lower()):
        return formats.read_pku(path, text)
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if suffix in (".jsonl", ".ndjson") or getattr(error, "msg", "") == "Extra data" and _is_lines(text):
            return _lines(path, text)
        if suffix == ".parquet":
            raise InputError.about(path, "Parquet is not read; export its records as JSON Lines") from None
        raise InputError.about(path, _not_json(error, with_line=True)) from None
    if isinstance(whole, list):
        return (_record(each, path, f"record {number}", number) for number, each in enumerate(whole, start=1))
    if isinstance(whole, dict) and "images" in whole and "elements" not in whole:
        return formats.read_cgl(path, whole)
    return iter([_record(whole, path)])


def _is_lines(text: str) -> bool:
    return text.lstrip().partition("\n")[0].rstrip().endswith("}")


def _lines(path: Path, text: str) -> Iterator[Layout | Malformed]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield _record(json.loads(line), path, f"line {number}", number)
            except (ValueError, RecursionError) as error:
                yield Malformed(f"{path.stem}-{number}", f"{path}, line {number}: {_not_json(error)}")


def _not_json(error: Exception, with_line: bool = False) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "not usable JSON (too deeply nested, or a number is too long)"
    return f"not valid JSON{f' at line {error.lineno}' * with_line} ({error.msg})"


def _record(record: Any, path: Path, position: str = "", number: int = 0) -> Layout | Malformed:
    id = f"{path.stem}-{number}" if number else path.stem
    source = f"{path}, {position}" if position else str(path)
    if not isinstance(record, dict):
        return Malformed(id, f"{source}: a layout must be an object with width, height and elements")
    parse = (
        formats.parse_crello if "canvas_width" in record and "elements" not in record else formats.parse_ours
    )
    return formats.attempt(
        id if record.get("id") in (None, "") else str(record["id"]), parse, source, record, path
    )


def picture_finder(
    background: Path | None, saliency: Sequence[Path], poster: Path | None
) -> Callable[[Layout], Layout | Malformed]:
    """Each path is one file for every layout, or a folder of pictures named after the layouts' ids."""
    single = {
        name: _finder(path, _ENDINGS)
        for name, path in (("background", background), ("poster", poster))
        if path
    }
    maps = [_finder(path, _SALIENCY_ENDINGS) for path in saliency]

    def with_pictures(layout: Layout) -> Layout | Malformed:
        try:
            found: dict[str, Any] = {name: find(layout.id) for name, find in single.items()}
            if maps:
                found["saliency"] = tuple(find(layout.id) for find in maps)
        except InputError as error:
            return Malformed(layout.id, f"{layout.source}: {error}")
        return replace(layout, **found) if found else layout

    return with_pictures


def _finder(path: Path, endings: Sequence[str]) -> Callable[[str], Path]:
    if not path.exists():
        raise InputError.about(path, "no such file or folder")
    if not path.is_dir():
        return lambda id: path
    listing = pictures_under(path, deep=False)
    for problem, cause in listing.problems:
        console.warn(f"{problem}: {cause}")
    by_stem = {each.stem: each for each in listing.pictures}

    def find(id: str) -> Path:
        for ending in endings:
            if id + ending in by_stem:
                return by_stem[id + ending]
        raise InputError(f"{path} has no picture named {id}")

    return find
