import os

# Before NumPy loads: its idle threads would spin on the cores that the tests need.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass

import pytest
from hypothesis import settings

from tests.paths import SCRIPTS
from validate_layout import cli

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")

# How the variables begin that hold keys, logins and addresses, or that choose a reviewer.
OUTSIDE_SERVICES = (
    *("FAL_KEY", "ANTHROPIC_", "OPENAI_", "OPENROUTER_", "GOOGLE_", "GEMINI_", "CLAUDE", "CODEX_"),
    "VALIDATE_LAYOUT_REVIEW",
)


@pytest.fixture(autouse=True)
def no_key_and_own_cache(monkeypatch, tmp_path_factory):
    for name in list(os.environ):
        if name.startswith(OUTSIDE_SERVICES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("VALIDATE_LAYOUT_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def fal(tmp_path_factory, monkeypatch):
    """A key, and a loopback stand-in for fal.ai."""
    from tests.fal.stand_in import serving

    with serving(tmp_path_factory.mktemp("fal"), monkeypatch) as server:
        yield server


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def results(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def result(self):
        (only,) = self.results
        return only


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command line in `tmp_path` and in this process, which saves starting Python and OpenCV."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))  # review packets go there

    def run(*words):
        status = cli.main([str(word) for word in words])
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def script():
    """Runs `scripts/NAME.py` as a user would. No run may end in a traceback."""

    def run(name, *words, cwd=None, env=None):
        done = subprocess.run(
            [sys.executable, SCRIPTS / f"{name}.py", *map(str, words)],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
