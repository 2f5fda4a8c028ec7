"""What follows the measurement, from the command line: hosted reviews, the ranking and the report."""

import json
import re
from pathlib import Path

import pytest

from tests.review import studio
from validate_layout import validate_layout

VISION = "openrouter/router/vision"


@pytest.fixture
def reviews(fal):
    """The requests to a vision model that finds every room changed."""
    fal.vision_reply = lambda job: json.dumps(studio.answer_to(job.prompt, **studio.window_only_in("A")))
    return lambda: sum(job.endpoint == VISION for job in fal.submissions)


def test_only_a_review_is_sent_when_unsure_and_the_notes_get_the_answer(command, validate, project, reviews):
    assert validate("--project", "flat", "--review", "unsure").status == 0 and reviews() == 0
    assert command("--project", "flat").status == 3 and reviews() == 0
    for paid in ("1 paid call ", "0 paid calls"):
        run = command("--project", "flat", "--review", "unsure", "--json")
        assert (run.status, run.result["measured"], run.result["review"]["by"]) == (1, "PASS", "hosted")
        assert paid in run.err and "FAIL after review" in run.err and reviews() == 1
    assert (project / "notes.md").read_text("utf-8").count("Review by a hosted vision model") == 1


def test_depth_and_reviews_share_the_cap_and_python_reviews_too(validate, pair, reviews, fal):
    run = validate(*pair, "--review", "all", "--fetch-depth", "--max-fetches", 2)
    assert (run.status, reviews(), len(fal.submissions)) == (3, 0, 2)
    assert "no look, so it can't pass" in run.result["warnings"][0]
    result = validate_layout(*pair, ".", "warm", review="all")
    assert (result["overall"], result["measured"], len(fal.submissions)) == ("FAIL", "PASS", 3)


def test_a_malformed_answer_is_asked_for_twice_in_all(validate, pair, reviews, fal):
    fal.vision_reply = lambda job: "They look alike."
    run = validate(*pair, "--review", "all")
    assert (run.status, reviews()) == (3, 2)
    assert "refused twice" in run.err and "2 paid calls" in run.err


def test_a_project_ends_with_its_ranking_and_summary(command, validate, project, put):
    put("black", project / "renders/a_blank.png")
    out = command("--project", "flat", "--gate", "layout", "--jobs", 1).out
    assert re.findall(r"(?m)^\| \d \| (\w+) \| (\w+)", out) == [("warm_v2", "PASS"), ("a_blank", "FAIL")]
    one = validate("--project", "flat", "a_blank")
    assert one.result["id"] == "a_blank" and "| Rank |" not in one.err
    assert all(re.search(r"Living Room.PNG: best is warm_v2 .* of 2", text) for text in (out, one.err))


def test_the_report_holds_the_run_and_no_folder(validate, pair, put):
    put("black", "reject.png")
    rows = "room.png,warm.png,\nroom.png,reject.png,\nroom.png,room.png,maps/gone.png\n,lone.png,"
    Path("pairs.csv").write_text(f"reference,render,render_depth\n{rows}")
    validate("--pairs", Path("pairs.csv").absolute(), "--report", "full.html")
    assert validate("--pairs", "pairs.csv", "--report", "to send/client.html", "--client").status == 2
    full, client = (
        re.sub(r'"data:[^"]+"', "", Path(name).read_text("utf-8"))
        for name in ("full.html", "to send/client.html")
    )
    assert all(word in full for word in ("warm", "reject", "gone.png: no such file", "Edge IoU"))
    assert "Warm" in client and not re.search("[Rr]eject|gone.png|Edge IoU", client)
    assert "désigns" not in full + client


def test_a_projects_page_has_its_name_and_a_decision_redraws_the_picture(command, project):
    run = command("--project", "flat", "--gate", "layout", "--jobs", 1, "--report", "page.html", "--client")
    assert "<title>Flat: design proposals</title>" in Path("page.html").read_text("utf-8")
    assert "Look at: " in run.out
    before = (project / "renders/diff_warm_v2_findings.png").read_bytes()
    out = command(
        "review", "decide", project / "renders/diff_warm_v2_result.json", "fail", "--reason", "No."
    ).out
    assert (
        "Decided by the user: No." in out
        and Path(project / "renders/diff_warm_v2_findings.png").read_bytes() != before
    )
