"""Using a paraphrase table: looking phrases up, and rewriting them in sentences."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.model.documents import check_text
from paraext.model.sentences import Sentence
from paraext.pivot.lookup.candidates import Candidate, find_candidates
from paraext.pivot.lookup.entries import Entries, Entry, passes_substring_filter
from paraext.pivot.lookup.hybrid_ranking import pool_size, rank_candidates
from paraext.pivot.lookup.meaning_check import MeaningCheck
from paraext.pivot.options import PathName, QueryOptions
from paraext.pivot.records import Paraphrase, Rewrite, Rule, round_score
from paraext.pivot.rewrite.rewriter import Rewriter
from paraext.pivot.rewrite.substitution import find_phrase
from paraext.pivot.store import Store
from paraext.text.tokens import forms_of, text_of
from paraext.words.training import LONGEST

T = TypeVar("T", Entry, Candidate)


class Table:
    """A table from `build`. The options are those of `pivot lookup` and `pivot rewrite`.

    Models load when they are first needed. Threads may share a table.
    """

    def __init__(self, path: PathName, **options: Any) -> None:
        self._options = QueryOptions(**options)
        self._store = Store(Path(path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the table's file."""
        self._store.close()

    @property
    def about(self) -> Record:
        """The settings, corpora and counts of the build."""
        return self._store.about

    def __iter__(self) -> Iterator[Paraphrase]:
        """Yield every entry, once for each of its labels, with its plain probability."""
        for phrase, entries in self._store.all_entries():
            texts = self._store.phrases(entries["paraphrase"].tolist())
            names = self._store.label_names(entries["label"].tolist())
            for phrase_id, label_id, probability, _support in entries.tolist():
                paraphrase = texts[phrase_id][0]
                if paraphrase != phrase:
                    yield Paraphrase(phrase, paraphrase, names[label_id], round_score(probability))

    def rules(self) -> list[Rule]:
        """List the rules of a table that was built with slots, the best supported first."""
        return [Rule(*row) for row in self._store.rules()]

    def lookup(self, phrase: str, *, label: str | None = None, top: int = 10) -> list[Paraphrase]:
        """List the best paraphrases, under one label or any. An unknown phrase has none."""
        key = text_of(forms_of(check_text(phrase))).strip(' .,;:!?"()')
        if "." in key and self._store.entries(f"{key}.")[0] > self._store.entries(key)[0]:
            key += "."  # The last stop is an abbreviation's own.
        labels = None if label is None else [label.strip().strip("[]").replace("+", " ").upper()]
        _check_top(top)
        if self._options.ranking == "probability":
            limit = top if self._options.substrings == "keep" else None
            entries = Entries(self._store, key, labels).likeliest(limit)
            return [
                Paraphrase(phrase, entry.text, entry.label, round_score(entry.probability))
                for entry in self._wanted(key, entries, top)
            ]
        candidates = self._wanted(key, find_candidates(self._store, key, labels), pool_size(top))
        return [
            Paraphrase(
                phrase,
                scored.candidate.text,
                scored.candidate.label,
                round_score(scored.score),
                relation=scored.relation,
            )
            for scored in rank_candidates(self._check, key, candidates)[:top]
        ]

    def rewrite(self, sentence: str, phrase: str | None = None, *, top: int = 10) -> list[Rewrite]:
        """Put the best paraphrases in the place of the phrase's first occurrence in the sentence.

        Without a phrase, give varied rewrites of any of its words. The `phrase` of each then runs
        from the first word that it changes to the last.
        """
        original = Sentence(check_text(sentence))
        _check_top(top)
        max_words = LONGEST if phrase is None else 5 * LONGEST
        if len(original.words) > max_words:
            raise InputError(f"the sentence has more than {max_words} words")
        span = None if phrase is None else find_phrase(original, forms_of(check_text(phrase)))
        if not original.words:
            return []
        if not (phrase and span):
            return self._rewriter.rewrite_sentence(original, top)
        return self._rewriter.rewrite_phrase(original, phrase, span, top)

    def _wanted(self, phrase: str, paraphrases: Iterable[T], limit: int) -> list[T]:
        substrings = self._options.substrings
        wanted = (
            other
            for other in paraphrases
            if passes_substring_filter(substrings, phrase, other.text)
        )
        return list(islice(wanted, limit))

    @cached_property
    def _check(self) -> MeaningCheck:
        return MeaningCheck(encoder=self._options.encoder and os.fspath(self._options.encoder))

    @cached_property
    def _rewriter(self) -> Rewriter:
        return Rewriter(self._store, self._options, self._check)


def _check_top(top: int) -> None:
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
