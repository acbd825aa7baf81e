"""Cutting two documents into matching runs of sentences, within a band.

Cell (i, j) is where i sentences of one document and j of the other are done with. Row i of the
band has the cells from j = first[i] on, at offsets[i] to offsets[i + 1]. A step (m, n) takes so
many sentences of each. Steps 0 and 1 are the skips (1, 0) and (0, 1). A score is the log of a
weight, and belongs to the cell that its step ends in.
"""

import numpy as np

from libc.math cimport exp, expf, log, logf
from libc.stdint cimport int64_t, uint8_t

cdef enum:
    # A path's state is its last step: either skip, or a match.
    MATCHED = 2
    STATES = 3
    MOST_STEPS = 64
    FLUSH = 32  # Factors in a product, which must not overflow.

# The rows of a side, each with a value for no sentence and then for each one.
cdef enum:
    LENGTHS, SKIP, ENDING, QUOTED, NORMS

cdef enum:
    COSINE, COSINE_BY_EXTRA, COSINE_BY_SIZE, SIZE, MISFIT, SAME_ENDING, OTHER_QUOTING

cdef double NEVER = -1e30, FAINT = 18, STRONGEST = 1e9


def cover(const float[:, ::1] strengths, const int64_t[::1] starts, Py_ssize_t longest):
    """How well each run of the other side's sentences explains the words of this side's.

    `strengths` has a row for each word, and `starts` says where each sentence's words start. At
    [n - 1, i, j] is the sum, over the words of the first i sentences, of the log of 1 plus the
    word's mean strength in the n columns before j.
    """
    cdef Py_ssize_t height = starts.shape[0] - 1, width = strengths.shape[1], i, t, n, j
    result = np.zeros((longest, height + 1, width + 1))
    cdef double[:, :, ::1] out = result
    cdef double[:, ::1] products = np.ones((longest, width + 1))
    cdef double[::1] sums = np.zeros(width + 1)
    cdef double share
    with nogil:
        for i in range(height):
            out[:, i + 1, :] = out[:, i, :]
            for t in range(starts[i], starts[i + 1]):
                for j in range(width):
                    sums[j + 1] = sums[j] + min(strengths[t, j], STRONGEST)
                for n in range(1, longest + 1 if sums[width] else 0):
                    share = 1.0 / n
                    for j in range(n, width + 1):
                        products[n - 1, j] *= 1 + (sums[j] - sums[j - n]) * share
                if t + 1 == starts[i + 1] or (t - starts[i]) % FLUSH == FLUSH - 1:
                    for n in range(longest):
                        for j in range(width + 1):
                            if products[n, j] != 1:
                                out[n, i + 1, j] += log(products[n, j])
                                products[n, j] = 1
    return result


