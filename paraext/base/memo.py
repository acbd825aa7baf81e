"""A function's results, remembered in a plain dict, whose hits are quicker than `lru_cache`'s."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """It forgets everything once it holds `most` results."""

    def __init__(self, function: Callable[[K], V], most: int = 1 << 18) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: K) -> V:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._function(key)
        return value
