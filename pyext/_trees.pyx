"""The best projective dependency tree with one root (Eisner 1996).

A span of words is `complete` if one of its end words heads all the others, and `open` if that word
has an arc to the other end, whose own outer dependents are still to come. Each chart is indexed
[head, other end], so one matrix holds both directions. Of equal trees, that with the leftmost
splits wins.
"""

import numpy as np

from libc.stdint cimport int64_t

ctypedef struct Chart:
    Py_ssize_t size
    float* complete
    float* turned  # `complete`, transposed, so that every sum runs along rows.
    float* open


cdef inline Py_ssize_t best_split(
    const float* left, const float* right, Py_ssize_t count, float* score
) noexcept nogil:
    """Find the first k with the largest left[k] + right[k], and put that sum in `score`."""
    cdef Py_ssize_t k, best = 0
    cdef float most = left[0] + right[0]
    for k in range(1, count):
        if left[k] + right[k] > most:
            most, best = left[k] + right[k], k
    score[0] = most
    return best


cdef inline Py_ssize_t open_split(
    const Chart* chart, Py_ssize_t start, Py_ssize_t last, float* score
) noexcept nogil:
    """The last word under `start`, where the rest of the span is under `last`."""
    cdef Py_ssize_t n = chart.size
    return start + best_split(
        chart.complete + start * n + start, chart.complete + last * n + start + 1,
        last - start, score)


cdef inline Py_ssize_t complete_split(
    const Chart* chart, Py_ssize_t head, Py_ssize_t end, float* score
) noexcept nogil:
    """The head's outermost dependent."""
    cdef Py_ssize_t n = chart.size, first = head + 1 if head < end else end
    cdef Py_ssize_t count = max(end - head, head - end)
    return first + best_split(
        chart.open + head * n + first, chart.turned + end * n + first, count, score)


cdef inline void close(Chart* chart, Py_ssize_t head, Py_ssize_t end) noexcept nogil:
    cdef float score
    complete_split(chart, head, end, &score)
    chart.complete[head * chart.size + end] = chart.turned[end * chart.size + head] = score


cdef void follow(const Chart* chart, Py_ssize_t head, Py_ssize_t end, int64_t* heads) noexcept nogil:
    """Write the heads of a complete span's words."""
    cdef Py_ssize_t child, split
    cdef float score
    while head != end:
        child = complete_split(chart, head, end, &score)
        heads[child] = head
        follow(chart, child, end, heads)
        split = open_split(chart, min(head, child), max(head, child), &score)
        follow(chart, child, split + 1 if head < child else split, heads)
        end = split if head < child else split + 1


cdef void decode(const float[:, ::1] arcs, Chart* chart, int64_t* heads) noexcept nogil:
    cdef Py_ssize_t n = chart.size, length, start, last, word, root = 0
    cdef float score, most = 0
    for word in range(n):
        chart.complete[word * n + word] = chart.turned[word * n + word] = 0
    for length in range(1, n):
        for start in range(n - length):
            last = start + length
            open_split(chart, start, last, &score)
            chart.open[start * n + last] = score + arcs[last, start]
            chart.open[last * n + start] = score + arcs[start, last]
            close(chart, start, last)
            close(chart, last, start)
    for word in range(n):
        score = chart.complete[word * n] + chart.complete[word * n + n - 1] + arcs[word, word]
        if word == 0 or score > most:
            most, root = score, word
    follow(chart, root, 0, heads)
    follow(chart, root, n - 1, heads)


def best_trees(const float[:, :, ::1] arcs, const int64_t[::1] lengths):
    """Give each word of each sentence its head: sentences × words, with -1 for a root or padding.

    `arcs` is sentences × words × heads, with a word's score as the root on the diagonal.
    """
    result = np.full((arcs.shape[0], arcs.shape[1]), -1, np.int64)
    cdef int64_t[:, ::1] heads = result
    cdef float[:, ::1] memory = np.empty((3, arcs.shape[1] * arcs.shape[1] + 1), np.float32)
    cdef Chart chart = Chart(0, &memory[0, 0], &memory[1, 0], &memory[2, 0])
    cdef Py_ssize_t k
    with nogil:
        for k in range(arcs.shape[0]):
            chart.size = lengths[k]
            if chart.size:
                decode(arcs[k], &chart, &heads[k, 0])
    return result
