"""The relations of whole sentences, and of spans that someone else has chosen."""

from collections.abc import Sequence

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.meaning import Questions
from paraext.meaning.chances import (
    Judges,
    chances_of,
    containment_of,
    meaning_of,
    model,
    odds_of,
    relations_of,
    span_features,
)
from paraext.meaning.details import agreement
from paraext.meaning.rivals import rival_features
from paraext.model.results import Relation
from paraext.model.sentences import WordSpan
from paraext.weights import Features, log_odds, sigmoid
from paraext.words.aligned import AlignedPairs

SHORT = 10  # Tokens, up to which a word more or less counts as it does in a phrase.
PARALLEL = 0.75
Verdicts = list[tuple[Relation, float]]


def of_spans(
    judges: Judges, pairs: AlignedPairs, spans: Sequence[Sequence[tuple[WordSpan, WordSpan]]]
) -> Verdicts:
    """The relation and meaning of each pair's spans, end to end."""
    if not any(spans):
        return []
    features = span_features(judges, pairs, *span_rows(spans))
    chances = chances_of(model("spans", judges.name), features)
    return list(zip(relations_of(chances), meaning_of(chances).tolist(), strict=True))


def span_rows(spans: Sequence[Sequence[tuple[WordSpan, WordSpan]]]) -> tuple[Ints, Ints]:
    """Lay each pair's spans end to end: the index of the pair, and two spans' starts and ends."""
    links = np.repeat(np.arange(len(spans)), list(map(len, spans)))
    return links, np.array([two for of_pair in spans for two in of_pair], np.int64).reshape(-1, 4)


def of_sentences(judges: Judges, pairs: AlignedPairs, scores: Floats | None = None) -> Verdicts:
    """Links have `scores`, which tell of the order of their documents and of their rivals."""
    if not pairs:
        return []
    features = sentence_features(judges, pairs)
    chances = chances_of(model("sentences", judges.name), features)
    short = (pairs.table.lengths.max(1) <= SHORT) & bool(judges.judges)
    by_size = np.where(short[:, None], chances_of(model("spans", judges.name), features), chances)
    relations, agreed = relations_of(by_size), np.ones(len(pairs))
    same = np.flatnonzero([relation == "equivalent" for relation in relations])
    agreed[same] = agreement(judges.judges[-1:], whole(pairs).only(same))
    if scores is None:
        meaning = np.minimum(meaning_of(by_size), agreed)
    else:
        odds = odds_of(model("links", judges.name), link_features(pairs, chances, scores))
        # Where nearly all words link, a link is sure whatever its sentences say.
        most = np.where(features["parallel"] > PARALLEL, meaning_of(chances), 1)
        meaning = np.minimum(sigmoid(odds[:, 0]), most)
    found = zip(relations, meaning.tolist(), np.minimum(meaning, agreed) >= 0.5, strict=True)
    return [(relation if holds else "other", chance) for relation, chance, holds in found]


def whole(pairs: AlignedPairs) -> Questions:
    """Ask about the whole sentences of each pair."""
    spans = np.zeros((len(pairs), 4), np.int64)
    spans[:, 1::2] = pairs.table.lengths
    return Questions(pairs.table, np.arange(len(pairs)), spans)


def sentence_features(judges: Judges, pairs: AlignedPairs) -> Features:
    _, links, spans = whole(pairs)
    return span_features(judges, pairs, links, spans)


def link_features(pairs: AlignedPairs, chances: Floats, scores: Floats) -> Features:
    shares = {"meaning": meaning_of(chances), "containment": containment_of(chances)}
    odds = {name: log_odds(values) for name, values in (shares | {"score": scores}).items()}
    return odds | rival_features(pairs, scores)
