import csv
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from validate_layout import InputError, validate_layout
from validate_layout.measure import reference
from validate_layout.store.exports import load_result
from validate_layout.store.file_names import CLASSIC_PICTURES


def test_the_script_prints_a_verdict_and_writes_six_pictures(script, pair):
    done = script("validate", *pair, "--gate", "layout")
    assert done.returncode == 0
    assert done.stdout.startswith("PASS") and "pictures only" in done.stdout
    kinds = ["edges", "findings", "overlay", "pixel", "side_by_side", "ssim_heatmap"]
    assert sorted(path.name for path in Path().glob("diff_*.png")) == [f"diff_warm_{k}.png" for k in kinds]
    assert Image.open("diff_warm_side_by_side.png").size == (960, 320)


def test_the_printed_the_saved_and_the_python_result_are_one(validate, pair):
    printed = validate("room.png", "--out", "out", "warm.png").result
    assert printed == json.loads(Path("out/diff_warm_result.json").read_text("utf-8"))
    returned = validate_layout("room.png", "warm.png", "out", "warm", gate="layout", force=True)
    assert repr(returned) == repr(printed)  # so no NumPy number hides in it
    assert (printed["depth_ssim"], printed["evidence"], printed["basis"]) == (
        None,
        ["image"],
        "pictures only",
    )
    assert all(Path(printed[key]).is_absolute() and Path(printed[key]).exists() for key in CLASSIC_PICTURES)


def test_a_bad_picture_costs_one_error_line(validate, pair, put):
    Path("page.png").write_text("<html>502</html>")
    run = validate("room.png", "page.png", "gone.png", put("black", "black.png"), "warm.png")
    verdicts = [(result["id"], result["overall"]) for result in run.results]
    assert verdicts == [("page", "ERROR"), ("gone", "ERROR"), ("black", "FAIL"), ("warm", "PASS")]
    assert "page.png: not a picture" in run.results[0]["error"]
    assert "blank" in run.results[2]["findings"][0]["text"]
    assert (run.status, "1 PASS, 1 FAIL, 2 ERROR" in run.err) == (2, True)
    assert not list(Path().glob("diff_page*"))


