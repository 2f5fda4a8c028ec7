"""Which of a pair's reviews answer the question that is asked now."""

from collections.abc import Sequence
from dataclasses import dataclass

from validate_layout.common.boxes import Box, area, shared_area
from validate_layout.model.question import Question
from validate_layout.model.review import Review

_ALL_OF_IT = 0.98  # a box typed again may be rounded differently


@dataclass(frozen=True)
class InForce:
    look: Review | None
    decision: Review | None
    reopened: str | None  # why the latest look or decision no longer settles it


def in_force(reviews: Sequence[Review], question: Question) -> InForce:
    """`reviews` come oldest first."""
    decision, why_decision = _decision([review for review in reviews if review.is_decision], question)
    looks = [review for review in reversed(reviews) if review.look]
    # A fault that was seen is still there, whatever else is now asked.
    telling = (
        r for r in looks if not unseen_part(_asked(r), question) or (r.look and r.look.shell != "same")
    )
    look = next(telling, looks[0] if looks else None)
    if decision:
        return InForce(look, decision, None)
    if why_decision:
        return InForce(look, None, f"The user's PASS does not cover this check: {why_decision}.")
    why = look and unseen_part(_asked(look), question)
    return InForce(look, None, f"The earlier review does not cover this check: {why}." if why else None)


def unseen_part(asked: Question, question: Question) -> str | None:
    """In words, what was ignored when `asked` was answered and is no longer."""
    if any(ignored_share(box, question) < _ALL_OF_IT for box in asked.ignored_boxes) or (
        set(asked.ignored_masks) - set(question.ignored_masks)
    ):
        return "a part of the room was ignored then, and no longer is"
    return None


def has_stricter_ssim(asked: Question, question: Question) -> bool:
    return question.least_ssim is not None and (asked.least_ssim or 0.0) < question.least_ssim


def ignored_share(box: Box, question: Question) -> float:
    """How much of the box lies in one that is ignored."""
    return max((shared_area(box, other) for other in question.ignored_boxes), default=0.0) / max(
        area(box), 1e-9
    )


def _decision(decisions: Sequence[Review], question: Question) -> tuple[Review | None, str | None]:
    """A FAIL stays until the user takes it back, by a PASS on a question that is at least as strict."""
    reopened: list[Review] = []
    for decision in reversed(decisions):
        asked = _asked(decision)
        if decision.verdict == "PASS" and _stricter(asked, question):
            reopened.append(decision)
        elif decision.verdict == "PASS" or all(_stricter(_asked(later), asked) for later in reopened):
            return decision, None
    return None, _stricter(_asked(reopened[0]), question) if reopened else None


def _stricter(asked: Question, question: Question) -> str | None:
    if more := [aspect for aspect in question.keep if aspect not in asked.keep]:
        return f"{', '.join(more)} must now be kept too"
    if has_stricter_ssim(asked, question):
        return f"SSIM must now reach {question.least_ssim:g}"
    return unseen_part(asked, question)


def _asked(review: Review) -> Question:
    return review.asked or Question()
