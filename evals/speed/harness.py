"""Runs whole processes in turn and reports their wall time, CPU time and peak memory as ratios."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
CLASSIC = ROOT / "evals" / "speed" / "classic.py"
_SAMPLE_SECONDS = 0.01
_SAMPLES_PER_CHILD_SEARCH = 10

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, children included
    memory: float  # peak resident MiB of the process and its children together

    def __str__(self) -> str:
        return f"{self.wall:.2f} s wall, {self.cpu:.2f} s CPU, {self.memory:.0f} MiB"


def script(name: str, *words: str | Path) -> Command:
    """The command that runs `scripts/NAME.py`."""
    return [sys.executable, ROOT / "scripts" / f"{name}.py", *words]


def cache_in(folder: Path) -> dict[str, str]:
    """The environment of a run that neither uses nor fills the user's own cache."""
    return {"VALIDATE_LAYOUT_CACHE": str(folder / "cache")}


def classic(reference: Path, renders: Sequence[Path], out: Path) -> Command:
    return [sys.executable, CLASSIC, reference, *renders, "--out", out]


def measure(command: Command, *, env: Mapping[str, str] | None = None) -> Cost:
    """One run. Verdicts (exit status 1 or 3) are fine; an error or a traceback is not."""
    # The libraries were compiled when they were installed. Ours must be too, as after a user's first run.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(env or {})}
    with tempfile.TemporaryFile() as errors:
        before = os.times()
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=environment)
        peak = _watch_memory(process)
        wall = time.perf_counter() - start
        after = os.times()
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    if process.returncode not in (0, 1, 3) or "Traceback" in said:
        raise RuntimeError(f"{command} ended with status {process.returncode}:\n{said}")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(wall, cpu, peak / 2**20)


def compare(
    commands: Mapping[str, Callable[[Path], Command]], *, repeats: int = 3, warm_up: bool = True
) -> dict[str, Cost]:
    """The median cost of each command. Each run gets an empty folder for its output, and an empty cache.

    The commands take turns, so that a busy spell of the machine falls on all of them.
    """
    runs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(repeats + warm_up):
        for name, command_for in commands.items():
            with tempfile.TemporaryDirectory() as folder:
                runs[name].append(measure(command_for(Path(folder)), env=cache_in(Path(folder))))
    return {name: median(costs[warm_up:]) for name, costs in runs.items()}


def ratio_table(rows: Mapping[str, tuple[Cost, Cost]], baseline: str = "classic") -> str:
    """A Markdown table. Each row is the work's name with our cost and the baseline's."""
    lines = [f"| work | wall time | CPU time | peak memory | ours | {baseline} |", "|---" * 6 + "|"]
    for work, (ours, theirs) in rows.items():
        ratios = (ours.wall / theirs.wall, ours.cpu / theirs.cpu, ours.memory / theirs.memory)
        lines.append(f"| {work} | {' | '.join(f'{ratio:.2f}' for ratio in ratios)} | {ours} | {theirs} |")
    return "\n".join(lines)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(
        *(statistics.median(getattr(cost, name) for cost in costs) for name in ("wall", "cpu", "memory"))
    )


def _watch_memory(process: subprocess.Popen[bytes]) -> int:
    """Wait for the process. Returns the largest sum of its family's high-water marks."""
    family = [psutil.Process(process.pid)]
    peak = samples = 0
    while process.poll() is None:
        if samples % _SAMPLES_PER_CHILD_SEARCH == 0:
            with suppress(psutil.Error):
                family[1:] = family[0].children(recursive=True)
        peak = max(peak, sum(high_water_mark(member) for member in family))
        samples += 1
        time.sleep(_SAMPLE_SECONDS)
    return peak


def high_water_mark(process: psutil.Process) -> int:
    """Linux remembers a peak between our samples. Elsewhere the present size has to do."""
    with suppress(OSError, psutil.Error):
        if sys.platform != "linux":
            return process.memory_info().rss
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) << 10
    return 0
