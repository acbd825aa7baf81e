"""From two documents to their segments, in passes that each learn from the last.

The first looks in a wide band, by similarity and length. The others look near its path, and know
the documents' own ratio of lengths, rates of splitting, and lexicon.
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
from paraext.model.documents import Document
from paraext.model.verdicts import NO_VERDICTS, PositionVerdicts
from paraext.segments import bands
from paraext.segments.lattice import STEPS, Lattice, Path, Side, WordEvidence
from paraext.segments.lexicon import Lexicon
from paraext.segments.punctuation import punctuation_of
from paraext.segments.terms import terms_of
from paraext.segments.times import Clock, Timing
from paraext.segments.verdicts import add_accepted_anchors
from paraext.segments.word_vectors import WordVectors
from paraext.weights import Weights, load_weights

# For each kind of evidence, which names its weights: the most passes after the first.
PASSES = {"retelling": 1, "sentence vectors": 1, "word vectors": 1, "lexicon": 5}
SETTLED = 0.9  # The share of segments that a last pass leaves as they were.
CLOSE = 0.8  # The share of a document that is in segments, where the other follows it closely.
FIRST_PASS_STEPS = 12
SURE = 0.25  # Segments above this are learnt from.
# What is expected before any segment is seen, and how many segments it counts for.
PRIOR_MISFIT = 0.2
PRIOR_STEP_SHARES = np.array(
    [0.02, 0.02, *(0.6 * 0.2 ** (m + n - 2) * min(m, n, 2) for m, n in STEPS[2:])]
)
PRIOR_SEGMENTS = 30


@dataclass(frozen=True)
class GroupEvidence:
    """A group's sentences. Without `compare`, they are compared by a lexicon alone."""

    batch: Batch
    compare: Comparison | None
    word_vectors: Sequence[Floats] | None = None
    verdicts: PositionVerdicts = NO_VERDICTS

    @cached_property
    def terms(self) -> csr_array:
        """The terms that each sentence has: (sentences, terms)."""
        return terms_of(self.batch)

    @cached_property
    def lengths(self) -> Floats:
        """Each sentence's characters without spaces, plus 1."""
        return np.array([len("".join(text.split())) + 1 for text in self.batch.texts], float)

    @cached_property
    def punctuation(self) -> Ints:
        """Each sentence's kind of ending, and whether it ends in a quotation: (2, sentences)."""
        starts = starts_of(self.batch.lengths).tolist()
        documents = [self.batch.printed[start:end] for start, end in pairwise(starts)]
        return np.hstack([punctuation_of(document) for document in documents])

    def document(self, sentences: slice) -> Document:
        """Find the document that has these sentences."""
        index = int(starts_of(self.batch.lengths).searchsorted(sentences.start))
        return self.batch.documents[index]

    def clock(self, a: slice, b: slice, sure: Ints) -> Clock | None:
        """Put two documents on one clock, if they have times and the `sure` segments show one."""
        a_times, b_times = self.document(a).times, self.document(b).times
        if not (a_times and b_times):
            return None
        timings = Timing.of(a_times, self.lengths[a]), Timing.of(b_times, self.lengths[b])
        return Clock.fitted(*timings, sure) or Clock.shared(*timings)


def find_segments(texts: GroupEvidence, a: slice, b: slice, kind: str) -> Path:
    """Cut two documents into segments, in passes until they settle. `kind` is one of PASSES.

    The scores take for granted that the documents are related.
    """
    path = build_lattice(texts, a, b, None).path(load_weights(f"segments, {kind}, first pass"))
    # Two texts in one language may be as close as translations are.
    covered = (path.spans[:, 1::2] - path.spans[:, ::2]).sum(0) / path.corners[-1]
    if kind == "retelling" and covered.max() > CLOSE and covered.min() > CLOSE / 2:
        kind = "sentence vectors"
    for _ in range(PASSES[kind]):
        before = set(map(bytes, path.spans))
        lattice = build_lattice(texts, a, b, path)
        weights = load_weights(f"segments, {kind}")
        if lattice.clock:
            weights = with_changes(weights, load_weights("segments, changes with times"))
        path = lattice.path(weights)
        after = set(map(bytes, path.spans))
        if len(before & after) >= SETTLED * len(after):
            break
    return path


