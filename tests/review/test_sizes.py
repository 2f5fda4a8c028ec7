"""The box arithmetic, on what a blind vision model answered about generated rooms."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path

import msgspec
import pytest

from evals.review import agreement, warps
from evals.rooms.cases import make_case
from evals.rooms.labelled import is_on
from tests.core.results import measured
from tests.paths import SAMPLES
from tests.review import studio
from validate_layout.common.pictures import read_photo
from validate_layout.look.interpret import interpret
from validate_layout.look.key import Key
from validate_layout.verdict.decide import decide

LINES = Path(__file__).with_name("recorded_looks.jsonl").read_text("utf-8").splitlines()
RECORDED = {f"{look['kind']}-{look['seed']}": look for look in map(json.loads, LINES)}
WARPED = [name for name in RECORDED if name.startswith(("window_", "door_"))]
KEPT = [name for name in RECORDED if name not in WARPED and "raised" not in name]
# Both pictures have an edge where its sill was, so edges alone can't tell this change from a sloppy box.
SILL_ON_A_HEADBOARD = "window_resized-702"
IDENTITY = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


@cache
def case(name):
    seed = RECORDED[name]["seed"]
    return make_case(seed, RECORDED[name]["kind"], (600, 400), spare=seed % 2 == 0)


def verdict(name, answer, **key):
    key = msgspec.convert({**RECORDED[name]["key"], "hashes": {}, **key}, Key)
    return decide(
        measured(), [interpret(answer, key, case(name).reference.pixels, case(name).render.pixels, "agent")]
    )


def called_kept(answer):
    elements = [
        {key: value for key, value in element.items() if key != "differs"} for element in answer["elements"]
    ]
    return {**answer, "elements": elements, "shell": "same"}


@pytest.mark.parametrize("name", RECORDED)
def test_each_recorded_answer_gives_the_right_verdict(name):
    result = verdict(name, RECORDED[name]["answer"])
    assert result.overall == ("PASS" if name in KEPT else "FAIL")
    assert name not in WARPED or is_on(result.findings[0].box, case(name).changes[0].box)


@pytest.mark.parametrize(
    "name", [name for name in WARPED if "resized" in name and name != SILL_ON_A_HEADBOARD]
)
def test_an_opening_of_another_size_fails_though_it_is_called_kept(name):
    result = verdict(name, called_kept(RECORDED[name]["answer"]))
    assert (result.overall, result.findings[0].element) == ("FAIL", name.split("_")[0])
    assert verdict(name, called_kept(RECORDED[name]["answer"]), alignment=None).overall == "PASS"


@pytest.mark.parametrize("name", KEPT)
@pytest.mark.parametrize(("sides", "share"), [(["left"], 0.25), (["right"], 0.3), (["left", "right"], -0.3)])
def test_a_sloppy_box_fails_nothing(name, sides, share):
    answer = deepcopy(RECORDED[name]["answer"])
    for box in (element["B"] for element in answer["elements"] if element["state"] == "both"):
        off = share * (box["right"] - box["left"])
        box |= {side: min(max(box[side] + off, 0), 100) for side in sides}
    assert verdict(name, answer).overall == "PASS"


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
    key = Key(id="k", roles={"A": "reference", "B": "render"}, hashes={}, alignment=IDENTITY)
    answer = studio.answer_to('"packet": "k"', elements=[window])
    result = decide(
        measured(), [interpret(answer, key, photo, warps.moved_sides(render, box, moves), "agent")]
    )
    assert [words in finding.text for finding in result.findings] == [True] * bool(words), result.findings


def test_the_agreement_tool_counts_answers_and_keeps_versions_apart(tmp_path, capsys):
    labels = {"restyled": "kept", "window_gone": "changed", "room": "unsure"}
    rows = [
        {
            "id": name,
            "reference": str(SAMPLES / "room.jpg"),
            "render": str(SAMPLES / f"{name}.jpg"),
            "shell": shell,
            "of": "one",
        }
        for name, shell in labels.items()
    ]
    pairs, work = tmp_path / "pairs.jsonl", tmp_path / "work"
    pairs.write_text("\n".join(map(json.dumps, rows)))
    agreement.make_packets(pairs, work, per_task=10)
    assert len(list((work / "tasks").iterdir())) == 2
    for prompt in work.glob("packets/*/prompt.md"):
        prompt.with_name("answer.json").write_text(json.dumps(studio.answer_to(prompt.read_text("utf-8"))))
    agreement.score(pairs, work)
    table = capsys.readouterr().out
    assert (
        "| right | 1 of 2, 50% (9% to 91%) |" in table
        and "window_gone: shell labelled changed, PASS" in table
    )
