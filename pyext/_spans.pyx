"""The search over pairs of phrases, and what word links say of any two spans.

Memory grows only with the pairs that are found. A phrase is a row that starts with its start,
end and kind. A word is a row with 1 where it is a content word, a stop word, and a name.
"""

import numpy as np

from libc.math cimport log1p, sqrt
from libc.stdint cimport int64_t, uint8_t

cdef enum:
    START, END, KIND

cdef enum:
    CONTENT, STOP, NAME

cdef enum:
    CHANCE, COSINE, SAME

# The rows of `measure`: those of the pair, and then those of each side.
cdef enum:
    LEAKAGE, POOLED, FIRST, LAST, OF_THE_PAIR

cdef enum:
    COUNT, UNLINKED, LIKENESS, LEAST, ALIKE, STRANGER, LONE_STOPS, OF_A_SIDE

cdef double SUREST = 0.99  # No link is so sure that cutting it costs without bound.
cdef double LEAST_JOINED = 0.5


cdef double[:, :, ::1] corner_sums(const float[:, ::1] chances):
    """Of the chances, and of the costs of cutting them: all that lies above and to the left."""
    cdef Py_ssize_t i, j
    cdef double[:, :, ::1] sums = np.zeros((2, chances.shape[0] + 1, chances.shape[1] + 1))
    cdef double links, costs
    with nogil:
        for i in range(chances.shape[0]):
            links = costs = 0
            for j in range(chances.shape[1]):
                links += chances[i, j]
                costs -= log1p(-min(chances[i, j], SUREST))
                sums[0, i + 1, j + 1] = sums[0, i, j + 1] + links
                sums[1, i + 1, j + 1] = sums[1, i, j + 1] + costs
    return sums


cdef inline double inside(const double[:, ::1] sums, const int64_t* x, const int64_t* y) noexcept nogil:
    return (
        sums[x[END], y[END]] - sums[x[START], y[END]]
        - sums[x[END], y[START]] + sums[x[START], y[START]])


cdef inline double leakage(
    const double[:, ::1] costs, const int64_t* x, const int64_t* y
) noexcept nogil:
    """Minus the log of the chance that no link leaves the pair."""
    cdef Py_ssize_t height = costs.shape[0] - 1, width = costs.shape[1] - 1
    return (
        costs[x[END], width] - costs[x[START], width]
        + costs[height, y[END]] - costs[height, y[START]] - 2 * inside(costs, x, y))


def search(
    const float[:, ::1] chances, const int64_t[:, ::1] left, const int64_t[:, ::1] right,
    const uint8_t[:, ::1] fitting, double most_leakage,
):
    """The indices of the phrases, of kinds that fit, that links join and do not clearly leave."""
    cdef double[:, :, ::1] sums = corner_sums(chances)
    cdef double[:, ::1] links = sums[0], costs = sums[1]
    cdef Py_ssize_t i, j
    found = []
    with nogil:
        for i in range(left.shape[0]):
            for j in range(right.shape[0]):
                if (
                    fitting[left[i, KIND], right[j, KIND]]
                    and inside(links, &left[i, 0], &right[j, 0]) > LEAST_JOINED
                    and leakage(costs, &left[i, 0], &right[j, 0]) < most_leakage
                ):
                    with gil:
                        found.append((i, j))
    return np.array(found, np.int64).reshape(-1, 2)


cdef void side_of(
    const float[:, :, ::1] values, const float[:, ::1] words, const int64_t* own,
    const int64_t* other, bint turned, float* out,
) noexcept nogil:
    """Each word counts with its best chance, cosine and sameness in the other span."""
    cdef Py_ssize_t i, j, k
    cdef float best[3]
    out[LEAST] = 1
    for i in range(own[START], own[END]):
        for k in range(3):
            best[k] = 0
            for j in range(other[START], other[END]):
                best[k] = max(best[k], values[k, j, i] if turned else values[k, i, j])
        if words[i, CONTENT]:
            out[COUNT] += 1
            out[UNLINKED] += 1 - best[CHANCE]
            out[LIKENESS] += best[COSINE]
            out[LEAST] = min(out[LEAST], best[COSINE])
            out[ALIKE] += best[SAME]
        out[STRANGER] = max(out[STRANGER], words[i, NAME] - best[SAME])
        out[LONE_STOPS] += words[i, STOP] * (1 - best[CHANCE])


cdef double pooled_cosine(
    const float[:, ::1] a, const int64_t* x, const float[:, ::1] b, const int64_t* y,
    float[:, ::1] sums,
) noexcept nogil:
    cdef Py_ssize_t i, d, width = a.shape[1]
    cdef double both = 0, first = 0, second = 0
    sums[:, :] = 0
    for i in range(x[START], x[END]):
        for d in range(width):
            sums[0, d] += a[i, d]
    for i in range(y[START], y[END]):
        for d in range(width):
            sums[1, d] += b[i, d]
    for d in range(width):
        both += sums[0, d] * sums[1, d]
        first += sums[0, d] * sums[0, d]
        second += sums[1, d] * sums[1, d]
    return both / sqrt(first * second) if first and second else 0


def measure(
    const int64_t[:, ::1] spans, const float[:, :, ::1] values,
    const float[:, ::1] a_words, const float[:, ::1] b_words,
    const float[:, ::1] a_vectors, const float[:, ::1] b_vectors,
):
    """For each row of two spans, none of them empty, a row in the order of meaning/overlap.py.

    `values` are the words' chances, cosines and sameness. With vectors of no width, the links
    stand in for the likeness of the spans.
    """
    result = np.zeros((spans.shape[0], OF_THE_PAIR + 2 * OF_A_SIDE), np.float32)
    cdef float[:, ::1] out = result, pooled = np.empty((2, a_vectors.shape[1]), np.float32)
    cdef double[:, :, ::1] sums = corner_sums(values[CHANCE])
    cdef double[:, ::1] links = sums[0], costs = sums[1]
    cdef const int64_t* x
    cdef const int64_t* y
    cdef Py_ssize_t k
    with nogil:
        for k in range(spans.shape[0]):
            x, y = &spans[k, 0], &spans[k, 2]
            out[k, LEAKAGE] = leakage(costs, x, y)
            if a_vectors.shape[1]:
                out[k, POOLED] = pooled_cosine(a_vectors, x, b_vectors, y, pooled)
            else:
                out[k, POOLED] = min(
                    0.5 + inside(links, x, y) / max(x[END] - x[START], y[END] - y[START]) / 2, 1)
            out[k, FIRST] = values[CHANCE, x[START], y[START]]
            out[k, LAST] = values[CHANCE, x[END] - 1, y[END] - 1]
            side_of(values, a_words, x, y, False, &out[k, OF_THE_PAIR])
            side_of(values, b_words, y, x, True, &out[k, OF_THE_PAIR + OF_A_SIDE])
    return result
