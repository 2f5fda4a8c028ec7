"""`version-1/` is a project as commit 43cfb42 wrote it. It must open whole in every later version."""

import inspect
import json
import shutil
from pathlib import Path

import pytest

import validate_layout
from validate_layout.store.exports import load_result

FIXTURE = Path(__file__).parent / "version-1"
FLAGS = {
    "validate": "project root reference pairs gate threshold img2img keep-furniture ignore forget-ignore "
    "reference-depth render-depth depth-near require-depth depth-model max-fetches review offline out "
    "no-images json csv report client jobs force dask",
    "review": "json reason",
    "preflight": "root reference json",
    "fetch_depth": "out project root offline depth-model max-fetches json",
    "append_notes": "json",
}


@pytest.fixture
def flat(tmp_path, monkeypatch, command):
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("VALIDATE_LAYOUT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "projects/flat"


def saved(name):
    return json.loads((FIXTURE / f"projects/flat/diffs/diff_{name}_result.json").read_text("utf-8"))


def holds(new, old, same=lambda new, old: new == old):
    """Whether `new` has all that `old` has."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value, same) for key, value in old.items())
    if isinstance(old, list):
        return isinstance(new, list) and all(holds(a, b, same) for a, b in zip(new, old, strict=False))
    return same(new, old)


def without_old_keys(result):
    """Version 0.3 dropped them from `review`."""
    review = {
        key: value for key, value in result.get("review", {}).items() if key not in ("places", "differences")
    }
    return {**result, "review": review} if review else result


def validate(command, *words):
    run = command(
        "--project", "flat", "--offline", "--json", "--jobs", 1, "--no-images", "--gate", "layout", *words
    )
    return run, {result["id"]: result for result in run.results}


@pytest.mark.parametrize("name", ["plain", "rejected", "reviewed", "waiting"])
def test_each_result_opens_whole(flat, name):
    old = json.loads(json.dumps(saved(name)).replace("/tmp/studio", flat.parents[1].as_posix()))
    new = load_result(flat / f"diffs/diff_{name}_result.json").to_dict()
    assert holds(new, without_old_keys(old)) and len(new["findings"]) == len(old["findings"])


@pytest.mark.parametrize("words", [[], ["--out", "elsewhere"]])
def test_reviews_settings_notes_and_cached_depth_still_count(command, flat, words):
    notes = (flat / "notes.md").read_bytes()
    run, results = validate(command, *words)
    assert run.status == 1 and "warning" not in run.err
    for name, result in results.items():
        assert holds(
            result,
            without_old_keys(saved(name)),
            lambda new, old: old is None or new is None or type(new) is type(old),
        )
        assert result["ignore"] == saved(name)["ignore"]
    assert (results["rejected"]["overall"], results["rejected"]["review"]) == (
        "FAIL",
        without_old_keys(saved("rejected"))["review"],
    )
    assert (results["reviewed"]["overall"], results["reviewed"]["review"]) == (
        "FAIL",
        without_old_keys(saved("reviewed"))["review"],
    )
    assert (results["plain"]["overall"], results["plain"]["basis"]) == ("PASS", "pictures and depth")
    assert (flat / "notes.md").read_bytes().startswith(notes)
    assert json.loads((flat / "validate-layout.json").read_text("utf-8"))["client"] == "kept as it is"


def test_its_decision_and_settings_survive_files_renamed_before_the_upgrade(command, flat):
    (flat / "renders/rejected.jpg").rename(flat / "renders/second.jpg")
    (flat / "references/lounge.jpg").rename(flat / "references/salon.jpg")
    second = validate(command, "second")[1]["second"]
    assert (second["overall"], second["ignore"]) == ("FAIL", saved("rejected")["ignore"])


def test_its_open_packet_is_passed_over_and_a_new_one_is_made(command, flat):
    result = flat / "diffs/diff_waiting_result.json"
    run = command("review", "record", result, "answer.json")
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert Path(command("review", "packet", result, "--json").result["prompt"]).exists()


def test_its_results_are_not_noted_twice_and_fill_a_table(command, flat):
    run = command("append-notes", flat / "notes.md", *sorted(flat.glob("diffs/*.json")), "--json")
    assert [line["added"] for line in run.results] == [False] * 4
    validate(command, "plain", "--csv", "table.csv")
    released = (
        "id,overall,layout_score,findings,recommendation,prompt_hint,framing,basis,gate,layout_verdict,"
        "reviewed_by,ssim_score,ssim_verdict,depth_ssim,edge_iou,pixels_changed_pct,reference,render,"
        "findings_picture,result_file,warnings,error"
    )
    assert Path("table.csv").read_text("utf-8-sig").startswith(released)


@pytest.mark.parametrize("name", FLAGS)
def test_every_flag_is_still_there(script, name):
    usage = script(name, "--help").stdout
    assert [flag for flag in FLAGS[name].split() if f"--{flag}" not in usage] == []


def test_the_function_keeps_its_arguments_and_their_defaults(flat):
    parameters = inspect.signature(validate_layout.validate_layout).parameters
    assert list(parameters)[:4] == ["original_path", "rendered_path", "output_dir", "render_name"]
    released = {"threshold": None, "img2img": False, "keep_furniture": False, "ignore": ()}
    released |= {
        "images": True,
        "force": False,
        "reference_depth": None,
        "render_depth": None,
        "depth_near": None,
    }
    released |= {
        "depth_model": None,
        "require_depth": False,
        "max_fetches": 50,
        "offline": False,
        "review": None,
    }
    assert {name: parameters[name].default for name in released} == released
    result = validate_layout.validate_layout(
        flat / "references/lounge.jpg", flat / "renders/plain.jpg", "out", gate="layout", **released
    )
    assert type(result) is dict and set(saved("plain")) <= set(result)
