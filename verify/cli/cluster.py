"""`--jobs` and `--scheduler` as the workers that the library takes."""

import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from bounds.errors import UsageError, abridged

CONNECT_SECONDS = 3
WORKER_SECONDS = 600
"""How long to wait for a first worker, which a batch system may still be starting."""


@contextmanager
def workers(jobs: str | None, scheduler: str | None) -> Iterator[Any]:
    if scheduler is None:
        yield jobs
        return
    if jobs is not None:
        raise UsageError("--jobs counts local workers: leave it out with --scheduler")
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError("--scheduler needs Dask: install the extra 'cluster'") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        reason = abridged(error)
        raise UsageError(f"no Dask scheduler answers at {abridged(scheduler)}: {reason}") from None
    with client:
        if not client.nthreads():
            print(f"Waiting up to {WORKER_SECONDS} s for a first worker.", file=sys.stderr)
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise UsageError(f"the scheduler got no worker in {WORKER_SECONDS} s") from None
        try:
            yield client
        except KilledWorker:
            raise UsageError("one task has killed several workers: give them more memory") from None
        except ModuleNotFoundError as error:
            raise UsageError(f"a worker cannot import {error.name}: install it there") from None
        except CancelledError:
            raise UsageError(f"the scheduler at {abridged(scheduler)} dropped the work") from None
