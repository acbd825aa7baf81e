"""The cells of two documents' matrix that may be links, with what the matrix says about each."""

import numpy as np

from libc.math cimport sqrt
from libc.stdint cimport int64_t


cdef void blur(
    const float[:, ::1] values, float floor, Py_ssize_t reach, float[:, ::1] out
) noexcept nogil:
    """Spread each value above `floor` over the cells within `reach`, as a pyramid of volume 1."""
    cdef Py_ssize_t height = values.shape[0], width = values.shape[1], i, j, x, y
    cdef float value, unit = 1.0 / (reach + 1) ** 4
    for i in range(height):
        for j in range(width):
            if values[i, j] > floor:
                for x in range(max(i - reach, 0), min(i + reach + 1, height)):
                    value = values[i, j] * unit * (reach + 1 - max(x - i, i - x))
                    for y in range(max(j - reach, 0), min(j + reach + 1, width)):
                        out[x, y] += value * (reach + 1 - max(y - j, j - y))


cdef void describe(double[:, ::1] side, Py_ssize_t reach, Py_ssize_t margin) noexcept nogil:
    """From each sentence's sum of posteriors in row 0: the chance that it is free, the share
    of linked sentences around it, and the share of the blur that falls inside the document."""
    cdef Py_ssize_t length = side.shape[1], i, k
    cdef double total = 0
    for i in range(length):
        side[0, i] = 1 - min(side[0, i], 1)
    for i in range(min(margin, length)):
        total += side[0, i]
    for i in range(length):
        if i + margin < length:
            total += side[0, i + margin]
        if i > margin:
            total -= side[0, i - margin - 1]
        side[1, i] = 1 - total / (min(i + margin + 1, length) - max(i - margin, 0))
        for k in range(max(i - reach, 0), min(i + reach + 1, length)):
            side[2, i] += (reach + 1 - max(k - i, i - k)) / <double>((reach + 1) * (reach + 1))


def cells(
    const float[:, ::1] weights, const float[:, ::1] posterior,
    tuple inner,
    float faint, float candidate, Py_ssize_t reach, Py_ssize_t margin,
):
    """The rows and columns of the cells in `inner` (top, bottom, left, right) that weigh over 1
    or have `candidate` nearby; and their posterior, nearby, preference, free and coverage.

    Rivals and coverage look no further than `margin`, except that a sentence's likeliest
    partner is a rival wherever it stands, with its weight times its posterior.
    """
    cdef Py_ssize_t height = weights.shape[0], width = weights.shape[1], count = 0, i, j, k = 0
    cdef Py_ssize_t top = inner[0], bottom = inner[1], left = inner[2], right = inner[3], n, m
    cdef float[:, ::1] nearby = np.zeros((height, width), np.float32)
    cdef double[:, ::1] rows = np.zeros((3, height)), columns = np.zeros((3, width))
    cdef double[::1] down = np.zeros(width), along = np.zeros(width + 1)
    cdef int64_t[::1] chosen = np.empty(width + 1, np.int64)
    cdef int64_t[::1] of_row = np.argmax(posterior, 1), of_column = np.argmax(posterior, 0)
    cdef double total, other
    with nogil:
        blur(posterior, faint, reach, nearby)
        for i in range(height):
            total = 0
            for j in range(width):
                total += posterior[i, j]
                columns[0, j] += posterior[i, j]
            rows[0, i] = total
        describe(rows, reach, margin)
        describe(columns, reach, margin)
        for i in range(top, bottom):
            for j in range(left, right):
                count += (nearby[i, j] > candidate) | (weights[i, j] > 1)
    places, values = np.empty((2, count), np.int64), np.empty((5, count), np.float32)
    cdef int64_t[:, ::1] at = places
    cdef float[:, ::1] out = values
    with nogil:
        for i in range(-margin, bottom):
            if i + margin < height:
                for j in range(width):
                    down[j] += weights[i + margin, j]
            if i > margin:
                for j in range(width):
                    down[j] -= weights[i - margin - 1, j]
            if i < top:
                continue
            total, n = 0, 0
            for j in range(width):
                total += weights[i, j]
                along[j + 1] = total
            for j in range(left, right):
                chosen[n] = j
                n += (nearby[i, j] > candidate) | (weights[i, j] > 1)
            for m in range(n):
                j = chosen[m]
                total = along[min(j + margin + 1, width)] - along[max(j - margin, 0)]
                other = down[j]
                if max(of_row[i] - j, j - of_row[i]) > margin:
                    total += weights[i, of_row[i]] * posterior[i, of_row[i]]
                if max(of_column[j] - i, i - of_column[j]) > margin:
                    other += weights[of_column[j], j] * posterior[of_column[j], j]
                at[0, k], at[1, k] = i, j
                out[0, k] = posterior[i, j]
                out[1, k] = nearby[i, j] / <float>(rows[2, i] * columns[2, j])
                out[2, k] = weights[i, j] / <float>sqrt((total + 1) * (other + 1))
                out[3, k] = <float>(rows[0, i] * columns[0, j])
                out[4, k] = <float>max(rows[1, i], columns[1, j])
                k += 1
    return places, values
