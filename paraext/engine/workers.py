"""Where tasks run: in this process, in a pool of processes, or on a Dask cluster."""

import logging
import math
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from threadpoolctl import ThreadpoolController

from paraext.base.batching import batches_by
from paraext.base.errors import InputError, ModelError, ParaextError
from paraext.base.process import dedicate_process, is_dedicated_process
from paraext.base.threads import allow_threads

log = logging.getLogger("paraext")
T = TypeVar("T")
R = TypeVar("R")
MOST_ON_WINDOWS = 61  # Processes that a pool can wait for there.
AHEAD = 8  # Tasks in flight for each worker, so that one long task does not idle the others.


class Workers(NamedTuple):
    """Where tasks run: on an executor, or without one in the caller's thread.

    A task on a large group may use so many `threads`. With `owns_executor`, the executor is stopped
    whole, so its tasks are not cancelled one by one.
    """

    executor: Executor | None = None
    size: int = 8
    owns_executor: bool = False
    threads: int = 1

    def map(
        self,
        function: Callable[[T], R],
        items: Iterable[T],
        on_error: Callable[[T, Exception], R] | None = None,
        effort: Callable[[T], float] | None = None,
    ) -> Iterator[R]:
        """Yield the results in order. `on_error` gives that of an item whose task raised.

        With `effort`, items share a task until their efforts add up to 1.
        """
        pending: deque[tuple[list[T], Future[list[R | Exception]]]] = deque()

        def next_results() -> Iterator[R]:
            batch, future = pending.popleft()
            try:
                outcomes = future.result()
            except Exception as error:
                # Dask cancels tasks when it loses its scheduler; that is no fault of the items.
                if future.cancelled():
                    raise
                outcomes = [error] * len(batch)
            for item, outcome in zip(batch, outcomes, strict=True):
                if not isinstance(outcome, Exception):
                    yield outcome
                elif on_error is None or isinstance(outcome, BrokenExecutor | ModelError):
                    raise outcome
                else:
                    yield on_error(item, outcome)

        try:
            for batch in batches_by(items, effort if self.executor else None):
                # In a partial, Dask does not take the arguments apart in search of futures.
                pending.append((batch, self._submit(partial(_task, function, batch, self.threads))))
                if not self.executor or len(pending) >= AHEAD * self.size:
                    yield from next_results()
            while pending:
                yield from next_results()
        finally:
            # A pool whose workers then end would hang over cancelled futures.
            for _, future in () if self.owns_executor else pending:
                future.cancel()

    def _submit(self, task: Callable[[], R]) -> "Future[R]":
        if self.executor:
            return self.executor.submit(task)
        future: Future[R] = Future()
        try:
            future.set_result(task())
        except Exception as error:
            future.set_exception(error)
        return future


class _OneBlasThread:
    """Holds BLAS to one thread while any task runs, since its threads fight with workers.

    The caller's setting returns with the last task.
    """

    def __init__(self) -> None:
        self._lock, self.tasks, self._restore = threading.Lock(), 0, ExitStack()
        self._controller = cache(ThreadpoolController)

    def __enter__(self) -> None:
        with self._lock:
            if not self.tasks:
                self._restore.enter_context(self._controller().limit(limits=1))
            self.tasks += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self.tasks -= 1
            if not self.tasks:
                self._restore.close()


one_blas_thread = _OneBlasThread()


def _task(function: Callable[[T], R], batch: list[T], threads: int) -> list[R | Exception]:
    """Do each item. Among several, one that raises gives its error, and the others go on."""
    outcomes: list[R | Exception] = []
    with one_blas_thread, allow_threads(threads):
        for item in batch:
            try:
                outcomes.append(function(item))
            except Exception as error:
                if len(batch) == 1:
                    raise
                outcomes.append(error)
    return outcomes


@contextmanager
def processes(count: int | None, tasks: int, *, fork: bool = False) -> Iterator[Workers]:
    """Start `count` worker processes, by default one for each core.

    With fewer tasks than that, each gets several threads. `fork` says that no library has started a
    thread or a GPU, so that workers can be copies of this process, which saves them their imports.
    """
    if count is not None and count < 1:
        raise InputError(f"--workers must be at least 1, not {count}")
    cores = count or usable_cores()
    count = max(min(cores, tasks, MOST_ON_WINDOWS if sys.platform == "win32" else cores), 1)
    if count == 1:
        yield Workers(threads=cores)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    fork = (
        fork
        and sys.platform == "linux"
        and is_dedicated_process()
        and threading.active_count() == 1
    )
    context: Any = multiprocessing.get_context("fork" if fork else "spawn")
    stopped, stop = context.Pipe(duplex=False)
    with stopped, ProcessPoolExecutor(count, context, _serve_parent, (stopped, stop)) as pool, stop:
        try:
            yield Workers(pool, count, owns_executor=True, threads=cores // count)
        except BrokenExecutor:
            raise ParaextError("a worker process died, perhaps for want of memory") from None


def usable_cores() -> int:
    """Count the cores that this process may run on, within a container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # No control group, or the quota "max".
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores or 1, math.ceil(quota / period))
    return cores or 1


def _serve_parent(stopped: Any, stop: Any) -> None:
    """Set up a worker to leave Ctrl-C to its parent, and to end when that stops or dies."""
    import multiprocessing.connection

    def follow() -> None:
        multiprocessing.connection.wait([stopped])
        parent = multiprocessing.parent_process()
        # Between tasks it may be halfway through a result, whose rest the pool would wait for.
        while parent and parent.is_alive() and not one_blas_thread.tasks:
            time.sleep(0.02)
        os._exit(1)

    stop.close()
    dedicate_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """Connect to a Dask scheduler, and wait until it has a worker."""
    from concurrent.futures import CancelledError

    try:
        from distributed import Client
    except ImportError:
        raise ModelError("--scheduler needs Dask: pip install 'paraext[dask]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            if not client.nthreads():
                log.info("waiting for a worker at %s", address)
                client.wait_for_workers(1)
            threads = sum(client.nthreads().values())
            yield Workers(client.get_executor(pure=False), max(threads, 2))
        except CancelledError:
            raise ParaextError(f"the Dask scheduler at {address} has gone away") from None
