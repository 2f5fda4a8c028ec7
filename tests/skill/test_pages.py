"""The commands that the pages give are found by reading the pages, and run as they are written."""

import argparse
import importlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.paths import REPOSITORY
from tests.review import studio
from validate_layout import __version__, cli
from validate_layout.common.files import is_picture_name
from validate_layout.run.handouts import hand_out
from validate_layout.run.saved import reopened
from validate_layout.store.exports import load_result

PAGES = [REPOSITORY / "SKILL.md", REPOSITORY / "README.md", *sorted(REPOSITORY.glob("references/*.md"))]
# The side jobs need fixtures of their own, and their tests run them. Here their flags must parse.
ROOM_COMMANDS = {"validate", "preflight", "review", "append_notes", "fetch_depth"}
CALL = re.compile(
    r"""(?:\w+=\S+ +)*(?:python3? +["']?[^\s"']*scripts/(\w+)\.py["']?|validate-layout(?= ))(.*)"""
)


def text_of(page):
    return page.read_text("utf-8")


def commands_in(page):
    """Each as the script's name and its words."""
    text = text_of(page).replace("\\\n", " ")
    fences = re.findall(r"^ *```(\w*)\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)
    lines = [
        line for kind, block in fences if kind in ("", "sh", "bash", "console") for line in block.split("\n")
    ]
    for line in lines + re.findall(r"`(python3? [^`\n]+)`", text):
        for part in re.split(r" (?:&&|\|) ", line.strip().removeprefix("$ ")):
            if call := CALL.fullmatch(part):
                name, words = call[1], shlex.split(re.split(" > | <<", call[2])[0], comments=True)
                if name is None:
                    name = words.pop(0).replace("-", "_") if words[0] in cli.COMMANDS else "validate"
                yield name, words


COMMANDS = [
    pytest.param(name, words, id=f"{page.name}: {name} {' '.join(words)}")
    for page in PAGES
    for name, words in commands_in(page)
]


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("template")
    studio.validate(studio.make_project(root))
    shutil.copytree(studio.SAMPLES, root / "samples")
    return root


def packet_of(result):
    saved = load_result(result)
    return hand_out(*reopened(saved), saved).folder


def filled_in(words, root):
    """Real values for the words in capitals, and a file for each one that an example names."""
    project = root / "projects/Smith flat"
    result, reference = project / "renders/diff_japandi_result.json", project / "references/lounge.jpg"
    values = {"PROJECT": project.name, "REFERENCE": reference, "RENDER": project / "renders/japandi.png"}
    values |= {"RESULT": result, "NOTES": project / "notes.md"}
    if words[:2] == ["record", "--project"]:  # the answer waits in its packet
        folder = packet_of(result)
        (folder / "answer.json").write_text(json.dumps(studio.answer_to(text_of(folder / "prompt.md"))))
    for before, word in zip(["", *words], words, strict=False):
        if before == "--project" or (word == "NAME" and not before):
            word = project.name
        elif word.endswith("_result.json"):
            word = result
        elif word in ("ANSWER", "answer.json", "-"):
            folder = packet_of(result)
            word = root / "answer.json"
            word.write_text(json.dumps(studio.answer_to(text_of(folder / "prompt.md"))))
        elif word.startswith("FOLDER/"):
            word = project / word.removeprefix("FOLDER/")
        elif before == "--pairs":
            (root / word).write_text(
                json.dumps({"reference": str(reference), "render": str(values["RENDER"])})
            )
        elif is_picture_name(word) and not (root / word).exists():
            studio.copy_sample("restyled" if before else "room", root / word.replace("*", "any"))
            word = word.replace("*", "any")
        yield str(values.get(word, word))


@pytest.mark.parametrize(("name", "words"), COMMANDS)
def test_command(name, words, template, tmp_path, script, request):
    if name == "setup_env":  # it needs the network, so .ci/run runs it
        usage = script(name, "--help").stdout
        assert "usage" in usage and all(word in usage for word in words[:1])
    elif name not in ROOM_COMMANDS or "--reviewer" in words:  # a reviewer needs a stand-in of its own
        parser = argparse.ArgumentParser()
        importlib.import_module(f"validate_layout.commands.{name}").add_arguments(parser)
        assert "--help" in words or parser.parse_intermixed_args(words)
    else:
        if name == "fetch_depth" or {"--review", "--require-depth"} & set(words):
            request.getfixturevalue("fal")
        root = shutil.copytree(template, tmp_path / "my studio")
        words = list(filled_in(words, root))
        done = script(name, *words, cwd=root, env={"TMPDIR": str(tmp_path)})
        assert done.returncode in (0, 1, 3) and done.stdout, done.stderr
        assert name != "preflight" or "STOP" not in done.stdout
        assert all((root / word).exists() for word in words if word.endswith(".html"))


def test_no_command_of_the_skill_is_missed():
    assert len(list(commands_in(PAGES[0]))) == text_of(PAGES[0]).count("/scripts/") >= 7


def test_the_skill_keeps_a_projects_page_and_diff_files_in_that_project(tmp_path):
    reports = [
        words[words.index("--report") + 1] for _, words in commands_in(PAGES[0]) if "--report" in words
    ]
    assert reports and all(report.startswith("FOLDER/") for report in reports)
    setting, file = re.search(r'`("diff_folder".*?)` in the project\'s `(.*?)`', text_of(PAGES[0])).groups()
    project = studio.make_project(tmp_path)
    (project / file).write_text(f"{{{setting}}}")
    studio.validate(project, "japandi", "--no-images")
    assert [path.parent.name for path in project.rglob("diff_*")] == ["diffs"]


def test_the_options_that_the_skill_names_exist(script):
    known = script("validate", "--help").stdout + script("review", "--help").stdout
    named = set(re.findall(r"--[a-z][a-z-]+", text_of(PAGES[0]) + text_of(REPOSITORY / "docs/review.md")))
    assert {option for option in named if option not in known} == set()


@pytest.mark.parametrize("page", [*PAGES, *REPOSITORY.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"(?m)^#+ (.*)", text_of(target)) if anchor else []
        assert anchor in ["", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)]


def test_nothing_in_the_skill_runs_or_is_replaced_by_accident():
    assert not re.search(r"(^|\s)!`|```!|\$\d", text_of(PAGES[0]))


def test_the_plugin_has_the_packages_version_and_the_evals_their_files():
    assert json.loads(text_of(REPOSITORY / ".claude-plugin/plugin.json"))["version"] == __version__
    assert f"\n## {__version__}\n" in text_of(REPOSITORY / "CHANGELOG.md")
    evals = json.loads(text_of(REPOSITORY / "evals/evals.json"))["evals"]
    assert all((REPOSITORY / name).is_file() for case in evals for name in case.get("files", ()))


def test_the_users_words_and_file_names_pass_through_the_skills_commands_whole(tmp_path):
    project = studio.make_project(tmp_path)
    render = (project / "renders/japandi.png").rename(project / "renders/-Ann's $5k `plan`.png")
    words = 'Ann OKed the $5,000 wall, see `plan B`; it\'s "fine"'
    values = {"PROJECT": project.name, "RENDER": render.name, "REFERENCE": "lounge.jpg", "WORDS": words}
    values["RESULT"] = str(render.with_name(f"diff_{render.stem}_result.json"))
    lines = text_of(PAGES[0]).splitlines()
    for start in ("--packets --room", 'review.py" decide'):
        (line,) = (line for line in lines if start in line)
        line = re.sub("|".join(values), lambda found: values[found[0]].replace("'", "'\\''"), line)
        env = {**os.environ, "CLAUDE_SKILL_DIR": str(REPOSITORY)}
        subprocess.run(
            line.replace("python3", shlex.quote(sys.executable), 1), shell=True, cwd=tmp_path, env=env
        )
    assert json.loads(text_of(Path(values["RESULT"])))["review"]["reason"] == words
