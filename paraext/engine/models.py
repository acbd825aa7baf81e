"""Models that load when first needed, once in each process, and that pickle as their recipe."""

import threading
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

T_co = TypeVar("T_co", covariant=True)
KEPT = 8  # Models that stay loaded after the last plan that used them has gone.
_LOADING = threading.RLock()


class Source(Protocol[T_co]):
    """Anything that can give a loaded model."""

    @property
    def loaded(self) -> T_co: ...


@dataclass(frozen=True, eq=False)
class Given(Generic[T_co]):
    """Something that needs no loading."""

    loaded: T_co


class Lazy(Generic[T_co]):
    """A model that `load(*arguments)` makes when it is first needed.

    Equal recipes share a model, unless one of `files` has changed.
    """

    def __init__(
        self, load: Callable[..., T_co], *arguments: Hashable, files: tuple[Path, ...] = ()
    ) -> None:
        self._recipe = load, arguments, tuple(stamp for path in files for stamp in _stamps(path))

    def __getstate__(self) -> dict[str, Any]:
        return {"_recipe": self._recipe}

    @cached_property
    def loaded(self) -> T_co:
        with _LOADING:
            model: T_co = _shared(*self._recipe)
            return model


@lru_cache(maxsize=KEPT)
def _shared(load: Callable[..., Any], arguments: tuple[Hashable, ...], _: Hashable) -> Any:
    return load(*arguments)


def _stamps(path: Path) -> Iterator[Hashable]:
    """Yield what shows a change in a file, or in any file of a folder."""
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file():
            status = file.stat()
            yield file.absolute(), status.st_size, status.st_ctime_ns, status.st_mtime_ns
