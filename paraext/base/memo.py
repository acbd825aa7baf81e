"""A function's results, remembered in a plain dict, whose hits are quicker than `lru_cache`'s."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """A dict that computes a missing value. It forgets all once it holds `capacity` results."""

    def __init__(self, function: Callable[[K], V], capacity: int = 1 << 18) -> None:
        self._function = function
        self._capacity = capacity

    def __missing__(self, key: K) -> V:
        if len(self) >= self._capacity:
            self.clear()
        value = self[key] = self._function(key)
        return value
