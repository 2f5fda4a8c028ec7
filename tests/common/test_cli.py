import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.paths import REPOSITORY, SCRIPTS
from validate_layout.common import dependencies


def test_an_unexpected_error_is_one_line_and_no_fail(command, monkeypatch):
    monkeypatch.setattr("validate_layout.commands.scene_metrics.run", lambda args: {}["key"])
    run = command("scene-metrics", "a.png")
    assert (run.status, run.err.count("\n"), "unexpectedly: KeyError" in run.err) == (2, 1, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_an_error(tmp_path):
    with Path("/dev/full").open("w") as full:
        words = [sys.executable, SCRIPTS / "preflight.py"]
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, b"error: No space left on device\n")


@pytest.mark.parametrize("locale", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1252"}])
def test_piped_output_and_csv_are_utf8_in_any_locale(script, tmp_path, locale):
    words = ["café.jpg", "客厅.jpg", "--csv", "o.csv"]
    (tmp_path / "café.jpg").write_bytes((REPOSITORY / "samples/room.jpg").read_bytes())
    done = script("validate", *words, cwd=tmp_path, env=locale)
    assert "客厅.jpg" in done.stderr and "客厅.jpg" in (tmp_path / "o.csv").read_text("utf-8")


def test_advice_on_an_extra_never_names_the_bare_package(tmp_path, monkeypatch):
    monkeypatch.setattr(dependencies, "SETUP_SCRIPT", tmp_path / "absent")
    assert "validate-layout[dask] @ git+" in dependencies.advice(ModuleNotFoundError(name="distributed"))


def test_a_skill_gets_an_extra_from_its_setup_script_and_then_switches(monkeypatch):
    advice = dependencies.advice(ModuleNotFoundError(name="pydantic_ai"))
    assert advice.endswith("--with reviewers") and "setup_env.py" in advice
    started = []
    monkeypatch.setattr(os, "execve", lambda python, *_: started.append(Path(python)))
    monkeypatch.setattr(dependencies, "_is_installed", lambda module: module != "pydantic_ai")
    own = dependencies.own_environment()
    dependencies.python_of(own).parent.mkdir(parents=True)
    for path in (dependencies.python_of(own), *(dependencies.ready_mark(own, name) for name in ("", "dask"))):
        path.touch()
    dependencies.switch_if_needed([])
    assert started == []
    dependencies.ready_mark(own, "reviewers").touch()
    dependencies.switch_if_needed([])
    assert started == [dependencies.python_of(own)]
