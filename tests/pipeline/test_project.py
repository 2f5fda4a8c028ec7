import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.paths import SCRIPTS
from validate_layout.run.room_names import rooms_named
from validate_layout.store.project import Project, find_project


def settings_of(project):
    return json.loads((project / "validate-layout.json").read_text("utf-8"))


@pytest.fixture
def two_rooms(project, put):
    put("other_room", "projects/flat/references/attic.webp")
    put("other_room", "projects/flat/renders/loft.jpg")
    return project


def test_a_project_gets_one_entry_however_often_it_is_validated(validate, project, put):
    put("tinted", "projects/flat/renders/warm_v2_4k_20260323_163334.png")
    put("black", "projects/flat/renders/videos/frame.png")
    for words in ([], ["--force"], ["warm_v2"], ["renders/warm_v2.png", "--reference", "living room"]):
        assert validate("--project", "flat", *words).result["overall"] == "PASS"
    notes = (project / "notes.md").read_text("utf-8")
    assert notes.count("### Layout Validation — warm_v2 (") == 1
    for part in (
        "`references/Living Room.PNG`",
        "pictures only",
        "| Overall | PASS |",
        "`renders/diff_warm_v2_*.png`",
    ):
        assert part in notes
    assert "Depth SSIM" not in notes


def test_each_render_finds_its_room_and_is_remembered(validate, two_rooms, put, monkeypatch):
    run = validate("--project", "flat")
    assert {r["id"]: Path(r["reference"]).name for r in run.results} == {
        "loft": "attic.webp",
        "warm_v2": "Living Room.PNG",
    }
    assert "loft.jpg: chose attic.webp" in run.err
    assert "chose" not in validate("--project", "flat").err
    assert validate("--project", "flat", "--reference", "attic").result["id"] == "loft"
    put("tinted", "projects/flat/renders/loft.jpg")
    assert validate("--project", "flat", "loft.jpg").result["reference"].endswith("Living Room.PNG")


def test_without_a_clear_match_it_asks_and_remembers_the_answer(validate, project, put):
    put("room", "projects/flat/references/twin.png")
    run = validate("--project", "flat")
    assert (run.status, run.result["overall"], run.result["waiting_for"]) == (3, "REVIEW", "room")
    assert all(part in run.result["recommendation"] for part in ("Living Room.PNG", "twin.png", "--room"))
    sheet = Path(run.result["contact_sheet"])
    assert Image.open(sheet).width > 700
    assert not (project / "notes.md").exists()
    validate("--project", "flat", "--room", "twin", "warm_v2")
    assert validate("--project", "flat").result["reference"].endswith("twin.png") and not sheet.exists()


def test_a_blank_render_fails_without_asking_for_its_room(validate, two_rooms, put):
    run = validate("--project", "flat", put("black", "projects/flat/renders/filtered.png"))
    assert (run.result["overall"], run.result["findings"][0]["kind"]) == ("FAIL", "blank")


def test_a_photo_added_later_takes_its_own_renders_and_no_others(validate, project, put):
    put("other_room", "projects/flat/renders/loft.jpg")
    validate("--project", "flat", "--no-images")
    put("other_room", "projects/flat/references/attic.webp")
    put("room", "projects/flat/references/twin.png")
    results = validate("--project", "flat", "--no-images").results
    assert [Path(result["reference"]).stem for result in results] == ["attic", "Living Room"]


def test_ignored_regions_are_remembered_for_their_room_until_forgotten(validate, two_rooms):
    (two_rooms / "references/masks").mkdir()
    Image.linear_gradient("L").point(lambda v: 255 * (v > 230)).save(
        two_rooms / "references/masks/rug_mask.png"
    )
    assert "one room" in validate("--project", "flat", "--ignore", "rug").err
    validate("--project", "flat", "--reference", "attic", "--ignore", "0,0,0.2,0.2", "--ignore", "rug")
    remembered = settings_of(two_rooms)["rooms"]
    assert remembered == {
        "references/attic.webp": {"ignore": [[0, 0, 0.2, 0.2], "references/masks/rug_mask.png"]}
    }
    assert [len(result["ignore"]) for result in validate("--project", "flat").results] == [2, 0]
    assert "still holds" in validate("--project", "flat", "loft", "--forget-ignore").err
    assert validate("--project", "flat", "--reference", "attic", "--forget-ignore").result["ignore"] == []


