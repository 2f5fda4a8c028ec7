"""Routes `validate-layout NAME …` and `scripts/NAME.py …` to the same command."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from validate_layout import __version__
from validate_layout.common import console, dependencies
from validate_layout.common.errors import InputError, describe

COMMANDS = {
    "validate": "judge renders against the room's photo",
    "preflight": "say what a project has and what to do next",
    "fetch-depth": "fetch depth maps from fal.ai",
    "append-notes": "add saved results to a notes file",
    "review": "get and record a blind second opinion",
    "scene-metrics": "tell whether a capture shows anything",
    "compare-screenshots": "locate the differences between screenshots",
    "eval-posters": "score poster layouts",
    "eval-layers": "score a layer decomposition",
    "repair-plan": "check and repair a floor plan",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] in ("-h", "--help"):
        print(_overview())
        return 0 if words else console.EXIT_ERROR
    if words[0] == "--version":
        print(__version__)
        return 0
    if argv is None:
        dependencies.switch_if_needed(words)
    if words[0].replace("_", "-") in COMMANDS:
        return run(words[0], words[1:])
    return run("validate", words)


def run(name: str, argv: Sequence[str] | None = None) -> int:
    """Run one command. Its module has `add_arguments(parser)` and `run(args) -> exit status`."""
    name = name.replace("_", "-")
    console.prepare_streams()
    if argv is None:
        dependencies.switch_if_needed([name, *sys.argv[1:]])
    if dependencies.python_is_too_old():
        console.tell(f"error: Python 3.10 or newer is needed. Run: {dependencies.install_command()}")
        return console.EXIT_OK if name == "preflight" else console.EXIT_ERROR
    # Our matrices are small: a thread for each core would only cost start-up time and address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        command = importlib.import_module(f"validate_layout.commands.{name.replace('-', '_')}")
        parser = argparse.ArgumentParser(prog=f"validate-layout {name}", description=command.__doc__)
        command.add_arguments(parser)
        return command.run(_parse(parser, argv))
    except KeyboardInterrupt:
        console.tell("Interrupted.")
        return console.EXIT_INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return console.EXIT_PIPE_CLOSED
    except ImportError as error:
        console.tell(f"error: {dependencies.advice(error)}")
        return console.EXIT_OK if name == "preflight" else console.EXIT_ERROR
    except (InputError, OSError, MemoryError) as error:
        console.tell(f"error: {console.printable(describe(error))}")
        return console.EXIT_ERROR


def _parse(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> argparse.Namespace:
    """File names may follow options, except where argparse can't do that: with subcommands."""
    try:
        return parser.parse_intermixed_args(argv)
    except TypeError:
        return parser.parse_args(argv)


def _overview() -> str:
    rows = "\n".join(f"  {name:21}{summary}" for name, summary in COMMANDS.items())
    return f"usage: validate-layout REFERENCE RENDER...\n       validate-layout COMMAND [--help]\n\n{rows}"
