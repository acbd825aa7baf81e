"""Phrase pairs that agree with word links: each holds a link, and no link leaves it."""

import numpy as np

from libc.stdint cimport int32_t, int64_t


cdef Py_ssize_t walk(
    const int64_t[:, ::1] a, const int64_t[:, ::1] b, const int64_t[::1] a_starts,
    const int64_t[::1] b_starts, Py_ssize_t longest, int32_t[:, ::1] out,
) noexcept nogil:
    """Count the pairs, and store those that fit. a and b hold each word's first and last
    partner, with the first after the last where it has none."""
    cdef Py_ssize_t line, start, end, low, high, first, last, j, count = 0
    cdef bint leaks
    for line in range(a_starts.shape[0] - 1):
        for start in range(a_starts[line], a_starts[line + 1]):
            low, high = b_starts[line + 1], -1
            for end in range(start, min(start + longest, a_starts[line + 1])):
                low, high = min(low, a[end, 0]), max(high, a[end, 1])
                if high - low >= longest:
                    break
                leaks = high < 0
                for j in range(low, high + 1):
                    leaks |= b[j, 0] < start or b[j, 1] > end
                first = low
                while not leaks:
                    last = high
                    while last - first < longest:
                        if count < out.shape[0]:
                            out[count, 0], out[count, 1] = start, end + 1
                            out[count, 2], out[count, 3] = first, last + 1
                        count += 1
                        last += 1
                        if last == b_starts[line + 1] or b[last, 1] >= 0:
                            break
                    first -= 1
                    if first < b_starts[line] or b[first, 1] >= 0 or high - first >= longest:
                        break
    return count


def extract(
    const int64_t[:, ::1] links, const int64_t[::1] link_starts,
    const int64_t[::1] a_starts, const int64_t[::1] b_starts, Py_ssize_t longest,
):
    """Each pair's start and end on both sides, with the sentences laid end to end.

    A link counts within its own sentence pair, and must be in range. Neither side of a pair is
    longer than `longest`, and either may take in unlinked words at its edges.
    """
    cdef Py_ssize_t lines = a_starts.shape[0] - 1, line, k, i, j, count
    unlinked = np.array([[2**62, -1]], np.int64)
    cdef int64_t[:, ::1] a = unlinked.repeat(a_starts[lines], 0)
    cdef int64_t[:, ::1] b = unlinked.repeat(b_starts[lines], 0)
    cdef int32_t[:, ::1] out = np.empty((0, 4), np.int32)
    with nogil:
        for line in range(lines):
            for k in range(link_starts[line], link_starts[line + 1]):
                i, j = a_starts[line] + links[k, 0], b_starts[line] + links[k, 1]
                a[i, 0], a[i, 1] = min(a[i, 0], j), max(a[i, 1], j)
                b[j, 0], b[j, 1] = min(b[j, 0], i), max(b[j, 1], i)
        count = walk(a, b, a_starts, b_starts, longest, out)
    result = out = np.empty((count, 4), np.int32)
    with nogil:
        walk(a, b, a_starts, b_starts, longest, out)
    return result
