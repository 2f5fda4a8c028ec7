"""An agent's whole route through a project, and the same things done in another order."""

import json
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.paths import SAMPLES
from tests.review import studio
from validate_layout.store.project import Project
from validate_layout.store.store import Store


def answer_all(printed, project):
    """A first look finds everything kept, even in `loft`; a second look sees that its window is gone."""
    for folder in map(Path, set(re.findall(r"/[^\n]*?/packets/\w+", printed.replace("Read /", "\n/")))):
        if key := Store.on_disk(Project(project)).key(folder.name):
            first = studio.answer_to(f'"packet": "{key.id}"')
            answer = (
                studio.second_answer(key, *["only in reference"] * len(key.focus)) if key.focus else first
            )
            (project / ".validate-layout/packets" / key.id / "answer.json").write_text(json.dumps(answer))


def test_a_burst_takes_three_commands_tells_what_is_new_and_notes_each_verdict_once(command, tmp_path):
    project = tmp_path / "projects/flat"
    studio.copy_sample("room", project / "references/lounge.jpg")
    old = []
    for burst in (0, 1):
        names = {f"japandi_{burst}": "restyled", f"loft_{burst}": "window_gone"}
        for name, sample in names.items():
            studio.copy_sample(sample, project / f"renders/{name}.png", (450 + 30 * burst, 300 + 20 * burst))
        printed = [command("--project", "flat", "--packets", "--jobs", 1, "--images", "findings").out]
        assert not re.search("[Rr]ender again|next prompt|PASS  ", printed[0])
        for _ in ("first looks", "second looks"):
            assert "/packets/" in printed[-1].splitlines()[-1]  # nothing follows a task
            answer_all(printed[-1], project)
            printed.append(command("review", "record", "--project", "flat").out)
        told = re.findall(r"(?m)^(PASS|FAIL) +(\w+)", "".join(printed))
        assert told == list(zip(("PASS", "FAIL"), names, strict=True))
        assert "/packets/" not in printed[-1] and "next prompt" in printed[-1]
        old += names
        assert re.findall(r"### Layout Validation — (\w+)", (project / "notes.md").read_text("utf-8")) == old


@pytest.mark.parametrize("form", ["loose", "project", "project with --out"])
def test_the_printed_command_records_the_answers_from_any_folder(command, tmp_path, form):
    project = tmp_path / ("Anna's pictures" if form == "loose" else "projects/Anna's flat")
    photo = studio.copy_sample("room", project / "references/lounge.jpg")
    render = studio.copy_sample("restyled", project / "renders/japandi (1).png")
    words = [photo, render] if form == "loose" else ["--project", project, *["--out=o"] * ("--out" in form)]
    printed = command(*words, "--packets", "--no-images", "--jobs", 1).out
    folder = Path(re.search("(?m)^Packet: (.*)", printed)[1])
    studio.answered({"prompt": folder / "prompt.md", "answer": folder / "answer.json"})
    line = re.search("(?m)^.* record (?!them).*", printed)[0]
    done = subprocess.run(shlex.split(line), cwd=render.parent, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and done.stdout.startswith("PASS    japandi (1).png")


QUESTIONS = st.sampled_from(
    [
        *([], ["--threshold=0.95"], ["--threshold=0.1"], ["--gate=layout"], ["--gate=ssim", "--img2img"]),
        *(["--profile=listing"], ["--keep=floor"], ["--ignore=0,0.1,0.35,0.75"]),
    ]
)
LOOKS = st.sampled_from(["kept", "window gone", "new floor", "unsure"])
DECISIONS = st.tuples(st.sampled_from(["PASS", "FAIL"]), st.integers(1, 3), st.sampled_from([[], ["floor"]]))


def seen(look, packet):
    return {
        "kept": {},
        "window gone": studio.window_only_in(studio.photo_label(packet)),
        "new floor": {"changes": [{"aspect": "floor", "what": "oak, then tiles"}]},
        "unsure": {"shell": "unsure"},
    }[look]


@settings(
    max_examples=10, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.data())
def test_the_verdict_never_depends_on_the_order_of_looks_decisions_and_questions(
    command, measured_once, data
):
    render, last = data.draw(st.sampled_from(["japandi", "loft"])), data.draw(QUESTIONS)
    looks = data.draw(st.lists(LOOKS, min_size=1, max_size=2, unique=True))
    events = [
        *(("look", number) for number in range(len(looks))),
        *(("decision", each) for each in data.draw(st.lists(DECISIONS, max_size=2))),
        *(("question", each) for each in [last, *data.draw(st.lists(QUESTIONS, max_size=1))]),
    ]

    def verdict_after(events):
        root = shutil.copytree(measured_once, tempfile.mkdtemp(), dirs_exist_ok=True)
        project = ("--project", Path(root, "projects/Smith flat"))
        for picture in Path(root).rglob("diff_*.png"):  # redrawing them would only take time
            picture.unlink()
        packets = [command("review", "packet", *project, render, "--json").result for _ in looks]

        def ask(words):
            return command(*project, render, "--no-images", "--json", "--forget-ignore", *words).result

        result = ask([])
        for kind, what in events:
            if kind == "question":
                ask(what)
            elif kind == "look":
                studio.answered(packets[what], **seen(looks[what], packets[what]))
                assert command("review", "record", *project).status != 2
            else:
                decision = {key: result[key] for key in ("render", "reference_sha256", "render_sha256")}
                decision |= {"verdict": what[0], "time": what[1], "asked": {"keep": what[2]}}
                Path("page.json").write_text(json.dumps({"decisions": [decision]}))
                assert command("review", "decide", "--from", "page.json", *project).status != 2
        result = ask(last)
        return result["overall"], result["waiting_for"], len(result["reviews"])

    assert verdict_after(events) == verdict_after(data.draw(st.permutations(events)))


def test_the_sample_shows_the_whole_route_with_no_key_and_calls_its_looks_recorded(script, tmp_path):
    before = sorted(SAMPLES.rglob("*"))
    done = script("sample", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    told = re.findall(r"(?m)^(PASS|FAIL|REVIEW) +(\w+)", done.stdout)
    assert told == [("PASS", "restyled"), ("FAIL", "window_gone")]
    assert done.stdout.count("as recorded earlier") == 2 and re.search(r"window .* is gone", done.stdout)
    assert (sorted(SAMPLES.rglob("*")), list(tmp_path.iterdir())) == (before, [])
