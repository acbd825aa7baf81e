"""Using a paraphrase table: looking phrases up, and rewriting them in sentences."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np

from paraext.base.arrays import Floats
from paraext.base.devices import CPU
from paraext.base.errors import InputError
from paraext.base.weights import fitted, logistic
from paraext.encoders import Encoder
from paraext.engine.planning import encoder_from
from paraext.files.reading import Record
from paraext.model.documents import checked_text
from paraext.model.sentences import Sentence
from paraext.pivot import ranking, rewriting
from paraext.pivot.bitexts import Name
from paraext.pivot.candidates import Candidate, Entries, is_new
from paraext.pivot.constituency import Node
from paraext.pivot.labels import labels_of
from paraext.pivot.language import Arpa, LanguageModel, Trigrams
from paraext.pivot.options import QueryOptions
from paraext.pivot.parsers import TreeParser, tree_parser
from paraext.pivot.store import Store
from paraext.text.tokens import forms_of, text_of


@dataclass(frozen=True, slots=True)
class Paraphrase:
    """`phrase` is as it was asked for, and `label` the one that speaks most for the pair."""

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
        self.close()

    def close(self) -> None:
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
                if phrase != texts[number][0]:
                    yield Paraphrase(phrase, texts[number][0], names[label], _short(probability))

    def lookup(self, phrase: str, *, label: str | None = None, top: int = 10) -> list[Paraphrase]:
        """The best paraphrases, under one label or any; none for an unknown phrase."""
        key = text_of(forms_of(checked_text(phrase))).strip(' .,;:!?"()')
        labels = None if label is None else [label.strip().strip("[]").replace("+", " ").upper()]
        entries, most = Entries(self._store, key, labels), self._enough(_checked(top))
        hybrid = self._options.ranking == "hybrid"
        found = entries.widened() if hybrid else entries.likeliest(most)
        wanted = (own for own in found if self._wanted(key, own.text))
        found = list(islice(wanted, ranking.pool(top) if hybrid else top))
        scores = self._scores(key, entries.count, found)
        return [
            Paraphrase(phrase, found[k].text, found[k].label, _short(scores[k]))
            for k in np.argsort(-scores, kind="stable")[:top].tolist()
        ]

    def rewrite(self, sentence: str, phrase: str, *, top: int = 10) -> list[Rewrite]:
        """The sentence with the best paraphrases in the place of the phrase's first occurrence."""
        whole, options = Sentence(checked_text(sentence)), self._options
        span = start, end = rewriting.find(whole, forms_of(checked_text(phrase)))
        key, hybrid = text_of(whole.forms[start:end]), options.ranking == "hybrid"
        free = self.about["settings"]["labels"] == "none" or options.constraint == "extraction"
        tree = None if free else self._parser([whole])[0]
        entries = Entries(self._store, key, self._labels(tree, *span) if tree else None)
        if options.constraint == "average" or not hybrid:
            found = entries.likeliest(None, mean=options.constraint == "average")
        else:
            found = entries.best_supported(None)
        wanted = (own for own in found if self._wanted(key, own.text))
        if hybrid:
            wanted = (c for c in wanted if rewriting.rewords(forms_of(key), forms_of(c.text)))
        if not (found := list(islice(wanted, max(_checked(top), rewriting.POOL)))):
            return []
        spellings = self._store.spellings(forms_of(" ".join(own.text for own in found)))
        texts = [rewriting.substituted(whole, *span, own.text, spellings) for own in found]
        scores, gains = self._scores(key, entries.count, found), np.zeros(len(found))
        if model := self._language_model:
            gains += np.array([model(forms_of(text)) for text in texts]) - model(whole.forms)
        if hybrid:
            scores = rewriting.in_context(self._encoder, whole, end - start, texts, scores, gains)
        else:
            scores = scores * np.exp(gains - gains.max())
        lowest = rewriting.THRESHOLD * hybrid if options.min_score is None else options.min_score
        best = [k for k in np.argsort(-scores, kind="stable").tolist() if scores[k] >= lowest]
        if hybrid and tree:
            trees = zip(best, self._parser([Sentence(texts[k]) for k in best]), strict=True)
            best = [k for k, new in trees if rewriting.agrees(tree, new, *span)]
        return [
            Rewrite(phrase, found[k].text, found[k].label, _short(scores[k]), texts[k])
            for k in best[:top]
        ]

    def _labels(self, tree: Node, start: int, end: int) -> list[str]:
        labels = labels_of(
            tree, start, end, complex_too=self.about["settings"]["labels"] == "complex"
        )
        if labels and any("run" in corpus for corpus in self.about["corpora"]):
            # A fragment may leave out the end of its phrase, or a determiner.
            labels.append(labels[0].replace("\\", "/").partition("/")[0])
        return list(dict.fromkeys(labels))

    @property
    def _parser(self) -> TreeParser:
        kind = "stanza" if self.about["settings"]["parser"] == "stanza" else "spacy"
        return tree_parser(kind, self._options.stanza_models)

    def _enough(self, wanted: int) -> int | None:
        """How many candidates to take, given that some may be dropped."""
        return wanted if self._options.substrings == "keep" else None

    def _wanted(self, phrase: str, other: str) -> bool:
        return other != phrase if self._options.substrings == "keep" else is_new(phrase, other)

    def _scores(self, key: str, count: int, found: list[Candidate]) -> Floats:
        if found and self._options.ranking == "hybrid":
            return logistic(fitted("pivot"), ranking.features(self._encoder, key, count, found))
        return np.array([candidate.probability for candidate in found])

    @cached_property
    def _encoder(self) -> Encoder:
        return encoder_from(os.fspath(self._options.encoder), CPU).loaded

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
