"""What speaks for a link: the order of its two documents, its rivals, and third documents."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paraext import _posterior
from paraext.arrays import Floats, Ints, starts_of
from paraext.matching.windows import MARGIN, Window, windows
from paraext.similarity import Comparison
from paraext.sparse import SparseRows

SHARPNESS, NEUTRAL = 9.0, 0.25  # A match weighs exp(SHARPNESS * (similarity - NEUTRAL)).
EXTEND, ADJOIN = 0.7, 3.0
REACH = 4
FAINT = 0.01  # A posterior below this is not passed on to neighbours or to third documents.
CANDIDATE = 0.002
WITNESSES = 10  # The most documents that are asked about a link, which keeps time quadratic.


class Cells(NamedTuple):
    """Candidate links (a, b), each with what its own two documents say."""

    a: Ints
    b: Ints
    similarity: Floats
    posterior: Floats
    nearby: Floats  # The posterior of the cells around it.
    preference: Floats  # How far the two prefer each other to their rivals, whatever the order.
    free: Floats  # The chance that the ordered alignment links neither.
    coverage: Floats  # The share of the sentences around them that the alignment links.


class Evidence(NamedTuple):
    cells: Cells
    shared: Floats  # The sum over third sentences of the posteriors of linking to both.
    a_elsewhere: Floats  # The sum of a's posteriors with the witnesses' sentences.
    b_elsewhere: Floats
    witnesses: Floats  # How many third documents were asked.
    drift: Floats  # How far apart the two stand, as shares of their documents.


def gather(compare: Comparison, lengths: list[int]) -> Iterator[Evidence]:
    """The candidates of all pairs of documents, in order, a batch at a time."""
    starts = starts_of(lengths).tolist()
    documents = [slice(start, end) for start, end in pairwise(starts)]
    batches = [
        _joined(
            [_cells(compare, w) for b in documents[index + 1 :] for w in windows(compare, a, b)]
        )
        for index, a in enumerate(documents[:-1])
    ]
    owner = np.repeat(np.arange(len(lengths)), lengths)
    asked = np.zeros(len(lengths), bool)
    asked[np.argsort(lengths, kind="stable")[-WITNESSES:]] = True
    a, b, posterior = (
        np.concatenate([getattr(cells, name)[cells.posterior > FAINT] for cells in batches])
        for name in ("a", "b", "posterior")
    )
    own, other, posterior = np.append(a, b), np.append(b, a), np.tile(posterior, 2)
    heard = asked[owner[other]]
    own, other, posterior = own[heard], other[heard], posterior[heard]
    links = SparseRows(own, other, posterior, (len(owner), len(owner)))
    told = np.bincount(own * len(lengths) + owner[other], posterior, len(owner) * len(lengths))
    told = told.reshape(len(owner), -1).astype(np.float32)
    elsewhere = told.sum(1, keepdims=True) - told
    places = np.concatenate([(np.arange(n, dtype=np.float32) + 0.5) / n for n in lengths])
    for cells in batches:
        first, second = owner[cells.a], owner[cells.b]
        yield Evidence(
            cells,
            links.pairs(cells.a, cells.b),
            elsewhere[cells.a, second],
            elsewhere[cells.b, first],
            (asked.sum() - asked[first] - asked[second]).astype(np.float32),
            np.abs(places[cells.a] - places[cells.b]),
        )


def _cells(compare: Comparison, window: Window) -> Cells:
    similarity = np.clip(compare(window.rows, window.columns), -1, 1)
    weights = np.ascontiguousarray(np.exp(SHARPNESS * (similarity - NEUTRAL)))
    posterior = _posterior.posteriors(weights, EXTEND, ADJOIN)
    nearby = _posterior.blur(posterior, FAINT, REACH)
    top, left = window.rows.start, window.columns.start
    likely = (nearby > CANDIDATE) | (similarity > NEUTRAL)
    likely[: window.inner_rows.start - top] = likely[window.inner_rows.stop - top :] = False
    likely[:, : window.inner_columns.start - left] = False
    likely[:, window.inner_columns.stop - left :] = False
    flat = np.flatnonzero(likely)
    i, j = np.divmod(flat, likely.shape[1])

    # Rivals and coverage look no further than a window's margin, so windows change no score.
    rivals = (_around(weights, i, j) + 1) * (_around(weights.T, j, i) + 1)
    rows, columns = np.minimum(posterior.sum(1), 1), np.minimum(posterior.sum(0), 1)
    return Cells(
        i + top,
        j + left,
        similarity.ravel()[flat],
        posterior.ravel()[flat],
        nearby.ravel()[flat] / (_inside(len(rows))[i] * _inside(len(columns))[j]),
        weights.ravel()[flat] / np.sqrt(rivals),
        (1 - rows)[i] * (1 - columns)[j],
        np.maximum(_local_mean(rows)[i], _local_mean(columns)[j]),
    )


@cache
def _inside(length: int) -> Floats:
    """For each place in a document, the share of the blur that falls inside the document."""
    pyramid = REACH + 1 - np.abs(np.arange(-REACH, REACH + 1))
    return np.convolve(np.ones(length), pyramid / pyramid.sum())[REACH:-REACH].astype(np.float32)


def _around(values: Floats, rows: Ints, columns: Ints) -> Floats:
    """The sum of each cell's row, within MARGIN of the cell."""
    if values.shape[1] <= MARGIN + 1:
        sums: Floats = values.sum(1)[rows]
        return sums
    running = np.zeros((len(values), values.shape[1] + 1))
    np.cumsum(values, 1, np.float64, running[:, 1:])
    ends = np.minimum(columns + MARGIN + 1, values.shape[1])
    sums = running[rows, ends] - running[rows, np.maximum(columns - MARGIN, 0)]
    return sums.astype(np.float32)


def _local_mean(values: Floats) -> Floats:
    if len(values) <= MARGIN + 1:
        return np.full_like(values, values.mean())
    box = np.ones(2 * MARGIN + 1, np.float32)
    sums, counts = (np.convolve(v, box)[MARGIN:-MARGIN] for v in (values, np.ones_like(values)))
    return sums / counts


def _joined(parts: list[Cells]) -> Cells:
    return Cells(*map(np.concatenate, zip(*parts, strict=True)))
