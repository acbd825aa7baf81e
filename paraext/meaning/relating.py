"""The relations of whole sentences, and of spans that someone else has chosen."""

from collections.abc import Sequence

import numpy as np

from paraext.base.arrays import Floats
from paraext.base.weights import Features, log_odds, sigmoid
from paraext.meaning import Question
from paraext.meaning.details import agreement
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

SHORT = 10  # Tokens, up to which a word more or less counts as it does in a phrase.
PARALLEL = 0.75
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
    features = sentence_features(panel, pairs)
    chances = chances_of(model("sentences", panel.name), features)
    short = np.array([max(len(own.a.words), len(own.b.words)) <= SHORT for own in pairs])
    short &= bool(panel.judges)
    by_size = np.where(short[:, None], chances_of(model("spans", panel.name), features), chances)
    relations, agreed = relations_of(by_size), np.ones(len(pairs))
    same = [k for k, own in enumerate(relations) if own == "equivalent"]
    agreed[same] = agreement(panel.judges[-1:], [whole(pairs[k]) for k in same])
    if scores is None:
        meaning = np.minimum(meaning_of(by_size), agreed)
    else:
        odds = odds_of(model("links", panel.name), link_features(pairs, chances, scores))
        # Where nearly all words link, a link is sure whatever its sentences say.
        most = np.where(features["parallel"] > PARALLEL, meaning_of(chances), 1)
        meaning = np.minimum(sigmoid(odds[:, 0]), most)
    found = zip(relations, meaning.tolist(), np.minimum(meaning, agreed) >= 0.5, strict=True)
    return [(relation if holds else "other", own) for relation, own, holds in found]


def whole(pair: Worded) -> Question:
    return Question(pair.a, (0, len(pair.a.words)), pair.b, (0, len(pair.b.words)))


def sentence_features(panel: Panel, pairs: Sequence[Worded]) -> Features:
    spans = [np.array([[0, len(pair.a.words), 0, len(pair.b.words)]]) for pair in pairs]
    return span_features(panel, pairs, spans)


def link_features(pairs: Sequence[Worded], chances: Floats, scores: Floats) -> Features:
    own = {"meaning": meaning_of(chances), "containment": containment_of(chances), "score": scores}
    return {name: log_odds(values) for name, values in own.items()} | rival_features(pairs, scores)
