import shutil
import tempfile

import pytest

from tests.review import studio


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path_factory, monkeypatch):
    folder = str(tmp_path_factory.mktemp("t"))
    monkeypatch.setenv("TMPDIR", folder)
    monkeypatch.setattr(tempfile, "tempdir", folder)


@pytest.fixture(scope="session")
def measured_once(tmp_path_factory):
    root = tmp_path_factory.mktemp("measured")
    studio.validate(studio.make_project(root), "--no-images")
    return root


@pytest.fixture
def project(measured_once, tmp_path):
    """A copy, so every test also shows that results follow a project that moved."""
    shutil.copytree(measured_once, tmp_path / "my studio")
    return tmp_path / "my studio/projects/Smith flat"


@pytest.fixture
def result_path(project):
    """Whatever the measurement says of this render, these tests want one in doubt."""
    path = project / "renders/diff_loft_result.json"
    finding = {
        "kind": "structure_lost",
        "box": [0.02, 0.2, 0.2, 0.6],
        "severity": 0.6,
        "text": "Lines are gone.",
    }
    studio.edit(path, overall="REVIEW", layout_verdict="REVIEW", layout_score=0.4321, findings=[finding])
    return path
