import json
import math
import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from evals.posters.fixtures import KNOWN, PICTURES, layout, random_layout, write_known
from validate_layout.common.files import write_json
from validate_layout.common.png import write_png
from validate_layout.extras.posters.evaluate import Settings, evaluate
from validate_layout.extras.posters.formats import parse_ours


def score(record, folder=Path(), **settings):
    return evaluate(Settings(**settings), (parse_ours("a", "a", record, folder / "a.json"), "a"))


@pytest.mark.parametrize("name", KNOWN)
def test_known_answers(tmp_path, name):
    write_known(tmp_path)
    record, scores, kinds = KNOWN[name]
    result = score(record, tmp_path)
    assert {each: result[each] for each in scores} == pytest.approx(scores, abs=1e-6)
    assert [each["kind"] for each in result["findings"]] == kinds
    assert "S_Mean" not in result


@given(st.integers(0, 9999))
def test_alignment_is_as_defined_and_order_never_matters(seed):
    record = random_layout(random.Random(seed))
    spans = [
        ((e["left"] / 513, e["width"] / 513), (e["top"] / 750, e["height"] / 750)) for e in record["elements"]
    ]
    lines = [
        np.array([start + part * size for start, size in each for part in (0, 0.5, 1)]) for each in spans
    ]
    gaps = [min(abs(one - other).min() for other in lines if other is not one) for one in lines]
    result = score(record)
    assert result["Ali"] == pytest.approx(np.mean([-math.log10(1 - gap) for gap in gaps]), abs=1e-12)
    reverse = score(record | {"elements": record["elements"][::-1]})
    assert all(reverse[name] == pytest.approx(result[name]) for name in ("Ali", "Ove", "Und_l", "Und_s"))


WAYS = {"up": ("top", -1), "down": ("top", 1), "left": ("left", -1), "right": ("left", 1)}
LINES = {
    "left edge": ("left", "width", 0),
    "centre": ("left", "width", 0.5),
    "right edge": ("left", "width", 1),
    "top edge": ("top", "height", 0),
    "middle": ("top", "height", 0.5),
    "bottom edge": ("top", "height", 1),
}


@given(st.integers(0, 9999))
def test_each_piece_of_advice_does_what_it_says_on_and_off_the_canvas(seed):
    chance = random.Random(seed)
    boxes = [
        (
            chance.choice(["text", "logo", "underlay"]),
            *(chance.uniform(*span) for span in [(-90, 300)] * 2 + [(20, 320)] * 2),
        )
        for _ in range(chance.randint(2, 5))
    ]
    for finding in score(layout(*boxes))["findings"]:
        record, text, numbers = layout(*boxes), finding["text"], finding["elements"]
        first, last = (record["elements"][number - 1] for number in (numbers[0], numbers[-1]))
        if move := re.search(r"(up|down|left|right) ([\d.]+) px", text):
            side, sign = WAYS[move[1]]
            (last if finding["kind"] == "overlap" else first)[side] += sign * float(move[2])
        elif finding["kind"] == "sticks_out":
            for by, side in re.findall(r"([\d.]+) px at the (\w+)", text):
                last["width" if side in ("left", "right") else "height"] += float(by)
                if side in ("left", "top"):
                    last[side] -= float(by)
        else:
            continue
        if line := re.search(r"align its (.+) with", text):
            start, size, part = LINES[line[1]]
            here, there = (each[start] + part * each[size] for each in (first, last))
            assert here == pytest.approx(there, abs=0.011) and 0 <= there <= record[size]
        named = 1 if line else 2
        after = [(each["kind"], each["elements"][:named]) for each in score(record)["findings"]]
        assert (finding["kind"], numbers[:named]) not in after


