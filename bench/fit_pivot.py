"""Fit the hybrid ranking of a paraphrase table on human ratings.

    python -m bench.fit_pivot DATA [--write]

The ratings are those of ratings-ppdb, less the phrases that ratings-wiki has too. What two texts
show is fitted on all of them, and what the counts add on those that the table proposes.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from bench import pivot_tables
from bench.data import records
from bench.fitting import joined, matrix, named, regress, save
from paraext.model.sentences import Sentence
from paraext.pivot.lookup import hybrid_ranking as ranking
from paraext.pivot.lookup.candidates import for_lookup
from paraext.pivot.lookup.entries import is_wanted
from paraext.pivot.lookup.meaning_check import Checker
from paraext.pivot.store import Store
from paraext.weights import logistic


def rated(data):
    held_out = {record["phrase"] for record in records(data / "pivot/ratings-wiki.jsonl")}
    found = {}
    for record in records(data / "pivot/ratings-ppdb.jsonl"):
        phrase, paraphrase = record["phrase"], record["paraphrase"]
        if phrase not in held_out and is_wanted("drop", phrase, paraphrase):
            found[phrase, paraphrase] = (record["score"] - 1) / 4
    return found


def fitted(name, features, worth):
    weights = named(features, regress(matrix(features), worth, np.ones(len(worth)), 0.3))
    scores = logistic(weights, features)
    print(f"{name}: Spearman {spearmanr(scores, worth).statistic:.3f} on {len(worth)} rated pairs")
    return weights, scores


def by_text(ratings, **options):
    check, pairs = Checker(**options), [tuple(map(Sentence, own)) for own in ratings]
    parts = [check(pairs[k : k + 500]) for k in range(0, len(pairs), 500)]
    name, features = (
        f"pivot, by text, {parts[0].source}",
        joined([*map(ranking.text_features, parts)]),
    )
    weights, scores = fitted(name, features, np.array([*ratings.values()]))
    return {name: weights}, scores


def fit(data):
    ratings, store = rated(data), Store(pivot_tables.table(data, "complex"))
    by_links, _ = by_text(ratings, aligner="vec", judge="links")  # For another encoder.
    by_minilm, _ = by_text(ratings, aligner="vec")
    by_head, likeness = by_text(ratings)
    worth = np.array([*ratings.values()])
    places = {pair: k for k, pair in enumerate(ratings)}
    proposed = {
        places[phrase, own.text]: own
        for phrase in dict.fromkeys(phrase for phrase, _ in ratings)
        for own in for_lookup(store, phrase, None)
        if (phrase, own.text) in places
    }
    features = ranking.features(likeness[list(proposed)], list(proposed.values()))
    with_counts, _ = fitted("with counts", features, worth[list(proposed)])
    return by_links | by_minilm | by_head | {"pivot": with_counts}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    print(weights := fit(arguments.data))
    if arguments.write:
        save(weights)
