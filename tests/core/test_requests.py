"""A requested change, held against made-up looks."""

from dataclasses import replace
from itertools import permutations

import pytest

from tests.core.made_up import (
    BOX,
    DOOR,
    decision,
    element,
    look,
    lost_window,
    measurement,
    second_look,
    window,
)
from validate_layout import Finding, InputError
from validate_layout.model.look import AspectChange
from validate_layout.model.question import question_of
from validate_layout.model.request import CHANGES, requests_of
from validate_layout.verdict.decide import decide

NAME = "window on the left wall"
BACK = element("window on the back wall", "window", (0.52, 0.2, 0.65, 0.5))
SKYLIGHT = element("skylight", "skylight", (0.3, 0.02, 0.45, 0.12), "only in render")
OTHER_SKYLIGHT = element("roof window on the right", "window", (0.7, 0.02, 0.85, 0.12), "only in render")


def redrawn(to, seems=None):
    """The left window, at another box in the render."""
    growth = tuple((to[axis + 2] - to[axis]) / (BOX[axis + 2] - BOX[axis]) for axis in (0, 1))
    shift = tuple((to[axis + 2] + to[axis] - BOX[axis + 2] - BOX[axis]) / 2 for axis in (0, 1))
    return window(to=to, growth=growth, shift=shift, seems=seems)


def changed(*elements, **fields):
    return look(*elements, shell="different", **fields)


WIDER = redrawn((0.1, 0.2, 0.38, 0.6), "larger")
SEEN = {
    "wider": WIDER,
    "taller": redrawn((0.1, 0.2, 0.3, 0.75), "larger"),
    "narrower": redrawn((0.1, 0.2, 0.23, 0.6), "smaller"),
    "shorter": redrawn((0.1, 0.2, 0.3, 0.45), "smaller"),
    "moved": redrawn((0.2, 0.2, 0.4, 0.6), "moved"),
    "removed": window("only in reference"),
    "replaced": window("replaced"),
}
ALSO = {"wider": "larger", "taller": "larger", "narrower": "smaller", "shorter": "smaller"}


def judged(expect, *looks, measured="PASS", decisions=(), room=(), **options):
    seen = measurement(measured) if isinstance(measured, str) else measured
    return decide(seen, looks, decisions, question_of(expect=expect, **options), room=room)


def texts(result):
    return [finding.text for finding in result.findings]


@pytest.mark.parametrize("asked", CHANGES)
@pytest.mark.parametrize("done", [*SEEN, "same"])
def test_only_the_change_that_was_asked_for_passes(asked, done):
    looks = [changed(SEEN[done]) if done in SEEN else look(window())]
    first = judged(f"{NAME}: {asked}", *looks)
    result = judged(f"{NAME}: {asked}", *looks, *[second_look(first, done)] if first.disputed else [])
    is_right = asked in (done, ALSO.get(done))
    assert (first.overall == "PASS", result.overall) == (is_right, "PASS" if is_right else "FAIL")
    assert [f.kind for f in result.findings if f.request] == [
        "as_requested" if is_right else "request_missed"
    ]


@pytest.mark.parametrize(
    ("change", "seen", "text"),
    [
        ("larger", lost_window(), f"The {NAME} was to be larger, and is gone."),
        ("larger", look(window()), f"The {NAME} was to be larger, and is as in the photo."),
        ("removed", look(window()), f"The {NAME} was to be removed, and is still there."),
        ("larger", changed(SEEN["narrower"]), f"The {NAME} was to be larger, and is smaller."),
        ("larger", changed(WIDER), f"The {NAME} is larger, as asked."),
    ],
)
def test_the_finding_says_what_was_asked_and_what_was_seen(change, seen, text):
    assert texts(judged(f"left window: {change}", seen)) == [text]


def test_everything_else_must_still_be_kept_and_the_hint_asks_for_the_change_again():
    result = judged("left window: larger", changed(WIDER, SKYLIGHT))
    assert (result.overall, [f.kind for f in result.findings]) == (
        "FAIL",
        ["structure_added", "as_requested"],
    )
    assert result.prompt_hint == (
        "Make the left window clearly larger than in the photo. "
        "Apart from that, do not add the skylight; keep that place as it is in the photo."
    )
    missed = judged("left window: larger", lost_window())
    assert missed.prompt_hint == "Make the left window clearly larger than in the photo."


