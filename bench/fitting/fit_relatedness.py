"""Fit the chance that the two sides of a segment have to do with each other.

    python -m bench.fitting.fit_relatedness DATA [--kinds KIND...] [--write]

Fit the segments' own weights first. Translations are stretches of 1 to 200 segments from ntrex,
europarl, every second chapter of mac and one episode's subtitles. Each also comes beside another
stretch, beside unrelated sentences of just the right lengths, and with its middle replaced.
Retellings are every second fable, the first chapters of bible, and mismatched pairs of those.
"""

import argparse
import random
from pathlib import Path
from string import ascii_letters

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from bench.corpora import read_lines
from bench.fitting.common import (
    cached,
    concatenated,
    feature_matrix,
    named_weights,
    save_weights,
)
from bench.fitting.fit_segments import FITTED_EPISODE, encode_texts, texts_of
from bench.segment_data import Gold, gold_pairs, subtitle_pairs
from paraext.encoders.hub import MULTILINGUAL
from paraext.segments.passes import find_segments
from paraext.segments.segmenters import RELATEDNESS, path_features

KINDS = "lexicon", "sentence vectors", "retelling"
SIZES = {1: 2, 3: 3, 5: 3, 8: 3, 12: 3, 25: 2, 60: 2, 200: 3}  # And how many stretches have each.
LINE_PARALLEL = "ntrex.de", "ntrex.fi", "ntrex.el", "ntrex.fr", "ntrex.sv", "europarl.cs"
ENCODED = 160  # Segments of each source, where an encoder must read them.
RIDGE = 0.3


def line_parallel(data, name):
    texts = tuple(read_lines(data, file) for file in (f"{name.partition('.')[0]}.en", name))
    return Gold(texts, 2 * ([[k] for k in range(len(texts[0]))],))


def stretch(gold, first, size):
    """Cut out so many gold segments, with the lone sentences among them."""
    segments = sorted(gold.segments)[first : first + size]
    parts = [
        slice(min(min(pair[k]) for pair in segments), max(max(pair[k]) for pair in segments) + 1)
        for k in (0, 1)
    ]
    return Gold(
        *(
            tuple(side and side[part] for side, part in zip(field, parts, strict=True))
            for field in gold
        )
    )


def mismatched(gold, other):
    """Put one pair's first side beside another's second."""
    texts = gold.texts[0], other.texts[1]
    events = tuple([[] for _ in side] for side in texts)
    return Gold(texts, events, (gold.times[0], other.times[1]))


def in_another_script(gold):
    """Write the second side in other letters, so that it shares no name with the first."""
    letters = str.maketrans(
        ascii_letters, "".join(map(chr, [*range(1072, 1098), *range(1040, 1066)]))
    )
    return gold._replace(texts=(gold.texts[0], [text.translate(letters) for text in gold.texts[1]]))


def of_like_length(texts, pool, draw):
    """Replace each text by another from the pool that is about as long, with no repeats."""
    pool = sorted(set(pool) - set(texts))
    draw.shuffle(pool)
    for text in texts:
        if pool:
            yield pool.pop(min(range(len(pool)), key=lambda k: abs(len(pool[k]) - len(text)) // 4))


def translation_examples(sources):
    """Yield stretches of the sources, and their unrelated variants."""
    draw = random.Random(0)
    for source in sources:
        total = len(source.segments)
        for size in (min(size, total // 2) for size, count in SIZES.items() for _ in range(count)):
            first = draw.randrange(total // 2 - size + 1)
            starts = draw.sample([first, first + total // 2], 2)
            gold, other = (stretch(source, start, size) for start in starts)
            yield gold
            if source.times[0] or draw.random() < 0.5:
                yield mismatched(gold, other)
                continue
            decoys = list(of_like_length(gold.texts[1], source.texts[1], draw))
            yield gold.spliced(1, 0, None, decoys)
            if size >= 25:
                middle = slice(len(decoys) // 3, 2 * len(decoys) // 3)
                yield gold.spliced(1, middle.start, middle.stop, decoys[middle])


def examples_of(data, kind):
    """List the pairs of documents that a kind is fitted on."""
    if kind == "retelling":
        golds = [*gold_pairs(data, "fables")[::2], *gold_pairs(data, "bible")[:200:13]]
        return golds + [mismatched(gold, golds[k - 3]) for k, gold in enumerate(golds)]
    episode = [
        gold for name, gold in subtitle_pairs(data).items() if name.startswith(FITTED_EPISODE)
    ]
    untimed = [Gold(gold.texts, gold.events) for gold in episode]
    chapters = gold_pairs(data, "mac")[::2]
    news = [line_parallel(data, name) for name in LINE_PARALLEL]
    if kind == "lexicon":
        ciphered = map(in_another_script, episode)
        examples = list(translation_examples([*news, *chapters, *episode, *ciphered, *untimed]))
        long = [stretch(gold, 0, max(SIZES)) for gold in (*chapters, *untimed, *news)]
        return examples + [mismatched(gold, long[k - 1]) for k, gold in enumerate(long[:-4])]
    sources = [stretch(gold, 0, ENCODED) for gold in (*news[:2], chapters[0], untimed[0])]
    return list(translation_examples(3 * sources))


def holds_gold_pair(gold, span):
    a, b = (
        {event for events in of_side[start:end] for event in events or ()}
        for of_side, start, end in zip(gold.events, span[::2], span[1::2], strict=True)
    )
    return bool(a & b)


def has_gold_partners(gold, span):
    """Tell whether both sides have a partner somewhere. The lattice says if it is each other."""
    sides = zip(gold.events, span[::2], span[1::2], strict=True)
    return all(any(of_side[start:end]) for of_side, start, end in sides)


def regress_upwards(features, labels, importance):
    """Fit a logistic regression in which no evidence counts against, however they overlap."""
    inputs = feature_matrix(features)

    def loss(weights):
        odds = inputs @ weights
        value = importance @ (np.logaddexp(0, odds) - labels * odds) + RIDGE * weights @ weights / 2
        return value, inputs.T @ (importance * (expit(odds) - labels)) + RIDGE * weights

    bounds = [(None if name.startswith("segments") else 0, None) for name in features]
    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, bounds=[*bounds, (None, None)]).x


def fit(data, kind):
    """Fit one kind's weights. A long pair counts for the root of its segments."""
    golds = examples_of(data, kind)
    encodings = None
    if "vectors" in kind:
        distinct = tuple(sorted({text for gold in golds for side in gold.texts for text in side}))
        encodings = cached("labse", distinct, lambda: encode_texts(MULTILINGUAL, distinct))
    is_related = holds_gold_pair if kind == "retelling" else has_gold_partners
    parts, labels, importance = [], [], []
    for gold in golds:
        texts = texts_of(gold, kind, encodings)
        height, width = map(len, gold.texts)
        documents = slice(0, height), slice(height, height + width)
        path = find_segments(texts, *documents, kind)
        if size := len(path.spans):
            parts.append(path_features(texts, *documents, path))
            labels += [is_related(gold, span) for span in path.spans.tolist()]
            importance += [size**-0.5] * size
    features = concatenated(parts)
    weights = regress_upwards(features, np.array(labels), np.array(importance))
    return {RELATEDNESS[kind]: named_weights(features, weights)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for kind in arguments.kinds:
        fitted = fit(arguments.data, kind)
        print(fitted)
        if arguments.write:
            save_weights(fitted)
