"""`version-0.2/` is what commit 1d86414 wrote: a project, and loose files with their reviews in `cache/`."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from tests.released.test_version_1 import holds, without_old_keys
from validate_layout.store.exports import load_result

FIXTURE = Path(__file__).parent / "version-0.2"
RESULTS = sorted(path.relative_to(FIXTURE).as_posix() for path in FIXTURE.rglob("diff_*_result.json"))
REVIEWED = {"accepted": "PASS", "changed": "FAIL", "kept": "PASS", "rejected": "FAIL"}
UNEARNED = ["empty_look", "on_the_page", "unseen"]  # these had a PASS that nobody's eyes stood behind


@pytest.fixture
def flat(tmp_path, monkeypatch, command):
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("VALIDATE_LAYOUT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "projects/flat"


def saved(name):
    return json.loads((FIXTURE / f"projects/flat/diffs/diff_{name}_result.json").read_text("utf-8"))


def validate(command, *words):
    run = command("--json", "--jobs", 1, "--no-images", *words)
    return {result["id"]: result for result in run.results}


def new_entries(flat):
    before, now = ((folder / "notes.md").read_text("utf-8") for folder in (FIXTURE / "projects/flat", flat))
    assert now.startswith(before)
    return sorted(entry.split()[0] for entry in now[len(before) :].split("### Layout Validation — ")[1:])


@pytest.mark.parametrize("name", RESULTS)
def test_each_result_opens_whole(flat, name):
    old = json.loads((FIXTURE / name).read_text("utf-8").replace("/tmp/studio", Path.cwd().as_posix()))
    new = load_result(Path(name)).to_dict()
    reviews = old.pop("reviews", [])
    assert [(each["id"], each["reason"]) for each in new.get("reviews", [])] == [
        (each["id"], each["reason"]) for each in reviews
    ]
    old = without_old_keys(old)
    assert [key for key in old if not holds(new, {key: old[key]})] in ([], ["require_review"])


def test_the_project_keeps_all_it_had_and_only_unearned_passes_get_a_new_entry(command, flat):
    for _ in range(2):
        results = validate(command, "--project", "flat")
        assert new_entries(flat) == UNEARNED
    for name, verdict in REVIEWED.items():
        review, old = results[name]["review"], saved(name)["review"]
        assert (results[name]["overall"], review["id"], review["reason"]) == (
            verdict,
            old["id"],
            old["reason"],
        )
    assert all(results[name]["overall"] != "PASS" and results[name]["waiting_for"] for name in UNEARNED)
    assert "listed nothing" in results["empty_look"]["reopened"]
    for name, result in results.items():
        assert all(result[key] == saved(name)[key] for key in ("tags", "keep", "mask_sha256"))
    settings = (folder / "validate-layout.json" for folder in (flat, FIXTURE / "projects/flat"))
    assert holds(*(json.loads(path.read_text("utf-8")) for path in settings))


def test_its_results_are_not_noted_twice(command, flat):
    command("append-notes", flat / "notes.md", *sorted(flat.glob("diffs/*.json")))
    assert new_entries(flat) == []


@pytest.mark.parametrize("lost", ["diffs", ".validate-layout"])
def test_either_copy_of_its_reviews_will_do(command, flat, lost):
    shutil.rmtree(flat / lost)
    results = validate(command, "--project", "flat", *REVIEWED)
    assert {name: (r["overall"], r["looked"]) for name, r in results.items()} == {
        name: (verdict, True) for name, verdict in REVIEWED.items()
    }


@pytest.mark.parametrize("validated_first", [False, True])
def test_the_answer_in_its_open_packet_is_recorded(command, flat, validated_first):
    if validated_first:
        validate(command, "--project", "flat", "waiting")
    result = command("review", "record", "--project", "flat", "--json").result
    assert (result["id"], result["overall"], result["looked"]) == ("waiting", "FAIL", True)
    assert result["findings"][0]["text"] == "The window on the left wall is gone."
    assert new_entries(flat) == ["waiting"] and not (flat / ".validate-layout/packets").exists()


def test_its_decisions_file_counts_once_and_a_copy_overrules_nothing(command, flat):
    for _ in range(2):
        result = command("review", "decide", "--from", "decisions.json", "--json").result
        assert (result["overall"], result["review"]["reason"]) == ("FAIL", "Too dark.")
    assert new_entries(flat) == ["on_the_page"]
    command("review", "decide", "--project", "flat", "on_the_page", "pass", "--reason", "Fine after all.")
    shutil.copy("decisions.json", "copy.json")
    assert command("review", "decide", "--from", "copy.json").status == 0


@pytest.mark.parametrize("lost", ["loose/checks", "cache"])
def test_the_reviews_of_loose_files_still_count(command, flat, lost):
    shutil.rmtree(lost)
    results = validate(command, "loose/room.jpg", "loose", "--out", "loose/checks", "--gate", "layout")
    assert {name: (r["overall"], r["review"]["by"]) for name, r in results.items()} == {
        "japandi": ("FAIL", "user"),
        "loft": ("FAIL", "agent"),
    }


def test_an_old_rejection_stays_with_the_pixels_from_then_on(command, flat):
    validate(command, "--project", "flat", "rejected")
    Image.open(flat / "renders/rejected.jpg").save(flat / "renders/final.png")
    assert validate(command, "--project", "flat", "final")["final"]["review"]["by"] == "user"
