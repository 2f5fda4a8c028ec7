import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_key_and_own_cache(monkeypatch, tmp_path_factory):
    for name in ("FAL_KEY", "FAL_KEY_ID", "FAL_KEY_SECRET"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("VALIDATE_LAYOUT_CACHE", str(tmp_path_factory.mktemp("cache")))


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
