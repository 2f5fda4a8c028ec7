"""An answer must show that it saw the pictures, and a dispute gets a second look through the same door."""

import io
import json
import re
from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from tests.core.made_up import measurement
from tests.paths import SAMPLES
from tests.review import studio
from tests.review.studio import LEFT_WINDOW, THE_REST, WINDOW, answer_to, in_both, sides
from validate_layout import Finding, InputError, check
from validate_layout.case import Case
from validate_layout.common.answers import parse_answer
from validate_layout.common.sources import source_of
from validate_layout.look.packet import key_for
from validate_layout.look.read import read
from validate_layout.model.measurement import IDENTITY, Framing
from validate_layout.model.question import Question
from validate_layout.store.store import Store

PROMPT = resources.files("validate_layout.look").joinpath("prompt.md").read_text("utf-8")
EXAMPLE = {**parse_answer(PROMPT[PROMPT.index("```json") :]), "shell": "same"}
GUESSED = in_both("door", "door", sides(44, 3, 56, 12))
WHOLE = sides(0, 0, 100, 100)


@cache
def picture(name, light=1.0):
    return (np.asarray(Image.open(SAMPLES / f"{name}.jpg").resize((600, 400))) * light).astype(np.uint8)


@cache
def measured(render, light):
    case = Case(
        source_of(picture("room", light), ""), source_of(picture(render, light), ""), Question(), Store()
    )
    return case.photo, case.render, case.measurement


def new_case(render="window_gone", light=1.0):
    *pictures, known = measured(render, light)
    case = Case(*pictures, Question(), Store())
    case.keep(known)
    return case


def record(case, **answer):
    key = case.next_key()
    case.record(key, answer_to(f'"packet": "{key.id}"', **answer), blind=True)
    return case.result()


def with_window(**changes):
    return {"elements": [{**LEFT_WINDOW, **changes}, *THE_REST]}


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ({"elements": [], "reason": "I cannot see any images."}, "lists no element"),
        ({"elements": [], "shell": "different"}, "lists no element"),
        ({"elements": [], "shell": "unsure"}, "lists no element"),
        ({"elements": EXAMPLE["elements"]}, "repeats the example"),
        ({"elements": [in_both("window", "string", WINDOW)]}, "no name of a thing"),
        ({"elements": [in_both("window", "window", WHOLE)]}, "the whole picture as its box"),
        ({"elements": [in_both("wall", "room", WHOLE)]}, "the whole picture as its box"),
        (with_window(B=sides(0, 0, 0, 0)), "empty box in B"),
        (with_window(A=sides(-1, -1, -1, -1)), "empty box in A"),
        (with_window(A=sides(0, 150, 220, 660)), "a scale of 0 to 1000"),
        (with_window(A=sides(0, 15, "nan", 66)), "no number"),
        ({"elements": [in_both("door", "door", sides(0.68, 0.3, 0.82, 0.72))]}, "fractions"),
        (with_window(B=None), "is `both`, but has no box in B"),
        (with_window(state="hidden in A", B=None), "is `hidden in A`, but has no box in B"),
        (with_window(state="only in A", A=None), "has no box in A"),
        (with_window(state="out of view", B=None), "both pictures show that spot"),
        (
            {"elements": [{**LEFT_WINDOW, "state": "hidden in B", "B": None}]},
            "nothing that both pictures show",
        ),
        ({"elements": [GUESSED]}, "do not lie on edges"),
        (
            {"elements": [{**GUESSED, "state": "only in A", "B": None}], "shell": "different"},
            "do not lie on edges",
        ),
        ({"packet": "0badf00d"}, "answers packet 0badf00d"),
    ],
)
def test_an_answer_that_saw_nothing_is_refused_in_plain_words(answer, fault):
    case = new_case()
    with pytest.raises(InputError, match=re.escape(fault)):
        record(case, **answer)
    assert (case.result().overall, case.result().looked) == ("FAIL", False)


@pytest.mark.parametrize("light", [1.0, 0.12])
def test_a_true_answer_is_believed_in_a_dark_room_too(light):
    assert record(new_case("restyled", light)).overall == "PASS"


def test_a_doorway_that_frames_the_whole_picture_is_no_reason_to_refuse():
    elements = [in_both("opening", "doorway in front", sides(1, 0, 100, 100)), LEFT_WINDOW, *THE_REST]
    assert record(new_case("restyled"), elements=elements).overall == "PASS"


def test_a_true_answer_about_a_bare_room_is_believed():
    bare = np.full((400, 600, 3), 200, np.uint8)
    bare[:300, 240:] = 188
    bare[300:] = 150
    corner = in_both("corner", "corner", sides(39, 0, 41, 75))
    result = check(bare, bare + 20, reviewer=lambda _, prompt, __: answer_to(prompt, elements=[corner]))
    assert result.looked and [element.name for element in result.elements] == ["corner"]


def test_looks_at_other_rooms_pass_nothing():
    lines = Path(__file__).with_name("recorded_looks.jsonl").read_text("utf-8").splitlines()
    lent = [answer for line in lines if (answer := json.loads(line)["answer"])["shell"] == "same"]
    verdicts = []
    for answer in lent:
        try:
            verdicts.append(record(new_case("restyled"), elements=answer["elements"]).overall)
        except InputError:
            verdicts.append("refused")
    assert len(lent) > 3 and "PASS" not in verdicts