def test_settings_send_the_diffs_elsewhere_and_keep_the_users_keys(validate, project):
    (project / "validate-layout.json").write_text('{"diff_folder": "checks", "client": "Ana"}')
    validate("--project", project)
    assert [path.name for path in (project / "renders").iterdir()] == ["warm_v2.png"]
    assert find_project("FLAT").saved_results() == [project / "checks/diff_warm_v2_result.json"]
    assert (settings_of(project)["client"], settings_of(project)["schema"]) == ("Ana", 1)


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"renders": {"a": 1}}',
        '{"rooms": {"a": {"ignore": [1]}}}',
        '{"schema": 2}',
        '{"a": NaN}',
        '{"keep": "roof"}',
    ],
)
def test_broken_settings_are_reported_and_left_alone(validate, project, text):
    (project / "validate-layout.json").write_text(text)
    run = validate("--project", "flat")
    assert (run.status, "validate-layout.json" in run.err) == (2, True)
    assert (project / "validate-layout.json").read_text() == text


def test_notes_that_cannot_be_written_lose_no_verdict(validate, project):
    (project / "notes.md").mkdir()
    run = validate("--project", "flat")
    assert (run.status, run.result["overall"], "notes.md" in run.err) == (2, "PASS", True)


@pytest.mark.parametrize(
    ("gone", "advice"), [("renders/warm_v2.png", "/render"), ("references/Living Room.PNG", "photo")]
)
def test_no_renders_or_no_reference_stops_with_what_to_do(command, project, put, gone, advice):
    put("black", "projects/flat/renders/diff_old_edges.png")
    (project / gone).unlink()
    flight, run = command("preflight", "flat", "--json"), command("--project", "flat")
    assert (flight.status, run.status) == (0, 2)
    assert flight.result["HAS_RENDERS"] != flight.result["HAS_REFERENCE"]
    assert flight.result["next_step"].startswith("STOP") and advice in flight.result["next_step"]
    assert advice in run.err


def test_preflight_finds_depth_in_either_place(command, project, put):
    def has_depth(*words):
        return command("preflight", "--json", *words).result["HAS_ORIGINAL_DEPTH"]

    assert not has_depth()
    flat = put("black", "projects/flat/references/preprocessed/depth_map.png")
    assert has_depth()
    put("other_room", "projects/flat/references/attic.jpg")
    assert not has_depth("--reference", "attic")
    flat.with_name("metadata.json").write_text('{"source_image": "references/attic.jpg"}')
    assert has_depth("--reference", "attic") and not has_depth()
    put("black", "projects/flat/references/preprocessed/Living Room/depth_map.png")
    assert has_depth()


def test_preflight_reports_the_key_and_an_older_skill(command, project, monkeypatch):
    assert "HAS_FAL_KEY=false" in command("preflight").out
    monkeypatch.setenv("FAL_KEY", "not-to-be-shown")
    older = Path(".claude/skills/validate-layout")
    older.mkdir(parents=True)
    (older / "SKILL.md").touch()
    out = command("preflight", "flat").out
    assert "HAS_FAL_KEY=true" in out and "not-to-be-shown" not in out
    assert f"shadows this one: {older.absolute()}" in out


@pytest.mark.parametrize("key", ["", "a-key"])
def test_preflights_next_step_is_the_command(command, project, monkeypatch, key):
    monkeypatch.setenv("FAL_KEY", key)
    found = command("preflight", "--json").result
    assert found["next_step"] == f"Validate: {found['command']}"
    assert ["depth" in notice for notice in found["notices"]] == [True]


