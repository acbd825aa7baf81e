"""Progressive multiple alignment by sum of pairs. paraext.core checks the arguments.

A profile is an alignment of some of the documents, named after one of them. All that is kept of
it is its height and, for each of its items, the row that the item is in.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport qsort

include "pairwise.pxi"


@cython.final
@cython.internal
@cython.auto_pickle(False)
cdef class Profiles:
    cdef Py_ssize_t count
    cdef const int64_t[::1] starts
    cdef int64_t[::1] owner, height, members, row, path, moved
    cdef double[::1] centrality
    cdef double[:, ::1] affinity

    def __init__(self, const int64_t[::1] starts):
        self.starts = starts
        self.count = starts.shape[0] - 1
        lengths, total = np.diff(starts), starts[self.count]
        self.owner = np.arange(self.count, dtype=np.int64)
        self.height = lengths
        self.members = np.ones(self.count, np.int64)
        self.row = np.arange(total, dtype=np.int64) - np.repeat(starts[: self.count], lengths)
        self.path = np.empty(2 * total + 2, np.int64)
        self.moved = np.empty(total + 1, np.int64)
        self.centrality = np.zeros(self.count)
        self.affinity = np.zeros((self.count, self.count))

    cdef void relate(self, Py_ssize_t p, Py_ssize_t q, double gain) noexcept nogil:
        """Record what aligning two documents gains, per item, for the guide tree."""
        gain /= max(self.height[p] + self.height[q], 1)
        self.affinity[p, q] = self.affinity[q, p] = gain
        self.centrality[p] += gain
        self.centrality[q] += gain

    cdef (Py_ssize_t, Py_ssize_t) closest(self) noexcept nogil:
        """The two profiles to merge next (average linkage), the more central one first.

        Which comes first decides the order of unmatched rows, so it must follow from the scores
        and not from the documents' positions.
        """
        cdef Py_ssize_t p, q, a = 0, b = 0
        cdef double best = -INFINITY
        for p in range(self.count):
            if self.owner[p] == p:
                for q in range(p + 1, self.count):
                    if self.owner[q] == q and (a == b or self.affinity[p, q] > best):
                        best, a, b = self.affinity[p, q], p, q
        return (b, a) if self.centrality[b] > self.centrality[a] else (a, b)

    cdef void merge(self, Py_ssize_t a, Py_ssize_t b, Py_ssize_t first) noexcept nogil:
        """Join profile b to a along self.path, whose steps begin at first."""
        cdef Py_ssize_t tall = self.height[a], last = tall + self.height[b], k, p, shift
        for k in range(first, last):
            if self.path[2 * k] >= 0:
                self.moved[self.path[2 * k]] = k - first
            if self.path[2 * k + 1] >= 0:
                self.moved[tall + self.path[2 * k + 1]] = k - first
        for p in range(self.count):
            if self.owner[p] == a or self.owner[p] == b:
                shift = tall if self.owner[p] == b else 0
                for k in range(self.starts[p], self.starts[p + 1]):
                    self.row[k] = self.moved[self.row[k] + shift]
                self.owner[p] = a
            self.affinity[a, p] = self.affinity[p, a] = (
                self.affinity[a, p] * self.members[a] + self.affinity[b, p] * self.members[b]
            ) / (self.members[a] + self.members[b])
        self.members[a] += self.members[b]
        self.height[a] = last - first

    cdef table(self):
        rows = np.full((self.height[self.owner[0]], self.count), -1, np.int64)
        cdef int64_t[:, ::1] cells = rows
        cdef Py_ssize_t p, k
        for p in range(self.count):
            for k in range(self.starts[p], self.starts[p + 1]):
                cells[self.row[k], p] = k - self.starts[p]
        return rows


cdef void add_block(
    Profiles profiles, const floating* scores, Py_ssize_t p, Py_ssize_t q, floating bonus,
    floating* sums, Py_ssize_t p_step, Py_ssize_t q_step,
) noexcept nogil:
    """Add the scores between documents p < q to the cells of their rows."""
    cdef Py_ssize_t i, j, size = profiles.starts[profiles.count]
    cdef Py_ssize_t begin = profiles.starts[q], end = profiles.starts[q + 1]
    cdef const floating* source
    cdef floating* target
    cdef int64_t* cell = &profiles.moved[0]
    for j in range(begin, end):
        cell[j] = profiles.row[j] * q_step
    for i in range(profiles.starts[p], profiles.starts[p + 1]):
        source, target = scores + i * size, sums + profiles.row[i] * p_step
        for j in range(begin, end):
            target[cell[j]] += source[j] + bonus


cdef double join(
    Profiles profiles, const floating* scores, Py_ssize_t a, Py_ssize_t b, double gap, bint avx2
) except? -1 nogil:
    """Align and merge two profiles. Each pair of items in one row saves two gaps."""
    cdef Py_ssize_t height = profiles.height[a], width = profiles.height[b], p, q, first = 0
    cdef Py_ssize_t size = height * width * sizeof(floating)
    cdef floating* sums = <floating*>allocate(size, size)
    cdef floating bonus = <floating>(2 * gap)
    cdef double gain
    try:
        for p in range(profiles.count):
            for q in range(p + 1, profiles.count):
                if profiles.owner[p] == a and profiles.owner[q] == b:
                    add_block(profiles, scores, p, q, bonus, sums, width, 1)
                elif profiles.owner[p] == b and profiles.owner[q] == a:
                    add_block(profiles, scores, p, q, bonus, sums, 1, width)
        gain = best_path(sums, width, height, width, 0, &profiles.path[0], &first, avx2)
        profiles.merge(a, b, first)
    finally:
        free(sums)
    return gain


cdef bint all_valid(const floating* values, Py_ssize_t count) noexcept nogil:
    """Whether none is NaN or +inf."""
    cdef Py_ssize_t k
    cdef int bad = 0
    for k in range(count):
        bad |= not values[k] < <floating>INFINITY
    return not bad


def align(const floating[:, ::1] scores, const int64_t[::1] starts, double gap, bint avx2):
    """The sum-of-pairs score (not finite if a score is NaN or +inf) and the rows."""
    cdef Profiles profiles = Profiles(starts)
    cdef Py_ssize_t size = scores.shape[0], count = profiles.count, p, q, i, j
    if size == 0:
        return 0.0, profiles.table()
    cdef const floating* first = &scores[0, 0]
    cdef double gain, check = 0, total = -gap * (count - 1) * size
    with nogil:
        for p in range(count):
            # best_path checks the blocks above the diagonal, and this the rest.
            for i in range(starts[p], starts[p + 1]):
                if not all_valid(first + i * size, starts[p + 1]):
                    check = INFINITY
            for q in range(p + 1, count):
                gain = best_path(
                    first + starts[p] * size + starts[q], size, profiles.height[p],
                    profiles.height[q], gap, NULL, NULL, avx2)
                profiles.relate(p, q, gain)
                check += gain - gain  # Stays 0 while every gain is finite.
        for i in range(count - 1 if check == 0 else 0):
            p, q = profiles.closest()
            gain = join(profiles, first, p, q, gap, avx2)
            check += gain - gain
    if check != 0:
        return check, np.empty((0, count), np.int64)
    rows = profiles.table()
    cdef int64_t[:, ::1] cells = rows
    with nogil:
        for i in range(cells.shape[0]):
            for p in range(count):
                if cells[i, p] >= 0:
                    j = starts[p] + cells[i, p]
                    for q in range(p + 1, count):
                        if cells[i, q] >= 0:
                            total += scores[j, starts[q] + cells[i, q]] + 2 * gap
    return total + check, rows


@cython.final
@cython.internal
@cython.auto_pickle(False)
cdef class Edges:
    cdef const int64_t[:, ::1] pairs, documents
    cdef const double[::1] scores
    cdef const int64_t[::1] starts


cdef struct Cell:
    int64_t row, column
    int64_t before  # The cell before it in its best chain; at first, its edge's number.
    double gain


cdef int by_place(const void* first, const void* second) noexcept nogil:
    cdef const Cell* x = <const Cell*>first
    cdef const Cell* y = <const Cell*>second
    cdef int64_t order = x.row - y.row or x.column - y.column or x.before - y.before
    return (order > 0) - (order < 0)  # The sign, since the difference may not fit an int.


cdef double best_chain(
    Profiles profiles, Edges edges, Py_ssize_t a, Py_ssize_t b, const int64_t* blocks,
    Py_ssize_t block_count, Py_ssize_t* first,
) except? -1 nogil:
    """`best_path` for two profiles whose only scores are the edges of some blocks.

    That is the heaviest chain of cells that rises in both rows and columns. A Fenwick tree over
    the columns holds the best chain that ends in an earlier row.
    """
    cdef Py_ssize_t height = profiles.height[a], width = profiles.height[b], count = 0
    cdef Py_ssize_t k, e, i, j, at, best = 0, row_begin = 1
    for k in range(block_count):
        count += edges.starts[blocks[k] + 1] - edges.starts[blocks[k]]
    cdef Py_ssize_t size = (count + 2) * sizeof(Cell) + (width + 1) * sizeof(int64_t)
    cdef Cell* cells = <Cell*>allocate(size, size)  # Cell 0 is the empty chain.
    cdef int64_t* tree = <int64_t*>(cells + count + 2)
    count = 0
    for k in range(block_count):
        for e in range(edges.starts[blocks[k]], edges.starts[blocks[k] + 1]):
            i, j = edges.pairs[e, 0], edges.pairs[e, 1]
            if profiles.owner[edges.documents[blocks[k], 0]] != a:
                i, j = j, i
            count += 1
            cells[count] = Cell(profiles.row[i], profiles.row[j], e, edges.scores[e])
    qsort(cells + 1, count, sizeof(Cell), by_place)
    cells[count + 1].row = -1
    for k in range(1, count + 1):
        if cells[k].row == cells[k + 1].row and cells[k].column == cells[k + 1].column:
            cells[k + 1].gain += cells[k].gain
            cells[k].gain = 0
        else:
            cells[k].before, at = 0, cells[k].column
            while at:
                if cells[tree[at]].gain > cells[cells[k].before].gain:
                    cells[k].before = tree[at]
                at &= at - 1  # Drop the lowest set bit: the node for the columns before these.
            cells[k].gain += cells[cells[k].before].gain
            if cells[k].gain > cells[best].gain:
                best = k
        if cells[k].row != cells[k + 1].row:
            for e in range(row_begin, k + 1):
                at = cells[e].column + 1
                while at <= width and cells[e].gain > cells[tree[at]].gain:
                    tree[at] = e
                    at += at & -at  # Add the lowest set bit: the next node that covers this one.
            row_begin = k + 1
    cdef double gain = cells[best].gain
    if first != NULL:
        cells[0].row = cells[0].column = -1
        i, j, k = height - 1, width - 1, height + width
        while i >= 0 or j >= 0:
            k -= 1
            if i > cells[best].row:
                profiles.path[2 * k], profiles.path[2 * k + 1], i = i, -1, i - 1
            elif j > cells[best].column:
                profiles.path[2 * k], profiles.path[2 * k + 1], j = -1, j, j - 1
            else:
                profiles.path[2 * k], profiles.path[2 * k + 1] = i, j
                i, j, best = i - 1, j - 1, cells[best].before
        first[0] = k
    free(cells)
    return gain


def align_sparse(
    const int64_t[:, ::1] pairs, const double[::1] scores, const int64_t[::1] starts,
    const int64_t[:, ::1] documents, const int64_t[::1] block_starts,
):
    """The rows, where only these pairs score, above 0, and gaps are free.

    The pairs come in blocks, one for each two `documents` that have any.
    """
    cdef Profiles profiles = Profiles(starts)
    cdef Edges edges = Edges()
    edges.pairs, edges.scores = pairs, scores
    edges.documents, edges.starts = documents, block_starts
    cdef int64_t[::1] blocks = np.empty(documents.shape[0] + 1, np.int64)
    cdef Py_ssize_t k, a, b, p, q, found, first = 0
    with nogil:
        for k in range(documents.shape[0]):
            blocks[0], a, b = k, documents[k, 0], documents[k, 1]
            profiles.relate(a, b, best_chain(profiles, edges, a, b, &blocks[0], 1, NULL))
        for _ in range(profiles.count - 1):
            a, b = profiles.closest()
            found = 0
            for k in range(documents.shape[0]):
                p, q = profiles.owner[documents[k, 0]], profiles.owner[documents[k, 1]]
                blocks[found] = k
                found += (p == a and q == b) or (p == b and q == a)
            best_chain(profiles, edges, a, b, &blocks[0], found, &first)
            profiles.merge(a, b, first)
    return profiles.table()
