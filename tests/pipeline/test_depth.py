"""Depth from the command line to the saved result: files at hand, and maps from the stand-in."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from evals.rooms.draw import draw
from evals.rooms.estimator import estimated_depth
from evals.rooms.samples import sample_rooms
from tests.fal.stand_in import KEY, box_depth
from tests.paths import SCRIPTS
from validate_layout import InputError, validate_layout

DEFAULT, UNLABELLED = "fal-ai/image-preprocessors/depth-anything/v2", "fal-ai/imageutils/depth"
BOTH = ("--reference-depth", "a.png", "--render-depth", "b.npy")
SLOT = "references/preprocessed/Living Room/depth_map.png"


def save_map(path, values=None):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(box_depth() if values is None else values).save(path)
    return Path(path)


@pytest.fixture
def maps(pair):
    """One room as a near-bright picture and as distances."""
    save_map("a.png")
    np.save("b.npy", 500 / box_depth().astype(np.float32))


def endpoints(fal):
    return [job.endpoint for job in fal.submissions]


def test_named_maps_are_used_alike_by_every_caller_and_nothing_is_sent(validate, pair, maps, fal):
    run = validate(*pair, *BOTH)
    result = run.result
    assert (result["evidence"], result["basis"]) == (["image", "depth"], "pictures and depth")
    assert (result["overall"], result["depth_ssim"], result["warnings"]) == ("PASS", 1, [])
    assert Image.open(result["depth_picture"]).filename.endswith("diff_warm_depth.png")
    assert result == json.loads(Path(result["result_file"]).read_text("utf-8"))
    Path("pairs.csv").write_text(
        "reference,render,reference_depth,render_depth\nroom.png,warm.png,a.png,b.npy"
    )
    assert validate("--pairs", "pairs.csv", "--force").result == result
    returned = validate_layout(
        *pair, ".", "warm", gate="layout", reference_depth="a.png", render_depth="b.npy", force=True
    )
    assert repr(returned) == repr(result)
    assert not fal.requests and "Sending" not in run.err


def test_the_classic_gate_goes_by_depth_where_there_is_some(validate, pair, maps, put):
    restyled = ("room.png", put("restyled", "new.png"), "--gate", "ssim", "--threshold", 0.99)
    assert validate(*restyled).result["overall"] == "FAIL"
    result = validate(*restyled, *BOTH).result
    assert (result["overall"], result["ssim_verdict"]) == ("PASS", "PASS") and result["ssim_score"] < 0.99
    np.save("b.npy", 500 / np.roll(box_depth(), 40, axis=1).astype(np.float32))
    assert validate(*restyled, *BOTH).result["recommendation"].startswith("Depth SSIM 0.")


def test_what_depth_finds_reaches_the_verdict(validate):
    room, restyled, _ = sample_rooms().values()
    for name, scene in (("low", room), ("high", replace(restyled, shell=replace(room.shell, height=3.3)))):
        shot = draw(scene, (480, 320))
        Image.fromarray(shot.pixels).save(f"{name}.jpg")
        save_map(f"{name}.png", estimated_depth(shot, np.random.default_rng(0), glass="far"))
    words = ("low.jpg", "high.jpg", "--reference-depth", "low.png", "--render-depth", "high.png")
    run = validate(*words)
    assert run.status == 1 and "plane_moved" in run.out
    assert "plane_moved" not in validate(*words, "--ignore", "0,0,1,0.6").out


def test_a_blank_render_fails_though_its_map_is_blank_too(validate, pair, maps, put):
    result = validate("room.png", put("black", "black.png"), *BOTH, "--render-depth", "black.png").result
    assert (result["overall"], result["findings"][0]["kind"], result["depth_ssim"]) == ("FAIL", "blank", None)


def test_a_result_is_reused_by_the_content_of_its_maps(validate, pair, maps, no_measuring):
    first = validate(*pair, *BOTH).result
    no_measuring()
    shutil.copy("a.png", "copy.png")
    again = validate(*pair, *BOTH, "--reference-depth", "copy.png").result
    assert again == {**first, "reference_depth": str(Path("copy.png").absolute())}
    save_map("copy.png", box_depth(128, 96))
    Path(first["depth_picture"]).unlink()
    assert validate(*pair, *BOTH).status == 2
    assert validate(*pair, *BOTH, "--no-images").status == 0
    for words in ([], [*BOTH, "--depth-near", "low"], [*BOTH, "--reference-depth", "copy.png"]):
        assert "measured again" in validate(*pair, *words, "--no-images").result["error"]


def test_a_run_without_depth_leaves_no_old_depth_picture(validate, pair, maps):
    validate(*pair, *BOTH)
    result = validate(*pair, *BOTH[:2]).result
    assert (result["depth_picture"], result["depth_ssim"], result["reference_depth"]) == (None, None, None)
    assert "a.png was not used" in result["warnings"][0] and not Path("diff_warm_depth.png").exists()


def test_depth_near_settles_a_map_in_doubt_and_overrules_aloud(validate, pair, maps):
    assert "was followed" in validate(*pair, *BOTH, "--depth-near", "low").result["warnings"][0]
    save_map("a.png", np.tile(np.arange(20, 220, dtype=np.uint8), (100, 1)))  # one wall, seen at an angle
    assert "--depth-near" in validate(*pair, *BOTH).result["warnings"][0]
    assert validate(*pair, *BOTH, "--depth-near", "high").result["warnings"] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--reference-depth gone.png", "gone.png: no such file"),
        ("--reference-depth a.png --render-depth room.png", "room.png: not a depth map"),
        ("room.png --render-depth b.npy", "for one render"),
        ("--require-depth", "no depth map at hand"),
        ("--depth-model nonsense", "depth-anything-v2"),
        ("--max-fetches -1", "0 or more"),
        ("--review all", "FAL_KEY"),
        ("--client", "needs --report"),
        ("--report warm.png", ".html"),
    ],
)
def test_a_wrong_call_gets_one_line_and_writes_no_result(command, pair, maps, words, cause):
    run = command(*pair, *words.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err and not list(Path().glob("diff_*.json"))


def test_a_project_pays_once_for_each_picture(validate, project, put, fal, no_measuring):
    put("restyled", project / "renders/other.png")
    shutil.copy(project / "renders/warm_v2.png", project / "renders/twin.png")
    run = validate("--project", "flat", "--jobs", 2, "--fetch-depth")
    assert endpoints(fal) == [DEFAULT] * 3 and (project / SLOT).is_file()
    assert (run.err.count("Sending"), "3 paid calls" in run.err, KEY in run.out + run.err) == (1, True, False)
    notes = (project / "notes.md").read_text("utf-8")
    assert notes.count("| Depth SSIM |") == notes.count("pictures and depth") == 3

    no_measuring()
    fal.requests.clear()
    for words in ([], ["--fetch-depth"], ["--offline"]):
        assert validate("--project", "flat", *words).results == run.results
    assert not fal.requests and (project / "notes.md").read_text("utf-8") == notes


def test_a_projects_map_is_reused_and_chooses_the_endpoint_also_for_loose_files(validate, project, fal):
    before = save_map(project / SLOT, box_depth(128, 96)).read_bytes()
    result = validate(
        project / "references/Living Room.PNG", project / "renders/warm_v2.png", "--fetch-depth"
    ).result
    assert endpoints(fal) == [UNLABELLED] and result["reference_depth"] == str(project / SLOT)
    assert (project / SLOT).read_bytes() == before


def test_a_broken_project_map_costs_nothing_but_depth(validate, project, fal):
    save_map(project / SLOT).write_text("<html>")
    result = validate("--project", "flat", "--fetch-depth").result
    assert result["basis"] == "pictures only" and "depth_map.png" in result["warnings"][0]
    assert not fal.requests


def test_a_map_of_a_changed_picture_is_no_evidence(validate, command, pair, put, fal):
    command("fetch-depth", *pair, "--out", "maps")
    named = ("--reference-depth", "maps/room_depth.png", "--render-depth", "maps/warm_depth.png", "--offline")
    assert validate(*pair, *named).result["depth_ssim"] == 1
    put("restyled", "warm.png")
    result = validate(*pair, *named).result
    assert result["evidence"] == ["image"] and "has changed" in result["warnings"][0]
    assert "has changed" in validate(*pair, *named, "--require-depth").result["error"]


def test_offline_opens_no_connection_and_says_pictures_only(validate, project, fal):
    run = validate("--project", "flat", "--fetch-depth", "--offline")
    assert not fal.requests and "fal.ai" not in run.err
    assert all(
        "pictures only" in text for text in (run.out, run.err, (project / "notes.md").read_text("utf-8"))
    )


def test_the_cap_holds_across_workers_and_missing_files_cost_nothing(validate, pair, put, fal):
    assert validate("room.png", "gone.png", "--fetch-depth").status == 2 and not fal.requests
    renders = [put(name, f"{name}.png") for name in ("tinted", "restyled", "mirrored")]
    run = validate(
        "room.png", *renders, "--jobs", 2, "--max-fetches", 2, "--depth-model", "zoe", "--no-images"
    )
    assert endpoints(fal) == ["fal-ai/image-preprocessors/zoe"] * 2
    assert "1 from pictures and depth" in run.err and run.err.count("raise --max-fetches") == 2


@pytest.mark.parametrize(
    ("fault", "cause"), [("wrong key", "FAL_KEY"), ("422", "422"), ("photo", "no depth map")]
)
def test_a_failure_is_a_warning_of_that_run_alone_or_an_error_on_request(validate, pair, fal, fault, cause):
    fal.fault = fault
    run = validate(*pair, "--fetch-depth")
    assert (run.status, run.result["basis"], fal.count("POST")) == (0, "pictures only", 1)
    assert cause in run.result["warnings"][0] and KEY not in run.out + run.err
    strict = validate(*pair, "--require-depth")
    assert strict.status == 2 and cause in strict.result["error"]
    offline = validate(*pair, "--offline")
    assert "1 reused" in offline.err and offline.result["warnings"] == []
    fal.fault = None
    assert validate(*pair, "--require-depth").result["evidence"] == ["image", "depth"]


def test_python_fetches_on_request_and_says_so(pair, fal, capsys):
    with pytest.raises(InputError, match="no depth map at hand"):
        validate_layout(*pair, "out", offline=True, require_depth=True)
    assert validate_layout(*pair, "out", depth_model="midas")["depth_ssim"] == 1
    out, err = capsys.readouterr()
    assert (out, "Sending" in err, "2 paid calls" in err, len(fal.submissions)) == ("", True, True, 2)


def test_a_cluster_gets_fetched_maps_through_the_output_folder(validate, pair, fal):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", **options) as cluster:
        result = validate(*pair, "--out", "out", "--fetch-depth", "--dask", cluster.scheduler_address).result
    assert result["depth_ssim"] == 1 and len(fal.submissions) == 2
    assert all(
        Path(result[key]).is_relative_to(Path.cwd() / "out") for key in ("reference_depth", "render_depth")
    )


def test_a_run_without_a_key_loads_nothing_for_depth_reviews_or_reports(pair):
    command = [sys.executable, "-X", "importtime", SCRIPTS / "validate.py", *pair]
    loaded = subprocess.run(command, capture_output=True, text=True).stderr
    assert "validate_layout.case" in loaded
    unwanted = (
        "fal_client",
        "httpx",
        "jinja2",
        "validate_layout.look",
        "present.report",
        "with_depth",
    )
    assert [name for name in unwanted if name in loaded] == []
