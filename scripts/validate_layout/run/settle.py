"""Brings a saved result, its findings picture and the notes into line with the reviews in force."""

from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from validate_layout.common.files import cache_folder, resolved
from validate_layout.common.locks import locked
from validate_layout.model.result import Result
from validate_layout.model.review import Review
from validate_layout.present.notes_entry import entry_key, entry_text
from validate_layout.store import results
from validate_layout.store.notes import NotesFile
from validate_layout.store.reviews import Reviews, projects_of
from validate_layout.store.rooms import Room
from validate_layout.verdict.decide import decide


def current(result: Result) -> Result:
    """With the verdict in force, which a review of the same pictures under another name may have changed."""
    return decide(result, Reviews(result).all())


def settled(result: Result, *, force_save: bool = False) -> Result:
    """The current result, saved and redrawn where it differs from the one given."""
    now = current(result)
    if now.findings_picture and (now.overall, now.looked, now.findings, now.review) != (
        result.overall, result.looked, result.findings, result.review
    ):  # fmt: skip
        _redraw(now, Path(now.findings_picture))
    if (
        force_save
        or now.reviews != result.reviews
        or now.overall != result.overall
        or now.review != result.review
    ):
        results.save_result(now)
    return now


def with_review(result: Result, review: Review) -> Result:
    """Files the review, and returns the result as it then stands."""
    if review.look:
        homes = (project.state_folder for project in projects_of(result) if project.is_writable)
        room = Room(next(homes, None) or cache_folder(), result.reference_sha256)
        review = replace(review, look=room.with_known_names(review.look))
    reviews = Reviews(result)
    reviews.keep_copies()
    reviews.add(review)
    return settled(result)


def noted(result: Result, notes: NotesFile) -> Result:
    """Settled once more under the notes' lock, so that the last entry is right even with two runs."""
    with locked(resolved(notes.path).parent) if notes.path.parent.is_dir() else nullcontext():
        result = settled(result)
        notes.append(entry_key(result), entry_text(result, notes.path.parent))
    return result


def keep_history(result: Result) -> None:
    """Files what only this saved result knows, so that it outlives the result."""
    Reviews(result).keep_copies()
    if not result.label:  # saved by version 0.1
        from validate_layout.store.packets import keep_questions

        keep_questions(result)


def _redraw(result: Result, path: Path) -> None:
    from validate_layout.common.pictures import read_photo
    from validate_layout.common.png import write_png
    from validate_layout.verdict.findings_picture import draw_findings

    reference, render = (read_photo(picture).pixels for picture in results.unchanged_pictures(result))
    write_png(path, draw_findings(reference, render, result))
