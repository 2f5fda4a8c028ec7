"""One run's use of a fal account: its key, its cap on paid calls and its deadline."""

import argparse
import math
import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.fal.errors import FalError

DEFAULT_MAX_CALLS = 50
DEFAULT_DEADLINE = 90.0  # seconds for one picture: queue, model and download
TIMEOUTS_BEFORE_GIVING_UP = 2  # one may be a cold start; two mean that the queue is stuck
HOW_TO_SET_KEY = "set FAL_KEY in the environment to a key from https://fal.ai/dashboard/keys"

Value = TypeVar("Value")


def has_key() -> bool:
    return bool(_key())


def add_fal_options(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--depth-model",
        metavar="NAME",
        help="depth-anything-v2 (default), imageutils, midas, zoe, marigold, marigold-v2 or an endpoint id",
    )
    parser.add_argument(
        "--max-fetches",
        type=int,
        default=DEFAULT_MAX_CALLS,
        metavar="N",
        help="the most paid calls to fal.ai that this run may make (default: %(default)s)",
    )


class Account:
    """Shared by the threads of one process. Leaving its `with` block cancels what is still running."""

    def __init__(
        self,
        *,
        offline: bool = False,
        max_calls: int = DEFAULT_MAX_CALLS,
        tell: Callable[[str], None] = console.tell,
    ) -> None:
        if max_calls < 0:
            raise InputError("--max-fetches must be 0 or more")
        self._key = "" if offline else _key()
        self._max_calls = max_calls
        self._tell = tell
        self.deadline = _deadline()
        self.paid_calls = 0
        self.closed = threading.Event()
        self._lock = threading.Lock()
        self._announced = False
        self._timeouts = 0
        self._lasting_failure = ""

    def __enter__(self) -> "Account":
        return self

    def __exit__(self, *_: object) -> None:
        self.closed.set()

    @property
    def online(self) -> bool:
        return bool(self._key)

    def summary(self) -> str:
        return f"{self.paid_calls} paid call{'' if self.paid_calls == 1 else 's'} to fal.ai."

    def call(self, endpoint: str, arguments: dict[str, Any], collect: Callable[[Any], Value]) -> Value:
        """One paid call. `collect` turns the model's reply into the value, within the same deadline."""
        from validate_layout.common.fal.request import Request

        self._reserve()
        request = Request(self._key, self.deadline, self.closed)
        try:
            return request.run(endpoint, arguments, collect)
        except FalError as error:
            with self._lock:
                self.paid_calls -= not request.may_be_billed
                self._timeouts += request.timed_out
                if error.lasting or self._timeouts >= TIMEOUTS_BEFORE_GIVING_UP:
                    self._lasting_failure = self._lasting_failure or str(error)
            raise

    def _reserve(self) -> None:
        if not self._key:
            raise FalError(f"no key for fal.ai; {HOW_TO_SET_KEY}")
        if not (self._key.isascii() and self._key.isprintable()) or " " in self._key:
            raise FalError("FAL_KEY holds a space or a character that no key has; copy it again")
        with self._lock:
            if self._lasting_failure:
                raise FalError(self._lasting_failure)
            if self.closed.is_set():
                raise FalError("the run was stopped")
            if self.paid_calls >= self._max_calls:
                raise FalError(f"the cap of {self._max_calls} paid calls is reached; raise --max-fetches")
            self.paid_calls += 1
            if not self._announced:
                self._announced = True
                self._tell("Sending reduced copies of the pictures, without metadata, to fal.ai.")


def _key() -> str:
    """From the environment alone: a stored `fal auth login` is no consent to send photos of a home."""
    whole, name, secret = (
        os.environ.get(variable, "").strip().strip("'\"")
        for variable in ("FAL_KEY", "FAL_KEY_ID", "FAL_KEY_SECRET")
    )
    return whole or (f"{name}:{secret}" if name and secret else "")


def _deadline() -> float:
    text = os.environ.get("VALIDATE_LAYOUT_FAL_DEADLINE") or str(DEFAULT_DEADLINE)
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"VALIDATE_LAYOUT_FAL_DEADLINE must be a number of seconds above 0, not {text!r}")
