"""Fit the weights of the passes that cut two documents into segments.

    python -m bench.fit_segments DATA [--kinds KIND...] [--write | --only PART...]

Translations are fitted on textberg and mac, and retellings on every second fable.
Each pair also counts with a preface and a gap. With `--only`, just those parts are
fitted on, so the figures for the others are for unseen text.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from bench.data import table
from bench.fitting import save
from bench.segment_data import errors_left, gold_pairs, strict, with_gaps
from paraext import _segments
from paraext.encoders.hub import DEFAULT_ENCODER, MULTILINGUAL
from paraext.encoders.static import StaticEncoder
from paraext.encoders.torch import TorchEncoder
from paraext.matching import similarity
from paraext.model.batches import Batch
from paraext.model.documents import Document
from paraext.model.sentences import Sentence
from paraext.segments.lattice import OF_A_MATCH
from paraext.segments.passes import PASSES, Texts, lattice

OF_A_STEP = "match", "extra", "many to many", "habit", "skip", "skip by length", "skip unended"
CLAMP, RIDGE = 40, 0.1


@cache
def encoded(model, texts):
    """Each text's sentence vector and word vectors."""
    batch = Batch.of(list(map(Sentence, texts)))
    found = TorchEncoder(model, "cpu", inner=True).encode(batch, words=True)
    return dict(zip(texts, zip(*found, strict=True), strict=True))


def texts_of(gold, kind, known):
    batch = Batch.of_documents([Document("", own) for own in gold.texts])
    if kind == "lexicon":
        return Texts(batch, None)
    if kind == "retelling":
        vectors = StaticEncoder(DEFAULT_ENCODER).encode(batch, words=False).sentences
        return Texts(batch, similarity.static(batch, vectors))
    vectors, words = zip(*map(known.__getitem__, batch.texts), strict=True)
    compare = similarity.across_languages(batch, np.array(vectors))
    return Texts(batch, compare, words if kind == "word vectors" else None)


def lattice_of(gold, texts, earlier):
    height, width = map(len, gold.texts)
    return lattice(texts, slice(0, height), slice(height, height + width), earlier)


def clamps(gold, grid):
    """A bonus for each step that is in the gold alignment, as far as the band and steps allow."""
    (first, offsets), steps = grid.band, list(map(tuple, grid.steps.tolist()))
    bonus = np.zeros((offsets[-1], len(steps)), np.float32)
    for x, y in (segments := gold.segments):
        i, j, step = x[-1] + 1, y[-1] + 1, (len(x), len(y))
        if step == (i - x[0], j - y[0]) and step in steps and first[i] <= j <= grid.band.last(i):
            bonus[offsets[i] + j - first[i], steps.index(step)] = CLAMP
    rows = np.repeat(np.arange(len(first)), np.diff(offsets))
    for side, ends in enumerate([rows, first[rows] + np.arange(len(rows)) - offsets[rows]]):
        taken = [index + 1 for segment in segments for index in segment[side]]
        bonus[:, side] = CLAMP / 2 * ~np.isin(ends, taken)
    return bonus


def fit(golds, grids):
    """For the likelihood of the gold paths. Scores are linear in all weights but one."""
    words = [f"{name}{end}" for name in grids[0].words for end in ("", " missed")]
    names, lessons = [*OF_A_STEP, *OF_A_MATCH, *words], []
    for gold, grid in zip(golds, grids, strict=True):
        features = np.stack([grid.scores({n: n == own for n in names}) for own in names])
        lessons.append(
            ((*grid.band, grid.steps), features.reshape(len(names), -1), clamps(gold, grid))
        )
    scales = np.array([0.1 if name in words else 1 for name in [*names, ""]])

    def loss(scaled):
        weights = scaled * scales
        value, gradient = RIDGE * weights @ weights, 2 * RIDGE * weights
        for band, features, bonus in lessons:
            scores = (np.float32(weights[:-1]) @ features).reshape(bonus.shape)
            free, held = (
                _segments.expect(*band, own, weights[-1]) for own in (scores, scores + bonus)
            )
            value += free[0] - held[0]
            gradient += [*features @ (free[1] - held[1]).ravel(), free[2] - held[2]]
        return value, gradient * scales

    bounds = [(None, None)] * len(names) + [(0.1, None)]
    options = {"maxiter": 100, "ftol": 1e-8}
    found = minimize(loss, np.zeros(len(scales)), jac=True, bounds=bounds, options=options).x
    return dict(zip([*names, "skip again"], np.round(found * scales, 3).tolist(), strict=True))


def as_found(path):
    spans = ((tuple(range(i, j)), tuple(range(m, n))) for i, j, m, n in path.spans.tolist())
    return dict(zip(spans, path.scores.tolist(), strict=True))


def parts_of(data, kind):
    """By name. Those that are never fitted on end in "held out"."""
    if kind == "retelling":
        fables = [own.disjoint for own in gold_pairs(data, "fables")]
        own = fables[::2]
        apart = [g.spliced(1, 0, None, own[k - 1].texts[1]) for k, g in enumerate(own)]
        return {"fables": own, "other fables": apart, "fables, held out": fables[1::2]}
    mac = gold_pairs(data, "mac")
    return {"textberg": gold_pairs(data, "textberg"), "mac-odd": mac[::2], "mac-even": mac[1::2]}


def gapped(golds):
    if len(golds) == 1:
        return [golds[0].spliced(0, 200, 280), golds[0].spliced(1, 100, 180)]
    return [with_gaps(gold, golds[k - 1], k % 2) for k, gold in enumerate(golds)]


def report(data, kind, chosen, model):
    parts = parts_of(data, kind)
    fitted_on = chosen or [name for name in parts if not name.endswith("held out")]
    parts |= {
        f"{name}, with gaps": gapped(parts[name]) for name in fitted_on if name != "other fables"
    }
    fitted_on = [*fitted_on, *(f"{name}, with gaps" for name in fitted_on)]
    golds = [gold for own in parts.values() for gold in own]
    owners = np.repeat(list(parts), list(map(len, parts.values())))
    taught = np.flatnonzero(np.isin(owners, fitted_on))
    known = "vectors" in kind and encoded(
        model, tuple(sorted({text for gold in golds for own in gold.texts for text in own}))
    )
    texts, paths, weights = [texts_of(gold, kind, known) for gold in golds], [None] * len(golds), []
    for number in range(1 + min(PASSES[kind], 3)):
        grids = list(map(lattice_of, golds, texts, paths))
        if number < 2:
            weights.append(fit([golds[k] for k in taught], [grids[k] for k in taught]))
        paths = [grid.path(weights[-1]) for grid in grids]
    rows = (
        [name, name in fitted_on, strict(own, found), errors_left(own, found)]
        for name, own in parts.items()
        if name != "other fables"
        and (found := [as_found(paths[k]) for k in np.flatnonzero(owners == name)])
    )
    table(kind, ["set", "fitted on", "strict F1", "errors without the lowest tenth"], rows)
    return {f"segments, {kind}, first pass": weights[0], f"segments, {kind}": weights[1]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kinds", nargs="+", choices=PASSES, default=PASSES)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--encoder", default=MULTILINGUAL)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for own in arguments.kinds:
        fitted = report(arguments.data, own, arguments.only, arguments.encoder)
        save(fitted) if arguments.write else print(fitted)
