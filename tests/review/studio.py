"""A small project, and answers such as a reviewer gives."""

import json
import re
from pathlib import Path

from PIL import Image

from tests.paths import SAMPLES
from validate_layout import cli
from validate_layout.run.export import case_of
from validate_layout.run.saved import pair_of
from validate_layout.store.exports import load_result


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


def sides(left, top, right, bottom):
    return {"left": left, "top": top, "right": right, "bottom": bottom}


def in_both(kind, name, box, **more):
    return {"kind": kind, "name": name, "state": "both", "A": box, "B": box, **more}


# Where the sample room has them. An answer is believed only if its boxes lie on the pictures' edges.
WINDOW = sides(0, 15, 22, 66)
LEFT_WINDOW = in_both("window", "window on the left wall", WINDOW)
THE_REST = [
    in_both("window", "window on the back wall", sides(36, 27, 61, 54)),
    in_both("door", "door on the back wall", sides(68, 30, 82, 72)),
    in_both("corner", "back left corner", sides(25, 22, 27, 70)),
]


def packet_id(prompt):
    return re.search(r'"packet": "(\w+)"', prompt)[1]


def answer_to(prompt, **changes):
    """A true first look at the sample room, all of it kept."""
    kept = {"elements": [LEFT_WINDOW, *THE_REST], "changes": [], "shell": "same", "reason": "All there."}
    return {"packet": packet_id(prompt), **kept, **changes}


def window_only_in(label):
    window = {**LEFT_WINDOW, "state": f"only in {label}", "B" if label == "A" else "A": None}
    return {
        "elements": [window, *THE_REST],
        "shell": "different",
        "reason": f"Only [{label}] has the window.",
    }


def second_answer(key, *findings):
    """One for each place, with `reference` and `render` where a reviewer says A or B."""
    said = [re.sub("reference|render", lambda role: key.label_of(role[0]), each) for each in findings]
    places = [{"place": n, "A": "a wall", "B": "a wall", "finding": each} for n, each in enumerate(said, 1)]
    return {"packet": key.id, "mark": key.mark, "places": places, "reason": "Looked again."}


def key_of(packet):
    """`packet` is a line of `review.py packet --json`."""
    saved = load_result(Path(packet["result"]))
    return case_of(pair_of(saved)).store.key(Path(packet["folder"]).name)


def photo_label(packet):
    return key_of(packet).label_of("reference")


def answered(packet, /, **changes):
    """Saves an answer in the packet, and returns its path."""
    answer = answer_to(Path(packet["prompt"]).read_text("utf-8"), **changes)
    Path(packet["answer"]).write_text(json.dumps(answer))
    return Path(packet["answer"])


def answered_again(packet, *findings):
    """The same for a second look's packet."""
    Path(packet["answer"]).write_text(json.dumps(second_answer(key_of(packet), *findings)))
    return Path(packet["answer"])
