import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from evals.screenshots.fixtures import authored, empty
from tests.page_commands import commands_of, run_command
from validate_layout.common.png import write_png
from validate_layout.extras.screenshots.results import rank

OLD = authored(200, 120)
NEW = OLD.copy()
NEW[20:40, 30:80, :3] ^= 128
KINDS = "side-by-side current-gray candidate-gray absdiff pixelmatch current-edges candidate-edges edge-diff"


def saved(path="out/visual-parity-diff.json"):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def test_it_stands_in_for_the_upstream_helper(script, tmp_path):
    for id, new in {"a": OLD, "b": OLD, "c": NEW}.items():
        write_png(tmp_path / "old" / f"{id}.png", OLD)
        write_png(tmp_path / "new" / f"{id}.png", new)
    (tmp_path / "crops.json").write_text('{"c": {"label": "left", "unit": "ratio", "width": 0.5}}')
    (tmp_path / "web").mkdir()
    env = {"REFERENCE_DIR": "old", "CANDIDATE_DIR": "new", "OUT_DIR": "runs/diff", "CROPS_JSON": "crops.json"}
    done = script("compare_screenshots", cwd=tmp_path / "web", env={**env, "REPORT_ORDER": "b, a"})
    report = saved(tmp_path / "runs/diff/visual-parity-diff.json")
    printed, _, last = done.stdout.strip().rpartition("\n")
    assert (done.returncode, json.loads(printed), last) == (
        0,
        report,
        "wrote runs/diff/visual-parity-diff.json",
    )
    assert (report["kind"], report["pairCount"], report["worstPair"]) == ("screenshot-parity-diff", 3, "c")
    assert [each["id"] for each in report["results"]] == ["c", "b", "a"]
    worst = report["results"][0]
    assert (worst["current"], worst["artifacts"]["absDiff"]) == ("old/c.png", "diff/c-absdiff.png")
    assert worst["worldCrop"]["bounds"] == {"x": 0, "y": 0, "width": 100, "height": 120}
    assert worst["worldCrop"]["grayscale"]["mae"] == pytest.approx(2 * worst["grayscale"]["mae"], abs=1e-4)
    for kind in KINDS.split():
        wide = 2 if kind == "side-by-side" else 1
        assert Image.open(tmp_path / f"runs/diff/c-{kind}.png").size == (200 * wide, 120)
        assert Image.open(tmp_path / f"runs/diff/c-world-crop-{kind}.png").size == (100 * wide, 120)


def test_without_a_reference_it_writes_scene_metrics_alone(command, monkeypatch):
    for id in "ab":
        write_png(Path(f"repo/shots/{id}.png"), OLD)
    for name, value in {"REPO_ROOT": "repo", "CANDIDATE_DIR": "shots", "REPORT_ORDER": "b"}.items():
        monkeypatch.setenv(name, value)
    assert command("compare_screenshots").status == 0
    (path,) = Path("repo/visual-diff").iterdir()
    assert (path.name, saved(path)["imageCount"]) == ("scene-metrics.json", 2)
    assert [each["image"] for each in saved(path)["results"]] == ["shots/b.png", "shots/a.png"]


def test_the_pictures_show_the_change(compare):
    (line,) = compare("--json", home=(OLD, NEW)).results
    pictures = {key: np.asarray(Image.open(path)) for key, path in line["artifacts"].items()}
    assert (pictures["sideBySide"] == np.hstack([OLD, NEW])[..., :3]).all()
    assert (pictures["pixelmatch"] == (255, 0, 0)).all(axis=2).mean() == pytest.approx(
        line["pixelmatchRatio"], abs=1e-5
    )
    assert pictures["absDiff"][0, 0].tolist() == [0, 160, 255] and pictures["absDiff"][..., 0].max() == 255
    assert Image.open(line["regions"][0]["crop"]).width > 4 * 50
    compare(home=(OLD, OLD))
    assert not Path(line["regions"][0]["crop"]).exists()