def test_the_padded_protocol_leaks_only_under_ten_elements():
    record = layout(("text", 12, 10, 100, 20), ("text", 60, 200, 100, 20))
    expected = -(math.log10(1 - 10 / 350) + math.log10(1 - 48 / 240)) / 2
    assert score(record, protocol="ralf-padded")["Ali"] == pytest.approx(expected)
    ten = layout(*[("text", 1 + 20 * i, 1 + 30 * i, 20, 20) for i in range(10)])
    assert score(ten, protocol="ralf-padded")["Ali"] == score(ten)["Ali"]


def test_a_flat_ground_has_no_read_and_a_busy_one_wants_an_underlay(tmp_path):
    record = layout(("text", 20, 20, 100, 40), background="a.png")
    write_png(tmp_path / "a.png", np.full((70, 48), 90, np.uint8))
    assert (score(record, tmp_path)["Read"], score(record, tmp_path)["Occ"]) == (None, 0)
    write_png(tmp_path / "a.png", np.random.default_rng(0).integers(0, 256, (350, 240), np.uint8))
    assert [each["kind"] for each in score(record, tmp_path)["findings"]] == ["busy_ground"]
    record["elements"].append(record["elements"][0] | {"category": "underlay"})
    assert (score(record, tmp_path)["Read"], score(record, tmp_path)["findings"]) == (0, [])


def test_classical_saliency_finds_a_product_and_says_that_it_is_not_comparable(command):
    picture = np.linspace((200, 220, 250), (250, 200, 170), 750)[:, None].repeat(513, axis=1).astype(np.uint8)
    picture[300:600, 150:350] = (30, 110, 60)
    write_png(Path("a.png"), picture)
    write_json(Path("a.json"), [layout(("text", 90, top, 60, 30), background="a.png") for top in (30, 200)])
    done = command("eval_posters", "a.json", "--json")
    assert [round(line["Occ"], 1) for line in done.results] == [0, 1]
    assert done.results[0]["saliency"] == "classical" and done.err.count("not comparable") == 1


def test_two_maps_merge_by_their_maximum(tmp_path):
    write_known(tmp_path)
    write_png(tmp_path / "dim.png", np.full((35, 24), 51, np.uint8))
    record = layout(("text", 100, 250, 40, 20), saliency=[PICTURES["saliency"], "dim.png"])
    assert (score(record, tmp_path)["Occ"], score(record, tmp_path)["Read"]) == (pytest.approx(0.6), None)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_set_averages_defined_values_and_pools_val(command, jobs):
    records = [KNOWN[name][0] for name in ("half_overlapping", "text_sticks_out", "a_tenth_apart")]
    records += [{"width": 9}, layout(("text", 0, 0, 1, 1), inference_time=2.5)]
    write_json(Path("set.json"), records)
    done = command("eval_posters", "set.json", "--json", "--out", "out", "--no-images", "--jobs", jobs)
    summary = json.loads(Path("out/summary.json").read_text())
    assert [line["id"] for line in done.results] == [f"set-{number}" for number in range(1, 6)]
    expected = {
        "scored": 4,
        "skipped": 1,
        "Ove": 1 / 6,
        "Und_l": 0.75,
        "Val": 6 / 7,
        "Read": None,
        "S_Mean": None,
    }
    assert {name: summary[name] for name in expected} == pytest.approx(expected)
    assert (summary["inference_time"], summary["protocol"], done.status) == (2.5, "ralf", 2)


def test_the_picture_marks_the_overlap_and_ids_stay_inside_the_folder(command):
    record = KNOWN["half_overlapping"][0]
    write_json(Path("set.json"), [record | {"id": id} for id in ("../x", "../x", "=1+1")])
    lines = command("eval_posters", "set.json", "--json", "--out", "out").results
    assert {Path(line["picture"]).parent.name for line in lines} == {"out"}
    assert len({line["picture"] for line in lines}) == 3
    red, _, blue = Image.open(lines[0]["picture"]).getpixel((round(90 * 900 / 350), 40))
    assert red > blue + 100
    assert "'=1+1" in Path("out/scores.csv").read_text(encoding="utf-8")
