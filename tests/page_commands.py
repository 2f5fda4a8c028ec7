"""Runs the commands of a page in `references/` as an agent would: in a shell, with paths filled in."""

import os
import re
import shlex
import subprocess
import sys

from tests.paths import REPOSITORY


def commands_of(page):
    text = (REPOSITORY / "references" / page).read_text(encoding="utf-8")
    return [line.strip() for line in text.splitlines() if line.strip().startswith("python3 ")]


def run_command(command, folder, **values):
    assert " " in str(folder)
    values["SKILL_DIR"] = REPOSITORY
    filled = re.sub(rf"(?<=')({'|'.join(values)})\b", lambda found: str(values[found[0]]), command)
    filled = filled.replace("python3", shlex.quote(sys.executable), 1)
    env = {**os.environ, "TMPDIR": str(folder)}  # review packets go there
    done = subprocess.run(filled, shell=True, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout
