"""A small project, and answers such as a reviewer gives."""

import json
import re
from pathlib import Path

from PIL import Image

from tests.paths import SAMPLES
from validate_layout import cli


def copy_sample(name, path, size=(450, 300)):
    path.parent.mkdir(parents=True, exist_ok=True)
    with Image.open(SAMPLES / f"{name}.jpg") as image:
        image.resize(size).save(path, "PNG" if path.suffix == ".png" else "JPEG")
    return path


def make_project(root):
    project = root / "projects" / "Smith flat"
    copy_sample("room", project / "references/lounge.jpg")
    copy_sample("restyled", project / "renders/japandi.png")
    copy_sample("window_gone", project / "renders/loft.png")
    return project


def validate(project, *words):
    return cli.run("validate", ["--project", str(project), "--offline", "--jobs", "1", *words])


def edit(result_path, **changes):
    result = {**json.loads(result_path.read_text("utf-8")), **changes}
    result_path.write_text(json.dumps(result), "utf-8")
    return result


WINDOW = {"left": 0, "top": 14, "right": 22, "bottom": 66}  # the sample room's, on its left wall


def answer_to(prompt, **changes):
    packet = re.search(r'"packet": "(\w+)"', prompt)[1]
    return {
        "packet": packet,
        "elements": [],
        "changes": [],
        "shell": "same",
        "reason": "All there.",
        **changes,
    }


def window_only_in(label):
    boxes = {side: WINDOW if side == label else None for side in "AB"}
    window = {"kind": "window", "name": "window on the left wall", "state": f"only in {label}", **boxes}
    return {"elements": [window], "shell": "different", "reason": f"Only [{label}] has the window."}


def photo_label(packet):
    """Which of A and B is the photo, by the key. `packet` is a line of `review.py packet --json`."""
    result, id = Path(packet["result"]), Path(packet["folder"]).name
    roles = json.loads(result.with_name(f"{result.stem}.key-{id}").read_text("utf-8"))["roles"]
    return "A" if roles["A"] == "reference" else "B"


def answered(packet, /, **changes):
    """Saves an answer in the packet, and returns its path."""
    answer = answer_to(Path(packet["prompt"]).read_text("utf-8"), **changes)
    Path(packet["answer"]).write_text(json.dumps(answer))
    return Path(packet["answer"])
