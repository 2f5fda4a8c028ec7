"""What the server may not do, and what it says to a wrong call."""

import json

import pytest

from tests.review.studio import answer_to, copy_sample

FLAT = {"project": "Smith flat"}
PHOTO, LOFT = "projects/Smith flat/references/lounge.jpg", "projects/Smith flat/renders/loft.png"


def test_no_path_leaves_the_root(host, root, project):
    outside = copy_sample("room", root.parent / "private/room.jpg")
    (root / "link.jpg").symlink_to(outside)
    host("check_renders", photo=PHOTO, renders=[LOFT])
    for path in (str(outside), "../private/room.jpg", "../private/missing.jpg", "link.jpg"):
        for tool, arguments in [
            ("check_renders", {"photo": path, "renders": [LOFT]}),
            ("check_renders", {"photo": PHOTO, "renders": [path]}),
            ("check_renders", {"photo": PHOTO, "renders": [LOFT], "ignore": [path]}),
            ("check_renders", {**FLAT, "renders": [path]}),
            ("check_renders", {**FLAT, "photo": path}),
            ("check_renders", {"project": path}),
            ("decide", {"render": path, "verdict": "pass", "reason": "Fine."}),
            ("fix", {"render": path}),
            ("make_page", {**FLAT, "file": path}),
        ]:
            assert "leads outside" in host(tool, **arguments).error
    assert "link.jpg" not in host("check_renders").text
    (project / "renders/linked.jpg").symlink_to(outside)
    assert "linked.jpg: leads outside" in host("check_renders", **FLAT).error
    assert list(outside.parent.iterdir()) == [outside]


@pytest.mark.parametrize(
    ("tool", "arguments", "line"),
    [
        ("check_renders", {"photo": PHOTO}, "give photo and renders, or project"),
        ("check_renders", {"project": "Jones"}, "no such project; there is Smith flat"),
        ("check_renders", {**FLAT, "keep": ["sofa"]}, "'sofa' is nothing that can be kept"),
        ("check_renders", {**FLAT, "expect": [" "]}, "expect has an empty entry"),
        ("record_look", {"answer": {"packet": "../x"}}, "no packet ../x waits"),
        ("decide", {"render": LOFT, "verdict": "pass", "reason": "Fine."}, "has not been checked"),
        ("fix", {"render": LOFT, "inpaint": True}, "not started with --inpaint"),
        ("make_page", FLAT, "no render has been checked"),
    ],
)
def test_a_wrong_call_gets_one_line(host, tool, arguments, line):
    error = host(tool, **arguments).error
    assert error.startswith("error: ") and line in error and "\n" not in error


def test_a_bad_picture_costs_only_itself_and_is_named_with_the_verdicts(host, project):
    (project / "renders/broken.png").write_text("not a picture")
    first = host("check_renders", **FLAT, renders=["broken", "japandi"])
    assert "broken" not in first.text
    done = host("record_look", answer=first.kept()).text
    assert "1 PASS, 1 ERROR" in done and "ERROR   projects/Smith flat/renders/broken.png: " in done


def test_a_page_replaces_no_file_of_the_users(host, project):
    host("check_renders", **FLAT)
    (project / "review.html").write_text("mine")
    assert "no report of ours" in host("make_page", **FLAT).error
    assert (project / "review.html").read_text() == "mine"
    assert "loft.png: not on the page" in host("make_page", **FLAT, file="page.html").text


def test_a_key_and_a_setting_send_nothing_unless_the_server_may(fal, host_with, project):
    (project / "validate-layout.json").write_text(json.dumps({"fetch_depth": True}))
    assert host_with()("check_renders", **FLAT).packet
    assert not fal.requests
    assert host_with(fetch_depth=True)("check_renders", **FLAT).packet
    assert fal.requests


def test_a_reviewer_looks_in_place_of_the_host_but_not_at_an_offline_project(host_with, project):
    asked = []

    def reviewer(pictures, prompt, schema):
        asked.append(prompt)
        return answer_to(prompt)

    host = host_with(reviewer=reviewer)
    done = host("check_renders", **FLAT, renders=["japandi"])
    assert "Done: 1 PASS" in done.text and "not blind" not in done.text
    (project / "validate-layout.json").write_text(json.dumps({"offline": True}))
    assert '"offline": true' in host("check_renders", **FLAT).error
    assert len(asked) == 1


def test_no_picture_of_an_offline_project_goes_to_the_host(host, project):
    (project / "validate-layout.json").write_text(json.dumps({"offline": True}))
    done = host("check_renders", photo=PHOTO, renders=[LOFT])
    assert "Done: " in done.text and '"offline": true' in done.text and not done.pictures


def test_fix_pays_only_where_the_server_and_the_call_both_say_so(fal, host_with):
    host = host_with(inpaint=True)
    host("record_look", answer=host("check_renders", photo=PHOTO, renders=[LOFT]).window_gone())
    assert "Draft: " in host("fix", render=LOFT).text and not fal.requests
    painted = host("fix", render=LOFT, inpaint=True)
    assert "loft_inpainted.png" in painted.text and "1 paid call" in painted.text
    assert len(fal.submissions) == len(painted.pictures) == 1


@pytest.mark.parametrize("offline", [False, True])
def test_nor_does_an_offline_projects_contact_sheet_that_lies_elsewhere(host, project, offline):
    settings = {"offline": offline, "diff_folder": "../../checks"}
    (project / "validate-layout.json").write_text(json.dumps(settings))
    copy_sample("room", project / "references/study.png")
    done = host("check_renders", **FLAT, renders=["japandi"])
    assert "contact sheet" in done.text and len(done.pictures) == (not offline)


@pytest.mark.parametrize(
    "settings",
    [{"profile": "listing"}, {"renders": {"renders/japandi.png": {"expect": "skylight: added"}}}],
    ids=["profile", "request"],
)
def test_a_projects_page_asks_its_question_of_a_render_that_passed_as_a_loose_file(host, project, settings):
    (project / "validate-layout.json").write_text(json.dumps(settings))
    render = LOFT.replace("loft", "japandi")
    first = host("check_renders", photo=PHOTO, renders=[render])
    other_floor = {"aspect": "floor", "what": "Tiles in place of boards."}
    assert "1 PASS" in host("record_look", answer={**first.kept(), "changes": [other_floor]}).text
    assert "shows 1 of 1" in host("make_page", renders=[render], client=True).text
    host("make_page", **FLAT)
    assert json.loads((project / "renders/diff_japandi_result.json").read_text("utf-8"))["overall"] == "FAIL"
