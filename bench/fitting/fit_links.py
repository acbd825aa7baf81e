"""Fit the weights of link scores, and score each half of each set by weights from the other.

    python -m bench.fitting.fit_links DATA [--models static hybrid lexical vec] [--write]

The sets and their made-up variants are those of bench/link_data.py. The second half of the
labelled stories is never fitted on. Sets that state no licence fit only the last layer.
"""

import argparse
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.data import SENTENCE_SETS, print_table
from bench.fitting.common import cached, fit_perceptron, save_weights
from bench.link_data import gold_matrix, halves
from paraext.encoders.choosing import load_encoder
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.encoders.static import StaticEncoder
from paraext.matching import similarity
from paraext.matching.evidence import FEATURES, score_candidates
from paraext.matching.posterior import DEFAULT_MIN_SCORE, ORDER_MODELS
from paraext.model.batches import Batch
from paraext.model.documents import Document
from paraext.weights import Perceptron, sigmoid

SIMILARITIES = {
    "static": similarity.static,
    "hybrid": similarity.hybrid,
    "lexical": similarity.lexical,
    "vec": partial(similarity.vec, centring=similarity.CENTRING),
}
# A sample counts for its set's importance times its variant's, however large it is. The sets that
# count most are those whose gold pairs tell one fact, and not just one scene.
IMPORTANCE = {"fables": 6, "bible": 4, "excerpts": 3, "news": 3, "outlets": 2, "stories": 0.5}
IMPORTANCE |= {"film_recall": 2, "film_written": 2, "inscript": 1.5}
# These sets leave some true links unlabelled, so their gold links count for more.
OF_GOLD = {"news": 1.9, "outlets": 2}
OF_VARIANTS = {
    "plain": 1,
    "in_twos": 0.7,
    "mismatched": 0.5,
    "verses": 0.7,
    "reordered": 0.3,
    "revised_briefly": 1,
    "reworded": 3.5,
}
OF_OTHER_VARIANTS = 0.2
UNLICENSED = "film_recall", "film_written", "story_recall", "inscript", "outlets"
NEVER_FITTED = 1, "stories"
MOST_EXAMPLES = 20_000  # Of one sample.
UNITS, RIDGE = 8, 0.25


class Sample(NamedTuple):
    """Some groups' candidate links between labelled sentences.

    `features` is (FEATURES, candidates). `askers` numbers the sentence of the shorter document.
    `gold` is the number of gold links, and `asked` that of such sentences which have one.
    """

    features: np.ndarray
    labels: np.ndarray
    askers: np.ndarray
    gold: int
    asked: int
    sentences: int


def encode_all(model, texts):
    """Find each text's vector for a similarity."""
    batch = Batch.of_documents([Document("", texts, language="en")])
    if model in ("static", "lexical"):
        vectors = StaticEncoder(DEFAULT_ENCODER).encode(batch, words=False).sentences
    else:
        vectors = cached(
            "minilm",
            texts,
            lambda: load_encoder(DEFAULT_ENCODER).encode(batch, words=False).sentences,
        )
    return dict(zip(texts, vectors, strict=True))


def make_sample(groups, model, vectors):
    """Gather the candidates of some groups."""
    features, labels, askers = [], [], []
    gold = asked = sentences = 0
    for group in groups:
        documents = sorted(group, key=len)
        texts = ([line.text for line in document] for document in documents)
        batch = Batch.of_documents([Document("", lines, language="en") for lines in texts])
        is_labelled = np.array([line.events is not None for line in chain(*documents)])
        owner = np.repeat(range(len(documents)), batch.lengths)
        same = gold_matrix(documents) & (owner[:, None] < owner)
        compare = SIMILARITIES[model](batch, np.array([vectors[text] for text in batch.printed]))
        for positions, evidence in score_candidates(
            compare, batch, ORDER_MODELS[model], lambda *part: part
        ):
            known = is_labelled[positions].all(0)
            features.append(np.vstack(evidence)[:, known])
            labels.append(same[*positions][known])
            askers.append(positions[0, known] + sentences)
        gold, asked, sentences = (
            gold + same.sum(),
            asked + same.any(1).sum(),
            sentences + len(batch),
        )
    return Sample(*map(np.hstack, (features, labels, askers)), gold, asked, sentences)


