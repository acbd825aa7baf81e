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
LEAST_PROBABILITY = 1e-4  # An entry of the lexicon stays if it is above this in either direction.
LONGEST = 200  # Words in a sentence that is trained on.
MOST_CELLS = 100_000_000  # About 200,000 pairs of 22 words, and 1.5 GB.


class Parameters(NamedTuple):
    """A word model's estimates, for both directions.

    `keys` has the two word ids of each row of `lexicon`; both are entries × 2. `unlinked` is words
    × 2, and `jumps` is 2 × (JUMPS + 1).
    """

    keys: Ids
    lexicon: Floats
    unlinked: Floats
    jumps: Floats


def train(pairs: Iterable[WordPair]) -> WordModel:
    """Train a word model on pairs of sentences.

    Identical words are added as pairs that count ten times (Regneri & Wang, section 5.1).
    """
    numbering = Numbering({})
    a, a_starts, b, b_starts = numbering.bitext(_sample(pairs))
    words = len(numbering.added)
    frequencies = np.stack([np.bincount(side, minlength=words + 1) for side in (b, a)], 1)
    # Each word that both sides use, paired with itself: all the words of monolingual text, and
    # the names, numbers and punctuation of bilingual text.
    shared = np.flatnonzero(frequencies.all(1)).astype(np.int32)
    shared_ends = np.arange(1, len(shared) + 1)
    weights = np.repeat(np.array([1, IDENTICAL_COPIES], "f4"), [len(a_starts) - 1, len(shared)])
    bitext = Bitext(
        np.concatenate([a, shared]),
        np.concatenate([a_starts, len(a) + shared_ends]),
        np.concatenate([b, shared]),
        np.concatenate([b_starts, len(b) + shared_ends]),
    )
    keys, lexicon, unlinked, jumps = estimate(bitext, weights, words, MODEL_ONE_ROUNDS, HMM_ROUNDS)
    entries = np.flatnonzero(np.maximum(lexicon[:, 0], lexicon[:, 1]) > LEAST_PROBABILITY)
    entries = entries[np.lexsort((keys[entries, 1], keys[entries, 0]))]
    return WordModel(
        numbering.added,
        starts_of(np.bincount(keys[entries, 0], minlength=words + 1)),
        keys[entries, 1],
        lexicon[entries],
        np.concatenate([unlinked, np.full((1, 2), 1e-6, np.float32)]),
        (frequencies / (frequencies.sum(0) + 1)).astype(np.float32),
        jumps,
    )


def estimate(bitext: Bitext, weights: Floats, words: int, model_one: int, hmm: int) -> Parameters:
    """Run `model_one` rounds of IBM Model 1, then `hmm` of the HMM. `weights` has one per pair."""
    slots, keys = _hmm.index_cells(*bitext, words)
    lexicon = np.ones((len(keys), 2), np.float32)
    unlinked = np.ones((words, 2), np.float32)
    distances = np.abs(np.arange(JUMPS) - JUMPS // 2 - 1)
    jumps = _jump_weights(np.tile(np.append(100 / (1 + distances), 100), (2, 1)))
    for number in range(model_one + hmm):
        is_hmm = number >= model_one
        link_counts, unlinked_counts, jump_counts = _hmm.expect(
            *bitext, weights, slots, lexicon, unlinked, jumps, STAY, is_hmm, simd.AVX2
        )
        lexicon = _hmm.maximise(keys, link_counts, words, PRIOR if is_hmm else 0)
        unlinked = (unlinked_counts / (unlinked_counts.sum(0) + 1e-9)).astype(np.float32)
        if is_hmm:
            jumps = _jump_weights(jump_counts + 10 * jumps)
    return Parameters(keys, lexicon, unlinked, jumps)


def _jump_weights(counts: Floats) -> Floats:
    """Normalise each direction's counts of jumps. The last column is for any far jump."""
    weights: Floats = counts / counts.sum(1, keepdims=True)
    weights[:, -1] = np.maximum(weights[:, -1] / FAR_POSITIONS, 1e-5)
    return np.asarray(np.maximum(weights, weights[:, -1:]), np.float32)


def _sample(pairs: Iterable[WordPair]) -> list[WordPair]:
    """Take the pairs of a usable length; of too many, every second, or fourth, and so on."""
    sample: list[WordPair] = []
    stride = 1
    cells = 0
    usable = (pair for pair in pairs if all(0 < len(side) <= LONGEST for side in pair))
    for index, pair in enumerate(usable):
        if index % stride == 0:
            sample.append(pair)
            cells += len(pair[0]) * len(pair[1])
        if cells > MOST_CELLS:
            sample = sample[::2]
            stride *= 2
            cells = sum(len(a) * len(b) for a, b in sample)
    if stride > 1:
        log.warning("the word model is trained on one sentence pair in %d, to bound memory", stride)
    return sample
