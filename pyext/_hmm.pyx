"""IBM Model 1 and the HMM of word alignment, both directions at once.

A bitext is two arrays of word ids, a and b, and where each pair starts in them. Direction 0
explains b's words by a's, and direction 1 a's by b's. The lexicon has a row for each two words
that occur together: p(b's word | a's word), then p(a's word | b's word). A cell is a word of a
sentence in a with a word of its partner in b; `slots` holds each cell's row of the lexicon.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

cdef extern from "hmm.h" nogil:
    enum: PX_LANES, PX_MARGIN
    ctypedef struct px_chain:
        Py_ssize_t n, width, steps
        const float* emit
        const float* unlinked
        const float* jumps
        float stay
        float* posterior
        float* scratch
        double* counts
    void px_forward_backward(const px_chain*, bint avx2)

include "symmetrise.pxi"

cdef float FLOOR = 1e-9  # The least probability, so that no word is impossible.
cdef float STRANGERS = 1e-5  # That of a link between two words of which one is unknown.
cdef double TINY = 1e-30  # Keeps a sum of no counts from dividing by zero.

# The rows of a Pair's memory. Each of the first three has one for each direction.
cdef enum:
    EMIT = 0
    UNLINKED = 2
    POSTERIOR = 4
    SCRATCH = 6
    BUFFERS = 7


@cython.final
@cython.internal
@cython.auto_pickle(False)
cdef class Pair:
    """One sentence pair at a time: its emissions and posteriors, a row for each emitted word."""

    cdef px_chain chains[2]
    cdef float* emit[2]
    cdef float* unlinked[2]
    cdef float[:, ::1] memory

    def __init__(self, a_starts, b_starts, const float[:, ::1] jumps, float stay):
        cdef Py_ssize_t side
        slack = PX_LANES + 2 * PX_MARGIN  # For a row's rounding and margins, or the work rows.
        size = np.max((np.diff(a_starts) + slack) * (np.diff(b_starts) + slack), initial=1)
        self.memory = np.empty((BUFFERS, size), np.float32)
        for side in range(2):
            self.chains[side].emit = self.emit[side] = &self.memory[EMIT + side, 0]
            self.chains[side].unlinked = self.unlinked[side] = &self.memory[UNLINKED + side, 0]
            self.chains[side].posterior = &self.memory[POSTERIOR + side, 0]
            self.chains[side].scratch = &self.memory[SCRATCH, 0]
            self.chains[side].jumps = &jumps[side, 0]
            self.chains[side].stay = stay
            self.chains[side].counts = NULL

    cdef void start(
        self, const int32_t* a, Py_ssize_t n, const int32_t* b, Py_ssize_t m,
        const float[:, ::1] unlinked,
    ) noexcept nogil:
        cdef Py_ssize_t side, t
        cdef px_chain* chain
        for side in range(2):
            chain = &self.chains[side]
            chain.n, chain.steps, chain.width = n, m, (n + PX_LANES) // PX_LANES * PX_LANES
            memset(self.emit[side], 0, m * chain.width * sizeof(float))
            for t in range(m):
                self.unlinked[side][t] = max(unlinked[b[t], side], FLOOR)
            a, n, b, m = b, m, a, n

    cdef inline Py_ssize_t at(self, int side, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
        return j * self.chains[0].width + i + 1 if side == 0 else i * self.chains[1].width + j + 1

    cdef inline void put(self, Py_ssize_t i, Py_ssize_t j, const float* row) noexcept nogil:
        self.emit[0][self.at(0, i, j)] = max(row[0], FLOOR)
        self.emit[1][self.at(1, i, j)] = max(row[1], FLOOR)

    cdef inline float posterior(self, int side, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
        return self.chains[side].posterior[self.at(side, i, j)]

    cdef void model_one(self, int side) noexcept nogil:
        cdef px_chain* chain = &self.chains[side]
        cdef Py_ssize_t t, p
        cdef float total
        for t in range(chain.steps):
            total = chain.unlinked[t]
            for p in range(t * chain.width, (t + 1) * chain.width):
                total += chain.emit[p]
            total = 1 / total
            for p in range(t * chain.width, (t + 1) * chain.width):
                chain.posterior[p] = chain.emit[p] * total


def index_cells(
    const int32_t[::1] a, const int64_t[::1] a_starts,
    const int32_t[::1] b, const int64_t[::1] b_starts, Py_ssize_t words,
):
    """The slots, and the two words of each row of the lexicon, in the order of a's word."""
    heights, widths = np.diff(a_starts), np.diff(b_starts)
    owners = np.repeat(np.arange(len(heights)), heights)
    cdef int64_t[::1] owner = owners, order = np.argsort(a, kind="stable")
    cdef int64_t[::1] first = np.cumsum(widths[owners]) - widths[owners]
    slots = np.empty(heights @ widths, np.int32)
    keys = np.empty((len(slots), 2), np.int32)
    cdef int32_t[::1] slot = slots, latest = np.full(words, -1, np.int32)
    cdef int32_t[:, ::1] key = keys
    cdef Py_ssize_t k, i, j, begin
    cdef int32_t count = 0, since = 0
    with nogil:
        for k in range(a.shape[0]):
            i = order[k]
            if k and a[i] != a[order[k - 1]]:
                since = count
            begin = b_starts[owner[i]]
            for j in range(begin, b_starts[owner[i] + 1]):
                if latest[b[j]] < since:
                    latest[b[j]], key[count, 0], key[count, 1] = count, a[i], b[j]
                    count += 1
                slot[first[i] + j - begin] = latest[b[j]]
    return slots, keys[:count].copy()


