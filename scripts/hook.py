#!/usr/bin/env python3
"""PostToolUse hook: tells the agent, once, about renders that have just appeared.

It runs after every Bash and Write call, in whatever Python the machine has. So it imports nothing
of the package, prefers `os.path` to the slower-loading `pathlib`, and always exits 0.
"""

# ruff: noqa: PTH
from __future__ import annotations

import json
import os
import re
import sys
import time
import zlib

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".heic", ".heif", ".tif", ".tiff")
NOT_A_RENDER = r"^diff_|_\d+k_\d{8}_\d{6}\.|upscaled?[_.-]"
NOT_RENDER_FOLDERS = ("videos", "preprocessed", "masks")
OPT_OUT_FILE = ".no-validate-layout"
RECENT_SECONDS = 300  # in a folder seen for the first time, anything older was there before
MOST_ENTRIES = 5000  # of one folder tree; bounds the cost where `output/` is something else
MOST_NAMED = 20
STALE_LOCK_SECONDS = 10


def main() -> None:
    if os.environ.get("VALIDATE_LAYOUT_AUTO", "").lower() in ("0", "off", "false", "no"):
        return
    event = json.loads(sys.stdin.buffer.read())
    tool_input = event.get("tool_input") or {}
    since = time.time() - RECENT_SECONDS - (event.get("duration_ms") or 0) / 1000
    new = [
        path
        for root in roots(event.get("cwd") or os.getcwd(), tool_input.get("file_path", ""))
        for path in unseen(root, since)
        if not validated(path, tool_input.get("command", ""))
    ]
    if new:
        context = {"hookEventName": "PostToolUse", "additionalContext": message(new)}
        print(json.dumps({"hookSpecificOutput": context}))


def roots(cwd: str, written: str) -> list[str]:
    """The folders that may hold `projects/` or `output/`. The shell may be inside either."""
    found = [os.environ.get("CLAUDE_PROJECT_DIR"), cwd]
    for path in (cwd, written):
        inside = re.match(r"(.*)[\\/](projects[\\/][^\\/]+|output)([\\/]|$)", path)
        found.append(inside[1] if inside else None)
    return sorted({os.path.realpath(root) for root in found if root})


def renders(root: str) -> dict[str, list[int]]:
    """Each render, with its time and size."""
    projects = os.path.join(root, "projects")
    names = os.listdir(projects) if os.path.isdir(projects) else []
    found = {}
    for name in names:
        if not name.startswith(".") and not os.path.exists(os.path.join(projects, name, OPT_OUT_FILE)):
            found.update(pictures(os.path.join(projects, name, "renders"), least_depth=0))
    # Many repositories have an output/. Away from design projects, only /render's own
    # output/<style>/<provider>/ counts.
    found.update(pictures(os.path.join(root, "output"), least_depth=0 if names else 2))
    return found


def pictures(top: str, least_depth: int) -> dict[str, list[int]]:
    found = {}
    folders, budget = [(top, 0)], MOST_ENTRIES
    for folder, depth in folders:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    name = entry.name.lower()
                    if name.startswith(".") or name in NOT_RENDER_FOLDERS or re.search(NOT_A_RENDER, name):
                        continue
                    if (budget := budget - 1) < 0:
                        return found
                    if entry.is_dir() and depth < 2:
                        folders.append((entry.path, depth + 1))
                    elif name.endswith(PICTURES) and depth >= least_depth and entry.is_file():
                        stat = entry.stat()
                        if stat.st_size:
                            found[entry.path] = [stat.st_mtime_ns, stat.st_size]
        except OSError:
            continue
    return found


def unseen(root: str, since: float) -> list[str]:
    if os.path.exists(os.path.join(root, OPT_OUT_FILE)) or not (now := renders(root)):
        return []
    state = os.path.join(state_folder(), f"renders-{zlib.crc32(os.fsencode(root)):08x}.json")
    if read_state(state) == now or not take_lock(state + ".lock"):
        return []
    try:
        seen = read_state(state)
        with open(state + ".part", "w", encoding="ascii") as file:
            json.dump(now, file)
        os.replace(state + ".part", state)
    finally:
        os.rmdir(state + ".lock")
    if seen is None:
        return sorted(path for path, (changed, _) in now.items() if changed / 1e9 >= since)
    return sorted(path for path, stamp in now.items() if seen.get(path) != stamp)


def state_folder() -> str:
    if chosen := os.environ.get("CLAUDE_PLUGIN_DATA") or os.environ.get("VALIDATE_LAYOUT_CACHE"):
        return chosen
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "validate-layout")


def read_state(path: str) -> dict[str, list[int]] | None:
    try:
        with open(path, encoding="ascii") as file:
            return dict(json.load(file))
    except (OSError, TypeError, ValueError):
        return None


def take_lock(path: str) -> bool:
    """Hooks of parallel tool calls run at once. One speaks, and the others don't wait for it."""
    try:
        os.makedirs(path)
    except FileExistsError:
        if time.time() - os.stat(path).st_mtime < STALE_LOCK_SECONDS:
            return False
        os.utime(path)
    return True


def validated(path: str, command: str) -> bool:
    folder, name = os.path.split(path)
    if name in command and re.search(r"validate\.py|(^|[\s;&|])validate-layout\s", command):
        return True
    result = os.path.join(folder, f"diff_{os.path.splitext(name)[0]}_result.json")
    return os.path.exists(result) and os.stat(result).st_mtime_ns >= os.stat(path).st_mtime_ns


def message(paths: list[str]) -> str:
    names = [json.dumps(path, ensure_ascii=False)[:400] for path in paths[:MOST_NAMED]]
    if len(paths) > MOST_NAMED:
        names.append(f"and {len(paths) - MOST_NAMED} more")
    return (
        "New renders:\n" + "\n".join(names) + "\n"
        "When the current rendering step is finished, use the validate-layout skill on them, together in one "
        "run, before you present them. Skip any that was made from text alone or is a simple edit, and skip "
        "all if they are not rooms or the user said not to validate."
    )


if __name__ == "__main__":
    try:
        main()
    finally:
        sys.exit(0)  # a fault in here must never get in the way of the user's work
