"""The one place where a verdict is given. A PASS is earned by an undisputed look, or by the user."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace as with_fields

from msgspec.structs import replace

from validate_layout.common.version import __version__
from validate_layout.model.decision import Decision
from validate_layout.model.finding import DAMNING, DOUBTFUL, NOTED, Finding
from validate_layout.model.look import Element, Look
from validate_layout.model.measurement import NOT_A_RENDER, Measurement, Verdict, worst_first
from validate_layout.model.question import Question
from validate_layout.model.region import Region
from validate_layout.model.result import Result, Review
from validate_layout.verdict import advice, seen_words
from validate_layout.verdict.allowances import before_a_look, examined_with_requests, with_names_placed
from validate_layout.verdict.cross_examine import Examined
from validate_layout.verdict.last_word import in_order, last_word
from validate_layout.verdict.measured import measured_opinion
from validate_layout.verdict.placing import placed
from validate_layout.verdict.ssim import interpret_ssim, rate_edges

MEASURABLE_ASPECTS = ("furniture",)
_BEST_FIRST: tuple[Verdict, ...] = ("PASS", "REVIEW", "FAIL")


def decide(
    measurement: Measurement,
    looks: Iterable[Look],
    decisions: Iterable[Decision],
    question: Question,
    tags: Mapping[str, str] = {},
    room: Sequence[Element] = (),
) -> Result:
    """Pure: the order of looks and decisions changes nothing. Tags shape only the advice.

    `room` has the elements that looks at this photo have named, beside any render.
    """
    looks, decisions = sorted(looks, key=lambda look: look.id), in_order(decisions)
    question, warnings = with_names_placed(question, looks, room)
    measured = replace(_by_measuring(measurement, question), tags=dict(tags))
    question = with_fields(question, ignored=question.ignored | Region.of_boxes(measurement.holes))
    result = _unseen(measured, question, room)
    reopened = _why_uncounted(looks, question)
    examined = examined_with_requests(measurement, measured.findings, looks, question, room)
    if examined and (reopened is None or _verdict_of(examined.findings) == "FAIL"):
        result, reopened = _by_looks(measured, examined), None
    decision, why_not = last_word(decisions, measurement, question)
    if decision:
        result = _by_user(result, decision)
    reopened = (
        None if result.is_decided or (result.looked and result.overall == "FAIL") else why_not or reopened
    )
    return replace(
        result,
        recommendation=advice.recommendation(result),
        prompt_hint=advice.prompt_hint(result),
        measured=measured.overall if result.looked else None,
        measured_findings=measured.findings if result.looked else None,
        reopened=reopened,
        warnings=(reopened, *warnings) if reopened else tuple(warnings),
        reviews=(*looks, *decisions) or None,
    )


def _by_measuring(measurement: Measurement, question: Question) -> Result:
    """With measuring's own opinion as its verdict."""
    keep_furniture = "furniture" in question.keep
    opinion = measured_opinion(measurement, question.ignored, keep_furniture=keep_furniture)
    ssim = measurement.ssim if measurement.depth_ssim is None else measurement.depth_ssim
    ssim_verdict: Verdict = "PASS" if ssim >= question.threshold else "FAIL"
    verdict = ssim_verdict if question.gate == "ssim" else opinion.verdict
    result = Result(
        version=__version__,
        findings=tuple(placed(finding, measurement) for finding in opinion.findings),
        layout_verdict=opinion.verdict,
        layout_score=opinion.score,
        verified_share=opinion.verified_share,
        framing=measurement.framing,
        alignment=measurement.alignment,
        drift=measurement.drift,
        unedited=measurement.unedited,
        evidence=("image",) if measurement.depth_ssim is None else ("image", "depth"),
        basis="pictures only" if measurement.depth_ssim is None else "pictures and depth",
        ssim_score=round(measurement.ssim, 4),
        ssim_rating=interpret_ssim(measurement.ssim),
        ssim_verdict=ssim_verdict,
        depth_ssim=measurement.depth_ssim and round(measurement.depth_ssim, 4),
        edge_iou=round(measurement.edge_iou, 4),
        edge_rating=rate_edges(measurement.edge_iou),
        pixels_changed_pct=round(100 * measurement.changed_share, 1),
        profile=question.profile,
        keep=question.keep,
        keep_furniture=keep_furniture,
        ignore=question.ignore,
        ignore_names=question.ignore_names,
        expect=tuple(map(str, question.expect)),
        mask_sha256=question.mask_hashes,
        gate=question.gate,
        threshold=question.threshold,
        threshold_given=question.threshold_given,
        require_review=question.require_review,
        reference_sha256=measurement.reference_sha256,
        render_sha256=measurement.render_sha256,
    )
    return replace(result, overall=_worst(verdict, _at_best(result)))


