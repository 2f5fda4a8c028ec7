"""The HTTP API: a warm check against the classic recipe's whole process, and fifty requests at once.

python -m evals.speed.api [--repeats N] [--only warm|fifty]
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

from evals.speed.harness import cache_in, classic, high_water_mark, measure, script
from evals.speed.pictures import room_and_renders, write_sample

SIZE = (1536, 1024)
CROWD = 50


@contextmanager
def server(folder: Path) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    command = script("serve", "--root", folder, "--port", "0", "--no-browser")
    environment = {**os.environ, **cache_in(folder)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as process:
        try:
            assert process.stdout
            address, _, token = process.stdout.readline().decode().split()[-1].partition("/?token=")
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=address, headers=headers, timeout=600, trust_env=False) as client:
                yield client, psutil.Process(process.pid)
        finally:
            process.terminate()


def post(client: httpx.Client, photo: Path, render: Path) -> httpx.Response:
    with photo.open("rb") as first, render.open("rb") as second:
        return client.post("/v1/check", files={"photo": first, "render": second})


def warm(folder: Path, repeats: int) -> str:
    """They take turns. Every render is new to the server, and the first round is left out."""
    photo, *renders = room_and_renders(folder, SIZE, 2 * (repeats + 1))
    rounds = []
    with server(folder) as (client, process):

        def cost(photo: Path, render: Path) -> tuple[float, float]:
            began, before = time.perf_counter(), sum(process.cpu_times()[:2])
            post(client, photo, render).raise_for_status()
            return time.perf_counter() - began, sum(process.cpu_times()[:2]) - before

        for number, render in enumerate(renders[: repeats + 1]):
            new_photo = write_sample("room.jpg", SIZE, folder / "new.jpg", seed=100 + number)
            theirs = measure(classic(photo, [render], folder))
            rounds.append(
                [(theirs.wall, theirs.cpu), cost(new_photo, render), cost(photo, renders[-1 - number])]
            )
    base, *ours = (
        [statistics.median(part) for part in zip(*kind, strict=True)]
        for kind in zip(*rounds[1:], strict=True)
    )
    lines = ["| a warm check of a 1536×1024 pair | wall time | CPU time | ours | classic |", "|---" * 5 + "|"]
    for name, (wall, cpu) in zip(("a new photo", "a photo that was sent before"), ours, strict=True):
        lines.append(
            f"| {name} | {wall / base[0]:.2f} | {cpu / base[1]:.2f} | {wall:.2f} s | {base[0]:.2f} s |"
        )
    return "\n".join(lines)


def fifty(folder: Path) -> str:
    renders = room_and_renders(folder, SIZE, CROWD)[1:]
    photos = [write_sample("room.jpg", SIZE, folder / f"room_{n}.jpg", seed=100 + n) for n in range(CROWD)]
    with server(folder) as (client, process), ThreadPoolExecutor(CROWD) as pool:
        post(client, folder / "room.jpg", renders[0]).raise_for_status()
        alone, began, waits = high_water_mark(process), time.perf_counter(), []
        answers = [pool.submit(post, client, *pair) for pair in zip(photos, renders, strict=True)]
        while wait(answers, timeout=0.1).not_done:
            waits.append(client.get("/health").raise_for_status().elapsed.total_seconds())
        seconds, peak = time.perf_counter() - began, high_water_mark(process)
    statuses = Counter(answer.result().status_code for answer in answers)
    return (
        f"{CROWD} different pairs at once: {', '.join(f'{n} got {s}' for s, n in statuses.items())}, "
        f"in {seconds:.1f} s. Peak memory {peak / alone:.2f} times that of one request "
        f"({peak >> 20} and {alone >> 20} MiB). /health took {statistics.median(waits) * 1000:.0f} ms "
        f"in the median, and {max(waits) * 1000:.0f} ms at most."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--only", choices=("warm", "fifty"))
    args = parser.parse_args()
    for name, work in (("warm", lambda folder: warm(folder, args.repeats)), ("fifty", fifty)):
        if args.only in (None, name):
            with tempfile.TemporaryDirectory() as folder:
                print(work(Path(folder)), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