def expect(
    const int32_t[::1] a, const int64_t[::1] a_starts,
    const int32_t[::1] b, const int64_t[::1] b_starts,
    const float[::1] weights, const int32_t[::1] slots, const float[:, ::1] lexicon,
    const float[:, ::1] unlinked, const float[:, ::1] jumps, float stay, bint hmm, bint avx2,
):
    """The expected counts for the lexicon, for unlinked words and for jumps.

    Under the HMM, a link counts as far as both directions agree on it.
    """
    totals = np.zeros_like(lexicon, float), np.zeros_like(unlinked, float), np.zeros_like(jumps, float)
    cdef double[:, ::1] links = totals[0], loose = totals[1], jumped = totals[2]
    cdef Pair pair = Pair(a_starts, b_starts, jumps, stay)
    cdef Py_ssize_t s, i, j, n, m, cell = 0
    cdef int side
    cdef double forward, backward, rest
    cdef px_chain* chain
    cdef const int32_t* emitted
    with nogil:
        for s in range(weights.shape[0]):
            n, m = a_starts[s + 1] - a_starts[s], b_starts[s + 1] - b_starts[s]
            if n == 0 or m == 0:
                continue
            pair.start(&a[a_starts[s]], n, &b[b_starts[s]], m, unlinked)
            for i in range(n):
                for j in range(m):
                    pair.put(i, j, &lexicon[slots[cell + i * m + j], 0])
            for side in range(2):
                chain = &pair.chains[side]
                if hmm:
                    chain.counts = &jumped[side, 0] if chain.n > 1 else NULL
                    px_forward_backward(chain, avx2)
                else:
                    pair.model_one(side)
                emitted = &a[a_starts[s]] if side else &b[b_starts[s]]
                for i in range(chain.steps):
                    rest = 1
                    for j in range(i * chain.width, (i + 1) * chain.width):
                        rest -= chain.posterior[j]
                    loose[emitted[i], side] += weights[s] * max(rest, 0)
            for i in range(n):
                for j in range(m):
                    forward, backward = pair.posterior(0, i, j), pair.posterior(1, i, j)
                    if hmm:
                        forward = backward = forward * backward
                    if forward + backward > FLOOR:
                        links[slots[cell], 0] += weights[s] * forward
                        links[slots[cell], 1] += weights[s] * backward
                    cell += 1
    return totals


def maximise(const int32_t[:, ::1] keys, const double[:, ::1] counts, Py_ssize_t words, double prior):
    """The lexicon for these counts. Each word gives `prior` counts to words it never met."""
    probabilities = np.empty_like(counts, np.float32)
    cdef float[:, ::1] lexicon = probabilities
    cdef double[:, ::1] totals = np.full((words, 2), prior + TINY)
    cdef Py_ssize_t k, side
    with nogil:
        for k in range(keys.shape[0]):
            for side in range(2):
                totals[keys[k, side], side] += counts[k, side]
        for k in range(keys.shape[0]):
            for side in range(2):
                lexicon[k, side] = <float>(counts[k, side] / totals[keys[k, side], side])
    return probabilities


cdef inline Py_ssize_t find(
    const int32_t* sorted_words, Py_ssize_t low, Py_ssize_t size, int32_t word
) noexcept nogil:
    """The word's index, or -1. A binary search without a branch for the processor to mispredict."""
    while size > 1:
        low += size // 2 if sorted_words[low + size // 2] <= word else 0
        size -= size // 2
    return low if size and sorted_words[low] == word else -1


