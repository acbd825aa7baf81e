"""Fit the weights of the pronoun rules, on every second document of the training sets.

    python -m bench.fitting.fit_pronouns DATA [--write]

A pronoun's options depend on what earlier pronouns were taken for, so resolving and fitting take
turns, from weights of zero. The fit maximises the probability of the options that are right;
where none is, of those that would leave the pronoun alone.

It reads spaCy's parses. Weights fitted on the built-in network's did worse, with either parser.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from bench.fitting.common import save_weights
from bench.quality.word_quality import coreference_documents, print_pronouns
from paraext.coref.rules import resolve
from paraext.coref.salience import likeliest
from paraext.parsing.spacy_parser import load_english_parser

ROUNDS, RIDGE = 7, 1.0
MOST_CUES = 64


class Cues(dict):
    """A unit vector for each cue, numbered as they are first asked for."""

    def __missing__(self, name):
        vector = self[name] = np.eye(MOST_CUES)[len(self)]
        return vector


def observe(documents, cues, weights):
    """Resolve the documents, and list each option of each gold pronoun.

    An entry has the pronoun's number, the option's prior and cues, and whether it is wanted.
    """
    observations = []

    def choose(document, pronoun, options):
        place = pronoun.sentence, pronoun.word
        number = len(observations)
        if place in document.gold:
            labels = [entity.label for entity, _, _ in options]
            right = [bool(label) and document.is_right(place, label) for label in labels]
            wanted = right if any(right) else [not label for label in labels]
            labelled = zip(options, wanted, strict=True)
            observations.extend((number, *option[1:], is_wanted) for option, is_wanted in labelled)
        return likeliest((entity, prior, values @ weights) for entity, prior, values in options)

    for document in documents:
        resolve(document.sentences, cues, partial(choose, document))
    return observations


def fit(observations):
    """Fit a weight for each cue, to make the wanted options likely."""
    owners, priors, cues, wanted = zip(*observations, strict=True)
    inputs = np.array(cues)
    owners = np.unique(owners, return_inverse=True)[1]

    def loss(weights):
        odds = np.array(priors) * np.exp(inputs @ weights)
        wanted_odds, all_odds = np.bincount(owners, odds * wanted), np.bincount(owners, odds)
        slope = inputs.T @ (odds / all_odds[owners] - odds * wanted / wanted_odds[owners])
        value = np.log(all_odds / wanted_odds).sum() + RIDGE * weights @ weights / 2
        return value, slope + RIDGE * weights

    return minimize(loss, np.zeros(MOST_CUES), jac=True, method="L-BFGS-B").x


def fit_and_report(data):
    """Fit the weights, print their figures on the held-out documents, and return them."""
    documents = [
        document
        for name in ("litbank", "gum")
        for document in coreference_documents(data, name, slice(0, None, 2), load_english_parser())
    ]
    cues = Cues()
    weights = np.zeros(MOST_CUES)
    for _ in range(ROUNDS):
        weights = fit(observe(documents, cues, weights))
    by_name = dict(sorted(zip(cues, weights.round(3).tolist(), strict=False)))
    print_pronouns(data, partial(resolve, weights=by_name))
    return {"pronouns": by_name}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    fitted = fit_and_report(arguments.data)
    if arguments.write:
        save_weights(fitted)
