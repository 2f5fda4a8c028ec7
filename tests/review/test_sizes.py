"""The box arithmetic, on what a blind vision model answered about generated rooms."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest

from evals.review import warps
from evals.rooms.cases import make_case
from evals.rooms.labelled import is_on
from tests.core.made_up import measurement
from tests.paths import SAMPLES
from tests.review import studio
from validate_layout.common.pictures import read_photo
from validate_layout.look.read import read
from validate_layout.model.frames import frame_of
from validate_layout.model.measurement import IDENTITY
from validate_layout.model.packet_key import Key
from validate_layout.model.question import Question
from validate_layout.verdict.decide import decide

LINES = Path(__file__).with_name("recorded_looks.jsonl").read_text("utf-8").splitlines()
RECORDED = {f"{look['kind']}-{look['seed']}": look for look in map(json.loads, LINES)}
WARPED = [name for name in RECORDED if name.startswith(("window_", "door_"))]
KEPT = [name for name in RECORDED if name not in WARPED and "raised" not in name]
# Its windows slope so steeply that true boxes lie off their edges, which costs a second look.
STEEP_WINDOWS = "cropped-700"


@cache
def case(name):
    seed = RECORDED[name]["seed"]
    return make_case(seed, RECORDED[name]["kind"], (600, 400), spare=seed % 2 == 0)


def judged(answer, photo, render, id="k", roles=None, view=(0, 0, 1, 1), alignment=IDENTITY):
    frames = {"reference": frame_of(view), "render": frame_of(view, alignment or IDENTITY)}
    roles = roles or {"A": "reference", "B": "render"}
    key = Key(id=id, roles=roles, hashes=("", ""), frames=frames, is_aligned=bool(alignment))
    look = read(key, answer, {"reference": photo, "render": render})
    return decide(measurement(alignment=alignment or IDENTITY), [look], [], Question())


def verdict(name, answer):
    return judged(answer, case(name).reference.pixels, case(name).render.pixels, **RECORDED[name]["key"])


def called_kept(answer):
    elements = [
        {key: value for key, value in element.items() if key != "differs"} for element in answer["elements"]
    ]
    return {**answer, "elements": elements, "shell": "same"}


@pytest.mark.parametrize("name", RECORDED)
def test_each_recorded_answer_gives_the_right_verdict(name):
    result = verdict(name, RECORDED[name]["answer"])
    assert result.overall == ("REVIEW" if name == STEEP_WINDOWS else "PASS" if name in KEPT else "FAIL")
    assert name not in WARPED or is_on(result.findings[0].box, case(name).changes[0].box)


@pytest.mark.parametrize("name", [name for name in WARPED if "resized" in name])
def test_an_opening_of_another_size_that_is_called_kept_gets_a_second_look(name):
    result = verdict(name, called_kept(RECORDED[name]["answer"]))
    assert result.overall == "REVIEW" and name.split("_")[0] in [place.kind for place in result.disputed]


@pytest.mark.parametrize("name", KEPT)
@pytest.mark.parametrize(("sides", "share"), [(["left"], 0.25), (["right"], 0.3), (["left", "right"], -0.3)])
def test_a_sloppy_box_fails_nothing(name, sides, share):
    answer = deepcopy(RECORDED[name]["answer"])
    for box in (element["B"] for element in answer["elements"] if element["state"] == "both"):
        off = share * (box["right"] - box["left"])
        box |= {side: min(max(box[side] + off, 0), 100) for side in sides}
    assert verdict(name, answer).overall != "FAIL"


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("narrower", "about 25% narrower"),
        ("wider", "about 30% wider"),
        ("slid", "moved right by about 8%"),
        ("control", None),
    ],
)
def test_a_warp_is_measured_from_the_edges_and_not_from_the_box(kind, words):
    photo, render = (read_photo(SAMPLES / f"{name}.jpg").pixels for name in ("room", "restyled"))
    box = left, top, right, bottom = 0.35, 0.27, 0.61, 0.54
    moves = [share * (right - left) for share in warps.WARPS[kind]]
    sides = {"left": 100 * left, "top": 100 * top, "right": 100 * right, "bottom": 100 * bottom}
    rough = {**sides, "left": 100 * (left + moves[0]) - 1, "right": 100 * (right + moves[1]) + 1}
    window = {"kind": "window", "name": "back window", "state": "both", "A": sides, "B": rough}
    said = {"differs": {"narrower": "larger in A", "wider": "larger in B", "slid": "moved"}.get(kind)}
    rough = rough if words else {**rough, "left": rough["left"] + 1, "right": rough["right"] - 1}
    elements = [{**window, "B": rough, **said}, *studio.THE_REST[1:]]
    answer = studio.answer_to('"packet": "k"', elements=elements, shell="different" if words else "same")
    result = judged(answer, photo, warps.moved_sides(render, box, moves))
    assert [words in finding.text for finding in result.findings] == [True] * bool(words), result.findings
