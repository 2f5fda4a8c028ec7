"""A project as the app shows it: its rooms, and a card for each render."""

from dataclasses import dataclass, field
from pathlib import Path

from validate_layout.app.background import ROOM_UNKNOWN, Progress, Step, is_online
from validate_layout.app.renders import id_of, stamp_of
from validate_layout.app.workshop import Workshop
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.common.report.page import without_folders
from validate_layout.model.decision import NO_REASON
from validate_layout.model.finding import DOUBTFUL
from validate_layout.model.result import Result
from validate_layout.present.report.checked import is_staged
from validate_layout.present.report.designer import anchor_of, badge_of
from validate_layout.present.report.rooms import is_altered_listing, why_held_back
from validate_layout.run.pages import letterhead_of
from validate_layout.store import wishes
from validate_layout.store.project import Project
from validate_layout.store.settings import Settings
from validate_layout.store.store import Store
from validate_layout.verdict.seen_words import listed

_STEPS = {"waiting": "Waiting", "measuring": "Measuring", "looking": "Being looked at"}
_MOST_MARKS = 3


@dataclass
class Card:
    id: str
    file: str
    heading: str
    version: str  # changes with the file; empty where it has no picture to show
    step: Step | None = None
    verdict: str | None = None
    badge: str = ""
    tone: str = "plain"
    gist: str = ""
    trouble: str = ""
    marks: list[Box] = field(default_factory=list)  # where to look, in fractions of the render
    expect: list[str] = field(default_factory=list)  # its own, and not its room's
    anchor: str = ""  # on the designer's page
    needs_decision: bool = False
    needs_room: bool = False
    may_be_sent: bool = False


@dataclass
class Room:
    id: str
    file: str
    heading: str
    version: str
    expect: list[str]
    elements: list[str]  # as looks have named them
    renders: list[Card]


@dataclass
class Board:
    name: str
    profile: str
    settings: dict[str, str]
    is_offline: bool
    fetches_depth: bool
    rooms: list[Room]
    unplaced: list[Card]

    @property
    def cards(self) -> list[Card]:
        return [*self.unplaced, *(card for room in self.rooms for card in room.renders)]


def board_of(workshop: Workshop, project: Project) -> Board:
    """Asking for it also starts the checks that are due."""
    progress, settings = workshop.background.keep_up(project), project.settings()
    headings, store, values = letterhead_of(project).headings, Store.on_disk(project), settings.values
    rooms = {
        photo: Room(
            id_of(project, photo),
            _text(photo.name),
            headings.get(photo, ""),
            _version(photo),
            list(map(str, wishes.of_room(settings, photo).expect)),
            [],
            [],
        )
        for photo in project.references()
    }
    unplaced: list[Card] = []
    # In the order of their names, since a card that moved as verdicts came in would be hard to hit.
    for each in progress:
        path, result = each.render.path, each.render.result
        room = rooms.get(each.render.room or Path())
        (room.renders if room else unplaced).append(_card(project, settings, each, headings.get(path, "")))
        if room and result and not room.elements:
            room.elements = [element.name for element in store.elements(result.reference_sha256)]
    is_offline = not is_online(project)
    return Board(
        _text(project.name),
        settings.question.profile,
        {key: getattr(values, key) or "" for key in ("title", "studio", "label", "label_link")},
        is_offline,
        bool(values.fetch_depth) and workshop.account.online and not is_offline,
        list(rooms.values()),
        unplaced,
    )


def _card(project: Project, settings: Settings, progress: Progress, heading: str) -> Card:
    path, result = progress.render.path, progress.render.result
    name = _text(path.relative_to(project.renders_folder).as_posix())
    card = Card(id_of(project, path), name, heading, _version(path), progress.step)
    if result:
        _fill(card, result)
        card.expect = list(map(str, wishes.of_render(settings, path, result.render_sha256).expect))
    if progress.step:
        card.badge, card.tone, card.gist, card.marks = _STEPS[progress.step], "plain", "", []
        card.needs_decision = False
    elif progress.trouble == ROOM_UNKNOWN:
        card.badge, card.tone, card.needs_room = "Which room is it?", "doubt", True
    elif progress.trouble:
        cause = without_folders(_text(progress.trouble.replace(f"{path}: ", "")))
        card.trouble = f"{cause[:1].upper()}{cause[1:].rstrip('.')}."
        if not result:
            card.badge, card.tone, card.version = "Not checked", "bad", ""
    elif not result:
        card.badge = "Waiting for a photo"
    return card


def _fill(card: Card, result: Result) -> None:
    card.verdict, card.anchor, card.may_be_sent = result.overall, anchor_of(result), not why_held_back(result)
    card.needs_decision = result.overall == "REVIEW" and not result.unedited
    if result.review and result.is_decided:
        card.badge, card.tone = ("Accepted", "good") if result.overall == "PASS" else ("Rejected", "bad")
        card.gist = "" if result.review.reason in NO_REASON.values() else f"“{result.review.reason}”"
        return
    card.badge, card.tone = badge_of(result)
    weighty = [finding for finding in result.findings if finding.severity >= DOUBTFUL]
    card.gist = weighty[0].text if weighty else ""
    boxes = (finding.render_box for finding in weighty[:_MOST_MARKS])
    card.marks = [box for box in boxes if box and box != WHOLE_PICTURE]
    if is_altered_listing(result):
        card.needs_decision, card.gist = True, "It changes the property. Accept it if buyers may see that."
    elif card.needs_decision and not weighty:
        parts = ["walls", "windows", "doors", *["all else that is no furniture"] * is_staged(result)]
        card.gist = f"Compare with the photo: {listed(parts)}."


def _version(picture: Path) -> str:
    return f"{abs(hash(stamp_of(picture))):x}"


def _text(name: str) -> str:
    """A file's name need not be UTF-8."""
    return name.encode(errors="replace").decode()
