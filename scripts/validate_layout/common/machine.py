"""How much of this machine a batch may use, inside a container too."""

import math
import os
import re
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
_ASSUMED_MEMORY = 4 << 30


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


def _numbers(path: Path, pattern: str) -> list[int]:
    try:
        found = re.search(pattern, path.read_text())
    except OSError:
        return []
    return [int(number) for number in found.groups()] if found else []
