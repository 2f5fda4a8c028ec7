"""The file that the designer's page saves. It names no path: a decision finds its render by content."""

from typing import Literal

from msgspec import Struct

from validate_layout.model.question import Question


class Decision(Struct, frozen=True):
    render: str  # its label, for messages
    reference_sha256: str
    render_sha256: str
    verdict: str
    reason: str = ""
    asked: Question = Question()  # what the page held the render to


class Decisions(Struct, frozen=True, kw_only=True):
    schema: Literal[1] = 1
    project: str = ""
    page: str = ""  # under this id, the user's cache remembers where the page's results were
    decisions: tuple[Decision, ...]