def _at_best(measured: Result) -> Verdict:
    """No look can pass what is no render, or what is below a threshold that the user gave."""
    return "FAIL" if measured.is_below_threshold else _verdict_of(_bars(measured))


def _unseen(measured: Result, question: Question, room: Sequence[Element]) -> Result:
    needs_eyes = question.require_review or question.expect or set(question.keep) - set(MEASURABLE_ASPECTS)
    verdict, findings = measured.overall, worst_first(before_a_look(measured.findings, question, room))
    if question.gate == "layout" and findings != worst_first(measured.findings):
        verdict = _worst("REVIEW", _verdict_of(findings), _at_best(measured))
    return replace(
        measured,
        overall=_worst(verdict, "REVIEW" if needs_eyes else "PASS"),
        findings=findings,
        waiting_for=None if _bars(measured) else "look",
    )


def _why_uncounted(looks: Sequence[Look], question: Question) -> str | None:
    """Why none of the looks that an earlier version stored can pass the render."""
    first = [look for look in looks if not look.rechecks]
    gaps = [question.beyond(look.scope) for look in first if not look.saw_nothing]
    if gaps:
        return f"The earlier review does not cover this check: {gaps[0]}." if all(gaps) else None
    return "The earlier review listed nothing that it saw, so it does not count." if first else None


def _by_looks(measured: Result, examined: Examined) -> Result:
    seen = [replace(finding, text=seen_words.sentence(finding)) for finding in examined.findings]
    # A look can compare only what both pictures share, so it can't clear this doubt. It stays as a note.
    notes = [
        replace(finding, severity=NOTED) for finding in measured.findings if finding.kind == "out_of_view"
    ]
    lead, second = examined.lead, examined.second
    review = Review(
        id=lead.id,
        date=lead.date,
        by=lead.by,
        verdict=_verdict_of(seen),
        reason=f"{second.reason} That was a second look. The first said: {lead.reason}"
        if second
        else lead.reason,
        model=lead.model,
        blind=False if second and second.blind is False else lead.blind,
        fixtures_moved=tuple(c.what for c in lead.changes if (c.aspect, c.change) == ("fixtures", "moved")),
    )
    verdict = _worst(_verdict_of(seen), _at_best(measured))
    disputed = examined.disputed if _at_best(measured) == "PASS" else ()
    return replace(
        measured,
        overall=verdict,
        looked=True,
        waiting_for="second look" if disputed else None,
        disputed=disputed,
        findings=worst_first([*_bars(measured), *seen, *notes]),
        elements=examined.elements,
        review=review,
    )


def _by_user(before: Result, decision: Decision) -> Result:
    """Findings stay only where they agree with the decision. Artifacts and granted requests always do."""
    assert decision.verdict != "OPEN"  # which is never in force
    is_of_weight = before.looked or before.layout_verdict != "PASS"
    findings = before.findings
    if decision.verdict == "PASS" or before.overall == "PASS" or not is_of_weight:
        findings = tuple(
            replace(f, severity=min(f.severity, NOTED))
            for f in findings
            if f.kind in ("artifact", "as_requested")
        )
    return replace(
        before,
        overall=decision.verdict,
        looked=True,
        waiting_for=None,
        disputed=(),
        findings=findings,
        overruled=before.findings if decision.verdict == "PASS" else None,
        review=Review(
            id=decision.id, date=decision.date, by="user", verdict=decision.verdict, reason=decision.reason
        ),
    )


def _bars(measured: Result) -> list[Finding]:
    return [finding for finding in measured.findings if finding.kind in NOT_A_RENDER]


def _verdict_of(findings: Sequence[Finding]) -> Verdict:
    worst = max((finding.severity for finding in findings), default=0.0)
    return "FAIL" if worst >= DAMNING else "REVIEW" if worst >= DOUBTFUL else "PASS"


def _worst(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=_BEST_FIRST.index)
