"""Training a word model by expectation maximisation: IBM Model 1, then the HMM."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from paraext import _hmm
from paraext.base import simd
from paraext.base.arrays import Floats, Ids, starts_of
from paraext.words.bitext import Bitext, Numbering, WordPair
from paraext.words.hmm import JUMPS, STAY, WordModel

log = logging.getLogger("paraext")

MODEL_ONE_ROUNDS, HMM_ROUNDS = 3, 2
IDENTICAL_COPIES = 10
PRIOR = 1.0
FAR_POSITIONS = 16  # About how many positions share the weight of a far jump.
KEPT = 1e-4
LONGEST = 200  # Words in a sentence that is trained on.
MOST_CELLS = 100_000_000  # About 200,000 pairs of 22 words, and 1.5 GB.


class Parameters(NamedTuple):
    keys: Ids
    lexicon: Floats
    unlinked: Floats
    jumps: Floats


def train(pairs: Iterable[WordPair]) -> WordModel:
    numbering = Numbering({})
    a, a_starts, b, b_starts = numbering.bitext(_sample(pairs))
    words = len(numbering.added)
    frequencies = np.stack([np.bincount(side, minlength=words + 1) for side in (b, a)], 1)
    # Each word that both sides use, paired with itself: all the words of monolingual text, and
    # the names, numbers and punctuation of bilingual text.
    shared = np.flatnonzero(frequencies.all(1)).astype(np.int32)
    tail = np.arange(1, len(shared) + 1)
    weights = np.repeat(np.array([1, IDENTICAL_COPIES], "f4"), [len(a_starts) - 1, len(shared)])
    bitext = Bitext(
        np.concatenate([a, shared]),
        np.concatenate([a_starts, len(a) + tail]),
        np.concatenate([b, shared]),
        np.concatenate([b_starts, len(b) + tail]),
    )
    keys, lexicon, unlinked, jumps = estimate(bitext, weights, words, MODEL_ONE_ROUNDS, HMM_ROUNDS)
    kept = np.flatnonzero(np.maximum(lexicon[:, 0], lexicon[:, 1]) > KEPT)
    kept = kept[np.lexsort((keys[kept, 1], keys[kept, 0]))]
    return WordModel(
        numbering.added,
        starts_of(np.bincount(keys[kept, 0], minlength=words + 1)),
        keys[kept, 1],
        lexicon[kept],
        np.concatenate([unlinked, np.full((1, 2), 1e-6, np.float32)]),
        (frequencies / (frequencies.sum(0) + 1)).astype(np.float32),
        jumps,
    )


def estimate(bitext: Bitext, weights: Floats, words: int, model_one: int, hmm: int) -> Parameters:
    """The parameters after so many rounds of each model."""
    slots, keys = _hmm.index_cells(*bitext, words)
    lexicon, unlinked = np.ones((len(keys), 2), np.float32), np.ones((words, 2), np.float32)
    distances = np.abs(np.arange(JUMPS) - JUMPS // 2 - 1)
    jumps = _jump_weights(np.tile(np.append(100 / (1 + distances), 100), (2, 1)))
    for number in range(model_one + hmm):
        ordered = number >= model_one
        links, loose, jumped = _hmm.expect(
            *bitext, weights, slots, lexicon, unlinked, jumps, STAY, ordered, simd.AVX2
        )
        lexicon = _hmm.maximise(keys, links, words, PRIOR if ordered else 0)
        unlinked = (loose / (loose.sum(0) + 1e-9)).astype(np.float32)
        if ordered:
            jumps = _jump_weights(jumped + 10 * jumps)
    return Parameters(keys, lexicon, unlinked, jumps)


def _jump_weights(counts: Floats) -> Floats:
    weights: Floats = counts / counts.sum(1, keepdims=True)
    weights[:, -1] = np.maximum(weights[:, -1] / FAR_POSITIONS, 1e-5)
    return np.asarray(np.maximum(weights, weights[:, -1:]), np.float32)


def _sample(pairs: Iterable[WordPair]) -> list[WordPair]:
    """The pairs of a usable length; of too many, every second, or fourth, and so on."""
    kept: list[WordPair] = []
    stride, cells = 1, 0
    usable = (pair for pair in pairs if all(0 < len(side) <= LONGEST for side in pair))
    for index, pair in enumerate(usable):
        if index % stride == 0:
            kept.append(pair)
            cells += len(pair[0]) * len(pair[1])
        if cells > MOST_CELLS:
            kept, stride = kept[::2], 2 * stride
            cells = sum(len(a) * len(b) for a, b in kept)
    if stride > 1:
        log.warning("the word model is trained on one sentence pair in %d, to bound memory", stride)
    return kept
