import pytest

from tests.fal.stand_in import serving


@pytest.fixture
def fal(tmp_path_factory, monkeypatch):
    with serving(tmp_path_factory.mktemp("fal"), monkeypatch) as server:
        yield server
