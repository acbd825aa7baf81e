"""The Python interface to the pipeline."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from functools import lru_cache
from typing import Any

from paraext.documents import DEFAULT_GROUP, Documents, Group, Vectors, make_group
from paraext.jobs import Job
from paraext.results import Result
from paraext.settings import Settings
from paraext.stages import Stages
from paraext.workers import Workers

Groups = Mapping[str, Documents] | Iterable[Group | tuple[str, Documents]]


class Pipeline:
    """Keeps the models loaded for many groups. The options are those of the command line.

    One pipeline may be shared between threads, and pickles without its models.
    """

    def __init__(self, **options: Any) -> None:
        self._stages = Stages(Settings(**options))

    def align(self, documents: Documents | Group, *, vectors: Vectors | None = None) -> Result:
        """The table and links of one group."""
        return next(self.align_groups([make_group(DEFAULT_GROUP, documents, vectors)]))

    def extract(self, documents: Documents | Group, *, vectors: Vectors | None = None) -> Result:
        """The table, links and fragments of one group."""
        return next(self.extract_groups([make_group(DEFAULT_GROUP, documents, vectors)]))

    def align_groups(self, groups: Groups, *, executor: Executor | None = None) -> Iterator[Result]:
        """`align` for each group: a dict by name, (name, documents) pairs, or `read_corpus`.

        An `executor` gets a task for each group, at most 64 at a time. Results come in order.
        """
        return self._stream(groups, Workers(executor), fragments=False)

    def extract_groups(
        self, groups: Groups, *, executor: Executor | None = None
    ) -> Iterator[Result]:
        """`extract` for each group, with the arguments of `align_groups`."""
        return self._stream(groups, Workers(executor), fragments=True)

    def _stream(self, groups: Groups, workers: Workers, *, fragments: bool) -> Iterator[Result]:
        named = groups.items() if isinstance(groups, Mapping) else groups
        made = (g if isinstance(g, Group) else make_group(str(g[0]), g[1]) for g in named)
        parsed = getattr(groups, "parsed", False)
        stages = Stages(self._stages.settings, parsed=True) if parsed else self._stages
        return Job(stages, workers, fragments=fragments).results(made)


def align(
    documents: Documents | Group, *, vectors: Vectors | None = None, **options: Any
) -> Result:
    """Align one group: a list of texts or of sentence lists, or a dict of them by name.

    `vectors`, in the encoder's place, has an array for each document with a row for each sentence.
    """
    return _pipeline(options).align(documents, vectors=vectors)


def extract(
    documents: Documents | Group, *, vectors: Vectors | None = None, **options: Any
) -> Result:
    """Align one group, as `align` does, and cut paraphrase fragments from its links."""
    return _pipeline(options).extract(documents, vectors=vectors)


def _pipeline(options: dict[str, Any]) -> Pipeline:
    """Calls with the same plain options share their models."""
    if all(isinstance(value, str | int | float | None) for value in options.values()):
        return _shared(**options)
    return Pipeline(**options)


_shared = lru_cache(maxsize=2)(Pipeline)
