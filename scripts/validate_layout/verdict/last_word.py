"""Which of the user's decisions on a render answers the question that is asked now."""

from collections.abc import Iterable

from validate_layout.model.decision import Decision
from validate_layout.model.measurement import Measurement
from validate_layout.model.question import Question


def in_order(decisions: Iterable[Decision]) -> list[Decision]:
    """Oldest first. Of two at one time, the rejection is the safer to keep."""
    return sorted(decisions, key=lambda d: (d.time, d.date, d.verdict == "FAIL", d.id))


def last_word(
    decisions: Iterable[Decision], measurement: Measurement, question: Question
) -> tuple[Decision | None, str | None]:
    """The decision in force, or else why the user's PASS is not.

    A PASS holds beside its own photo, for what was asked then. A rejection holds beside any photo, until a
    PASS on a question that is at least as strict takes it back. Nothing from before an OPEN counts.
    """
    photo = {measurement.reference_sha256, measurement.reference_pixels}
    later_passes: list[Decision] = []
    why = None
    for decision in reversed(in_order(decisions)):
        if decision.verdict == "OPEN":
            break
        if decision.verdict == "FAIL":
            if all(decision.scope.question.beyond(later.scope) for later in later_passes):
                return decision, None
            continue
        if photo.intersection(decision.photo):
            if (beyond := question.beyond(decision.scope)) is None:
                return decision, None
            why = why or f"The user's PASS does not cover this check: {beyond}."
        later_passes.append(decision)
    return None, why