def test_a_keyed_colour_reads_as_black_as_it_does_upstream(command):
    Image.new("RGB", (8, 8), "magenta").save("keyed.png", transparency=(255, 0, 255))
    Image.new("RGBA", (8, 8), (255, 0, 255, 0)).save("alpha.png")
    (line,) = command("compare_screenshots", "keyed.png", "alpha.png", "--json").results
    assert (line["id"], line["avgLuminanceCurrent"], line["avgLuminanceCandidate"]) == ("alpha", 0, 72.624)


def test_one_pixel_of_a_tall_page_is_not_rounded_away(compare):
    old = authored(200, 8000)
    new = old.copy()
    new[7000, 17, :3] ^= 128
    (line,) = compare("--json", "--no-images", tall=(old, new)).results
    assert (line["changedPixels"], line["regions"][0]["box"]) == (1, [17, 7000, 18, 7001])
    assert 0 < line["diffRatio32"] < 1e-6 and line["parityDistance"] > 0
    assert not list(Path("out").glob("*.png"))


@pytest.mark.parametrize(
    ("size", "cause"),
    [
        ((200, 150), "page_length"),
        ((400, 240), "pixel_ratio"),
        ((400, 300), "pixel_ratio"),
        ((185, 120), "scrollbar"),
        ((120, 200), "orientation"),
        ((400, 120), "viewport"),
    ],
)
def test_unequal_sizes_are_not_comparable(compare, size, cause):
    done = compare("--json", a=(OLD, empty(*size)), b=(OLD, NEW))
    assert (done.status, done.results[0]["cause"]) == (2, cause)
    assert "not comparable" in done.results[0]["error"] and "parityDistance" not in done.results[0]
    assert Image.open(done.results[0]["artifacts"]["sideBySide"]).size == (200 + size[0], max(120, size[1]))
    assert (saved()["pairCount"], saved()["errors"][0]["id"]) == (1, "a")


def test_overlap_compares_the_common_area(compare):
    done = compare("--json", "--overlap", a=(OLD, np.vstack([NEW, NEW])), b=(OLD, NEW))
    assert done.results[0]["parityDistance"] == done.results[1]["parityDistance"]
    assert done.status == 0 and "only the top left 200x120" in done.err


def test_what_only_one_side_has_is_a_difference(compare):
    longer = np.vstack([OLD, empty(200, 30, (200, 0, 0))])
    pairs = {"a": (OLD, OLD), "gained": (OLD, longer), "lost": (longer, OLD)}
    same, gained, lost = compare("--json", "--overlap", **pairs).results
    for line, kind in ((gained, "added"), (lost, "removed")):
        assert [(each["kind"], each["box"]) for each in line["regions"]] == [(kind, [0, 120, 200, 150])]
        assert line["changedPixels"] == 6000 and rank(line) < rank(same)
        for path in (line["regions"][0]["crop"], line["artifacts"]["sideBySide"]):
            assert (np.asarray(Image.open(path))[..., :3] == (200, 0, 0)).all(axis=2).sum() >= 6000
    assert saved()["results"][-1]["id"] == "a"
    lines = compare("--json", "--overlap", "--ignore", "0,120,200,150").results
    assert [line["changedPixels"] for line in lines] == [0, 0, 0]


def test_the_end_of_a_pushed_page_is_not_new(compare):
    (line,) = compare("--json", "--overlap", a=(OLD, np.vstack([empty(200, 20), OLD]))).results
    assert [(each["kind"], each["candidateBox"]) for each in line["regions"]] == [
        ("moved", [0, 20, 200, 140]),
        ("changed", [0, 0, 200, 20]),
    ]


def test_ignored_areas_are_left_out_and_counted(compare):
    Path("areas.json").write_text('{"home": {"label": "ad", "x": 50, "width": 30}}')
    (line,) = compare("--json", "--ignore", "30,20,50,40", "--ignore", "areas.json", home=(OLD, NEW)).results
    assert (line["parityDistance"], line["regions"]) == (0, [])
    assert sorted(area["changedPixels"] for area in line["ignored"]) == [400, 600]
    assert "far corner" in compare("--ignore", "30,20,10,10").err


