"""What both pages start from: a run's results by room, under the project's name."""

import datetime
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from validate_layout.common.files import natural_key
from validate_layout.model.result import Result
from validate_layout.present.ranking import rank_key


@dataclass(frozen=True)
class Letterhead:
    """What a project's settings say about its pages."""

    project: str = ""
    title: str = ""
    studio: str = ""
    logo: Path | None = None
    captions: Mapping[str | None, str] = field(default_factory=dict)  # by `Result.render`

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


def is_proposal(result: Result) -> bool:
    return result.overall != "FAIL" and not result.unedited


def as_words(name: str) -> str:
    """`modern_c` is "Modern C" and `living-room` is "Living room"; `mid-century_v2` keeps its hyphen."""
    gaps = r"[_\s]+" if re.search(r"[_\s]", name) else r"(?<!\d)-|-(?!\d)"
    words = [word.upper() if len(word) == 1 else word for word in re.split(gaps, name) if word]
    text = " ".join(words) or name
    return text[:1].upper() + text[1:]


def today() -> str:
    date = datetime.date.today()
    return f"{date.day} {date:%B %Y}"
