"""The meaning check, on phrases alone or in their sentences, or on all of a table's entries."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from paraext.base.arrays import Bools, Floats
from paraext.conflicts.search import ConflictSearch
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.engine.word_steps import aligned_pairs
from paraext.meaning.chances import (
    chances_of,
    load_class_weights,
    relations_of,
    span_features,
    with_conflicts,
)
from paraext.model.batches import Batch
from paraext.model.sentences import Pair, Sentence, WordSpan
from paraext.pivot.records import Paraphrase
from paraext.weights import Features

BATCH_SIZE = 2000
T = TypeVar("T")


class Judgements(NamedTuple):
    """What the meaning check says of some pairs, which come with their word vectors.

    `cosines` has shape (pairs,), and `probabilities` (pairs, relations). Those are from the
    `evidence` of a `source`: the judge, or with another encoder word links alone. A pair that
    `has_conflict`, in its spans or its whole texts, is "other".
    """

    pairs: list[Pair]
    cosines: Floats
    probabilities: Floats
    evidence: Features
    source: str
    has_conflict: Bools


class MeaningCheck:
    """A function from pairs of texts to their judgements. The options are those of `relate`."""

    def __init__(self, **options: Any) -> None:
        self._plan = make_plan(Settings(**options), "relate")

    def __call__(
        self, pairs: Sequence[Pair], spans: Sequence[tuple[WordSpan, WordSpan]] | None = None
    ) -> Judgements:
        """Judge the `spans` of each pair, or else its whole texts."""
        plan = self._plan
        assert plan.words and plan.words.encoder and plan.meaning
        distinct = list(dict.fromkeys(sentence for pair in pairs for sentence in pair))
        sentences = plan.network.loaded.read(distinct) if plan.network else distinct
        encoded = plan.words.encoder.loaded.encode(Batch.of(sentences), words=True)
        with_vectors = dict(zip(distinct, encoded.attached(sentences), strict=True))
        vectors = dict(zip(distinct, encoded.sentences, strict=True))
        cosines = np.array([vectors[a] @ vectors[b] for a, b in pairs])
        pairs = [(with_vectors[a], with_vectors[b]) for a, b in pairs]
        judges = plan.meaning.loaded
        aligned = aligned_pairs(plan, pairs, [(("a", 0), ("b", 0))] * len(pairs))
        search, links, span_rows = (
            ConflictSearch(aligned),
            np.arange(len(pairs)),
            aligned.table.whole_spans,
        )
        doubts = search.in_sentences.chances
        if spans:
            span_rows = np.array(spans, np.int64).reshape(-1, 4)
            doubts = np.maximum(doubts, search.in_spans(links, span_rows).chances)
        features = span_features(judges, aligned, links, span_rows)
        probabilities = chances_of(load_class_weights("spans", judges.name), features)
        probabilities = with_conflicts(probabilities, doubts)
        return Judgements(pairs, cosines, probabilities, features, judges.name, doubts > 0.5)


def with_relations(entries: Iterable[Paraphrase]) -> Iterator[Paraphrase]:
    """Yield each entry with its relation, by the default judge."""
    check = MeaningCheck()
    entries = iter(entries)
    while batch := list(islice(entries, BATCH_SIZE)):
        sentence = cache(Sentence)  # A phrase is encoded once for all its paraphrases.
        judgements = check(
            [(sentence(entry.phrase), sentence(entry.paraphrase)) for entry in batch]
        )
        for entry, relation in zip(batch, relations_of(judgements.probabilities), strict=True):
            yield replace(entry, relation=relation)


def without_conflicts(items: Iterable[T], texts_of: Callable[[T], tuple[str, str]]) -> Iterator[T]:
    """Yield the items whose two texts have no conflict."""
    check = MeaningCheck()
    items = iter(items)
    while batch := list(islice(items, BATCH_SIZE)):
        pairs = [(Sentence(a), Sentence(b)) for a, b in map(texts_of, batch)]
        yield from compress(batch, ~check(pairs).has_conflict)
