"""A decision belongs to the content of two pictures, wherever they go and whatever they are called."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from tests.review import studio
from validate_layout.model.look import Element, Look
from validate_layout.store.store import Store


@pytest.fixture
def verdicts(verdicts):
    """With a gate, so that a rejection that got lost would show as a PASS."""
    return lambda *words: verdicts("--gate", "layout", *words)


@pytest.fixture
def rejected(command, project):
    """The render that measuring passes, rejected by the user."""
    command("review", "decide", project / "renders/diff_japandi_result.json", "fail", "--reason", "The door.")
    return project / "renders/japandi.png"


def last_verdict(project, render):
    entries = (project / "notes.md").read_text("utf-8").split("### Layout Validation")
    return [entry for entry in entries if f"/{render}`" in entry][-1].split("| Overall | ")[1].split()[0]


def test_it_survives_renaming_and_moving(project, rejected, verdicts, tmp_path, monkeypatch):
    (project / "renders/old").mkdir()
    rejected.rename(project / "renders/old/first.png")
    (project / "references/lounge.jpg").rename(project / "references/salon.jpg")
    for path in project.rglob("diff_*"):
        path.unlink()
    moved = Path(shutil.move(project, tmp_path / "elsewhere"))
    monkeypatch.setenv("VALIDATE_LAYOUT_CACHE", str(tmp_path / "another machine"))
    assert verdicts("--project", moved)["old/first"] == last_verdict(moved, "first.png") == "FAIL"


def test_it_survives_another_output_folder(project, rejected, verdicts, command):
    assert verdicts("--project", project, "--out", "out")["japandi"] == "FAIL"
    assert verdicts(project / "references/lounge.jpg", rejected, "--out", "loose") == {"japandi": "FAIL"}
    (project / "validate-layout.json").write_text('{"diff_folder": "diffs"}')
    assert verdicts("--project", project)["japandi"] == "FAIL"


def test_it_survives_a_run_against_another_photo(project, rejected, verdicts):
    other = studio.copy_sample("room", project / "references/other.png")
    assert verdicts("--project", project, "japandi", "--reference", other) == {"japandi": "FAIL"}
    assert verdicts("--project", project, "japandi", "--reference", "lounge") == {"japandi": "FAIL"}
    assert last_verdict(project, "japandi.png") == "FAIL"


def test_it_comes_back_with_an_overwritten_render_whose_pictures_do_not_linger(
    project, rejected, verdicts, command
):
    content, picture = rejected.read_bytes(), project / "renders/diff_japandi_findings.png"
    studio.copy_sample("restyled", rejected, (480, 320))
    assert command("--project", project, "japandi", "--no-images").status == 3 and not picture.exists()
    rejected.write_bytes(content)
    assert verdicts("--project", project)["japandi"] == last_verdict(project, "japandi.png") == "FAIL"
    rejected.write_text("<html>")
    assert command("--project", project, "japandi").status == 2 and not list(project.rglob("diff_japandi*"))


def test_a_decision_on_loose_files_follows_them_too(command, verdicts):
    photo, render = (
        studio.copy_sample("room", Path("a/room.png")),
        studio.copy_sample("restyled", Path("a/new.png")),
    )
    verdicts(photo, render, "--out", "first")
    command("review", "decide", "first/diff_new_result.json", "fail", "--reason", "No.")
    shutil.rmtree("first")
    Path("a").rename("b")
    assert verdicts("b/room.png", Path("b/new.png").rename("b/renamed.png")) == {"renamed": "FAIL"}


def test_a_look_serves_whatever_is_ignored_while_the_reviewer_works(command, project, result_path, verdicts):
    verdicts("--project", project, "--ignore", "0,0.1,0.35,0.75")
    packet = command("review", "packet", result_path, "--json").result
    verdicts("--project", project, "--forget-ignore")
    studio.answered(packet, **studio.window_only_in(studio.photo_label(packet)))
    assert command("review", "record", result_path).status == 1
    for words, verdict in ((["--ignore", "0,0,0.4,0.8"], "PASS"), (["--forget-ignore"], "FAIL")):
        assert verdicts("--project", project, *words)["loft"] == last_verdict(project, "loft.png") == verdict


def test_the_notes_follow_require_review(project, verdicts):
    for words, verdict in ((["--require-review"], "REVIEW"), ([], "PASS")):
        assert (
            verdicts("--project", project, *words)["japandi"]
            == last_verdict(project, "japandi.png")
            == verdict
        )


@pytest.mark.parametrize("text", ["", "{", "null", "[]"])
def test_a_damaged_review_stops_only_its_render_and_never_leaves_a_pass(project, rejected, command, text):
    (project / "renders/diff_japandi_result.json").unlink()
    for stored in (project / ".validate-layout/reviews").rglob("*.json"):
        stored.write_text(text)
    run = command("--project", project, "--gate", "layout", "--no-images", "--json", "--jobs", 1)
    damaged, other = run.results
    assert (run.status, damaged["overall"], other["overall"]) == (2, "ERROR", "FAIL")
    assert all(part in damaged["error"] for part in ("japandi.png", stored.name, "delete it"))


@pytest.mark.parametrize("text", ["", "{", "null", "[]"])
def test_a_damaged_review_is_restored_from_the_copy_in_its_result(project, rejected, verdicts, text):
    for stored in (project / ".validate-layout/reviews").rglob("*.json"):
        stored.write_text(text)
    assert verdicts("--project", project)["japandi"] == "FAIL"


@pytest.mark.parametrize("key", ["./references/lounge.jpg", "references\\lounge.jpg", "Lounge.JPG", "lounge"])
def test_settings_take_any_spelling_and_follow_a_renamed_photo(project, verdicts, key):
    (project / "validate-layout.json").write_text(
        json.dumps({"rooms": {key: {"ignore": [[0, 0.1, 0.35, 0.75]]}}})
    )
    assert verdicts("--project", project, "loft") == {"loft": "PASS"}
    for path in project.rglob("diff_*"):
        path.unlink()
    (project / "references/lounge.jpg").rename(project / "references/salon.jpg")
    assert verdicts("--project", project, "loft") == {"loft": "PASS"}


def test_a_key_that_matches_nothing_gets_a_warning(project, command):
    settings = {"rooms": {"attic.jpg": {}}, "renders": {"v9.png": {"reference": "lounge.jpg"}}}
    (project / "validate-layout.json").write_text(json.dumps(settings))
    warned = command("--project", project, "--no-images").err
    assert '"attic.jpg" matches no file' in warned and '"v9.png" matches no file' in warned


def test_a_room_numbers_a_name_only_for_another_thing():
    store = Store()

    def names(*boxes, state="both"):
        corners = tuple(
            Element("left corner", "corner", state, box if state == "both" else None, box=box)
            for box in boxes
        )
        return [each.name for each in store.named("photo", Look(elements=corners)).elements]

    assert names((0.2, 0.1, 0.21, 0.8)) == names((0.21, 0.1, 0.22, 0.2)) == ["left corner"]
    assert names((0.6, 0.1, 0.61, 0.8), state="only in render") == ["left corner"]
    assert names((0.4, 0.1, 0.41, 0.8)) == ["left corner (2)"]


@pytest.mark.parametrize("saved_again", ["renders/japandi.png", "references/lounge.jpg"])
def test_it_stays_with_the_pixels_until_it_is_taken_back(project, rejected, command, verdicts, saved_again):
    Image.open(project / saved_again).save(project / saved_again, dpi=(300, 300))
    run = command(
        "--project", project, "--gate", "layout", "--no-images", "--jobs", 1, "--disclose", "copies"
    )
    assert "Labelled copies: 0" in run.out
    assert verdicts("--project", project)["japandi"] == last_verdict(project, "japandi.png") == "FAIL"
    assert (
        command("review", "decide", "--project", project, "japandi", "pass", "--reason", "Fine.").status == 0
    )
    assert verdicts("--project", project)["japandi"] == "PASS"


def test_a_copy_of_a_rejected_render_gets_its_entry_at_once(project, command, verdicts):
    shutil.copy(project / "renders/japandi.png", project / "renders/final.png")
    assert verdicts("--project", project)["final"] == "PASS"
    command("review", "decide", "--project", project, "japandi", "fail", "--reason", "No.")
    assert last_verdict(project, "final.png") == "FAIL"


def test_a_loose_run_that_replaces_a_projects_result_is_noted(project, verdicts):
    verdicts(project / "references/lounge.jpg", project / "renders/japandi.png")
    assert last_verdict(project, "japandi.png") == "PASS"


def test_a_run_that_forgets_the_profile_says_so(project, command):
    command("--project", project, "japandi", "--no-images", "--keep", "floor")
    assert (
        "was REVIEW when these had to stay too: floor"
        in command("--project", project, "japandi", "--gate", "layout").err
    )


def test_results_in_a_shared_output_folder_are_found_from_the_project(project, command, verdicts, tmp_path):
    studio.copy_sample("restyled", project / "renders/japandi.png", (480, 320))
    verdicts("--project", project, "japandi", "--out", "checks")
    assert not list(project.rglob("diff_japandi*"))  # those of the picture that it replaced
    verdicts(
        project / "references/lounge.jpg", studio.copy_sample("room", tmp_path / "x.png"), "--out", "checks"
    )
    packets = command("review", "packet", "--project", project, "--json").results
    assert [packet["id"] for packet in packets] == ["japandi", "loft"]


def test_a_packet_that_a_decision_overtook_is_cleared_away(command, result_path):
    packet = command("review", "packet", result_path, "--json").result
    command("review", "decide", result_path, "fail", "--reason", "No window.")
    assert "decision stands" in command("review", "record", result_path, studio.answered(packet)).err
    assert not Path(packet["folder"]).exists()


def test_settings_follow_two_photos_that_swap_names(project, verdicts):
    lounge, attic = project / "references/lounge.jpg", project / "references/attic.jpg"
    verdicts("--project", project, "--ignore", "0,0.1,0.35,0.75")
    verdicts("--project", project, "loft", "--reference", "lounge")
    studio.copy_sample("restyled", attic)
    verdicts("--project", project, "japandi", "--reference", "attic")
    verdicts("--project", project, "--reference", "attic", "--ignore", "0.9,0.9,1,1")
    contents = lounge.read_bytes(), attic.read_bytes()
    attic.write_bytes(contents[0]), lounge.write_bytes(contents[1])
    for _ in range(2):
        assert verdicts("--project", project, "loft") == {"loft": "PASS"}
        settings = json.loads((project / "validate-layout.json").read_text("utf-8"))
        assert settings["rooms"]["references/lounge.jpg"]["ignore"] == [[0.9, 0.9, 1, 1]]
        assert settings["renders"]["renders/loft.png"]["reference"] == "references/attic.jpg"


def test_a_key_that_is_nearly_ours_gets_a_warning(project, command):
    settings = {"Profile": "listing", "client": "Smith", "rooms": {"lounge.jpg": {"ignored": []}}}
    (project / "validate-layout.json").write_text(json.dumps(settings))
    warned = command("--project", project, "--no-images").err
    assert 'mean "profile"' in warned and 'mean "ignore"' in warned and "client" not in warned


def test_something_that_only_a_render_has_can_be_ignored_by_name(project, command, verdicts):
    packet = command("review", "packet", "--project", project, "japandi", "--json").result
    studio.answered(packet, **studio.window_only_in("AB".replace(studio.photo_label(packet), "")))
    assert command("review", "record", "--project", project).status == 1
    assert verdicts("--project", project, "japandi", "--ignore", "left window") == {"japandi": "PASS"}


def test_a_renamed_render_keeps_its_room(project, command):
    shutil.copy(project / "references/lounge.jpg", project / "references/twin.jpg")
    command("--project", project, "--room", "twin", "japandi", "--no-images")
    (project / "renders/japandi.png").rename(project / "renders/client_favourite.png")
    for _ in range(2):
        result = command("--project", project, "client_favourite", "--no-images", "--json").result
        assert result["reference"].endswith("twin.jpg")


@pytest.mark.parametrize("words", [["--project", "b", "japandi"], ["b/renders/diff_japandi_result.json"]])
def test_a_decision_in_a_copy_leaves_the_first_project_alone(project, command, verdicts, words):
    verdicts("--project", project)  # its results now name its own notes
    for folder in ("references", "renders"):
        shutil.copytree(project / folder, f"b/{folder}")
    before = {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}
    assert command("review", "decide", *words, "fail", "--reason", "No.").status == 1
    assert {path: path.read_bytes() for path in project.rglob("*") if path.is_file()} == before
    assert last_verdict(Path("b"), "japandi.png") == "FAIL"
    assert verdicts("--project", project)["japandi"] == "PASS"


@pytest.mark.parametrize("name", ["", " ", ".", "renders/", "/"])
def test_a_name_that_a_shell_left_empty_passes_nothing(project, command, name):
    run = command("review", "decide", "--project", project, name, "pass", "--reason", "Fine.")
    assert run.status == 2 and not list(project.rglob("reviews"))


def test_an_empty_name_is_no_project(project, command, monkeypatch):
    monkeypatch.chdir(project)
    assert command("review", "decide", "--project", "", "pass", "--reason", "Fine.").status == 2


@pytest.mark.parametrize("fate", ["overwritten", "deleted"])
def test_an_answer_about_a_changed_picture_is_one_error_and_the_rest_go_on(project, command, fate):
    for packet in command("review", "packet", "--project", project, "--json").results:
        studio.answered(packet)
    (project / "renders/loft.png").unlink()
    if fate == "overwritten":
        studio.copy_sample("room", project / "renders/loft.png")
    run = command("review", "record", "--project", project, "--json")
    assert (run.status, run.result["id"], "loft.png: has changed" in run.err) == (2, "japandi", True)
    assert "loft.png" not in command("review", "record", "--project", project).err


def test_an_answer_follows_a_render_that_was_renamed_meanwhile(project, command, verdicts):
    studio.answered(command("review", "packet", "--project", project, "japandi", "--json").result)
    (project / "renders/japandi.png").rename(project / "renders/favourite.png")
    verdicts("--project", project)
    run = command("review", "record", "--project", project, "--json")
    assert (run.status, run.result["id"], run.result["looked"]) == (0, "favourite", True)


def test_the_notes_do_not_go_on_passing_a_render_that_is_unreadable(project, verdicts):
    render = project / "renders/japandi.png"
    content = render.read_bytes()
    verdicts("--project", project)
    render.write_text("<html>")
    for _ in range(2):
        studio.validate(project)
    *_, last = (project / "notes.md").read_text("utf-8").split("### Layout Validation — japandi")
    assert (
        last.count("no earlier verdict holds")
        == (project / "notes.md").read_text("utf-8").count("Not judged")
        == 1
    )
    render.write_bytes(content)
    studio.validate(project, "--gate", "layout")
    assert last_verdict(project, "japandi.png") == "PASS"
