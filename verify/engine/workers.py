"""The one path by which work is spread: over threads, processes or a cluster."""

import contextvars
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, Protocol, TypeVar, runtime_checkable

import cloudpickle

from bounds.errors import UsageError
from verify.engine.parameters import Parameter, whole
from verify.identity import UNPICKLABLE, package_digest
from verify.progress import is_tracked, track
from verify.saving import Store, is_saving

Task = TypeVar("Task")
Answer = TypeVar("Answer")


@runtime_checkable
class Cluster(Protocol):
    """A Dask client."""

    def get_executor(self, **options: Any) -> Executor: ...


Jobs = int | Executor | Cluster | None
"""A number of workers on this machine, None for all its cores, an executor or a Dask client."""

_JOBS = Parameter("jobs", whole(1, 1024))
_cancellations: contextvars.ContextVar[tuple[threading.Event, ...]] = contextvars.ContextVar(
    "cancellations", default=()
)
_unpacked = threading.local()


def is_local(jobs: Jobs) -> bool:
    return not isinstance(jobs, Executor | Cluster)


def worker_count(jobs: Jobs) -> int:
    if jobs is not None and is_local(jobs):
        return int(_JOBS.resolve(jobs, 0))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_cancelled() -> None:
    """Long work calls this often, so that its thread ends soon after Ctrl-C or an error."""
    if any(event.is_set() for event in _cancellations.get()):
        raise CancelledError


def batches(numbers: range, n: int, jobs: Jobs) -> list[range]:
    """Run numbers in ranges: many if they are shown, saved or sent away, else just enough."""
    workers, runs = worker_count(jobs), len(numbers)
    count = max(workers, min(8 * workers, runs * n // 200_000))
    if not is_local(jobs) or is_saving() or is_tracked():
        count = max(count, min(64 if is_local(jobs) else 512, runs * n // 20))
    count = min(count, runs)
    return [numbers[runs * i // count : runs * (i + 1) // count] for i in range(count)]


def spread(
    work: Callable[[Task], Answer],
    tasks: Sequence[Task],
    jobs: Jobs,
    label: str = "",
    store: Store[Answer] | None = None,
    processes: bool = False,
) -> list[Answer]:
    """`work` applied to each task. With a `store`, answers are saved as they come.

    Work that holds the GIL asks for `processes`.
    """
    places = [store.place(task) if store else None for task in tasks]
    loaded = {i: store.load(place) for i, place in enumerate(places) if store and place}
    answers = {i: answer for i, answer in loaded.items() if answer is not None}
    missing = {i: task for i, task in enumerate(tasks) if i not in answers}
    with closing(_answers(work, missing, jobs, processes)) as finished:
        for i, answer in track(finished, len(missing), label):
            answers[i] = answer
            if store and (place := places[i]):
                store.save(place, answer)
    return [answers[i] for i in range(len(tasks))]


def _answers(
    work: Callable[[Task], Answer], tasks: dict[int, Task], jobs: Jobs, processes: bool
) -> Generator[tuple[int, Answer], None, None]:
    workers = min(worker_count(jobs), len(tasks))
    if not tasks or (is_local(jobs) and workers == 1):
        yield from ((i, work(task)) for i, task in tasks.items())
        return
    with ExitStack() as stack:
        executor: Any = jobs.get_executor(pure=False) if isinstance(jobs, Cluster) else jobs
        if is_local(jobs):
            executor = (_process_pool if processes else _thread_pool)(workers, stack)
        call: Callable[[Any], Answer] = work
        sent: dict[int, Any] = tasks
        if processes or not is_local(jobs):
            call = partial(_unpack_and_call, package_digest(), _packed(work))
            sent = {i: _packed(task) for i, task in tasks.items()}
        if isinstance(executor, ThreadPoolExecutor):
            call = _cancellable(call, stack)
        futures = {executor.submit(call, task): i for i, task in sent.items()}
        if not (processes and is_local(jobs)):  # our own processes are killed instead
            stack.callback(lambda: [future.cancel() for future in futures])
        yield from ((futures[future], future.result()) for future in as_completed(futures))


def _cancellable(work: Callable[[Task], Answer], stack: ExitStack) -> Callable[[Task], Answer]:
    """`work` for another thread, where `check_cancelled` raises once `stack` is closed."""
    cancelled, context = threading.Event(), contextvars.copy_context()
    stack.callback(cancelled.set)
    context.run(_cancellations.set, (*_cancellations.get(), cancelled))
    return lambda task: context.copy().run(work, task)


def _thread_pool(workers: int, stack: ExitStack) -> Executor:
    threads = ThreadPoolExecutor(workers)
    stack.callback(threads.shutdown, wait=False)
    return threads


def _process_pool(workers: int, stack: ExitStack) -> Executor:
    # Unlike the standard pool, loky does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    # Compiled kernels pile up in a worker by design, and loky would restart it as leaking.
    settings = {
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "LOKY_MAX_MEMORY_LEAK_SIZE": "4e9",
    }
    pool: Any = ProcessPoolExecutor(
        workers, env=settings, initializer=_serve, initargs=(os.getpid(),)
    )
    stack.callback(pool.shutdown, kill_workers=True)
    executor: Executor = pool
    return executor


def _serve(parent: int) -> None:
    """Ctrl-C and stdout are the parent's, and a killed parent must leave no worker behind."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    threading.Thread(target=watch, daemon=True).start()


def _packed(value: object) -> bytes:
    """Plain pickle cannot send a user's own functions to a process that cannot import them."""
    try:
        return bytes(cloudpickle.dumps(value))
    except UNPICKLABLE as error:
        raise UsageError(f"this work cannot be sent to workers ({error}): use one job") from error


def _unpack_and_call(package: str, work: bytes, task: bytes) -> Any:
    if package != package_digest():
        raise UsageError("a worker has another version of evobounds: install the same on all")
    # Each thread keeps its last work, and so the tables and the code that were built for it.
    if getattr(_unpacked, "source", None) != work:
        _unpacked.work, _unpacked.source = pickle.loads(work), work
    return _unpacked.work(pickle.loads(task))
