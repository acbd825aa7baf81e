"""Putting small items together, so that each task is worth sending to a worker."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches_by(items: Iterable[T], effort: Callable[[T], float] | None) -> Iterator[list[T]]:
    """Yield the items in order, together until their efforts add up to 1, or else one by one."""
    batch: list[T] = []
    total = 0.0
    for item in items:
        batch.append(item)
        total += effort(item) if effort else 1
        if total >= 1:
            yield batch
            batch, total = [], 0.0
    if batch:
        yield batch