def test_every_crop_of_a_list_is_scored_and_clamped_as_upstream(compare):
    Path("crops.json").write_text('{"home": [{"x": -10, "y": 100.5, "width": 50}, {"x": 900}], "typo": {}}')
    done = compare("--json", "--crops", "crops.json", home=(OLD, NEW), other=(OLD, OLD))
    bounds = [list(crop["bounds"].values()) for crop in done.results[0]["crops"]]
    assert bounds == [[0, 101, 50, 19], [199, 0, 1, 120]]
    assert "covers nothing" in done.err and "'typo'" in done.err


@pytest.mark.parametrize("crop", ['{"x": "left"}', '{"unit": "%"}', "7", '{"width": NaN}', '{"y": [1]}'])
def test_a_bad_crop_gets_one_line_and_everything_else_runs(compare, crop):
    Path("crops.json").write_text(f'{{"a": {crop}, "b": {{"width": 9}}}}')
    done = compare("--json", "--crops", "crops.json", a=(OLD, NEW), b=(OLD, NEW))
    assert done.status == 2 and done.err.startswith("error: crops.json: crop 1 of 'a': ")
    assert [(len(line["regions"]), len(line["crops"])) for line in done.results] == [(1, 0), (1, 1)]


def test_bad_and_unpaired_files_are_listed_while_workers_do_the_rest(compare):
    for name in ("old/bad.png", "old/gone.png", "new/<b>.png"):
        write_png(Path(name), OLD)
    Path("new/bad.png").write_text("<html>")
    done = compare("--json", "--jobs", "2", "--report", "page.html", good=(OLD, NEW))
    assert done.status == 2 and done.results[0]["error"].startswith("new/bad.png: not a picture")
    assert (saved()["onlyReference"], saved()["onlyCandidate"]) == (["gone.png"], ["<b>.png"])
    page = Path("page.html").read_text(encoding="utf-8")
    assert (
        "&lt;b&gt;.png" in page and 'type="range"' in page and done.results[1]["regions"][0]["text"] in page
    )


def test_previous_quotes_both_distances(compare):
    (first,) = compare("--json", home=(OLD, NEW)).results
    done = compare("--previous", "out/visual-parity-diff.json", home=(OLD, OLD), extra=(OLD, OLD))
    assert f"home: distance 0 (was {first['parityDistance']})" in done.out
    assert "extra: distance 0 (no previous one)" in done.out
    Path("other.json").write_text("[1]")
    assert "other.json: not a report" in compare("--previous", "other.json").err


def review(command, choose, place=1):
    made = command("review", "packet", "out/home-result.json", "--json").results[0]
    a_is_new = (np.asarray(Image.open(Path(made["folder"], "A.png"))) == NEW[..., :3]).all()
    answer = {"less_wrong": choose("AB" if a_is_new else "BA"), "reason": "Its label is whole."}
    answer["differences"] = [{"place": place, "A": "x", "B": "y", "less_wrong": "unclear"}]
    Path(made["answer"]).write_text(json.dumps(answer))
    return made, command("review", "record", "out/home-result.json", made["answer"], "--json")


@pytest.mark.parametrize(
    ("choose", "verdict"),
    [
        (lambda labels: labels[0], "candidate_less_wrong"),
        (lambda labels: labels[1], "baseline_less_wrong"),
        (lambda _: "neither", "both_wrong"),
    ],
)
def test_a_blind_review_is_unblinded_and_lasts_while_the_pictures_do(compare, command, choose, verdict):
    compare("--target", "The price is $files.", home=(OLD, NEW))
    made, done = review(command, choose)
    prompt = Path(made["prompt"]).read_text(encoding="utf-8")
    assert "The price is $files." in prompt and "candidate" not in prompt and "home" not in prompt
    assert done.results[0]["review"]["verdict"] == verdict
    assert compare("--json", "--target", "The price is $files.").results[0]["review"]["verdict"] == verdict
    assert "review" not in compare("--json", "--target", "The price is $files.", home=(NEW, OLD)).results[0]


