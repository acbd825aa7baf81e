"""Fit the weights of the passes that cut two documents into segments.

    python -m bench.fitting.fit_segments DATA [--kinds KIND...] [--write | --only PART...]

Translations are fitted on textberg and mac, retellings on every second fable, and times on the
subtitles of one episode.
Each pair also counts with a preface and a gap. With `--only`, just those parts are
fitted on, so the figures for the others are for unseen text.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from bench.data import print_table
from bench.fitting.common import save_weights
from bench.segment_data import errors_left, gold_pairs, strict_f1, subtitle_pairs, with_gaps
from paraext import _segments
from paraext.encoders.hub import DEFAULT_ENCODER, MULTILINGUAL
from paraext.encoders.static import StaticEncoder
from paraext.encoders.torch import TorchEncoder
from paraext.matching import similarity
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.segments.lattice import MATCH_FEATURES
from paraext.segments.passes import PASSES, GroupEvidence, build_lattice, with_changes
from paraext.segments.times import TIME_FEATURES
from paraext.weights import load_weights

OF_A_STEP = "match", "extra", "many to many", "habit", "skip", "skip by length", "skip unended"
CLAMP, RIDGE = 40, 0.1
KINDS = *PASSES, "times"
FITTED_EPISODE = "0-"
# The labelled subtitles have too few such pairs to fit these. By chance, about one pair of
# neighbouring cues in a few hundred has the same times.
PRIORS_OF_TIMES = {"far apart": -12.0, "skip a twin": -2.0, "join twins": -2.0}


@cache
def encode_texts(model, texts):
    """Map each text to its sentence vector and its word vectors."""
    batch = Batch.of(list(map(Sentence, texts)))
    vectors = TorchEncoder(model, "cpu", inner=True).encode(batch, words=True)
    return dict(zip(texts, zip(*vectors, strict=True), strict=True))


def texts_of(gold, kind, encodings):
    """Prepare a pair of documents for the passes of one kind."""
    batch = Batch.of_documents(gold.documents)
    if kind == "lexicon":
        return GroupEvidence(batch, None)
    if kind == "retelling":
        vectors = StaticEncoder(DEFAULT_ENCODER).encode(batch, words=False).sentences
        return GroupEvidence(batch, similarity.static(batch, vectors))
    vectors, words = zip(*map(encodings.__getitem__, batch.printed), strict=True)
    compare = similarity.across_languages(batch, np.array(vectors))
    return GroupEvidence(batch, compare, words if kind == "word vectors" else None)


def lattice_of(gold, texts, earlier):
    """Build a pair's lattice, after the path of the `earlier` pass if there is one."""
    height, width = map(len, gold.texts)
    return build_lattice(texts, slice(0, height), slice(height, height + width), earlier)


def gold_bonus(gold, grid):
    """Give a bonus to each gold step, as far as the band and the steps allow: cells × steps."""
    first, offsets = grid.band
    steps = list(map(tuple, grid.steps.tolist()))
    segments = gold.segments
    bonus = np.zeros((offsets[-1], len(steps)), np.float32)
    for x, y in segments:
        i, j = x[-1] + 1, y[-1] + 1
        step = len(x), len(y)
        if step == (i - x[0], j - y[0]) and step in steps and first[i] <= j <= grid.band.last(i):
            bonus[offsets[i] + j - first[i], steps.index(step)] = CLAMP
    for side, ends in enumerate(grid.band.cells()):
        matched = [index + 1 for segment in segments for index in segment[side]]
        bonus[:, side] = CLAMP / 2 * ~np.isin(ends, matched)
    return bonus


def fit(golds, grids, base=None):
    """Maximise the likelihood of the gold paths. Scores are linear in all weights but one.

    With `base`, it fits the changes to those weights that times bring.
    """
    words = [f"{name}{end}" for name in grids[0].words for end in ("", " missed")]
    names = [*OF_A_STEP, *MATCH_FEATURES, *words, *(TIME_FEATURES if base else ())]
    start = np.array([(base or {}).get(name, 0.0) for name in [*names, "skip again"]])
    examples = []
    for gold, grid in zip(golds, grids, strict=True):
        features = np.stack(
            [grid.scores({name: name == active for name in names}) for active in names]
        )
        examples.append(
            ((*grid.band, grid.steps), features.reshape(len(names), -1), gold_bonus(gold, grid))
        )
    scales = np.array([0.1 if name in words else 1 for name in [*names, ""]])

    def loss(scaled):
        changes = scaled * scales
        value, gradient = RIDGE * changes @ changes, 2 * RIDGE * changes
        weights = start + changes
        for band, features, bonus in examples:
            scores = (np.float32(weights[:-1]) @ features).reshape(bonus.shape)
            free, clamped = (
                _segments.expect(*band, values, weights[-1]) for values in (scores, scores + bonus)
            )
            value += free[0] - clamped[0]
            gradient += [*features @ (free[1] - clamped[1]).ravel(), free[2] - clamped[2]]
        return value, gradient * scales

    # Times say nothing of what a similarity is worth, so their changes suit every kind.
    fixed = [name for name in names if base and (name in words or "cosine" in name)]
    bounds = [(0, 0) if name in fixed else (None, None) for name in names]
    bounds.append((0 if base else 0.1, None))
    options = {"maxiter": 100, "ftol": 1e-8}
    scaled_weights = minimize(
        loss, np.zeros(len(scales)), jac=True, bounds=bounds, options=options
    ).x
    return dict(
        zip([*names, "skip again"], np.round(scaled_weights * scales, 3).tolist(), strict=True)
    )


