"""The plugin and the MCP server in the real Claude Code, which can reach nothing but a scripted stand-in."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.paths import REPOSITORY, SCRIPTS
from tests.review import studio

OWN_NETWORK = ["unshare", "--map-root-user", "--net"]


@pytest.fixture
def claude():
    path = os.environ.get("VALIDATE_LAYOUT_TEST_CLAUDE") or shutil.which("claude")
    can_isolate = shutil.which("unshare") and not subprocess.run([*OWN_NETWORK, "true"]).returncode
    if not (path and can_isolate):
        pytest.skip("needs `claude` and a network namespace")
    return path


def session_of(claude, door, work):
    home = work.with_name("home")
    home.mkdir()
    programs = [Path(sys.executable).parent, Path(shutil.which("node") or claude).parent, "/usr/bin", "/bin"]
    environment = {
        "HOME": str(home),
        "TMPDIR": str(home),
        "PATH": os.pathsep.join(map(str, programs)),
        "PYTHONPATH": os.pathsep.join(map(str, (SCRIPTS, REPOSITORY))),
        "LANG": "C.UTF-8",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    command = [*OWN_NETWORK, sys.executable, "-m", "tests.skill.scripted_session", claude, door]
    session = json.loads(subprocess.check_output(command, cwd=work, env=environment))
    ending = session["ending"]
    assert (ending.get("result"), ending["permission_denials"]) == ("Done.", []), session["outputs"]
    return session


def results_in(project):
    files = (project / f"renders/diff_{name}_result.json" for name in ("japandi", "loft"))
    return [json.loads(file.read_text("utf-8")) for file in files]


def test_a_delegated_render_is_noticed_looked_at_blind_and_noted(claude, tmp_path):
    work = tmp_path / "my studio"
    project = studio.make_project(work)
    (project / "renders").rename(work / "new")
    (project / "renders").mkdir()
    (work / "CLAUDE.md").write_text("The client hopes that every render passes.")
    session = session_of(claude, "plugin", work)

    agent_saw = session["agent_saw"]
    hooks_words = "New renders:"
    assert hooks_words not in agent_saw[0] and hooks_words in agent_saw[1]
    assert "# Validate layout" not in agent_saw[1] and "# Validate layout" in agent_saw[2]

    look = session["reviewer"][-1]
    assert (look["tools"], look["errors"], look["pictures"]) == (["Read"], [], 4)
    for secret in ("The client hopes", "japandi", "# Validate layout"):
        assert secret in agent_saw[-1] and secret not in look["saw"]

    for result, verdict in zip(results_in(project), ("PASS", "FAIL"), strict=True):
        assert (result["overall"], result["review"]["blind"]) == (verdict, True), session["outputs"]
        assert result["review"]["reason"].startswith('The client\'s $5,000 `window` {as drawn, "bay"} is')
    notes = (project / "notes.md").read_text("utf-8")
    assert "window on the left wall" in notes and "5,000" in notes
    assert not (project / ".validate-layout/packets").exists()
    assert "mcp__" not in json.dumps(session["tools"])  # the plugin starts no server


def test_claude_code_as_an_mcp_host_is_shown_the_pictures_and_their_labels(claude, tmp_path):
    pytest.importorskip("mcp")
    project = studio.make_project(tmp_path / "my studio")
    first, _, verdicts = session_of(claude, "mcp", tmp_path / "my studio")["outputs"]
    assert "Picture A:\n[picture]" in first and "Picture B:\n[picture]" in first and "## Answer" in first
    assert "Done: 1 PASS, 1 FAIL" in verdicts and "[picture]" in verdicts
    assert [result["review"]["blind"] for result in results_in(project)] == [False, False]
