"""Runs an agent's command line that is already logged in, within the deadline."""

import json
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.common.paid_calls import CallError, PaidCalls, quoted

# These programs give the cause of a failure in words alone.
_LASTING = re.compile(
    r"log ?in|logged|api.?key|authenticat|unauthorized|\b40[1-4]\b|\b429\b|credit|quota|limit"
    r"|model.*(not exist|not found|not supported)|(unknown|unexpected) (option|argument)",
    re.IGNORECASE,
)


class Program:
    def __init__(
        self, name: str, calls: PaidCalls, settings: Mapping[str, str] = {}, *, without: Collection[str] = ()
    ) -> None:
        """It gets our environment `without` some variables, and `settings` where the user has set none."""
        path = shutil.which(name)
        if path is None:
            raise InputError(f"the reviewer {name} is not on the PATH; install it and log in")
        self._name, self._path, self._calls = name, Path(path).absolute(), calls
        self._environment = {
            key: value for key, value in {**settings, **os.environ}.items() if key not in without
        }
        calls.expect(name)

    def events(self, words: list[str], given: str, folder: str) -> list[dict[str, Any]]:
        """The JSON lines that it prints, when run in `folder` with `given` on standard input."""
        done, events = self._run(words, given, folder), []
        for line in done.stdout.splitlines():
            with suppress(ValueError):
                events.append(json.loads(line))
        if events := [event for event in events if isinstance(event, dict)]:
            return events
        raise self._did_not_start(done)

    def value(self, words: list[str], folder: str) -> Any:
        """The one JSON value that it prints."""
        done = self._run(words, "", folder)
        try:
            return json.loads(done.stdout)
        except ValueError:
            raise self._did_not_start(done) from None

    def _run(self, words: list[str], given: str, folder: str) -> "subprocess.CompletedProcess[bytes]":
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(
                [self._path, *words],
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                env=self._environment,
                start_new_session=True,
            )
        except OSError as error:
            raise CallError(f"{self._path} can't be run ({error.strerror})", True, billed=False) from None
        try:
            out, errors = self._calls.in_time(self._name, lambda: process.communicate(given.encode()))
        except BaseException:
            _end(process)
            raise
        return subprocess.CompletedProcess(words, process.returncode, out, errors)

    def _did_not_start(self, done: "subprocess.CompletedProcess[bytes]") -> CallError:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or [
            f"exit status {done.returncode}"
        ]
        said = next((line for line in lines if line.lower().startswith("error")), lines[-1])
        return self.failure(said, lasting=True)

    def failure(self, said: object, lasting: bool = False) -> CallError:
        keys = (
            value.strip()
            for name, value in os.environ.items()
            if re.search("KEY|TOKEN|SECRET", name) and len(value) >= 8
        )
        lasting = lasting or bool(_LASTING.search(str(said)))
        return CallError(f"{self._name} failed{quoted(said, *keys)}", lasting, billed=not lasting)


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With its children: what npm installs is a launcher."""
    if os.name == "nt":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