def decode(
    const int32_t[::1] a, const int64_t[::1] a_starts,
    const int32_t[::1] b, const int64_t[::1] b_starts,
    const int64_t[::1] rows, const int32_t[::1] columns, const float[:, ::1] lexicon,
    const float[:, ::1] unlinked, const float[:, ::1] frequencies, const float[:, ::1] jumps,
    float stay, float threshold, int steps, bint avx2,
):
    """Link the words of each pair of sentences.

    Returns the links (k × 2), their probabilities, where each pair's links start, and for the words
    of each side their associations: from -1 to 1, and negative for a word with no link.

    The lexicon is in compressed rows. An id past the last row but one is a word that the model
    has not met. `steps` is as for `symmetrise`.
    """
    cdef Py_ssize_t count = a_starts.shape[0] - 1, unknown = rows.shape[0] - 2
    # A pair's posteriors sum to n + m at most, and each link takes over twice the threshold.
    cdef Py_ssize_t size = 2 * (a.shape[0] + b.shape[0])
    results = (
        np.empty((size, 2), np.int64), np.empty(size, np.float32), np.zeros(count + 1, np.int64),
        np.full(a.shape[0], -1, np.float32), np.full(b.shape[0], -1, np.float32))
    cdef int64_t[:, ::1] links = results[0]
    cdef int64_t[::1] starts = results[2]
    cdef float[::1] scores = results[1], left = results[3], right = results[4]
    cdef int32_t[::1] x = np.minimum(a, unknown, dtype=np.int32)
    cdef int32_t[::1] y = np.minimum(b, unknown, dtype=np.int32)
    cdef Pair pair = Pair(a_starts, b_starts, jumps, stay)
    cdef uint8_t[::1] grid = np.empty(pair.memory.shape[1], np.uint8)
    cdef float[2] same = [1, 1], strangers = [STRANGERS, STRANGERS], apart = [0, 0]
    cdef Py_ssize_t s, i, j, n, m, p, q, row, found = 0
    cdef float forward, backward
    with nogil:
        for s in range(count):
            p, q = a_starts[s], b_starts[s]
            n, m = a_starts[s + 1] - p, b_starts[s + 1] - q
            starts[s + 1] = found
            if n == 0 or m == 0:
                continue
            pair.start(&x[p], n, &y[q], m, unlinked)
            for i in range(n):
                for j in range(m):
                    row = rows[x[p + i]]
                    row = find(&columns[0], row, rows[x[p + i] + 1] - row, y[q + j])
                    if row >= 0:
                        pair.put(i, j, &lexicon[row, 0])
                    elif a[p + i] == b[q + j]:
                        pair.put(i, j, same)
                    elif max(x[p + i], y[q + j]) == unknown:
                        pair.put(i, j, strangers)
                    else:
                        pair.put(i, j, apart)
            px_forward_backward(&pair.chains[0], avx2)
            px_forward_backward(&pair.chains[1], avx2)
            choose(pair, &grid[0], n, m, threshold, steps)
            for i in range(n):
                for j in range(m):
                    forward, backward = pair.emit[0][pair.at(0, i, j)], pair.emit[1][pair.at(1, i, j)]
                    if grid[i * m + j] & CHOSEN:
                        links[found, 0], links[found, 1] = i, j
                        scores[found] = min((pair.posterior(0, i, j) + pair.posterior(1, i, j)) / 2, 1)
                        found += 1
                    else:
                        # p(word | not other) / p(word), by Bayes' rule.
                        forward, backward = (
                            -min((1 - backward) / (1 - frequencies[x[p + i], 1]), 1) - FLOOR,
                            -min((1 - forward) / (1 - frequencies[y[q + j], 0]), 1) - FLOOR)
                    left[p + i] = max(left[p + i], backward)
                    right[q + j] = max(right[q + j], forward)
            starts[s + 1] = found
    return (results[0][:found], results[1][:found], *results[2:])


cdef void choose(
    Pair pair, uint8_t* grid, Py_ssize_t n, Py_ssize_t m, float threshold, int steps
) noexcept nogil:
    """Mark links as CHOSEN: by their mean posterior, or from each direction's best links."""
    cdef Py_ssize_t i, j, t, p, best
    cdef int side
    cdef float rest
    cdef const float* row
    for i in range(n):
        for j in range(m):
            grid[i * m + j] = CHOSEN * (
                steps < 0 and pair.posterior(0, i, j) + pair.posterior(1, i, j) > 2 * threshold)
    if steps < 0:
        return
    for side in range(2):
        for t in range(pair.chains[side].steps):
            row, best, rest = pair.chains[side].posterior + t * pair.chains[side].width + 1, 0, 1
            for p in range(pair.chains[side].n):
                rest -= row[p]
                if row[p] > row[best]:
                    best = p
            if row[best] > rest:
                grid[t * m + best if side else best * m + t] |= 1 << side
    combine(grid, n, m, steps)