def scored_segments(path):
    """Map each segment of a path, as two tuples of sentences, to its score."""
    spans = ((tuple(range(i, j)), tuple(range(m, n))) for i, j, m, n in path.spans.tolist())
    return dict(zip(spans, path.scores.tolist(), strict=True))


def load_parts(data, kind):
    """Read the gold pairs of a kind, in named parts. Those never fitted on end in "held out"."""
    if kind == "retelling":
        fables = [gold.disjoint for gold in gold_pairs(data, "fables")]
        even = fables[::2]
        unrelated = [gold.spliced(1, 0, None, even[k - 1].texts[1]) for k, gold in enumerate(even)]
        return {"fables": even, "other fables": unrelated, "fables, held out": fables[1::2]}
    mac = gold_pairs(data, "mac")
    return {"textberg": gold_pairs(data, "textberg"), "mac-odd": mac[::2], "mac-even": mac[1::2]}


def gapped_variants(golds):
    """Give each pair a preface and a gap. A lone pair comes twice, with a gap in either side."""
    if len(golds) == 1:
        return [golds[0].spliced(0, 200, 280), golds[0].spliced(1, 100, 180)]
    return [with_gaps(gold, golds[k - 1], k % 2) for k, gold in enumerate(golds)]


def fit_and_report(data, kind, chosen, model):
    """Fit the first pass and the later ones, print each part's figures, and return the weights."""
    parts = load_parts(data, kind)
    fitted_on = chosen or [name for name in parts if not name.endswith("held out")]
    parts |= {
        f"{name}, with gaps": gapped_variants(parts[name])
        for name in fitted_on
        if name != "other fables"
    }
    fitted_on = [*fitted_on, *(f"{name}, with gaps" for name in fitted_on)]
    golds = [gold for part in parts.values() for gold in part]
    owners = np.repeat(list(parts), list(map(len, parts.values())))
    training = np.flatnonzero(np.isin(owners, fitted_on))
    encodings = None
    if "vectors" in kind:
        distinct = {text for gold in golds for side in gold.texts for text in side}
        encodings = encode_texts(model, tuple(sorted(distinct)))
    texts = [texts_of(gold, kind, encodings) for gold in golds]
    paths = [None] * len(golds)
    weights = []
    for number in range(1 + min(PASSES[kind], 3)):
        grids = list(map(lattice_of, golds, texts, paths))
        if number < 2:
            weights.append(fit([golds[k] for k in training], [grids[k] for k in training]))
        paths = [grid.path(weights[-1]) for grid in grids]
    rows = []
    for name, part in parts.items():
        if part and name != "other fables":
            predicted = [scored_segments(paths[k]) for k in np.flatnonzero(owners == name)]
            scores = strict_f1(part, predicted), errors_left(part, predicted)
            rows.append([name, name in fitted_on, *scores])
    print_table(kind, ["set", "fitted on", "strict F1", "errors without the lowest tenth"], rows)
    return {f"segments, {kind}, first pass": weights[0], f"segments, {kind}": weights[1]}


def fit_times(data):
    """Fit the changes that times bring, on the first episode, and print each group's figure."""
    golds = subtitle_pairs(data)
    texts = {name: texts_of(gold, "lexicon", None) for name, gold in golds.items()}
    base = load_weights("segments, lexicon")
    first_pass = load_weights("segments, lexicon, first pass")
    paths = {name: lattice_of(golds[name], texts[name], None).path(first_pass) for name in golds}
    fitted_on = [name for name in golds if name.startswith(FITTED_EPISODE)]
    for _ in range(2):
        grids = {name: lattice_of(golds[name], texts[name], paths[name]) for name in golds}
        changes = fit(
            [golds[name] for name in fitted_on], [grids[name] for name in fitted_on], base
        )
        changes |= PRIORS_OF_TIMES
        paths = {name: grid.path(with_changes(base, changes)) for name, grid in grids.items()}
    rows = (
        [name, name in fitted_on, strict_f1([golds[name]], [scored_segments(path)])]
        for name, path in paths.items()
    )
    print_table("times", ["group", "fitted on", "strict F1"], rows)
    return {
        "segments, changes with times": {name: value for name, value in changes.items() if value}
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--encoder", default=MULTILINGUAL)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for kind in arguments.kinds:
        if kind == "times":
            fitted = fit_times(arguments.data)
        else:
            fitted = fit_and_report(arguments.data, kind, arguments.only, arguments.encoder)
        if arguments.write:
            save_weights(fitted)
        else:
            print(fitted)
