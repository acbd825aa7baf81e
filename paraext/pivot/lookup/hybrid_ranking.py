"""The hybrid ranking: the counts behind a paraphrase, joined with the meaning check."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats
from paraext.meaning.chances import relations_of
from paraext.model.results import Relation
from paraext.model.sentences import Sentence
from paraext.pivot.lookup.candidates import Candidate
from paraext.pivot.lookup.meaning_check import Judgements, MeaningCheck
from paraext.pivot.syntax.inflection import is_variant, repeats_content
from paraext.weights import Features, load_weights, log_odds, logistic

GOOD_SCORE = 0.6  # From this score on, a paraphrase goes before the phrase's other forms.
ROUTE_FEATURES = "indirect", "lemma", "word"


class ScoredCandidate(NamedTuple):
    """A candidate with its score, and what the judge says of it out of context."""

    candidate: Candidate
    score: float
    relation: Relation
    contradiction: float
    has_conflict: bool


def pool_size(top: int) -> int:
    """Say how many of the best supported candidates are ranked, to find the `top` ones."""
    return min(max(4 * top, 100), top + 1000)


def rank_candidates(
    check: MeaningCheck, phrase: str, candidates: Sequence[Candidate]
) -> list[ScoredCandidate]:
    """Score the phrase's candidates, and list the best first."""
    if not candidates:
        return []
    original = Sentence(phrase)
    judgements = check([(original, Sentence(candidate.text)) for candidate in candidates])
    features = text_features(judgements)
    text_scores = logistic(load_weights(f"pivot, by text, {judgements.source}"), features)
    scores = logistic(load_weights("pivot"), ranking_features(text_scores, candidates))
    # People rate a word's other forms highly, but nobody looks a word up to find them.
    variants = features["variant"] > 0
    repeats = np.array([repeats_content(a.forms, b.forms) for a, b in judgements.pairs])
    doubtful = np.array([candidate.doubtful for candidate in candidates])
    scores = _demote(scores, variants | repeats | doubtful | judgements.has_conflict)
    scores = _demote(scores, variants)
    relations = relations_of(judgements.probabilities)
    contradictions = judgements.evidence.get("contradiction", np.zeros(len(candidates)))
    columns = scores.tolist(), relations, contradictions.tolist(), judgements.has_conflict.tolist()
    ranking = map(ScoredCandidate, candidates, *columns)
    return sorted(ranking, key=lambda scored: -scored.score)


def _demote(scores: Floats, demoted: np.ndarray) -> Floats:
    """Lower the `demoted` scores below the best other one, and all others that reach GOOD_SCORE."""
    if demoted.all():
        return scores
    others = scores[~demoted]
    ceiling = others[others >= min(GOOD_SCORE, others.max())].min()
    return np.where(demoted, np.minimum(scores, ceiling * (0.99 + 0.009 * scores)), scores)


def text_features(judgements: Judgements) -> Features:
    """Describe each pair by its two texts alone."""
    pairs = judgements.pairs
    content_added = np.array([sum(b.content) - sum(a.content) for a, b in pairs])
    words_added = np.array([len(b.words) - len(a.words) for a, b in pairs])
    return {
        **judgements.evidence,
        "cosine": judgements.cosines,
        "variant": np.array([is_variant(a.forms, b.forms) for a, b in pairs], float),
        "content words added": np.clip(content_added, 0, 2),
        "content words lost": np.clip(-content_added, 0, 2),
        "stop words changed": np.minimum(np.abs(words_added - content_added), 2),
        "other length": (words_added != 0).astype(float),
        "conflict": judgements.has_conflict.astype(float),
    }


def ranking_features(text_scores: Floats, candidates: Sequence[Candidate]) -> Features:
    """Describe each candidate by the score of its text, its counts and its route."""
    return {
        "likeness": log_odds(text_scores),
        **count_features(candidates),
        **route_features(candidates, ROUTE_FEATURES),
    }


def count_features(candidates: Sequence[Candidate]) -> Features:
    """Describe each candidate by its support, and that as a share of each side's count."""
    support, forward, backward = np.array(
        [(candidate.support, candidate.forward, candidate.backward) for candidate in candidates]
    ).T
    return {
        "forward": np.log(forward + 1e-4),
        "backward": np.log(backward + 1e-4),
        "support": np.log(support + 0.1),
    }


def route_features(candidates: Sequence[Candidate], routes: Sequence[str]) -> Features:
    """Give a feature for each of the `routes`, which is 1 for the candidates that came by it."""
    return {
        route: np.array([candidate.route == route for candidate in candidates], float)
        for route in routes
    }