def test_a_review_refuses_a_bad_answer_and_a_changed_picture(compare, command):
    compare(home=(OLD, NEW))
    assert '"less_wrong" must be' in review(command, lambda _: "the new one")[1].err
    write_png(Path("new/home.png"), OLD)
    assert "has changed" in command("review", "packet", "out/home-result.json").err


def test_the_commands_of_the_agents_pages(tmp_path):
    folder = tmp_path / "my app"
    write_png(folder / "old shots/home.png", authored(1000, 120))
    write_png(folder / "new shots/home.png", authored(1000, 120, seed=1))
    (folder / "crops.json").write_text('{"home": {"label": "map", "unit": "ratio", "y": 0.2, "height": 0.6}}')
    values = {"REFERENCE": "old shots", "CANDIDATE": "new shots", "OUT": "the diff", "CROPS": "crops.json"}
    said = [
        run_command(each, folder, TARGET="A map.", **values) for each in commands_of("compare-screenshots.md")
    ]
    assert 'Crop "map"' in said[2] and "(was " in said[3] and (folder / "the diff/report.html").exists()
    make, record = commands_of("screenshot-review.md")
    answer = json.loads(run_command(make, folder, RESULT="the diff/home-result.json"))["answer"]
    Path(answer).write_text('{"less_wrong": "unclear", "reason": "A matter of taste."}')
    assert "home: unclear" in run_command(record, folder, RESULT="the diff/home-result.json", ANSWER=answer)


def test_red_turned_green_does_not_rank_as_unchanged(compare):
    plain, red, green, speck = (empty(200, 100, (255, 255, 255)) for _ in range(4))
    plain[70:80, :, :3] = speck[70:80, :, :3] = 0
    red[20:50, 20:120, :3], green[20:50, 20:120, :3] = (252, 0, 0), (0, 75, 0)
    speck[5:8, 5:8, :3] = 0
    assert "distance 0, but 15% changed colour" in compare(a=(plain, plain), button=(red, green)).out
    assert saved()["worstPair"] == "button"
    lines = compare("--json", speck=(plain, speck)).results
    assert [line["id"] for line in sorted(lines, key=rank)] == ["button", "speck", "a"]


@pytest.mark.parametrize(
    ("place", "known"),
    [(1, True), ("1", True), (1.0, True), ("Place 1", True), (True, False), ("-1", False), (None, False)],
)
def test_a_place_keeps_its_box_however_its_number_is_written(compare, command, place, known):
    compare(home=(OLD, NEW))
    (result,) = review(command, lambda _: "A", place)[1].results
    assert (result["review"]["differences"][0]["box"] is not None) == known


def test_no_output_replaces_a_capture_or_a_users_file(compare, command):
    Path("notes.html").write_text("mine")
    for report in ("new/home.png", "notes.html"):
        assert compare("--report", report, home=(OLD, NEW)).status == 2
    write_png(Path("new/home-region-6.png"), OLD)
    assert command("compare_screenshots", "new/home-region-6.png", "new/home.png", "--out", "new").status == 2
    assert sorted(path.name for path in Path("new").iterdir()) == ["home-region-6.png", "home.png"]
    assert Path("notes.html").read_text() == "mine" and (np.asarray(Image.open("new/home.png")) == NEW).all()
    assert [compare("--report", "page.html").status for _ in range(2)] == [0, 0]


def test_every_picture_that_is_not_judged_is_named(compare, command):
    compare(home=(OLD, NEW))
    write_png(Path("elsewhere/deep/cart.png"), OLD)
    Path("new/linked").symlink_to("../elsewhere")
    Path("new/loop").symlink_to("loop")
    for folder in ("old", "new"):
        Path(folder, "gone.png").symlink_to("nowhere.png")
        Image.fromarray(OLD).save(f"{folder}/film.png", save_all=True, append_images=[Image.fromarray(NEW)])
    for run in (compare(), command("scene_metrics", "new")):
        assert run.status == 2 and "home:" in run.out
        for words in (
            "linked: pictures in subfolders",
            "loop: is a link",
            "gone.png",
            "film.png: only frame 1 of 2",
        ):
            assert words in run.err
