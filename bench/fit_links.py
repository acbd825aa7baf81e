"""Fit the weights of link scores, and check them by leaving out one data set at a time.

    python -m bench.fit_links DATA [--write]

The sets disagree on what a gold pair is (a paraphrase, or just the same scene). So the weights
are fitted with a bias for each set, which teaches them to rank; then one slope and one bias for
all sets turn the ranking into probabilities.
"""

import argparse
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.data import SENTENCE_SETS, groups, table
from bench.fitting import joined, matrix, named, regress, save
from paraext.encoders.onnx import DEFAULT_ENCODER, OnnxEncoder
from paraext.matching import similarity
from paraext.matching.evidence import Cells, Evidence, gather
from paraext.matching.posterior import THRESHOLD, in_order, out_of_order, score
from paraext.model.documents import make_document, sentences_of

IMPORTANCE = {"fables": 2}  # The one set whose gold pairs are retold events, not scenes or verses.
VARIANTS = {"plain": 1, "two": 0.3, "flashbacks": 1, "mixed": 1}


class Sample(NamedTuple):
    evidence: Evidence
    labels: np.ndarray
    gold: int


def load(data):
    """For each set, its groups as (documents of encoded sentences, their events)."""
    encoder, sets = OnnxEncoder(DEFAULT_ENCODER), {}
    for name in SENTENCE_SETS:
        sets[name] = []
        for records in groups(data / f"sentences/{name}.jsonl").values():
            documents = [sentences_of(make_document("", r["sentences"])) for r in records]
            encoder.encode([sentence for own in documents for sentence in own], words=False)
            sets[name].append((documents, [record["events"] for record in records]))
    return sets


def two_at_a_time(labelled):
    """Without it, the weights for groups of two would come from one set."""
    return [
        (documents[k : k + 2], events[k : k + 2])
        for documents, events in labelled
        for k in range(0, len(documents) - 1, 2)
    ]


def flashbacks(labelled):
    """With a sixth of each first document told elsewhere. The sets have few such links."""
    rng, result = random.Random(0), []
    for (first, *others), (events, *rest) in labelled:
        order = list(range(len(first)))
        for _ in range(len(first) // 6 + 1):
            order.insert(rng.randrange(len(first)), order.pop(rng.randrange(len(first))))
        result.append(([[first[k] for k in order], *others], [[events[k] for k in order], *rest]))
    return result


def mixed(labelled):
    """Documents of different groups, between which nothing is a link."""
    rng = random.Random(0)
    drawn = ([rng.choice(own) for own, _ in rng.sample(labelled, 2)] for _ in labelled)
    return [(documents, [[[]] * len(own) for own in documents]) for documents in drawn]


def sample(labelled, model):
    parts, labels, gold = [], [], 0
    for documents, events in labelled:
        lengths, told = [len(own) for own in documents], [e for own in events for e in own]
        known = np.array([own is not None for own in told])
        owner = np.repeat(range(len(lengths)), lengths)
        names = {name for own in told for name in own or ()}
        member = np.array([[name in (own or ()) for name in names] for own in told], np.float32)
        same = member @ member.T > 0
        gold += (same & (owner[:, None] < owner)).sum()
        compare = getattr(similarity, model)([s for own in documents for s in own])
        for cells, *rest in gather(compare, lengths):
            kept = known[cells.a] & known[cells.b]
            parts.append([values[kept] for values in (*cells, *rest)])
            labels.append(same[cells.a, cells.b][kept])
    columns, size = list(map(np.concatenate, zip(*parts, strict=True))), len(Cells._fields)
    return Sample(Evidence(Cells(*columns[:size]), *columns[size:]), np.concatenate(labels), gold)


def fit(samples):
    """The weights for links in order and out of order, from samples by (set, variant)."""
    names = list(dict.fromkeys(name for name, _ in samples))
    ordered, unordered = [], []
    for (name, variant), (evidence, labels, gold) in samples.items():
        share = IMPORTANCE.get(name, 1) * VARIANTS[variant] / (gold or samples[name, "plain"].gold)
        which, features = out_of_order(evidence)
        unordered.append(features | {"label": labels[which], "share": np.full(len(which), share)})
        if variant != "flashbacks":
            step = len(labels) // 20_000 + 1
            own = in_order(evidence) | {
                "label": labels,
                "share": share * step,
                "set": names.index(name),
            }
            ordered.append({k: np.broadcast_to(v, labels.shape)[::step] for k, v in own.items()})
    ordered, unordered = joined(ordered), joined(unordered)
    targets, biases = (
        (ordered.pop("label"), ordered.pop("share")),
        np.eye(len(names))[ordered.pop("set")],
    )
    inputs = matrix(ordered)[:, :-1]
    ranking = regress(np.hstack([inputs, biases]), *targets)[: len(ordered)]
    slope, bias = regress(matrix({"rank": inputs @ ranking}), *targets)
    targets = unordered.pop("label"), unordered.pop("share")
    second = regress(matrix(unordered), *targets, 1e-4)
    return named(ordered, [*(slope * ranking), bias]), named(unordered, second)


def measure(part, weights):
    """Average precision above 0.01, and precision, recall, F1 and mean score at the default."""
    scores = score(part.evidence, *weights)
    hits = part.labels[np.argsort(-scores)][: (scores >= 0.01).sum()]
    area = (np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits].sum() / part.gold
    found = scores >= THRESHOLD
    right, count = part.labels[found].sum(), max(found.sum(), 1)
    mean = float(scores[found].sum() / count)
    return area, right / count, right / part.gold, 2 * right / (count + part.gold), mean


def with_variants(sets):
    variants = {(name, "plain"): own for name, own in sets.items()}
    variants |= {(name, "two"): two_at_a_time(sets[name]) for name in SENTENCE_SETS[1:]}
    variants |= {(name, "flashbacks"): flashbacks(sets[name]) for name in ("fables", "bible")}
    variants["fables", "mixed"] = mixed(sets["fables"])
    return variants


def report(sets):
    variants, models = with_variants(sets), {}
    for model in "hybrid", "lexical":
        samples = {key: sample(own, model) for key, own in variants.items()}
        weights = fit(samples)
        models[f"{model} in order"], models[f"{model} out of order"] = weights
        rows = []
        for name in SENTENCE_SETS:
            without = fit({key: own for key, own in samples.items() if key[0] != name})
            left_out = measure(samples[name, "plain"], without)
            rows.append([name, *measure(samples[name, "plain"], weights), left_out[0], left_out[3]])
        rows.append(["mean", *np.mean([row[1:] for row in rows], 0)])
        header = (
            "set",
            "AP",
            "precision",
            "recall",
            "F1",
            "mean score",
            "AP left out",
            "F1 left out",
        )
        table(model, header, rows)
    return models


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    fitted = report(load(arguments.data))
    if arguments.write:
        save(fitted)
