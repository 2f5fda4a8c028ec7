"""What both pages start from: a run's results by room, under the project's name."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from validate_layout.common.files import natural_key
from validate_layout.model.result import Result
from validate_layout.present.ranking import rank_key
from validate_layout.present.report.checked import is_staged
from validate_layout.present.report.disclosure import Label
from validate_layout.present.report.headings import as_words

_CHANGED = ("only in reference", "only in render", "replaced")


@dataclass(frozen=True)
class Letterhead:
    """What a project's settings say about its pages."""

    project: str = ""
    title: str = ""
    studio: str = ""
    logo: Path | None = None
    label: Label = Label()
    headings: Mapping[Path, str] = field(default_factory=dict)  # of photos and renders
    captions: Mapping[Path, str] = field(default_factory=dict)

    def title_for(self, subject: str) -> str:
        return self.title or (
            f"{as_words(self.project)}: {subject}" if self.project else subject.capitalize()
        )


def by_room(results: Iterable[Result], references: Iterable[Path] = ()) -> dict[Path, list[Result]]:
    """Each room's results, best first. Each of `references` is there even without any."""
    rooms: dict[Path, list[Result]] = {reference: [] for reference in references}
    for result in sorted(results, key=rank_key):
        rooms.setdefault(Path(result.reference or ""), []).append(result)
    return dict(sorted(rooms.items(), key=lambda room: natural_key(str(room[0]))))


def why_held_back(result: Result) -> str | None:
    """Only a PASS goes to a client or a buyer: an unchecked render may be of another room altogether."""
    if result.overall == "FAIL":
        return "you rejected it" if result.is_decided else "it failed"
    if result.unedited:
        return "it is only the photo again"
    if is_altered_listing(result):
        return "it changes the property, which a listing may do only if you accept it"
    if result.overall == "PASS":
        return None
    return "its check is not settled" if result.looked else "nobody has looked at it"


def is_altered_listing(result: Result) -> bool:
    """A project remembers what was asked or allowed for a redesign. A buyer would take it as real."""
    if result.overall != "PASS" or result.is_decided or not is_staged(result):
        return False
    is_changed = (
        element.state in _CHANGED or element.seems for element in result.elements if element.ignored
    )
    return bool(result.expect) or any(is_changed)


def how_to_settle(results: Iterable[Result]) -> list[str]:
    """One line, if any of them may yet pass."""
    profiles = [result.profile for result in results if result.overall == "REVIEW" and not result.unedited]
    return [
        "to let a render in, have it looked at (--reviewer NAME), or accept it on the designer's page "
        f"(--profile {profile} --report FILE.html)"
        for profile in profiles[:1]
    ]


def today() -> str:
    date = datetime.date.today()
    return f"{date.day} {date:%B %Y}"
