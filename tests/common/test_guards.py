"""Outputs, folder listings and locks."""

import errno
import os
import threading
from pathlib import Path

import pytest

from validate_layout import InputError
from validate_layout.common.files import absolute
from validate_layout.common.folders import pictures_under
from validate_layout.common.locks import locked
from validate_layout.common.outputs import guard_outputs
from validate_layout.common.tables import write_table
from validate_layout.present.summary import CSV_COLUMNS
from validate_layout.run.pages import write_report


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")


@pytest.mark.parametrize("name", ["a.png", "A.PNG", "in/../a.png", "soft", "hard", "notes.md"])
def test_no_output_is_an_input_under_any_name(name):
    make("a.png", "in/b")
    Path("soft").symlink_to("a.png")
    os.link("a.png", "hard")
    with pytest.raises(InputError, match="--out would replace a file that this run uses"):
        guard_outputs({"--out": Path(name), "--csv": None}, [None, absolute("a.png"), Path("notes.md")])


def test_two_outputs_are_not_one_file():
    with pytest.raises(InputError, match="both --csv and --report"):
        guard_outputs({"--csv": Path("x"), "--report": Path("X")}, [])


def test_an_option_replaces_only_what_it_wrote():
    write_table(Path("ours.csv"), CSV_COLUMNS, [])
    write_report(Path("ours.html"), [], None, client=False)
    write_table(Path("pairs.csv"), ["id", "reference", "render"], [])
    Path("mine.html").write_text("<!doctype html><title>validate-layout</title>")
    Path("empty").touch()
    make("notes.md", "folder/a")
    for option, own in (("--csv", "ours.csv"), ("--report", "ours.html")):
        guard_outputs({option: Path("new")}, [])
        for path in Path().iterdir():
            if path.name in (own, "empty"):
                guard_outputs({option: path}, [])
            else:
                with pytest.raises(InputError, match=f"{path}: {option} "):
                    guard_outputs({option: path}, [])


def test_a_listing_is_in_natural_order_and_follows_a_link_once():
    make(
        "r/10.png", "r/2.JPG", "r/a/1.png", "r/z.png", "r/.b.png", "r/.old/1.png", "r/Videos/1.png", "r/a.txt"
    )
    make("elsewhere/1.png")
    for link, target in (("r/0", "a"), ("r/far", "../elsewhere"), ("r/same", "../elsewhere")):
        Path(link).symlink_to(target)
    listing = pictures_under(Path("r"), skip=["videos"])
    assert listing.pictures == [
        Path("r", name) for name in ("2.JPG", "10.png", "z.png", "a/1.png", "far/1.png")
    ]
    assert listing.problems == []
    assert len(pictures_under(Path("r"), deep=False).pictures) == 3


def test_a_listing_names_what_it_leaves_out(monkeypatch):
    make("r/a.png", "r/shut/b.png")
    for link, target in (("r/loop.jpg", "loop.jpg"), ("r/gone.png", "nothing"), ("r/up", "..")):
        Path(link).symlink_to(target)

    def iterdir(path, real=Path.iterdir):  # permissions don't stop root
        if path.name == "shut":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path)

    monkeypatch.setattr(Path, "iterdir", iterdir)
    listing = pictures_under(Path("r"))
    assert listing.pictures == [Path("r/a.png")]
    assert {path.name: cause for path, cause in listing.problems} == {
        "gone.png": "is a link to something that is not there",
        "loop.jpg": "is a link that leads round in a loop",
        "shut": "can't be read (Permission denied)",
        "up": "is a link that leads round in a loop",
    }
    assert absolute("r/loop.jpg/../a.png").name == "a.png"


def test_a_lock_is_reentrant_and_keeps_other_threads_out():
    order = []

    def other():
        with locked(Path("p")):
            order.append("other")

    thread = threading.Thread(target=other)
    with locked(Path("p")):
        with locked(absolute("p")):
            thread.start()
        thread.join(0.2)
        order.append("holder")
    thread.join()
    assert order == ["holder", "other"]
    assert all(path.name.startswith(".") for path in Path("p").iterdir())
