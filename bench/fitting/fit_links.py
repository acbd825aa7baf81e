"""Fit the weights of link scores, and check them by leaving out one data set at a time.

    python -m bench.fitting.fit_links DATA [--models static hybrid lexical] [--write]

The sets disagree on what a gold pair is (a paraphrase, or just the same scene). So the weights
are fitted with a bias for each set, which teaches them to rank; then one slope and one bias for
all sets turn the ranking into probabilities.
"""

import argparse
import random
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.data import SENTENCE_SETS, print_table, read_groups
from bench.fitting.common import concatenated, feature_matrix, named_weights, regress, save_weights
from paraext.encoders.choosing import load_encoder
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.encoders.static import StaticEncoder
from paraext.matching import similarity
from paraext.matching.evidence import Candidates, score_candidates
from paraext.matching.overrides import lower_neighbours, raise_quotations
from paraext.matching.posterior import DEFAULT_MIN_SCORE
from paraext.matching.scores import (
    IN_ORDER_FEATURES,
    ORDER_MODELS,
    OUT_OF_ORDER_FEATURES,
    LinkScorer,
    find_out_of_order,
)
from paraext.model.batches import Batch
from paraext.model.documents import make_document, sentences_of

IMPORTANCE = {"fables": 2}  # The one set whose gold pairs are retold events, not scenes or verses.
OF_TWO = {"static": 1, "hybrid": 0.3, "lexical": 0.3}  # The weight of documents taken in twos.
# Sets that count a whole scene as one event teach too much trust in a link that no third document
# confirms. This is taken off its log odds.
CAUTION = {"static": 0.4, "hybrid": 0, "lexical": 0}
ENCODERS = {"static": StaticEncoder, "hybrid": load_encoder, "lexical": None}


class Sample(NamedTuple):
    """A set's candidate links with their labels, and its number of gold links."""

    cells: Candidates
    features: np.ndarray  # Features × cells.
    overrides: np.ndarray  # For each cell, a factor of its score and a floor.
    labels: np.ndarray
    gold: int


def load_sets(data, model, part=slice(None)):
    """Read and encode each set's groups, as (documents of sentences with vectors, their events)."""
    make_encoder = ENCODERS[model]
    encoder = make_encoder(DEFAULT_ENCODER) if make_encoder else None
    sets = {}
    for name in SENTENCE_SETS:
        sets[name] = []
        for records in list(read_groups(data / f"sentences/{name}.jsonl").values())[part]:
            documents = [sentences_of(make_document("", record["sentences"])) for record in records]
            flat = [sentence for document in documents for sentence in document]
            vectors = iter(
                encoder.encode(Batch.of(flat), words=False).sentences if encoder else flat
            )
            documents = [
                [(sentence, next(vectors)) for sentence in document] for document in documents
            ]
            sets[name].append((documents, [record["events"] for record in records]))
    return sets


def split_into_twos(labelled):
    """Split groups into groups of two, whose weights would otherwise come from one set."""
    return [
        (documents[k : k + 2], events[k : k + 2])
        for documents, events in labelled
        for k in range(0, len(documents) - 1, 2)
    ]


