"""The verdict from what was measured, seen and asked, with no picture at all."""

import pytest
from msgspec.structs import replace

from tests.core.results import BOX, DOUBT, measured
from validate_layout import Element, Finding
from validate_layout.model.profile import ASPECTS, PROFILES
from validate_layout.model.question import Question
from validate_layout.model.review import AspectChange, Look, Review
from validate_layout.verdict.decide import decide, wants_a_look

LISTING = {"profile": "listing", "keep": PROFILES["listing"].keep}


def window(state="both", **fields):
    boxes = {"reference_box": BOX, "render_box": None if state == "only in reference" else BOX}
    sizes = {"growth": (1, 1), "shift": (0, 0)} if state == "both" else {}
    return Element("window on the left wall", "window", state, box=BOX, **{**boxes, **sizes, **fields})


def look(*elements, shell="same", changes=(), **asked):
    return Review(
        by="agent", reason="Seen.", asked=Question(**asked), look=Look(shell, elements, changes, ASPECTS)
    )


def decision(verdict, **asked):
    return Review(by="user", verdict=verdict, reason="Mine.", asked=Question(**asked))


@pytest.mark.parametrize(
    ("layout", "ssim", "options", "overall", "advice"),
    [
        ("PASS", 0.3, {}, "PASS", "The layout is kept"),
        ("REVIEW", 0.9, {}, "REVIEW", "can't tell"),
        ("PASS", 0.6, {"threshold_given": True}, "FAIL", "below the threshold of 0.7"),
        ("REVIEW", 0.6, {"threshold_given": True}, "FAIL", "below the threshold"),
        ("FAIL", 0.9, {"threshold_given": True}, "FAIL", "ender again"),
        ("FAIL", 0.70, {"gate": "ssim"}, "PASS", "Layout preserved"),
        ("PASS", 0.6, {"gate": "ssim"}, "FAIL", "Layout shifted"),
        ("FAIL", 0.6, {"gate": "ssim", "threshold": 0.55}, "PASS", "img2img threshold of 0.55"),
        (
            "PASS",
            0.88,
            {"gate": "ssim", "threshold": 0.9, "threshold_given": True},
            "FAIL",
            "threshold of 0.9",
        ),
        ("PASS", 0.6, {"require_review": True}, "REVIEW", "nobody has looked"),
        ("PASS", 0.6, LISTING, "REVIEW", "only eyes can tell"),
        ("FAIL", 0.6, LISTING, "FAIL", "ender again"),
        ("PASS", 0.6, {"keep": ("furniture",)}, "PASS", "The layout is kept"),
        ("PASS", 0.99, {"unedited": True}, "PASS", "only the photo again"),
    ],
)
def test_without_a_look_the_advice_is_that_of_the_verdict_in_force(layout, ssim, options, overall, advice):
    result = decide(measured(layout, ssim, **options))
    assert (result.overall, result.looked, "review" in result.to_dict()) == (overall, False, False)
    assert advice in result.recommendation


@pytest.mark.parametrize("kind", ["blank", "mirrored", "collage"])
def test_only_the_user_passes_what_is_no_render(kind):
    bad = measured("FAIL", 0.95, gate="ssim", findings=(Finding(kind),))
    assert [decide(bad, reviews).overall for reviews in ([], [look()])] == ["FAIL", "FAIL"]
    assert decide(bad, [decision("PASS", gate="ssim")]).overall == "PASS"
    assert not wants_a_look(decide(bad))


@pytest.mark.parametrize(
    ("seen", "overall", "text"),
    [
        (
            look(window("only in reference"), shell="different"),
            "FAIL",
            "The window on the left wall is gone.",
        ),
        (look(window(growth=(1.31, 1))), "FAIL", "The window on the left wall is about 30% wider."),
        (look(window(growth=(0.75, 1))), "FAIL", "is about 25% narrower"),
        (look(window(shift=(0.06, 0))), "FAIL", "has moved right by about 6%"),
        (look(window(growth=None, shift=None, seems="larger"), shell="different"), "FAIL", "is larger than"),
        (look(window("hidden in render")), "PASS", "could not be checked"),
        (look(window(seems="bent")), "REVIEW", "bent"),
        (look(shell="unsure"), "REVIEW", "could not tell"),
        (look(window("only in reference")), "REVIEW", "In doubt"),
        (look(window(render_box=None)), "REVIEW", "contradicts itself"),
        (look(window(), shell="different"), "REVIEW", "listed nothing"),
    ],
)
@pytest.mark.parametrize("layout", ["PASS", "REVIEW", "FAIL"])
def test_a_look_overrules_measuring_and_says_what_it_saw(layout, seen, overall, text):
    result = decide(measured(layout), [seen])
    assert (result.overall, result.measured, result.review.verdict, result.looked) == (
        overall,
        layout,
        overall,
        True,
    )
    assert text in result.findings[0].text and {finding.source for finding in result.findings} == {"seen"}
    assert decide(result, [seen]) == result and decide(result) == decide(measured(layout))


