# Pairs of sentences with their word links, as words/aligned.py lays them out.

import numpy as np

from libc.math cimport log1p

include "word_table.pxi"

cdef double SUREST = 0.99  # No link is so sure that cutting it costs without bound.
cdef double FAINT = 0.01  # Below this chance, three terms of a series give the logarithm.

ctypedef struct Sums:
    # Over the cells above and to the left: their chances, and the costs of cutting their links.
    double links, costs

ctypedef struct Pair:
    const Word* a
    const Word* b
    Py_ssize_t height, width
    const float* chances
    const float* cosines  # NULL if the aligner gives none.
    Sums* sums  # (height + 1) × (width + 1)


cdef class _Pairs:
    cdef const int64_t[:, ::1] words, bounds
    cdef const int64_t[::1] cell_starts
    cdef const float[::1] chances, cosines
    cdef double[:, ::1] sums

    def __init__(self, arrays):
        self.words, self.bounds, self.cell_starts, self.chances, self.cosines = arrays
        sizes = np.diff(np.asarray(self.bounds).reshape(-1, 2, 2))[:, :, 0]
        self.sums = np.empty(((sizes + 1).prod(1).max(initial=1), 2))

    cdef Pair at(self, Py_ssize_t k) noexcept nogil:
        """The pair of this index, without its `sums`."""
        cdef Pair pair = Pair(NULL, NULL, 0, 0, NULL, NULL, <Sums*>&self.sums[0, 0])
        pair.height = self.bounds[k, A_END] - self.bounds[k, A_START]
        pair.width = self.bounds[k, B_END] - self.bounds[k, B_START]
        if pair.height and pair.width:
            pair.a = <const Word*>&self.words[self.bounds[k, A_START], 0]
            pair.b = <const Word*>&self.words[self.bounds[k, B_START], 0]
            pair.chances = &self.chances[self.cell_starts[k]]
            if self.cosines.shape[0]:
                pair.cosines = &self.cosines[self.cell_starts[k]]
        return pair


cdef inline float chance(const Pair* pair, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    return pair.chances[i * pair.width + j]


cdef inline float similarity(const Pair* pair, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    """From 0 to 1. Without cosines, links and equal stems stand in."""
    if pair.cosines == NULL:
        return 1 if pair.a[i].stem == pair.b[j].stem else chance(pair, i, j)
    return with_names(max(pair.cosines[i * pair.width + j], <float>0), &pair.a[i], &pair.b[j])


cdef inline void fill_sums(const Pair* pair) noexcept nogil:
    cdef Py_ssize_t i, j, stride = pair.width + 1
    cdef Sums* above
    cdef Sums line
    cdef double link
    for j in range(stride):
        pair.sums[j] = Sums(0, 0)
    for i in range(pair.height):
        above = pair.sums + i * stride
        line = above[stride] = Sums(0, 0)
        for j in range(pair.width):
            link = chance(pair, i, j)
            line.links += link
            if link < FAINT:
                line.costs += link * (1 + link * (0.5 + link * (1.0 / 3)))
            else:
                line.costs -= log1p(-min(link, SUREST))
            above[stride + j + 1] = Sums(
                above[j + 1].links + line.links, above[j + 1].costs + line.costs)


cdef inline Sums inside(
    const Pair* pair, int64_t a_start, int64_t a_end, int64_t b_start, int64_t b_end
) noexcept nogil:
    cdef const Sums* top = pair.sums + a_start * (pair.width + 1)
    cdef const Sums* bottom = pair.sums + a_end * (pair.width + 1)
    return Sums(
        bottom[b_end].links - top[b_end].links - bottom[b_start].links + top[b_start].links,
        bottom[b_end].costs - top[b_end].costs - bottom[b_start].costs + top[b_start].costs)


cdef inline double leakage(
    const Pair* pair, int64_t a_start, int64_t a_end, int64_t b_start, int64_t b_end
) noexcept nogil:
    """Minus the log of the chance that no link leaves the two spans."""
    return (
        inside(pair, a_start, a_end, 0, pair.width).costs
        + inside(pair, 0, pair.height, b_start, b_end).costs
        - 2 * inside(pair, a_start, a_end, b_start, b_end).costs)
