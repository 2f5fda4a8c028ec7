"""Runs a batch on a Dask cluster whose workers have this package and see the same files."""

from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import Any

from validate_layout.common.errors import Failure, InputError, attempt, describe

_CONNECT_SECONDS = 15
_QUEUED_AT_LEAST = 64


def run_on_cluster(
    work: Callable[[Any], Any], items: Iterable[Any], address: str
) -> Generator[tuple[int, Any, Any], None, None]:
    """Each item's position, the item, and its result or `Failure`, as they finish."""
    import distributed

    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({describe(error)})") from None
    with client:
        if not client.nthreads():
            from validate_layout.common import console

            console.tell(f"Waiting for a worker to join {address}.")
        fresh = enumerate(items)
        queued: dict[Any, tuple[int, Any]] = {}
        finishing = distributed.as_completed(loop=client.loop)
        # A bounded queue keeps the scheduler's memory flat, however long the batch.
        window = max(_QUEUED_AT_LEAST, 4 * sum(client.nthreads().values()))

        def top_up() -> None:
            for position, item in islice(fresh, window - len(queued)):
                future = client.submit(attempt, work, item, pure=False)
                queued[future.key] = (position, item)
                finishing.add(future)

        top_up()
        for future in finishing:
            try:
                outcome = future.result()
            except distributed.KilledWorker:
                outcome = Failure("every worker that tried this input died; is memory short?")
            except ImportError as missing:
                raise InputError(f"{address}: the cluster's workers lack {missing.name}") from None
            except Exception as error:
                raise InputError(f"{address}: the cluster failed ({describe(error)})") from None
            yield *queued.pop(future.key), outcome
            future.release()
            top_up()
