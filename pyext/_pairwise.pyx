"""Needleman-Wunsch with traceback. paraext.core checks the arguments."""

import numpy as np

include "pairwise.pxi"


def has_avx2():
    return px_has_avx2()


def align(const floating[:, ::1] scores, double gap, bint avx2):
    """The best score (not finite if the input is not) and its path."""
    cdef Py_ssize_t height = scores.shape[0], width = scores.shape[1], first, k
    cdef Py_ssize_t stride = trace_stride(width)
    cdef uint8_t[::1] trace = np.empty(height * stride + 1, np.uint8)
    steps = np.empty((height + width + 1, 2), np.int64)
    cdef int64_t[:, ::1] path = steps
    cdef double best = 0, total = 0
    with nogil:
        if height and width:
            best = fill(&scores[0, 0], width, height, width, 2 * gap, &trace[0], stride, avx2)
        first = trace_back(&trace[0], height, width, &path[0, 0])
        for k in range(first, height + width):
            total += -gap if path[k, 0] < 0 or path[k, 1] < 0 else scores[path[k, 0], path[k, 1]]
    return total + (best - best), steps[first : height + width]
