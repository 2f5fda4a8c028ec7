"""Have renders looked at blind, and record the answers or the user's own decisions."""

# The side jobs' results take one packet at a time. `validate_layout.extras.<job>.review` supplies
# `make_packet(result_path)`, `record(result_path, answer_path)` and maybe `describe(result)`.

import argparse
import importlib
import json
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from validate_layout.commands.options import add_root_option
from validate_layout.common import console, files
from validate_layout.common.errors import InputError
from validate_layout.common.paid_calls import DEFAULT_MAX_CALLS

if TYPE_CHECKING:  # `--help` needs no library
    from validate_layout.run.review_steps import ReviewSteps

_SIDE_JOBS = {"screenshot-pair": "screenshots", "poster": "posters"}
_STANDARD_INPUT = Path("-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s packet RESULT... | --project NAME [RENDER...]\n"
        "       %(prog)s record RESULT... | --project NAME  [ANSWER...] [--not-blind]\n"
        "       %(prog)s decide RESULT... | --project NAME [RENDER...]  pass|fail --reason TEXT\n"
        "       %(prog)s decide --from FILE [RESULT... | --project NAME]\n"
        "       %(prog)s test --reviewer NAME | --out DIR [ANSWER...]  [--pairs FILE]"
    )
    add = parser.add_argument
    add(
        "step",
        choices=("packet", "record", "decide", "test"),
        help="write a packet for a blind reviewer, record its answer or your verdict, or test a reviewer",
    )
    add(
        "words",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="diff_NAME_result.json files; answers, or - for standard input",
    )
    add(
        "--project",
        metavar="NAME",
        help="with no render named: packet takes all that need a look, and decide all that are in REVIEW",
    )
    add_root_option(add)
    add("--not-blind", action="store_true", help="whoever answered had seen the scores or made the renders")
    add("--reason", metavar="TEXT", help="why, in the user's words; - reads them from standard input")
    add(
        "--from", dest="decisions", type=Path, metavar="FILE", help="the decisions saved from a --report page"
    )
    add("--json", action="store_true", help="print one line of JSON for each result")
    add = parser.add_argument_group("test").add_argument
    add("--reviewer", metavar="NAME", help="the model to test, such as openai-chat:qwen3-vl")
    add("--out", type=Path, metavar="DIR", help="with no reviewer: a work folder for packets and answers")
    add("--pairs", type=Path, metavar="FILE", help="your own labelled pairs, in place of the bundled ones")
    add("--max-fetches", type=int, default=DEFAULT_MAX_CALLS, metavar="N", help="the most calls to make")
    add("--per-task", type=int, default=8, metavar="N", help="with --out: the most packets for one reviewer")


def run(args: argparse.Namespace) -> int:
    if args.step == "test":
        return _test(args)
    if args.reviewer or args.out or args.pairs:
        raise InputError("--reviewer, --out and --pairs go with test; see --help")
    if args.decisions:
        if args.step != "decide" or args.reason is not None:
            raise InputError("--from goes with decide, and its file holds the verdicts and the reasons")
        return _steps(args).decide_from(args.decisions, args.words, args.root)
    words = list(args.words)
    verdict = str(words.pop()).upper() if args.step == "decide" and words else ""
    if args.step == "decide" and (verdict not in ("PASS", "FAIL") or args.reason is None):
        raise InputError("decide takes the results, then pass or fail, and --reason TEXT; or --from FILE")
    if not words and args.project is None:
        raise InputError("give RESULT..., or --project NAME; see --help")
    paths = words
    if args.project is None and (job := _side_job(paths[0])):
        return _review_side_job(job, args, paths)

    steps = _steps(args)
    if args.step == "packet":
        return steps.write_packets(paths)
    if args.step == "decide":
        return steps.decide(paths, "PASS" if verdict == "PASS" else "FAIL", _text(args.reason))
    # The first file is a result whatever it holds, so that a broken one is called that.
    results = [p for n, p in enumerate(paths) if (n == 0 and args.project is None) or _is_result(p)]
    answers = {
        "standard input" if path == _STANDARD_INPUT else str(path): _text("-")
        if path == _STANDARD_INPUT
        else files.read_text(path)
        for path in paths
        if path not in results
    }
    return steps.record(results, answers, blind=not args.not_blind)


def _test(args: argparse.Namespace) -> int:
    if args.project or (args.reviewer is None) == (args.out is None) or (args.words and not args.out):
        raise InputError("test takes --reviewer NAME or --out DIR, and maybe --pairs FILE; see --help")
    if args.per_task < 1:
        raise InputError("--per-task must be 1 or more")
    from validate_layout.run.trial import by_packets, labelled, step

    pairs = labelled.read_labelled(args.pairs or labelled.BUNDLED)
    if args.reviewer is not None:
        return step.with_reviewer(pairs, args.reviewer, args.max_fetches, as_json=args.json)
    for answers in args.words:
        by_packets.hand_in(answers, args.out)
    return step.with_packets(pairs, args.out, args.per_task, as_json=args.json)


def _steps(args: argparse.Namespace) -> "ReviewSteps":
    from validate_layout.run.review_steps import ReviewSteps
    from validate_layout.store.project import find_project

    project = None if args.project is None else find_project(args.project, args.root)
    return ReviewSteps(project, as_json=args.json)


def _text(given: str) -> str:
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace") if given == "-" else given


def _json_object(path: Path) -> dict[str, Any]:
    with suppress(InputError):
        if isinstance(value := files.read_json(path), dict):
            return value
    return {}


def _is_result(path: Path) -> bool:
    return path.name.endswith("_result.json") or "overall" in _json_object(path)


def _side_job(result_path: Path) -> ModuleType | None:
    job = _SIDE_JOBS.get(str(_json_object(result_path).get("kind")))
    return importlib.import_module(f"validate_layout.extras.{job}.blind_look") if job else None


def _review_side_job(job: ModuleType, args: argparse.Namespace, paths: list[Path]) -> int:
    if args.step == "decide":
        raise InputError.about(paths[0], "this kind of result has no pass or fail to decide")
    if len(paths) != (1 if args.step == "packet" else 2):
        raise InputError.about(
            paths[0], "this kind of result is reviewed by itself: packet RESULT, record RESULT ANSWER"
        )
    if args.step == "packet":
        packet = job.make_packet(paths[0])
        if args.json:
            places = {name: str(getattr(packet, name)) for name in ("folder", "prompt", "answer")}
            console.emit({**places, "task": packet.task})
        else:
            print(f"Packet: {packet.folder}")
            print(f"Give a fresh reviewer these words and nothing else:\n\n{packet.task}")
        return console.EXIT_OK
    result = job.record(*paths)
    if args.json:
        console.emit(result)
    elif hasattr(job, "describe"):
        print(job.describe(result))
    else:
        print(json.dumps(result.get("review"), indent=2, ensure_ascii=False))
    return console.EXIT_OK
