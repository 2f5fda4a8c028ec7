import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.paths import REPOSITORY

HOOKS = json.loads((REPOSITORY / "hooks/hooks.json").read_text())["hooks"]
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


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
    """With no site-packages."""
    return subprocess.Popen([sys.executable, "-S", REPOSITORY / "scripts/hook.py"], text=True, **PIPES)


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


def test_a_subagents_render_is_told_to_the_main_agent(studio):
    save(studio, "projects/flat/renders/a.png")
    assert finish(start(), {"cwd": str(studio), "agent_id": "a1"}) == ""
    assert "a.png" in told(studio, prompt="Render the lounge.")


@pytest.mark.parametrize(
    "name",
    [
        "projects/flat/renders/diff_a_edges.png",
        "projects/flat/renders/a_4k_20260323_163334.png",
        "projects/flat/renders/videos/frame.png",
        "projects/flat/references/room.png",
        "projects/.template/renders/a.png",
        "output/log.txt",
        "projects/flat/.validate-layout/packets/A.png",
        "projects/flat/renders/.validate-layout/A.png",
        "output/.validate-layout/packets/A.png",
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


@pytest.mark.skipif(os.name == "nt", reason="its Pythons are shell scripts")
@pytest.mark.parametrize("shell", ["sh", "bash", "pwsh"])
@pytest.mark.parametrize("working", ["python3", "python", "py", None])
def test_the_command_finds_whichever_python_works(studio, tmp_path, monkeypatch, shell, working):
    program = shutil.which(shell) or pytest.skip(f"no {shell}")
    for name, line in {"python3": "exit 49", working: f'exec "{sys.executable}" "$@"'}.items():
        path = save(tmp_path, f"bin/{name}")  # the first is like the stub that Windows has
        path.write_text(f"#!/bin/sh\n{line}\n")
        path.chmod(0o755)
    (tmp_path / "Jo's plugins").symlink_to(REPOSITORY)
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(tmp_path / "Jo's plugins"))
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    save(studio, "projects/flat/renders/a.png")
    process = subprocess.Popen(
        [program, "-c", HOOKS["PostToolUse"][0]["hooks"][0]["command"]], text=True, **PIPES
    )
    assert ("a.png" in finish(process, {"cwd": str(studio)})) == bool(working)


def test_it_runs_after_every_tool_that_can_save_a_render():
    assert HOOKS["PostToolUse"] == HOOKS["PostToolUseFailure"]
    tools = ["Bash", "PowerShell", "Write", "Agent", "mcp__comfy__generate", "Read", "TodoWrite"]
    assert [tool for tool in tools if re.search(HOOKS["PostToolUse"][0]["matcher"], tool)] == tools[:5]


def test_a_render_saved_by_an_mcp_tool_or_a_failed_command(studio, tmp_path):
    render = save(studio, "projects/flat/renders/a.png")
    tool_input = {"save_to": str(render), "command": ["draw"], "file_path": None, "prompt": "/imagine " * 99}
    event = {"hook_event_name": "PostToolUseFailure", "cwd": str(tmp_path), "tool_input": tool_input}
    said = json.loads(start().communicate(json.dumps(event))[0])["hookSpecificOutput"]
    assert (said["hookEventName"], "a.png" in said["additionalContext"]) == ("PostToolUseFailure", True)
