"""Has a reviewer that the user named look at a run's renders, for pipelines that have no agent."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import Account
from validate_layout.common.fal.ahead import work_ahead
from validate_layout.model.result import Result
from validate_layout.run.settle import current, with_review
from validate_layout.run.work import Outcome
from validate_layout.store.results import load_result
from validate_layout.verdict.decide import wants_a_look

if TYPE_CHECKING:
    from validate_layout.look.reviewers.eyes import Eyes, Reviewer


class HostedReview:
    """Make it before any work: it raises InputError for a reviewer that can't be asked."""

    def __init__(self, which: str | None, reviewer: "str | Reviewer | None", account: Account) -> None:
        if which not in (None, "unsure", "all"):
            raise InputError(f"the renders to review are unsure or all, not {which!r}")
        self._unsure_only = which == "unsure"
        self._eyes = None
        if which or reviewer is not None:
            from validate_layout.look.reviewers import default_reviewer, eyes_of

            self._eyes = eyes_of(default_reviewer() if reviewer is None else reviewer, account)

    def of(self, outcomes: Iterable[Outcome]) -> Iterable[Outcome]:
        """Each outcome in order, looked at where that was asked for."""
        if self._eyes is None:
            return outcomes
        return (outcome for _, outcome in work_ahead(partial(self._looked_at, self._eyes), outcomes))

    def _looked_at(self, eyes: "Eyes", outcome: Outcome) -> Outcome:
        result = outcome.result
        if not isinstance(result, Result):
            return outcome
        try:
            now = current(result)  # a worker on another machine can't see this user's reviews
            if not wants_a_look(now) or (self._unsure_only and now.overall != "REVIEW"):
                return outcome
            return replace(outcome, result=_reviewed(result, eyes))
        except Exception as error:  # a caller's function may raise anything
            warning = f"{result.label}: no hosted review, so the measured verdict stands: {describe(error)}"
            return replace(outcome, result=structs.replace(result, warnings=(*result.warnings, warning)))


def _reviewed(result: Result, eyes: "Eyes") -> Result:
    from validate_layout.look.ask import ask
    from validate_layout.run.review import pictures_of

    reference, render, ignored = pictures_of(result)
    review = ask(eyes, reference, render, result, ignored, cached=True)
    # Read again: another run may have replaced the result while the model worked.
    now = load_result(Path(result.result_file or ""))
    if now.fingerprint != result.fingerprint:
        raise InputError("it was validated again meanwhile")
    return with_review(now, review)
