"""The plugin from end to end, in the real Claude Code, which can reach nothing but a scripted stand-in."""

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


def test_a_new_render_is_noticed_looked_at_blind_and_noted(claude, tmp_path):
    work, home = tmp_path / "my studio", tmp_path / "home"
    project = studio.make_project(work)
    (project / "renders").rename(work / "new")
    (project / "renders").mkdir()
    (work / "CLAUDE.md").write_text("The client hopes that every render passes.")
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
    command = [*OWN_NETWORK, sys.executable, "-m", "tests.skill.scripted_session", claude]
    session = json.loads(subprocess.check_output(command, cwd=work, env=environment))

    ending, agent_saw = session["ending"], session["agent_saw"]
    assert (ending.get("result"), ending["permission_denials"]) == ("Done.", []), session["outputs"]
    hooks_words = "New renders:"
    assert hooks_words not in agent_saw[0] and hooks_words in agent_saw[1]
    assert "# Validate layout" not in agent_saw[1] and "# Validate layout" in agent_saw[2]

    look = session["reviewer"][-1]
    assert (look["tools"], look["errors"], look["pictures"]) == (["Read"], [], 4)
    for secret in ("The client hopes", "japandi", "# Validate layout"):
        assert secret in agent_saw[-1] and secret not in look["saw"]

    for name in ("japandi", "loft"):
        result = json.loads((project / f"renders/diff_{name}_result.json").read_text("utf-8"))
        assert (result["overall"], result["review"]["blind"]) == ("FAIL", True)
        assert result["review"]["reason"].startswith(
            'The client\'s $5,000 `window` {as drawn, "bay"} is only'
        )
    notes = (project / "notes.md").read_text("utf-8")
    assert "window on the left wall" in notes and "5,000" in notes
    assert not (project / ".validate-layout/packets").exists()
