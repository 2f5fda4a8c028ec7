"""Reviews and decisions, filed under the content of their two pictures and not under any name.

Each is a small file that is written once and never changed, so no run can lose another's.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.model.result import SCHEMA, Result
from validate_layout.model.review import Review
from validate_layout.store.project import Project, project_around


class Reviews:
    """Those of one result's two pictures."""

    def __init__(self, result: Result) -> None:
        render, photo = _name_for(result.render_sha256), _name_for(result.reference_sha256)
        self._result = result
        self._folders = [state / "reviews" / render / photo for state in state_folders(result)]

    def all(self) -> list[Review]:
        """Oldest first. The result's own copies count too, since it may have come from another machine."""
        found = {review.id: review for review in (*held_by(self._result), *_stored_in(self._folders))}
        return sorted(found.values(), key=_order)

    def rejection_with_another_photo(self) -> Review | None:
        """The user's last word on this render, if it is a FAIL and was given beside another photo."""
        photos = (photo for folder in self._folders for photo in folder.parent.glob("*"))
        others = _stored_in(photo for photo in photos if photo not in self._folders)
        last = max((review for review in others if review.is_decision), key=_order, default=None)
        return last if last and last.verdict == "FAIL" else None

    def add(self, review: Review) -> None:
        """The same opinion twice in a row is one review."""
        earlier = self.all()
        if not earlier or replace(earlier[-1], id="", date="", time=None) != review:
            self._write(review.stamped(after=earlier[-1] if earlier else None))

    def keep_copies(self) -> None:
        """File what only the result holds. Call it before that result is replaced or removed."""
        if held := held_by(self._result):
            stored = {review.id for review in _stored_in(self._folders)}
            for review in held:
                if review.id not in stored:
                    self._write(review)

    def _write(self, review: Review) -> None:
        name = f"{_name_for(review.id)}.json"
        values = {"schema": SCHEMA, **msgspec.to_builtins(review)}
        for folder in self._folders[:-1]:
            with suppress(InputError):  # a read-only project
                return files.write_json(folder / name, values)
        return files.write_json(self._folders[-1] / name, values)


def _stored_in(folders: Iterable[Path]) -> Iterable[Review]:
    for folder in folders:
        for path in folder.glob("[!.]*.json") if os.access(folder, os.R_OK) else ():
            # A damaged one is an error: passing over it could turn a FAIL into a PASS.
            yield files.convert(files.read_json(path), Review, path)


def _order(review: Review) -> tuple[float, str, bool]:
    """Version 0.1 kept only the day, and of two on one day the rejection is the safer to keep."""
    return review.time or 0, review.date, review.verdict == "FAIL"


def _name_for(text: str) -> str:
    """Safe as a file's name, whatever an edited result holds."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


def held_by(result: Result) -> list[Review]:
    held = list(result.reviews or ())
    review = result.review
    if review and review.verdict and review.id not in {each.id for each in held}:
        # Saved by version 0.1, which kept one review and not its question.
        from validate_layout.look.older_answer import look_of_saved

        look = None if review.is_decision else look_of_saved(review, result.keep)
        held.append(replace(review, asked=result.question, look=look))
    return held


def projects_of(result: Result) -> list[Project]:
    """The project that it was validated in, and any that its pictures lie in."""
    named = (
        [Project(Path(result.notes).parent)] if result.notes and Path(result.notes).parent.is_dir() else []
    )
    around = (project_around(Path(path)) for path in (result.render, result.reference) if path)
    return list(dict.fromkeys([*named, *filter(None, around)]))


def state_folders(result: Result) -> list[Path]:
    """Where to look for what is remembered of it. The first that can be written gets what is new."""
    return [*(project.state_folder for project in projects_of(result)), files.cache_folder()]
