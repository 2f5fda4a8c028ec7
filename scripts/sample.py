#!/usr/bin/env python3
"""Shows the whole route on the sample project, with no key: measure, look, verdict.

The looks were recorded from a blind vision model. They go through the same code as a live answer.
"""

import shutil

from validate_layout import cli
from validate_layout.common import console, files
from validate_layout.common.dependencies import SKILL_FOLDER
from validate_layout.common.sources import source_of
from validate_layout.model.question import Question
from validate_layout.present.words import RECORDED
from validate_layout.store.project import Project
from validate_layout.store.store import Store

SAMPLES = SKILL_FOLDER / "samples"


def main() -> int:
    from validate_layout.case import Case

    project = Project(files.cache_folder() / "sample")
    shutil.rmtree(project.folder, ignore_errors=True)
    photo = project.references_folder / "room.jpg"
    files.write_bytes(photo, files.read_bytes(SAMPLES / photo.name))
    for name, answer in files.read_json(SAMPLES / "recorded" / "looks.json").items():
        render = project.renders_folder / f"{name}.jpg"
        files.write_bytes(render, files.read_bytes(SAMPLES / render.name))
        case = Case(source_of(photo, ""), source_of(render, ""), Question(), Store.on_disk(project))
        case.record(case.next_key(), answer, blind=True, model=RECORDED)
    print(f"A photo and two renders are in {project.folder}.")
    print("Their looks are recorded answers of a blind vision model, so nothing is sent anywhere.\n")
    status = cli.run("validate", ["--project", str(project.folder), "--offline"])
    # One of the two renders is meant to fail.
    return console.EXIT_OK if status == console.EXIT_FAIL else console.EXIT_ERROR


if __name__ == "__main__":
    raise SystemExit(main())
