"""From two documents to their segments, in passes that each learn from the last.

The first looks in a wide band, by similarity and length. The others look near its path, and know
the documents' own ratio of lengths, habits of splitting, and lexicon.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from paraext.base.arrays import Floats, Ints, starts_of
from paraext.matching.similarity import Comparison
from paraext.model.batches import Batch
from paraext.model.verdicts import NO_VERDICTS, PositionVerdicts
from paraext.segments import bands
from paraext.segments.lattice import STEPS, Lattice, Path, Side, Words
from paraext.segments.lexicon import Lexicon
from paraext.segments.pieces import WordVectors
from paraext.segments.punctuation import marks
from paraext.segments.terms import terms_of
from paraext.segments.verdicts import through
from paraext.weights import fitted

# For each kind of evidence, which names its weights: the most passes after the first.
PASSES = {"retelling": 1, "sentence vectors": 1, "word vectors": 1, "lexicon": 5}
SETTLED = 0.9  # The share of segments that a last pass leaves as they were.
CLOSE = 0.8  # The share of a document that is in segments, where the other follows it closely.
FIRST_STEPS = 12
SURE = 0.25  # Segments above this are learnt from.
SPREAD, FEW = 0.2, 30  # The misfit to expect, and the segments that outweigh what is expected.
USUAL = np.array([0.02, 0.02, *(0.6 * 0.2 ** (m + n - 2) * min(m, n, 2) for m, n in STEPS[2:])])


@dataclass(frozen=True)
class Texts:
    """A group's sentences. Without `compare`, they are compared by a lexicon alone."""

    batch: Batch
    compare: Comparison | None
    word_vectors: Sequence[Floats] | None = None
    verdicts: PositionVerdicts = NO_VERDICTS

    @cached_property
    def terms(self) -> csr_array:
        return terms_of(self.batch)

    @cached_property
    def lengths(self) -> Floats:
        return np.array([len("".join(text.split())) + 1 for text in self.batch.texts], float)

    @cached_property
    def marks(self) -> Ints:
        starts = starts_of(self.batch.lengths).tolist()
        return np.hstack([marks(self.batch.printed[start:end]) for start, end in pairwise(starts)])


def segments(texts: Texts, a: slice, b: slice, kind: str) -> Path:
    path = lattice(texts, a, b, None).path(fitted(f"segments, {kind}, first pass"))
    # Two texts in one language may be as close as translations are.
    taken = (path.spans[:, 1::2] - path.spans[:, ::2]).sum(0) / path.corners[-1]
    if kind == "retelling" and taken.max() > CLOSE and taken.min() > CLOSE / 2:
        kind = "sentence vectors"
    for _ in range(PASSES[kind]):
        earlier, path = path, lattice(texts, a, b, path).path(fitted(f"segments, {kind}"))
        before, after = (set(map(bytes, own.spans)) for own in (earlier, path))
        if len(before & after) >= SETTLED * len(after):
            break
    return path


def lattice(texts: Texts, a: slice, b: slice, earlier: Path | None) -> Lattice:
    sure = earlier.spans[earlier.scores > SURE] if earlier else np.empty((0, 4), np.int64)
    lengths, places = _lengths(texts.lengths[a], texts.lengths[b], sure), (a, b)
    words: dict[str, Words] = {}
    compare, verdicts = texts.compare, texts.verdicts.between(a, b)
    if earlier or not compare:
        lexicon = Lexicon((texts.terms[a], texts.terms[b]), sure)
    if not compare:
        height, width = map(len, lengths)
        compare, places = lexicon.comparison(), (slice(0, height), slice(height, height + width))
    x, y = (Side(places[k], lengths[k], *texts.marks[:, own]) for k, own in enumerate((a, b)))
    if not earlier:
        band = bands.between(through(bands.anchors(compare, *places), verdicts))
        return Lattice((x, y), band, compare, words, np.zeros(FIRST_STEPS), SPREAD, verdicts)

    if texts.word_vectors:
        words["vectors"] = WordVectors(texts.word_vectors[a], texts.word_vectors[b])
    words["lexicon"] = lexicon
    # A better lexicon may find anchors where the last pass was lost.
    guides = [] if texts.compare else [bands.anchors(compare, *places)]
    counts = np.pad(earlier.counts, (0, len(STEPS) - len(earlier.counts))) + FEW * USUAL
    habits = np.log(counts / counts[2:].sum() / USUAL)
    band = bands.along(earlier.corners, *guides)
    return Lattice((x, y), band, compare, words, habits, _spread(*lengths, sure), verdicts)


def _lengths(a: Floats, b: Floats, spans: Ints) -> tuple[Floats, Floats]:
    """The ratio is that of the segments, and while there are few, that of the documents."""
    x, y = (own.sum() for own in _of_spans(a, b, spans))
    b = b * (x + a.mean()) / (y + a.mean() * b.sum() / a.sum())
    mean = (a.sum() + b.sum()) / (len(a) + len(b))
    return a / mean, b / mean


def _spread(a: Floats, b: Floats, spans: Ints) -> float:
    x, y = _of_spans(a, b, spans)
    return float(((abs(x - y) / np.sqrt(x + y + 0.1)).sum() + FEW * SPREAD) / (len(spans) + FEW))


def _of_spans(a: Floats, b: Floats, spans: Ints) -> tuple[Floats, Floats]:
    x, y = (np.append(0, own.cumsum()) for own in (a, b))
    return x[spans[:, 1]] - x[spans[:, 0]], y[spans[:, 3]] - y[spans[:, 2]]
