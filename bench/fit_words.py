"""Fit the weights of the vec and static word aligners.

    python -m bench.fit_words DATA [--aligners vec static] [--write]

Every second pair of mtref and edinburgh is fitted on, and the figures are for the others.
Run bench/fit_meaning.py afterwards, since it reads the word links.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

from bench.data import records, table, word_scores
from bench.fitting import joined, matrix, named, regress, save
from bench.linked import pairs_in
from paraext.base.weights import Linear
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.model.batches import Batch
from paraext.words import vec

PREFIXES = {"vec": "", "static": "static "}
SETS = ["mtref", "edinburgh"]
PASSES = vec.LIKENESS, vec.LIKENESS + vec.CONTEXT


def load(data, plan):
    """For each set, its (a, b, gold record)."""
    encoder, sets = plan.words.encoder.loaded, {}
    for name in SETS:
        path, sets[name] = data / f"words/{name}.jsonl", []
        for pair, gold in zip(pairs_in(path), records(path), strict=True):
            encoded = encoder.encode(Batch.of(pair), words=True).attached(pair)
            sets[name].append((*encoded, gold))
    return sets


def fit(features, labels):
    flat = joined([{name: values.ravel() for name, values in own.items()} for own in features])
    labels = np.concatenate([np.ravel(own) for own in labels])
    return named(flat, regress(matrix(flat), labels, 1, ridge=0.3))


def by_name(names, rows):
    return dict(zip(names, rows, strict=True))


def gold_matrix(a, b, links):
    cells = np.zeros((len(a.words), len(b.words)), bool)
    for i, j in links:
        cells[i, j] = True
    return cells


def fit_aligner(pairs):
    """The two passes' weights by name, and as models."""
    labels = [gold_matrix(a, b, gold["sure"]) for a, b, gold in pairs]
    weights, model = [], None
    for names in PASSES:
        features = [by_name(names, np.concatenate(vec.features(a, b, model))) for a, b, _ in pairs]
        weights.append(fit(features, labels))
        model = Linear.of(weights[-1], names)
    return weights, list(map(Linear.of, weights, PASSES))


def held_out_scores(data, kind, aligner=None):
    """For each set, F1 and the alignment error rate, by the saved weights unless given others."""
    plan, scores = make_plan(Settings(aligner=kind), "words"), {}
    aligner = aligner or vec.models(PREFIXES[kind] + "words")
    for name in SETS:
        path = data / f"words/{name}.jsonl"
        pairs = pairs_in(path)[1::2]
        encode = partial(plan.words.encoder.loaded.encode, words=True)
        encoded = (encode(Batch.of(pair)).attached(pair) for pair in pairs)
        found = [vec.align(*pair, *aligner).pairs.tolist() for pair in encoded]
        scores[name] = word_scores(records(path)[1::2], found)
    return scores


def report(data, kind):
    sets = load(data, make_plan(Settings(aligner=kind), "words"))
    fitted_on = [pair for pairs in sets.values() for pair in pairs[::2]]
    weights, aligner = fit_aligner(fitted_on)
    rows = ([name, *own] for name, own in held_out_scores(data, kind, aligner).items())
    table(f"{kind}: word links on the pairs that were not fitted on", ["set", "F1", "AER"], rows)
    names = [PREFIXES[kind] + own for own in ("words, first pass", "words, second pass")]
    return dict(zip(names, weights, strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--aligners", nargs="+", choices=PREFIXES, default=PREFIXES)
    arguments = parser.parse_args()
    for chosen in arguments.aligners:
        fitted = report(arguments.data, chosen)
        if arguments.write:
            save(fitted)
