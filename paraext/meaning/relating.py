"""The relations of whole sentences, and of spans that someone else has chosen."""

from collections.abc import Sequence

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.meaning import Questions
from paraext.meaning.chances import (
    Judges,
    chances_of,
    containment_of,
    load_class_weights,
    meaning_of,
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
PARALLEL = 0.75  # The feature "parallel", above which nearly all words link.
Judgements = list[tuple[Relation, float]]


def relate_spans(
    judges: Judges, pairs: AlignedPairs, spans: Sequence[Sequence[tuple[WordSpan, WordSpan]]]
) -> Judgements:
    """Judge each pair's spans: their relations and chances of shared meaning, in one flat list."""
    if not any(spans):
        return []
    features = span_features(judges, pairs, *span_rows(spans))
    chances = chances_of(load_class_weights("spans", judges.name), features)
    return list(zip(relations_of(chances), meaning_of(chances).tolist(), strict=True))


def span_rows(spans: Sequence[Sequence[tuple[WordSpan, WordSpan]]]) -> tuple[Ints, Ints]:
    """Flatten each pair's spans into the index of their pair, and their starts and ends (n × 4)."""
    links = np.repeat(np.arange(len(spans)), list(map(len, spans)))
    return links, np.array([two for of_pair in spans for two in of_pair], np.int64).reshape(-1, 4)


def relate_sentences(
    judges: Judges, pairs: AlignedPairs, scores: Floats | None = None
) -> Judgements:
    """Judge each pair of whole sentences: its relation, and its chance of shared meaning.

    Links have `scores`, which tell of the order of their documents and of their rivals.
    """
    if not pairs:
        return []
    features = sentence_features(judges, pairs)
    chances = chances_of(load_class_weights("sentences", judges.name), features)
    chances_by_size = chances
    if judges.cascade:
        span_chances = chances_of(load_class_weights("spans", judges.name), features)
        is_short = pairs.table.lengths.max(1) <= SHORT
        chances_by_size = np.where(is_short[:, None], span_chances, chances)
    relations = relations_of(chances_by_size)

    equivalent = np.flatnonzero([relation == "equivalent" for relation in relations])
    details_agree = np.ones(len(pairs))
    details_agree[equivalent] = agreement(
        judges.cascade[-1:], sentence_questions(pairs).only(equivalent)
    )

    if scores is None:
        meaning = np.minimum(meaning_of(chances_by_size), details_agree)
    else:
        odds = odds_of(
            load_class_weights("links", judges.name), link_features(pairs, chances, scores)
        )
        # Where nearly all words link, a link is sure whatever its sentences say.
        ceiling = np.where(features["parallel"] > PARALLEL, meaning_of(chances), 1)
        meaning = np.minimum(sigmoid(odds[:, 0]), ceiling)
    is_related = np.minimum(meaning, details_agree) >= 0.5
    return [
        (relation if related else "other", chance)
        for relation, chance, related in zip(relations, meaning.tolist(), is_related, strict=True)
    ]


def sentence_questions(pairs: AlignedPairs) -> Questions:
    """Make a question of the whole sentences of each pair."""
    spans = np.zeros((len(pairs), 4), np.int64)
    spans[:, 1::2] = pairs.table.lengths
    return Questions(pairs.table, np.arange(len(pairs)), spans)


def sentence_features(judges: Judges, pairs: AlignedPairs) -> Features:
    """Compute the features of each pair's whole sentences."""
    questions = sentence_questions(pairs)
    return span_features(judges, pairs, questions.links, questions.spans)


def link_features(pairs: AlignedPairs, chances: Floats, scores: Floats) -> Features:
    """Compute each link's features from its sentences' chances, its score and its rivals."""
    odds = {
        "meaning": log_odds(meaning_of(chances)),
        "containment": log_odds(containment_of(chances)),
        "score": log_odds(scores),
    }
    return odds | rival_features(pairs, scores)
