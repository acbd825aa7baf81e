"""Fit the hybrid ranking of a paraphrase table on human ratings.

    python -m bench.fit_pivot DATA [--write]

The ratings are those of ratings-ppdb, less the phrases that ratings-wiki has too.
"""

import argparse
from pathlib import Path

import numpy as np

from bench import pivot_tables
from bench.data import records
from bench.fitting import joined, matrix, named, regress, save
from paraext.encoders.choosing import load_encoder
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.pivot import ranking
from paraext.pivot.candidates import Entries, is_new
from paraext.pivot.store import Store


def fit(data):
    held_out = {record["phrase"] for record in records(data / "pivot/ratings-wiki.jsonl")}
    rated = {}
    for record in records(data / "pivot/ratings-ppdb.jsonl"):
        if record["phrase"] not in held_out:
            rated.setdefault(record["phrase"], {})[record["paraphrase"]] = record["score"]
    store, features, worth = Store(pivot_tables.table(data, "complex")), [], []
    encoder = load_encoder(DEFAULT_ENCODER)
    for phrase, ratings in rated.items():
        entries = Entries(store, phrase)
        rated_ones = (own for own in entries.widened() if own.text in ratings)
        if found := [own for own in rated_ones if is_new(phrase, own.text)]:
            features.append(ranking.features(encoder, phrase, entries.count, found))
            worth += [(ratings[own.text] - 1) / 4 for own in found]
    print(f"{len(worth)} rated pairs")
    features = joined(features)
    return named(features, regress(matrix(features), np.array(worth), np.ones(len(worth)), 0.3))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    print(weights := fit(arguments.data))
    if arguments.write:
        save({"pivot": weights})
