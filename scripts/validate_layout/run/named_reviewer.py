"""Has a reviewer that the user named look at a run's renders, for pipelines that have no agent."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import Account
from validate_layout.common.fal.ahead import work_ahead
from validate_layout.model.result import Result, Unusable
from validate_layout.run.export import again, case_of
from validate_layout.run.work import Outcome, Pair
from validate_layout.store.project import require_online

if TYPE_CHECKING:
    from validate_layout.look.reviewers.eyes import Eyes, Reviewer


class NamedReviewer:
    """Make it before any work: it raises InputError for a reviewer that can't be asked."""

    def __init__(self, which: str | None, reviewer: "str | Reviewer | None", account: Account) -> None:
        if which not in (None, "unsure", "all"):
            raise InputError(f"the renders to review are unsure or all, not {which!r}")
        self._unsure_only = which == "unsure"
        self._eyes = None
        if which or reviewer is not None:
            from validate_layout.look.reviewers import default_reviewer, eyes_of

            self._eyes = eyes_of(default_reviewer() if reviewer is None else reviewer, account)

    def require_consent(self, pairs: Iterable[Pair | Unusable]) -> None:
        """Raises InputError where a picture belongs to a project that is kept offline."""
        usable = [pair for pair in pairs if isinstance(pair, Pair)] if self._eyes else []
        for project in {pair.project for pair in usable}:
            require_online(project, {path for pair in usable for path in (pair.reference, pair.render)})

    def of(self, outcomes: Iterable[Outcome]) -> Iterable[Outcome]:
        """Each outcome in order, looked at where that was asked for."""
        if self._eyes is None:
            return outcomes
        return (outcome for _, outcome in work_ahead(partial(self._looked_at, self._eyes), outcomes))

    def _looked_at(self, eyes: "Eyes", outcome: Outcome) -> Outcome:
        result, pair = outcome.result, outcome.pair
        if not (pair and isinstance(result, Result) and result.waiting_for):
            return outcome
        if self._unsure_only and result.overall != "REVIEW":
            return outcome
        try:
            self.require_consent([pair])
            warnings = case_of(pair).look_with(eyes)
            outcome = again(outcome)
        except (InputError, OSError) as error:
            warnings = [f"no look, so it can't pass: {describe(error)}"]
        return replace(outcome, warnings=tuple(f"{result.label}: {warning}" for warning in warnings))
