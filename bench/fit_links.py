"""Fit the weights of link scores, and check them by leaving out one data set at a time.

    python -m bench.fit_links DATA [--models static hybrid lexical] [--write]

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
from paraext.encoders.choosing import load_encoder
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.encoders.static import StaticEncoder
from paraext.matching import similarity
from paraext.matching.evidence import Cells, gather
from paraext.matching.overrides import lower_neighbours, raise_quotations
from paraext.matching.posterior import THRESHOLD
from paraext.matching.scores import IN_ORDER, ORDERS, OUT_OF_ORDER, LinkScorer, out_of_order
from paraext.model.batches import Batch
from paraext.model.documents import make_document, sentences_of

IMPORTANCE = {"fables": 2}  # The one set whose gold pairs are retold events, not scenes or verses.
OF_TWO = {"static": 1, "hybrid": 0.3, "lexical": 0.3}  # The weight of documents taken in twos.
# Sets that count a whole scene as one event teach too much trust in a link that no third document
# confirms. This is taken off its log odds.
CAUTION = {"static": 0.4, "hybrid": 0, "lexical": 0}
ENCODERS = {"static": StaticEncoder, "hybrid": load_encoder, "lexical": None}


class Sample(NamedTuple):
    cells: Cells
    features: np.ndarray
    overrides: np.ndarray  # For each cell, a factor of its score and a floor.
    labels: np.ndarray
    gold: int


def load(data, model, part=slice(None)):
    """For each set, its groups as (documents of sentences with their vectors, their events)."""
    encoder, sets = ENCODERS[model] and ENCODERS[model](DEFAULT_ENCODER), {}
    for name in SENTENCE_SETS:
        sets[name] = []
        for records in list(groups(data / f"sentences/{name}.jsonl").values())[part]:
            documents = [sentences_of(make_document("", r["sentences"])) for r in records]
            flat = [sentence for own in documents for sentence in own]
            vectors = iter(
                encoder.encode(Batch.of(flat), words=False).sentences if encoder else flat
            )
            documents = [[(sentence, next(vectors)) for sentence in own] for own in documents]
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
        sentences, vectors = zip(*(s for own in documents for s in own), strict=True)
        compare = getattr(similarity, model)(Batch.of(sentences), *[vectors] * (model != "lexical"))
        texts = [sentence.text for sentence in sentences]
        for cells, features in gather(compare, lengths, ORDERS[model], lambda *own: own):
            (places, values), kept = cells, known[cells.places].all(0)
            overrides = np.repeat(np.float32([[1], [0]]), len(kept), 1)
            lower_neighbours(owner, cells, overrides[0])
            raise_quotations(texts, cells, overrides[1])
            parts.append([own[:, kept] for own in (places, values, features, overrides)])
            labels.append(same[tuple(places)][kept])
    places, values, *rest = map(np.hstack, zip(*parts, strict=True))
    return Sample(Cells(places, values), *rest, np.concatenate(labels), gold)


def fit(samples, model):
    """The weights for links in order and out of order, from samples by (set, variant)."""
    names = list(dict.fromkeys(name for name, _ in samples))
    ordered, unordered = [], []
    for (name, variant), (cells, rows, _, labels, gold) in samples.items():
        weight = IMPORTANCE.get(name, 1) * (OF_TWO[model] if variant == "two" else 1)
        share = weight / (gold or samples[name, "plain"].gold)
        which, second = out_of_order(cells, rows)
        features = dict(zip(OUT_OF_ORDER, second, strict=True))
        unordered.append(features | {"label": labels[which], "share": np.full(len(which), share)})
        if variant != "flashbacks":
            step = len(labels) // 20_000 + 1
            own = dict(zip(IN_ORDER, rows, strict=True)) | {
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
    del ordered["alone"]
    if model != "static":
        del ordered["length"]
    inputs = matrix(ordered)[:, :-1]
    ranking = regress(np.hstack([inputs, biases]), *targets)[: len(ordered)]
    slope, bias = regress(matrix({"rank": inputs @ ranking}), *targets)
    targets = unordered.pop("label"), unordered.pop("share")
    second = regress(matrix(unordered), *targets, 1e-4)
    return named(ordered, [*(slope * ranking), bias]) | {"alone": -CAUTION[model]}, named(
        unordered, second
    )


def measure(part, weights):
    """Average precision above 0.01, and precision, recall, F1 and mean score at the default."""
    scores = LinkScorer.of(*weights)(part.cells, part.features)
    scores = np.maximum(scores * part.overrides[0], part.overrides[1])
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


def samples_of(data, model, part=slice(None)):
    return {key: sample(own, model) for key, own in with_variants(load(data, model, part)).items()}


def left_out(samples, model):
    """For each set, the weights that are fitted without it."""
    return {
        name: fit({key: own for key, own in samples.items() if key[0] != name}, model)
        for name in SENTENCE_SETS
    }


def report(data, model):
    samples = samples_of(data, model)
    odd, weights = samples_of(data, model, slice(1, None, 2)), left_out(samples, model)
    for title, own in ("all groups", samples), ("every second group", odd):
        rows = [[name, *measure(own[name, "plain"], weights[name])] for name in SENTENCE_SETS]
        rows.append(["mean", *np.mean([row[1:] for row in rows], 0)])
        header = "set", "AP", "precision", "recall", "F1", "mean score"
        table(f"{model}, each set left out of the fitting: {title}", header, rows)
    return dict(
        zip([f"{model} in order", f"{model} out of order"], fit(samples, model), strict=True)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", nargs="+", choices=ENCODERS, default=ENCODERS)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for chosen in arguments.models:
        fitted = report(arguments.data, chosen)
        if arguments.write:
            save(fitted)
