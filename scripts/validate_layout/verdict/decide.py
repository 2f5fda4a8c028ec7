"""The one place where a verdict is given: the user overrules a look, and a look overrules measuring."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from validate_layout.model.finding import DAMNING, DOUBTFUL, NOTED, Finding
from validate_layout.model.measurement import Verdict
from validate_layout.model.result import Result
from validate_layout.model.review import Difference, Review
from validate_layout.verdict import advice, seen_words
from validate_layout.verdict.in_force import has_stricter_ssim, in_force, unseen_part
from validate_layout.verdict.seen import seen_findings

# These say that the file is no single picture of the room, which neither a look nor SSIM can put right.
NOT_A_RENDER = ("blank", "mirrored", "collage", "several_frames")
MEASURABLE_ASPECTS = ("furniture",)
_BEST_FIRST = ("PASS", "REVIEW", "FAIL")


@dataclass(frozen=True)
class _Ruling:
    verdict: Verdict
    findings: tuple[Finding, ...]
    recommendation: str
    review: Review | None = None


def decide(result: Result, reviews: Sequence[Review] = ()) -> Result:
    """The result with the verdict in force. `reviews` are all those of its two pictures, oldest first.

    It reads only what was measured and asked, so it can be applied again when a review comes in.
    """
    standing = in_force(reviews, result.question)
    measured = _by_measuring(result)
    seen = _by_look(result, standing.look, measured) if standing.look else None
    ruling = seen or _unseen(result, measured)
    if standing.decision:
        ruling = _by_user(standing.decision, ruling)

    reopened = None if ruling.review and ruling.verdict == "FAIL" else standing.reopened
    warnings = [warning for warning in result.warnings if warning != result.reopened]
    wants_hint = ruling.verdict != "PASS" and any(
        f.severity >= DOUBTFUL or not ruling.review for f in ruling.findings
    )
    return replace(
        result,
        overall=ruling.verdict,
        looked=ruling.review is not None,
        findings=ruling.findings,
        recommendation=ruling.recommendation,
        prompt_hint=advice.prompt_hint(ruling.findings, result.framing) if wants_hint else "",
        elements=standing.look.look.elements if seen and standing.look and standing.look.look else (),
        review=ruling.review and replace(ruling.review, asked=None, look=None, time=None),
        measured=measured.verdict if ruling.review else None,
        measured_findings=measured.findings if ruling.review else None,
        reopened=reopened,
        warnings=(*warnings, reopened) if reopened else tuple(warnings),
        reviews=tuple(reviews) or None,
    )


def can_use_a_look(result: Result) -> bool:
    return not _bars(result)


def wants_a_look(result: Result) -> bool:
    """Whether a new look could tell what none has told so far. `result` is a decided one."""
    standing, question = in_force(result.reviews or (), result.question), result.question
    if standing.decision or not can_use_a_look(result):
        return False
    if not (result.looked and standing.look and standing.look.look):
        return True
    new_masks = set(question.ignored_masks) - set((standing.look.asked or question).ignored_masks)
    new_aspects = set(question.keep) - set(standing.look.look.aspects)
    return result.overall == "REVIEW" and bool(new_masks or new_aspects or standing.reopened)


def _by_measuring(result: Result) -> _Ruling:
    findings, verdict = result.findings_as_measured, result.layout_verdict or "REVIEW"
    fails_ssim = result.ssim_verdict == "FAIL" and result.question.least_ssim is not None
    if bars := _bars(result):
        return _Ruling(_worst(_verdict_of(bars), verdict), findings, advice.remedy(bars, result))
    if result.gate == "ssim" or (fails_ssim and verdict != "FAIL"):
        verdict = "FAIL" if fails_ssim else "PASS"
        return _Ruling(verdict, findings, advice.after_ssim(verdict, result))
    return _Ruling(verdict, findings, advice.after_measuring(verdict, findings, result))


def _unseen(result: Result, measured: _Ruling) -> _Ruling:
    aspects = [aspect for aspect in result.keep if aspect not in MEASURABLE_ASPECTS]
    if measured.verdict == "PASS" and (aspects or result.require_review):
        return _Ruling("REVIEW", measured.findings, advice.for_want_of_a_look(aspects))
    return measured


def _by_look(result: Result, review: Review, measured: _Ruling) -> _Ruling | None:
    """None where the look found no fault but did not see all that is now asked."""
    look, asked, question = review.look, review.asked or result.question, result.question
    assert look is not None
    findings = tuple(replace(f, text=seen_words.sentence(f)) for f in seen_findings(look, question))
    verdict = _verdict_of(findings)
    if verdict == "PASS" and unseen_part(asked, question):
        return None
    recommendation = advice.after_a_look(verdict, findings, result)
    # A look is shown only what both pictures share, so it can't clear this doubt. It stays as a note.
    findings += tuple(replace(f, severity=NOTED) for f in measured.findings if f.kind == "out_of_view")
    review = replace(review, verdict=verdict, differences=_differences(review, findings))
    unasked = [aspect for aspect in question.keep if aspect not in look.aspects]
    if bars := _bars(result):
        return _Ruling(_worst(verdict, measured.verdict), (*bars, *findings), measured.recommendation, review)
    if verdict != "FAIL" and result.ssim_verdict == "FAIL" and has_stricter_ssim(asked, question):
        return _Ruling("FAIL", findings, advice.after_ssim("FAIL", result), review)
    if verdict == "PASS" and unasked:
        return _Ruling("REVIEW", findings, advice.for_want_of_a_look(unasked), review)
    if verdict == "FAIL" and set(question.ignored_masks) - set(asked.ignored_masks):
        # The new mask may or may not cover the fault.
        return _Ruling(
            "REVIEW", findings, "A mask was added since the look. Have it looked at again.", review
        )
    return _Ruling(verdict, findings, recommendation, review)


def _by_user(decision: Review, before: _Ruling) -> _Ruling:
    """Findings stay only where they agree with the decision. An artifact is always reported."""
    verdict = decision.verdict or "REVIEW"
    if verdict == "FAIL" and before.verdict != "PASS":
        findings = before.findings
    else:
        artifacts = (finding for finding in before.findings if finding.kind == "artifact")
        findings = tuple(
            replace(finding, severity=min(finding.severity, DOUBTFUL / 2)) for finding in artifacts
        )
    return _Ruling(verdict, findings, advice.after_a_decision(verdict), decision)


def _bars(result: Result) -> list[Finding]:
    return [finding for finding in result.findings_as_measured if finding.kind in NOT_A_RENDER]


def _verdict_of(findings: Sequence[Finding]) -> Verdict:
    worst = max((finding.severity for finding in findings), default=0.0)
    return "FAIL" if worst >= DAMNING else "REVIEW" if worst >= DOUBTFUL else "PASS"


def _worst(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=_BEST_FIRST.index)


def _differences(review: Review, findings: Sequence[Finding]) -> tuple[Difference, ...]:
    """The elements that differ, under the key and in the words that programs know from version 0.1."""
    if review.differences is not None:
        return review.differences

    def word(finding: Finding) -> str:
        if finding.change != "resized":
            return finding.change or "replaced"
        is_larger = finding.growth[0] * finding.growth[1] > 1 if finding.growth else finding.side == "render"
        return "larger" if is_larger else "smaller"

    return tuple(
        Difference(f"the {finding.name}", word(finding), finding.change != "hidden", finding.box)
        for finding in findings
        if finding.name and finding.change not in (None, "changed")
    )
