"""The paper's baselines, which ignore order: clustering, and tossing a coin for each pair."""

import zlib

import numpy as np

from paraext.base.arrays import Floats, Ints, starts_of
from paraext.matching.similarity import Comparison
from paraext.model.batches import Batch
from paraext.model.results import Alignment


def cluster(compare: Comparison, batch: Batch, min_score: float) -> Alignment:
    """Link the sentences of each cluster. Like Noack's method, Louvain maximises modularity."""
    import networkx

    lengths = batch.lengths
    similarities = compare(slice(None), slice(None))
    pairs = _all_pairs(lengths)
    scores = similarities[pairs[:, 0], pairs[:, 1]]
    edges = scores > max(min_score, 0)
    graph = networkx.empty_graph(sum(lengths))
    graph.add_weighted_edges_from(
        zip(*pairs[edges].T.tolist(), scores[edges].tolist(), strict=True)
    )
    labels = np.empty(sum(lengths), np.int64)
    for label, members in enumerate(networkx.community.louvain_communities(graph, seed=0)):
        labels[list(members)] = label
    together = labels[pairs[:, 0]] == labels[pairs[:, 1]]
    return _without_table(lengths, pairs[together], scores[together])


def coin(batch: Batch, vectors: Floats | None = None) -> Comparison:
    """Each pair draws a score from 0 to 1, with a seed that follows from the text."""
    seed = zlib.crc32(" ".join(form for own in batch.sentences for form in own.forms).encode())
    draws = np.random.default_rng(seed).random((len(batch),) * 2, np.float32)
    return lambda rows, columns: draws[rows, columns]


def above(compare: Comparison, batch: Batch, min_score: float) -> Alignment:
    """Link every pair that reaches `min_score`."""
    pairs = _all_pairs(batch.lengths)
    scores = compare(slice(None), slice(None))[pairs[:, 0], pairs[:, 1]]
    return _without_table(batch.lengths, pairs[scores >= min_score], scores[scores >= min_score])


def _all_pairs(lengths: list[int]) -> Ints:
    documents = np.repeat(np.arange(len(lengths)), lengths)
    return np.argwhere(documents[:, None] < documents)


def _without_table(lengths: list[int], pairs: Ints, scores: Floats) -> Alignment:
    """These links follow no order, so each sentence has a row to itself."""
    documents = np.repeat(np.arange(len(lengths)), lengths)
    positions = np.arange(len(documents))
    rows = np.full((len(documents), len(lengths)), -1, np.int64)
    rows[positions, documents] = positions - starts_of(lengths)[documents]
    return Alignment(rows, pairs, scores)
