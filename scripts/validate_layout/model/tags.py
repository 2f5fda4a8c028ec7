"""What the user says of a render, such as its provider and its cost. Tags never decide a verdict."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.common.tables import column_name

# A comma before exactly three digits may be either kind of separator, so it is not read.
_NUMBER = r"(?:\d*\.)?\d+(?:[eE][-+]?\d\d?)?|0,\d+|\d+,(?!\d{3}\b)\d+"
_UNIT = r"[A-Za-z$€£¥₹]*"
_AMOUNT = re.compile(rf"({_UNIT}) ?({_NUMBER}) ?({_UNIT})")


def tags_typed(texts: Iterable[str]) -> dict[str, str]:
    """From `NAME=VALUE`. An empty value stays, and takes an earlier tag away."""
    tags = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not (equals and name.strip()):
            raise InputError(f"--tag takes NAME=VALUE, such as provider=gemini, not {text!r}")
        tags[column_name(name)] = " ".join(value.split())
    return tags


def tags_of(values: Mapping[str, Any]) -> dict[str, str]:
    """Every text or number that is filled in, as text."""
    texts = {
        column_name(str(name)): str(value).lower()
        if isinstance(value, bool)
        else " ".join(str(value).split())
        for name, value in values.items()
        if isinstance(value, str | int | float)
    }
    return {name: text for name, text in texts.items() if name and text}


def amount(text: str) -> tuple[float, str] | None:
    """The number and the unit of `0.04`, `$0.04` or `0,04 €`."""
    found = _AMOUNT.fullmatch(" ".join(text.split()))
    return (float(found[2].replace(",", ".")), found[1] + found[3]) if found else None
