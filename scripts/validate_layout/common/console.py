"""Results go to standard output; everything else goes to standard error."""

import io
import json
import os
import re
import sys
from collections.abc import Collection, Mapping
from typing import Any

EXIT_OK = 0
EXIT_FAIL = 1
EXIT_ERROR = 2
EXIT_REVIEW = 3
EXIT_INTERRUPTED = 130
EXIT_PIPE_CLOSED = 141


def exit_status(verdicts: Collection[str]) -> int:
    for verdict, status in (("ERROR", EXIT_ERROR), ("FAIL", EXIT_FAIL), ("REVIEW", EXIT_REVIEW)):
        if verdict in verdicts:
            return status
    return EXIT_OK


def printable(text: str) -> str:
    """One line that can't move a terminal's cursor, whatever a file is called."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def prepare_streams() -> None:
    """Pipes and files get UTF-8. A file name that a terminal's encoding lacks must not end the run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def drop_unwritable_output() -> None:
    """Python would try to write it once more as it ends, then complain and change the exit status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def emit(record: Mapping[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(message: str) -> None:
    tell(f"warning: {printable(message)}")
