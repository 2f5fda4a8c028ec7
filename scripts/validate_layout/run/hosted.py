"""Has a reviewer that the user named look at a run's renders, for pipelines that have no agent."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import Account
from validate_layout.common.fal.ahead import work_ahead
from validate_layout.model.result import Result
from validate_layout.run.request import Options, Outcome
from validate_layout.run.settle import with_review
from validate_layout.store.results import load_result
from validate_layout.verdict.decide import wants_a_look


def reviewed(outcomes: Iterable[Outcome], options: Options, account: Account) -> Iterable[Outcome]:
    """Each outcome in order, looked at where the options say so. Without a key, it raises at once."""
    return outcomes if options.review is None else _reviewed(outcomes, options.review, account)


def _reviewed(outcomes: Iterable[Outcome], which: str, account: Account) -> Iterator[Outcome]:
    from validate_layout.look.ask import ask
    from validate_layout.look.reviewers import default_model, fal_reviewer
    from validate_layout.run.review import pictures_of

    model = default_model()
    reviewer = fal_reviewer(account, model)

    def looked_at(outcome: Outcome) -> Outcome:
        result = outcome.result
        if not (
            isinstance(result, Result)
            and wants_a_look(result)
            and (which == "all" or result.overall == "REVIEW")
        ):
            return outcome
        try:
            reference, render, ignored = pictures_of(result)
            review = structs.replace(ask(reviewer, reference, render, result, ignored), model=model)
            # Read again: another run may have replaced the result while the model worked.
            now = load_result(Path(result.result_file or ""))
            if now.fingerprint != result.fingerprint:
                raise InputError("it was validated again meanwhile")
            return replace(outcome, result=with_review(now, review))
        except (InputError, OSError) as error:
            warning = f"{result.label}: no hosted review, so the measured verdict stands: {describe(error)}"
            return replace(outcome, result=structs.replace(result, warnings=(*result.warnings, warning)))

    return (outcome for _, outcome in work_ahead(looked_at, outcomes))
