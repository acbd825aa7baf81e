"""Gold as an event-labelled corpus: sentences of two documents are a pair if they share an id."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from paraext.base.errors import InputError
from paraext.evaluation.measures import Tally, average_precision, from_counts
from paraext.files.reading import Record, located, read_records
from paraext.inputs.sources import name_in
from paraext.model.documents import DEFAULT_GROUP
from paraext.runs.reader import Run

log = logging.getLogger("paraext")
Events = list[frozenset[str] | None]
Origin = tuple[str, int]


class EventGold:
    """`groups` has each document's event ids by sentence, with None where it is unlabelled."""

    measure, unit = "f1", "groups"

    def __init__(self, paths: Sequence[Path], encoding: str = "utf-8") -> None:
        self.groups: dict[str, dict[str, Events]] = {}
        for path in paths:
            for where, record in read_records(path, encoding):
                if record.get("events") is not None:
                    with located(where):
                        self._add(record)
        self.positives = {name: _positives(own) for name, own in self.groups.items()}
        self.gold = sum(self.positives.values())
        self.pairs = sum(map(_pairs, self.groups.values()))
        if not self.gold:
            raise InputError(
                f"{', '.join(map(str, paths))}: no gold pairs; two documents of a group must share "
                'an id under "events", which has a list of ids for each sentence'
            )

    def _add(self, record: Record) -> None:
        group = DEFAULT_GROUP if record.get("group") is None else name_in(record, "group")
        documents, name = self.groups.setdefault(group, {}), name_in(record, "doc")
        if name in documents:
            raise InputError(f"group {group!r} already has a document {name!r}")
        events, sentences = record["events"], record.get("sentences")
        if not isinstance(events, list) or not isinstance(sentences, list):
            raise InputError('"events" and "sentences" must be lists, with an entry per sentence')
        if len(events) != len(sentences):
            raise InputError(f'"events" has {len(events)} entries for {len(sentences)} sentences')
        documents[name] = [None if ids is None else _ids(ids) for ids in events]

    def judge(self, group: str, a: Origin, b: Origin) -> bool | None:
        """Whether two sentences are a gold pair, or None if one of them is unlabelled."""
        documents = self.groups.get(group, {})
        x, y = (documents[doc][index] if doc in documents else None for doc, index in (a, b))
        return None if x is None or y is None else a[0] != b[0] and not x.isdisjoint(y)

    def summary(self) -> Record:
        return {"kind": "events", "pairs": self.pairs, "positive": self.gold}

    def tally(self, run: Run) -> Tally:
        self._check(run)
        scores, hits = [], []
        units = {name: [0, 0, gold] for name, gold in self.positives.items()}
        for link in run.records("links"):
            a, b = ((link[side]["doc"], link[side]["sentence"]) for side in "ab")
            if (hit := self.judge(link["group"], a, b)) is not None:
                scores.append(link["score"])
                hits.append(hit)
                units[link["group"]][0] += hit
                units[link["group"]][1] += 1
        found = from_counts(sum(hits), len(hits), self.gold, self.pairs)
        found["average_precision"] = average_precision(scores, hits, self.gold)
        return Tally(found, np.array(list(units.values()), np.int64))

    def _check(self, run: Run) -> None:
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
        if missing := len(expected) - len(lengths):
            log.warning(f"{run.folder} lacks {missing} gold documents; their pairs count as missed")


def _ids(given: object) -> frozenset[str]:
    ids = given if isinstance(given, list) else [given]
    return frozenset(name_in({"events": own}, "events") for own in ids)


def _positives(documents: dict[str, Events]) -> int:
    members = defaultdict(list)
    for name, events in documents.items():
        for index, ids in enumerate(events):
            for event in ids or ():
                members[event].append((name, index))
    return len(
        {(a, b) for own in members.values() for a, b in combinations(own, 2) if a[0] != b[0]}
    )


def _pairs(documents: dict[str, Events]) -> int:
    labelled = [len(events) - events.count(None) for events in documents.values()]
    return sum(a * b for a, b in combinations(labelled, 2))
