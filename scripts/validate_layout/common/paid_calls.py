"""The rules for every call that costs money: one cap for the run, a deadline, and when to give up."""

import math
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from validate_layout.common import console
from validate_layout.common.errors import InputError

DEFAULT_MAX_CALLS = 50
DEFAULT_DEADLINE = 90.0  # seconds for one call: queue, model and download
TIMEOUTS_BEFORE_GIVING_UP = 2  # one may be a cold start; two mean that the queue is stuck

Value = TypeVar("Value")
Self = TypeVar("Self", bound="PaidCalls")


class CallError(InputError):
    """`lasting` marks a cause that would fail every later call to that service as well."""

    def __init__(
        self, message: str, lasting: bool = False, *, billed: bool = True, timed_out: bool = False
    ) -> None:
        super().__init__(message)
        self.lasting, self.billed, self.timed_out = lasting, billed, timed_out


@dataclass
class _Service:
    calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    dollars: float = 0.0
    announced: bool = False
    timeouts: int = 0
    lasting_failure: str = ""


class PaidCalls:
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
        self.offline = offline
        self.deadline = _deadline()
        self.closed = threading.Event()
        self._max_calls, self._tell = max_calls, tell
        self._lock = threading.Lock()
        self._services: dict[str, _Service] = {}

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closed.set()

    @property
    def paid_calls(self) -> int:
        return sum(service.calls for service in list(self._services.values()))

    def expect(self, name: str) -> None:
        """The summary names this service even if it is never called."""
        self._services.setdefault(name, _Service())

    @contextmanager
    def paying(self, name: str) -> Iterator[None]:
        """Goes round one call to a service. Raises CallError where none may be made."""
        with self._lock:
            service = self._services.setdefault(name, _Service())
            if service.lasting_failure:
                raise CallError(service.lasting_failure)
            if self.closed.is_set():
                raise CallError("the run was stopped")
            if self.paid_calls >= self._max_calls:
                raise CallError(f"the cap of {self._max_calls} paid calls is reached; raise --max-fetches")
            service.calls += 1
            if not service.announced:
                service.announced = True
                self._tell(f"Sending reduced copies of the pictures, without metadata, to {name}.")
        try:
            yield
        except CallError as error:
            with self._lock:
                service.calls -= not error.billed
                service.timeouts += error.timed_out
                if error.lasting or service.timeouts >= TIMEOUTS_BEFORE_GIVING_UP:
                    service.lasting_failure = service.lasting_failure or str(error)
            raise

    def add_usage(self, name: str, tokens_in: object, tokens_out: object, dollars: object = None) -> None:
        """As the service reported it. What is no number counts as unknown."""
        with self._lock:
            service = self._services[name]
            service.tokens_in += int(_amount(tokens_in))
            service.tokens_out += int(_amount(tokens_out))
            service.dollars += _amount(dollars)

    def in_time(self, name: str, work: Callable[[], Value]) -> Value:
        """Gives up at the deadline, whatever `work` is doing."""
        outcome: Future[Value] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        # A daemon, because a socket that hangs must not keep the process alive.
        worker = threading.Thread(target=run, daemon=True)
        worker.start()
        ends = time.monotonic() + self.deadline
        while worker.is_alive() and time.monotonic() < ends and not self.closed.is_set():
            worker.join(0.05)
        if outcome.done():
            return outcome.result()
        raise CallError(
            f"{name} timed out: no answer within {self.deadline:g} s; try again later", timed_out=True
        )

    def summary(self) -> str:
        """A line for each service. Empty for a run that could call none."""
        return "\n".join(_summary(name, service) for name, service in self._services.items())


def key_in(*variables: str) -> str:
    """The first that is set, without the spaces and quotes that come with pasting."""
    return next(filter(None, (os.environ.get(name, "").strip().strip("'\"") for name in variables)), "")


def check_key(key: str, variable: str) -> None:
    """An HTTP library would refuse such a key, and print it in its complaint."""
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise CallError(f"{variable} holds a space or a character that no key has; copy it again")


def quoted(said: object, *keys: str) -> str:
    """What a service said, as a short tail for a message. A reply can echo the picture or the key."""
    if not isinstance(said, str) or said.lstrip().startswith("<"):
        return ""
    text = said
    for key in filter(None, keys):
        for secret in (key, *(part for part in key.split(":") if len(part) >= 8)):
            text = text.replace(secret, "[key]")
    text = re.sub(r"data:image/\S+|[\w+/-]{120,}", "[picture]", text)
    text = "".join(filter(str.isprintable, " ".join(text.split())))[:200].rstrip(".")
    return f": {text}" if text else ""


def _summary(name: str, service: _Service) -> str:
    used = []
    if service.tokens_in or service.tokens_out:
        used.append(f"{service.tokens_in:,} tokens in, {service.tokens_out:,} out")
    if service.dollars:
        used.append(f"about ${service.dollars:.{2 if service.dollars >= 0.1 else 4}f}")
    calls = f"{service.calls} paid call{'' if service.calls == 1 else 's'} to {name}."
    return f"{calls} Reviews used {', '.join(used)}." if used else calls


def _amount(value: object) -> float:
    return value if isinstance(value, int | float) and 0 <= value < math.inf else 0


def _deadline() -> float:
    text = os.environ.get("VALIDATE_LAYOUT_FAL_DEADLINE") or str(DEFAULT_DEADLINE)
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"VALIDATE_LAYOUT_FAL_DEADLINE must be a number of seconds above 0, not {text!r}")
