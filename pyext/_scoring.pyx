"""The features of candidate links, a row for each of IN_ORDER_FEATURES in matching/scores.py."""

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
    const int64_t[:, ::1] positions, const float[:, ::1] values, const float[::1] shared,
    const int64_t[::1] document_of, const int64_t[::1] third_number, const float[:, ::1] elsewhere,
    const float[::1] progress, const float[::1] third_counts, const float[::1] log_lengths,
    bint avx2,
):
    """Compute the features of one document's candidates with others: (FEATURES, candidates).

    `positions` (2, candidates) and `values` (5, candidates) are from `_evidence.cells`. `shared`
    is the dot product of each candidate's two sentences' posteriors with third documents.

    For each sentence, `document_of` is its document, `progress` how far through that it stands,
    and column k of `elsewhere` the sum of its posteriors with all third documents but number k.
    For each document, `third_number` is its column there, `third_counts` how many third documents
    tell the story that it shares with the first, and `log_lengths` its part of LENGTH.
    """
    cdef Py_ssize_t count = positions.shape[1], k, a, b
    result = np.empty((FEATURES, count), np.float32)
    if not count:
        return result
    cdef float[:, ::1] out = result
    cdef px_floats row
    with nogil:
        # The look-ups first, into rows that are free for now, so that the arithmetic vectorises.
        for k in range(count):
            a, b = positions[0, k], positions[1, k]
            out[WHERE_TOLD, k] = elsewhere[a, third_number[document_of[b]]]
            out[AGREEMENT, k] = elsewhere[b, third_number[document_of[a]]]
            out[WITNESSED, k] = third_counts[document_of[b]]
            out[ALONE, k] = max(1 - third_counts[document_of[b]], <float>0)
            out[DRIFT, k] = min(fabsf(progress[a] - progress[b]), MOST_DRIFT)
            out[LENGTH, k] = log_lengths[document_of[a]] + log_lengths[document_of[b]]
        consistency(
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


cdef void consistency(
    Py_ssize_t count, const float* posteriors, const float* shared, float* consistent,
    float* of_a, float* of_b, float* thirds,
) noexcept nogil:
    """Compute the features that come from third documents.

    The last three arrays are overwritten with "consistent where told", "agreement" and "witnessed".
    """
    cdef Py_ssize_t k
    cdef float float_1 = 1, float_2 = 2, floor = LOG_FLOOR, prior = TOLD_PRIOR
    cdef float even = AGREEMENT_PRIOR, weight = SHARED_WEIGHT, a, b, posterior, mean, share
    for k in range(count):
        a, b, posterior = of_a[k], of_b[k], posteriors[k]
        share = float_1 / (thirds[k] + float_1)
        mean = (float_2 * posterior + shared[k]) / (thirds[k] + float_2)
        consistent[k] = mean + floor
        # Measured against how often the two are told at all, so that a rare event loses nothing.
        of_a[k] = mean / sqrtf(
            ((a + posterior) * share + prior) * ((b + posterior) * share + prior))
        of_b[k] = (weight * shared[k] + even) / ((a + b) / float_2 + even)
        thirds[k] *= share


def lower(
    const int64_t[:, ::1] positions, const float[::1] preference, const int64_t[::1] document_of,
    float clear, float poor, float factor, float[::1] scores,
):
    """Multiply by `factor` the scores of poor cells whose two sentences each have a clear partner.

    A cell is poor below the preference `poor`, and gives a clear partner from `clear` on.
    The cells are of one document with others, and those of each other document follow each other.
    """
    cdef Py_ssize_t count = positions.shape[1], start = 0, end, k
    # For each sentence, the last other document in which it has a clear partner, plus one.
    cdef int64_t[::1] partner_in = np.zeros(document_of.shape[0], np.int64)
    cdef int64_t other
    with nogil:
        while start < count:
            other, end = document_of[positions[1, start]] + 1, start
            while end < count and document_of[positions[1, end]] + 1 == other:
                if preference[end] >= clear:
                    partner_in[positions[0, end]] = partner_in[positions[1, end]] = other
                end += 1
            for k in range(start, end):
                if (preference[k] < poor) & (partner_in[positions[0, k]] == other) & (
                    partner_in[positions[1, k]] == other
                ):
                    scores[k] *= factor
            start = end
