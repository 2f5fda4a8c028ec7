"""What a server holds a project's render to, whoever checked it last."""

from dataclasses import replace
from pathlib import Path

from validate_layout.model.question import Question
from validate_layout.model.result import Result
from validate_layout.run.saved import question_in
from validate_layout.run.wishes import with_stored
from validate_layout.run.work import Pair
from validate_layout.store.root import Root
from validate_layout.store.settings import Settings


def question_for(saved: Result | None, settings: Settings) -> Question:
    """The project's, unless the last check asked for more."""
    if saved and is_strict_enough(saved, settings):
        return replace(question_in(saved), require_review=True)
    return settings.question


def is_strict_enough(saved: Result, settings: Settings) -> bool:
    return set(settings.question.keep) <= set(saved.keep)


def pair_inside(root: Root, settings: Settings, pair: Pair) -> Pair:
    """With the changes that the settings ask for or allow."""
    root.inside(pair.reference)
    pair = with_stored(settings, pair)
    for mask in (region for region in pair.ignore if isinstance(region, Path)):
        root.inside(mask)
    return pair
