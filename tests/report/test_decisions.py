"""From the designer's page, by way of its saved file, to the project's verdicts."""

import json
import shutil
import time
from pathlib import Path

import pytest

from tests.review import studio


@pytest.fixture
def decide_on_page(visit, tmp_path_factory):
    """Accepts loft and rejects japandi. The file goes to a folder of its own, as a download does."""

    def run(path):
        page = visit(Path(path))
        for name, keys in (("loft", "aThe client's wish; $HOME"), ("japandi", "r")):
            page.locator(".cards a", has_text=name).click()
            page.locator("article.open").wait_for()
            page.keyboard.type(keys)
            page.get_by_role("link", name="All rooms").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Save decisions").click()
        saved = tmp_path_factory.mktemp("downloads") / download.value.suggested_filename
        download.value.save_as(saved)
        return saved

    return run


@pytest.fixture
def saved(validate, decide_on_page):
    validate("--report", "page.html")
    return decide_on_page("page.html")


def verdicts(run):
    return {result["id"]: result["overall"] for result in run.results}


def test_the_file_alone_is_enough_from_any_folder(saved, command, validate, project, monkeypatch):
    assert str(project.parents[1]) not in saved.read_text("utf-8") + Path("page.html").read_text("utf-8")
    monkeypatch.chdir(saved.parent)
    for _ in range(2):
        run = command("review", "decide", "--from", saved.name, "--json")
        assert (run.status, verdicts(run)) == (1, {"japandi": "FAIL", "loft": "PASS"})
    assert run.results[1]["review"]["reason"] == "The client's wish; $HOME"
    assert (project / "notes.md").read_text("utf-8").count("The client's wish") == 1
    assert verdicts(validate("--json")) == {"japandi": "FAIL", "loft": "PASS"}


def test_a_changed_picture_is_refused_by_name_in_a_project_that_moved(saved, command, project):
    moved = project.rename(project.with_name("Jones flat"))
    studio.copy_sample("room", moved / "renders/japandi.png")
    for words in ([], ["--project", "Jones flat"]):
        run = command("review", "decide", "--from", saved, "--json", *words)
        assert (run.status, verdicts(run)) == (2, {"loft": "PASS"})
        assert "japandi: not recorded" in run.err and len(run.err.splitlines()) == 1


def test_a_pass_covers_only_what_the_page_asked(saved, command, validate):
    validate("--profile", "listing")
    run = command("review", "decide", "--from", saved, "--json")
    assert verdicts(run)["loft"] == "FAIL"
    assert verdicts(validate("--json"))["loft"] == "PASS"


def test_loose_files_are_found_on_another_machine(command, decide_on_page, monkeypatch, tmp_path):
    for sample, name in (
        ("room", "lounge.jpg"),
        ("restyled", "loose/japandi.png"),
        ("window_gone", "loose/loft.png"),
    ):
        studio.copy_sample(sample, Path(name))
    command("lounge.jpg", "loose", "--jobs", 1, "--no-images", "--report", "page.html")
    saved = decide_on_page("page.html")
    monkeypatch.setenv("VALIDATE_LAYOUT_CACHE", str(tmp_path / "other cache"))
    run = command("review", "decide", "--from", saved, "--json")
    assert verdicts(run) == {"japandi": "FAIL", "loft": "PASS"}
    assert "| japandi " in command("review", "decide", "--from", edited(saved, "loft")).out


ONE = {"render": "loft", "reference_sha256": "a", "render_sha256": "b", "verdict": "PASS"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("<!doctype html>", "Save decisions"),
        ("[]", "not a file of decisions"),
        ('{"decisions": []}', "no decision"),
        (json.dumps({"schema": 2, "decisions": [ONE]}), "schema"),
        (json.dumps({"decisions": [ONE | {"reason": 3}]}), "reason"),
        (json.dumps({"decisions": [ONE | {"time": float("nan")}]}), "NaN"),
        (json.dumps({"page": "../x", "decisions": [ONE]}), "found no result for loft"),
    ],
)
def test_a_bad_file_gets_one_line(command, text, cause):
    Path("saved.json").write_text(text)
    run = command("review", "decide", "--from", "saved.json")
    (line,) = run.err.splitlines()
    assert run.status == 2 and "saved.json" in line and cause in line


def test_an_old_file_does_not_undo_a_later_decision(saved, command, project):
    command("review", "decide", "--project", project, "loft", "fail", "--reason", "On second thoughts.")
    run = command("review", "decide", "--from", saved, "--json")
    assert verdicts(run) == {"japandi": "FAIL", "loft": "FAIL"} and "a later decision stands" in run.err


def edited(saved, name, **changes):
    """The file with only this render's decision, changed."""
    values = json.loads(saved.read_bytes())
    values["decisions"] = [each | changes for each in values["decisions"] if each["render"] == name]
    saved.write_text(json.dumps(values))
    return saved


def test_a_decision_that_is_taken_back_leaves_the_render_to_the_check(saved, command, validate, project):
    command("review", "decide", "--from", saved)
    older = shutil.copy(saved, "older.json")
    run = command("review", "decide", "--from", edited(saved, "loft", verdict="OPEN", time=time.time()))
    assert run.status == 1 and "| japandi " in run.out  # which this file does not name
    assert "FAIL" in (project / "notes.md").read_text("utf-8").rsplit("\n#", 1)[1]
    command("review", "decide", "--from", older)
    (loft,) = validate("loft", "--json").results
    assert (loft["overall"], loft["review"]["by"]) == ("FAIL", "agent")
