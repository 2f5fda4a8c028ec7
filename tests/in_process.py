"""A fixture that runs a command without starting a process, for tests that make many calls."""

import json
import tempfile
from types import SimpleNamespace

import pytest

from validate_layout import cli


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """It runs in `tmp_path`. `lines` are the parsed lines of a `--json` run."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))  # review packets go there

    def run(name, *words):
        status = cli.run(name, [str(word) for word in words])
        out, err = capsys.readouterr()
        lines = [json.loads(line) for line in out.splitlines()] if "--json" in words else []
        return SimpleNamespace(status=status, out=out, err=err, lines=lines)

    return run