def test_a_true_look_at_the_photo_alone_does_not_pass_another_room():
    other = np.ascontiguousarray(np.roll(picture("restyled"), (45, 70), (0, 1))[::-1])
    assert check(picture("room"), other, reviewer=lambda _, prompt, __: answer_to(prompt)).overall != "PASS"


def test_a_box_that_was_copied_onto_bare_wall_is_noticed():
    render = picture("room").copy()
    render[100:300, 395:505] = render[100:300, 390:391]  # the door
    result = check(picture("room"), render, reviewer=lambda _, prompt, __: answer_to(prompt))
    assert [element.name for element in result.elements if element.one_sided] == ["door on the back wall"]
    assert result.overall == "REVIEW"


@pytest.mark.parametrize("ending", ["", ",}", ', "changes": [{"aspect": "floor", "what": "oak"}, '])
@pytest.mark.parametrize("is_named", [True, False])
def test_a_draft_that_was_taken_back_does_not_count(ending, is_named):
    def reviewer(pictures, prompt, schema):
        draft = answer_to(prompt)
        final = {**({"packet": draft["packet"]} if is_named else {}), **studio.window_only_in("A")}
        return f"{json.dumps(draft)}\nNo, wait.\n{json.dumps(final)[:-1]}{ending}"

    result = check(picture("room"), picture("restyled"), reviewer=reviewer)
    assert (result.overall, result.looked) == ("REVIEW", False) and "not valid JSON" in result.warnings[0]


def test_a_refused_answer_is_asked_for_once_more_with_its_fault_named():
    prompts = []

    def reviewer(pictures, prompt, schema):
        prompts.append(prompt)
        return answer_to(prompt, **({"elements": []} if len(prompts) == 1 else {}))

    assert check(picture("room"), picture("restyled"), reviewer=reviewer).overall == "PASS"
    assert ["lists no element" in prompt for prompt in prompts] == [False, True]


def test_a_packet_hides_nothing_where_the_pictures_share_little():
    zoomed = measurement(
        framing=Framing("reframed", 1.5, 0.44), alignment=((1.5, 0, 0), (0, 1.5, 0), (0, 0, 1))
    )
    assert key_for(zoomed).is_aligned
    key = key_for(replace(zoomed, findings=(Finding("out_of_view"),)))
    assert not key.is_aligned and set(key.frames.values()) == {IDENTITY}


def test_a_replaced_element_goes_by_what_the_photo_has():
    case = new_case()
    keys = {(key := key_for(case.measurement, (), n)).label_of("reference"): key for n in range(20)}
    for label, names in (("A", ("left window", "panelling")), ("B", ("panelling", "left window"))):
        window = with_window(state="replaced", name=names[0], name_in_B=names[1])
        look = read(keys[label], answer_to(f'"packet": "{keys[label].id}"', **window), case.pictures())
        assert look.elements[0].name == "left window"


def test_a_fault_where_the_pixels_are_the_photos_is_disputed():
    result = record(new_case("room"), **studio.window_only_in("A"))
    assert (result.overall, result.findings[0].doubt) == ("REVIEW", "untouched")


@pytest.mark.parametrize(
    ("finding", "overall", "text"),
    [("only in reference", "FAIL", "is gone"), ("same", "PASS", None), ("unsure", "REVIEW", "In doubt")],
)
def test_the_second_look_is_blind_and_about_the_disputed_place(finding, overall, text):
    case = new_case()
    first = record(case)
    key = case.next_key(first.disputed)
    packet = case.packet(key)
    assert list(packet.pictures) == ["A", "B", "place-1"] and key.mark not in packet.prompt
    assert not re.search("photo|render|gone|measur|lined up", packet.prompt)
    with pytest.raises(InputError, match="mark is not the one on picture A"):
        case.record(key, {**studio.second_answer(key, finding), "mark": "ABCD"}, blind=True)
    with pytest.raises(InputError, match="one entry for each"):
        case.record(key, studio.second_answer(key), blind=True)

    case.record(key, studio.second_answer(key, finding), blind=True)
    result = case.result()
    assert (result.overall, result.waiting_for, len(result.elements)) == (overall, None, 4)
    assert [text in each.text for each in result.findings] == [True] * bool(text)


def test_a_reviewer_function_gets_the_second_look_and_one_that_cannot_give_it_passes_nothing():
    calls = []

    def reviewer(pictures, prompt, schema):
        sizes = [Image.open(io.BytesIO(each)).size for each in pictures]
        calls.append((sum(-(-w // 28) * -(-h // 28) for w, h in sizes), "places" in schema["properties"]))
        return answer_to(prompt)

    result = check(picture("room"), picture("window_gone"), reviewer=reviewer)
    assert (result.overall, result.waiting_for) == ("REVIEW", "second look")
    assert [is_second for _, is_second in calls] == [
        False,
        True,
        True,
    ] and "no second look" in result.warnings[0]
    assert max(tokens for tokens, _ in calls) <= 2400
