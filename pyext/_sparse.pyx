"""Dot products between the rows of one sparse matrix, which paraext.sparse lays out."""

import numpy as np

from libc.stdint cimport int64_t


cdef inline Py_ssize_t first_from(
    const int64_t* values, Py_ssize_t low, Py_ssize_t high, int64_t bound
) noexcept nogil:
    while low < high:
        if values[(low + high) // 2] < bound:
            low = (low + high) // 2 + 1
        else:
            high = (low + high) // 2
    return low


def block(
    const int64_t[::1] starts, const int64_t[::1] columns, const float[::1] values,
    const int64_t[::1] column_starts, const int64_t[::1] rows, const float[::1] column_values,
    const int64_t[::1] chosen, Py_ssize_t begin, Py_ssize_t end,
):
    """The chosen rows times rows begin to end. The matrix is given by rows and by columns."""
    result = np.zeros((chosen.shape[0], end - begin), np.float32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t i, k, at, stop
    cdef float value
    with nogil:
        for i in range(chosen.shape[0]):
            for k in range(starts[chosen[i]], starts[chosen[i] + 1]):
                value, stop = values[k], column_starts[columns[k] + 1]
                at = first_from(&rows[0], column_starts[columns[k]], stop, begin)
                while at < stop and rows[at] < end:
                    out[i, rows[at] - begin] += value * column_values[at]
                    at += 1
    return result


def pairs(
    const int64_t[::1] starts, const int64_t[::1] columns, const float[::1] values,
    Py_ssize_t width, const int64_t[::1] left, const int64_t[::1] right,
):
    """Row left[k] times row right[k]. It is quickest where equal left rows follow each other."""
    result = np.empty(left.shape[0], np.float32)
    cdef float[::1] out = result, dense = np.zeros(width, np.float32)
    cdef Py_ssize_t k, at
    cdef float total
    with nogil:
        for k in range(left.shape[0]):
            if k == 0 or left[k] != left[k - 1]:
                if k:
                    for at in range(starts[left[k - 1]], starts[left[k - 1] + 1]):
                        dense[columns[at]] = 0
                for at in range(starts[left[k]], starts[left[k] + 1]):
                    dense[columns[at]] = values[at]
            total = 0
            for at in range(starts[right[k]], starts[right[k] + 1]):
                total += values[at] * dense[columns[at]]
            out[k] = total
    return result
