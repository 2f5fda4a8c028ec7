"""Lets one plain implementation serve both plain and async callers.

For an async caller it runs in a thread, and whatever the caller's functions return to be awaited is handed
back to the event loop.
"""

import asyncio
import contextvars
import functools
import inspect
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any, ParamSpec, TypeVar

from validate_layout.common.errors import InputError

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_of_this_thread = threading.local()


class CantAwait(InputError):
    def __init__(self, role: str) -> None:
        super().__init__(role)

    def __str__(self) -> str:
        remedy = "use acheck() or arender_until_kept(), or give a plain function"
        return f"the {self.args[0]} is an async function, which this call can't wait for; {remedy}"


class Caller:
    """Whoever waits for the work. One without a `loop` can await nothing, and never cancels."""

    def __init__(self, loop: asyncio.AbstractEventLoop | None = None) -> None:
        self.loop = loop
        self._has_cancelled = False
        self._stops: list[Callable[[], object]] = []

    @staticmethod
    def current() -> "Caller":
        return getattr(_of_this_thread, "caller", None) or Caller()

    def plain(self, function: Callable[..., Any], role: str) -> Callable[..., Any]:
        """The caller's function as a plain one, which is not called once the caller has cancelled."""
        if not self.loop and any(map(inspect.iscoroutinefunction, (function, type(function).__call__))):
            raise CantAwait(role)

        def called(*arguments: Any) -> Any:
            self.require_waiting()
            value = function(*arguments)
            return self._awaited(value, role) if inspect.isawaitable(value) else value

        return called

    def require_waiting(self) -> None:
        if self._has_cancelled:
            raise CancelledError

    def on_cancel(self, stop: Callable[[], object]) -> None:
        self._stops.append(stop)
        if self._has_cancelled:
            stop()

    def cancel(self) -> None:
        self._has_cancelled = True
        for stop in self._stops:
            stop()

    def _awaited(self, value: Awaitable[Value], role: str) -> Value:
        if self.loop is None or self._has_cancelled:
            if inspect.iscoroutine(value):
                value.close()
            raise CancelledError if self.loop else CantAwait(role)

        async def wait() -> Value:
            return await value

        outcome = asyncio.run_coroutine_threadsafe(wait(), self.loop)
        self.on_cancel(outcome.cancel)
        return outcome.result()


def as_async(work: Callable[Arguments, Value], name: str) -> Callable[Arguments, Coroutine[Any, Any, Value]]:
    """`work` finds its caller by `Caller.current()`."""

    @functools.wraps(work)
    async def awaitable(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        caller = Caller(loop := asyncio.get_running_loop())

        def run() -> Value:
            _of_this_thread.caller = caller
            return work(*args, **kwargs)

        # Not the loop's own pool: our threads wait for the caller's functions, which may need that pool.
        thread = ThreadPoolExecutor(1, name)
        try:
            return await loop.run_in_executor(thread, contextvars.copy_context().run, run)
        finally:
            caller.cancel()
            thread.shutdown(wait=False)

    awaitable.__name__ = awaitable.__qualname__ = name
    awaitable.__doc__ = (
        f"As `{work.__name__}`, without blocking the event loop. Your functions may be async.\n\n"
        "Once it is cancelled, it makes no further call."
    )
    return awaitable
