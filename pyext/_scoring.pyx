"""The features of candidate links, a row each, in the order of their names in matching/scores.py."""

import numpy as np

from libc.math cimport fabsf, sqrtf
from libc.stdint cimport int64_t

cdef extern from "elementary.h" nogil:
    ctypedef struct px_floats:
        float* values
        Py_ssize_t size
    void px_logs(const px_floats*, int avx2)

cdef enum:
    POSTERIOR, CONSISTENT, WHERE_TOLD, AGREEMENT, WITNESSED, NEARBY, NEARBY_IF_WITNESSED
    PREFERENCE, FREE, DRIFT, UNRELATED, LENGTH, ALONE, FEATURES

cdef float LOG_FLOOR = 0.005, PREFERENCE_FLOOR = 0.01  # Added before a logarithm.
cdef float TOLD_PRIOR = 0.3, AGREEMENT_PRIOR = 0.5, SHARED_WEIGHT = 10
cdef float MOST_DRIFT = 0.4
cdef float RELATED = 0.6  # Coverage below this says that the documents may tell different stories.


def features(
    const int64_t[:, ::1] places, const float[:, ::1] values, const float[::1] shared,
    const int64_t[::1] owner, const int64_t[::1] seat, const float[:, ::1] elsewhere,
    const float[::1] positions, const float[::1] witnesses, const float[::1] lengths, bint avx2,
):
    """`places` and `values` are from `_evidence.cells`, for one document with others.

    For each sentence, `owner` is its document, `positions` how far through that it stands, and
    `elsewhere` its posteriors with all witnesses but the one in each seat. For each document,
    `seat` is its column there, `witnesses` how many were asked, and `lengths` a feature.
    """
    cdef Py_ssize_t count = places.shape[1], k, a, b
    result = np.empty((FEATURES, count), np.float32)
    if not count:
        return result
    cdef float[:, ::1] out = result
    cdef px_floats row
    with nogil:
        # The look-ups first, into rows that are free for now, so that the arithmetic vectorises.
        for k in range(count):
            a, b = places[0, k], places[1, k]
            out[WHERE_TOLD, k] = elsewhere[a, seat[owner[b]]]
            out[AGREEMENT, k] = elsewhere[b, seat[owner[a]]]
            out[WITNESSED, k] = witnesses[owner[b]]
            out[ALONE, k] = max(1 - witnesses[owner[b]], <float>0)
            out[DRIFT, k] = min(fabsf(positions[a] - positions[b]), MOST_DRIFT)
            out[LENGTH, k] = lengths[owner[a]] + lengths[owner[b]]
        witness(
            count, &values[0, 0], &shared[0], &out[CONSISTENT, 0], &out[WHERE_TOLD, 0],
            &out[AGREEMENT, 0], &out[WITNESSED, 0])
        for k in range(count):
            out[POSTERIOR, k] = values[0, k]
        for k in range(count):
            out[NEARBY, k] = values[1, k] + LOG_FLOOR
        for k in range(count):
            out[PREFERENCE, k] = values[2, k] + PREFERENCE_FLOOR
        for k in range(count):
            out[FREE, k] = values[3, k]
        for k in range(count):
            out[UNRELATED, k] = max(RELATED - values[4, k], <float>0)
        for k in range(FEATURES):
            if k in (CONSISTENT, AGREEMENT, NEARBY, PREFERENCE):
                row = px_floats(&out[k, 0], count)
                px_logs(&row, avx2)
        for k in range(count):
            out[NEARBY_IF_WITNESSED, k] = out[NEARBY, k] * out[WITNESSED, k]
    return result


cdef void witness(
    Py_ssize_t count, const float* posteriors, const float* shared, float* consistent,
    float* of_a, float* of_b, float* asked,
) noexcept nogil:
    """The last three become "consistent where told", "agreement" and "witnessed"."""
    cdef Py_ssize_t k
    cdef float one = 1, two = 2, floor = LOG_FLOOR, prior = TOLD_PRIOR
    cdef float even = AGREEMENT_PRIOR, weight = SHARED_WEIGHT, a, b, own, both, share
    for k in range(count):
        a, b, own, share = of_a[k], of_b[k], posteriors[k], one / (asked[k] + one)
        both = (two * own + shared[k]) / (asked[k] + two)
        consistent[k] = both + floor
        # Measured against how often the two are told at all, so that a rare event loses nothing.
        of_a[k] = both / sqrtf(((a + own) * share + prior) * ((b + own) * share + prior))
        of_b[k] = (weight * shared[k] + even) / ((a + b) / two + even)
        asked[k] *= share


def lower(
    const int64_t[:, ::1] places, const float[::1] preference, const int64_t[::1] owner,
    float taken, float slight, float factor, float[::1] scores,
):
    """Scale the scores of cells of `slight` preference whose row and column are both `taken`.

    The cells are of one document with others, and those of each other document follow each other.
    """
    cdef Py_ssize_t count = places.shape[1], start = 0, end, k
    # For each sentence, the last other document in which it has a clear partner, plus one.
    cdef int64_t[::1] marked = np.zeros(owner.shape[0], np.int64)
    cdef int64_t mark
    with nogil:
        while start < count:
            mark, end = owner[places[1, start]] + 1, start
            while end < count and owner[places[1, end]] + 1 == mark:
                if preference[end] >= taken:
                    marked[places[0, end]] = marked[places[1, end]] = mark
                end += 1
            for k in range(start, end):
                if (preference[k] < slight) & (marked[places[0, k]] == mark) & (
                    marked[places[1, k]] == mark
                ):
                    scores[k] *= factor
            start = end
