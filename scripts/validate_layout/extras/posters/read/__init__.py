"""Layouts from files of any supported format. A malformed record spoils no other."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from validate_layout.common import files
from validate_layout.common.errors import InputError, describe
from validate_layout.extras.posters.model import Layout, Malformed
from validate_layout.extras.posters.read import cgl, crello, native, pku
from validate_layout.extras.posters.read.fields import attempt, name_of

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")
_OUR_FILES = {"-result.json": '"kind": "poster', "summary.json": '"kind": "poster', "scores.csv": "id,Ali,"}


def read_layouts(path: Path) -> Iterator[Layout | Malformed]:
    """Of one file, or of each file in a folder."""
    if not path.is_dir():
        yield from _read_file(path)
        return
    names = [each.name for each in path.iterdir() if each.suffix.lower() in _SUFFIXES]
    names = [name for name in names if not name.startswith(".") and not _is_our_output(path / name)]
    if not names:
        yield Malformed(path.name, f"{path}: holds no JSON, JSON Lines or CSV file")
    for name in sorted(names, key=files.natural_key):
        yield from _read_file(path / name)


def _is_our_output(path: Path) -> bool:
    marks = [mark for ending, mark in _OUR_FILES.items() if path.name.endswith(ending)]
    return bool(marks) and path.is_file() and marks[0] in files.read_text(path)[:100]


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


def _parse(path: Path, text: str) -> Iterator[Layout | Malformed]:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv") or (suffix not in _SUFFIXES and "poster_path" in text[:1000].lower()):
        return pku.read(path, text)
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
        return cgl.read(path, whole)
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
    parse = crello.parse if "canvas_width" in record and "elements" not in record else native.parse
    return attempt(name_of(record.get("id"), id), source, parse, record, path)
