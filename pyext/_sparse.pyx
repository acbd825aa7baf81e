"""Dot products between the rows of one sparse matrix, which matching/sparse.py lays out."""

import numpy as np

from libc.math cimport sqrt, sqrtf
from libc.string cimport memcpy
from libc.stdint cimport int32_t, int64_t


def unit_values(const int64_t[::1] starts, const int32_t[::1] columns, const double[::1] weights):
    """Each entry's weight, which is its column's, scaled so that each row has length 1."""
    result = np.empty(columns.shape[0], np.float32)
    cdef float[::1] out = result
    cdef Py_ssize_t i, k
    cdef double total
    with nogil:
        for i in range(starts.shape[0] - 1):
            total = 0
            for k in range(starts[i], starts[i + 1]):
                total += weights[columns[k]] * weights[columns[k]]
            total = 1 / sqrt(total)
            for k in range(starts[i], starts[i + 1]):
                out[k] = <float>(weights[columns[k]] * total)
    return result


def transpose(
    const int64_t[::1] starts, const int32_t[::1] columns, const float[::1] values, Py_ssize_t width
):
    """The same matrix by columns, with each column's rows in order."""
    results = np.zeros(width + 2, np.int64), np.empty_like(columns), np.empty_like(values)
    cdef int64_t[::1] ends = results[0]
    cdef int32_t[::1] rows = results[1]
    cdef float[::1] out = results[2]
    cdef Py_ssize_t i, k, at
    with nogil:
        # Counted two places up, so that filling moves each start to where it belongs.
        for k in range(columns.shape[0]):
            ends[columns[k] + 2] += 1
        for k in range(width):
            ends[k + 2] += ends[k + 1]
        for i in range(starts.shape[0] - 1):
            for k in range(starts[i], starts[i + 1]):
                at = ends[columns[k] + 1]
                rows[at], out[at], ends[columns[k] + 1] = i, values[k], at + 1
    return results[0][: width + 1], results[1], results[2]


cdef inline Py_ssize_t first_from(
    const int32_t* values, Py_ssize_t low, Py_ssize_t size, Py_ssize_t bound
) noexcept nogil:
    """The first index whose value reaches `bound`, by a binary search without branches."""
    while size > 1:
        low += size // 2 if values[low + size // 2 - 1] < bound else 0
        size -= size // 2
    return low + 1 if size and values[low] < bound else low


def block(
    const int64_t[::1] starts, const int32_t[::1] columns, const float[::1] values,
    const int64_t[::1] column_starts, const int32_t[::1] rows, const float[::1] column_values,
    const int64_t[::1] chosen, Py_ssize_t begin, Py_ssize_t end,
):
    """The chosen rows times rows begin to end, to the power 3/4.

    The matrix is given by rows and by columns, and has no negative value.
    """
    result = np.zeros((chosen.shape[0], end - begin), np.float32)
    if not (result.size and rows.shape[0]):
        return result
    cdef float[:, ::1] out = result
    cdef Py_ssize_t i, k, at, first, stop
    cdef float value
    cdef float* row
    cdef bint to_the_end = end == starts.shape[0] - 1
    with nogil:
        for i in range(chosen.shape[0]):
            row = &out[i, 0]
            for k in range(starts[chosen[i]], starts[chosen[i] + 1]):
                value = values[k]
                first, stop = column_starts[columns[k]], column_starts[columns[k] + 1]
                if not to_the_end:
                    stop = first_from(&rows[0], first, stop - first, end)
                at = stop - 1
                while at >= first and rows[at] >= begin:
                    row[rows[at] - begin] += value * column_values[at]
                    at -= 1
            for k in range(end - begin):
                value = sqrtf(row[k])
                row[k] = value * sqrtf(value)
    return result


def pairs(
    const int64_t[::1] starts, const int32_t[::1] columns, const float[::1] values,
    Py_ssize_t width, const int64_t[::1] left, const int64_t[::1] right,
):
    """Row left[k] times row right[k]. It is quickest where equal left rows follow each other."""
    result = np.empty(left.shape[0], np.float32)
    cdef float[::1] out = result, dense = np.zeros(width, np.float32)
    cdef Py_ssize_t k, at, stop
    cdef float even, odd
    with nogil:
        for k in range(left.shape[0]):
            if k == 0 or left[k] != left[k - 1]:
                if k:
                    for at in range(starts[left[k - 1]], starts[left[k - 1] + 1]):
                        dense[columns[at]] = 0
                for at in range(starts[left[k]], starts[left[k] + 1]):
                    dense[columns[at]] = values[at]
            # Two sums, so that each addition need not wait for the last.
            even = odd = 0
            at, stop = starts[right[k]], starts[right[k] + 1]
            while at + 1 < stop:
                even += values[at] * dense[columns[at]]
                odd += values[at + 1] * dense[columns[at + 1]]
                at += 2
            out[k] = even + odd + (values[at] * dense[columns[at]] if at < stop else <float>0)
    return result


cdef inline float kept_if(float value, bint condition) noexcept nogil:
    """The value or 0, by a mask. The compiler would make a branch, which is taken at random."""
    cdef int32_t bits
    memcpy(&bits, &value, sizeof(bits))
    bits &= -condition
    memcpy(&value, &bits, sizeof(bits))
    return value


def covers(
    const int64_t[::1] starts, const int32_t[::1] columns, const float[::1] values,
    Py_ssize_t width, const int64_t[::1] part_of, const int64_t[::1] covering,
    const int64_t[::1] covered, Py_ssize_t reach,
):
    """How much of row covered[k] is in the columns of row covering[k]: (2, pairs).

    That is the sum of its squares there. The second result also takes the columns of the rows
    within `reach` of the covering one that have its `part_of`, which never falls.
    """
    cdef Py_ssize_t count = covering.shape[0], k, n, at, row = -1, unread = 0, earliest = 0
    result = np.empty((2, count), np.float32)
    if not count:
        return result
    cdef float[:, ::1] out = result
    cdef Py_ssize_t lowest = np.min(covering)
    cdef int64_t[::1] ends = np.zeros(np.max(covering) - lowest + 2, np.int64)
    cdef int64_t[::1] order = np.empty(count, np.int64)
    # For each column, from 1: the last covering row that has it, and the last row read that does.
    cdef int32_t[:, ::1] last = np.zeros((width, 2), np.int32)
    cdef float square, in_row, around
    with nogil:
        for k in range(count):
            ends[covering[k] - lowest + 1] += 1
        for k in range(1, ends.shape[0]):
            ends[k] += ends[k - 1]
        for k in range(count):
            order[ends[covering[k] - lowest]] = k
            ends[covering[k] - lowest] += 1
        for n in range(count):
            k = order[n]
            if covering[k] != row:
                row, earliest = covering[k], max(covering[k] - reach, 0)
                while part_of[earliest] != part_of[row]:
                    earliest += 1
                unread = max(unread, earliest)
                while unread < min(row + reach + 1, part_of.shape[0]) and (
                    part_of[unread] == part_of[row]
                ):
                    for at in range(starts[unread], starts[unread + 1]):
                        last[columns[at], 1] = unread + 1
                    unread += 1
                for at in range(starts[row], starts[row + 1]):
                    last[columns[at], 0] = row + 1
            in_row = around = 0
            for at in range(starts[covered[k]], starts[covered[k] + 1]):
                square = values[at] * values[at]
                in_row += kept_if(square, last[columns[at], 0] > row)
                around += kept_if(square, last[columns[at], 1] > earliest)
            out[0, k], out[1, k] = in_row, around
    return result
