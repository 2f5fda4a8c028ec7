"""What the app's users send and wait for."""

import io
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import pytest
from PIL import Image

from tests.paths import SAMPLES, SCRIPTS
from tests.report.firefox import waited_for

TOKEN = "made-up-token"
FLAT = "/v1/projects/Smith flat"


@cache
def sample(name, format="JPEG"):
    with Image.open(SAMPLES / f"{name}.jpg") as image:
        image.resize((450, 300)).save(data := io.BytesIO(), format)
    return data.getvalue()


def pair(render="restyled"):
    return {"photo": ("a.jpg", sample("room")), "render": ("b.jpg", sample(render))}


def error_of(answer):
    return answer.status_code, *answer.json()["error"].values()


def settled(client):
    """The project's cards by their files' names, once nothing is being checked."""

    def cards():
        board = client.get(FLAT).json()
        found = [{**card, "room": room["file"]} for room in board["rooms"] for card in room["renders"]]
        found += [{**card, "room": None} for card in board["unplaced"]]
        return None if any(card["step"] for card in found) else [{card["file"]: card for card in found}]

    return waited_for(cards)[0]


def decide(client, name, verdict, reason=""):
    """Posts what the designer's page would."""
    page = client.get("/projects/Smith flat/decide").text
    entries = map(json.loads, re.findall("data-recorded='(.*?)'", page))
    entry = next(entry for entry in entries if entry["render"] == name)
    return client.post(
        f"{FLAT}/decisions", json={**entry, "verdict": verdict, "reason": reason, "time": None}
    )


@contextmanager
def running(root, *words, **environment):
    """`serve.py` as a process, with a home of its own. Gives the address that it printed."""
    pytest.importorskip("fastapi")
    environment |= {"HOME": str(root.parent), "VALIDATE_LAYOUT_CACHE": os.environ["VALIDATE_LAYOUT_CACHE"]}
    command = [sys.executable, SCRIPTS / "serve.py", "--root", root, "--port", "0", *words]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=90)[1]
    assert process.returncode == 0 and "Traceback" not in said and "error" not in said, said
