import json
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from tests.paths import REPOSITORY, SCRIPTS
from validate_layout.common import dependencies

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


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


@pytest.mark.parametrize("locale", [ASCII_LOCALE, {"PYTHONIOENCODING": "cp1252"}])
def test_piped_output_and_csv_are_utf8_in_any_locale(script, tmp_path, locale):
    words = ["café.jpg", "客厅.jpg", "--csv", "o.csv"]
    (tmp_path / "café.jpg").write_bytes((REPOSITORY / "samples/room.jpg").read_bytes())
    done = script("validate", *words, cwd=tmp_path, env=locale)
    assert "客厅.jpg" in done.stderr and "客厅.jpg" in (tmp_path / "o.csv").read_text("utf-8")


SOURCE = "'validate-layout[dask] @ git+https://example.com/vl@v1'"


@pytest.mark.skipif(os.name == "nt", reason="quotes as sh does")
@pytest.mark.parametrize(
    ("mark", "advised"),
    [
        ("uv/tools/validate-layout/uv-receipt.toml", f"uv tool install --reinstall {SOURCE}"),
        ("uv/archive-v0/a1b2/pyvenv.cfg", f"uvx --from {SOURCE} validate-layout ..."),
        ("pipx/venvs/validate-layout/pipx_metadata.json", f"pipx install --force {SOURCE}"),
        (".cache/pipx/a1b2/pipx_metadata.json", f"pipx run --spec {SOURCE} validate-layout ..."),
        ("project/.venv/pyvenv.cfg", f"-m pip install {SOURCE}"),
    ],
)
def test_advice_on_an_extra_suits_the_installer(tmp_path, monkeypatch, mark, advised):
    home = (tmp_path / mark).parent
    home.mkdir(parents=True)
    (tmp_path / mark).touch()
    origin = {"url": "https://example.com/vl", "vcs_info": {"vcs": "git", "requested_revision": "v1"}}
    (home / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(metadata, "distribution", lambda name: metadata.PathDistribution(home))
    monkeypatch.setattr(sys, "prefix", str(home))
    monkeypatch.setattr(dependencies, "SETUP_SCRIPT", tmp_path / "absent")
    monkeypatch.setattr(dependencies, "_is_installed", lambda module: module == "pip")
    assert dependencies.advice(ModuleNotFoundError(name="distributed")).endswith(advised)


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
