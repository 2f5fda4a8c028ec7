"""Runs one function over many items and streams the outcomes. A bad item costs only itself."""

import argparse
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import closing
from typing import Any, TypeVar

from validate_layout.common.errors import Failure, attempt
from validate_layout.common.machine import usable_cores

__all__ = ["Failure", "add_jobs_option", "attempt", "run_batch"]

Item = TypeVar("Item")
Result = TypeVar("Result")
Outcomes = Generator[tuple[int, Any, Any], None, None]  # position, item, result or Failure

_USUAL_ITEM_BYTES = 200 << 20


def run_batch(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int | None = None,
    total: int | None = None,
    ordered: bool = True,
    threads_per_worker: int = 1,
    memory_of: Callable[[Item], int] = lambda item: _USUAL_ITEM_BYTES,
    dask_address: str | None = None,
    unit: str = "item",
) -> Iterator[tuple[Item, Result | Failure]]:
    """Yield each item with its result, or with a `Failure` if `work` raised or its process died.

    `work`, the items and the results are pickled, so `work` is a module's function or a `partial` of one.
    A single item, and everything when `jobs` is 1, runs in this process. `items` is read as it is needed;
    `total` gives the progress bar the length of a generator. With `ordered` off, outcomes come as they
    finish. Thread-safe work that mostly releases the GIL saves memory with `threads_per_worker` above 1.
    No more items run at once than fit in memory by `memory_of` (bytes).
    """
    if isinstance(items, Sized):
        total = len(items)
    outcomes: Outcomes
    if dask_address:
        from validate_layout.common.cluster import run_on_cluster

        outcomes = run_on_cluster(work, items, dask_address)
    elif jobs == 1 or total in (0, 1):
        outcomes = ((position, item, attempt(work, item)) for position, item in enumerate(items))
    else:
        from validate_layout.common.workers import run_on_workers

        slots = min(jobs or usable_cores(), total or sys.maxsize)
        outcomes = run_on_workers(work, items, slots, threads_per_worker, memory_of)
    with closing(outcomes):
        pairs = _in_order(outcomes) if ordered else ((item, outcome) for _, item, outcome in outcomes)
        yield from _with_progress(pairs, total, unit) if total != 1 and sys.stderr.isatty() else pairs


def add_jobs_option(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--jobs",
        type=_job_count,
        metavar="N",
        help="how many at once (default: all cores that memory allows)",
    )


def _job_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _in_order(outcomes: Outcomes) -> Iterator[tuple[Any, Any]]:
    early = {}
    due = 0
    for position, item, outcome in outcomes:
        early[position] = (item, outcome)
        while due in early:
            yield early.pop(due)
            due += 1


def _with_progress(
    pairs: Iterator[tuple[Any, Any]], total: int | None, unit: str
) -> Iterator[tuple[Any, Any]]:
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, leave=False, dynamic_ncols=True) as bar:
        for pair in pairs:
            bar.update()
            bar.clear()  # the caller prints now
            yield pair
            bar.refresh()
