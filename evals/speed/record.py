"""What recording one answer costs as a project grows. All its renders are of one room, the worst case.

python -m evals.speed.record [--counts 20 200 1000] [--repeats N]
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from msgspec.structs import replace

from evals.speed.harness import ROOT, Cost, cache_in, measure, median, ratio_table, script
from evals.speed.pictures import write_sample
from validate_layout.case import Case
from validate_layout.common.sources import source_of
from validate_layout.model.question import Question
from validate_layout.store.project import Project
from validate_layout.store.store import Store

_SIZE = (450, 300)


def grow(project: Path, count: int) -> None:
    """The renders differ only in bytes after the picture's end, so one measurement serves them all."""
    photo, store = source_of(project / "references" / "room.jpg", ""), Store.on_disk(Project(project))
    first = write_sample("restyled.jpg", _SIZE, project / "restyled.jpg", 1)
    measurement = Case(photo, source_of(first, ""), Question(), Store()).measurement
    for number in range(count):
        path = project / "renders" / f"render_{number}.jpg"
        path.write_bytes(first.read_bytes() + str(number).encode())
        case = Case(photo, source_of(path, ""), Question(), store)
        case.keep(replace(measurement, render_sha256=case.hashes[1]))
    measure(script("validate", "--project", project, "--no-images"), env=cache_in(project))


def record_one(project: Path, number: int) -> Cost:
    """The answer is the sample's recorded one, which finds the room kept."""
    command = script("review", "packet", "--project", project, f"render_{number}", "--json")
    packet = json.loads(subprocess.check_output(command, env={**os.environ, **cache_in(project)}))
    answer = json.loads((ROOT / "samples/recorded/looks.json").read_text("utf-8"))["restyled"]
    Path(packet["answer"]).write_text(json.dumps({**answer, "packet": Path(packet["folder"]).name}))
    return measure(script("review", "record", "--project", project), env=cache_in(project))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[20, 200, 1000])
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder) / "projects" / "flat"
        for part in ("references", "renders"):
            (project / part).mkdir(parents=True)
        write_sample("room.jpg", _SIZE, project / "references" / "room.jpg")
        for count in sorted(args.counts):
            grow(project, count)
            costs[count] = median([record_one(project, count - 1 - n) for n in range(args.repeats)])
    least = min(costs)
    rows = {f"one answer among {count} renders": (cost, costs[least]) for count, cost in costs.items()}
    print(ratio_table(rows, baseline=f"among {least}"))


if __name__ == "__main__":
    main()
