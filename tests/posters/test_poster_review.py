import json
import re
from pathlib import Path

import pytest

from evals.posters.fixtures import KNOWN, layout, write_known
from tests.page_commands import commands_of, run_command
from tests.paths import REPOSITORY
from validate_layout.common.files import write_json

GRADES = {"S_DL": 8, "S_QL": 6, "S_TV": 7, "S_IO": 4}


@pytest.fixture
def ask(command):
    """Scores a layout and makes its packet. Returns what records an answer."""

    def run(*options):
        write_known(Path())
        command("eval_posters", "tidy.json", "--out", "out", *options)
        made = command("review", "packet", "out/tidy-result.json", "--json").results[0]

        def answer(grades):
            write_json(Path(made["answer"]), grades)
            return command("review", "record", "out/tidy-result.json", made["answer"], "--json")

        return Path(made["prompt"]).read_text(encoding="utf-8"), answer

    return run


def test_grades_are_marked_averaged_and_kept_until_the_layout_changes(command, ask):
    prompt, answer = ask("--poster", "background.png")
    (result,) = answer(GRADES | {"S_Mean": 10}).results
    assert (result["S_Mean"], result["review"]["judged_by"], result["review"]["shown"]) == (
        6.25,
        "model",
        "poster",
    )
    assert "mock-up" not in prompt
    again = ("eval_posters", "tidy.json", "idle_underlay.json", "--out", "out", "--poster", "background.png")
    assert "S_Mean 6.25" in command(*again).out.splitlines()[-1]
    write_json(Path("tidy.json"), KNOWN["on_the_subject"][0])
    assert "S_Mean" not in command(*again).out
    assert "has changed" in answer(GRADES).err


def test_a_mockup_is_declared_and_a_missing_grade_gives_no_mean(ask):
    prompt, answer = ask()
    (result,) = answer(GRADES | {"S_TV": None}).results
    assert "mock-up" in prompt and (result["S_DL"], result["S_Mean"], result["review"]["shown"]) == (
        8,
        None,
        "mockup",
    )


def test_a_bad_answer_changes_nothing(ask):
    _, answer = ask()
    before = Path("out/tidy-result.json").read_bytes()
    for grades in ({"S_DL": 8}, GRADES | {"S_IO": 11}, GRADES | {"S_IO": True}, dict.fromkeys(GRADES)):
        assert answer(grades).status == 2
    assert Path("out/tidy-result.json").read_bytes() == before


def test_the_commands_of_the_agents_pages(tmp_path):
    folder = tmp_path / "my posters"
    write_known(folder)
    example = re.search(
        r"```json(.*?)```", (REPOSITORY / "references/posters.md").read_text(encoding="utf-8"), re.S
    )[1]
    (folder / "first try.json").write_text(example)
    write_json(folder / "a set.json", [layout(("text", 100, 250, 40, 20), id="saliency")] * 2)
    values = {
        "LAYOUT": "first try.json",
        "LAYOUTS": "a set.json",
        "BACKGROUNDS": ".",
        "MAPS": ".",
        "OUT": "the scores",
    }
    one, many = (run_command(each, folder, **values) for each in commands_of("posters.md"))
    assert "No principle is broken" in one and "2 scored, 0 skipped" in many and "Occ 0.5000" in many
    make, record = commands_of("poster-review.md")
    result = "the scores/first try-result.json"
    answer = json.loads(run_command(make, folder, RESULT=result))["answer"]
    write_json(Path(answer), GRADES)
    assert "S_Mean 6.25" in run_command(record, folder, RESULT=result, ANSWER=answer)
