"""Word links from word vectors, in two logistic passes.

The first scores each two words by their likeness, their rivals and their order. The second sees
the first one's links, and so can join a free word to its neighbour's partner: "passed away"
and "died".
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import chain

import numpy as np

from paraext import _words
from paraext.base import simd
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.base.threads import blocks_of, map_on_threads
from paraext.model.sentences import Pair, Rewordings
from paraext.weights import Weights, load_weights
from paraext.words.links import WordLinks
from paraext.words.table import PairTable

THRESHOLD = 0.4
BLOCK = 256  # Pairs that one thread links at a time.
LIKENESS = (
    "cosine",
    "cosine of content words",
    "same stem",
    "same stem of content words",
    "stem is elsewhere",
    "preference",
    "log preference",
    "behind the best",
    "in order",
    "neighbours alike",
    "distance",
    "word and punctuation",
)
CONTEXT = (
    "first pass",
    "both free",
    "both taken",
    "taken by its like",
    "diagonal linked",
    "lone stop word",
    "links near",
    "links near a stop word",
    "beside a link",
    "joins a rewording",
    "joins from afar",
    "joins and closes a gap",
    "article joins",
    "particle joins",
)
PASSES = {"first pass": LIKENESS, "second pass": LIKENESS + CONTEXT}
Model = tuple[Floats, Floats]  # The weights of the two passes, each with its bias last.


def align_words(pairs: Sequence[Pair], aligner: str, rewordings: Rewordings) -> list[WordLinks]:
    """Link the words of pairs whose sentences have the word vectors of the named aligner."""
    return align(PairTable(pairs), fitted_model(aligner), rewordings)


@cache
def fitted_model(aligner: str) -> Model:
    """Load the weights that were fitted for the named aligner's word vectors."""
    return model_of([load_weights(f"words, {aligner}, {name}") for name in PASSES])


def model_of(passes: Sequence[Weights]) -> Model:
    """Lay out each pass's named weights in the order that the kernel takes them."""
    first, second = (
        np.array([weights[name] for name in (*names, "bias")], np.float32)
        for weights, names in zip(passes, PASSES.values(), strict=True)
    )
    return first, second


def align(table: PairTable, model: Model, rewordings: Rewordings = frozenset()) -> list[WordLinks]:
    """Link the words of each pair of a table. The words of a rewording count as alike."""
    blocks = blocks_of(len(table.pairs), BLOCK)
    link = partial(_link_block, table, table.vectors, model, rewording_keys(rewordings))
    return list(chain.from_iterable(map_on_threads(link, blocks, worth=len(blocks) > 1)))


@lru_cache(maxsize=1)
def rewording_keys(rewordings: Rewordings) -> Ints:
    """Give each rewording the key by which the kernel finds it from two rows of a table."""
    return np.sort(np.array([hash(a) ^ hash(b) for a, b in rewordings], np.int64))


def _link_block(
    table: PairTable, vectors: Floats, model: Model, keys: Ints, block: slice
) -> list[WordLinks]:
    bounds = table.bounds[block]
    arrays = _words.link(table.words, vectors, bounds, keys, *model, THRESHOLD, simd.AVX2)
    return list(_by_pair(table.lengths[block], *arrays[:3]))


def _by_pair(
    lengths: Ints, chances: Floats, cosines: Floats, associations: Floats
) -> Iterator[WordLinks]:
    """Cut the kernel's arrays into those of each pair, whose sides have these `lengths`."""
    cell_starts = starts_of(lengths.prod(1))
    linked = np.flatnonzero(chances > THRESHOLD)
    link_starts = np.searchsorted(linked, cell_starts)
    pair_of = np.repeat(np.arange(len(lengths)), np.diff(link_starts))
    links = np.stack(np.divmod(linked - cell_starts[pair_of], lengths[pair_of, 1]), axis=1)
    scores = chances[linked]
    edges = link_starts.tolist()
    cell = word = 0
    for index, (height, width) in enumerate(lengths.tolist()):
        cells = slice(cell, cell + height * width)
        of_pair = slice(edges[index], edges[index + 1])
        yield WordLinks(
            links[of_pair],
            scores[of_pair],
            associations[word : word + height],
            associations[word + height : word + height + width],
            chances[cells].reshape(height, width),
            cosines[cells].reshape(height, width),
        )
        cell = cells.stop
        word += height + width
