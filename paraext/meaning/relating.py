"""The relations of whole sentences, and of spans that someone else has chosen."""

from collections.abc import Sequence

import numpy as np

from paraext.base.arrays import Bools, Floats, Ints
from paraext.meaning import Questions
from paraext.meaning.chances import (
    Judges,
    chances_of,
    containment_of,
    load_class_weights,
    odds_of,
    relatedness_of,
    span_features,
    with_containment,
)
from paraext.meaning.rivals import rival_features
from paraext.model.sentences import WordSpan
from paraext.weights import Features, log_odds, sigmoid
from paraext.words.aligned import AlignedPairs

SHORT, LONG = 6, 16  # Tokens, between which a pair of phrases turns into one of sentences.


def span_chances(judges: Judges, pairs: AlignedPairs, links: Ints, spans: Ints) -> Floats:
    """Compute the chance of each class for pairs of spans: spans × CLASSES."""
    features = span_features(judges, pairs, links, spans)
    return chances_of(load_class_weights("spans", judges.name), features)


def span_rows(spans: Sequence[Sequence[tuple[WordSpan, WordSpan]]]) -> tuple[Ints, Ints]:
    """Flatten each pair's spans into the index of their pair, and their starts and ends (n × 4)."""
    links = np.repeat(np.arange(len(spans)), list(map(len, spans)))
    return links, np.array([two for of_pair in spans for two in of_pair], np.int64).reshape(-1, 4)


def sentence_chances(
    judges: Judges, pairs: AlignedPairs, negated_opposites: Bools, scores: Floats | None = None
) -> Floats:
    """Compute the chance of each class for each pair of whole sentences: pairs × CLASSES.

    `negated_opposites` is from the search for conflicts. Links have `scores`, which tell of the
    order of their documents and of their rivals.
    """
    features = sentence_features(judges, pairs, negated_opposites)
    chances = chances_of(load_class_weights("sentences", judges.name), features)
    if scores is None:
        return chances
    odds = odds_of(load_class_weights("links", judges.name), link_features(pairs, chances, scores))
    return with_containment(chances, sigmoid(odds[:, 0]))


def sentence_questions(pairs: AlignedPairs) -> Questions:
    """Make a question of the whole sentences of each pair."""
    return Questions(pairs.table, np.arange(len(pairs)), pairs.table.whole_spans)


def sentence_features(judges: Judges, pairs: AlignedPairs, negated_opposites: Bools) -> Features:
    """Compute the features of each pair's whole sentences."""
    questions = sentence_questions(pairs)
    features = span_features(judges, pairs, questions.links, questions.spans)
    features["negated opposite"] = negated_opposites.astype(np.float32)
    return with_shortness(features, pairs.table.lengths.max(1))


def with_shortness(features: Features, lengths: Ints) -> Features:
    """Add each feature again, weighted by how short the pair is: there, every word counts."""
    shortness = np.clip((LONG - lengths) / (LONG - SHORT), 0, 1)
    if_short = {f"if short: {name}": shortness * values for name, values in features.items()}
    return features | if_short | {"short": shortness}


def link_features(pairs: AlignedPairs, chances: Floats, scores: Floats) -> Features:
    """Compute each link's features from its sentences' chances, its score and the other links."""
    containment = containment_of(chances)
    odds = {
        "relatedness": log_odds(relatedness_of(chances)),
        "containment": log_odds(containment),
        "score": log_odds(scores),
        "documents alike": log_odds(_mean_of_the_others(pairs, containment, scores)),
    }
    return odds | rival_features(pairs, scores)


def _mean_of_the_others(pairs: AlignedPairs, values: Floats, scores: Floats) -> Floats:
    """Average the values of the other sure links between each link's two documents."""
    numbers: dict[tuple[str, str], int] = {}
    keys = [numbers.setdefault((a[0], b[0]), len(numbers)) for *_, (a, b) in pairs]
    weights = scores**4
    totals = np.bincount(keys, weights * values)[keys] - weights * values
    means: Floats = (totals + 0.5) / (np.bincount(keys, weights)[keys] - weights + 1)
    return means
