"""CSV as people and spreadsheets save it, and CSV that a spreadsheet shows as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.common.files import write_chunks

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


@dataclass(frozen=True)
class Row:
    line: int  # in the file, from 1
    cells: dict[str, str]  # by `column_name`, trimmed; a short row's missing cells are ""
    surplus: tuple[str, ...] = ()  # filled cells to the right of the header


def parse_table(path: Path, text: str, required: Sequence[str]) -> Iterator[Row]:
    """The rows under the first line that names all `required` columns, whatever the delimiter."""
    lines = text.split("\n")
    start, delimiter, names = _find_header(path, lines, required)
    rows = _reader((line + "\n" for line in islice(lines, start + 1, None)), delimiter)
    line = start + 2
    try:
        for raw in rows:
            cells = [cell.strip() for cell in raw]
            if (
                any(cells) and [column_name(cell) for cell in cells] != names
            ):  # joined files repeat the header
                padded = cells + [""] * len(names)
                named = {name: cell for name, cell in zip(names, padded, strict=False) if name}
                yield Row(line, named, tuple(filter(None, cells[len(names) :])))
            line = start + 2 + rows.line_num
    except csv.Error as error:
        raise InputError.about(path, f"not valid CSV at line {line} ({error})") from None


def column_name(heading: str) -> str:
    """`Reference Depth` is `reference_depth`."""
    return re.sub(r"[\s_-]+", "_", heading.replace("\ufeff", "").strip().casefold())


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Numbers stay numbers, None is an empty cell, and no text can become a formula."""

    def chunks() -> Iterator[bytes]:
        yield "\ufeff".encode() + _line(columns)  # without the BOM, Excel misreads UTF-8
        for row in rows:
            yield _line([row.get(column) for column in columns])

    write_chunks(path, chunks())


def _line(values: Sequence[Any]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(
        f"'{value}" if isinstance(value, str) and _reads_as_formula(value) else value for value in values
    )
    return line.getvalue().encode("utf-8", errors="backslashreplace")


def _reads_as_formula(text: str) -> bool:
    return text.startswith(_FORMULA_STARTS) or text.lstrip().startswith(_FORMULA_STARTS)


def _reader(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _find_header(path: Path, lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    wanted = {column_name(name) for name in required}
    for index, line in enumerate(lines[:_ROWS_ABOVE_HEADER]):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            try:
                names = [column_name(cell) for cell in next(_reader([line], delimiter), [])]
            except csv.Error:
                continue
            if wanted <= set(names):
                if twice := sorted(name for name in wanted if names.count(name) > 1):
                    raise InputError.about(path, f"line {index + 1} has two columns named {twice[0]}")
                return index, delimiter, names
    if lines[0].startswith("PK\x03\x04"):
        raise InputError.about(path, "a spreadsheet or archive, not CSV; save it as CSV")
    raise InputError.about(path, f"no header row with the columns {' and '.join(required)}")