def score(
    const int64_t[::1] first, const int64_t[::1] offsets, Py_ssize_t start, Py_ssize_t stop,
    const int64_t[:, ::1] steps, const float[::1] priors, const float[::1] weights, float spread,
    const double[:, ::1] a, const double[:, ::1] b,
    Py_ssize_t top, Py_ssize_t left, const double[:, ::1] products,
    const double[:, :, ::1] a_cover, const double[:, :, ::1] b_cover, float[:, ::1] out,
):
    """Fill in the scores of the band's rows from `start` to `stop`.

    A side has the running sum of its sentences' lengths, the scores of skipping them, the kinds
    of their endings, whether they end inside a quotation, and for each n the norm of the run of
    n that ends there. `products` has the running sums of the dot products, and the covers are
    `cover`'s or empty. Those three begin at cell (top, left), and must hold all steps into these
    rows. `spread` is the usual misfit.
    """
    cdef Py_ssize_t i, j, k, m, n, cell, p, q
    cdef float x, y, size, cosine, total
    with nogil:
        for i in range(start, stop):
            for cell in range(offsets[i], offsets[i + 1]):
                j = first[i] + cell - offsets[i]
                p, q = i - top, j - left
                out[cell, 0] = priors[0] + a[SKIP, i]
                out[cell, 1] = priors[1] + b[SKIP, j]
                for k in range(2, steps.shape[0]):
                    m, n = steps[k, 0], steps[k, 1]
                    if m > i or n > j:
                        out[cell, k] = 0
                        continue
                    x, y = a[LENGTHS, i] - a[LENGTHS, i - m], b[LENGTHS, j] - b[LENGTHS, j - n]
                    size = logf(x + y + <float>0.1)
                    cosine = (
                        products[p, q] - products[p - m, q] - products[p, q - n]
                        + products[p - m, q - n]) / (a[NORMS + m - 1, i] * b[NORMS + n - 1, j])
                    total = priors[k] + weights[SIZE] * size + cosine * (
                        weights[COSINE] + weights[COSINE_BY_EXTRA] * (m + n - 2)
                        + weights[COSINE_BY_SIZE] * size)
                    total += weights[MISFIT] * logf(
                        1 + (x - y) * (x - y) / ((x + y + <float>0.1) * 5 * spread * spread))
                    if a[ENDING, i] and a[ENDING, i] == b[ENDING, j]:
                        total += weights[SAME_ENDING]
                    if a[QUOTED, i] != b[QUOTED, j]:
                        total += weights[OTHER_QUOTING]
                    if a_cover.shape[0]:
                        total += (
                            a_cover[n - 1, p, q] - a_cover[n - 1, p - m, q]
                            + b_cover[m - 1, q, p] - b_cover[m - 1, q - n, p])
                    out[cell, k] = total


cdef inline Py_ssize_t source(
    const int64_t[::1] first, const int64_t[::1] offsets, Py_ssize_t i, Py_ssize_t j
) noexcept nogil:
    """The cell's offset, or -1 outside the band."""
    if i < 0 or not 0 <= j - first[i] < offsets[i + 1] - offsets[i]:
        return -1
    return offsets[i] + j - first[i]


cdef inline double log_sum(const double* terms, Py_ssize_t count) noexcept nogil:
    cdef double most = NEVER, total = 0
    cdef Py_ssize_t k
    for k in range(count):
        most = max(most, terms[k])
    for k in range(count):
        if terms[k] > most - FAINT:
            total += expf(terms[k] - most)
    return most + logf(total) if total > 1 else most


