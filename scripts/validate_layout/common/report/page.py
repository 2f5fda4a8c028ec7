"""What a report shows, and how it becomes a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import jinja2

from validate_layout.common import files
from validate_layout.common.arrays import Pixels
from validate_layout.common.report.album import Album

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Mark:
    text: str
    box: Sequence[float]  # x0, y0, x1, y1 in fractions of `before`


@dataclass(frozen=True)
class Number:
    name: str
    value: str
    meaning: str


@dataclass(frozen=True)
class Entry:
    """`after` is drawn over `before`, stretched to its shape. Without both, the entry is text alone."""

    title: str
    before: Pixels | None = None
    after: Pixels | None = None
    badge: str = ""
    tone: Literal["good", "doubt", "bad", "plain"] = "plain"
    group: str = ""  # a heading; ranks count from 1 in each run of entries that share it
    lines: Sequence[str] = ()
    marks: Sequence[Mark] = ()
    numbers: Sequence[Number] = ()
    whole: Pixels | None = None  # the second picture as it came, where `after` was warped to fit


def write_report(
    path: Path,
    title: str,
    entries: Iterable[Entry],
    *,
    count: int,
    sides: tuple[str, str] = ("Before", "After"),
    intro: str = "",
    footer: str = "",
    empty: str = "Nothing to show.",
) -> None:
    """Entries come best first. Pass a generator: only one entry's pixels are then held at a time.

    `count` is how many there are, which sets each picture's share of the page's size.
    """
    album = Album(count)
    shown: list[dict[str, Any]] = []
    for entry in entries:
        same_group = bool(shown) and shown[-1]["group"] == entry.group
        shown.append({**_view(entry, album), "rank": shown[-1]["rank"] + 1 if same_group else 1})
    template = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE), autoescape=True, trim_blocks=True, lstrip_blocks=True
    ).get_template("page.html")
    page = template.render(title=title, entries=shown, sides=sides, intro=intro, footer=footer, empty=empty)
    files.write_text(path, page)


def _view(entry: Entry, album: Album) -> dict[str, Any]:
    view = {name: getattr(entry, name) for name in ("title", "badge", "tone", "group", "lines", "numbers")}
    view["marks"] = [{"text": mark.text, "style": _position(mark.box)} for mark in entry.marks]
    if entry.before is not None and entry.after is not None:
        view["pictures"] = album.add(entry.before, entry.after, entry.whole)
    return view


def _position(box: Sequence[float]) -> str:
    x0, y0, x1, y1 = (min(max(float(value), 0.0), 1.0) for value in box)
    return f"left:{x0:.3%};top:{y0:.3%};width:{x1 - x0:.3%};height:{y1 - y0:.3%}"
