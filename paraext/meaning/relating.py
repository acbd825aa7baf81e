"""The relations of whole sentences, and of spans that someone else has chosen."""

from collections.abc import Sequence

import numpy as np

from paraext.base.arrays import Floats
from paraext.base.weights import Features, log_odds, sigmoid
from paraext.meaning.rivals import rival_features
from paraext.meaning.verdicts import (
    Panel,
    chances_of,
    containment_of,
    meaning_of,
    model,
    odds_of,
    relations_of,
    span_features,
)
from paraext.model.results import Relation
from paraext.model.sentences import WordSpan
from paraext.words.links import Worded

Verdicts = list[tuple[Relation, float]]


def of_spans(
    panel: Panel, pairs: Sequence[Worded], spans: Sequence[Sequence[tuple[WordSpan, WordSpan]]]
) -> Verdicts:
    """The relation and meaning of each pair's spans, end to end."""
    if not any(spans):
        return []
    rows = [np.array(own, np.int64).reshape(-1, 4) for own in spans]
    chances = chances_of(model("spans", panel.name), span_features(panel, pairs, rows))
    return list(zip(relations_of(chances), meaning_of(chances).tolist(), strict=True))


def of_sentences(panel: Panel, pairs: Sequence[Worded], scores: Floats | None = None) -> Verdicts:
    """Links have `scores`, which tell of the order of their documents and of their rivals."""
    if not pairs:
        return []
    chances = chances_of(model("sentences", panel.name), sentence_features(panel, pairs))
    meaning = meaning_of(chances)
    if scores is not None:
        meaning = sigmoid(
            odds_of(model("links", panel.name), link_features(pairs, chances, scores))[:, 0]
        )
    found = zip(relations_of(chances), meaning.tolist(), strict=True)
    return [(relation if own >= 0.5 else "other", own) for relation, own in found]


def sentence_features(panel: Panel, pairs: Sequence[Worded]) -> Features:
    whole = [np.array([[0, len(pair.a.words), 0, len(pair.b.words)]]) for pair in pairs]
    return span_features(panel, pairs, whole)


def link_features(pairs: Sequence[Worded], chances: Floats, scores: Floats) -> Features:
    own = {"meaning": meaning_of(chances), "containment": containment_of(chances), "score": scores}
    return {name: log_odds(values) for name, values in own.items()} | rival_features(pairs, scores)