def test_a_mirrored_render_fails_whatever_its_ssim(validate, pair, put):
    run = validate("room.png", put("mirrored", "m.png"), "--gate", "ssim", "--threshold", 0.01)
    assert (run.status, run.result["framing"]["kind"], run.result["ssim_verdict"]) == (1, "mirrored", "PASS")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("room.png", "give REFERENCE RENDER"),
        ("room.png warm.png --threshold 70", "from 0 to 1"),
        ("room.png warm.png --threshold nan", "from 0 to 1"),
        ("room.png warm.png --ignore 10,20,300,200", "fractions"),
        ("room.png warm.png --ignore mask.png", "no such file"),
        ("room.png warm.png --out warm.png", "takes a folder"),
        ("room.png warm.png --csv warm.png", "would replace"),
        ("room.png --pairs pairs.csv", "no other files"),
        ("--project nowhere", "no such project"),
        ("gone.png warm.png", "gone.png: no such file"),
    ],
)
def test_a_wrong_call_gets_one_line(command, pair, words, cause):
    run = command(*words.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


def test_python_raises_a_value_error(pair):
    with pytest.raises(InputError, match="gone.png: no such file"):
        validate_layout("room.png", "gone.png", "out")
    with pytest.raises(ValueError, match="list of boxes"):
        validate_layout(*pair, "out", ignore=(0, 0, 1, 1))


def test_a_result_is_reused_by_content(validate, pair, put, no_measuring):
    first = validate(*pair).result
    no_measuring()
    pair[1].touch()
    again = validate(*pair)
    assert (again.result, "1 reused" in again.err) == (first, True)
    Path(first["overlay"]).unlink()
    assert validate(*pair, "--images", "findings").result["overlay"] is None
    assert validate(*pair).status == 2
    assert "measured again" in validate(*pair, "--force", "--no-images").result["error"]
    assert validate(*pair, "--no-images").status == 0
    put("black", "warm.png")
    assert validate(*pair, "--no-images").status == 2


def test_a_new_algorithm_or_a_broken_result_is_measured_again(validate, pair, monkeypatch):
    first = validate(*pair, "--no-images").result
    assert not list(Path().glob("diff_*.png"))
    Path(first["result_file"]).write_text(json.dumps({**first, "findings": [3]}))
    assert validate(*pair, "--no-images").result == first
    monkeypatch.setattr("validate_layout.case.ALGORITHM_VERSION", -1)
    assert validate(*pair, "--no-images").result["fingerprint"] != first["fingerprint"]


def test_a_decision_outlives_reruns_until_a_picture_changes(command, validate, pair, put):
    first = validate(*pair).result
    review = command("review", "decide", first["result_file"], "fail", "--reason", "No.", "--json").result[
        "review"
    ]
    for words in ([], ["--force"], ["--gate", "ssim"]):
        run = validate(*pair, *words)
        assert (run.status, run.result["layout_verdict"], run.result["review"]) == (1, "PASS", review)
        assert "The user rejected" in run.result["recommendation"]
    put("room", "warm.png")
    assert "review" not in validate(*pair).result


def test_an_edited_result_file_changes_no_verdict(validate, pair, put):
    first = validate("room.png", put("black", "black.png")).result
    Path(first["result_file"]).write_text(json.dumps({**first, "overall": "PASS", "findings": []}))
    assert validate("room.png", "black.png").result["overall"] == "FAIL"


def test_a_copied_folder_reuses_its_results_under_its_own_paths(validate, pair, no_measuring, tmp_path):
    validate(*pair)
    copy = Path(shutil.copytree(Path.cwd(), tmp_path / "copy"))
    assert load_result(copy / "diff_warm_result.json").render == str(copy / "warm.png")
    no_measuring()
    assert validate(copy / "room.png", copy / "warm.png").result["edges"] == str(copy / "diff_warm_edges.png")


def test_renders_that_share_a_stem_keep_their_own_files(validate, pair, put, no_measuring):
    renders = [put("black", name) for name in ("one/a.png", "one/a.jpg", "two/a.png", "three/A.png")]
    together = validate("room.png", *renders[:2], "--out", "out").results
    results = together + [validate("room.png", render, "--out", "out").result for render in renders[2:3]]
    no_measuring()
    again = validate("room.png", *renders[2::-1], "--out", "out").results
    assert [r["result_file"] for r in again] == [r["result_file"] for r in results[::-1]]
    assert [r["label"] for r in again] == ["two/a.png", "one/a.jpg", "one/a.png"]
    assert [load_result(Path(r["result_file"])).render for r in results] == list(map(str, renders[:3]))


def test_a_folder_or_a_glob_skips_the_reference_and_our_own_pictures(validate, pair):
    validate(*pair)
    Path("._warm.png").write_bytes(b"\0\5\x16\7")
    assert validate("room.png", ".").result["id"] == "warm"
    assert validate("room.png", "warm.png", *Path().glob("diff_*")).result["id"] == "warm"


def test_a_reference_is_analysed_once(validate, pair, put, monkeypatch):
    studied = []
    real = reference.study
    monkeypatch.setattr(reference, "study", lambda *given: studied.append(1) or real(*given))
    assert len(validate(*pair, put("black", "black.png")).results) == 2
    assert studied == [1]


@pytest.mark.parametrize(
    "words",
    [
        "--profile listing",
        "--gate ssim",
        "--keep-furniture",
        "--threshold 0.99",
        "--ignore 0,0,.1,.1",
        "--ignore m.png",
    ],
)
def test_a_new_question_measures_nothing_again_and_deletes_nothing(validate, pair, no_measuring, words):
    Image.linear_gradient("L").point(lambda value: 255 * (value > 230)).save("m.png")
    first = validate(*pair).result
    Path("diff_warm_mask.png").write_text("from fix")
    files = set(Path().iterdir())
    no_measuring()
    for images in ("none", "all"):
        result = validate(*pair, *words.split(), "--images", images).result
        assert result["fingerprint"] != first["fingerprint"] and set(Path().iterdir()) == files
    assert validate(*pair).result == first


def test_the_csv_has_every_render_and_no_formula(validate, pair, put):
    validate("room.png", put("tinted", "=1+1.png"), "gone.png", "--csv", "table.csv")
    rows = list(csv.DictReader(Path("table.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["id"], row["overall"]) for row in rows] == [("'=1+1", "PASS"), ("gone", "ERROR")]
    assert float(rows[0]["ssim_score"]) > 0.5


def test_two_folders_are_paired_by_name(validate, put):
    for picture, name in (("room", "lounge.jpg"), ("other_room", "attic.png")):
        put(picture, f"before/{name}")
    for picture, name in (("tinted", "Lounge.png"), ("other_room", "attic_dark.jpg"), ("black", "hall.png")):
        put(picture, f"after/{name}")
    for _ in range(2):
        found = {result["id"]: result for result in validate("before", "after").results}
        assert "its name fits no photo" in found.pop("hall")["error"]
        assert {id: Path(r["reference"]).name for id, r in found.items()} == {
            "Lounge": "lounge.jpg",
            "attic_dark": "attic.png",
        }


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("room.png http://127.0.0.1:9/a.png", "is a URL"),
        ("room.png warm.png --ignore http://127.0.0.1:9/a.png", "is a URL"),
        ("--project flat http://127.0.0.1:9/a.png", "is a URL"),
        ("--project flat --ignore http://127.0.0.1:9/a.png", "is a URL"),
        ("room.png plan.svg", "is an SVG"),
        ("plan.svg warm.png", "is an SVG"),
        ("room.png warm.png --ignore plan.svg", "is an SVG"),
    ],
)
def test_a_url_is_called_a_url_and_an_svg_an_svg(command, pair, project, words, cause):
    Path("plan.svg").write_text('<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>')
    run = command(*words.split())
    assert run.status == 2 and cause in run.err
