"""Fit the weights of the pronoun rules, on every second document of the training sets.

    python -m bench.fit_pronouns DATA [--write]

A pronoun's options depend on what earlier pronouns were taken for, so resolving and fitting take
turns, from weights of zero. The fit maximises the probability of the options that are right;
where none is, of those that would leave the pronoun alone.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from bench.fitting import save
from bench.quality_words import coreference, pronouns
from paraext.coref.rules import resolve
from paraext.coref.salience import likeliest

ROUNDS, RIDGE = 7, 1.0
MOST_CUES = 64


class Cues(dict):
    """A unit vector for each cue, numbered as they are first asked for."""

    def __missing__(self, name):
        vector = self[name] = np.eye(MOST_CUES)[len(self)]
        return vector


def observe(documents, cues, weights):
    """For each option of each pronoun: the pronoun's number, its prior, cues and being right."""
    found = []

    def choose(document, pronoun, options):
        place, number = (pronoun.sentence, pronoun.word), len(found)
        if place in document.gold:
            labels = [entity.label for entity, _, _ in options]
            right = [bool(label) and document.is_right(place, label) for label in labels]
            wanted = right if any(right) else [not label for label in labels]
            marked = zip(options, wanted, strict=True)
            found.extend((number, *option[1:], is_wanted) for option, is_wanted in marked)
        return likeliest((entity, prior, values @ weights) for entity, prior, values in options)

    for document in documents:
        resolve(document.sentences, cues, partial(choose, document))
    return found


def fit(observed):
    owners, priors, cues, wanted = zip(*observed, strict=True)
    inputs, owners = np.array(cues), np.unique(owners, return_inverse=True)[1]

    def loss(weights):
        odds = np.array(priors) * np.exp(inputs @ weights)
        good, every = np.bincount(owners, odds * wanted), np.bincount(owners, odds)
        slope = inputs.T @ (odds / every[owners] - odds * wanted / good[owners])
        return np.log(every / good).sum() + RIDGE * weights @ weights / 2, slope + RIDGE * weights

    return minimize(loss, np.zeros(MOST_CUES), jac=True, method="L-BFGS-B").x


def report(data):
    documents = [doc for n in ("litbank", "gum") for doc in coreference(data, n, slice(0, None, 2))]
    cues, weights = Cues(), np.zeros(MOST_CUES)
    for _ in range(ROUNDS):
        weights = fit(observe(documents, cues, weights))
    by_name = dict(sorted(zip(cues, weights.round(3).tolist(), strict=False)))
    pronouns(data, partial(resolve, weights=by_name))
    return {"pronouns": by_name}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    fitted = report(arguments.data)
    if arguments.write:
        save(fitted)