def expect(
    const int64_t[::1] first, const int64_t[::1] offsets, const int64_t[:, ::1] steps,
    const float[:, ::1] scores, double again,
):
    """Over all paths from the first cell to the last, where a skip after its like earns `again`:

    the log of their total weight, the chance of each step into each cell, and how many skips
    are expected to follow their like.
    """
    cdef Py_ssize_t cells = scores.shape[0], count = steps.shape[0], i, j, k, cell, before
    if count > MOST_STEPS:
        raise ValueError("too many steps")
    result = np.zeros((cells, count), np.float32)
    cdef float[:, ::1] chances = result
    # For each cell: the weight of arriving by each skip, and in any way.
    cdef double[:, ::1] forward = np.full((cells, STATES), NEVER)
    # The chances of leaving it by each skip's bonus, and in any other way.
    cdef double[:, ::1] backward = np.zeros((cells, STATES))
    cdef double terms[MOST_STEPS]
    cdef double two[2]
    # A skip after its like weighs 1, as any step does, and so much more.
    cdef double extra = log(exp(again) - 1) if again > 0 else NEVER
    cdef double chance, share, repeats = 0
    forward[0, MATCHED] = 0
    backward[cells - 1, MATCHED] = 1
    with nogil:
        for i in range(first.shape[0]):
            for cell in range(max(offsets[i], 1), offsets[i + 1]):
                j = first[i] + cell - offsets[i]
                for k in range(count):
                    before = source(first, offsets, i - steps[k, 0], j - steps[k, 1])
                    if before < 0:
                        terms[k] = NEVER
                    elif k < MATCHED:
                        two[0], two[1] = forward[before, MATCHED], forward[before, k] + extra
                        terms[k] = forward[cell, k] = log_sum(two, 2) + scores[cell, k]
                    else:
                        terms[k] = forward[before, MATCHED] + scores[cell, k]
                forward[cell, MATCHED] = log_sum(terms, count)
        for i in range(first.shape[0] - 1, -1, -1):
            for cell in range(offsets[i + 1] - 1, max(offsets[i], 1) - 1, -1):
                if backward[cell, 0] + backward[cell, 1] + backward[cell, MATCHED] < 1e-9:
                    continue
                j = first[i] + cell - offsets[i]
                for k in range(count):
                    before = source(first, offsets, i - steps[k, 0], j - steps[k, 1])
                    if before < 0 or forward[before, MATCHED] < NEVER / 2:
                        continue
                    share = forward[before, MATCHED] + scores[cell, k]
                    if k >= MATCHED:
                        chance = backward[cell, MATCHED] * exp(share - forward[cell, MATCHED])
                        backward[before, MATCHED] += chance
                    else:
                        chance = backward[cell, k] + backward[cell, MATCHED] * exp(
                            forward[cell, k] - forward[cell, MATCHED])
                        share = min(exp(share - forward[cell, k]), 1)
                        backward[before, MATCHED] += chance * share
                        backward[before, k] += chance * (1 - share)
                        repeats += chance * (1 - share)
                    chances[cell, k] = chance
    return forward[cells - 1, MATCHED], result, repeats / (1 - exp(-again)) if again > 0 else 0


def best(
    const int64_t[::1] first, const int64_t[::1] offsets, const int64_t[:, ::1] steps,
    const float[:, ::1] scores, double again,
):
    """The heaviest path, as rows of i, j, step and cell. `again` is not negative."""
    cdef Py_ssize_t cells = scores.shape[0], i, j, k, cell, before, size = 0
    cdef double[:, ::1] totals = np.full((cells, STATES), NEVER)
    # Whether each skip into the cell follows its like, and the best step into it.
    cdef uint8_t[:, ::1] trace = np.zeros((cells, STATES), np.uint8)
    cdef Py_ssize_t height = first.shape[0] - 1
    cdef Py_ssize_t width = first[height] + cells - 1 - offsets[height]
    result = np.empty((height + width, 4), np.int64)
    cdef int64_t[:, ::1] path = result
    cdef double total
    cdef bint repeated = False
    totals[0, MATCHED] = 0
    with nogil:
        for i in range(height + 1):
            for cell in range(max(offsets[i], 1), offsets[i + 1]):
                j = first[i] + cell - offsets[i]
                for k in range(steps.shape[0]):
                    before = source(first, offsets, i - steps[k, 0], j - steps[k, 1])
                    if before < 0:
                        continue
                    total = totals[before, MATCHED] + scores[cell, k]
                    if k < MATCHED:
                        trace[cell, k] = totals[before, k] + again > totals[before, MATCHED]
                        total = max(total, totals[before, k] + again + scores[cell, k])
                        totals[cell, k] = total
                    if total > totals[cell, MATCHED]:
                        totals[cell, MATCHED], trace[cell, MATCHED] = total, k
    if totals[cells - 1, MATCHED] < NEVER / 2:
        raise ValueError("no path leads through the band")
    i, j = height, width
    with nogil:
        while i or j:
            cell = source(first, offsets, i, j)
            k = k if repeated else trace[cell, MATCHED]
            repeated = k < MATCHED and trace[cell, k]
            path[size, 0], path[size, 1], path[size, 2], path[size, 3] = i, j, k, cell
            i, j, size = i - steps[k, 0], j - steps[k, 1], size + 1
    return result[:size][::-1].copy()
