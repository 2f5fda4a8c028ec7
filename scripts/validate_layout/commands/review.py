"""Get a blind second opinion on a saved result, and record it or the user's own decision."""

# A saved result's `kind` picks the job, and `validate_layout.<job>.review` supplies:
#
#   make_packet(result_path) -> shared.packet.Packet
#   record(result_path, answer_path) -> dict           the result, updated and saved
#   decide(result_path, verdict, reason) -> dict       optional; verdict is "PASS" or "FAIL"
#   describe(result) -> str                            optional; a few lines for a person
#
# Each raises InputError for what the user can put right. The exit status follows the updated
# result's `overall`, and is 0 where it has none.

import argparse
import importlib
import json
from pathlib import Path
from types import ModuleType

from validate_layout.common import console, files
from validate_layout.common.errors import InputError
from validate_layout.common.packet import Packet

JOB_OF_KIND = {"room": "run", "screenshot-pair": "extras.screenshots", "poster": "extras.posters"}
EXIT_OF_VERDICT = {"FAIL": console.EXIT_FAIL, "REVIEW": console.EXIT_REVIEW}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True)
    packet = steps.add_parser("packet", help="write a folder for a reviewer who knows nothing")
    record = steps.add_parser("record", help="check a reviewer's answer and add it to the result")
    decide = steps.add_parser("decide", help="record the user's own verdict")
    # Suppressed in the steps, or their default would undo a --json given before the step's name.
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    for step in (packet, record, decide):
        step.add_argument("result", type=Path, help="a saved result, such as diff_NAME_result.json")
        step.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print one line of JSON"
        )
    record.add_argument("answer", type=Path, help="the file that holds the reviewer's answer")
    decide.add_argument("verdict", type=str.lower, choices=("pass", "fail"))
    decide.add_argument("--reason", required=True, metavar="TEXT", help="why, in the user's words")


def run(args: argparse.Namespace) -> int:
    job = _job(args.result)
    if args.step == "packet":
        _show_packet(job.make_packet(args.result), args.json)
        return console.EXIT_OK
    if args.step == "record":
        result = job.record(args.result, args.answer)
    elif hasattr(job, "decide"):
        result = job.decide(args.result, args.verdict.upper(), args.reason)
    else:
        raise InputError.about(args.result, "this kind of result has no pass or fail to decide")
    if args.json:
        console.emit(result)
    elif hasattr(job, "describe"):
        print(job.describe(result))
    else:
        print(json.dumps(result.get("review"), indent=2, ensure_ascii=False))
    return EXIT_OF_VERDICT.get(result.get("overall"), console.EXIT_OK)


def _job(result_path: Path) -> ModuleType:
    result = files.read_json(result_path)
    kind = result.get("kind", "room") if isinstance(result, dict) else None
    if not isinstance(kind, str) or kind not in JOB_OF_KIND:
        raise InputError.about(result_path, "is not the saved result of a room, screenshot pair or poster")
    return importlib.import_module(f"validate_layout.{JOB_OF_KIND[kind]}.review")


def _show_packet(packet: Packet, as_json: bool) -> None:
    if as_json:
        paths = {"folder": packet.folder, "prompt": packet.prompt, "answer": packet.answer}
        console.emit({**{name: str(path) for name, path in paths.items()}, "task": packet.task})
    else:
        print(
            f"Packet: {packet.folder}\nGive a fresh reviewer these words and nothing else:\n\n{packet.task}"
        )
