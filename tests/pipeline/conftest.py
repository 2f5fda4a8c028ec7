from types import SimpleNamespace

import pytest
from PIL import Image, ImageOps

from tests.paths import SAMPLES


@pytest.fixture
def validate(command):
    """With a gate, so that measuring alone can pass a render."""
    return lambda *words: command("validate", "--json", "--jobs", 1, "--gate", "layout", *words)


@pytest.fixture(scope="session")
def pictures():
    """A room, and renders whose verdicts are beyond doubt."""
    room = Image.open(SAMPLES / "room.jpg").convert("RGB").resize((480, 320), Image.Resampling.LANCZOS)
    return SimpleNamespace(
        room=room,
        tinted=Image.blend(room, Image.new("RGB", room.size, (200, 120, 40)), 0.2),
        restyled=Image.open(SAMPLES / "restyled.jpg").resize((540, 360), Image.Resampling.LANCZOS),
        mirrored=ImageOps.mirror(room),
        other_room=ImageOps.flip(room),
        black=Image.new("RGB", room.size),
    )


@pytest.fixture
def put(pictures, command, tmp_path, monkeypatch):
    """Saves one of `pictures` under the current folder, whose path has a space and an accent."""
    folder = tmp_path / "my désigns"
    folder.mkdir()
    monkeypatch.chdir(folder)  # after `command` has chosen its own

    def save(picture, name):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        getattr(pictures, picture).save(path)
        return path

    return save


@pytest.fixture
def pair(put):
    return put("room", "room.png"), put("tinted", "warm.png")


@pytest.fixture
def project(put):
    put("room", "projects/flat/references/Living Room.PNG")
    return put("tinted", "projects/flat/renders/warm_v2.png").parents[1]


@pytest.fixture
def no_measuring(monkeypatch):
    """After the call, a pair that is not reused is an ERROR."""

    def refuse(*arguments, **options):
        raise AssertionError("measured again")

    return lambda: monkeypatch.setattr("validate_layout.case.Case.measure", refuse)
