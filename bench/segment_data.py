"""Pairs of documents with their gold segments, variants of them, and Vecalign's strict scores."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import networkx

from bench.data import read_groups, read_records
from paraext import read_corpus
from paraext.model.documents import Document
from paraext.segments.bands import longest_rising_chain


class Gold(NamedTuple):
    """Two documents' sentences, and for each sentence the ids of the segments that it is in."""

    texts: tuple[list[str], list[str]]
    events: tuple[list[list[str]], list[list[str]]]
    times: tuple = (None, None)

    @property
    def documents(self):
        sides = zip("ab", self.texts, self.times, strict=True)
        return [Document(name, texts, times=times) for name, texts, times in sides]

    @property
    def segments(self):
        """The gold segments, each as two tuples of sentences."""
        members = defaultdict(lambda: ([], []))
        for side, of_side in enumerate(self.events):
            for index, events in enumerate(of_side):
                for event in events or ():
                    members[event][side].append(index)
        return {(tuple(a), tuple(b)) for a, b in members.values() if a and b}

    @property
    def disjoint(self):
        """A copy in which segments that share a sentence have become one."""
        graph = networkx.Graph()
        for a, b in self.segments:
            graph.add_edges_from(((0, i), (1, j)) for i in a for j in b)
        events = [[[] for _ in sentences] for sentences in self.texts]
        for number, members in enumerate(networkx.connected_components(graph)):
            for side, index in members:
                events[side][index].append(number)
        return Gold(self.texts, tuple(events))

    def same_events(self, segment):
        """Tell whether both sides of a segment have the same events."""
        a, b = (
            {event for k in indices for event in events[k]}
            for indices, events in zip(segment, self.events, strict=True)
        )
        return a == b

    def spliced(self, side, start, stop, unmatched=()):
        """Return a copy with some sentences of one side replaced by others with no partner."""
        texts, events = [*map(list, self.texts)], [*map(list, self.events)]
        texts[side][start:stop] = unmatched
        events[side][start:stop] = [[] for _ in unmatched]
        return Gold(tuple(texts), tuple(events))


def gold_pairs(data, name):
    """Read every two documents of each of a set's groups."""
    return [
        Gold((a["sentences"], b["sentences"]), (a["events"], b["events"]))
        for documents in read_groups(data / f"sentences/{name}.jsonl").values()
        for a, b in combinations(documents, 2)
    ]


def letters_of(text):
    """Keep the letters and digits, by which subtitles are compared with their gold."""
    return "".join(filter(str.isalnum, text.lower()))


def subtitle_pairs(data):
    """Read each group of subtitles by its name, with the gold pairs that are whole sentences."""
    gold = {
        record["group"]: record["pairs"] for record in read_records(data / "subtitles/gold.jsonl")
    }
    pairs = {}
    for group in read_corpus(data / "subtitles/saved"):
        texts = tuple(document.sentences for document in group.documents)
        events = tuple(map(_number_passages, texts, zip(*gold[group.name], strict=True)))
        pairs[group.name] = Gold(
            texts, events, tuple(document.times for document in group.documents)
        )
    return pairs


def _number_passages(sentences, passages):
    """Give each sentence the number of the passage that it is in. Passages keep their order."""
    places = defaultdict(dict)
    for size in range(6, 0, -1):
        for start in range(len(sentences)):
            places[letters_of("".join(sentences[start : start + size]))][start] = size
    keys = list(map(letters_of, passages))
    points = [[number, start] for number, key in enumerate(keys) for start in places[key]]
    events = [[] for _ in sentences]
    for number, start in longest_rising_chain(points):
        for index in range(start, start + places[keys[number]][start]):
            events[index] = [number]
    return events


def with_gaps(gold, other, side):
    """Cut a sixth out of one side, and give the other side a preface from the `other` pair."""
    preface = other.texts[1 - side][: len(gold.texts[1 - side]) // 10]
    size = len(gold.texts[side])
    shortened = gold.spliced(side, size // 2, 2 * size // 3)
    return shortened.spliced(1 - side, 0, 0, preface)


def strict_f1(golds, predicted):
    """Score each pair's predicted segments by strict F1. A lone sentence counts for precision."""
    right = ours = theirs = lone = rightly_lone = 0
    for gold, segments in zip(golds, predicted, strict=True):
        truth = gold.segments
        right += len(truth & set(segments))
        ours += len(segments)
        theirs += len(truth)
        for side, texts in enumerate(gold.texts):
            unmatched = set(range(len(texts))).difference(*(segment[side] for segment in segments))
            lone += len(unmatched)
            rightly_lone += len(unmatched.difference(*(segment[side] for segment in truth)))
    precision, recall = (right + rightly_lone) / (ours + lone), right / theirs
    return 2 * precision * recall / (precision + recall)


def errors_left(golds, predicted):
    """Divide the share of wrong segments without the lowest-scored tenth by that with it."""
    ranked = sorted(
        (score, segment not in truth)
        for truth, segments in zip((gold.segments for gold in golds), predicted, strict=True)
        for segment, score in segments.items()
    )
    shares = [
        sum(is_wrong for _, is_wrong in part) / len(part)
        for part in (ranked[len(ranked) // 10 :], ranked)
    ]
    return shares[0] / shares[1] if shares[1] else 0.0
