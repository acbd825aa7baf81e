"""What speaks for a link: the order of its two documents, its rivals, and third documents."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from paraext import _evidence, _posterior
from paraext.base import simd
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.matching.similarity import Comparison
from paraext.matching.sparse import SparseRows
from paraext.matching.windows import MARGIN, WHOLE, Window, windows

SHARPNESS, NEUTRAL = 9.0, 0.25  # A match weighs exp(SHARPNESS * (similarity - NEUTRAL)).
EXTEND, ADJOIN = 0.7, 3.0
REACH = 4
FAINT = 0.01  # A posterior below this is not passed on to neighbours or to third documents.
CANDIDATE = 0.002
STRANGER, KINDRED = 0.2, 0.45  # Shares of a pair's own kinship; see `_witnesses`.
WITNESSES = 10  # The most documents that are asked about a link, which keeps time quadratic.


class Cells(NamedTuple):
    """Candidate links (a, b), each with what its own two documents say."""

    a: Ints
    b: Ints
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
    """The candidates of all pairs of documents, a batch at a time.

    The last documents, which are the longest, are the witnesses. Only their pairs are kept in
    memory together.
    """
    documents = [slice(start, end) for start, end in pairwise(starts_of(lengths).tolist())]
    first = max(len(documents) - WITNESSES, 0)
    heard = [
        _candidates(compare, a, documents[max(index + 1, first) :])
        for index, a in enumerate(documents[:-1])
    ]
    # A sentence's column in `told`: its document's place among the witnesses from 1, or else 0.
    owner = np.repeat(np.arange(len(lengths)), lengths)
    column = np.maximum(owner - first + 1, 0)
    clear = [np.flatnonzero(cells.posterior > FAINT) for cells in heard]
    a, b, posterior = (
        np.concatenate([getattr(cells, name)[own] for cells, own in zip(heard, clear, strict=True)])
        for name in ("a", "b", "posterior")
    )
    own, other, posterior = np.append(a, b), np.append(b, a), np.tile(posterior, 2)
    asked = column[other] > 0
    own, other, posterior = own[asked], other[asked], posterior[asked]
    links = SparseRows(own, other, posterior, (len(column), len(column)))
    width = WITNESSES + 1
    told = np.bincount(own * width + column[other], posterior, len(column) * width)
    told = told.reshape(-1, width).astype(np.float32)
    elsewhere = (told.sum(1, keepdims=True) - told).ravel()
    places = np.concatenate([(np.arange(n, dtype=np.float32) + 0.5) / n for n in lengths])
    kinship = np.zeros((len(lengths), len(lengths)))
    for cells in heard:
        _relate(kinship, cells, owner, lengths)
    rest = (_candidates(compare, documents[k], documents[k + 1 : first]) for k in range(first - 1))
    for cells in chain(heard, rest):
        if not len(cells.a):
            continue
        _relate(kinship, cells, owner, lengths)
        yield Evidence(
            cells,
            links.pairs(cells.a, cells.b),
            elsewhere[cells.a * width + column[cells.b]],
            elsewhere[cells.b * width + column[cells.a]],
            _witnesses(kinship, owner[cells.a[0]], first)[owner[cells.b]],
            np.abs(places[cells.a] - places[cells.b]),
        )


def _relate(kinship: Floats, cells: Cells, owner: Ints, lengths: list[int]) -> None:
    """Record how surely one document aligns with others, per sentence of the shorter."""
    if len(cells.a):
        own = owner[cells.a[0]]
        sums = np.bincount(owner[cells.b], cells.posterior * cells.preference, len(lengths))
        others = np.flatnonzero(sums)
        kinship[own, others] = kinship[others, own] = (sums / np.minimum(lengths, lengths[own]))[
            others
        ]


def _witnesses(kinship: Floats, own: int, first: int) -> Floats:
    """For one document with each other: how many witnesses tell their story.

    One that aligns far worse with both than they do with each other tells another, and its
    silence says nothing.
    """
    closest = np.maximum(kinship[own, first:], kinship[:, first:])
    shares = closest / (kinship[own, :, None] + 1e-9)
    counts = np.clip((shares - STRANGER) / (KINDRED - STRANGER), 0, 1)
    witness = np.arange(first, len(kinship))
    third = (witness != own) & (witness != np.arange(len(kinship))[:, None])
    return np.asarray((counts * third).sum(1), np.float32)


def _candidates(compare: Comparison, a: slice, others: list[slice]) -> Cells:
    """Between one document and some that follow each other."""
    left, right = others[0].start, others[-1].stop
    if (a.stop - a.start) * (right - left) <= WHOLE:
        strip = _weights(compare(a, slice(left, right)))
        parts = [
            _cells(strip[:, b.start - left : b.stop - left], Window(a, b, a, b)) for b in others
        ]
    else:
        found = (window for b in others for window in windows(compare, a, b))
        parts = [_cells(_weights(compare(w.rows, w.columns)), w) for w in found]
    places, values = (np.concatenate(own, axis=1) for own in zip(*parts, strict=True))
    return Cells(*places, *values)


def _weights(similarity: Floats) -> Floats:
    weights: Floats = np.exp(SHARPNESS * (np.clip(similarity, -1, 1) - NEUTRAL))
    return weights


def _cells(weights: Floats, window: Window) -> tuple[Ints, Floats]:
    """Rivals and coverage look no further than a window's margin, so windows change no score."""
    weights = np.ascontiguousarray(weights)
    posterior = _posterior.posteriors(weights, EXTEND, ADJOIN, simd.AVX2)
    top, left = window.rows.start, window.columns.start
    rows, columns = window.inner_rows, window.inner_columns
    inner = rows.start - top, rows.stop - top, columns.start - left, columns.stop - left
    places, values = _evidence.cells(weights, posterior, inner, FAINT, CANDIDATE, REACH, MARGIN)
    places[0] += top
    places[1] += left
    return places, values
