"""Word-level kernels over batches laid end to end. paraext.core checks the arguments."""

import numpy as np

from libc.stdint cimport int32_t, int64_t


def smooth(const double[::1] signal, const int64_t[::1] starts, Py_ssize_t reach):
    means = np.empty(signal.shape[0])
    cdef double[::1] out = means
    cdef Py_ssize_t s, i, k, low, high
    cdef double total
    with nogil:
        for s in range(starts.shape[0] - 1):
            for i in range(starts[s], starts[s + 1]):
                low, high = max(i - reach, starts[s]), min(i + reach + 1, starts[s + 1])
                if high - low == 5:  # The usual window, unrolled.
                    total = (
                        signal[low] + signal[low + 1] + signal[low + 2] + signal[low + 3]
                        + signal[low + 4])
                else:
                    total = 0
                    for k in range(low, high):
                        total += signal[k]
                out[i] = total / (high - low)
    return means


def positive_runs(const double[::1] signal, const int64_t[::1] starts):
    edges = np.empty(signal.shape[0] + starts.shape[0] + 1, np.int64)
    cdef int64_t[::1] out = edges
    cdef Py_ssize_t s, i, found = 0
    with nogil:
        # Edges alternate between starts and ends, so an odd count means "inside a run".
        for s in range(starts.shape[0] - 1):
            for i in range(starts[s], starts[s + 1]):
                out[found] = i
                found += (signal[i] > 0) != (found & 1)
            out[found] = starts[s + 1]
            found += found & 1
    return edges[:found].reshape(-1, 2)


cdef Py_ssize_t take_substrings(
    const int64_t* a, Py_ssize_t n, const int64_t* b, Py_ssize_t m,
    int64_t* found, int32_t* scratch,
) noexcept nogil:
    """Take the longest common substring of unused words until none is left.

    Each word of a remembers the longest match that starts at it. Taking words can only shorten
    matches, so a remembered one is worked out again only when it would win.
    """
    cdef int32_t* longest = scratch
    cdef int32_t* partner = longest + n
    cdef int32_t* used_a = partner + n
    cdef int32_t* used_b = used_a + n
    cdef int32_t* run = used_b + m
    cdef Py_ssize_t i, j, k, best, count = 0
    cdef int32_t length, top
    cdef int64_t key, word
    for j in range(m + 1):
        run[j] = 0
    for j in range(m):
        used_b[j] = 0
    for i in range(n - 1, -1, -1):
        # Without branches: the key is the length, and below it how early the match starts.
        used_a[i], key, word = 0, 0, a[i]
        for j in range(m):
            length = run[j] = (run[j + 1] + 1) & -<int32_t>(word == b[j])
            key = max(key, (<int64_t>length << 32) + m - j)
        longest[i], partner[i] = <int32_t>(key >> 32), <int32_t>(m - (key & 0x7FFFFFFF))
    while True:
        key = 0
        for i in range(n):
            key = max(key, (<int64_t>longest[i] << 32) + n - i)
        top, best = <int32_t>(key >> 32), n - (key & 0x7FFFFFFF)
        if top == 0:
            return count
        i, j, k = best, partner[best], 0
        while k < top and not used_a[i + k] and not used_b[j + k]:
            k += 1
        if k == top:
            for k in range(top):
                used_a[i + k] = used_b[j + k] = 1
                longest[i + k] = 0
            found[3 * count], found[3 * count + 1], found[3 * count + 2] = i, j, top
            count += 1
            continue
        longest[i], word = 0, a[i]
        for j in range(m):
            if (b[j] != word) | used_b[j]:
                continue
            k = 1
            while (
                k < top and j + k < m and a[i + k] == b[j + k]
                and not used_a[i + k] and not used_b[j + k]
            ):
                k += 1
            if k > longest[i]:
                longest[i], partner[i] = <int32_t>k, <int32_t>j
                if k == top:
                    break


def common_substrings(
    const int64_t[::1] a, const int64_t[::1] a_starts,
    const int64_t[::1] b, const int64_t[::1] b_starts,
):
    cdef Py_ssize_t s, k, n, m, new, count = 0
    blocks = np.empty((min(a.shape[0], b.shape[0]) + 1, 3), np.int64)
    cdef int64_t[:, ::1] out = blocks
    cdef int32_t[::1] scratch = np.empty(3 * a.shape[0] + 2 * b.shape[0] + 1, np.int32)
    with nogil:
        for s in range(a_starts.shape[0] - 1):
            n, m = a_starts[s + 1] - a_starts[s], b_starts[s + 1] - b_starts[s]
            if n and m:
                new = take_substrings(
                    &a[a_starts[s]], n, &b[b_starts[s]], m, &out[count, 0], &scratch[0])
                for k in range(count, count + new):
                    out[k, 0] += a_starts[s]
                    out[k, 1] += b_starts[s]
                count += new
    return blocks[:count]
