"""Pairs whose right verdict is known, and what came of each."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from validate_layout.case import Case
from validate_layout.common.errors import InputError
from validate_layout.common.sources import source_of
from validate_layout.model.measurement import Verdict
from validate_layout.model.question import question_of
from validate_layout.model.result import Result, Unusable
from validate_layout.run.pairs_file import read_pairs
from validate_layout.store.store import Store

BUNDLED = Path(__file__).with_name("pairs") / "pairs.jsonl"  # made by evals/review/bundle.py

_PROFILE_OF_COLUMN = {"shell": "redesign", "listing": "listing"}
_VERDICT_OF_LABEL: dict[str, Verdict | None] = {"kept": "PASS", "changed": "FAIL", "unsure": None}


@dataclass(frozen=True)
class Labelled:
    id: str
    reference: Path
    render: Path
    right: Mapping[str, Verdict]  # by profile; only those that it has a sure label for
    kind: str = ""
    of: str = ""  # the same for all versions of one pair

    def case(self, profile: str, store: Store) -> Case:
        pictures = source_of(self.reference, "the photo"), source_of(self.render, "the render")
        return Case(*pictures, question_of(profile), store)


@dataclass(frozen=True)
class Tried:
    pair: Labelled
    results: Mapping[str, Result]  # by profile, as in `pair.right`
    refused: tuple[str, ...] = ()  # the fault of each answer that was refused
    answers: int = 0  # those that were refused included
    had_second_look: bool = False  # or needed one, and could not get it

    @property
    def profile(self) -> str:
        """The one by which a reviewer is graded: `redesign`, if the pair has that label."""
        return next(iter(self.results))

    @property
    def verdict(self) -> Verdict:
        return self.results[self.profile].overall

    @property
    def expected(self) -> Verdict:
        return self.pair.right[self.profile]

    @property
    def is_unseen(self) -> bool:
        return self.results[self.profile].waiting_for == "look"

    @property
    def is_seen_rightly(self) -> bool:
        """What measuring fails by itself is no credit to the reviewer."""
        return self.verdict == self.expected and not self.is_unseen


def read_labelled(path: Path) -> list[Labelled]:
    """Those with a sure label. A bad row is an error, since figures without it would mislead."""
    pairs = []
    for pair in read_pairs(path, None):
        if isinstance(pair, Unusable):
            raise InputError(pair.error)
        right = {}
        for column, profile in _PROFILE_OF_COLUMN.items():
            label = pair.tags.get(column, "unsure").lower()
            if label not in _VERDICT_OF_LABEL:
                raise InputError.about(path, f"{pair.id}: {column} is kept, changed or unsure, not {label!r}")
            if verdict := _VERDICT_OF_LABEL[label]:
                right[profile] = verdict
        if right:
            kind, of = pair.tags.get("kind", ""), pair.tags.get("of", pair.id)
            pairs.append(Labelled(pair.id, pair.reference, pair.render, right, kind, of))
    if not pairs:
        raise InputError.about(path, 'no pair has a label; give each a "shell" that is "kept" or "changed"')
    return pairs
