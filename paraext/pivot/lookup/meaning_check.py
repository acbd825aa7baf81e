"""The meaning check, on phrases alone or in their sentences."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from paraext.base.arrays import Floats
from paraext.engine.analysis import worded
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.meaning.chances import chances_of, model, span_features
from paraext.model.batches import Batch
from paraext.model.sentences import Pair, Sentence, WordSpan
from paraext.weights import Features


class Checked(NamedTuple):
    """The pairs with their word vectors, their cosines, and the chances of their relations.

    Those are from the `evidence` of a `source`: the head, or with another encoder word links alone.
    """

    pairs: list[Pair]
    cosines: Floats
    chances: Floats
    evidence: Features
    source: str


class Checker:
    def __init__(self, **options: Any) -> None:
        self._plan = make_plan(Settings(**options), "relate")

    def __call__(
        self, pairs: Sequence[Pair], spans: Sequence[tuple[WordSpan, WordSpan]] | None = None
    ) -> Checked:
        """The chances are those of the `spans`, or else of the whole."""
        plan = self._plan
        assert plan.words and plan.words.encoder and plan.judging
        bare = list(dict.fromkeys(own for pair in pairs for own in pair))
        sentences = plan.network.loaded.read(bare) if plan.network else bare
        encoded = plan.words.encoder.loaded.encode(Batch.of(sentences), words=True)
        read = dict(zip(bare, encoded.attached(sentences), strict=True))
        vectors = dict(zip(bare, encoded.sentences, strict=True))
        cosines = np.array([vectors[a] @ vectors[b] for a, b in pairs])
        pairs = [(read[a], read[b]) for a, b in pairs]
        rows = np.array(spans or [(_all(a), _all(b)) for a, b in pairs], np.int64).reshape(-1, 4)
        judges, found = (
            plan.judging.loaded,
            worded(plan, pairs, [(("a", 0), ("b", 0))] * len(pairs)),
        )
        features = span_features(judges, found, np.arange(len(pairs)), rows)
        chances = chances_of(model("spans", judges.name), features)
        return Checked(pairs, cosines, chances, features, judges.name)


def _all(sentence: Sentence) -> WordSpan:
    return 0, len(sentence.words)
