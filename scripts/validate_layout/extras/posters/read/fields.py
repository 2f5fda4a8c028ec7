"""Checks of single values. Their errors give the cause; `attempt` adds the file and the position."""

import reprlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.extras.posters.model import Element, Layout, Malformed

_LARGEST = 1e9


def attempt(id: str, source: str, parse: Callable[..., Layout], *parts: Any) -> Layout | Malformed:
    try:
        return parse(id, source, *parts)
    except InputError as error:
        return Malformed(id, f"{source}: {error}")


def number(value: Any, what: str) -> float:
    try:
        if not isinstance(value, bool) and -_LARGEST < (result := float(value)) < _LARGEST:
            return result
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(
        f"{what} is missing" if value is None else f"{what} must be a number, not {shown(value)}"
    )


def canvas_side(value: Any, what: str) -> float:
    if (side := number(value, what)) < 1:
        raise InputError(f"{what} must be 1 or more, not {side:g}")
    return side


def four_numbers(values: Any, what: str) -> list[float]:
    if not isinstance(values, list) or len(values) != 4:
        raise InputError(f"{what} must be four numbers, not {shown(values)}")
    return [number(value, f"each value of {what}") for value in values]


def from_corners(number: int, category: str, corners: Sequence[float]) -> Element:
    """Annotators dragged some boxes from the far corner."""
    x0, y0, x1, y1 = corners
    return Element(number, category, min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def name_of(value: Any, default: str) -> str:
    return default if value is None or value == "" else str(value)


def stem_of(name: str) -> str:
    return Path(name.replace("\\", "/")).stem


def shown(value: Any) -> str:
    return reprlib.repr(value)
