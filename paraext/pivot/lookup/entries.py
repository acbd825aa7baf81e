"""A phrase's paraphrases as the table has them, before any ranking."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraext.fragments.spans import subsumed
from paraext.parsing.penn import TAGS
from paraext.pivot.store import Store
from paraext.text.tokens import forms_of

BRIDGES = 100  # The paraphrases whose own paraphrases are considered.


class Candidate(NamedTuple):
    """`support` is how often the two are expected to meet; the paraphrase was `seen` so often.

    One with a `probability` of 0 is only a paraphrase of a paraphrase.
    """

    text: str
    label: str
    probability: float
    support: float
    seen: int


class Entries:
    """Those of one phrase, under some labels or any. `count` is how often the phrase was seen."""

    def __init__(self, store: Store, phrase: str, labels: Sequence[str] | None = None) -> None:
        self._store, self._phrase, self._labels = store, phrase, labels
        self._ids = None if labels is None else store.label_ids(labels)
        self.count, self._entries = self._of(phrase)

    def likeliest(self, most: int | None, *, mean: bool = False) -> list[Candidate]:
        """By the best probability over the labels, or the mean."""
        return self._candidates(self._entries, most, "probability", mean)

    def best_supported(self, most: int | None) -> list[Candidate]:
        return self._candidates(self._entries, most, "support", False)

    def widened(self) -> list[Candidate]:
        """With the paraphrases of the best paraphrases, which small corpora need.

        Errors multiply over two steps, so these must keep the phrase's number of words, and
        one of its narrowest labels: a word's tag, or else a constituent, or else any.
        """
        names = self._store.label_names(self._entries["label"].tolist())
        spaces, parts = self._phrase.count(" "), [self._entries]
        breadth = {number: breadth_of(name, spaces) for number, name in names.items()}
        least = min(breadth.values(), default=0)
        narrowest = [number for number, own in breadth.items() if own == least]
        for bridge in self.best_supported(BRIDGES):
            count, further = self._of(bridge.text)
            parts.append(further := further[np.isin(further["label"], narrowest)])
            further["probability"] = 0
            further["support"] *= bridge.support / max(count, 1)
        found = self._candidates(np.concatenate(parts), None, "support", False)
        return [own for own in found if own.probability or own.text.count(" ") == spaces]

    def _of(self, phrase: str) -> tuple[int, np.ndarray]:
        count, entries = self._store.entries(phrase)
        return count, entries if self._ids is None else entries[
            np.isin(entries["label"], self._ids)
        ]

    def _candidates(
        self, entries: np.ndarray, most: int | None, by: str, mean: bool
    ) -> list[Candidate]:
        numbers, best, which = np.unique(entries["paraphrase"], True, True)
        support, probability = np.bincount(which, entries["support"]), entries["probability"][best]
        if mean and self._labels:
            probability = np.bincount(which, entries["probability"]) / len(self._labels)
        named = best
        if by == "support":
            # A direct entry's label goes before an indirect one's.
            ranks = np.lexsort((-entries["support"], entries["probability"] == 0, which))
            named = ranks[np.searchsorted(which[ranks], np.arange(len(numbers)))]
        order = np.lexsort((best, -(support if by == "support" else probability)))[:most]
        columns = [
            own[order].tolist() for own in (numbers, entries["label"][named], probability, support)
        ]
        texts, names = self._store.phrases(columns[0]), self._store.label_names(columns[1])
        return [
            Candidate(texts[number][0], names[label], chance, expected, texts[number][1])
            for number, label, chance, expected in zip(*columns, strict=True)
        ]


def breadth_of(label: str, spaces: int) -> int:
    """0 for a word's tag or a phrase's constituent, 1 for a word's, and 2 for a complex label."""
    return 2 if "/" in label or "\\" in label else int(not spaces and label not in TAGS)


def is_wanted(substrings: str, phrase: str, other: str) -> bool:
    """Unless `substrings` is "keep", `other` must do more than add words or take some away."""
    if other == phrase:
        return False
    return substrings == "keep" or not subsumed(forms_of(phrase), forms_of(other))
