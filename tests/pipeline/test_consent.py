"""A picture leaves the machine only when that was asked for, and never from a project that is offline."""

import json
from pathlib import Path

import pytest
from PIL import Image

from validate_layout import InputError, check, validate_layout

PHOTO, RENDER = "projects/flat/references/Living Room.PNG", "projects/flat/renders/warm_v2.png"
WAYS_TO_NAME = {
    "project": ["--project", "flat"],
    "loose": [PHOTO, RENDER],
    "only the photo": [PHOTO, "warm.png"],
    "only the render": ["room.png", RENDER],
    "pairs file": ["--pairs", "pairs.csv"],
    "link": ["room.png", "link.png"],
}


def settle(project, **values):
    (project / "validate-layout.json").write_text(json.dumps(values))


@pytest.fixture
def offline(project, pair, fal):
    settle(project, offline=True, fetch_depth=True)
    Path("pairs.csv").write_text(f"reference,render\n{PHOTO},{RENDER}\n")
    Path("link.png").symlink_to(RENDER)
    yield
    assert not fal.requests


def test_a_key_alone_sends_nothing(command, project, pair, fal):
    for words in (pair, ["--project", "flat"], ["--project", "flat", "--packets"]):
        assert command(*words, "--no-images").status == 3
    assert validate_layout(*pair, "out", images=False)["overall"] == check(*pair).overall == "REVIEW"
    assert not fal.requests


def test_the_skill_asks_about_depth_until_the_answer_is_saved(command, project, fal):
    for values, asks, calls in (
        ({}, True, 0),
        ({"fetch_depth": False}, False, 0),
        ({"fetch_depth": True}, False, 2),
    ):
        settle(project, **values)
        run = command("--project", "flat", "--packets", "--no-images")
        assert ("Ask the user" in run.err, len(fal.submissions)) == (asks, calls)


@pytest.mark.parametrize("way", WAYS_TO_NAME)
def test_offline_holds_however_the_files_are_named(command, offline, way):
    for option, status in (("--fetch-depth", 3), ("--depth-model=zoe", 3), ("--require-depth", 2)):
        run = command(*WAYS_TO_NAME[way], option, "--no-images")
        assert run.status == status and '"offline"' in run.err
    run = command(*WAYS_TO_NAME[way], "--review")
    assert run.status == 2 and '"offline": true' in run.err


def test_offline_holds_for_fetch_depth_and_before_a_project_has_photos(command, project, offline):
    runs = [command("fetch-depth", *words) for words in (["--project", "flat"], [RENDER], ["link.png"])]
    (project / "references").rename("elsewhere")
    runs.append(command("fetch-depth", RENDER))
    assert all(run.status == 2 and '"offline": true' in run.err for run in runs)


def test_offline_holds_in_python(offline):
    assert validate_layout(PHOTO, RENDER, "out", images=False, fetch_depth=True)["depth_ssim"] is None
    with pytest.raises(InputError, match="offline"):
        validate_layout(PHOTO, RENDER, "out", review="all")
    with Path(RENDER).open("rb") as file:
        for render in (RENDER, Path(RENDER), "link.png", file, Image.open(RENDER)):
            with pytest.raises(InputError, match="offline"):
                check("room.png", render, reviewer="fal:some/model")


@pytest.mark.parametrize("fault", ["wrong key", "422", "cap"])
def test_a_reviewer_that_gives_no_look_leaves_no_pass(validate, project, fal, fault):
    assert validate("--project", "flat", "--no-images").status == 0
    fal.fault = fault
    run = validate(
        "--project", "flat", "--no-images", "--reviewer=fal:no/such", f"--max-fetches={int(fault != 'cap')}"
    )
    assert (run.status, run.result["looked"], "no look, so it can't pass" in run.err) == (3, False, True)
    assert json.loads(Path(run.result["result_file"]).read_text("utf-8"))["overall"] == "REVIEW"
    assert (project / "notes.md").read_text("utf-8").split("| Overall | ")[-1].startswith("REVIEW")


@pytest.mark.parametrize("name", ["", " ", "gemini", "openrouter:"])
def test_a_misnamed_reviewer_is_a_wrong_call(validate, pair, name):
    run = validate(*pair, "--reviewer", name)
    assert (run.status, run.out, "is no reviewer" in run.err) == (2, "", True)
