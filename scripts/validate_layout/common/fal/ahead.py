"""Waits on several calls at a time, while the caller goes on with its own work."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

AT_ONCE = 4  # new accounts run two jobs at a time, and a longer queue would eat into the deadline
LOOK_AHEAD = 16

Item = TypeVar("Item")
Value = TypeVar("Value")


def work_ahead(work: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[tuple[Item, Value]]:
    """Each item with its value, in order."""
    pool = ThreadPoolExecutor(AT_ONCE)
    started: deque[tuple[Item, Future[Value]]] = deque()
    try:
        for item in items:
            started.append((item, pool.submit(work, item)))
            while started and (len(started) > LOOK_AHEAD or started[0][1].done()):
                first, future = started.popleft()
                yield first, future.result()
        yield from ((item, future.result()) for item, future in started)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