def load_samples(data, model):
    """Make a sample of each (half, set, variant)."""
    by_key = halves(data)
    if model == "lexical":  # Stems cannot see a synonym, and order alone should make no link.
        by_key = {key: groups for key, groups in by_key.items() if key[-1] != "reworded"}
    groups = chain.from_iterable(by_key.values())
    texts = sorted({line.text for group in groups for document in group for line in document})
    vectors = encode_all(model, texts)
    return {key: make_sample(groups, model, vectors) for key, groups in by_key.items()}


def fit(samples, model, chosen_halves=(0, 1)):
    """Fit the weights on some halves of the samples."""
    inputs, labels, importance, is_open = [], [], [], []
    for (half, name, variant), sample in samples.items():
        if half in chosen_halves and (half, name) != NEVER_FITTED:
            step = len(sample.labels) // MOST_EXAMPLES + 1
            weight = IMPORTANCE.get(name, 1) * OF_VARIANTS.get(variant, OF_OTHER_VARIANTS)
            inputs.append(sample.features[:, ::step])
            labels.append(sample.labels[::step])
            share = step / (sample.gold or sample.sentences / 4)
            importance.append(weight * share * np.where(labels[-1], OF_GOLD.get(name, 1), 1))
            is_open.append(np.full(len(labels[-1]), name not in UNLICENSED))
    features = dict(zip(FEATURES, np.hstack(inputs), strict=True))
    if model == "vec":
        features |= {name: 0 * features[name] for name in FEATURES if name.startswith("covered")}
    return fit_perceptron(features, *map(np.hstack, (labels, importance, is_open)), UNITS, RIDGE)


class Scores(NamedTuple):
    """Average precision above 0.01, and the rest at the default cut-off but for `best`.

    `traced` and `best` are the shares of the shorter document's sentences whose best link, and
    whose best candidate, is right.
    """

    average_precision: float
    precision: float
    recall: float
    f1: float
    traced: float
    best: float
    links: int


def measure(*scored):
    """Score some pairs of a sample and its weights together."""
    scores = np.hstack(
        [sigmoid(Perceptron.of(weights)(sample.features)) for sample, weights in scored]
    )
    order = np.argsort(-scores, kind="stable")
    scores, hits = scores[order], np.hstack([sample.labels for sample, _ in scored])[order]
    askers = np.hstack([sample.askers * len(scored) + k for k, (sample, _) in enumerate(scored)])
    gold, asked = (
        max(sum(getattr(sample, key) for sample, _ in scored), 1) for key in ("gold", "asked")
    )
    area = (np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits & (scores >= 0.01)].sum() / gold
    is_link = scores >= DEFAULT_MIN_SCORE
    right, links = hits[is_link].sum(), int(is_link.sum())
    firsts = np.unique(askers[order], return_index=True)[1]
    traced, best = ((hits & kept)[firsts].sum() / asked for kept in (is_link, True))
    return Scores(
        area, right / max(links, 1), right / gold, 2 * right / (links + gold), traced, best, links
    )


def held_out_scores(samples, model, scored_halves=(0, 1)):
    """Score each (set, variant), each half with the weights that were fitted on the other."""
    weights = {half: fit(samples, model, [1 - half]) for half in scored_halves}
    return {
        key[1:]: measure(*((samples[half, *key[1:]], weights[half]) for half in scored_halves))
        for key in samples
        if key[0] == 0
    }


def fit_and_report(data, model):
    """Print the figures for unfitted halves, and return the weights that are fitted on both."""
    samples = load_samples(data, model)
    scores = held_out_scores(samples, model)
    rows = [[" ".join(key), *of_key] for key, of_key in scores.items()]
    rows.append(["ordered sets", *np.mean([scores[name, "plain"] for name in SENTENCE_SETS], 0)])
    print_table(f"{model}, each half by weights from the other", ["set", *Scores._fields], rows)
    return {f"sentence links, {model}": fit(samples, model)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", nargs="+", choices=SIMILARITIES, default=SIMILARITIES)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for chosen in arguments.models:
        fitted = fit_and_report(arguments.data, chosen)
        if arguments.write:
            save_weights(fitted)
