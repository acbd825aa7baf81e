"""Fit the score of a lexicon's entries.

    python -m bench.fitting.fit_rewordings DATA [--write]
    python -m bench.fitting.fit_rewordings DATA --draw > sheet.txt

`--draw` makes labels/rewordings-fitted.csv anew, for `bench.quality.labelling enter` to fill. A
pronoun in the place of another word is wrong without a label. A rule finds those in English, and
in other languages the score must.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from sklearn.model_selection import KFold

from bench.data import print_table
from bench.fitting.common import feature_matrix, named_weights, regress, save_weights
from bench.linked import LABELS, read_rows, write_rows
from bench.rewording_data import examples_of, fitted_corpora, key_of, print_item, recurring
from paraext.rewordings import english, scoring
from paraext.weights import sigmoid

PATH = LABELS / "rewordings-fitted.csv"
DRAWN = {"testament": 800, "stories": 100}


def draw(corpora):
    rng = random.Random(0)
    rows = []
    for name, results in corpora.items():
        allowed = [(pair.a, pair.b) for pair in recurring(results) if not scoring.is_barred(pair)]
        drawn = rng.sample(allowed, min(DRAWN[name], len(allowed)))
        examples = examples_of(results, drawn)
        for phrases in drawn:
            print_item(len(rows), *phrases, examples[phrases])
            rows.append([name, key_of(*phrases), ""])
    write_rows(PATH, ["corpus", "pair", "label"], rows)


def labelled_pairs(corpora):
    """Return the counts of the pairs that have a label, and whether each is right."""
    labels = {(row["corpus"], row["pair"]): row["label"] == "right" for row in read_rows(PATH)}
    found = []
    for name, results in corpora.items():
        for index, pair in enumerate(recurring(results)):
            if english.has_lone_pronoun(pair.a.split(), pair.b.split()):
                found += [(pair, False)] * (index % 2)  # About the share that was drawn.
            elif (key := (name, key_of(pair.a, pair.b))) in labels:
                found.append((pair, labels[key]))
    return [pair for pair, _ in found], np.array([is_right for _, is_right in found])


def fit(pairs, labels):
    """Return the fitted weights, and each pair's cross-validated score."""
    described = list(map(scoring.features_of, pairs))
    features = {name: np.array([row[name] for row in described], float) for name in described[0]}
    inputs, scores = feature_matrix(features), np.empty(len(labels))
    for fitted, held_out in KFold(10, shuffle=True, random_state=0).split(inputs):
        weights = regress(inputs[fitted], labels[fitted], 1, ridge=0.5)
        scores[held_out] = sigmoid(inputs[held_out] @ weights)
    return named_weights(features, regress(inputs, labels, 1, ridge=0.5)), scores


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--draw", action="store_true")
    arguments = parser.parse_args()
    aligned = fitted_corpora(arguments.data)
    if arguments.draw:
        draw(aligned)
        raise SystemExit
    counts, are_right = labelled_pairs(aligned)
    fitted_weights, chances = fit(counts, are_right)
    table = (
        [least, (chances >= least).mean(), are_right[chances >= least].mean()]
        for least in (0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9)
    )
    print_table("Rewordings, cross-validated", ["lowest score", "kept", "right"], table)
    if arguments.write:
        save_weights({scoring.MODEL: fitted_weights})
