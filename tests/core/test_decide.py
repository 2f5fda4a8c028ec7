"""The verdict from what was measured, seen and asked, with no picture at all."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.made_up import BOX, decision, element, look, lost_window, measurement, second_look, window
from validate_layout import Element, Finding
from validate_layout.model.decision import Decision
from validate_layout.model.look import AspectChange, Look
from validate_layout.model.measurement import Framing
from validate_layout.model.profile import ASPECTS, PROFILES
from validate_layout.model.question import Scope, question_of
from validate_layout.model.region import Region
from validate_layout.verdict.decide import decide

LISTING = {"profile": "listing"}
LAYOUT = {"gate": "layout"}


def verdict(measured, *reviews, ignore=(), **asked):
    question = replace(question_of(**asked), ignored=Region.of_boxes(ignore), ignore=tuple(ignore))
    looks, decisions = ([each for each in reviews if isinstance(each, kind)] for kind in (Look, Decision))
    return decide(measured, looks, decisions, question)


def greyed(*elements, shell="same", **ignored):
    """As version 0.2 stored it, whose packets hid what was ignored."""
    return look(*elements, shell=shell, scope=Scope(ASPECTS, **ignored))


@pytest.mark.parametrize(
    ("layout", "ssim", "options", "overall", "advice"),
    [
        (
            "PASS",
            0.3,
            {},
            "REVIEW",
            "Nobody has looked. Measuring found no fault. For a verdict, add --reviewer",
        ),
        ("REVIEW", 0.9, {}, "REVIEW", "Measuring has a doubt: the pictures differ on the left"),
        ("FAIL", 0.9, {}, "FAIL", "render again"),
        ("PASS", 0.3, LAYOUT, "PASS", "The layout is kept"),
        ("PASS", 0.3, {"require_review": False}, "PASS", "The layout is kept"),
        ("PASS", 0.3, {**LAYOUT, "require_review": True}, "REVIEW", "Nobody has looked"),
        ("PASS", 0.3, {**LAYOUT, "with_reviewer": True}, "REVIEW", "Nobody has looked"),
        ("PASS", 0.6, {"threshold": 0.7}, "FAIL", "below the threshold of 0.7"),
        ("PASS", 0.9, {"threshold": 0.7}, "REVIEW", "Nobody has looked"),
        ("FAIL", 0.9, {"threshold": 0.7}, "FAIL", "ender again"),
        ("FAIL", 0.70, {"gate": "ssim"}, "PASS", "Layout preserved"),
        ("PASS", 0.6, {"gate": "ssim"}, "FAIL", "Layout shifted"),
        ("FAIL", 0.6, {"gate": "ssim", "img2img": True}, "PASS", "img2img threshold of 0.55"),
        ("PASS", 0.88, {"gate": "ssim", "threshold": 0.9}, "FAIL", "threshold of 0.9"),
        ("PASS", 0.6, {**LAYOUT, **LISTING}, "REVIEW", "Nobody has looked"),
        ("PASS", 0.6, {**LAYOUT, "keep": "furniture"}, "PASS", "The layout is kept"),
    ],
)
def test_without_a_look_only_a_named_gate_passes_a_render(layout, ssim, options, overall, advice):
    result = verdict(measurement(layout, ssim), **options)
    assert (result.overall, result.looked, "review" in result.to_dict()) == (overall, False, False)
    assert advice in result.recommendation and result.layout_verdict == layout
    assert not result.prompt_hint or overall == "FAIL"


@pytest.mark.parametrize("kind", ["blank", "mirrored", "collage"])
def test_only_the_user_passes_what_is_no_render(kind):
    bad = measurement(ssim=0.95, findings=(Finding(kind),))
    assert [verdict(bad, *seen, gate="ssim").overall for seen in ([], [look()])] == ["FAIL", "FAIL"]
    assert verdict(bad, decision("PASS")).overall == "PASS"
    assert verdict(bad).waiting_for is None


@pytest.mark.parametrize(
    ("seen", "overall", "text"),
    [
        (lost_window(), "FAIL", "The window on the left wall is gone."),
        (
            look(window(to=(0.1, 0.2, 0.362, 0.6), growth=(1.31, 1), seems="larger"), shell="different"),
            "FAIL",
            "The window on the left wall is about 30% wider.",
        ),
        (
            look(window(to=(0.16, 0.2, 0.36, 0.6), seems="moved"), shell="different"),
            "FAIL",
            "has moved right by about 6%",
        ),
        (look(window(growth=None, shift=None, seems="larger"), shell="different"), "FAIL", "is larger than"),
        (look(window("hidden in render")), "PASS", "could not be checked"),
        (look(window(blocked=True)), "PASS", "Furniture blocks the window"),
        (look(window(seems="bent")), "REVIEW", "bent"),
        (look(shell="unsure"), "REVIEW", "could not tell"),
    ],
)
@pytest.mark.parametrize("layout", ["PASS", "REVIEW"])
def test_a_look_that_nothing_disputes_gives_the_verdict(layout, seen, overall, text):
    result = verdict(measurement(layout), seen)
    assert (result.overall, result.measured, result.review.verdict) == (overall, layout, overall)
    assert text in result.findings[0].text and {finding.source for finding in result.findings} == {"seen"}
    assert result.looked and result.waiting_for is None


@pytest.mark.parametrize("review", [look(window(growth=(1.05, 0.95))), decision("PASS")])
def test_a_cleared_doubt_leaves_no_finding_and_no_advice(review):
    result = verdict(measurement("REVIEW"), review)
    assert (result.overall, result.findings, result.prompt_hint) == ("PASS", (), "")
    assert [finding.kind for finding in result.measured_findings] == ["unexplained_change"]


def test_a_finding_has_its_elements_id_and_a_box_in_each_picture_where_that_is_known():
    zoomed = measurement(framing=Framing("reframed", 2, 0.5), alignment=((2, 0, 0), (0, 1, 0), (0, 0, 1)))
    result = verdict(zoomed, lost_window())
    (finding,) = result.findings
    assert (finding.reference_box, finding.render_box) == (BOX, (0.2, 0.2, 0.6, 0.6))
    assert finding.element_id == result.elements[0].id != result.elements[1].id

    fan = AspectChange("fixtures", "an extractor fan", BOX, "added", render_box=BOX)
    moved = measurement(framing=Framing("moved", 1, 1))
    lost, new = verdict(
        moved, look(window("only in reference"), shell="different", changes=(fan,)), **LISTING
    ).findings
    assert [(f.reference_box, f.render_box) for f in (lost, new)] == [(BOX, None), (None, BOX)]


@pytest.mark.parametrize(
    ("change", "as_redesign", "as_listing", "with_furniture"),
    [
        (AspectChange("floor", "oak, then carpet"), "PASS", "FAIL", "PASS"),
        (AspectChange("damage", "a crack", change="removed"), "PASS", "FAIL", "PASS"),
        (AspectChange("furniture", "the sofa"), "PASS", "PASS", "FAIL"),
        (AspectChange("furniture", "a bed", change="added"), "PASS", "PASS", "PASS"),
        (AspectChange("fixtures", "the toilet", change="moved"), "PASS", "FAIL", "FAIL"),
    ],
)
def test_one_look_serves_every_profile(change, as_redesign, as_listing, with_furniture):
    seen = look(changes=(change,))
    results = [verdict(measurement(), seen, **asked) for asked in ({}, LISTING, {"keep": "furniture"})]
    assert [result.overall for result in results] == [as_redesign, as_listing, with_furniture]
    assert not any(result.waiting_for for result in results)


def test_an_artifact_is_always_reported():
    seen = look(changes=(AspectChange("artifact", "a seam on the wall"),))
    for reviews in ([seen], [seen, decision("PASS")], [seen, decision("FAIL")]):
        assert "a seam on the wall" in verdict(measurement(), *reviews).findings[0].text


@pytest.mark.parametrize(
    ("review", "now", "overall", "why"),
    [
        (greyed(ignored_boxes=(BOX,)), {}, "REVIEW", "ignored then"),
        (greyed(ignored_masks=("m",)), {}, "REVIEW", "ignored then"),
        (greyed(ignored_boxes=(BOX,)), {"ignore": [(0, 0, 0.5, 1)]}, "PASS", None),
        (greyed(window("only in reference"), shell="different", ignored_masks=("m",)), {}, "FAIL", None),
        (Look(shell="same", saw_nothing=True), {}, "REVIEW", "listed nothing"),
        (decision("PASS", ignored_boxes=(BOX,)), {}, "REVIEW", "ignored then"),
        (decision("PASS"), LISTING, "REVIEW", "floor, walls"),
        (decision("PASS"), {"threshold": 0.95}, "PASS", None),
        (decision("PASS", keep=PROFILES["listing"].keep), {"keep": "view"}, "PASS", None),
        (decision("PASS", photo="another"), {}, "REVIEW", None),
        (decision("FAIL", photo="another"), {}, "FAIL", None),
        (decision("FAIL"), {"ignore": [BOX]}, "FAIL", None),
        (decision("FAIL", ignored_boxes=(BOX,)), LISTING, "FAIL", None),
        (lost_window(), {"ignore": [BOX]}, "PASS", None),
    ],
)
def test_a_pass_covers_only_what_was_asked_and_a_users_fail_stays(review, now, overall, why):
    result = verdict(measurement("REVIEW"), review, **now)
    assert result.overall == overall
    assert [why in warning for warning in result.warnings] == [True] * bool(why)


def test_a_rejection_is_taken_back_only_as_far_as_the_later_pass_reaches():
    assert verdict(measurement(), decision("FAIL"), decision("PASS", ignored_boxes=(BOX,))).overall == "FAIL"
    assert verdict(measurement(), decision("FAIL"), decision("PASS"), **LISTING).overall == "REVIEW"
    assert verdict(measurement(), decision("FAIL"), look()).overall == "FAIL"


def test_an_ignored_box_excuses_a_thing_but_not_the_rest_of_the_floor():
    most = {"ignore": [(0, 0, 0.7, 1)], **LISTING}
    carpet = AspectChange("floor", "oak, then carpet", (0, 0.7, 1, 1))
    assert verdict(measurement(), look(changes=(carpet,)), **most).overall == "FAIL"
    assert verdict(measurement(), look(shell="unsure"), **most).overall == "REVIEW"
    assert verdict(measurement(), lost_window(), ignore=[(0.13, 0.2, 0.4, 0.6)]).overall == "PASS"


def test_a_hole_in_the_photo_is_no_lost_window():
    assert verdict(measurement(holes=(BOX,)), lost_window()).overall == "PASS"
    unfilled = measurement(holes=(BOX,), findings=(Finding("unfilled_patch", BOX),))
    assert verdict(unfilled, look()).overall == "FAIL"


def test_a_threshold_that_was_given_holds_after_a_look_and_says_so():
    result = verdict(measurement(), look(), threshold=0.7)
    assert (result.overall, "below the threshold of 0.7" in result.recommendation) == ("FAIL", True)
    assert verdict(measurement(), look(), gate="ssim").overall == "PASS"


def test_another_room_altogether_is_told_first():
    seen = look(Element("room", "wall", "replaced"), window("only in reference"), shell="different")
    texts = [finding.text for finding in verdict(measurement(), seen).findings]
    assert texts == ["This is not the room in the photo.", "The window on the left wall is gone."]


WIDER = look(window(to=(0.1, 0.2, 0.362, 0.6), growth=(1.31, 1)))
DISPUTES = {
    "boxes": ("PASS", [WIDER], "the window on the left wall is about 30% wider, though the reviewer did not"),
    "measuring": (
        "FAIL",
        [look(window())],
        "found no fault where measuring did. A bright opening on the left",
    ),
    "hidden where measuring sees wall": ("FAIL", [look(window("hidden in render"))], "where measuring did"),
    "untouched": ("PASS", [lost_window(untouched=True)], "has the photo's own pixels there"),
    "two looks": ("PASS", [lost_window(), look(window())], "is gone, but another look found no fault"),
    "not stood by": ("PASS", [look(window("only in reference"))], "does not bear that out"),
    "not in the boxes": ("PASS", [look(window(seems="larger"), shell="different")], "does not bear that out"),
    "nothing listed": ("PASS", [look(window(), shell="different")], "the room is different, but"),
    "few edges": ("PASS", [look(window(), support=0.55)], "may not have seen this room"),
    "one-sided": ("PASS", [look(window(one_sided=True))], "only one has edges there"),
    "uncovered": ("PASS", [look(window("hidden in reference"))], "shows only in the render"),
}


@pytest.mark.parametrize("name", DISPUTES)
def test_a_dispute_is_a_review_until_a_second_look_settles_it(name):
    layout, looks, words = DISPUTES[name]
    measured = measurement(layout)
    first = verdict(measured, *looks)
    assert (first.overall, first.waiting_for, first.prompt_hint) == ("REVIEW", "second look", "")
    assert first.findings[0].text.startswith("In doubt: ") and words in first.findings[0].text

    after = {r: verdict(measured, *looks, second_look(first, r)) for r in ("same", "removed", "unsure")}
    assert [result.overall for result in after.values()] == ["PASS", "FAIL", "REVIEW"]
    assert not any(result.waiting_for for result in after.values())
    assert after["unsure"].findings[0].text == first.findings[0].text and after["removed"].prompt_hint
    split = verdict(measured, *looks, second_look(first, "same"), second_look(first, "removed"))
    assert (split.overall, split.waiting_for) == ("REVIEW", None)


def test_a_second_look_says_what_and_the_boxes_say_how_much_where_they_agree():
    first = verdict(measurement(), WIDER)
    results = [verdict(measurement(), WIDER, second_look(first, way)) for way in ("wider", "narrower")]
    assert [result.findings[0].text for result in results] == [
        "The window on the left wall is about 30% wider.",
        "The window on the left wall is narrower than in the photo.",
    ]
    assert [(e.name, e.seems) for e in results[0].elements][:2] == [(window().name, "larger"), ("door", None)]


def test_a_second_look_settles_only_the_places_that_it_was_shown():
    skylight = element("skylight", "skylight", (0.5, 0.02, 0.7, 0.1), "only in render")
    seen = look(window("only in reference"), skylight)
    first = verdict(measurement(), seen)
    partly = verdict(measurement(), seen, second_look(first, "same", "unsure"))
    assert (partly.overall, [finding.name for finding in partly.findings]) == ("REVIEW", ["skylight"])


def test_a_fault_that_a_second_look_saw_outlasts_a_later_look():
    second = second_look(verdict(measurement(), WIDER), "wider")
    assert verdict(measurement(), WIDER, second, look(window())).overall == "FAIL"


def test_a_dispute_needs_no_second_look_where_it_is_ignored_or_the_room_fails_anyway():
    assert verdict(measurement(), WIDER, ignore=[(0, 0, 0.4, 1)]).overall == "PASS"
    skylight = element("skylight", "skylight", (0.5, 0.02, 0.7, 0.1), "only in render")
    result = verdict(measurement("FAIL"), look(window(), skylight, shell="different"))
    assert (result.overall, result.waiting_for, len(result.findings)) == ("FAIL", None, 1)


@pytest.mark.parametrize(("zoom", "pan"), [(1, 0.06), (1.12, -0.05), (0.9, 0.02)])
def test_boxes_that_are_all_off_together_are_a_camera_move(zoom, pan):
    def moved(each):
        box = each.reference_box
        shift = ((zoom - 1) * (box[0] + box[2]) / 2 + pan, 0)
        return element(each.name, each.kind, box, to=tuple(zoom * side + pan for side in box), shift=shift)

    seen = Look(shell="same", elements=tuple(map(moved, look(window()).elements)))
    result = verdict(measurement(), seen)
    assert (result.overall, result.findings) == ("PASS", ())


def test_a_lone_element_is_held_against_the_fit():
    slid = Look(shell="same", elements=(window(to=(0.16, 0.2, 0.36, 0.6)),))
    assert [place.name for place in verdict(measurement(), slid).disputed] == [window().name]


def test_a_change_that_the_fit_absorbed_is_still_disputed():
    stretched = measurement(
        framing=Framing("reframed", 1.25, 0.8), alignment=((1.25, 0, -0.025), (0, 1, 0), (0, 0, 1))
    )
    result = verdict(stretched, look(window(to=(0.1, 0.2, 0.35, 0.6))))
    assert result.overall == "REVIEW" and window().name in [place.name for place in result.disputed]


FIRST_LOOKS = [look(window()), lost_window(), WIDER, look(shell="unsure"), look(window("only in reference"))]
RECORDS = [
    *FIRST_LOOKS,
    *(second_look(verdict(measurement(), WIDER), ruling) for ruling in ("same", "wider", "unsure")),
    decision("PASS"),
    decision("FAIL"),
    decision("PASS", keep=ASPECTS),
]


@given(
    st.lists(st.sampled_from(RECORDS), unique=True, max_size=6).flatmap(
        lambda some: st.tuples(st.just(some), st.permutations(some))
    ),
    st.sampled_from(["PASS", "REVIEW", "FAIL"]),
    st.sampled_from([{}, LISTING, LAYOUT, {"threshold": 0.95}, {"ignore": [BOX]}]),
)
def test_the_order_of_looks_and_decisions_changes_nothing(orders, layout, asked):
    one, other = (verdict(measurement(layout), *records, **asked) for records in orders)
    assert one == other


def test_one_looks_note_on_an_element_does_not_silence_anothers_doubt_about_it():
    recess = element("recess", "recess", (0.35, 0.2, 0.45, 0.6), "replaced")
    first = look(window("hidden in render"), recess)
    other = look(window("only in reference"), element("recess", "recess", recess.box))
    result = verdict(measurement(), first, other)
    assert {place.name for place in result.disputed} == {recess.name, window().name}


def test_words_that_may_mean_the_photos_window_do_not_excuse_an_invented_one():
    own = element("large window", "window", BOX)
    new = element("small window on the left wall", "window", (0.32, 0.2, 0.4, 0.4), "only in render")

    def ignoring(name):
        question = replace(question_of(), ignore_names=(name,))
        return decide(measurement(), [look(own, new, shell="different")], [], question)

    assert ignoring("left window").overall == "FAIL"
    assert "could be" in ignoring("left window").warnings[0]
    assert [ignoring(name).overall for name in (new.name, "small window")] == ["PASS", "PASS"]


def test_two_looks_that_doubt_a_finish_at_two_places_have_both_looked_at_again():
    places = (BOX, (0.5, 0.8, 0.9, 1.0))
    looks = [look(changes=(AspectChange("floor", "new boards", box, untouched=True),)) for box in places]
    assert len(verdict(measurement(), *looks, keep=["floor"]).disputed) == 2
