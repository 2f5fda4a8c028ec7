"""A change that ships can't pass the checks under the version that plugin users already have."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

GUARD = Path(__file__).parents[2] / ".ci" / "check-version"


@pytest.mark.skipif(not (shutil.which("git") and shutil.which("bash")), reason="needs git and bash")
def test_only_a_shipped_change_needs_a_new_version(tmp_path):
    def run(*command):
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False)

    def commit(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        run("git", "add", name)
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", name)
        return run("bash", str(GUARD))

    run("git", "init")
    assert commit(".claude-plugin/plugin.json", '{"version": "1.0"}\n').returncode == 0
    assert commit("docs/usage.md", "Not shipped.").returncode == 0
    stale = commit("scripts/validate.py", "print()")
    assert stale.returncode == 1
    assert "scripts/validate.py" in stale.stderr
    assert commit(".claude-plugin/plugin.json", '{"version": "1.1"}\n').returncode == 0