def test_a_granted_change_silences_no_alarm_elsewhere():
    elsewhere = Finding("structure_lost", (0.55, 0.1, 0.68, 0.5), 0.99, change="removed")
    here = Finding("structure_moved", BOX, 0.99, change="resized")
    result = judged("window: wider", changed(WIDER), measured=measurement(findings=(here, elsewhere)))
    assert (result.overall, [place.box for place in result.disputed]) == ("REVIEW", [elsewhere.box])
    assert judged("window: wider", changed(WIDER, support=0.5)).overall == "REVIEW"


@pytest.mark.parametrize(
    ("ruling", "overall"), [("wider", "PASS"), ("taller", "PASS"), ("same", "FAIL"), ("unsure", "REVIEW")]
)
@pytest.mark.parametrize("right", [0.325, 0.38])
def test_boxes_alone_neither_grant_a_request_nor_fail_it(right, ruling, overall):
    kept = look(redrawn((0.1, 0.2, right, 0.6)))
    first = judged("window: larger", kept)
    assert (first.overall, first.waiting_for, first.disputed[0].name) == ("REVIEW", "second look", NAME)
    result = judged("window: larger", kept, second_look(first, ruling))
    assert (result.overall, result.waiting_for) == (overall, None)


def test_a_second_look_from_before_the_request_serves_it():
    kept = look(window())
    again = second_look(judged((), kept, measured="FAIL"), "wider")
    assert judged((), kept, again, measured="FAIL").overall == "FAIL"
    assert judged("window: larger", kept, again, measured="FAIL").overall == "PASS"


def test_a_second_change_of_the_same_element_must_be_asked_for_too():
    both = changed(redrawn((0.2, 0.2, 0.48, 0.6), "larger"))
    assert judged("window: wider", both).overall == "REVIEW"
    assert judged(["window: wider", "window: moved"], both).overall == "PASS"
    assert judged(["window: wider", "window: taller"], changed(WIDER)).overall == "REVIEW"


@pytest.mark.parametrize("state", ["hidden in render", "out of view"])
def test_what_is_out_of_sight_is_not_granted(state):
    assert judged("window: removed", look(window(state))).overall == "REVIEW"


def test_what_a_look_lists_as_gone_and_new_may_have_moved():
    elsewhere = element("window on the right wall", "window", (0.86, 0.2, 0.98, 0.6), "only in render")
    seen = changed(window("only in reference"), elsewhere)
    assert [judged(f"left window: {c}", seen).overall for c in ("moved", "removed")] == ["PASS", "FAIL"]


@pytest.mark.parametrize(
    ("expect", "new", "overall", "text"),
    [
        ("skylight: added", [SKYLIGHT], "PASS", "The skylight is new, as asked."),
        ("skylight: added", [OTHER_SKYLIGHT], "PASS", "The roof window on the right is new, as asked."),
        ("skylight: added", [], "FAIL", "The skylight was to be added, and is not there."),
        ("skylight on the right: added", [SKYLIGHT], "FAIL", "was to be added, and is not there."),
        ("skylight: added", [SKYLIGHT, OTHER_SKYLIGHT], "FAIL", "on the right and the skylight are new."),
        ("skylights: added", [SKYLIGHT, OTHER_SKYLIGHT], "PASS", "is new, as asked."),
        ("sofa: added", [], "REVIEW", "names no fixed part"),
    ],
)
def test_something_new(expect, new, overall, text):
    result = judged(expect, look(window(), *new, shell="different" if new else "same"))
    assert result.overall == overall and text in texts(result)[0]


def test_what_only_measuring_and_a_second_look_saw_appear_is_left_to_the_user():
    kept = look(window())
    first = judged("skylight: added", kept, measured="FAIL")
    results = [
        judged("skylight: added", kept, second_look(first, r), measured="FAIL") for r in ("added", "same")
    ]
    assert [first.overall, *(result.overall for result in results)] == ["REVIEW", "REVIEW", "FAIL"]


