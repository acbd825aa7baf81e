"""Fit the weights of the vec word aligner and of phrase scores.

    python -m bench.fit_words DATA [--write]

Every second pair of mtref and edinburgh is fitted on, and the figures are for the others.
Phrase scores are also fitted on model-labelled pairs from a third of squality's stories.
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from bench.data import records, table, word_scores
from bench.fitting import joined, matrix, named, regress, save
from paraext import read_corpus
from paraext.coref.crossing import across
from paraext.encoders.onnx import DEFAULT_ENCODER, OnnxEncoder
from paraext.engine.group import link
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.fragments import phrase
from paraext.fragments.vetoes import LEXICAL, vetoed
from paraext.inputs.pairs import read_pairs
from paraext.model.sentences import Sentence
from paraext.parsing.spacy_parser import SpacyParser
from paraext.words import vec

SETS = ["mtref", "edinburgh"]
PASSES = vec.LIKENESS, vec.LIKENESS + vec.CONTEXT
LABELS = Path(__file__).with_name("labels") / "squality-fitted.csv"
WORTH = {"paraphrases": 1, "related": 0.25, "irrelevant": 0}
RECAP_WEIGHT = 4  # There are four times as many candidates in the word sets.


def load(data):
    """For each set, its (a, b, gold record)."""
    encoder, parser, sets = OnnxEncoder(DEFAULT_ENCODER), SpacyParser(), {}
    for name in SETS:
        path, sets[name] = data / f"words/{name}.jsonl", []
        for (_, pair, _), gold in zip(read_pairs(path, "utf-8"), records(path), strict=True):
            encoded = encoder.encode(pair, words=True).attached(pair)
            sets[name].append((*map(Sentence.with_parse, encoded, parser(pair)), gold))
    return sets


def fit(features, labels, importance=1):
    flat = joined([{name: values.ravel() for name, values in own.items()} for own in features])
    labels = np.concatenate([np.ravel(own) for own in labels])
    return named(flat, regress(matrix(flat), labels, importance, ridge=0.3))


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
        features = [dict(zip(names, vec.features(a, b, model), strict=True)) for a, b, _ in pairs]
        weights.append(fit(features, labels))
        model = vec.Model.of(weights[-1], names)
    return weights, list(map(vec.Model.of, weights, PASSES))


def is_paraphrase(a, b, gold, x, y):
    """No sure link leaves the pair, and three quarters of each side's lexical words are linked."""
    inside = gold_matrix(a, b, gold["sure"] + gold["possible"])[x.start : x.end, y.start : y.end]
    for sentence, own, linked in (a, x, inside.any(1)), (b, y, inside.any(0)):
        lexical = [pos in LEXICAL for pos in sentence.parse.pos[own.start : own.end]]
        if 4 * linked[lexical].sum() < 3 * sum(lexical):
            return False
    return all((x.start <= i < x.end) == (y.start <= j < y.end) for i, j in gold["sure"])


def recap_candidates(data, aligner):
    """The features and worth of each labelled candidate."""
    with LABELS.open(encoding="utf-8") as lines:
        labels = {tuple(row[:-1]): WORTH[row[-1]] for row in list(csv.reader(lines))[1:]}
    names, plan = {key[0] for key in labels}, make_plan(Settings(), "extract")
    for group in read_corpus(data / "sentences/squality.jsonl"):
        if group.name in names:
            _, pairs, origins = link(plan, group)
            for pair, places in zip(pairs, origins, strict=True):
                links = vec.align(*pair, *aligner)
                found, own = phrase.candidates(*across(*pair, links), links)
                for k, spans in enumerate(found):
                    sides = [
                        (*place, *s.offsets(*x[:2]))
                        for place, s, x in zip(places, pair, spans, strict=True)
                    ]
                    key = group.name, *(str(value) for side in sorted(sides) for value in side)
                    if key in labels:
                        yield {name: values[[k]] for name, values in own.items()}, [labels[key]]


def fit_phrases(data, pairs, aligner):
    features, labels = [], []
    for a, b, gold in pairs:
        found, own = phrase.candidates(a, b, vec.align(a, b, *aligner))
        if kept := [k for k, (x, y) in enumerate(found) if not vetoed(a, x[:2], b, y[:2])]:
            features.append({name: values[kept] for name, values in own.items()})
            labels.append([is_paraphrase(a, b, gold, *found[k]) for k in kept])
    recaps, worth = zip(*recap_candidates(data, aligner), strict=True)
    importance = np.repeat([1, RECAP_WEIGHT], [sum(map(len, labels)), len(worth)])
    return fit([*features, *recaps], [*labels, *worth], importance)


def report(data):
    sets = load(data)
    fitted_on = [pair for pairs in sets.values() for pair in pairs[::2]]
    weights, aligner = fit_aligner(fitted_on)
    rows = []
    for name, pairs in sets.items():
        found = [vec.align(a, b, *aligner).pairs.tolist() for a, b, _ in pairs[1::2]]
        rows.append([name, *word_scores([gold for *_, gold in pairs[1::2]], found)])
    table("Word links on the pairs that were not fitted on", ["set", "F1", "AER"], rows)
    names = "words, first pass", "words, second pass", "phrases"
    return dict(zip(names, [*weights, fit_phrases(data, fitted_on, aligner)], strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    fitted = report(arguments.data)
    if arguments.write:
        save(fitted)
