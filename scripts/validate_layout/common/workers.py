"""Worker processes for a batch. The standard pools lose all their work when one worker dies; this doesn't."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from multiprocessing.connection import Connection, wait
from typing import Any

from validate_layout.common.errors import Failure, attempt, describe
from validate_layout.common.machine import usable_memory

_MEMORY_SHARE = 0.7  # the rest is for the interpreters and for everyone else
_SECONDS_TO_FINISH = 5


@dataclass
class _Job:
    position: int
    item: Any
    memory_of: Callable[[Any], int]
    suspect: bool = False  # it was running when a worker died

    @cached_property
    def memory(self) -> int:
        """Not asked for until the first worker is starting, since finding out may load a library."""
        return self.memory_of(self.item)


class _Worker:
    def __init__(self, work: Callable[[Any], Any], threads: int) -> None:
        context = multiprocessing.get_context("spawn")  # forking is unsafe once OpenCV has threads
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, work, threads), daemon=True)
        self.threads = threads
        self.running: dict[int, _Job] = {}
        with _interrupts_ignored():
            self.process.start()
        far_end.close()

    def give(self, job: _Job) -> None:
        self.running[job.position] = job
        with suppress(OSError):  # a dead worker is noticed when we read from it
            self.connection.send((job.position, job.item))


def run_on_workers(
    work: Callable[[Any], Any],
    items: Iterable[Any],
    slots: int,
    threads_per_worker: int,
    memory_of: Callable[[Any], int],
) -> Generator[tuple[int, Any, Any], None, None]:
    """Each item's position, the item, and its result or `Failure`, as they finish."""
    fresh = (_Job(position, item, memory_of) for position, item in enumerate(items))
    budget = usable_memory() * _MEMORY_SHARE
    waiting: deque[_Job] = deque()
    workers: list[_Worker] = []

    def start_what_fits() -> None:
        while len(running := [job for worker in workers for job in worker.running.values()]) < slots:
            job = waiting.popleft() if waiting else next(fresh, None)
            if job is None:
                return
            together = [job, *running]
            # A suspect runs alone, so that a second death is known to be its doing.
            if running and (any(j.suspect for j in together) or sum(j.memory for j in together) > budget):
                waiting.appendleft(job)
                return
            free = next((worker for worker in workers if len(worker.running) < worker.threads), None)
            if free is None:
                free = _Worker(work, min(threads_per_worker, slots - len(running)))
                workers.append(free)
            free.give(job)

    try:
        start_what_fits()
        while busy := {worker.connection: worker for worker in workers if worker.running}:
            finished = []
            for connection in wait(list(busy)):
                worker = busy[connection]  # type: ignore[index]
                try:
                    position, outcome = worker.connection.recv()
                except (EOFError, OSError):
                    workers.remove(worker)
                    _stop([worker])
                    for job in worker.running.values():
                        if job.suspect:
                            finished.append((job.position, job.item, _death(worker.process.exitcode)))
                        else:
                            job.suspect = True
                            waiting.appendleft(job)
                    continue
                if isinstance(outcome, ImportError):
                    raise outcome
                finished.append((position, worker.running.pop(position).item, outcome))
            start_what_fits()
            yield from finished
    finally:
        _stop(workers)


def _death(exit_code: int | None) -> Failure:
    return Failure(f"the worker died twice on this input (exit status {exit_code}); is memory short?")


def _stop(workers: list[_Worker]) -> None:
    """A worker whose pipe closes finishes what it has begun, and ends."""
    for worker in workers:
        worker.connection.close()
    deadline = time.monotonic() + _SECONDS_TO_FINISH
    for worker in workers:
        worker.process.join(max(0, deadline - time.monotonic()))
        worker.process.kill()
        worker.process.join()


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """A process started in here is deaf to Ctrl-C from its first instruction: the parent answers it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _serve(connection: Connection, work: Callable[[Any], Any], threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sending = threading.Lock()

    def answer(position: int, item: Any) -> None:
        try:
            outcome = attempt(work, item)
        except ImportError as missing:
            outcome = missing
        except BaseException:  # such as SystemExit, which would leave the parent waiting
            os._exit(1)
        with sending, suppress(OSError):  # the parent may be gone
            try:
                connection.send((position, outcome))
            except Exception as error:  # the result can't be pickled
                connection.send((position, Failure(describe(error))))

    with ThreadPoolExecutor(threads) as pool, suppress(EOFError, OSError):
        while True:
            pool.submit(answer, *connection.recv())
    os._exit(0)  # tearing down NumPy and OpenCV in good order would only keep the parent waiting
