"""The paper's baselines, which ignore order: clustering, and tossing a coin for each pair."""

import zlib

import numpy as np

from paraext.base.arrays import Floats, Ints, starts_of
from paraext.matching.similarity import Comparison
from paraext.model.batches import Batch
from paraext.model.results import Alignment


def cluster(compare: Comparison, batch: Batch, min_score: float) -> Alignment:
    """Cluster the sentences, and link those of each cluster (Regneri & Wang, section 6.1).

    The paper uses Noack's method. Louvain, used here, also maximises modularity.
    """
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


def random_similarity(batch: Batch, vectors: Floats | None = None) -> Comparison:
    """Draw a random score from 0 to 1 for each pair, with a seed that follows from the text."""
    text = " ".join(form for sentence in batch.sentences for form in sentence.forms)
    seed = zlib.crc32(text.encode())
    draws = np.random.default_rng(seed).random((len(batch),) * 2, np.float32)
    return lambda rows, columns: draws[rows, columns]


def link_above_threshold(compare: Comparison, batch: Batch, min_score: float) -> Alignment:
    """Link every pair that reaches `min_score`."""
    pairs = _all_pairs(batch.lengths)
    scores = compare(slice(None), slice(None))[pairs[:, 0], pairs[:, 1]]
    linked = scores >= min_score
    return _without_table(batch.lengths, pairs[linked], scores[linked])


def _all_pairs(lengths: list[int]) -> Ints:
    """List the positions of each two sentences of different documents: (pairs, 2)."""
    documents = np.repeat(np.arange(len(lengths)), lengths)
    return np.argwhere(documents[:, None] < documents)


def _without_table(lengths: list[int], pairs: Ints, scores: Floats) -> Alignment:
    """Make an alignment of links that follow no order: each sentence has a row to itself."""
    documents = np.repeat(np.arange(len(lengths)), lengths)
    positions = np.arange(len(documents))
    rows = np.full((len(documents), len(lengths)), -1, np.int64)
    rows[positions, documents] = positions - starts_of(lengths)[documents]
    return Alignment(rows, pairs, scores)
