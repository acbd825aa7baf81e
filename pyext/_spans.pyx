"""The search over pairs of phrases, in memory that grows only with the pairs that it finds.

A phrase is a row of start, end, head and kind. A word is a row with 1 where it is lexical, and
where it is a name.
"""

import numpy as np

from libc.math cimport fabs, log, log1p, sqrt
from libc.stdint cimport int64_t

cdef enum:
    START, END, HEAD, KIND

cdef enum:
    LEXICAL, NAME

# For a span: its lexical words, the sums of their best chance, cosine and sameness with the other
# span, and whether it has a name that the other lacks.
cdef struct Side:
    double count, linked, likeness, same
    bint stranger

cdef double SUREST = 0.99  # No link is so sure that cutting it costs without bound.
cdef double LEAST_JOINED = 0.5, NO_WORDS = 1e-3
cdef enum:
    FEATURES = 11


cdef inline double inside(
    const double[:, ::1] sums, Py_ssize_t top, Py_ssize_t bottom, Py_ssize_t left, Py_ssize_t right
) noexcept nogil:
    """The sum over a rectangle, from the sums of all that lies above and to the left."""
    return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]


def search(
    const float[:, ::1] chances, const int64_t[:, ::1] left, const int64_t[:, ::1] right,
    double most_leakage,
):
    """The phrases of one kind that links join and do not clearly leave.

    Each is (its index in `left`, that in `right`, leakage, joined). Leakage is minus the log of
    the chance that no link leaves the pair, and joined the sum of the chances inside it.
    """
    cdef Py_ssize_t height = chances.shape[0], width = chances.shape[1], i, j, top, bottom
    cdef double[:, :, ::1] memory = np.zeros((2, height + 1, width + 1))
    cdef double[:, ::1] links = memory[0], costs = memory[1]
    cdef double row_links, row_costs, leaving, leakage, joined
    found = []
    with nogil:
        for i in range(height):
            row_links = row_costs = 0
            for j in range(width):
                row_links += chances[i, j]
                row_costs -= log1p(-min(chances[i, j], SUREST))
                links[i + 1, j + 1] = links[i, j + 1] + row_links
                costs[i + 1, j + 1] = costs[i, j + 1] + row_costs
        for i in range(left.shape[0]):
            top, bottom = left[i, START], left[i, END]
            leaving = inside(costs, top, bottom, 0, width)
            for j in range(right.shape[0]):
                if left[i, KIND] != right[j, KIND]:
                    continue
                joined = inside(links, top, bottom, right[j, START], right[j, END])
                if joined > LEAST_JOINED:
                    leakage = (
                        leaving + inside(costs, 0, height, right[j, START], right[j, END])
                        - 2 * inside(costs, top, bottom, right[j, START], right[j, END]))
                    if leakage < most_leakage:
                        with gil:
                            found.append((i, j, leakage, joined))
    return found


cdef Side side_of(
    const float[:, :, ::1] values, const float[:, ::1] words, const int64_t* own,
    const int64_t* other, bint turned,
) noexcept nogil:
    cdef Side side = Side(NO_WORDS, 0, 0, 0, False)
    cdef Py_ssize_t i, j, k
    cdef float best[3]
    for i in range(own[START], own[END]):
        for k in range(3):
            best[k] = 0
            for j in range(other[START], other[END]):
                best[k] = max(best[k], values[k, j, i] if turned else values[k, i, j])
        side.count += words[i, LEXICAL]
        side.linked += words[i, LEXICAL] * best[0]
        side.likeness += words[i, LEXICAL] * best[1]
        side.same += words[i, LEXICAL] * best[2]
        side.stranger |= words[i, NAME] > best[2]
    return side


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


def features(
    const double[:, ::1] found, const float[:, :, ::1] values,
    const int64_t[:, ::1] left, const int64_t[:, ::1] right,
    const float[:, ::1] a_words, const float[:, ::1] b_words,
    const float[:, ::1] a_vectors, const float[:, ::1] b_vectors,
):
    """A row for each feature of what `search` found, in the order of MEASURED in phrase.py.

    `values` are the words' chances, cosines and sameness. With vectors of no width, the links
    stand in for the likeness of the spans.
    """
    result = np.empty((FEATURES, found.shape[0]), np.float32)
    cdef float[:, ::1] out = result, sums = np.empty((2, a_vectors.shape[1]), np.float32)
    cdef const int64_t* x
    cdef const int64_t* y
    cdef Side a, b
    cdef Py_ssize_t k
    with nogil:
        for k in range(found.shape[0]):
            x, y = &left[<Py_ssize_t>found[k, 0], 0], &right[<Py_ssize_t>found[k, 1], 0]
            a, b = side_of(values, a_words, x, y, False), side_of(values, b_words, y, x, True)
            out[0, k] = found[k, 2]
            out[1, k] = log1p(a.count - a.linked + b.count - b.linked)
            out[2, k] = min(a.likeness / a.count, b.likeness / b.count)
            out[3, k] = (a.same / a.count + b.same / b.count) / 2
            if a_vectors.shape[1]:
                out[4, k] = pooled_cosine(a_vectors, x, b_vectors, y, sums)
            else:
                out[4, k] = min(
                    0.5 + found[k, 3] / max(x[END] - x[START], y[END] - y[START]) / 2, 1)
            out[5, k] = fabs(log((a.count + 1) / (b.count + 1)))
            out[6, k] = log(a.count + b.count + 1)
            out[7, k] = values[1, x[HEAD], y[HEAD]]
            out[8, k] = values[0, x[START], y[START]]
            out[9, k] = 1 - values[2, x[HEAD], y[HEAD]]
            out[10, k] = a.stranger or b.stranger
    return result
