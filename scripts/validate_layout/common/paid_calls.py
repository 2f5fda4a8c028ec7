"""The rules for every call to a service: one cap for the run, a deadline, and when to give up."""

import math
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field
from typing import TypeVar

from validate_layout.common import console
from validate_layout.common.errors import InputError

DEFAULT_MAX_CALLS = 50
DEFAULT_DEADLINE = 90.0  # seconds for one call: queue, model and download
LOCAL_DEADLINE = 600.0  # a server of the user's own may have to load its model, and may have no GPU
TIMEOUTS_BEFORE_GIVING_UP = 2  # one may be a cold start; two mean that the queue is stuck
REJECTIONS_BEFORE_GIVING_UP = 3  # in a row; one or two may be about their own pictures
_DEADLINE_VARIABLE = "VALIDATE_LAYOUT_FAL_DEADLINE"

Value = TypeVar("Value")
Self = TypeVar("Self", bound="PaidCalls")


class CallError(InputError):
    """`lasting` marks a cause that would fail every later call to that service as well."""

    def __init__(
        self,
        message: str,
        lasting: bool = False,
        *,
        billed: bool = True,
        timed_out: bool = False,
        rejected: bool = False,
    ) -> None:
        super().__init__(message)
        self.lasting, self.billed, self.timed_out, self.rejected = lasting, billed, timed_out, rejected


@dataclass
class Usage:
    """Tokens and dollars are 0 where they are not known."""

    calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    dollars: float = 0.0


@dataclass
class _Service:
    is_local: bool = False
    usage: Usage = field(default_factory=Usage)
    announced: bool = False
    timeouts: int = 0
    rejections: int = 0
    lasting_failure: str = ""

    def calls_in_words(self, count: int) -> str:
        return f"{count} {'' if self.is_local else 'paid '}call{'' if count == 1 else 's'}"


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
        self.deadline = _deadline(DEFAULT_DEADLINE)
        self.closed = threading.Event()
        self._max_calls, self._tell = max_calls, tell
        self._lock = threading.Lock()
        self._services: dict[str, _Service] = {}

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closed.set()

    @property
    def usage(self) -> Usage:
        """Of all services together."""
        each = (astuple(service.usage) for service in list(self._services.values()))
        return Usage(*map(sum, zip(*each, strict=True)))

    @property
    def paid_calls(self) -> int:
        return sum(service.usage.calls for service in list(self._services.values()) if not service.is_local)

    @property
    def lasting_failure(self) -> str:
        """Why a service is no longer called, if one is."""
        return next(filter(None, (service.lasting_failure for service in list(self._services.values()))), "")

    @property
    def services(self) -> list[str]:
        """The names of those that are expected, or were called."""
        return list(self._services)

    def try_again(self) -> None:
        """A server outlasts an outage, so it calls again what was given up. The cap counts on."""
        with self._lock:
            for service in self._services.values():
                service.timeouts, service.rejections, service.lasting_failure = 0, 0, ""

    def expect(self, name: str, *, is_local: bool = False) -> None:
        """The summary names this service even if it is never called.

        The cap holds for a local one too, since it may pass its calls on to one that charges.
        """
        self._services.setdefault(name, _Service(is_local))

    def deadline_of(self, name: str) -> float:
        return _deadline(LOCAL_DEADLINE) if self._services.get(name, _Service()).is_local else self.deadline

    @contextmanager
    def paying(self, name: str) -> Iterator[None]:
        """Goes round one call to a service. Raises CallError where none may be made."""
        with self._lock:
            service = self._services.setdefault(name, _Service())
            if service.lasting_failure:
                raise CallError(service.lasting_failure)
            if self.closed.is_set():
                raise CallError("the run was stopped")
            if self.usage.calls >= self._max_calls:
                cap = service.calls_in_words(self._max_calls)
                raise CallError(f"the cap of {cap} is reached; raise --max-fetches")
            service.usage.calls += 1
            if not service.announced:
                service.announced = True
                self._tell(f"Sending reduced copies of the pictures, without metadata, to {name}.")
        try:
            yield
        except CallError as error:
            with self._lock:
                service.usage.calls -= not error.billed
                service.timeouts += error.timed_out
                service.rejections += error.rejected
                if (
                    error.lasting
                    or service.timeouts >= TIMEOUTS_BEFORE_GIVING_UP
                    or service.rejections >= REJECTIONS_BEFORE_GIVING_UP
                ):
                    service.lasting_failure = service.lasting_failure or str(error)
            raise
        service.rejections = 0

    def add_usage(self, name: str, tokens_in: object, tokens_out: object, dollars: object = None) -> None:
        """As the service reported it. What is no number counts as unknown."""
        with self._lock:
            usage = self._services[name].usage
            usage.tokens_in += int(_amount(tokens_in))
            usage.tokens_out += int(_amount(tokens_out))
            usage.dollars += _amount(dollars)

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
        deadline = self.deadline_of(name)
        ends = time.monotonic() + deadline
        while worker.is_alive() and time.monotonic() < ends and not self.closed.is_set():
            worker.join(0.05)
        if outcome.done():
            return outcome.result()
        remedy = f"try again later, or raise {_DEADLINE_VARIABLE}"
        raise CallError(f"{name} timed out: no answer within {deadline:g} s; {remedy}", timed_out=True)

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
    usage, used = service.usage, []
    if usage.tokens_in or usage.tokens_out:
        used.append(f"{usage.tokens_in:,} tokens in, {usage.tokens_out:,} out")
    if usage.dollars:
        used.append(f"about ${usage.dollars:.{2 if usage.dollars >= 0.1 else 4}f}")
    calls = f"{service.calls_in_words(usage.calls)} to {name}."
    return f"{calls} Reviews used {', '.join(used)}." if used else calls


def _amount(value: object) -> float:
    return value if isinstance(value, int | float) and 0 <= value < math.inf else 0


def _deadline(usual: float) -> float:
    text = os.environ.get(_DEADLINE_VARIABLE) or str(usual)
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"{_DEADLINE_VARIABLE} must be a number of seconds above 0, not {text!r}")
