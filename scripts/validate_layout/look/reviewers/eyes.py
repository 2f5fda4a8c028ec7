"""What every kind of reviewer has in common."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from msgspec import Struct

ENOUGH_CONTEXT = "the server's context is 8,192 tokens or more (for Ollama, OLLAMA_CONTEXT_LENGTH)"

# A caller's own function. It takes JPEGs, the prompt and the answer's JSON Schema.
Reviewer: TypeAlias = Callable[[list[bytes], str, dict[str, Any]], dict[str, Any] | str]
AnyReviewer: TypeAlias = Reviewer | Callable[[list[bytes], str, dict[str, Any]], Awaitable[Any]]
Jpegs: TypeAlias = Mapping[str, bytes]  # by label, in the prompt's order


class Reply(Struct, frozen=True, omit_defaults=True):
    answer: dict[str, Any] | str  # unchecked; empty for a refusal
    model: str | None = None
    is_cut_off: bool = False


@dataclass(frozen=True)
class Eyes:
    look: Callable[[Jpegs, str, dict[str, Any]], Reply]  # one call; raises where it could not be made
    identity: str | None = None  # tells its answers from others' in the cache; without one, none is kept
    remedy: str = ""  # what the user can check when its answers are refused
    on_refusal: Callable[[str], None] = lambda fault: None


def in_order(jpegs: Jpegs, prompt: str) -> list[str | bytes]:
    """The parts of a request. With no words between them, some servers fuse two pictures into one."""
    parts: list[str | bytes] = []
    for label, jpeg in jpegs.items():
        parts += [f"Picture {label}:", jpeg]
    return [*parts, prompt]