def test_preflight_lists_the_projects_for_an_unknown_name(command, project):
    run = command("preflight", "house")
    assert (run.status, "no such project; there is flat" in run.out) == (0, True)


def bare_python(*words):
    """With -S, no installed library can be found."""
    return subprocess.run([sys.executable, "-S", *map(str, words)], capture_output=True, text=True)


def test_without_any_dependency_the_scripts_say_how_to_install(project, pair, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    flight = bare_python(SCRIPTS / "preflight.py", "flat")
    assert (flight.returncode, flight.stderr) == (0, "")
    assert "HAS_RENDERS=true" in flight.stdout and "Next: Set up first: " in flight.stdout
    assert flight.stdout.count("setup_env.py") == 1
    assert bare_python(SCRIPTS / "preflight.py", "unknown").stdout.count("setup_env.py") == 1
    assert bare_python(SCRIPTS / "validate.py", "--help").returncode == 0
    for renders in (pair[1:], pair):
        run = bare_python(SCRIPTS / "validate.py", pair[0], *renders)
        assert (run.returncode, run.stderr.count("\n"), "setup_env.py" in run.stderr) == (2, 1, True)


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
def test_a_script_switches_to_the_environment_that_set_up_made(pair, monkeypatch):
    from validate_layout.common import dependencies

    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = dependencies.python_of(dependencies.own_environment())
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    assert bare_python(SCRIPTS / "validate.py", *pair).returncode == 2  # not marked ready
    dependencies.ready_mark(dependencies.own_environment()).touch()
    assert bare_python(SCRIPTS / "validate.py", *pair).stdout.startswith("REVIEW")


@pytest.mark.parametrize("words", [["validate.py", "--help"], ["preflight.py", "flat"]])
def test_help_and_preflight_load_no_picture_library(project, words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", SCRIPTS / words[0], words[1]], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "validate_layout.cli" in loaded
    assert not loaded & {"cv2", "numpy", "PIL"}


@pytest.mark.parametrize(
    ("render", "room"),
    [
        ("kitchen_dark.jpg", "kitchen_before"),
        ("kitchen/v1.jpg", "kitchen_before"),
        ("japandi/Living Room 2.png", "living-room"),
        ("livingroom_v2.png", "living-room"),
        ("modernLiving.png", "living-room"),
        ("bedroom_v2.png", "bedroom"),
        ("master_bedroom_v1.png", "Master Bedroom"),
        ("sejour-clair.png", "séjour"),
        ("2/v1.png", "2"),
        ("kitchenette_v2.png", None),
        ("bedroom (2).png", "bedroom"),
        ("bedroom2.png", "bedroom_2"),
        ("room_a_warm.png", "room_a"),
        ("a_warm_look.png", None),
    ],
)
def test_a_room_is_read_off_a_renders_name(render, room):
    names = (
        "kitchen_before",
        "living-room",
        "bedroom",
        "Master Bedroom",
        "séjour",
        "2",
        "bedroom_2",
        "room_a",
    )
    found = rooms_named(Path(render), [Path(f"{name}.jpg") for name in names])
    assert [path.stem for path in found] == ([room] if room else [])


def test_names_come_before_likeness_and_two_v1s_are_told_apart(command, two_rooms, put):
    for name in ("attic/v1.png", "living room/v1.png"):
        put("tinted", two_rooms / "renders" / name)
    out = command("--project", "flat", "--no-images", "--jobs", 1).out
    assert "attic/v1.png against attic.webp" in out and "| attic/v1 |" in out and "| living room/v1 |" in out


def test_a_reference_for_all_is_no_lasting_claim_on_unclear_renders(validate, project, put):
    put("room", project / "references/twin.png")
    put("restyled", project / "renders/second.png")
    for room in ("twin.png", "Living Room.PNG"):
        run = validate("--project", "flat", "--reference", room, "--no-images")
        assert [Path(result["reference"]).name for result in run.results] == [room] * 2
    assert {result["waiting_for"] for result in validate("--project", "flat").results} == {"room"}


def test_photos_of_one_stem_do_not_share_a_depth_map(command, project, put):
    put("other_room", project / "references/Living Room.jpg")
    depth_map = put("black", project / "references/preprocessed/Living Room/depth_map.png")
    assert command("preflight", "--json").result["depth_maps"] == {}
    depth_map.with_name("metadata.json").write_text('{"source_image": "references/Living Room.jpg"}')
    assert [Path(photo).suffix for photo in command("preflight", "--json").result["depth_maps"]] == [".jpg"]


@pytest.mark.skipif(os.name == "nt", reason="makes links")
def test_whatever_is_not_judged_is_named(validate, project, put):
    put("black", project / "renders/Diff_lighting.png")
    (project / "renders/linked").symlink_to(put("black", "elsewhere/b.png").parent)
    (project / "renders/loop.png").symlink_to("loop.png")
    run = validate("--project", "flat", "--no-images")
    assert {r["id"]: r["overall"] for r in run.results} == {"loop": "ERROR", "warm_v2": "PASS", "b": "FAIL"}
    assert "Diff_lighting.png: not judged" in run.err
    assert len(validate("--project", "flat", "warm_v2", "Diff_lighting.png", "--no-images").results) == 2


def test_a_read_only_project_gets_its_verdicts_with_out(validate, project, monkeypatch):
    monkeypatch.setattr(Project, "is_writable", False)  # root may write anywhere
    (project / ".validate-layout").touch()  # so nothing can be put into it
    before = sorted(project.rglob("*"))
    run = validate("--project", "flat", "--out", "out", "--ignore", "0,0,0.1,0.1")
    assert (run.status, len(run.result["ignore"]), "read-only" in run.err) == (0, 1, True)
    assert sorted(project.rglob("*")) == before


@pytest.mark.parametrize("name", ["notes.md", "validate-layout.json", "brief.md"])
def test_no_table_replaces_a_file_of_the_project(validate, project, name):
    (project / "brief.md").write_text("Keep the window.")
    run = validate("--project", "flat", "--csv", project / name)
    assert (run.status, run.out, "would replace" in run.err) == (2, "", True)


def test_a_remembered_room_beats_the_name_only_where_the_picture_agrees(validate, two_rooms, put):
    ties = {}
    for name, picture in (("view_to_attic.png", "tinted"), ("attic_v2.png", "other_room")):
        content = hashlib.sha256(put(picture, two_rooms / "renders" / name).read_bytes()).hexdigest()
        ties[f"renders/{name}"] = {"reference": "references/Living Room.PNG", "sha256": content}
    (two_rooms / "validate-layout.json").write_text(json.dumps({"renders": ties}))
    run = validate("--project", "flat", "view_to_attic", "attic_v2", "--no-images")
    assert [Path(result["reference"]).stem for result in run.results] == ["Living Room", "attic"]
    assert "attic_v2.png: now taken to be of attic.webp" in run.err


@pytest.mark.parametrize("images", ["all", "none"])
def test_reused_results_and_a_changed_profile_load_no_picture_library(command, project, put, script, images):
    put("restyled", project / "renders/second.png")
    Image.linear_gradient("L").point(lambda value: 255 * (value > 230)).save("mask.png")
    words = ("--project", "flat", "--ignore", "mask.png", "--images", images)
    command(*words, "--jobs", 1)
    for more in ([], ["--profile", "listing"]):
        done = script("validate", *words, *more, "--jobs", 2, env={"PYTHONPROFILEIMPORTTIME": "1"})
        loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
        assert "2 reused" in done.stdout and "validate_layout.case" in loaded
        assert not loaded & {"cv2", "numpy", "PIL", "multiprocessing"}
