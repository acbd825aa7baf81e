"""The features of candidate links, a row for each of GROUP_FEATURES in matching/evidence.py."""

import numpy as np

from libc.math cimport fabsf, sqrtf
from libc.stdint cimport int64_t

cdef extern from "elementary.h" nogil:
    ctypedef struct px_floats:
        float* values
        Py_ssize_t size
    void px_logs(const px_floats*, int avx2)

cdef enum:
    CONSISTENT, WHERE_TOLD, AGREEMENT, WITNESSED, DRIFT, LENGTH, UNEVEN, AGAINST_ORDER
    LOG_NEARBY, LOG_PREFERENCE, LOG_DIAGONAL, FEATURES

# Rows of `values`, as in _evidence.pyx.
cdef enum:
    POSTERIOR = 0, NEARBY = 1, PREFERENCE = 2, DIAGONAL = 9

cdef float LOG_FLOOR = 0.005, PREFERENCE_FLOOR = 0.01, DIAGONAL_FLOOR = 0.05  # Added before a logarithm.
cdef float TOLD_PRIOR = 0.3, AGREEMENT_PRIOR = 0.5, SHARED_WEIGHT = 10
cdef float MOST_DRIFT = 0.4


def features(
    const int64_t[:, ::1] positions, const float[:, ::1] values, const float[::1] shared,
    const int64_t[::1] document_of, const int64_t[::1] third_number, const float[:, ::1] elsewhere,
    const float[::1] progress, const float[::1] third_counts, const float[::1] log_lengths,
    const float[::1] unevenness, bint avx2,
):
    """Compute the features of one document's candidates with others: (FEATURES, candidates).

    `positions` (2, candidates) and `values` are from `_evidence.cells`. `shared`
    is the dot product of each candidate's two sentences' posteriors with third documents.

    For each sentence, `document_of` is its document, `progress` how far through that it stands,
    and column k of `elsewhere` the sum of its posteriors with all third documents but number k.
    For each document, `third_number` is its column there, `third_counts` how many third documents
    tell the story that it shares with the first, `log_lengths` its part of LENGTH, and
    `unevenness` how much longer it is than the first.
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
            out[UNEVEN, k] = unevenness[document_of[b]]
            out[DRIFT, k] = min(fabsf(progress[a] - progress[b]), MOST_DRIFT)
            out[LENGTH, k] = log_lengths[document_of[a]] + log_lengths[document_of[b]]
        consistency(
            count, &values[POSTERIOR, 0], &shared[0], &out[CONSISTENT, 0], &out[WHERE_TOLD, 0],
            &out[AGREEMENT, 0], &out[WITNESSED, 0])
        for k in range(count):
            out[AGAINST_ORDER, k] = values[PREFERENCE, k] * values[PREFERENCE, k] * (
                <float>1 - values[POSTERIOR, k])
        for k in range(count):
            out[LOG_NEARBY, k] = values[NEARBY, k] + LOG_FLOOR
        for k in range(count):
            out[LOG_PREFERENCE, k] = values[PREFERENCE, k] + PREFERENCE_FLOOR
        for k in range(count):
            out[LOG_DIAGONAL, k] = values[DIAGONAL, k] + DIAGONAL_FLOOR
        for k in range(FEATURES):
            if k in (CONSISTENT, AGREEMENT, LOG_NEARBY, LOG_PREFERENCE, LOG_DIAGONAL):
                row = px_floats(&out[k, 0], count)
                px_logs(&row, avx2)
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
