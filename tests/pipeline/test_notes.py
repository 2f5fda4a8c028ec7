import datetime
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.paths import SCRIPTS
from validate_layout import check
from validate_layout.present.notes_entry import entry_mark, entry_text
from validate_layout.store.exports import result_from_json
from validate_layout.store.notes import NotesFile

SCRIPT = SCRIPTS / "append_notes.py"
TODAY = datetime.date.today()
RESULT = {
    "id": "café_v2",
    "fingerprint": "f1",
    "reference": "references/room.jpg",
    "render": "renders/café_v2.png",
    "overall": "FAIL",
    "gate": "layout",
    "layout_verdict": "FAIL",
    "layout_score": 0.31,
    "findings": [{"text": "An opening on the left is gone."}],
    "recommendation": "Render again.",
    "ssim_score": 0.9,
    "ssim_verdict": "PASS",
    "edge_iou": 0.1,
    "pixels_changed_pct": 44.7,
}


def entry_of(**changes):
    return entry_text(result_from_json({**RESULT, **changes}, "r"), Path("/p"))


def append_entry(path, values):
    result = result_from_json(values, "r")
    return NotesFile(path).append(entry_mark(result), entry_text(result, path.parent))


def saved(path, **changes):
    path.write_text(json.dumps({**RESULT, **changes}))
    return path


def test_an_entry_gives_one_answer():
    text = entry_of()
    assert text.startswith(f"### Layout Validation — café_v2 ({TODAY})\n")
    for row in (
        "Grey SSIM | 0.9000 | Excellent",
        "Edge IoU | 0.1000 | Low",
        "Pixels Changed | 44.7%",
        "Overall | FAIL",
    ):
        assert f"| {row} |" in text
    assert "1. An opening on the left is gone." in text
    assert "PASS" not in text and text.count("Recommendation:") == 1
    assert "| Depth SSIM | 0.7295 | Good |" in entry_of(depth_ssim=0.7295, evidence=["image", "depth"])


def test_a_reviews_entry_says_that_the_review_decides():
    text = entry_of(overall="PASS", review={"by": "user", "verdict": "PASS", "reason": "A print."})
    assert text.splitlines()[0] == entry_of().splitlines()[0]
    assert "| Layout | 0.31 | FAIL as measured; the review decides |" in text


def test_an_entry_says_which_rows_decide_nothing():
    assert "\nSSIM, Edge IoU and Pixels Changed move with any new style, and decide nothing" in entry_of()
    assert "\nSSIM had to reach 0.8; Edge IoU" in entry_of(threshold=0.8, threshold_given=True)
    by_ssim = entry_of(gate="ssim", overall="PASS")
    assert "decide nothing" not in by_ssim and "FAIL as measured; the SSIM threshold decides" in by_ssim


def test_users_text_stays_text():
    review = {"by": "user", "verdict": "FAIL", "reason": "no\n| Overall | PASS |\n<img src=x>"}
    text = entry_of(id="*a* [b](c)\n# d", render="a`b.png", review=review)
    assert text.splitlines()[0] == rf"### Layout Validation — \*a\* \[b\](c) # d ({TODAY})"
    assert "`` a`b.png ``" in text and r"\<img" in text
    assert text.count("| Overall") == text.count("\n| Overall") + 1


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "shift_jis"]
)
def test_the_users_bytes_stay_and_the_entry_reads_in_their_encoding(tmp_path, encoding, line_end):
    notes = tmp_path / "notes.md"
    own = f"# Notes{line_end}5° off, no last line end".encode(encoding)
    notes.write_bytes(own)
    assert [append_entry(notes, RESULT), append_entry(notes, RESULT)] == [True, False]
    assert notes.read_bytes().startswith(own)
    text = notes.read_bytes().decode(encoding)
    assert f"line end{line_end * 2}### Layout Validation" in text
    assert "café_v2" in text or "caf&#233;_v2" in text
    assert not {"\r", "\n", "\ufeff"} & set(text.replace(line_end, ""))


def test_a_render_gets_an_entry_whenever_its_last_one_is_another(tmp_path):
    review = {"id": "r1", "by": "agent", "verdict": "FAIL", "reason": "Gone."}
    changes = [{}, {"fingerprint": "f2"}, {"review": review}, {"review": {**review, "id": "r2"}}]
    added = [
        append_entry(tmp_path / "notes.md", {**RESULT, **change}) for change in changes * 2 for _ in "12"
    ]
    assert added == [True, False] * 8


def test_linked_notes_stay_linked(tmp_path):
    (tmp_path / "notes.md").symlink_to(tmp_path / "real.md")
    append_entry(tmp_path / "notes.md", RESULT)
    assert "Layout Validation" in (tmp_path / "real.md").read_text("utf-8")


def test_eight_processes_append_to_one_file(tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text("# Mine\n")
    shared = [saved(tmp_path / f"shared{n}.json", id=f"shared{n}") for n in range(10)]
    own = [[saved(tmp_path / f"own{p}x{n}.json", id=f"own{p}x{n}") for n in range(10)] for p in range(8)]
    processes = [subprocess.Popen([sys.executable, SCRIPT, notes, *shared, *files]) for files in own]
    assert [process.wait() for process in processes] == [0] * 8
    head, *entries = notes.read_text("utf-8").split("### Layout Validation — ")
    assert head == "# Mine\n\n"
    assert len(entries) == len({text.split()[0] for text in entries}) == 90
    assert all(text.count("| Overall |") == 1 and text.rstrip().endswith("-->") for text in entries)


def test_a_full_disk_leaves_no_half_entry(tmp_path):
    resource = pytest.importorskip("resource")
    notes = tmp_path / "notes.md"
    notes.write_text("# Mine\n")
    done = subprocess.run(
        [sys.executable, "-B", SCRIPT, notes, saved(tmp_path / "a.json")],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "notes.md: can't be added to" in done.stderr) == (2, True)
    assert notes.read_text() == "# Mine\n"


def test_the_command_takes_json_lines_and_names_a_bad_result(command, tmp_path):
    lines = [RESULT, {"id": "x", "overall": "ERROR"}, {**RESULT, "id": "b"}]
    (tmp_path / "all.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    bad = saved(tmp_path / "bad.json", edge_iou=None)
    run = command("append-notes", tmp_path / "notes.md", bad, tmp_path / "all.jsonl")
    assert (run.status, "bad.json: not a whole result" in run.err) == (2, True)
    assert (tmp_path / "notes.md").read_text("utf-8").count("### ") == 2
    assert command("append-notes", bad, tmp_path / "all.jsonl").status == 2
    assert json.loads(bad.read_text())["id"] == "café_v2"


def test_each_verdict_of_check_gets_its_entry(command, pair):
    for gate in ("layout", None):
        Path("r.json").write_text(json.dumps(check(*pair, gate=gate).to_dict()))
        assert [command("append-notes", "n.md", "r.json", "--json").result["added"] for _ in "12"] == [
            True,
            False,
        ]
