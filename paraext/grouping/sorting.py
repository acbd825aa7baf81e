"""A pile's way to its groups: terms, near-copies, neighbours, and clusters of those that align."""

import logging
import math
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np

from paraext.base.arrays import Ints
from paraext.engine import limits
from paraext.engine.workers import Workers
from paraext.grouping.copies import find_originals
from paraext.grouping.pile import Pile
from paraext.grouping.similarity import PairSimilarity, pair_similarity
from paraext.grouping.terms import Terms, terms_of
from paraext.inputs import Corpus
from paraext.inputs.entries import Entry
from paraext.inputs.objects import corpus_of, group_of
from paraext.model.documents import Documents, Group, name_order

log = logging.getLogger("paraext")
T = TypeVar("T")
R = TypeVar("R")
TASK_SIZE = 100  # Documents or pairs that go to a worker at once.
Progress = Callable[..., Iterable[Any]]  # Takes items, their number and a `unit`; yields the items.


@dataclass(frozen=True)
class GroupWithCopies(Group):
    """A group. `copy_of` has, for each near-copy in it, the name of the document it repeats."""

    copy_of: dict[str, str] = field(default_factory=dict)


def group(
    documents: Documents | Group | Corpus, *, executor: Executor | None = None
) -> list[GroupWithCopies]:
    """Sort texts into groups that tell the same events, for `Pipeline.extract_groups`.

    It takes what `align` or `read_corpus` does. A document with no partner is a group of one.
    """
    corpus = corpus_of(documents)
    sources: Iterable[Group] = [group_of(documents)] if corpus is None else corpus
    pile = Pile(
        Entry(f"group {source.name!r}", source.name, document)
        for source in sources
        for document in source.documents
    )
    groups, copy_of = group_pile(pile, Workers(executor))
    names = pile.names
    return [
        GroupWithCopies(
            names[members[0]],
            list(map(pile.document, members)),
            copy_of={names[k]: names[copy_of[k]] for k in members if k in copy_of},
        )
        for members in groups
    ]


def group_pile(
    pile: Pile, workers: Workers, progress: Progress = lambda items, *_, **__: items
) -> tuple[list[list[int]], dict[int, int]]:
    """Group a pile's documents, by their numbers.

    Returns the groups in the order of names, and the document that each near-copy repeats.
    """

    def on_workers(
        function: Callable[[T], R], items: Iterator[T], size: int, unit: str
    ) -> Iterable[R]:
        tasks = iter(lambda: list(islice(items, TASK_SIZE)), [])
        results = chain.from_iterable(workers.map(partial(_map_task, function), tasks))
        return progress(results, size, unit=unit)

    if not len(pile):
        return [], {}
    # SciPy is slow to import.
    from paraext.grouping.clustering import Edge, find_clusters
    from paraext.grouping.neighbours import cosines, find_neighbours, tf_idf

    pickles = map(pile.pickled, range(len(pile)))
    terms = list(on_workers(_terms_of_pickle, pickles, len(pile), "documents"))
    original_of = find_originals(np.stack([document.sketch for document in terms]))
    originals = np.unique(original_of).tolist()
    vectors = tf_idf([terms[k] for k in originals])
    del terms

    def score_edges(edges: list[Edge]) -> Iterable[PairSimilarity]:
        edge_cosines = cosines(vectors, *np.array(edges, int).reshape(-1, 2).T.copy()).tolist()
        pairs = (
            (pile.pickled(originals[a]), pile.pickled(originals[b]), cosine)
            for (a, b), cosine in zip(edges, edge_cosines, strict=True)
        )
        return on_workers(_similarity_of_pickles, pairs, len(edges), "pairs")

    of_originals = [
        [originals[k] for k in cluster]
        for cluster in find_clusters(len(originals), find_neighbours(vectors), score_edges)
    ]
    return _make_groups(pile, of_originals, original_of)


def _map_task(function: Callable[[T], R], items: list[T]) -> list[R]:
    return list(map(function, items))


def _terms_of_pickle(pickled: bytes) -> Terms:
    return terms_of(pickle.loads(pickled))


def _similarity_of_pickles(pair: tuple[bytes, bytes, float]) -> PairSimilarity:
    a, b, cosine = pair
    return pair_similarity(pickle.loads(a), pickle.loads(b), cosine)


def _make_groups(
    pile: Pile, of_originals: list[list[int]], original_of: Ints
) -> tuple[list[list[int]], dict[int, int]]:
    """Put the near-copies back into clusters of originals, and split those that are too large.

    Of a set of near-copies, the first by name is the one that the others repeat.
    """
    by_name = list(map(name_order, pile.names)).__getitem__
    versions: dict[int, list[int]] = defaultdict(list)
    for document in sorted(range(len(pile)), key=by_name):
        versions[original_of[document]].append(document)
    copy_of = {copy: first for first, *copies in versions.values() for copy in copies}
    groups = []
    for cluster in of_originals:
        members = [document for original in cluster for document in versions[original]]
        members.sort(key=lambda document: (document in copy_of, by_name(document)))
        parts = _split_to_limits(pile, members)
        groups += parts
        if len(parts) > 1:
            message = "%r and %d others are more than one group may hold, so they make %d groups"
            log.warning(message, pile.names[parts[0][0]], sum(map(len, parts)) - 1, len(parts))
    return sorted(groups, key=lambda members: by_name(members[0])), copy_of


def _split_to_limits(pile: Pile, members: list[int]) -> list[list[int]]:
    """Split into parts of about equal size, as few as keep within the limits of a group."""

    def within_limits(part: list[int]) -> bool:
        pairings = sum(pile.lengths[document] for document in part) * (len(part) - 1)
        return pairings <= limits.PAIRINGS

    count = math.ceil(len(members) / limits.GROUP)
    while True:
        parts = [part.tolist() for part in np.array_split(members, min(count, len(members)))]
        if all(map(within_limits, parts)):
            return parts
        count += 1 + count // 10
