"""What every kind of reviewer has in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from msgspec import Struct

# A caller's own function. It takes JPEGs, the prompt and the answer's JSON Schema.
Reviewer: TypeAlias = Callable[[list[bytes], str, dict[str, Any]], dict[str, Any] | str]


class Reply(Struct, frozen=True):
    answer: dict[str, Any] | str  # unchecked; empty for a refusal
    model: str | None = None


@dataclass(frozen=True)
class Eyes:
    look: Callable[[list[bytes], str, dict[str, Any]], Reply]  # one call; raises where it could not be made
    identity: str | None = None  # tells its answers from others' in the cache; without one, none is kept
