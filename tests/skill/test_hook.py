import json
import os
import subprocess
import sys

import pytest

from tests.paths import REPOSITORY


@pytest.fixture
def studio(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_PLUGIN_DATA", str(tmp_path / "plugin data"))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.delenv("VALIDATE_LAYOUT_AUTO", raising=False)
    (tmp_path / "my studio/projects/flat/renders").mkdir(parents=True)
    return tmp_path / "my studio"


def save(root, name, age=0):
    path = root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"picture")
    if age:
        os.utime(path, (path.stat().st_mtime - age,) * 2)
    return path


def start():
    """As hooks.json has it, but with no site-packages."""
    hook = json.loads((REPOSITORY / "hooks/hooks.json").read_text())["hooks"]["PostToolUse"][0]["hooks"][0]
    words = [word.replace("${CLAUDE_PLUGIN_ROOT}", str(REPOSITORY)) for word in hook["args"]]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-S", *words], text=True, **pipes)


def finish(process, event):
    out, err = process.communicate(event if isinstance(event, str) else json.dumps(event))
    assert (process.returncode, err) == (0, "")
    return json.loads(out)["hookSpecificOutput"]["additionalContext"] if out else ""


def told(cwd, **tool_input):
    return finish(start(), {"cwd": str(cwd), "tool_input": tool_input or {"command": "python render.py"}})


def test_a_burst_is_told_together_and_once(studio):
    names = ["projects/flat/renders/a.png", "projects/flat/renders/été.JPG", "output/japandi/flux/1.webp"]
    for name in names:
        save(studio, name)
    context = told(studio)
    assert all(name in context for name in names)
    assert told(studio) == ""


@pytest.mark.parametrize(
    "name",
    [
        "projects/flat/renders/diff_a_edges.png",
        "projects/flat/renders/a_4k_20260323_163334.png",
        "projects/flat/renders/videos/frame.png",
        "projects/flat/references/room.png",
        "projects/.template/renders/a.png",
        "output/log.txt",
    ],
)
def test_what_is_no_render(studio, name):
    save(studio, name)
    assert told(studio) == ""


def test_old_renders_are_left_but_one_moved_in_or_overwritten_is_new(studio):
    save(studio, "projects/flat/renders/old.png", age=9000)
    assert told(studio) == ""
    save(studio, "projects/flat/renders/moved.png", age=9000)
    assert "moved.png" in told(studio)
    save(studio, "projects/flat/renders/old.png")
    context = told(studio)
    assert "old.png" in context and "moved.png" not in context


def test_a_render_that_is_validated_already_is_not_told(studio):
    save(studio, "projects/flat/renders/a.png", age=5)
    save(studio, "projects/flat/renders/diff_a_result.json")
    save(studio, "projects/flat/renders/b.png")
    assert told(studio, command="python3 scripts/validate.py --project flat b.png --out elsewhere") == ""


def test_found_from_inside_the_project_and_from_a_write(studio, tmp_path):
    save(studio, "projects/flat/renders/a.png")
    assert told(studio / "projects/flat/renders").count("a.png") == 1
    assert "b.png" in told(tmp_path, file_path=str(save(studio, "projects/flat/renders/b.png")))


def test_an_unrelated_output_folder_is_left_alone(studio, tmp_path):
    save(tmp_path, "charts/output/plot.png")
    assert told(tmp_path / "charts") == ""
    assert not (tmp_path / "plugin data").exists()


@pytest.mark.parametrize("switch", ["variable", ".no-validate-layout", "projects/flat/.no-validate-layout"])
def test_opting_out(studio, monkeypatch, switch):
    save(studio, "projects/flat/renders/a.png")
    if switch == "variable":
        monkeypatch.setenv("VALIDATE_LAYOUT_AUTO", "0")
    else:
        save(studio, switch)
    assert told(studio) == ""


def test_parallel_hooks_tell_once(studio):
    save(studio, "projects/flat/renders/a.png")
    processes = [start() for _ in range(4)]
    for process in processes:
        process.stdin.write(json.dumps({"cwd": str(studio)}))
        process.stdin.close()
        process.stdin = None
    assert sum("a.png" in finish(process, "") for process in processes) == 1


def test_a_large_burst_fits_the_limit_on_context(studio):
    for number in range(300):
        save(studio, f"projects/flat/renders/{number}.png")
    context = told(studio)
    assert "280 more" in context and len(context) < 10_000


@pytest.mark.parametrize("event", ["", "not json", "[]", '{"cwd": 3}', '{"cwd": "/no/such/folder"}'])
def test_bad_input_is_silent(studio, event):
    assert finish(start(), event) == ""


def test_without_a_place_for_its_state_it_stays_silent(studio, tmp_path):
    save(tmp_path, "plugin data")
    save(studio, "projects/flat/renders/a.png")
    assert told(studio) == ""
