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
        pair = hashlib.sha256(f"{result.reference_sha256} {result.render_sha256}".encode()).hexdigest()[:32]
        self._result = result
        self._folders = [state / "reviews" / pair for state in state_folders(result)]

    def all(self) -> list[Review]:
        """Oldest first. The result's own copies count too, since it may have come from another machine."""
        found = {review.id: review for review in (*held_by(self._result), *self._stored())}
        # Version 1 kept only the day, and of two on one day the rejection is the safer to keep.
        return sorted(
            found.values(), key=lambda review: (review.time or 0, review.date, review.verdict == "FAIL")
        )

    def add(self, review: Review) -> None:
        """The same opinion twice in a row is one review."""
        earlier = self.all()
        if not earlier or replace(earlier[-1], id="", date="", time=None) != review:
            self._write(review.stamped(after=earlier[-1] if earlier else None))

    def keep_copies(self) -> None:
        """File what only the result holds. Call it before that result is replaced or removed."""
        if held := held_by(self._result):
            stored = {review.id for review in self._stored()}
            for review in held:
                if review.id not in stored:
                    self._write(review)

    def _stored(self) -> Iterable[Review]:
        for folder in self._folders:
            for path in folder.glob("[!.]*.json") if os.access(folder, os.R_OK) else ():
                # A damaged one is an error: passing over it could turn a FAIL into a PASS.
                yield files.convert(files.read_json(path), Review, path)

    def _write(self, review: Review) -> None:
        name = f"{hashlib.sha256(review.id.encode(errors='replace')).hexdigest()[:12]}.json"
        values = {"schema": SCHEMA, **msgspec.to_builtins(review)}
        for folder in self._folders[:-1]:
            with suppress(InputError):  # a read-only project
                return files.write_json(folder / name, values)
        return files.write_json(self._folders[-1] / name, values)


def held_by(result: Result) -> list[Review]:
    held = list(result.reviews or ())
    review = result.review
    if review and review.verdict and review.id not in {each.id for each in held}:
        # Saved by version 1, which kept one review and not its question.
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
