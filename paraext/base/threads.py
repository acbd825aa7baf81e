"""The threads that one task may use for work that releases the GIL. They change no result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_ALLOWED = ContextVar("threads", default=1)


@contextmanager
def allow_threads(threads: int) -> Iterator[None]:
    """Let `map_on_threads` use so many threads within this context."""
    token = _ALLOWED.set(threads)
    try:
        yield
    finally:
        _ALLOWED.reset(token)


def map_on_threads(
    function: Callable[[T], R], items: Iterable[T], *, worth: bool = True
) -> Iterator[R]:
    """Map a function over the items in order, on the allowed threads if the work is `worth` that.

    Inside the function, only one thread is allowed.
    """
    threads = _ALLOWED.get()
    if threads <= 1 or not worth:
        yield from map(function, items)
        return
    pending: deque[Future[R]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def blocks_of(count: int, size: int) -> list[slice]:
    """Cut so many items into blocks for threads to share. No count of threads changes them."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
