import pytest

from tests.review import studio
from tests.reviewers.scripted import kept_room
from tests.reviewers.stand_in import serving


@pytest.fixture(autouse=True)
def fresh_home_and_path(tmp_path_factory, monkeypatch):
    """No test here can find this machine's `claude`, `codex` or logins."""
    for name in ("HOME", "USERPROFILE", "PATH"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp(name)))


@pytest.fixture
def provider(monkeypatch):
    """Keys for every provider, and a stand-in that finds the sample room kept."""
    pytest.importorskip("pydantic_ai")
    monkeypatch.setattr("validate_layout.look.reviewers.provider_request.FIRST_PAUSE", 0.001)
    with serving() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        server.reply = kept_room
        yield server


@pytest.fixture
def pair(tmp_path):
    """The sample room, kept. Without a look it is REVIEW."""
    return [studio.copy_sample(name, tmp_path / f"{name}.jpg") for name in ("room", "restyled")]


@pytest.fixture
def validate(command):
    return lambda *words: command("validate", "--json", "--no-images", "--jobs", 1, *words)
