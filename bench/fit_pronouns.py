"""Fit the weights of the pronoun rules, on every second document of the training sets.

    python -m bench.fit_pronouns DATA [--write]

A pronoun's options depend on what earlier pronouns were taken for, so resolving and fitting take
turns, from weights of zero. The fit maximises the probability of the options that are right;
where none is, of those that would leave the pronoun alone.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from bench.fitting import save
from bench.quality_words import coreference, pronouns
from paraext.coref.rules import resolve
from paraext.coref.salience import likeliest

ROUNDS, RIDGE = 7, 1.0


def observe(documents, weights):
    """For each option of each pronoun: the pronoun's number, its prior, cues and being right."""
    found = []

    def choose(document, pronoun, options):
        options, place, number = list(options), (pronoun.sentence, pronoun.word), len(found)
        if place in document.gold:
            labels = [option.entity.label for option in options]
            right = [bool(label) and document.is_right(place, label) for label in labels]
            wanted = right if any(right) else [not label for label in labels]
            found.extend((number, *own[1:], hit) for own, hit in zip(options, wanted, strict=True))
        return likeliest(options, weights)

    for document in documents:
        resolve(document.sentences, partial(choose, document))
    return found


def fit(observed):
    owners, priors, cues, wanted = zip(*observed, strict=True)
    vectorizer, owners = DictVectorizer(), np.unique(owners, return_inverse=True)[1]
    inputs = vectorizer.fit_transform(cues)

    def loss(weights):
        odds = np.array(priors) * np.exp(inputs @ weights)
        good, every = np.bincount(owners, odds * wanted), np.bincount(owners, odds)
        slope = inputs.T @ (odds / every[owners] - odds * wanted / good[owners])
        return np.log(every / good).sum() + RIDGE * weights @ weights / 2, slope + RIDGE * weights

    best = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(vectorizer.feature_names_, best.round(3).tolist(), strict=True))


def report(data):
    documents = [own for n in ("litbank", "gum") for own in coreference(data, n, slice(0, None, 2))]
    weights = {}
    for _ in range(ROUNDS):
        weights = fit(observe(documents, defaultdict(float, weights)))
    pronouns(data, partial(resolve, choose=lambda _, options: likeliest(options, weights)))
    return {"pronouns": weights}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    fitted = report(arguments.data)
    if arguments.write:
        save(fitted)