def with_flashbacks(labelled):
    """Move a sixth of each first document's sentences. The sets have few links out of order."""
    rng = random.Random(0)
    reordered = []
    for (first, *others), (events, *other_events) in labelled:
        order = list(range(len(first)))
        for _ in range(len(first) // 6 + 1):
            order.insert(rng.randrange(len(first)), order.pop(rng.randrange(len(first))))
        documents = [[first[k] for k in order], *others]
        reordered.append((documents, [[events[k] for k in order], *other_events]))
    return reordered


def unrelated_pairs(labelled):
    """Pair documents of different groups, between which nothing is a link."""
    rng = random.Random(0)
    drawn = ([rng.choice(documents) for documents, _ in rng.sample(labelled, 2)] for _ in labelled)
    return [(documents, [[[]] * len(document) for document in documents]) for documents in drawn]


def make_sample(labelled, model):
    """Gather the candidate links between the labelled sentences of some groups."""
    parts, labels = [], []
    gold = 0
    for documents, events in labelled:
        lengths = [len(document) for document in documents]
        event_lists = [event_list for of_document in events for event_list in of_document]
        is_labelled = np.array([event_list is not None for event_list in event_lists])
        owner = np.repeat(range(len(lengths)), lengths)
        names = {name for event_list in event_lists for name in event_list or ()}
        member = np.array(
            [[name in (event_list or ()) for name in names] for event_list in event_lists],
            np.float32,
        )
        same = member @ member.T > 0
        gold += (same & (owner[:, None] < owner)).sum()
        sentences, vectors = zip(*chain.from_iterable(documents), strict=True)
        if model == "lexical":
            compare = similarity.lexical(Batch.of(sentences))
        else:
            compare = getattr(similarity, model)(Batch.of(sentences), vectors)
        texts = [sentence.text for sentence in sentences]
        for cells, features in score_candidates(
            compare, lengths, ORDER_MODELS[model], lambda *block: block
        ):
            places, values = cells
            both_labelled = is_labelled[places].all(0)
            overrides = np.repeat(np.float32([[1], [0]]), len(both_labelled), 1)
            lower_neighbours(owner, cells, overrides[0])
            raise_quotations(texts, cells, overrides[1])
            arrays = places, values, features, overrides
            parts.append([array[:, both_labelled] for array in arrays])
            labels.append(same[tuple(places)][both_labelled])
    places, values, features, overrides = map(np.hstack, zip(*parts, strict=True))
    return Sample(Candidates(places, values), features, overrides, np.concatenate(labels), gold)


def fit(samples, model):
    """Fit the weights for links in order and out of order, on samples by (set, variant)."""
    names = list(dict.fromkeys(name for name, _ in samples))
    ordered, unordered = [], []
    for (name, variant), sample in samples.items():
        labels = sample.labels
        weight = IMPORTANCE.get(name, 1) * (OF_TWO[model] if variant == "two" else 1)
        share = weight / (sample.gold or samples[name, "plain"].gold)
        indices, values = find_out_of_order(sample.cells, sample.features)
        columns = dict(zip(OUT_OF_ORDER_FEATURES, values, strict=True))
        columns |= {"label": labels[indices], "share": np.full(len(indices), share)}
        unordered.append(columns)
        if variant != "flashbacks":
            step = len(labels) // 20_000 + 1
            columns = dict(zip(IN_ORDER_FEATURES, sample.features, strict=True))
            columns |= {"label": labels, "share": share * step, "set": names.index(name)}
            ordered.append(
                {
                    key: np.broadcast_to(value, labels.shape)[::step]
                    for key, value in columns.items()
                }
            )
    ordered, unordered = concatenated(ordered), concatenated(unordered)
    targets = ordered.pop("label"), ordered.pop("share")
    biases = np.eye(len(names))[ordered.pop("set")]
    del ordered["alone"]
    if model != "static":
        del ordered["length"]
    inputs = feature_matrix(ordered)[:, :-1]
    ranking = regress(np.hstack([inputs, biases]), *targets)[: len(ordered)]
    slope, bias = regress(feature_matrix({"rank": inputs @ ranking}), *targets)
    ordered_weights = named_weights(ordered, [*(slope * ranking), bias]) | {
        "alone": -CAUTION[model]
    }
    targets = unordered.pop("label"), unordered.pop("share")
    return ordered_weights, named_weights(
        unordered, regress(feature_matrix(unordered), *targets, 1e-4)
    )


def measure(sample, weights):
    """Score a sample: AP above 0.01; precision, recall, F1 and mean score at the default cut."""
    scores = LinkScorer.of(*weights)(sample.cells, sample.features)
    scores = np.maximum(scores * sample.overrides[0], sample.overrides[1])
    hits = sample.labels[np.argsort(-scores)][: (scores >= 0.01).sum()]
    area = (np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits].sum() / sample.gold
    is_link = scores >= DEFAULT_MIN_SCORE
    right = sample.labels[is_link].sum()
    count = max(is_link.sum(), 1)
    mean = float(scores[is_link].sum() / count)
    return area, right / count, right / sample.gold, 2 * right / (count + sample.gold), mean


def with_variants(sets):
    """Key the sets and their made-up variants by (set, variant)."""
    variants = {(name, "plain"): labelled for name, labelled in sets.items()}
    variants |= {(name, "two"): split_into_twos(sets[name]) for name in SENTENCE_SETS[1:]}
    variants |= {(name, "flashbacks"): with_flashbacks(sets[name]) for name in ("fables", "bible")}
    variants["fables", "mixed"] = unrelated_pairs(sets["fables"])
    return variants


def load_samples(data, model, part=slice(None)):
    """Make a sample of each (set, variant)."""
    return {
        key: make_sample(labelled, model)
        for key, labelled in with_variants(load_sets(data, model, part)).items()
    }


def fit_leaving_out(samples, model):
    """Fit, for each set, the weights without it."""
    return {
        name: fit({key: sample for key, sample in samples.items() if key[0] != name}, model)
        for name in SENTENCE_SETS
    }


def fit_and_report(data, model):
    """Print each set's figures when it is left out, and return the weights fitted on all."""
    samples = load_samples(data, model)
    odd_samples = load_samples(data, model, slice(1, None, 2))
    weights = fit_leaving_out(samples, model)
    for title, scored in ("all groups", samples), ("every second group", odd_samples):
        rows = [[name, *measure(scored[name, "plain"], weights[name])] for name in SENTENCE_SETS]
        rows.append(["mean", *np.mean([row[1:] for row in rows], 0)])
        header = "set", "AP", "precision", "recall", "F1", "mean score"
        print_table(f"{model}, each set left out of the fitting: {title}", header, rows)
    ordered, unordered = fit(samples, model)
    return {f"{model} in order": ordered, f"{model} out of order": unordered}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", nargs="+", choices=ENCODERS, default=ENCODERS)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for chosen in arguments.models:
        fitted = fit_and_report(arguments.data, chosen)
        if arguments.write:
            save_weights(fitted)
