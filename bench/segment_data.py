"""Pairs of documents with their gold segments, variants of them, and Vecalign's strict scores."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import networkx

from bench.data import groups


class Gold(NamedTuple):
    """Two documents' sentences, and for each sentence the ids of the segments that it is in."""

    texts: tuple[list[str], list[str]]
    events: tuple[list[list[str]], list[list[str]]]

    @property
    def segments(self):
        members = defaultdict(lambda: ([], []))
        for side, own in enumerate(self.events):
            for index, events in enumerate(own):
                for event in events or ():
                    members[event][side].append(index)
        return {(tuple(a), tuple(b)) for a, b in members.values() if a and b}

    @property
    def disjoint(self):
        """Segments that share a sentence become one."""
        graph = networkx.Graph()
        for a, b in self.segments:
            graph.add_edges_from(((0, i), (1, j)) for i in a for j in b)
        events = [[[] for _ in own] for own in self.texts]
        for number, members in enumerate(networkx.connected_components(graph)):
            for side, index in members:
                events[side][index].append(number)
        return Gold(self.texts, tuple(events))

    def same_events(self, segment):
        a, b = (
            {e for k in own for e in events[k]}
            for own, events in zip(segment, self.events, strict=True)
        )
        return a == b

    def spliced(self, side, start, stop, texts=()):
        """With some sentences of one side replaced by others that have no partner."""
        own, events = [*map(list, self.texts)], [*map(list, self.events)]
        own[side][start:stop], events[side][start:stop] = texts, [[] for _ in texts]
        return Gold(tuple(own), tuple(events))


def gold_pairs(data, name):
    return [
        Gold((a["sentences"], b["sentences"]), (a["events"], b["events"]))
        for documents in groups(data / f"sentences/{name}.jsonl").values()
        for a, b in combinations(documents, 2)
    ]


def with_gaps(gold, other, side):
    """One side has a preface from another text, and the other side lacks a sixth of its own."""
    size = len(gold.texts[1 - side])
    preface = other.texts[1 - side][: size // 10]
    return gold.spliced(side, len(gold.texts[side]) // 2, 2 * len(gold.texts[side]) // 3).spliced(
        1 - side, 0, 0, preface
    )


def strict(golds, found):
    """F1, from the segments `found` for each pair. A lone sentence counts for precision."""
    right = ours = theirs = lone = rightly_lone = 0
    for gold, own in zip(golds, found, strict=True):
        truth = gold.segments
        right, ours, theirs = right + len(truth & set(own)), ours + len(own), theirs + len(truth)
        for side, texts in enumerate(gold.texts):
            free = set(range(len(texts))).difference(*(segment[side] for segment in own))
            lone += len(free)
            rightly_lone += len(free.difference(*(segment[side] for segment in truth)))
    precision, recall = (right + rightly_lone) / (ours + lone), right / theirs
    return 2 * precision * recall / (precision + recall)


def errors_left(golds, found):
    """The share of wrong segments without the lowest-scored tenth, against that with it."""
    wrong = sorted(
        (score, segment not in truth)
        for truth, own in zip((gold.segments for gold in golds), found, strict=True)
        for segment, score in own.items()
    )
    shares = [sum(w for _, w in own) / len(own) for own in (wrong[len(wrong) // 10 :], wrong)]
    return shares[0] / shares[1] if shares[1] else 0.0
