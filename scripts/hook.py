#!/usr/bin/env python3
"""The plugin's hook: tells the agent, once, about renders that have just appeared.

It runs after every shell, Write, subagent and MCP call, in whatever Python the machine has. So it
imports nothing of the package, and always exits 0.
"""

from __future__ import annotations

import json
import os
import re
import sys
import time
import zlib
from pathlib import Path

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".heic", ".heif", ".tif", ".tiff")
NOT_A_RENDER = r"^diff_|_\d+k_\d{8}_\d{6}\.|upscaled?[_.-]|\.disclosed(\.original)?\.jpg$"
NOT_RENDER_FOLDERS = ("videos", "preprocessed", "masks")
OPT_OUT_FILE = ".no-validate-layout"
RECENT_SECONDS = 300  # in a folder seen for the first time, anything older was there before
MOST_ENTRIES = 5000  # of one folder tree; bounds the cost where `output/` is something else
MOST_NAMED = 20
LONGEST_PATH = 1024
STALE_LOCK_SECONDS = 10


def main() -> None:
    if os.environ.get("VALIDATE_LAYOUT_AUTO", "").lower() in ("0", "off", "false", "no"):
        return
    event = json.loads(sys.stdin.buffer.read())
    # The notice is for the main agent, which gets it when the subagent returns. A blind one must see no name.
    if event.get("agent_id"):
        return
    tool_input = event.get("tool_input") or {}
    texts = {key: value for key, value in tool_input.items() if isinstance(value, str)}
    # Each MCP tool has its own name for the path that it saves to.
    named = [text for text in texts.values() if len(text) < LONGEST_PATH and Path(text).is_absolute()]
    since = time.time() - RECENT_SECONDS - (event.get("duration_ms") or 0) / 1000
    new = [
        path
        for root in roots(event.get("cwd") or str(Path.cwd()), named)
        for path in unseen(root, since)
        if not validated(Path(path), texts.get("command", ""))
    ]
    if new:
        context = {
            "hookEventName": event.get("hook_event_name", "PostToolUse"),
            "additionalContext": message(new),
        }
        print(json.dumps({"hookSpecificOutput": context}))


def roots(cwd: str, named: list[str]) -> list[Path]:
    """The folders that may hold `projects/` or `output/`. The shell may be inside either."""
    found = [os.environ.get("CLAUDE_PROJECT_DIR"), cwd]
    for path in (cwd, *named):
        inside = re.match(r"(.*)[\\/](projects[\\/][^\\/]+|output)([\\/]|$)", path)
        found.append(inside[1] if inside else None)
    return sorted({Path(root).resolve() for root in found if root})


def renders(root: Path) -> dict[str, list[int]]:
    """Each render, with its time and size."""
    projects = list(root.glob("projects/[!.]*"))
    found = {}
    for project in projects:
        if not os.access(project / OPT_OUT_FILE, os.F_OK):
            found.update(pictures(project / "renders", least_depth=0))
    # Many repositories have an output/. Away from design projects, only /render's own
    # output/<style>/<provider>/ counts.
    found.update(pictures(root / "output", least_depth=0 if projects else 2))
    return found


def pictures(top: Path, least_depth: int) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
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
                        folders.append((folder / entry.name, depth + 1))
                    elif name.endswith(PICTURES) and depth >= least_depth and entry.is_file():
                        stat = entry.stat()
                        if stat.st_size:
                            found[entry.path] = [stat.st_mtime_ns, stat.st_size]
        except OSError:
            continue
    return found


def unseen(root: Path, since: float) -> list[str]:
    if os.access(root / OPT_OUT_FILE, os.F_OK) or not (now := renders(root)):
        return []
    state = state_folder() / f"renders-{zlib.crc32(os.fsencode(root)):08x}.json"
    lock, part = state.with_suffix(".lock"), state.with_suffix(".part")
    if read_state(state) == now or not take_lock(lock):
        return []
    try:
        seen = read_state(state)
        part.write_bytes(json.dumps(now).encode())
        part.replace(state)
    finally:
        lock.rmdir()
    if seen is None:
        return sorted(path for path, (changed, _) in now.items() if changed / 1e9 >= since)
    return sorted(path for path, stamp in now.items() if seen.get(path) != stamp)


def state_folder() -> Path:
    if chosen := os.environ.get("CLAUDE_PLUGIN_DATA") or os.environ.get("VALIDATE_LAYOUT_CACHE"):
        return Path(chosen)
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(base or Path.home() / ".cache") / "validate-layout"


def read_state(path: Path) -> dict[str, list[int]] | None:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        return None


def take_lock(path: Path) -> bool:
    """Hooks of parallel tool calls run at once. One speaks, and the others don't wait for it."""
    try:
        path.mkdir(parents=True)
    except FileExistsError:
        if time.time() - path.stat().st_mtime < STALE_LOCK_SECONDS:
            return False
        os.utime(path)
    return True


def validated(render: Path, command: str) -> bool:
    if render.name in command and re.search(r"validate\.py|(^|[\s;&|])validate-layout\s", command):
        return True
    result = render.with_name(f"diff_{render.stem}_result.json")
    return result.exists() and result.stat().st_mtime_ns >= render.stat().st_mtime_ns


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
