"""A phrase's paraphrases as the table has them, before any ranking."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraext.fragments.spans import is_subsumed
from paraext.parsing.penn import TAGS
from paraext.pivot.store import Store
from paraext.text.tokens import forms_of

MAX_BRIDGES = 100  # The paraphrases whose own paraphrases are considered.
COMPLEX_VAGUENESS = 2


class Entry(NamedTuple):
    """A paraphrase of a phrase, over all the labels that were asked for.

    `support` is how often the two are expected to meet, and `frequency` how often the paraphrase
    was seen. One with a `probability` of 0 is only a paraphrase of a paraphrase.
    """

    text: str
    label: str
    probability: float
    support: float
    frequency: int


class Entries:
    """The entries of one phrase, under some labels or any. It was seen `frequency` times."""

    def __init__(self, store: Store, phrase: str, labels: Sequence[str] | None = None) -> None:
        self._store = store
        self._phrase = phrase
        self._labels = labels
        self._label_ids = None if labels is None else store.label_ids(labels)
        self.frequency, self._rows = self._read(phrase)

    def likeliest(self, limit: int | None, *, mean: bool = False) -> list[Entry]:
        """List the paraphrases by their best probability over the labels, or by the mean."""
        return self._merge_labels(self._rows, limit, by_support=False, mean=mean)

    def best_supported(self, limit: int | None) -> list[Entry]:
        """List the paraphrases by their support, summed over the labels."""
        return self._merge_labels(self._rows, limit, by_support=True)

    def with_indirect(self) -> list[Entry]:
        """List the paraphrases and those of the best ones, which small corpora need, by support.

        Errors multiply over two steps, so indirect ones must keep the phrase's number of words,
        and one of its narrowest labels: a word's tag, or else a constituent, or else any.
        """
        names = self._store.label_names(self._rows["label"].tolist())
        spaces = self._phrase.count(" ")
        breadths = {label_id: label_vagueness(name, spaces) for label_id, name in names.items()}
        least = min(breadths.values(), default=0)
        narrowest = [label_id for label_id, breadth in breadths.items() if breadth == least]
        parts = [self._rows]
        for bridge in self.best_supported(MAX_BRIDGES):
            frequency, indirect = self._read(bridge.text)
            indirect = indirect[np.isin(indirect["label"], narrowest)]
            indirect["probability"] = 0
            indirect["support"] *= bridge.support / max(frequency, 1)
            parts.append(indirect)
        entries = self._merge_labels(np.concatenate(parts), None, by_support=True)
        return [entry for entry in entries if entry.probability or entry.text.count(" ") == spaces]

    def _read(self, phrase: str) -> tuple[int, np.ndarray]:
        frequency, rows = self._store.entries(phrase)
        if self._label_ids is not None:
            rows = rows[np.isin(rows["label"], self._label_ids)]
        return frequency, rows

    def _merge_labels(
        self, rows: np.ndarray, limit: int | None, *, by_support: bool, mean: bool = False
    ) -> list[Entry]:
        """Make one entry of each paraphrase's rows, which come the likeliest first."""
        ids, first_rows, owners = np.unique(
            rows["paraphrase"], return_index=True, return_inverse=True
        )
        support = np.bincount(owners, rows["support"])
        probability = rows["probability"][first_rows]
        if mean and self._labels:
            probability = np.bincount(owners, rows["probability"]) / len(self._labels)
        label_rows = first_rows
        if by_support:
            # A direct entry's label goes before an indirect one's.
            ranks = np.lexsort((-rows["support"], rows["probability"] == 0, owners))
            label_rows = ranks[np.searchsorted(owners[ranks], np.arange(len(ids)))]
        order = np.lexsort((first_rows, -(support if by_support else probability)))[:limit]
        phrase_ids, label_ids, probabilities, supports = (
            column[order].tolist()
            for column in (ids, rows["label"][label_rows], probability, support)
        )
        phrases = self._store.phrases(phrase_ids)
        names = self._store.label_names(label_ids)
        entries = []
        for k, phrase_id in enumerate(phrase_ids):
            text, frequency = phrases[phrase_id]
            label = names[label_ids[k]]
            entries.append(Entry(text, label, probabilities[k], supports[k], frequency))
        return entries


def label_vagueness(label: str, spaces: int) -> int:
    """Rate how little a label says of a phrase with so many spaces in it.

    It is 0 for a tag on one word or a constituent of several, 1 for a constituent label on one
    word, and 2 for a complex label.
    """
    if "/" in label or "\\" in label:
        return COMPLEX_VAGUENESS
    return 0 if spaces or label in TAGS else 1


def passes_substring_filter(substrings: str, phrase: str, paraphrase: str) -> bool:
    """Refuse the phrase itself and, unless `substrings` is "keep", its sub- and superstrings."""
    if paraphrase == phrase:
        return False
    return substrings == "keep" or not is_subsumed(forms_of(phrase), forms_of(paraphrase))
