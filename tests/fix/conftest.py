import shutil

import pytest

from tests.review import studio


@pytest.fixture(scope="session")
def measured_project(tmp_path_factory):
    root = tmp_path_factory.mktemp("measured")
    studio.validate(studio.make_project(root), "--no-images")
    return root


@pytest.fixture
def project(measured_project, tmp_path):
    return shutil.copytree(measured_project, tmp_path / "my studio") / "projects/Smith flat"


@pytest.fixture
def look(command):
    """Records a blind look that finds the sample's left window gone."""

    def record(result):
        packet = command("review", "packet", result, "--json").result
        answer = studio.answered(packet, **studio.window_only_in(studio.photo_label(packet)))
        assert command("review", "record", result, answer, "--json").result["overall"] == "FAIL"
        return result

    return record


@pytest.fixture
def failed(project, look):
    return look(project / "renders/diff_loft_result.json")
