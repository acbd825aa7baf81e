"""Fit the weights of the aligners that link words by their vectors.

    python -m bench.fitting.fit_words DATA [--aligners builtin vec static] [--write]

Every second pair of mtref and edinburgh is fitted on, and the figures are for the others.
"""

import argparse
from pathlib import Path

import numpy as np

from bench.data import print_table, read_records, word_scores
from bench.fitting.common import feature_matrix, named_weights, regress, save_weights
from bench.linked import read_sentence_pairs
from paraext import _words
from paraext.base import simd
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.model.batches import Batch
from paraext.words import vec
from paraext.words.table import PairTable

ALIGNERS = "builtin", "vec", "static"
SETS = "mtref", "edinburgh"
FITTED, HELD_OUT = slice(0, None, 2), slice(1, None, 2)


def encode_pairs(data, aligner, sets, part):
    """Give word vectors to a part of these sets, pair by pair as the `words` command does.

    Returns the table of the pairs, and their gold records.
    """
    encoder = make_plan(Settings(aligner=aligner), "words").words.encoder.loaded
    paths = [data / f"words/{name}.jsonl" for name in sets]
    pairs = [pair for path in paths for pair in read_sentence_pairs(path)[part]]
    pairs = [encoder.encode(Batch.of(pair), words=True).attached(pair) for pair in pairs]
    return PairTable(pairs), [record for path in paths for record in read_records(path)[part]]


def features_of(pairs, passes):
    """Give each feature's value in all cells. Those of the second pass depend on the first."""
    model = vec.model_of(passes)
    names = vec.PASSES["second pass"]
    table = pairs.words, pairs.vectors, pairs.bounds, vec.rewording_keys(frozenset())
    *_, flat = _words.link(*table, *model, 0, simd.AVX2, True)
    of_pairs = np.split(flat, np.cumsum(pairs.lengths.prod(1))[:-1] * len(names))
    rows = np.concatenate([values.reshape(len(names), -1) for values in of_pairs], axis=1)
    return dict(zip(names, rows, strict=True))


def gold_cells(lengths, links):
    """Flag the linked cells of one pair's matrix, row by row."""
    cells = np.zeros(lengths, bool)
    for i, j in links:
        cells[i, j] = True
    return cells.ravel()


def fit(data, aligner):
    """Fit the weights of the two passes."""
    pairs, gold = encode_pairs(data, aligner, SETS, FITTED)
    labels = np.concatenate(list(map(gold_cells, pairs.lengths, (pair["sure"] for pair in gold))))
    passes = [dict.fromkeys([*names, "bias"], 0.0) for names in vec.PASSES.values()]
    for number, names in enumerate(vec.PASSES.values()):
        columns = features_of(pairs, passes)
        features = {name: columns[name] for name in names}
        passes[number] = named_weights(
            features, regress(feature_matrix(features), labels, 1, ridge=0.3)
        )
    return passes


def held_out_scores(data, aligner, passes=None):
    """Return each set's F1 and alignment error rate, by the saved weights unless given others."""
    model = vec.model_of(passes) if passes else vec.fitted_model(aligner)
    scores = {}
    for name in SETS:
        pairs, gold = encode_pairs(data, aligner, [name], HELD_OUT)
        scores[name] = word_scores(
            gold, [links.pairs.tolist() for links in vec.align(pairs, model)]
        )
    return scores


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--aligners", nargs="+", choices=ALIGNERS, default=ALIGNERS)
    arguments = parser.parse_args()
    for chosen in arguments.aligners:
        fitted = fit(arguments.data, chosen)
        scored = held_out_scores(arguments.data, chosen, fitted)
        title = f"{chosen}: word links on the pairs that were not fitted on"
        print_table(
            title, ["set", "F1", "AER"], ([name, *scores] for name, scores in scored.items())
        )
        if arguments.write:
            save_weights(
                {f"words, {chosen}, {name}": fitted[k] for k, name in enumerate(vec.PASSES)}
            )
