"""Fit the hybrid ranking of a paraphrase table on human ratings.

    python -m bench.fitting.fit_pivot DATA [--write]

The ratings are those of ratings-ppdb, less the phrases that ratings-wiki has too. What two texts
show is fitted on all of them, and what the counts add on those that the table proposes.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from bench import pivot_tables
from bench.data import read_records
from bench.fitting.common import concatenated, feature_matrix, named_weights, regress, save_weights
from paraext.model.sentences import Sentence
from paraext.pivot.lookup.candidates import find_candidates
from paraext.pivot.lookup.entries import passes_substring_filter
from paraext.pivot.lookup.hybrid_ranking import ranking_features, text_features
from paraext.pivot.lookup.meaning_check import MeaningCheck
from paraext.pivot.store import Store
from paraext.weights import logistic


def training_ratings(data):
    """Map each phrase and paraphrase to its rating, scaled to between 0 and 1."""
    held_out = {record["phrase"] for record in read_records(data / "pivot/ratings-wiki.jsonl")}
    ratings = {}
    for record in read_records(data / "pivot/ratings-ppdb.jsonl"):
        phrase, paraphrase = record["phrase"], record["paraphrase"]
        if phrase not in held_out and passes_substring_filter("drop", phrase, paraphrase):
            ratings[phrase, paraphrase] = (record["score"] - 1) / 4
    return ratings


def fit_ratings(name, features, targets):
    """Fit one weight set, print how well it ranks, and return it with its scores."""
    weights = named_weights(
        features, regress(feature_matrix(features), targets, np.ones(len(targets)), 0.3)
    )
    scores = logistic(weights, features)
    correlation = spearmanr(scores, targets).statistic
    print(f"{name}: Spearman {correlation:.3f} on {len(targets)} rated pairs")
    return weights, scores


def fit_by_text(ratings, **options):
    """Fit the weights of the two texts' features, for the meaning check with these options."""
    check = MeaningCheck(**options)
    pairs = [(Sentence(phrase), Sentence(paraphrase)) for phrase, paraphrase in ratings]
    batches = [check(pairs[k : k + 500]) for k in range(0, len(pairs), 500)]
    name = f"pivot, by text, {batches[0].source}"
    features = concatenated([text_features(judgements) for judgements in batches])
    weights, scores = fit_ratings(name, features, np.array([*ratings.values()]))
    return {name: weights}, scores


def fit(data):
    """Fit every weight set of the ranking."""
    ratings = training_ratings(data)
    store = Store(pivot_tables.table(data, "complex"))
    by_links, _ = fit_by_text(ratings, aligner="vec", judge="links")  # For another encoder.
    by_minilm, _ = fit_by_text(ratings, aligner="vec")
    by_default_judge, text_scores = fit_by_text(ratings)
    targets = np.array([*ratings.values()])
    row_of = {pair: k for k, pair in enumerate(ratings)}
    proposed = {
        row_of[phrase, candidate.text]: candidate
        for phrase in dict.fromkeys(phrase for phrase, _ in ratings)
        for candidate in find_candidates(store, phrase, None)
        if (phrase, candidate.text) in row_of
    }
    rows = list(proposed)
    features = ranking_features(text_scores[rows], list(proposed.values()))
    with_counts, _ = fit_ratings("with counts", features, targets[rows])
    return by_links | by_minilm | by_default_judge | {"pivot": with_counts}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    weights = fit(arguments.data)
    print(weights)
    if arguments.write:
        save_weights(weights)
