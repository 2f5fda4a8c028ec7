"""Pairs from JSON Lines or CSV. A bad row costs only itself."""

import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.common.files import absolute, path_from_text, read_text
from validate_layout.common.sources import is_url
from validate_layout.common.tables import column_name, parse_table
from validate_layout.model.ignore import regions_in
from validate_layout.model.request import requests_of
from validate_layout.model.result import Unusable
from validate_layout.model.tags import tags_of
from validate_layout.run.work import Pair

_REQUIRED = ("reference", "render")
_PATHS = (*_REQUIRED, "reference_depth", "render_depth")
_DECODER = json.JSONDecoder()
_BETWEEN_OBJECTS = re.compile(r"(?:[\s,\[\]\ufeff]|(?:#|//)[^\n]*)*")

_Record = tuple[int, Mapping[str, Any] | str]  # a line's number with its fields, or with what is wrong


def read_pairs(path: Path, out: Path | None) -> list[Pair | Unusable]:
    text = re.sub(r"(?m)^```\w*$", "", read_text(path))  # as pasted from a chat
    is_json = text[_skip(text, 0) :].startswith("{") or path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    records = _json_records(text) if is_json else _csv_records(path, text)
    pairs = [_pair(path, line, record, out) for line, record in records] if text.strip() else []
    if not pairs:
        raise InputError.about(path, "lists no pairs")
    return pairs


def _csv_records(path: Path, text: str) -> Iterator[_Record]:
    for row in parse_table(path, text, _REQUIRED):
        if any("\n" in row.cells.get(name, "") for name in _REQUIRED):
            yield row.line, "a quotation mark is not closed, so the rows after it were not read"
        elif row.surplus:
            yield (
                row.line,
                "more cells than the header has; put a box, or a path with a comma, in quotation marks",
            )
        else:
            yield row.line, row.cells


def _json_records(text: str) -> Iterator[_Record]:
    """One object a line, but also indented ones or a JSON array of them."""
    line, counted = 1, 0
    position = _skip(text, 0)
    while position < len(text):
        line += text.count("\n", counted, position)
        counted = position
        try:
            value, position = _value_at(text, position)
        except (ValueError, RecursionError) as error:
            yield line, f"not valid JSON ({_cause(error)})"
            position = text.find("\n", position) + 1 or len(text)
        else:
            if isinstance(value, dict):
                yield line, {column_name(key): cell for key, cell in value.items()}
            else:
                yield line, "not a JSON object with reference and render"
                position = text.find("\n", position) + 1 or len(text)
        position = _skip(text, position)


def _value_at(text: str, start: int) -> tuple[Any, int]:
    """With its end. An error counts the lines before it, so the decoder is shown little more than a row."""
    length = 1024
    while True:
        part = text[start : start + length]
        try:
            value, end = _DECODER.raw_decode(part)
            return value, start + end
        except json.JSONDecodeError as error:
            may_be_our_cut = len(part) == length and "\n" not in part[error.pos :]
            if not may_be_our_cut:
                raise
        length *= 2


def _cause(error: Exception) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "nested too deeply" if isinstance(error, RecursionError) else "a number is too large"
    return f"{error.msg}; write each \\ of a path as / or \\\\" if "escape" in error.msg else error.msg


def _skip(text: str, position: int) -> int:
    found = _BETWEEN_OBJECTS.match(text, position)
    return found.end() if found else position


def _pair(source: Path, line: int, record: Mapping[str, Any] | str, out: Path | None) -> Pair | Unusable:
    where = f"{source}: line {line}"
    if isinstance(record, str):
        return Unusable(f"line {line}", f"{where}: {record}")
    folder = absolute(source).parent
    paths = {name: _path(folder, record.get(name)) for name in _PATHS}
    reference, render = paths["reference"], paths["render"]
    given = str(record["id"]).strip() if isinstance(record.get("id"), str | int | float) else ""
    name = given or (render.stem if render else f"line {line}")
    if url := next((column for column in _PATHS if is_url(str(record.get(column)).strip())), None):
        return Unusable(
            name, f"{where}: the {url} is a URL, which is not opened; download it, and name the file"
        )
    if reference is None or render is None:
        return Unusable(name, f"{where}: no {'render' if reference else 'reference'} file", reference, render)
    try:
        expect, ignore = requests_of(record.get("expect")), regions_in(record.get("ignore"), folder)
    except InputError as error:
        return Unusable(name, f"{where}: {error}", reference, render)
    if column := next((each for each in record if _is_meant_as_expect(each, record[each])), None):
        return Unusable(
            name, f"{where}: the column {column} holds a request; name it expect", reference, render
        )
    return Pair(
        name,
        reference,
        render,
        out or render.parent,
        reference_depth=paths["reference_depth"],
        render_depth=paths["render_depth"],
        expect=expect,
        ignore=ignore,
        tags=_tags(record),
    )


def _is_meant_as_expect(column: str, cell: Any) -> bool:
    """As a tag it would go unchecked, and a render without the change would pass."""
    with suppress(InputError):
        return column != "expect" and column.startswith("expect") and bool(requests_of(cell))
    return False


def _tags(record: Mapping[str, Any]) -> dict[str, str]:
    """The other columns and, in JSON, the members of a `tags` object."""
    others = {
        name: value for name, value in record.items() if name not in ("id", "expect", "ignore", *_PATHS)
    }
    return tags_of(others | (record["tags"] if isinstance(record.get("tags"), dict) else {}))


def _path(folder: Path, value: Any) -> Path | None:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        return None
    text = value.strip()
    slashed = text.strip('"').replace("\\", "/")  # as Windows's "Copy as path" gives it
    spellings = [text, slashed, *(unicodedata.normalize(form, slashed) for form in ("NFC", "NFD"))]
    spellings.append(slashed.replace("\u00a0", " "))  # as copied from a web page
    if slashed.startswith("~/"):
        return path_from_text(slashed).expanduser()
    choices = [folder / path_from_text(spelling) for spelling in spellings]
    return absolute(next((path for path in choices if os.access(path, os.F_OK)), choices[1]))
