"""Needleman-Wunsch with traceback. paraext.core checks the arguments."""

import numpy as np

include "pairwise.pxi"


def has_avx2():
    return px_has_avx2()


def align(const floating[:, ::1] scores, double gap, bint avx2):
    """The best score (not finite if a score is NaN or +inf) and its path."""
    cdef Py_ssize_t height = scores.shape[0], width = scores.shape[1], first = 0, k
    steps = np.empty((height + width + 1, 2), np.int64)
    cdef int64_t[:, ::1] path = steps
    cdef const floating* cells = &scores[0, 0] if height and width else NULL
    cdef double gain, total = 0
    with nogil:
        gain = best_path(cells, width, height, width, gap, &path[0, 0], &first, avx2)
        for k in range(first, height + width):
            total += -gap if path[k, 0] < 0 or path[k, 1] < 0 else scores[path[k, 0], path[k, 1]]
    return total + (gain - gain), steps[first : height + width]