@pytest.mark.parametrize("review", [look(window(growth=(1.05, 0.95))), decision("PASS")])
def test_a_cleared_doubt_leaves_no_finding_and_no_advice(review):
    result = decide(measured("REVIEW"), [review])
    assert (result.overall, result.findings, result.prompt_hint) == ("PASS", (), "")
    assert result.measured_findings == (DOUBT,)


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
    results = [
        decide(measured(**asked), [look(changes=(change,))])
        for asked in ({}, LISTING, {"keep": ("furniture",)})
    ]
    assert [result.overall for result in results] == [as_redesign, as_listing, with_furniture]
    assert not any(map(wants_a_look, results))


def test_an_artifact_is_always_reported():
    seen = look(changes=(AspectChange("artifact", "a seam on the wall"),))
    for reviews in ([seen], [seen, decision("PASS")], [seen, decision("FAIL")]):
        assert "a seam on the wall" in decide(measured(), reviews).findings[0].text


@pytest.mark.parametrize(
    ("review", "now", "overall", "why"),
    [
        (look(ignored_boxes=(BOX,)), {}, "REVIEW", "ignored then"),
        (look(ignored_masks=("m",)), {}, "REVIEW", "ignored then"),
        (look(ignored_boxes=(BOX,)), {"ignore": ((0, 0, 0.5, 1),)}, "PASS", None),
        (decision("PASS", ignored_boxes=(BOX,)), {}, "REVIEW", "ignored then"),
        (decision("PASS"), LISTING, "REVIEW", "floor, walls"),
        (decision("PASS"), {"threshold_given": True}, "FAIL", "SSIM must now reach 0.7"),
        (decision("PASS", keep=LISTING["keep"]), {"keep": ("view",)}, "PASS", None),
        (decision("FAIL"), {"ignore": (BOX,)}, "FAIL", None),
        (decision("FAIL", ignored_boxes=(BOX,)), LISTING, "FAIL", None),
        (look(window("only in reference"), shell="different"), {"ignore": (BOX,)}, "PASS", None),
    ],
)
def test_a_pass_covers_only_what_was_asked_and_a_users_fail_stays(review, now, overall, why):
    result = decide(measured("REVIEW", **now), [review])
    assert result.overall == overall
    assert [why in warning for warning in result.warnings] == [True] * bool(why)
    assert decide(replace(result, **now), [review]).warnings == result.warnings


def test_a_rejection_is_taken_back_only_as_far_as_the_later_pass_reaches():
    assert decide(measured(), [decision("FAIL"), decision("PASS", ignored_boxes=(BOX,))]).overall == "FAIL"
    assert decide(measured(**LISTING), [decision("FAIL"), decision("PASS")]).overall == "REVIEW"
    assert decide(measured(), [decision("FAIL"), look()]).overall == "FAIL"


def test_an_ignored_box_excuses_a_thing_but_not_the_rest_of_the_floor():
    most = {"ignore": ((0, 0, 0.7, 1),), **LISTING}
    carpet = AspectChange("floor", "oak, then carpet", (0, 0.7, 1, 1))
    assert decide(measured(**most), [look(changes=(carpet,))]).overall == "FAIL"
    assert decide(measured(**most), [look(shell="unsure")]).overall == "REVIEW"
    loosely = {"ignore": ((0.13, 0.2, 0.4, 0.6),)}
    assert (
        decide(measured(**loosely), [look(window("only in reference"), shell="different")]).overall == "PASS"
    )


def test_a_look_overrules_a_threshold_that_was_asked_with_it_and_says_so():
    result = decide(measured(threshold_given=True), [look(threshold_given=True)])
    assert (result.overall, "below the threshold of 0.7" in result.recommendation) == ("PASS", True)
    assert decide(measured(threshold_given=True), [look()]).overall == "FAIL"


@pytest.mark.parametrize(("shell", "overall"), [("different", "FAIL"), ("unsure", "REVIEW")])
def test_what_a_later_look_saw_stays_when_less_is_ignored(shell, overall):
    later = look(window("only in reference"), shell=shell, ignored_boxes=((0.8, 0, 1, 1),))
    result = decide(measured(), [look(), later])
    assert (result.overall, wants_a_look(result)) == (overall, overall == "REVIEW")


def test_a_fault_with_a_place_is_told_before_one_about_the_whole_room():
    seen = look(Element("room", "wall", "replaced"), window("only in reference"), shell="different")
    texts = [finding.text for finding in decide(measured(), [seen]).findings]
    assert texts == ["The window on the left wall is gone.", "This is not the room in the photo."]