def test_words_that_fit_two_elements_or_none_never_pass_and_list_the_names():
    for seen, room in ((changed(WIDER, BACK), ()), (changed(WIDER), [window(), BACK])):
        result = judged("window: larger", seen, room=room)
        assert (result.overall, result.waiting_for) == ("REVIEW", None)
        assert f"could be the window on the back wall or the {NAME}" in texts(result)[0]
    nothing = judged("fireplace: removed", look(window()))
    assert nothing.overall == "REVIEW" and f"corner; door; {NAME}" in texts(nothing)[0]


def test_an_element_of_the_room_that_a_look_left_out_gets_a_second_look():
    result = judged("back window: removed", look(window()), room=[window(), BACK])
    assert (result.overall, [place.name for place in result.disputed]) == ("REVIEW", [BACK.name])


def test_two_looks_that_disagree_grant_nothing_in_any_order():
    looks = [changed(WIDER, SKYLIGHT), look(window())]
    results = [judged(["window: wider", "skylight: added"], *order) for order in permutations(looks)]
    assert results[0] == results[1] and (results[0].overall, len(results[0].disputed)) == ("REVIEW", 2)


@pytest.mark.parametrize(
    ("expect", "measured", "room", "options", "overall"),
    [
        ("window: removed", "FAIL", (), {}, "REVIEW"),
        ("window: removed", "FAIL", (window(), DOOR), {}, "REVIEW"),
        ("door: removed", "FAIL", (window(), DOOR), {}, "FAIL"),
        ("window: removed", "PASS", (), {"gate": "layout"}, "REVIEW"),
        ("window: removed", "PASS", (), {"gate": "ssim", "threshold": 0.1}, "REVIEW"),
        ("window: removed", measurement(findings=(Finding("blank"),)), (), {}, "FAIL"),
    ],
)
def test_without_a_look_a_plain_fault_may_be_the_very_change(expect, measured, room, options, overall):
    assert judged(expect, measured=measured, room=room, **options).overall == overall


def test_a_users_pass_holds_only_under_the_request_that_it_answered():
    accepted = [decision("PASS", expect=("the window: removed",))]
    results = [judged(e, decisions=accepted) for e in ("Window: removed", "window: larger", ())]
    assert [result.overall for result in results] == ["PASS", "REVIEW", "REVIEW"]
    assert "must now be larger" in results[1].reopened and "no longer is" in results[2].reopened
    assert judged("window: larger", look(window()), decisions=[decision("PASS")]).overall == "FAIL"
    assert judged("window: removed", lost_window(), decisions=[decision("FAIL")]).overall == "FAIL"


def test_a_listing_may_change_its_finishes_only_where_the_element_was():
    def overall(box):
        seen = changed(window("only in reference"), changes=(AspectChange("walls", "new paint", box),))
        return judged("window: removed", seen, profile="listing").overall

    assert (overall(BOX), overall((0, 0.1, 0.5, 0.7))) == ("PASS", "FAIL")


def test_a_request_is_checked_even_in_an_ignored_region():
    question = replace(question_of(expect="window: larger"), ignore_names=("window",))
    assert decide(measurement(), [lost_window()], [], question).overall == "FAIL"


@pytest.mark.parametrize(
    "expect",
    [
        "window",
        ": larger",
        "window: bigger",
        "door: wider, window: wider",
        ["door: wider", "door: smaller"],
        3,
        [3],
    ],
)
def test_a_request_that_means_nothing_is_refused(expect):
    with pytest.raises(InputError):
        requests_of(expect)


@pytest.mark.parametrize("other", ["back window: moved", "right window: added"])
def test_one_new_window_does_not_grant_two_requests(other):
    new = element("window on the right wall", "window", (0.87, 0.2, 0.98, 0.6), "only in render")
    back = element(BACK.name, "window", BACK.box, "only in reference" if "moved" in other else "both")
    seen = changed(window("only in reference"), back, new)
    assert judged(["left window: moved", other], seen).overall == "FAIL"
