import re

import pytest

from tests.review import studio
from validate_layout.common.errors import InputError
from validate_layout.present.ranking import for_ranking, project_summary, ranked_tables
from validate_layout.present.report import write_room_report
from validate_layout.store.project import Project
from validate_layout.store.results import load_result


@pytest.fixture
def results(result_path):
    base = load_result(result_path)
    verdicts = {"bad": ("FAIL", 0.9), "open": ("REVIEW", 0.5), "a|b": ("PASS", 0.6), "best": ("PASS", 0.7)}
    error = {
        "id": "torn",
        "overall": "ERROR",
        "render": "/home/ann/t.png",
        "error": "/home/ann/t.png: cut off",
    }
    return [
        error,
        *({**base, "id": name, "overall": v, "layout_score": s} for name, (v, s) in verdicts.items()),
    ]


def page_text(path):
    return re.sub(r'src="data:[^"]+"|<(style|script)>.*?</\1>', "", path.read_text("utf-8"), flags=re.DOTALL)


def test_the_verdict_ranks_before_the_score(results):
    rows = [row.split(" | ")[1:4] for row in ranked_tables(results).splitlines()[4:]]
    assert rows == [
        ["best", "PASS", "Good"],
        [r"a\|b", "PASS", "Good"],
        ["open", "REVIEW", "Fair"],
        ["bad", "FAIL", "Distorted"],
    ]
    assert ranked_tables([results[1], {**results[2], "reference": "other.jpg"}]) == ""


def test_a_summary_has_every_room_and_only_results_that_still_hold(project, result_path):
    studio.edit(result_path.with_name("diff_japandi_result.json"), overall="PASS", layout_score=0.9)
    studio.copy_sample("room", project / "references/study.jpg")
    _, lounge, waiting, study = project_summary(Project(project)).splitlines()
    assert lounge == "  lounge.jpg: best is japandi (PASS, 0.90) of 2"
    assert waiting.endswith("diff_loft_result.json") and "no validated render" in study
    studio.copy_sample("room", project / "renders/japandi.png")
    assert "none passes; closest is loft" in project_summary(Project(project))


def test_a_clients_page_has_no_rejects_numbers_or_paths(results, tmp_path, capsys):
    write_room_report(tmp_path / "full.html", results)
    write_room_report(tmp_path / "client.html", results, client=True)
    full, client = page_text(tmp_path / "full.html"), page_text(tmp_path / "client.html")
    names = r'<h3>.*?"name">(.*?)<'
    assert re.findall(names, full, re.DOTALL) == ["best", "a|b", "open", "bad", "torn"]
    assert re.findall(names, client, re.DOTALL) == ["Best", "A|b", "Open"]
    assert "Edge IoU" in full and not re.search(r"SSIM|IoU|score|0\.70", client)
    assert not re.search("/home/ann|my studio", full + client)
    assert "still to be reviewed: open" in capsys.readouterr().err


def test_a_report_shows_no_picture_that_was_not_judged_and_overwrites_none(
    results, project, tmp_path, capsys
):
    render = studio.copy_sample("room", project / "renders/loft.png")
    write_room_report(tmp_path / "r.html", results)
    assert "<img" not in page_text(tmp_path / "r.html") and "has changed" in capsys.readouterr().err
    with pytest.raises(InputError, match=".html"):
        write_room_report(render, results)


@pytest.mark.parametrize(
    ("verdict", "severity", "cell"), [("PASS", 0.3, "-"), ("PASS", 0.6, "Gone."), ("REVIEW", 0.3, "Gone.")]
)
def test_a_faint_finding_is_not_the_main_finding_of_a_pass(results, verdict, severity, cell):
    result = {**results[1], "overall": verdict, "findings": [{"text": "Gone.", "severity": severity}]}
    assert ranked_tables([for_ranking(result)] * 2).endswith(f" | {cell} |")


def test_a_clients_page_warns_of_each_pass_that_nobody_reviewed(results, tmp_path, capsys):
    write_room_report(tmp_path / "own.html", results)
    assert capsys.readouterr().err == ""
    for result, unseen in ((results[3], ["best, a|b"]), (results[4], ["best"]), ({}, [])):
        write_room_report(tmp_path / "client.html", results, client=True)
        assert re.findall(r"nobody has reviewed: (.*?)\.", capsys.readouterr().err) == unseen
        result["review"] = {"by": "agent", "verdict": "PASS", "reason": "All there."}


def test_a_clients_page_has_names_in_words(results, tmp_path):
    names = {"modern_c": "kitchen.jpg", "mid-century_v2": "living-room.jpg", "oak-2026-03-01": "WC.jpg"}
    named = [{**results[4], "id": name, "reference": room} for name, room in names.items()]
    write_room_report(tmp_path / "client.html", named, client=True, project="smith_flat")
    page = page_text(tmp_path / "client.html")
    assert "<h1>Smith flat: design proposals</h1>" in page
    assert dict(re.findall(r'<h2>(.*?)<.*?"name">(.*?)<', page, re.DOTALL)) == {
        "Kitchen": "Modern C",
        "Living room": "Mid-century v2",
        "WC": "Oak 2026-03-01",
    }
