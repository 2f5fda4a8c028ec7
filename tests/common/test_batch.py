import math
import os
import signal
import sys
import time

import pytest

from validate_layout.common import workers
from validate_layout.common.batch import Failure, run_batch


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_costs_only_its_item(jobs):
    (_, two), (_, failure), (_, three) = run_batch(math.sqrt, [4, -1, 9], jobs=jobs)
    assert (two, three) == (2, 3)
    assert failure.message.startswith("ValueError")


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_only_the_item_that_kills_its_worker_fails():
    signals = [signal.SIGINT, signal.SIGKILL, signal.SIGINT, signal.SIGINT]  # a worker ignores SIGINT
    outcomes = [
        outcome for _, outcome in run_batch(signal.raise_signal, signals, jobs=3, threads_per_worker=3)
    ]
    assert [isinstance(outcome, Failure) for outcome in outcomes] == [False, True, False, False]


@pytest.mark.parametrize(
    ("ordered", "memory", "expected"), [(True, 1, [0.5, 0]), (False, 1, [0, 0.5]), (False, 600, [0.5, 0])]
)
def test_order_and_the_memory_that_lets_items_overtake(monkeypatch, ordered, memory, expected):
    monkeypatch.setattr(workers, "usable_memory", lambda: 1000)
    outcomes = run_batch(
        time.sleep, [0.5, 0], jobs=2, threads_per_worker=2, ordered=ordered, memory_of=lambda _: memory
    )
    assert [item for item, _ in outcomes] == expected


def test_items_are_read_as_they_are_needed():
    items = iter(range(10**6))
    outcomes = run_batch(abs, items, jobs=2, threads_per_worker=2, ordered=False)
    next(outcomes)
    outcomes.close()
    assert next(items) < 10


def test_a_terminal_gets_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    list(run_batch(abs, [1, 2, 3], jobs=1))
    assert "2/3" in capsys.readouterr().err
