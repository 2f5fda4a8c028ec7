"""Runs the tools' work one at a time, and answers in time even where the work goes on."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from mcp.types import CallToolResult

from validate_layout.common import dependencies
from validate_layout.common.console import printable
from validate_layout.common.errors import describe
from validate_layout.mcp_server.replies import Reply, as_result, from_root

LONGEST_WAIT = 45.0  # seconds; some hosts give up after 60, and a paid call may take 90
KEPT_FOR = 60.0  # a reply that nobody came for may no longer be true after these

_STILL_WORKING = "Still working. Call this tool again with the same arguments, to wait for its reply."


class Turns:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._started: dict[str, Future[tuple[CallToolResult, float]]] = {}

    def take(self, work: Callable[..., Reply], *arguments: object) -> CallToolResult:
        call = repr((work.__qualname__, arguments))
        with self._lock:
            self._started = {each: future for each, future in self._started.items() if _is_fresh(future)}
            if call not in self._started:
                self._started[call] = self._worker.submit(_reply, work, arguments)
            future = self._started[call]
        if not wait([future], LONGEST_WAIT).done:
            return as_result([_STILL_WORKING])
        with self._lock:
            self._started.pop(call, None)
        return future.result()[0]


def _is_fresh(future: Future[tuple[CallToolResult, float]]) -> bool:
    return not future.done() or time.monotonic() - future.result()[1] < KEPT_FOR


def _reply(work: Callable[..., Reply], arguments: tuple[object, ...]) -> tuple[CallToolResult, float]:
    """With the time at which it was ready."""
    try:
        result = as_result(work(*arguments))
    except Exception as error:  # the SDK would hide its message
        line = dependencies.advice(error) if isinstance(error, ImportError) else describe(error)
        result = as_result([f"error: {printable(from_root(line))}"], is_error=True)
    return result, time.monotonic()