def with_changes(weights: Weights, changes: Weights) -> Weights:
    """Add two sets of weights."""
    return {name: weights.get(name, 0) + changes.get(name, 0) for name in weights | changes}


def build_lattice(texts: GroupEvidence, a: slice, b: slice, earlier: Path | None) -> Lattice:
    """Build the lattice of the first pass, or of one that learns from an `earlier` path."""
    sure = sure_spans(earlier) if earlier else np.empty((0, 4), np.int64)
    lengths = _normalise_lengths(texts.lengths[a], texts.lengths[b], sure)
    verdicts = texts.verdicts.between(a, b)
    compare = texts.compare
    positions = a, b
    if earlier or not compare:
        lexicon = Lexicon((texts.terms[a], texts.terms[b]), sure)
    if not compare:
        height, width = map(len, lengths)
        compare = lexicon.comparison()
        positions = slice(0, height), slice(height, height + width)
    sides = (
        Side(positions[0], lengths[0], *texts.punctuation[:, a]),
        Side(positions[1], lengths[1], *texts.punctuation[:, b]),
    )
    if not earlier:
        anchors = add_accepted_anchors(bands.find_anchors(compare, *positions), verdicts)
        band = bands.around_anchors(anchors)
        return Lattice(sides, band, compare, {}, np.zeros(FIRST_PASS_STEPS), PRIOR_MISFIT, verdicts)

    words: dict[str, WordEvidence] = {}
    if texts.word_vectors:
        words["vectors"] = WordVectors(texts.word_vectors[a], texts.word_vectors[b])
    words["lexicon"] = lexicon
    paths = [earlier.corners]
    if not texts.compare:
        # A better lexicon may find anchors where the last pass was lost.
        paths.append(bands.find_anchors(compare, *positions))
    if clock := texts.clock(a, b, sure):
        paths.append(clock.path())
    band = bands.along_paths(*paths)
    misfit = _usual_misfit(*lengths, sure)
    return Lattice(sides, band, compare, words, _step_bias(earlier), misfit, verdicts, clock)


def sure_spans(path: Path) -> Ints:
    """Select the segments that are learnt from."""
    return path.spans[path.scores > SURE]


def _step_bias(path: Path) -> Floats:
    """Take the log of how much more often than usual a path takes each of STEPS."""
    seen = np.pad(path.counts, (0, len(STEPS) - len(path.counts)))
    counts = seen + PRIOR_SEGMENTS * PRIOR_STEP_SHARES
    bias: Floats = np.log(counts / counts[2:].sum() / PRIOR_STEP_SHARES)
    return bias


def _normalise_lengths(a: Floats, b: Floats, spans: Ints) -> tuple[Floats, Floats]:
    """Scale sentence lengths to a mean of 1, and to be equal where both sides say the same.

    The ratio is that of the segments, and while there are few, that of the documents.
    """
    a_total, b_total = (lengths.sum() for lengths in _segment_lengths(a, b, spans))
    b = b * (a_total + a.mean()) / (b_total + a.mean() * b.sum() / a.sum())
    mean = (a.sum() + b.sum()) / (len(a) + len(b))
    return a / mean, b / mean


def _usual_misfit(a: Floats, b: Floats, spans: Ints) -> float:
    """Estimate how far the two sides of a segment differ in length, over the root of their sum."""
    a_lengths, b_lengths = _segment_lengths(a, b, spans)
    misfits = abs(a_lengths - b_lengths) / np.sqrt(a_lengths + b_lengths + 0.1)
    return float((misfits.sum() + PRIOR_SEGMENTS * PRIOR_MISFIT) / (len(spans) + PRIOR_SEGMENTS))


def _segment_lengths(a: Floats, b: Floats, spans: Ints) -> tuple[Floats, Floats]:
    a_sums, b_sums = np.append(0, a.cumsum()), np.append(0, b.cumsum())
    return a_sums[spans[:, 1]] - a_sums[spans[:, 0]], b_sums[spans[:, 3]] - b_sums[spans[:, 2]]
