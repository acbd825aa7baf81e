"""The meaning check, on phrases alone or in their sentences, or on all of a table's entries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from paraext.base.arrays import Floats
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.engine.word_steps import aligned_pairs
from paraext.meaning.chances import chances_of, load_class_weights, relations_of, span_features
from paraext.model.batches import Batch
from paraext.model.sentences import Pair, Sentence, WordSpan
from paraext.pivot.records import Paraphrase
from paraext.weights import Features

BATCH_SIZE = 2000


class Judgements(NamedTuple):
    """What the meaning check says of some pairs, which come with their word vectors.

    `cosines` has shape (pairs,), and `probabilities` (pairs, relations). Those are from the
    `evidence` of a `source`: the judge, or with another encoder word links alone.
    """

    pairs: list[Pair]
    cosines: Floats
    probabilities: Floats
    evidence: Features
    source: str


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
        spans = spans or [((0, len(a.words)), (0, len(b.words))) for a, b in pairs]
        span_rows = np.array(spans, np.int64).reshape(-1, 4)
        judges = plan.meaning.loaded
        aligned = aligned_pairs(plan, pairs, [(("a", 0), ("b", 0))] * len(pairs))
        features = span_features(judges, aligned, np.arange(len(pairs)), span_rows)
        probabilities = chances_of(load_class_weights("spans", judges.name), features)
        return Judgements(pairs, cosines, probabilities, features, judges.name)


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
