"""How much of this machine a batch may use, inside a container too, and how a process uses it."""

import atexit
import gc
import math
import os
import re
import sys
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
_ASSUMED_MEMORY = 4 << 30
# glibc's settings, each with its number for `mallopt`: blocks under the first size come from the heap,
# which keeps up to the second size free.
_HEAP = {"MALLOC_MMAP_THRESHOLD_": (-3, 16 << 20), "MALLOC_TRIM_THRESHOLD_": (-1, 48 << 20)}
_ONE_HEAP = {"MALLOC_ARENA_MAX": (-8, 1)}


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _numbers(_CGROUP / "cpu.max", r"^(\d+) (\d+)")
    return min(cores, math.ceil(quota[0] / quota[1])) if quota else cores


def usable_memory() -> int:
    """In bytes."""
    limits = [kilobytes << 10 for kilobytes in _numbers(Path("/proc/meminfo"), r"MemAvailable:\s+(\d+)")]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        limits += _numbers(_CGROUP / name, r"^(\d+)")
    if limits:
        return min(limits)
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    except (AttributeError, ValueError, OSError):
        return _ASSUMED_MEMORY


def tune_for_pictures(*, one_heap: bool = False) -> None:
    """For a process of our own, never a caller's. Each half saves about a tenth of a pair's time."""
    # Importing NumPy and OpenCV makes many objects and no garbage, and at the exit none needs collecting.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if sys.platform == "linux":
        import ctypes

        # Otherwise each large array is handed back to the system, and the next is paged in afresh.
        mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
        for name, (number, size) in (_HEAP | _ONE_HEAP if one_heap else _HEAP).items():
            if mallopt and name not in os.environ:
                os.environ[name] = str(size)  # for the workers
                mallopt(number, size)


def _numbers(path: Path, pattern: str) -> list[int]:
    try:
        found = re.search(pattern, path.read_text())
    except OSError:
        return []
    return [int(number) for number in found.groups()] if found else []
