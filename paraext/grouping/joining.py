"""From neighbours to clusters, in rounds: each cluster joins the best other that passes."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean, median

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from paraext.base.arrays import Floats, Ints
from paraext.grouping.neighbours import Neighbours
from paraext.grouping.similarity import PairSimilarity

Edge = tuple[int, int]
Judge = Callable[[list[Edge]], Iterable[PairSimilarity]]

FLOOR = 0.08  # The lowest cosine of two documents that are aligned.
RIVALS, NEAR = 3, 0.6  # A cluster tries so many others in a round, within this share of the best.
PATIENCE = 3  # It stops trying when so many have been refused, until it or they grow.
PROBES = 3  # Pairs of documents that decide on two clusters.
SURE = 0.6
CLOSE, ENOUGH = 0.95, 0.85  # Linked shares: within two clusters, and then between them.


def clusters(count: int, near: Neighbours, judge: Judge) -> list[list[int]]:
    joining = _Joining(count, near.pairs[near.cosines >= FLOOR], near.cosines, judge)
    while rivals := joining.rivals():
        joining.join(rivals)
    return list(joining.members.values())


class _Joining:
    """A cluster goes by its lowest member. `_bonds` are the linked shares that it was joined by."""

    def __init__(self, count: int, pairs: Ints, cosines: Floats, judge: Judge) -> None:
        self._pairs, self._cosines, self._judge = pairs, cosines[: len(pairs)], judge
        self._cluster = np.arange(count)
        self.members = {own: [own] for own in range(count)}
        self._bonds: dict[int, list[float]] = {own: [] for own in range(count)}
        self._known: dict[Edge, PairSimilarity] = {}
        self._refused: list[Edge] = []

    def rivals(self) -> dict[int, list[Edge]]:
        """For each cluster that still tries, its closest edge to each of its nearest others."""
        count = len(self._cluster)
        keys, first = np.unique(self._keys(self._pairs), return_index=True)
        apart = np.sort(first[keys // count != keys % count])
        self._pairs, self._cosines = self._pairs[apart], self._cosines[apart]
        refused = self._keys(np.array(self._refused, int).reshape(-1, 2))
        refusals = np.bincount(np.concatenate(np.divmod(refused, count)), minlength=count)
        untried = ~np.isin(self._keys(self._pairs), refused)
        pairs, cosines = self._pairs[untried], self._cosines[untried]
        found: dict[int, list[Edge]] = defaultdict(list)
        best: dict[int, float] = {}
        cluster, tries = self._cluster.tolist(), (refusals < PATIENCE).tolist()
        for a, b, cosine in zip(*pairs.T.tolist(), cosines.tolist(), strict=True):
            for own in cluster[a], cluster[b]:
                near = tries[own] and cosine >= NEAR * best.setdefault(own, cosine)
                if near and len(found[own]) < RIVALS:
                    found[own].append((a, b))
        return found

    def join(self, rivals: dict[int, list[Edge]]) -> None:
        """Other pairs must bear out an edge that passes, so that a stray one joins nothing."""
        edges = self._ask(edge for own in rivals.values() for edge in own)
        passed = {edge for edge in edges if self._passes(edge, [edge])}
        self._refused += (edge for edge in edges if edge not in passed)
        hopes = ([edge for edge in own if edge in passed] for own in rivals.values())
        chosen = sorted({max(own, key=lambda e: self._known[e].linked) for own in hopes if own})
        probes = {edge: self._probes(edge) for edge in chosen}
        self._ask(probe for own in probes.values() for probe in own)
        confirmed = [edge for edge in chosen if self._passes(edge, probes[edge])]
        self._refused += set(chosen).difference(confirmed)
        self._merge(confirmed)

    def _keys(self, pairs: Ints) -> Ints:
        low, high = np.sort(self._cluster[pairs], 1).T
        keys: Ints = low * len(self._cluster) + high
        return keys

    def _ends(self, edge: Edge) -> list[int]:
        return [int(self._cluster[document]) for document in edge]

    def _ask(self, edges: Iterable[Edge]) -> list[Edge]:
        distinct = sorted(set(edges))
        new = [edge for edge in distinct if edge not in self._known]
        self._known.update(zip(new, self._judge(new), strict=True))
        return distinct

    def _probes(self, edge: Edge) -> list[Edge]:
        """The edge, and pairs of other members as far as there are any."""
        first, second = (
            [own for own in self.members[cluster][:PROBES] if own != end] or [end]
            for cluster, end in zip(self._ends(edge), edge, strict=True)
        )
        others = ((first[k % len(first)], second[k % len(second)]) for k in range(PROBES - 1))
        return sorted({edge, *((min(pair), max(pair)) for pair in others)})

    def _passes(self, edge: Edge, probes: list[Edge]) -> bool:
        """Two clusters that each match sentence for sentence must nearly match each other so."""
        chances, linked = zip(*(self._known[probe] for probe in probes), strict=True)
        close = all(median(self._bonds[own] or [0]) >= CLOSE for own in self._ends(edge))
        return fmean(chances) >= SURE and (not close or fmean(linked) >= ENOUGH)

    def _merge(self, edges: list[Edge]) -> None:
        joined = DisjointSet(cluster for edge in edges for cluster in self._ends(edge))
        for edge in edges:
            a, b = self._ends(edge)
            joined.merge(a, b)
            self._bonds[a].append(self._known[edge].linked)
        self._refused = [e for e in self._refused if not any(c in joined for c in self._ends(e))]
        for parts in joined.subsets():
            members = sorted(own for part in parts for own in self.members.pop(part))
            self._bonds[members[0]] = [bond for part in parts for bond in self._bonds.pop(part)]
            self.members[members[0]], self._cluster[members] = members, members[0]
