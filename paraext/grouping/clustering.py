"""From neighbours to clusters, in rounds: each cluster joins the best other that passes."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean, median

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from paraext.base.arrays import Floats, Ints
from paraext.grouping.neighbours import Neighbours
from paraext.grouping.similarity import PairSimilarity

Edge = tuple[int, int]  # Two documents.
ScoreEdges = Callable[[list[Edge]], Iterable[PairSimilarity]]

MIN_COSINE = 0.08  # Of two documents that are aligned.
# A cluster tries so many others in a round, within this share of the best cosine.
CANDIDATES, MIN_SHARE_OF_BEST = 3, 0.6
PATIENCE = 3  # It stops trying when so many have been refused, until it or they grow.
PROBES = 3  # Pairs of documents that decide on two clusters.
MIN_CHANCE = 0.6
# Linked shares: that within two clusters which makes them tight, and then the least between them.
TIGHT, MIN_BETWEEN_TIGHT = 0.95, 0.85


def find_clusters(count: int, neighbours: Neighbours, score_edges: ScoreEdges) -> list[list[int]]:
    """Cluster `count` documents, and return each cluster's members."""
    pairs = neighbours.pairs[neighbours.cosines >= MIN_COSINE]
    clustering = _Clustering(count, pairs, neighbours.cosines[: len(pairs)], score_edges)
    while candidates := clustering.next_candidates():
        clustering.join(candidates)
    return list(clustering.members.values())


class _Clustering:
    """The clusters between rounds. Each goes by its lowest member."""

    def __init__(self, count: int, pairs: Ints, cosines: Floats, score_edges: ScoreEdges) -> None:
        self._pairs, self._cosines = pairs, cosines
        self._score_edges = score_edges
        self._cluster_of = np.arange(count)
        self.members = {document: [document] for document in range(count)}
        # For each cluster, the linked shares of the edges that it was joined by.
        self._linked: dict[int, list[float]] = {cluster: [] for cluster in range(count)}
        self._scores: dict[Edge, PairSimilarity] = {}
        self._refused: list[Edge] = []

    def next_candidates(self) -> dict[int, list[Edge]]:
        """List, for each cluster that still tries, the closest edge to each nearest other."""
        count = len(self._cluster_of)
        keys, first = np.unique(self._keys(self._pairs), return_index=True)
        apart = np.sort(first[keys // count != keys % count])
        self._pairs, self._cosines = self._pairs[apart], self._cosines[apart]

        refused = self._keys(np.array(self._refused, int).reshape(-1, 2))
        refusals = np.bincount(np.concatenate(np.divmod(refused, count)), minlength=count)
        still_tries = (refusals < PATIENCE).tolist()
        untried = ~np.isin(self._keys(self._pairs), refused)
        pairs, cosines = self._pairs[untried], self._cosines[untried]

        candidates: dict[int, list[Edge]] = defaultdict(list)
        best_cosines: dict[int, float] = {}
        cluster_of = self._cluster_of.tolist()
        for a, b, cosine in zip(*pairs.T.tolist(), cosines.tolist(), strict=True):
            for cluster in cluster_of[a], cluster_of[b]:
                if not still_tries[cluster]:
                    continue
                best = best_cosines.setdefault(cluster, cosine)
                if cosine >= MIN_SHARE_OF_BEST * best and len(candidates[cluster]) < CANDIDATES:
                    candidates[cluster].append((a, b))
        return candidates

    def join(self, candidates: dict[int, list[Edge]]) -> None:
        """Join each cluster along its best edge that passes.

        Other pairs must bear the edge out, so that a stray one joins nothing.
        """
        scored = self._score(edge for edges in candidates.values() for edge in edges)
        passed = {edge for edge in scored if self._passes(edge, [edge])}
        self._refused += (edge for edge in scored if edge not in passed)
        passing = ([edge for edge in edges if edge in passed] for edges in candidates.values())
        best = {
            max(edges, key=lambda edge: self._scores[edge].linked) for edges in passing if edges
        }
        chosen = sorted(best)
        probes = {edge: self._probes(edge) for edge in chosen}
        self._score(probe for edges in probes.values() for probe in edges)
        confirmed = [edge for edge in chosen if self._passes(edge, probes[edge])]
        self._refused += set(chosen).difference(confirmed)
        self._merge(confirmed)

    def _keys(self, pairs: Ints) -> Ints:
        """Turn pairs of documents, (pairs, 2), into one number for each pair of clusters."""
        low, high = np.sort(self._cluster_of[pairs], 1).T
        keys: Ints = low * len(self._cluster_of) + high
        return keys

    def _clusters_of(self, edge: Edge) -> list[int]:
        return [int(self._cluster_of[document]) for document in edge]

    def _score(self, edges: Iterable[Edge]) -> list[Edge]:
        """Score the edges that have no score yet, and return all the distinct ones, sorted."""
        distinct = sorted(set(edges))
        new = [edge for edge in distinct if edge not in self._scores]
        self._scores.update(zip(new, self._score_edges(new), strict=True))
        return distinct

    def _probes(self, edge: Edge) -> list[Edge]:
        """List the edge, and pairs of other members of its clusters as far as there are any."""
        a, b = (
            [member for member in self.members[cluster][:PROBES] if member != end] or [end]
            for cluster, end in zip(self._clusters_of(edge), edge, strict=True)
        )
        others = ((a[k % len(a)], b[k % len(b)]) for k in range(PROBES - 1))
        return sorted({edge, *((min(pair), max(pair)) for pair in others)})

    def _passes(self, edge: Edge, probes: list[Edge]) -> bool:
        """Decide by the probes whether the edge's two clusters tell the same events.

        Two clusters that each match sentence for sentence must nearly match each other so.
        """
        chances, linked = zip(*(self._scores[probe] for probe in probes), strict=True)
        ends = self._clusters_of(edge)
        tight = all(median(self._linked[cluster] or [0]) >= TIGHT for cluster in ends)
        return fmean(chances) >= MIN_CHANCE and (not tight or fmean(linked) >= MIN_BETWEEN_TIGHT)

    def _merge(self, edges: list[Edge]) -> None:
        """Merge the clusters at the ends of the edges, and forget their refusals."""
        joined = DisjointSet(cluster for edge in edges for cluster in self._clusters_of(edge))
        for edge in edges:
            a, b = self._clusters_of(edge)
            joined.merge(a, b)
            self._linked[a].append(self._scores[edge].linked)
        self._refused = [
            edge
            for edge in self._refused
            if not any(cluster in joined for cluster in self._clusters_of(edge))
        ]
        for parts in joined.subsets():
            members = sorted(member for part in parts for member in self.members.pop(part))
            merged = members[0]
            self._linked[merged] = [share for part in parts for share in self._linked.pop(part)]
            self.members[merged] = members
            self._cluster_of[members] = merged
