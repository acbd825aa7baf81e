"""The cells of two documents' matrix that may be links, with what the matrix says about each."""

import numpy as np

cimport cython
from libc.math cimport log1pf, logf, sqrtf
from libc.stdint cimport int64_t
from libc.string cimport memset

include "posterior.pxi"

cdef extern from "elementary.h" nogil:
    ctypedef struct px_weighing:
        const float* similarity
        Py_ssize_t stride, height, width
        float sharpness, neutral
        float* weights
    void px_weigh(const px_weighing*, int avx2)

cdef enum:
    REACH = 4  # Of the blur, in cells.
    TAPS = 12  # The 2 * REACH + 1 of the blur, and zeros up to a whole number of vectors.
    LANES = 8  # Partial sums, which the compiler can keep in vectors.

# The rows of `values`. CELL_FEATURES in matching/candidates.py says what each is.
cdef enum:
    POSTERIOR, NEARBY, PREFERENCE, FREE, COVERAGE, CHOICE, SIMILARITY, LESSER_GAP, GREATER_GAP
    DIAGONAL, AROUND, SURE_SHARE, SURE_COUNT, ORDER, VALUES

cdef float MOST_SURE = 200  # Sure pairs, beyond which more say nothing more.
cdef float USUAL_ORDER = 0.7  # Before any sure pair is seen. It counts for one.
cdef float SURE_FLOOR = 0.01  # Added before a logarithm.
cdef float BARRED = -1  # The similarity that says that a cell must be no link.
cdef float RIVAL = 0.3  # A cell that is so much less alike than both its lines' best is none.

# What is known of each row, and of each column.
cdef struct Line:
    float free  # The chance that the alignment does not link it.
    float coverage  # The share of the lines around it that are linked.
    float inside  # The share of the blur that falls inside the matrix.
    float best  # Its highest similarity, or 0.
    Py_ssize_t partner  # Its likeliest, where that could be beyond the margin; else 0.


cdef inline float clipped(float value) noexcept nogil:
    return min(max(value, <float>0), <float>1)


