"""The user's own word on a render, and the file in which the designer's page saves it."""

from typing import Literal, TypeAlias

from msgspec import Struct

from validate_layout.model.question import Scope

# OPEN takes back all that the user has said of a render, which leaves it to the check again.
Word: TypeAlias = Literal["PASS", "FAIL", "OPEN"]

NO_REASON = {
    "PASS": "Accepted on the page, with no reason.",
    "FAIL": "Rejected on the page, with no reason.",
    "OPEN": "Taken back on the page.",
}


class Decision(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="decision"):
    id: str = ""
    date: str = ""
    time: float = 0.0  # when the user decided, in seconds since 1970
    is_time_guessed: bool = False  # taken from a file that gave its decisions none
    verdict: Word
    reason: str = ""
    scope: Scope = Scope()
    photo: tuple[str, ...] = ()  # the hashes of the photo beside which it was made: its file and its pixels


class PageDecision(Struct, frozen=True):
    """It names no path, and finds its render by content."""

    render: str  # its label, for messages
    reference_sha256: str
    render_sha256: str
    verdict: str
    reason: str = ""
    asked: Scope = Scope()  # what the page held the render to
    time: float | None = None


class DecisionsFile(Struct, frozen=True, kw_only=True):
    schema: Literal[1] = 1
    project: str = ""
    page: str = ""  # under this id, the user's cache remembers where the page's results were
    decisions: tuple[PageDecision, ...]
