"""Gold as an event-labelled corpus: sentences of two documents are a pair if they share an id."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from paraext.base.errors import InputError
from paraext.evaluation.measures import Tally, average_precision, scores_from_counts
from paraext.files.reading import Record, locate_errors, read_records
from paraext.inputs.sources import name_in
from paraext.model.documents import DEFAULT_GROUP
from paraext.runs.reader import Run

log = logging.getLogger("paraext")
Events = list[frozenset[str] | None]
Origin = tuple[str, int]


class EventGold:
    """The gold pairs of event-labelled corpora.

    `groups` has each document's event ids by sentence, with None where it is unlabelled.
    `positives` counts each group's gold pairs and `gold` those of all groups. `pairs` counts all
    pairs of labelled sentences. Runs are compared on `measure`, by resampling `unit`.
    """

    measure = "f1"
    unit = "groups"

    def __init__(self, paths: Sequence[Path], encoding: str = "utf-8") -> None:
        self.groups: dict[str, dict[str, Events]] = {}
        for path in paths:
            for where, record in read_records(path, encoding):
                if record.get("events") is not None:
                    with locate_errors(where):
                        self._add_document(record)
        self.positives = {
            name: _count_gold_pairs(documents) for name, documents in self.groups.items()
        }
        self.gold = sum(self.positives.values())
        self.pairs = sum(map(_count_labelled_pairs, self.groups.values()))
        if not self.gold:
            raise InputError(
                f"{', '.join(map(str, paths))}: no gold pairs; two documents of a group must share "
                'an id under "events", which has a list of ids for each sentence'
            )

    def _add_document(self, record: Record) -> None:
        group = DEFAULT_GROUP if record.get("group") is None else name_in(record, "group")
        documents = self.groups.setdefault(group, {})
        name = name_in(record, "doc")
        if name in documents:
            raise InputError(f"group {group!r} already has a document {name!r}")
        events, sentences = record["events"], record.get("sentences")
        if not isinstance(events, list) or not isinstance(sentences, list):
            raise InputError('"events" and "sentences" must be lists, with an entry per sentence')
        if len(events) != len(sentences):
            raise InputError(f'"events" has {len(events)} entries for {len(sentences)} sentences')
        documents[name] = [None if ids is None else _event_ids(ids) for ids in events]

    def is_gold_pair(self, group: str, a: Origin, b: Origin) -> bool | None:
        """Say whether two sentences are a gold pair, or None if one of them is unlabelled."""
        documents = self.groups.get(group, {})
        events_a, events_b = (
            documents[doc][index] if doc in documents else None for doc, index in (a, b)
        )
        if events_a is None or events_b is None:
            return None
        return a[0] != b[0] and not events_a.isdisjoint(events_b)

    def summary(self) -> Record:
        """Describe the gold, for the "gold" key of an evaluation."""
        return {"kind": "events", "pairs": self.pairs, "positive": self.gold}

    def tally(self, run: Run) -> Tally:
        """Score a run's links between labelled sentences, in all and by group."""
        self._check_same_corpus(run)
        link_scores, hits = [], []
        units = {name: [0, 0, gold] for name, gold in self.positives.items()}
        for link in run.records("links"):
            a, b = ((link[side]["doc"], link[side]["sentence"]) for side in "ab")
            hit = self.is_gold_pair(link["group"], a, b)
            if hit is not None:
                link_scores.append(link["score"])
                hits.append(hit)
                units[link["group"]][0] += hit
                units[link["group"]][1] += 1
        measures = scores_from_counts(sum(hits), len(hits), self.gold, self.pairs)
        measures["average_precision"] = average_precision(link_scores, hits, self.gold)
        return Tally(measures, np.array(list(units.values()), np.int64))

    def _check_same_corpus(self, run: Run) -> None:
        """Refuse a run whose documents are not split as the gold's. Warn if it lacks some."""
        expected = {
            (group, name): len(events)
            for group, documents in self.groups.items()
            for name, events in documents.items()
            if events
        }
        names = ((record["group"], record["doc"]) for record in run.records("sentences"))
        lengths = Counter(name for name in names if name in expected)
        if not lengths:
            raise InputError(f"{run.folder} has none of the gold corpus's documents")
        for (group, name), length in lengths.items():
            if length != expected[group, name]:
                raise InputError(
                    f"{run.folder} has {length} sentences in document {name!r} of group {group!r}, "
                    f"but the gold corpus has {expected[group, name]}; align the gold corpus itself"
                )
        missing = len(expected) - len(lengths)
        if missing:
            log.warning(f"{run.folder} lacks {missing} gold documents; their pairs count as missed")


def _event_ids(entry: object) -> frozenset[str]:
    """Read a sentence's event ids from a list of them or a single one."""
    ids = entry if isinstance(entry, list) else [entry]
    return frozenset(name_in({"events": event}, "events") for event in ids)


def _count_gold_pairs(documents: dict[str, Events]) -> int:
    """Count the pairs of sentences from two documents that share an event."""
    members = defaultdict(list)
    for name, events in documents.items():
        for index, ids in enumerate(events):
            for event in ids or ():
                members[event].append((name, index))
    return len(
        {
            (a, b)
            for origins in members.values()
            for a, b in combinations(origins, 2)
            if a[0] != b[0]
        }
    )


def _count_labelled_pairs(documents: dict[str, Events]) -> int:
    """Count the pairs of labelled sentences from two documents."""
    labelled = [len(events) - events.count(None) for events in documents.values()]
    return sum(a * b for a, b in combinations(labelled, 2))
