import shutil

import pytest

from tests.review import studio


@pytest.fixture(scope="session")
def measured_once(tmp_path_factory):
    root = tmp_path_factory.mktemp("measured")
    studio.validate(studio.make_project(root), "--images", "findings")
    return root


@pytest.fixture
def project(measured_once, tmp_path):
    """A copy, so every test also shows that results follow a project that moved."""
    shutil.copytree(measured_once, tmp_path / "my studio")
    return tmp_path / "my studio/projects/Smith flat"


@pytest.fixture
def result_path(project):
    """Of the render that lost its window."""
    return project / "renders/diff_loft_result.json"


@pytest.fixture
def verdicts(command):
    """Validates, and returns each render's verdict by its label."""

    def run(*words):
        done = command("validate", "--json", "--jobs", 1, "--images", "findings", *words)
        return {result["label"]: result["overall"] for result in done.results}

    return run
