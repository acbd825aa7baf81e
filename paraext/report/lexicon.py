"""The page's lexicon: the rewordings in its first links, as far as a budget allows."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from paraext.base.arrays import Ints
from paraext.files.reading import Record
from paraext.model.lexicon import Example, Rewording
from paraext.model.results import NO_ALIGNMENT, Result
from paraext.report.groups import Group
from paraext.rewordings.lexicon import lexicon_of
from paraext.runs.reader import Run
from paraext.runs.records import FILES, deserialise


class LexiconBudget(NamedTuple):
    """The most links that are searched, the most characters in them, and the most entries."""

    links: int = 50_000
    characters: int = 10_000_000
    entries: int = 2_000


class Excerpt(NamedTuple):
    """The first rows of the page's group of this `number`.

    `lengths` has the number of sentences in them for each of the group's documents, in order.
    `pairs` is links × 2 positions in those sentences laid end to end.
    """

    number: int
    lengths: dict[str, int]
    pairs: Ints


class LinkSample:
    """The page's first links. Iterating reads their sentences again, one group at a time.

    The run has the sentences' tokens and languages, which the page lacks.
    """

    def __init__(self, run: Run, budget: LexiconBudget) -> None:
        self._run, self._budget = run, budget
        self._excerpts: dict[str, Excerpt] = {}
        self._links = self._characters = 0
        self._is_full = False

    def add(self, number: int, group: Group) -> None:
        """Take a group's links, or those of its first rows if the budget runs out in it."""
        if self._is_full or not group.links:
            return
        documents = group.documents
        rows = np.array([row for document in documents for row in document["rows"]])
        sizes = np.array([len(text) for document in documents for text in document["texts"]])
        pairs = np.fromiter((link[:2] for link in group.links), (np.int64, 2))
        pairs = pairs[np.lexsort((pairs[:, 1], pairs[:, 0], rows[pairs].max(1)))]
        pairs = pairs[: self._budget.links - self._links]
        characters = self._characters + sizes[pairs].sum(1).cumsum()
        pairs = pairs[characters <= self._budget.characters]
        self._is_full = len(pairs) < len(group.links)
        if not len(pairs):
            return
        self._links += len(pairs)
        self._characters += sizes[pairs].sum()
        last_row = rows[pairs].max() if self._is_full else rows.max()
        lengths = {
            document["name"]: bisect_right(document["rows"], last_row) for document in documents
        }
        positions = (rows <= last_row).cumsum() - 1
        self._excerpts[group.name] = Excerpt(number, lengths, positions[pairs])

    def __iter__(self) -> Iterator[Result]:
        groups = groupby(self._run.records("sentences"), itemgetter("group"))
        sampled = (
            self._result(name, records) for name, records in groups if name in self._excerpts
        )
        return islice(sampled, len(self._excerpts))

    def lexicon(self) -> Record:
        """Return the commonest `entries`, whether there are `more`, and the `links` searched."""
        most = self._budget.entries
        entries = list(map(self._entry, islice(lexicon_of(self), most + 1)))
        return {"entries": entries[:most], "more": len(entries) > most, "links": self._links}

    def _result(self, name: str, sentences: Iterable[Record]) -> Result:
        _, lengths, pairs = self._excerpts[name]
        kept = (record for record in sentences if record["sentence"] < lengths[record["doc"]])
        records: dict[str, Iterable[Record]] = {**dict.fromkeys(FILES, ()), "sentences": kept}
        alignment = NO_ALIGNMENT._replace(pairs=pairs, scores=np.ones(len(pairs)))
        return replace(deserialise(name, records, [], []), alignment=alignment)

    def _entry(self, rewording: Rewording) -> Record:
        """Give an entry the page's form. Each side has its documents as [name, count]."""
        return {
            "phrases": [rewording.phrase, rewording.paraphrase],
            "count": rewording.count,
            "score": rewording.score,
            "docs": [list(rewording.docs[side].items()) for side in ("phrase", "paraphrase")],
            "examples": list(map(self._example, rewording.examples)),
        }

    def _example(self, example: Example) -> list[Any]:
        """Return the group's number, and for each side its column, sentence, start and end."""
        number, lengths, _ = self._excerpts[example.group]
        names = list(lengths)
        sides = (
            [names.index(side.doc), side.sentence, side.start, side.end]
            for side in (example.a, example.b)
        )
        return [number, *sides]
