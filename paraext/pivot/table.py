"""Using a paraphrase table: looking phrases up, and rewriting them in sentences."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from paraext.arrays import Floats
from paraext.documents import checked_text
from paraext.encoder import Encoder
from paraext.errors import InputError
from paraext.files import Record
from paraext.fragments.spans import subsumed
from paraext.pivot import ranking, rewriting
from paraext.pivot.bitexts import Name
from paraext.pivot.labels import labels_of
from paraext.pivot.language import Arpa, LanguageModel, Trigrams
from paraext.pivot.options import QueryOptions
from paraext.pivot.parsers import tree_parser
from paraext.pivot.ranking import Candidate
from paraext.pivot.store import Store
from paraext.sentences import Sentence
from paraext.tokens import forms_of, text_of
from paraext.weights import fitted, logistic


@dataclass(frozen=True, slots=True)
class Paraphrase:
    """`phrase` is as it was asked for, and `label` the one under which the pair is likeliest."""

    phrase: str
    paraphrase: str
    label: str
    score: float


@dataclass(frozen=True, slots=True)
class Rewrite(Paraphrase):
    """`sentence` has the paraphrase in the phrase's place."""

    sentence: str


class Table:
    """A table from `build`. The options are those of `pivot lookup` and `pivot rewrite`.

    Models load when they are first needed. Threads may share a table.
    """

    def __init__(self, path: Name, **options: Any) -> None:
        self._options, self._store = QueryOptions(**options), Store(Path(path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    @property
    def about(self) -> Record:
        """The settings, corpora and counts of the build."""
        return self._store.about

    def __iter__(self) -> Iterator[Paraphrase]:
        """Every entry, once for each of its labels, with its plain probability."""
        for phrase, entries in self._store.everything():
            texts = self._store.phrases(entries["paraphrase"].tolist())
            names = self._store.label_names(entries["label"].tolist())
            for number, label, probability, _ in entries.tolist():
                if self._wanted(phrase, texts[number][0]):
                    yield Paraphrase(phrase, texts[number][0], names[label], _short(probability))

    def lookup(self, phrase: str, *, label: str | None = None, top: int = 10) -> list[Paraphrase]:
        """The best paraphrases, under one label or any; none for an unknown phrase."""
        key, hybrid = text_of(forms_of(checked_text(phrase))), self._options.ranking == "hybrid"
        labels = (
            None if label is None else [label.strip().removeprefix("[").removesuffix("]").upper()]
        )
        count, found = self._candidates(key, labels, max(_checked(top), ranking.POOL * hybrid))
        scores = self._scores(key, count, found)
        return [
            Paraphrase(phrase, found[k].text, found[k].label, _short(scores[k]))
            for k in np.argsort(-scores, kind="stable")[:top].tolist()
        ]

    def rewrite(self, sentence: str, phrase: str, *, top: int = 10) -> list[Rewrite]:
        """The sentence with the best paraphrases in the place of the phrase's first occurrence."""
        whole = Sentence(checked_text(sentence))
        start, end = rewriting.find(whole, forms_of(checked_text(phrase)))
        key, labels = text_of(whole.forms[start:end]), self._labels(whole, start, end)
        mean = self._options.constraint == "average"
        count, found = self._candidates(key, labels, max(_checked(top), rewriting.POOL), mean)
        if not found:
            return []
        spellings = self._store.spellings(forms_of(" ".join(own.text for own in found)))
        texts = [rewriting.substituted(whole, start, end, own.text, spellings) for own in found]
        scores, model = self._scores(key, count, found), self._language_model
        gains = np.zeros(len(found))
        if model:
            gains += [model(forms_of(text)) for text in texts]
            gains -= model(whole.forms)
        if self._options.ranking == "hybrid":
            scores = rewriting.in_context(self._encoder, whole, texts, scores, gains)
        elif model:
            scores = scores * np.exp(gains)
        return [
            Rewrite(phrase, found[k].text, found[k].label, _short(scores[k]), texts[k])
            for k in np.argsort(-scores, kind="stable")[:top].tolist()
        ]

    def _labels(self, sentence: Sentence, start: int, end: int) -> list[str] | None:
        settings = self.about["settings"]
        if settings["labels"] == "none" or self._options.constraint == "extraction":
            return None
        kind = "stanza" if settings["parser"] == "stanza" else "spacy"
        (tree,) = tree_parser(kind, self._options.stanza_models)([sentence])
        labels = labels_of(tree, start, end, complex_too=settings["labels"] == "complex")
        if any("run" in corpus for corpus in self.about["corpora"]):
            # A fragment may leave out the end of its phrase, or a determiner.
            labels += [labels[0].replace("\\", "/").partition("/")[0]] if labels else []
        return list(dict.fromkeys(labels))

    def _candidates(
        self, key: str, labels: Sequence[str] | None, most: int, mean: bool = False
    ) -> tuple[int, list[Candidate]]:
        """The phrase's count, and each paraphrase with its best or mean probability."""
        count, entries = self._store.entries(key)
        if labels is not None:
            entries = entries[np.isin(entries["label"], self._store.label_ids(labels))]
        numbers, best, which = np.unique(entries["paraphrase"], True, True)
        support, probability = np.bincount(which, entries["support"]), entries["probability"][best]
        if mean and labels:
            probability = np.bincount(which, entries["probability"]) / len(labels)
        first = support if self._options.ranking == "hybrid" else probability
        order = np.lexsort((best, -first))[: None if self._options.substrings == "drop" else most]
        rows = zip(
            *(
                own[order].tolist()
                for own in (numbers, entries["label"][best], probability, support)
            ),
            strict=True,
        )
        texts = self._store.phrases(numbers[order].tolist())
        names = self._store.label_names(entries["label"][best[order]].tolist())
        found = [Candidate(texts[n][0], names[label], p, s, texts[n][1]) for n, label, p, s in rows]
        return count, [own for own in found if self._wanted(key, own.text)][:most]

    def _wanted(self, phrase: str, other: str) -> bool:
        keep = self._options.substrings == "keep"
        return other != phrase and (keep or not subsumed(forms_of(phrase), forms_of(other)))

    def _scores(self, key: str, count: int, found: list[Candidate]) -> Floats:
        if found and self._options.ranking == "hybrid":
            return logistic(fitted("pivot"), ranking.features(self._encoder, key, count, found))
        return np.array([candidate.probability for candidate in found])

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(os.fspath(self._options.encoder))

    @cached_property
    def _language_model(self) -> LanguageModel | None:
        if self._options.lm == "none":
            return None
        return (
            Trigrams(self._store) if self._options.lm == "table" else Arpa(Path(self._options.lm))
        )


def _checked(top: int) -> int:
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    return top


def _short(score: float) -> float:
    return float(f"{score:.6g}")
