"""Whether a long batch costs more for each pair than a short one, and what a huge pair needs.

python -m evals.speed.scale [--counts 200 2000] [--only batches|huge]
"""

import argparse
import json
import tempfile
from pathlib import Path

from evals.speed.harness import cache_in, measure, script
from evals.speed.pictures import room_and_renders

_ROOMS = 10
_RENDERS_OF_A_ROOM = 10
_CAP_KIB = 2 << 20


def batches(folder: Path, counts: list[int]) -> None:
    rooms = [
        room_and_renders(folder / f"room_{n}", (576, 384), _RENDERS_OF_A_ROOM, ".jpg") for n in range(_ROOMS)
    ]
    pairs = [
        {"reference": str(room), "render": str(render)} for room, *renders in rooms for render in renders
    ]
    print("| pairs | wall ms a pair | CPU ms a pair | peak MiB | run again, ms a pair |\n" + "|---" * 5 + "|")
    for count in counts:
        listing = folder / f"{count}.jsonl"
        listing.write_text(
            "".join(json.dumps({"id": f"pair_{n}", **pairs[n % len(pairs)]}) + "\n" for n in range(count))
        )
        with tempfile.TemporaryDirectory() as out:
            command = script("validate", "--pairs", listing, "--offline", "--json", "--out", out)
            cost, again = (measure(command, env=cache_in(Path(out))) for _ in range(2))
        wall, cpu, reuse = (1000 * seconds / count for seconds in (cost.wall, cost.cpu, again.wall))
        print(f"| {count} | {wall:.0f} | {cpu:.0f} | {cost.memory:.0f} | {reuse:.1f} |", flush=True)


def huge(folder: Path) -> None:
    pictures = room_and_renders(folder / "huge", (8000, 6000), 1, ".jpg")
    command = script("validate", *pictures, "--offline", "--out", folder / "out")
    cost = measure(["sh", "-c", f'ulimit -v {_CAP_KIB} && exec "$@"', "sh", *command], env=cache_in(folder))
    print(f"A 48-megapixel pair, with its address space capped at 2 GiB: {cost}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--only", choices=("batches", "huge"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if args.only != "batches":
            huge(Path(folder))
        if args.only != "huge":
            batches(Path(folder), args.counts)


if __name__ == "__main__":
    main()
