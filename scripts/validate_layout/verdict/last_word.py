"""Which of the user's decisions on a render answers the question that is asked now."""

from collections.abc import Iterable

from validate_layout.model.decision import Decision
from validate_layout.model.measurement import Measurement
from validate_layout.model.question import Question, Scope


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
            if all(_beyond(decision.scope.question, later.scope) for later in later_passes):
                return decision, None
            continue
        if photo.intersection(decision.photo):
            if (beyond := _beyond(question, decision.scope)) is None:
                return decision, None
            why = why or f"The user's PASS does not cover this check: {beyond}."
        later_passes.append(decision)
    return None, why


def _beyond(question: Question, scope: Scope) -> str | None:
    """A PASS says that the requested changes are there, and accepts them. So it holds for no others."""
    then, now = ({(r.words, r.change): r for r in each.expect} for each in (scope.question, question))
    if new := [request for key, request in now.items() if key not in then]:
        return f"the {new[0].name} must now be {new[0].change}"
    if dropped := [request for key, request in then.items() if key not in now]:
        return f"the {dropped[0].name} was to be {dropped[0].change} then, and no longer is"
    return question.beyond(scope)
