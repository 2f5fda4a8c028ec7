"""Results go to standard output; everything else goes to standard error."""

import io
import json
import sys
from collections.abc import Mapping
from typing import Any

EXIT_OK = 0
EXIT_FAIL = 1
EXIT_ERROR = 2
EXIT_REVIEW = 3
EXIT_INTERRUPTED = 130


def prepare_streams() -> None:
    """A file name that the terminal's encoding lacks must not end the run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def emit(record: Mapping[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(message: str) -> None:
    tell(f"warning: {message}")
