import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from evals.posters.fixtures import layout, write_known
from validate_layout.common.png import write_png
from validate_layout.extras.posters.read import read_layouts

BOXES = [("underlay", 10, 20, 210, 120), ("text", 30, 40, 130, 80)]
PKU = """poster_path,total_elem,cls_elem,box_elem
train/12.png,3,3,"[210, 120, 10, 20]"
train/7.png,1,2,"[0, 0, 600, 90]"
train/12.png,3,0,"[0, 0, 0, 0]"
train/12.png,3,1,"[30, 40, 130, 80]"
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, content):
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return list(read_layouts(Path(name)))

    return run


def boxes(found):
    return [(each.category, *each.box) for each in found.elements]


@pytest.mark.parametrize("text", [PKU, PKU.replace('"', ""), "\ufeff" + PKU.replace("\n", "\r\n")])
def test_pku(read, text):
    first, second = read("train.csv", text)
    assert (first.id, first.width, first.height, boxes(first)) == ("12", 513, 750, BOXES)
    assert boxes(second) == [("logo", 0, 0, 600, 90)]


def test_pku_pictures_are_found_where_the_data_set_keeps_them(command):
    Path("train.csv").write_text(PKU)
    for name, grey in (
        ("inpainted_poster/12_mask", 9),
        ("saliencymaps_basnet/12_mask", 51),
        ("saliencymaps_pfpn/12_mask_pred", 102),
    ):
        write_png(Path(f"train/{name}.png"), np.full((75, 51), grey, np.uint8))
    first, second = command("eval_posters", "train.csv", "--json").results
    assert (first["Occ"], first["saliency"]) == (pytest.approx(0.4), "given")
    assert (
        second["error"]
        == f"train.csv, poster train/7.png: {Path('train/inpainted_poster/7_mask.png')}: no such file"
    )
    first, second = command(
        "eval_posters", "train.csv", "--json", "--saliency", "train/saliencymaps_basnet"
    ).results
    assert first["Occ"] == pytest.approx(0.2) and "has no picture named 7" in second["error"]


def test_a_bad_pku_row_skips_only_its_poster(read):
    good, bad = read("a.csv", PKU.replace("600, 90", "__import__"))
    assert boxes(good) == BOXES and bad.message.startswith("a.csv, poster train/7.png: line 3: box_elem: ")
    assert "holds no layouts" in read("test.csv", "poster_path\n1.png\n")[0].message


@pytest.mark.parametrize("nested", [True, False])
def test_cgl(read, nested):
    rows = [(3, [10, 20, 200, 100]), (2, [30, 40, 100, 40]), (5, [30, 40, 9, 9]), (1, [0, 0, 50, 50])]
    own = [{"image_id": 4, "category_id": kind, "bbox": box} for kind, box in rows]
    other = [{"image_id": 5, "category_id": 2, "bbox": [1, 2]}, {"image_id": 6}]
    images = [{"id": id, "file_name": f"p{id}.jpg", "width": 513, "height": 750} for id in (4, 5)]
    stray, good, bad = read(
        "cgl.json", {"images": images, "annotations": [own, other] if nested else own + other}
    )
    assert (good.id, boxes(good)) == ("p4", [*BOXES, ("logo", 0, 0, 50, 50)])
    assert (
        "annotations[1][0]" if nested else "annotations[4]"
    ) in bad.message and "image_id" in stray.message


@pytest.mark.parametrize(
    ("types", "scale"),
    [
        ([3, 0, 0, 1, 0], 1),
        (["ColoredBackground", "SvgElement", "SvgElement", "TextElement", "SvgElement"], 1),
        (["coloredBackground", "svgElement", "svgElement", "textElement", "svgElement"], 512),
    ],
)
def test_crello_keeps_texts_and_the_shapes_behind_them(read, types, scale):
    sides = np.array(
        [(0, 0, 512, 512), (0, 0, 500, 500), (10, 20, 200, 100), (30, 40, 100, 40), (30, 40, 100, 40)]
    )
    columns = dict(zip(("left", "top", "width", "height"), (sides.T / scale).tolist(), strict=True))
    record = {"id": "5e1", "canvas_width": 512, "canvas_height": 512, "type": types, **columns}
    (found,) = read("crello.jsonl", record)
    assert (found.id, boxes(found), [each.number for each in found.elements]) == ("5e1", BOXES, [3, 4])
    if scale > 1:
        assert "decode them" in read("old.json", record | {"type": [0] * 5})[0].message


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("{", "not valid JSON"),
        ("[" * 100_000, "not usable JSON"),
        ("3", "must be an object"),
        (layout(("title", 0, 0, 9, 9)), "elements[0]: category must be"),
        (layout(("text", 0, 0, 9, 9), ("text", "x", 0, 9, 9)), "elements[1].left: expected float"),
        (layout(("text", 0, float("nan"), 9, 9)), "elements[0].top: expected float"),
        (layout(("text", 0, 0, -9, 9)), "elements[0].width: expected float >= 0"),
        (layout(("text", 0, 0, 9, None)), "elements[0].height: expected float"),
        (layout(width=0), "width: expected float >= 1"),
        (layout(background=[1]), "background: expected str"),
        (layout(inference_time="fast"), "inference_time"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_line_is_named_and_the_rest_go_on(read, record, cause):
    good = json.dumps(layout(("Text ", " 5.", 0, 9, 9)))
    bad = record if isinstance(record, str) else json.dumps(record)
    first, second, third = read("set.jsonl", f"{good}\n\n{bad}\n{good}")
    assert second.message.startswith("set.jsonl, line 3: ") and cause in second.message
    assert boxes(first) == boxes(third) == [("text", 5, 0, 14, 9)]


def test_a_folder_is_read_without_our_own_output(command):
    write_known(Path("set"))
    Path("set/tidy.json").rename("set/final-result.json")
    runs = [
        command("eval_posters", "set", "gone.json", "--json", "--out", "set", "--no-images") for _ in range(2)
    ]
    assert runs[0].results == runs[1].results and "final-result" in [line["id"] for line in runs[1].results]
    assert [line["error"] for line in runs[1].results if "error" in line] == ["gone.json: no such file"]


@pytest.mark.parametrize("name", ["summary.json", "scores.csv", "a-result.json", "a-marked.png"])
def test_no_output_replaces_an_input_or_a_users_file(command, name):
    write_png(Path("a-marked.png"), np.zeros((9, 9), np.uint8))
    Path("a.json").write_text(json.dumps(layout(background=name if name.endswith(".png") else None)))
    if not name.endswith(".png"):
        Path(name).write_text(json.dumps(layout()))
    before = Path(name).read_bytes()
    run = command("eval_posters", "a.json", *[name] * name.startswith("a-r"), "--out", ".")
    assert run.status == 2 and "would replace" in run.err and Path(name).read_bytes() == before


def test_an_animated_background_is_named(command):
    frames = [Image.new("L", (24, 35), grey) for grey in (0, 200)]
    frames[0].save("a.gif", save_all=True, append_images=frames[1:])
    Path("a.json").write_text(json.dumps(layout(background="a.gif")))
    assert "a.gif: only frame 1 of 2" in command("eval_posters", "a.json").err