cdef inline float total_of(const float* values, Py_ssize_t size) noexcept nogil:
    cdef float lanes[LANES]
    cdef float total = 0
    cdef Py_ssize_t k, lane
    memset(lanes, 0, sizeof(lanes))
    for k in range(size // LANES):
        for lane in range(LANES):
            lanes[lane] += values[k * LANES + lane]
    for k in range(size - size % LANES, size):
        total += values[k]
    for lane in range(LANES):
        total += lanes[lane]
    return total


cdef void describe(
    Line* lines, const float* sums, Py_ssize_t length, Py_ssize_t margin
) noexcept nogil:
    """From each line's sum of posteriors."""
    cdef Py_ssize_t i, k, inside
    cdef double total = 0
    for i in range(length):
        lines[i].free = 1 - min(sums[i], 1)
    for i in range(min(margin, length)):
        total += lines[i].free
    for i in range(length):
        if i + margin < length:
            total += lines[i + margin].free
        if i > margin:
            total -= lines[i - margin - 1].free
        lines[i].coverage = <float>(1 - total / (min(i + margin + 1, length) - max(i - margin, 0)))
        inside = 0
        for k in range(max(i - REACH, 0), min(i + REACH + 1, length)):
            inside += REACH + 1 - max(k - i, i - k)
        lines[i].inside = inside / <float>((REACH + 1) * (REACH + 1))


@cython.final
@cython.internal
@cython.auto_pickle(False)
cdef class Block:
    """One matrix at a time, in memory that is large enough for each."""

    cdef Py_ssize_t height, width, margin
    cdef float[::1] weights, posterior, blurred, sums
    cdef double[::1] passes, down, along
    cdef int64_t[::1] chosen
    cdef char[::1] line_memory
    cdef Line* rows
    cdef Line* columns

    def __init__(self, Py_ssize_t height, Py_ssize_t width, Py_ssize_t margin):
        self.height, self.margin = height, margin
        self.weights = np.empty(height * width, np.float32)
        self.posterior = np.empty(height * width, np.float32)
        self.blurred = np.empty((height + 2 * REACH) * (width + TAPS), np.float32)
        self.sums = np.empty(height + width, np.float32)
        self.passes = np.empty(doubles_needed(height, width))
        self.down, self.along = np.empty(width), np.zeros(width + 1)
        self.chosen = np.empty(width + 1, np.int64)
        self.line_memory = np.empty((height + width) * sizeof(Line), np.int8)
        self.rows = <Line*>&self.line_memory[0]
        self.columns = self.rows + height

    cdef inline float* nearby(self, Py_ssize_t i) noexcept nogil:
        """A row of the blur, which has a border so that it needs no test of bounds."""
        return &self.blurred[(i + REACH) * (self.width + TAPS) + REACH]

    cdef void blur(self, float faint) noexcept nogil:
        """Spread each posterior above `faint` over the cells around it, as a pyramid of volume 1."""
        cdef Py_ssize_t height = self.height, width = self.width, i, j, x, y
        cdef float taps[TAPS]
        cdef float value
        cdef float* out
        cdef const float* row
        for y in range(TAPS):
            taps[y] = max(REACH + 1 - max(y - REACH, REACH - y), 0) / <float>((REACH + 1) ** 2)
        memset(&self.blurred[0], 0, (height + 2 * REACH) * (width + TAPS) * sizeof(float))
        for i in range(height):
            row = &self.posterior[i * width]
            for j in range(width):
                if row[j] > faint:
                    for x in range(2 * REACH + 1):
                        out, value = self.nearby(i + x - REACH) + j - REACH, row[j] * taps[x]
                        for y in range(TAPS):
                            out[y] += value * taps[y]

    cdef void survey(self) noexcept nogil:
        cdef Py_ssize_t height = self.height, width = self.width, i, j, best
        cdef float* column_sums = &self.sums[height]
        cdef const float* row
        memset(column_sums, 0, width * sizeof(float))
        for i in range(height):
            row = &self.posterior[i * width]
            self.sums[i] = total_of(row, width)
            for j in range(width):
                column_sums[j] += row[j]
        describe(self.rows, &self.sums[0], height, self.margin)
        describe(self.columns, column_sums, width, self.margin)
        for j in range(width):
            self.columns[j].partner, column_sums[j] = 0, -1  # From here on, the column's best.
        for i in range(height):
            row, best = &self.posterior[i * width], 0
            for j in range(width if width > self.margin + 1 else 0):
                if row[j] > row[best]:
                    best = j
            self.rows[i].partner = best
            for j in range(width if height > self.margin + 1 else 0):
                if row[j] > column_sums[j]:
                    self.columns[j].partner, column_sums[j] = i, row[j]

    cdef void find_best(self, const float* similarity, Py_ssize_t stride) noexcept nogil:
        cdef Py_ssize_t width = self.width, i, j, lane
        cdef float* of_columns = &self.sums[0]
        cdef float lanes[LANES]
        cdef const float* row
        memset(of_columns, 0, width * sizeof(float))
        for i in range(self.height):
            row = similarity + i * stride
            memset(lanes, 0, sizeof(lanes))
            for j in range(width // LANES):
                for lane in range(LANES):
                    lanes[lane] = max(lanes[lane], row[j * LANES + lane])
            for j in range(width - width % LANES, width):
                lanes[0] = max(lanes[0], row[j])
            for lane in range(1, LANES):
                lanes[0] = max(lanes[0], lanes[lane])
            self.rows[i].best = lanes[0]
            for j in range(width):
                of_columns[j] = max(of_columns[j], row[j])
        for j in range(width):
            self.columns[j].best = of_columns[j]

    cdef inline float far_rival(self, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
        return self.weights[i * self.width + j] * self.posterior[i * self.width + j]

    cdef Py_ssize_t collect(
        self, const float* similarity, Py_ssize_t stride, const Py_ssize_t* inner, float candidate,
        float neutral, int64_t[:, ::1] at, float[:, ::1] out, Py_ssize_t k,
    ) noexcept nogil:
        """Write the candidates from index k on, and return the next index. It follows find_best."""
        cdef Py_ssize_t height = self.height, width = self.width, margin = self.margin, i, j, n, m
        cdef double* down = &self.down[0]
        cdef double* along = &self.along[0]
        cdef int64_t* chosen = &self.chosen[0]
        cdef const float* weights
        cdef const float* nearby
        cdef const float* alike
        cdef const float* best_of_columns = &self.sums[0]
        cdef Line row, column
        cdef float across = 0, other, best, floor = 0
        memset(down, 0, width * sizeof(double))
        for i in range(-min(margin, height), inner[1]):
            if (m := i + min(margin, height)) < height:
                weights = &self.weights[m * width]
                for j in range(width):
                    down[j] += weights[j]
            if i > margin:
                weights = &self.weights[(i - margin - 1) * width]
                for j in range(width):
                    down[j] -= weights[j]
            if i < inner[0]:
                continue
            weights, nearby, row, n = &self.weights[i * width], self.nearby(i), self.rows[i], 0
            alike = similarity + i * stride
            for j in range(inner[2], min(inner[3], width)):
                chosen[n], best = j, min(row.best, best_of_columns[j])
                n += ((nearby[j] > candidate) & (alike[j] > BARRED)) | (
                    alike[j] > max(neutral, best - RIVAL)) | ((alike[j] >= best) & (best > floor))
            if width <= margin + 1:
                across = total_of(weights, width)
            elif n:
                for j in range(width):
                    along[j + 1] = along[j] + weights[j]
            for m in range(n):
                j = chosen[m]
                column, other = self.columns[j], <float>down[j]
                if width > margin + 1:
                    across = <float>(along[min(j + margin + 1, width)] - along[max(j - margin, 0)])
                    if max(row.partner - j, j - row.partner) > margin:
                        across += self.far_rival(i, row.partner)
                if max(column.partner - i, i - column.partner) > margin:
                    other += self.far_rival(column.partner, j)
                at[0, k], at[1, k] = i, j
                out[POSTERIOR, k] = self.posterior[i * width + j]
                out[NEARBY, k] = nearby[j] / (row.inside * column.inside)
                out[PREFERENCE, k] = weights[j] / sqrtf((across + 1) * (other + 1))
                out[FREE, k] = row.free * column.free
                out[COVERAGE, k] = max(row.coverage, column.coverage)
                out[CHOICE, k] = weights[j] / (min(across, other) + 1)
                out[SIMILARITY, k] = clipped(alike[j])
                out[LESSER_GAP, k] = clipped(min(row.best, column.best) - alike[j])
                out[GREATER_GAP, k] = clipped(max(row.best, column.best) - alike[j])
                k += 1
        return k

    cdef void relate(
        self, const int64_t[:, ::1] at, float[:, ::1] out, Py_ssize_t first, Py_ssize_t end,
        Py_ssize_t lines,
    ) noexcept nogil:
        """Say what these candidates show of each other. `lines` is the shorter side's length."""
        cdef Py_ssize_t k, x, step = self.width + TAPS
        cdef float sure = 0, in_order = 0, sureness, around
        cdef const float* cell
        memset(&self.blurred[0], 0, (self.height + 2 * REACH) * step * sizeof(float))
        for k in range(first, end):
            self.nearby(at[0, k])[at[1, k]] = out[PREFERENCE, k]
            sureness = out[PREFERENCE, k] * out[PREFERENCE, k]
            sure += sureness
            in_order += sureness * out[POSTERIOR, k]
        cdef float share = logf(sure / max(lines, 1) + SURE_FLOOR), count = log1pf(min(sure, MOST_SURE))
        for k in range(first, end):
            cell, around = self.nearby(at[0, k]) + at[1, k], -out[PREFERENCE, k]
            for x in range(-1, 2):
                around += (cell[x * step - 2] + cell[x * step - 1]) + cell[x * step] + (
                    cell[x * step + 1] + cell[x * step + 2])
            out[DIAGONAL, k], out[AROUND, k] = cell[-step - 1] + cell[step + 1], max(around, <float>0)
            out[SURE_SHARE, k], out[SURE_COUNT, k] = share, count
            out[ORDER, k] = (in_order + USUAL_ORDER) / (sure + 1)


def cells(
    const float[:, ::1] similarity, const int64_t[::1] edges, tuple corner, tuple inner,
    order, float faint, float candidate, Py_ssize_t margin, bint avx2,
):
    """The candidates of the matrices that lie side by side in `similarity`, between `edges`.

    `order` is the sharpness and the neutral similarity, which give a cell's weight, and the
    `extend` and `adjoin` of _posterior.pyx. A candidate lies in its matrix's `inner` (top, bottom,
    left, right). It has `candidate` nearby, or is the most alike of its row or its column, or weighs
    over 1 and is a rival to that. Returns their rows and columns, counted from `corner`, and their
    values.

    Rivals and coverage look no further than `margin`, except that a sentence's likeliest
    partner is a rival wherever it stands, with its weight times its posterior.
    """
    cdef Py_ssize_t height = similarity.shape[0], widest = 0, k, n, first, count = 0
    for k in range(edges.shape[0] - 1):
        widest = max(widest, edges[k + 1] - edges[k])
    cdef Block block = Block(height, widest, margin)
    cdef Py_ssize_t[4] bounds = inner
    cdef Py_ssize_t top = corner[0], left = corner[1], most = height * similarity.shape[1]
    cdef float sharpness = order[0], neutral = order[1]
    cdef double extend = order[2], adjoin = order[3]
    # Pages that are never written take no memory.
    places, values = np.empty((2, most), np.int64), np.empty((VALUES, most), np.float32)
    cdef int64_t[:, ::1] at = places
    cdef float[:, ::1] out = values
    cdef px_weighing weighing
    with nogil:
        for k in range(edges.shape[0] - 1):
            block.width = edges[k + 1] - edges[k]
            weighing = px_weighing(
                &similarity[0, edges[k]], similarity.shape[1], height, block.width, sharpness,
                neutral, &block.weights[0])
            px_weigh(&weighing, avx2)
            fill_posteriors(
                &block.weights[0], height, block.width, extend, adjoin, &block.passes[0],
                &block.posterior[0], avx2)
            block.blur(faint)
            block.survey()
            block.find_best(weighing.similarity, weighing.stride)
            first, count = count, block.collect(
                weighing.similarity, weighing.stride, bounds, candidate, neutral, at, out, count)
            n = min(bounds[1] - bounds[0], min(bounds[3], block.width) - bounds[2])
            block.relate(at, out, first, count, n)
            for n in range(first, count):
                at[0, n] += top
                at[1, n] += left + edges[k]
    return places[:, :count].copy(), values[:, :count].copy()
