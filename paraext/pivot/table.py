"""Using a paraphrase table: looking phrases up, and rewriting them in sentences."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.model.documents import checked_text
from paraext.model.sentences import Sentence
from paraext.pivot.building.bitexts import Name
from paraext.pivot.lookup import hybrid_ranking as ranking
from paraext.pivot.lookup.candidates import Found, for_lookup
from paraext.pivot.lookup.entries import Candidate, Entries, is_wanted
from paraext.pivot.lookup.meaning_check import Checker
from paraext.pivot.options import QueryOptions
from paraext.pivot.records import Paraphrase, Rewrite, Rule, short
from paraext.pivot.rewrite import substitution as rewriting
from paraext.pivot.rewrite.rewriter import Rewriter
from paraext.pivot.store import Store
from paraext.text.tokens import forms_of, text_of

Text = TypeVar("Text", Candidate, Found)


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
                    yield Paraphrase(phrase, texts[number][0], names[label], short(probability))

    def rules(self) -> list[Rule]:
        """Those of a table that was built with slots, the best supported first."""
        return [Rule(*own) for own in self._store.rules()]

    def lookup(self, phrase: str, *, label: str | None = None, top: int = 10) -> list[Paraphrase]:
        """The best paraphrases, under one label or any; none for an unknown phrase."""
        key = text_of(forms_of(checked_text(phrase))).strip(' .,;:!?"()')
        if "." in key and self._store.entries(f"{key}.")[0] > self._store.entries(key)[0]:
            key += "."  # The last stop is an abbreviation's own.
        labels = None if label is None else [label.strip().strip("[]").replace("+", " ").upper()]
        _check_top(top)
        if self._options.ranking == "probability":
            most = top if self._options.substrings == "keep" else None
            found = self._wanted(key, Entries(self._store, key, labels).likeliest(most), top)
            return [
                Paraphrase(phrase, own.text, own.label, short(own.probability)) for own in found
            ]
        pool = self._wanted(key, for_lookup(self._store, key, labels), ranking.pool(top))
        return [
            Paraphrase(phrase, own.text, own.label, short(score), relation=relation)
            for own, score, relation, _ in ranking.ranked(self._check, key, pool)[:top]
        ]

    def rewrite(self, sentence: str, phrase: str | None = None, *, top: int = 10) -> list[Rewrite]:
        """The sentence with the best paraphrases in the place of the phrase's first occurrence.

        Without a phrase, varied rewrites of any of its words. The `phrase` of each then runs from
        the first word that it changes to the last.
        """
        whole = Sentence(checked_text(sentence))
        _check_top(top)
        rewriting.check_length(whole, whole=phrase is None)
        asked = None if phrase is None else rewriting.find(whole, forms_of(checked_text(phrase)))
        if not whole.words:
            return []
        if not (phrase and asked):
            return self._rewriter.of_sentence(whole, top)
        return self._rewriter.of_phrase(whole, phrase, asked, top)

    def _wanted(self, phrase: str, found: Iterable[Text], most: int) -> list[Text]:
        kept = (own for own in found if is_wanted(self._options.substrings, phrase, own.text))
        return list(islice(kept, most))

    @cached_property
    def _check(self) -> Checker:
        return Checker(encoder=self._options.encoder and os.fspath(self._options.encoder))

    @cached_property
    def _rewriter(self) -> Rewriter:
        return Rewriter(self._store, self._options, self._check)


def _check_top(top: int) -> None:
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
