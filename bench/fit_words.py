"""Fit the weights of the vec and static word aligners, and of phrase scores.

    python -m bench.fit_words DATA [--aligners vec static] [--write]

Every second pair of mtref and edinburgh is fitted on, and the figures are for the others.
Phrase scores are also fitted on model-labelled pairs from a third of squality's stories.
"""

import argparse
import csv
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from bench.data import records, table, word_scores
from bench.fitting import joined, matrix, named, regress, save
from paraext import read_corpus
from paraext.base.weights import Linear
from paraext.coref.crossing import across
from paraext.engine.analysis import barren, linked_words
from paraext.engine.group import link
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.fragments import phrase
from paraext.fragments.vetoes import LEXICAL, vetoed
from paraext.inputs.pairs import read_pairs
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.parsing.spacy_parser import SpacyParser
from paraext.words import vec

PREFIXES = {"vec": "", "static": "static "}
SETS = ["mtref", "edinburgh"]
PASSES = vec.LIKENESS, vec.LIKENESS + vec.CONTEXT
LABELS = Path(__file__).with_name("labels") / "squality-fitted.csv"
WORTH = {"paraphrases": 1, "related": 0.25, "irrelevant": 0}
RECAP_WEIGHT = 4  # There are four times as many candidates in the word sets.


def load(data, plan):
    """For each set, its (a, b, gold record)."""
    encoder, parser, sets = plan.words.encoder.loaded, SpacyParser(), {}
    for name in SETS:
        path, sets[name] = data / f"words/{name}.jsonl", []
        for (_, pair, _), gold in zip(read_pairs(path, "utf-8"), records(path), strict=True):
            encoded = encoder.encode(Batch.of(pair), words=True).attached(pair)
            sets[name].append((*map(Sentence.with_parse, encoded, parser(pair)), gold))
    return sets


def fit(features, labels, importance=1):
    flat = joined([{name: values.ravel() for name, values in own.items()} for own in features])
    labels = np.concatenate([np.ravel(own) for own in labels])
    return named(flat, regress(matrix(flat), labels, importance, ridge=0.3))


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


def is_paraphrase(a, b, gold, x, y):
    """No sure link leaves the pair, and three quarters of each side's lexical words are linked."""
    inside = gold_matrix(a, b, gold["sure"] + gold["possible"])[x.start : x.end, y.start : y.end]
    for sentence, own, linked in (a, x, inside.any(1)), (b, y, inside.any(0)):
        lexical = [pos in LEXICAL for pos in sentence.parse.pos[own.start : own.end]]
        if 4 * linked[lexical].sum() < 3 * sum(lexical):
            return False
    return all((x.start <= i < x.end) == (y.start <= j < y.end) for i, j in gold["sure"])


def recap_candidates(data, plan, aligner):
    """The features and worth of each labelled candidate."""
    with LABELS.open(encoding="utf-8") as lines:
        labels = {tuple(row[:-1]): WORTH[row[-1]] for row in list(csv.reader(lines))[1:]}
    names = {key[0] for key in labels}
    words = replace(plan.words, aligner=lambda pairs, _: [vec.align(*p, *aligner) for p in pairs])
    for group in read_corpus(data / "sentences/squality.jsonl"):
        if group.name in names:
            _, pairs, origins = link(plan, group)
            for (pair, links), places in zip(linked_words(words, pairs), origins, strict=True):
                if barren(pair):
                    continue
                found, own = phrase.candidates(*across(*pair, links), links)
                for k, spans in enumerate(found):
                    sides = [
                        (*place, *s.offsets(*x[:2]))
                        for place, s, x in zip(places, pair, spans, strict=True)
                    ]
                    key = group.name, *(str(value) for side in sorted(sides) for value in side)
                    if key in labels:
                        yield by_name(phrase.FEATURES, own[:, [k]]), [labels[key]]


def fit_phrases(data, plan, pairs, aligner):
    features, labels = [], []
    for a, b, gold in pairs:
        found, own = phrase.candidates(a, b, vec.align(a, b, *aligner))
        if kept := [k for k, (x, y) in enumerate(found) if not vetoed(a, x[:2], b, y[:2])]:
            features.append(by_name(phrase.FEATURES, own[:, kept]))
            labels.append([is_paraphrase(a, b, gold, *found[k]) for k in kept])
    recaps, worth = zip(*recap_candidates(data, plan, aligner), strict=True)
    importance = np.repeat([1, RECAP_WEIGHT], [sum(map(len, labels)), len(worth)])
    return fit([*features, *recaps], [*labels, *worth], importance)


def held_out_scores(data, kind, aligner=None):
    """For each set, F1 and the alignment error rate, by the saved weights unless given others."""
    plan, scores = make_plan(Settings(aligner=kind), "words"), {}
    aligner = aligner or vec.models(PREFIXES[kind] + "words")
    for name in SETS:
        path = data / f"words/{name}.jsonl"
        pairs = [own.pair for own in read_pairs(path, "utf-8")][1::2]
        encode = partial(plan.words.encoder.loaded.encode, words=True)
        encoded = (encode(Batch.of(pair)).attached(pair) for pair in pairs)
        found = [vec.align(*pair, *aligner).pairs.tolist() for pair in encoded]
        scores[name] = word_scores(records(path)[1::2], found)
    return scores


def report(data, kind):
    # The labelled pairs are among the links of `hybrid`.
    plan = make_plan(Settings(similarity="hybrid", aligner=kind), "extract")
    sets = load(data, plan)
    fitted_on = [pair for pairs in sets.values() for pair in pairs[::2]]
    weights, aligner = fit_aligner(fitted_on)
    rows = ([name, *own] for name, own in held_out_scores(data, kind, aligner).items())
    table(f"{kind}: word links on the pairs that were not fitted on", ["set", "F1", "AER"], rows)
    names = [PREFIXES[kind] + own for own in ("words, first pass", "words, second pass", "phrases")]
    return dict(zip(names, [*weights, fit_phrases(data, plan, fitted_on, aligner)], strict=True))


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
