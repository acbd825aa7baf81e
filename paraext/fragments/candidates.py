"""The pairs of phrases that word links join, with what the links and the parses say of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraext import _candidates, _constituents, _triviality
from paraext.base.arrays import Ints
from paraext.base.threads import blocks_of, map_on_threads
from paraext.fragments.syntax_table import syntax_table
from paraext.meaning import Questions, overlap
from paraext.weights import Features
from paraext.words.aligned import AlignedPairs

# Of phrases, in the order of pyext/syntax_table.pxi. TO is an infinitive. OF is what "of" leads,
# which completes the word before it: "in view of".
KINDS = "NP", "PP", "OF", "ADJP", "VP", "TO", "S", "SBAR"
START, END, KIND = range(3)  # The first columns of a phrase.
# Kinds that can say the same: "after the king's death" and "once the monarch had died".
UNLIKE = [
    *[("PP", other) for other in ("SBAR", "TO", "ADJP")],
    *[("SBAR", other) for other in ("NP", "TO")],
]
COMPATIBLE = np.array(
    [[x == y or (x, y) in UNLIKE or (y, x) in UNLIKE for y in KINDS] for x in KINDS], np.uint8
)
SYNTAX_FEATURES = (
    "heads linked",
    "heads alike",
    "if parallel: heads alike",
    "other preposition",
    "governors linked",
    "same role",
    "cut short, a",
    "cut short, b",
    "noun phrase",
    "prepositional phrase",
    "clause",
    "unlike kinds",
)
REWORDED, RENUMBERED, TRIVIAL = range(3)
BLOCK = 512  # Links that one thread searches at a time.


class Candidates(NamedTuple):
    """Pairs of phrases that may become fragments.

    `questions` has each one's link and spans, and `kinds` the KINDS of its phrases (candidates ×
    2). Its `triviality` is RENUMBERED if it only writes a number in another way, and TRIVIAL if it
    only inflects, adds words, changes a small word or names a pronoun.
    """

    questions: Questions
    kinds: Ints
    triviality: NDArray[np.uint8]
    features: Features

    def only(self, chosen: Ints) -> "Candidates":
        """Take the candidates at these indices."""
        features = {name: values[chosen] for name, values in self.features.items()}
        kinds, triviality = self.kinds[chosen], self.triviality[chosen]
        return Candidates(self.questions.only(chosen), kinds, triviality, features)


def candidates(pairs: AlignedPairs, *, keep_trivial: bool = False) -> Candidates:
    """Find the candidates of a group's links, whose sentences are parsed."""
    table = pairs.table
    nodes = syntax_table(table.sentences)
    phrases, phrase_starts = _constituents.phrases(nodes, table.starts)
    rows = _search(pairs, phrases, table.bounds_in(phrase_starts))
    links = rows[:, 0].copy()
    phrase_pairs = phrases[rows[:, 1:]]  # Candidates × 2 × a phrase's columns.
    spans = phrase_pairs[:, :, [START, END]].reshape(-1, 4)
    triviality = _triviality.classify(table.words, nodes, table.bounds[links], spans)

    wanted = np.flatnonzero((triviality != TRIVIAL) | keep_trivial)
    questions = Questions(table, links, spans).only(wanted)
    features = overlap.features(pairs, questions.links, questions.spans)
    syntax_values = _candidates.describe(pairs.arrays, phrases, rows[wanted], features["parallel"])
    features |= zip(SYNTAX_FEATURES, syntax_values.T, strict=True)
    return Candidates(questions, phrase_pairs[wanted, :, KIND], triviality[wanted], features)


def _search(pairs: AlignedPairs, phrases: Ints, phrase_bounds: Ints) -> Ints:
    """Find each two phrases that word links join: rows of their link and their two indices."""
    arrays = pairs.arrays
    blocks = blocks_of(len(pairs), BLOCK)

    def search(block: slice) -> Ints:
        rows = _candidates.search(
            arrays.part(block), phrases, phrase_bounds[block], COMPATIBLE, overlap.MOST_LEAKAGE
        )
        rows[:, 0] += block.start
        return rows

    parts = map_on_threads(search, blocks, worth=len(blocks) > 1)
    return np.concatenate([np.empty((0, 3), np.int64), *parts])
