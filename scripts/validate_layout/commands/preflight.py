"""Say what a project has and what to do next. Exits with 0 whatever it finds."""

import argparse
from pathlib import Path

from validate_layout.commands.options import add_root_option
from validate_layout.common import console
from validate_layout.run.preflight import survey

_FILES_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", nargs="?", metavar="PROJECT", help="its name or folder (default: the only one)")
    add_root_option(add)
    add("--reference", type=Path, metavar="FILE", help="ask about this room only")
    add("--json", action="store_true", help="print one line of JSON")


def run(args: argparse.Namespace) -> int:
    found = survey(args.project, args.root, args.reference)
    if args.json:
        console.emit(found)
        return console.EXIT_OK
    lines = [f"{flag}={str(value).lower()}" for flag, value in found.items() if flag.startswith("HAS_")]
    if found["project"]:
        lines.append(f"Project: {found['project']}")
    for kind in ("references", "renders"):
        paths = found[kind]
        folder = Path(found["project"] or "", kind)
        names = [_name(Path(path), folder) + " (has depth)" * (path in found["depth_maps"]) for path in paths]
        more = f" and {len(names) - _FILES_SHOWN} more" if len(names) > _FILES_SHOWN else ""
        if names:
            lines.append(f"{kind.capitalize()}: {', '.join(names[:_FILES_SHOWN])}{more}")
    lines += [f"Note: {notice}" for notice in found["notices"]]
    lines += f"Next: {found['next_step']}".split("\n")
    print("\n".join(map(console.printable, lines)))
    return console.EXIT_OK


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name
