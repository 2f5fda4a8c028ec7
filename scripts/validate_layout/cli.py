"""Routes `validate-layout NAME …` and `scripts/NAME.py …` to the same command."""

from __future__ import annotations

import argparse
import importlib
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from validate_layout import __version__
from validate_layout.common import console, dependencies, machine
from validate_layout.common.errors import InputError, describe
from validate_layout.common.files import is_picture_name
from validate_layout.common.sources import is_url

COMMANDS = {
    "validate": "judge renders against the room's photo",
    "preflight": "say what a project has and what to do next",
    "fetch-depth": "fetch depth maps from fal.ai",
    "append-notes": "add saved results to a notes file",
    "review": "have renders looked at blind, and record decisions",
    "fix": "mend a render's faults, or prevent them",
    "mcp": "serve the check to an MCP host",
    "serve": "open the app in a browser, and answer the HTTP API",
    "scene-metrics": "tell whether a capture shows anything",
    "compare-screenshots": "locate the differences between screenshots",
    "eval-posters": "score poster layouts",
    "eval-layers": "score a layer decomposition",
    "repair-plan": "check and repair a floor plan",
}


def main(argv: Sequence[str] | None = None) -> int:
    return _guarded(lambda: _route(argv))


def run(name: str, argv: Sequence[str] | None = None) -> int:
    """Run one command. Its module has `add_arguments(parser)` and `run(args) -> exit status`."""
    return main([name, *argv]) if argv is not None else _guarded(lambda: _route(None, name))


def _route(argv: Sequence[str] | None, *first: str) -> int:
    words = [*first, *(sys.argv[1:] if argv is None else argv)]
    if not words or words[0] in ("-h", "--help"):
        print(_overview())
        return 0 if words else console.EXIT_ERROR
    if words[0] == "--version":
        print(__version__)
        return 0
    name = words[0].replace("_", "-")
    name, arguments = (name, words[1:]) if name in COMMANDS else ("validate", words)
    if argv is None:  # the process is ours
        dependencies.switch_if_needed(words)
        if name == "validate":
            machine.tune_for_pictures()
    try:
        if not dependencies.python_is_too_old():
            return _run_command(name, arguments)
        _report(f"Python 3.10 or newer is needed. Run: {dependencies.install_command()}")
    except ImportError as error:
        _report(dependencies.advice(error))
    # A skill is abandoned if its preflight fails, and the agent would never see the advice.
    return console.EXIT_OK if name == "preflight" else console.EXIT_ERROR


def _run_command(name: str, arguments: Sequence[str]) -> int:
    # Our matrices are small: a thread for each core would only cost start-up time and address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    command = importlib.import_module(f"validate_layout.commands.{name.replace('-', '_')}")
    parser = argparse.ArgumentParser(prog=f"validate-layout {name}", description=command.__doc__)
    command.add_arguments(parser)
    typed: list[str] = []

    def as_path(word: str) -> Path:
        typed.append(word)
        return Path(word)

    parser.register("type", Path, as_path)  # type: ignore[arg-type]
    args = _parse(parser, arguments)
    for word in typed if name != "preflight" else ():
        _check_path(word)
    return command.run(args)


def _check_path(word: str) -> None:
    """As a `Path`, an empty word would be the current folder, and a URL a file that is missing."""
    if not word.strip():
        raise InputError("a file's name is empty; is a shell variable not set?")
    if is_url(word):
        raise InputError.about(word[:200], "is a URL, which is not opened; download it, and name the file")


def _guarded(work: Callable[[], int]) -> int:
    """Python's own exit status for an error is 1, which here means FAIL."""
    try:
        console.prepare_streams()
        status = work()
        print(end="", flush=True)  # a full disk shows now, and not while Python shuts down
        return status
    except KeyboardInterrupt:
        console.tell("Interrupted.")
        return console.EXIT_INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        return console.EXIT_PIPE_CLOSED
    except (InputError, OSError, MemoryError) as error:
        _report(describe(error))
    except Exception as error:
        import traceback

        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(place.filename).name}, line {place.lineno}"
        _report(f"validate-layout stopped unexpectedly: {describe(error)[:300]} ({where})")
    finally:
        console.drop_unwritable_output()
    return console.EXIT_ERROR


def _report(problem: str) -> None:
    with suppress(OSError):
        console.tell(f"error: {console.printable(problem)}")


def _parse(parser: argparse.ArgumentParser, argv: Sequence[str]) -> argparse.Namespace:
    """File names may follow options, except where argparse can't do that: with subcommands."""
    # `-v2.jpg` is a picture, not an option.
    argv = [f"./{word}" if re.match(r"-(?!-)", word) and is_picture_name(word) else word for word in argv]
    try:
        return parser.parse_intermixed_args(argv)
    except TypeError:
        return parser.parse_args(argv)


def _overview() -> str:
    rows = "\n".join(f"  {name:21}{summary}" for name, summary in COMMANDS.items())
    return f"usage: validate-layout REFERENCE RENDER...\n       validate-layout COMMAND [--help]\n\n{rows}"
