from msgspec.structs import replace

from tests.review import studio
from validate_layout import Finding
from validate_layout.present.ranking import ranked_tables, standing_of
from validate_layout.store.exports import load_result


def rows(results):
    lines = ranked_tables(map(standing_of, results)).splitlines()
    return [line.removesuffix(" |").split(" | ")[1:] for line in lines[4:] if line.startswith("|")]


def test_the_verdict_ranks_before_the_score_and_the_photo_again_comes_last(result_path):
    base = replace(load_result(result_path), findings=(Finding(severity=0.3, text="Faint."),))
    cases = {"same": ("PASS", 1), "bad": ("FAIL", 0.9), "open": ("REVIEW", 0.5), "a|b": ("PASS", 0.6)}
    results = [
        replace(base, label=n, overall=v, layout_score=s, unedited=s == 1) for n, (v, s) in cases.items()
    ]
    assert [[*row[:3], row[-1]] for row in rows(results)] == [
        [r"a\|b", "PASS", "Good", "-"],
        ["open", "REVIEW", "Fair", "Faint."],
        ["bad", "FAIL", "Distorted", "Faint."],
        ["same", "PASS", "Unedited", "Only the photo again."],
    ]
    assert rows([results[0], replace(results[1], reference="other.jpg")]) == []


def test_a_summary_has_every_room_and_only_results_that_still_hold(command, project):
    command("--project", project, "--gate", "layout", "--no-images")
    studio.copy_sample("room", project / "references/study.jpg")
    run = ("--project", project, "loft", "--reference", "lounge", "--no-images")
    out = command(*run).out
    assert "lounge.jpg: best is japandi (PASS" in out and "study.jpg: no validated render" in out
    studio.copy_sample("room", project / "renders/japandi.png")
    assert "none passes; closest is loft" in command(*run).out
