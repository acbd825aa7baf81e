"""A pile's way to its groups: terms, near-copies, neighbours, and the aligner's word on them."""

import logging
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
from paraext.grouping.copies import originals
from paraext.grouping.pile import Pile
from paraext.grouping.similarity import PairSimilarity, kinship
from paraext.grouping.terms import Terms, terms_of
from paraext.inputs import Corpus
from paraext.inputs.objects import corpus_of, group_of
from paraext.inputs.sources import Entry
from paraext.model.documents import Documents, Group, name_order

log = logging.getLogger("paraext")
T = TypeVar("T")
R = TypeVar("R")
TASK = 100  # Documents or pairs that go to a worker at once.
Watch = Callable[..., Iterable[Any]]  # Takes items, their number and a `unit`, and gives them back.


@dataclass(frozen=True)
class Sorted(Group):
    """`copy_of` has, for each near-copy among the documents, the name of the one it repeats."""

    copy_of: dict[str, str] = field(default_factory=dict)


def group(
    documents: Documents | Group | Corpus, *, executor: Executor | None = None
) -> list[Sorted]:
    """Sort texts into groups that tell the same events, for `Pipeline.extract_groups`.

    It takes what `align` or `read_corpus` does. A document with no partner is a group of one.
    """
    corpus = corpus_of(documents)
    given: Iterable[Group] = [group_of(documents)] if corpus is None else corpus
    pile = Pile(Entry(f"group {g.name!r}", g.name, own) for g in given for own in g.documents)
    groups, copies = sort(pile, Workers(executor))
    names = pile.names
    return [
        Sorted(
            names[members[0]],
            list(map(pile.document, members)),
            copy_of={names[own]: names[copies[own]] for own in members if own in copies},
        )
        for members in groups
    ]


def sort(
    pile: Pile, workers: Workers, watch: Watch = lambda items, *_, **__: items
) -> tuple[list[list[int]], dict[int, int]]:
    """The groups in the order of names, and the document that each near-copy repeats."""

    def work(function: Callable[[T], R], items: Iterator[T], size: int, unit: str) -> Iterable[R]:
        tasks = iter(lambda: list(islice(items, TASK)), [])
        done = chain.from_iterable(workers.map(partial(_each, function), tasks))
        return watch(done, size, unit=unit)

    if not len(pile):
        return [], {}
    # SciPy is slow to import.
    from paraext.grouping.joining import Edge, clusters
    from paraext.grouping.neighbours import cosines, neighbours, weighted

    terms = list(work(_terms, map(pile.packed, range(len(pile))), len(pile), "documents"))
    original = originals(np.stack([own.sketch for own in terms]))
    distinct = np.unique(original).tolist()
    vectors = weighted([terms[own] for own in distinct])
    del terms

    def judge(edges: list[Edge]) -> Iterable[PairSimilarity]:
        alike = cosines(vectors, *np.array(edges, int).reshape(-1, 2).T.copy()).tolist()
        pairs = (
            (pile.packed(distinct[a]), pile.packed(distinct[b]), cosine)
            for (a, b), cosine in zip(edges, alike, strict=True)
        )
        return work(_kinship, pairs, len(edges), "pairs")

    found = clusters(len(distinct), neighbours(vectors), judge)
    return _arranged(pile, [[distinct[own] for own in cluster] for cluster in found], original)


def _each(function: Callable[[T], R], items: list[T]) -> list[R]:
    return list(map(function, items))


def _terms(packed: bytes) -> Terms:
    return terms_of(pickle.loads(packed))


def _kinship(pair: tuple[bytes, bytes, float]) -> PairSimilarity:
    return kinship(pickle.loads(pair[0]), pickle.loads(pair[1]), pair[2])


def _arranged(
    pile: Pile, clusters: list[list[int]], original: Ints
) -> tuple[list[list[int]], dict[int, int]]:
    """Of a set of near-copies, the first by name is the one that the others repeat."""
    by_name = list(map(name_order, pile.names)).__getitem__
    alike: dict[int, list[int]] = defaultdict(list)
    for own in sorted(range(len(pile)), key=by_name):
        alike[original[own]].append(own)
    copies = {own: first for first, *others in alike.values() for own in others}
    groups = []
    for cluster in clusters:
        members = (own for first in cluster for own in alike[first])
        parts = _parts(pile, sorted(members, key=lambda own: (own in copies, by_name(own))))
        groups += parts
        if len(parts) > 1:
            message = "%r and %d others are more than one group may hold, so they make %d groups"
            log.warning(message, pile.names[parts[0][0]], sum(map(len, parts)) - 1, len(parts))
    return sorted(groups, key=lambda members: by_name(members[0])), copies


def _parts(pile: Pile, members: list[int]) -> list[list[int]]:
    """Runs of about equal size, as few as keep within the limits of a group."""

    def fits(part: list[int]) -> bool:
        pairings = sum(pile.lengths[own] for own in part) * (len(part) - 1)
        return pairings <= limits.PAIRINGS

    count = -(-len(members) // limits.GROUP)
    while True:
        parts = [own.tolist() for own in np.array_split(members, min(count, len(members)))]
        if all(map(fits, parts)):
            return parts
        count += 1 + count // 10
