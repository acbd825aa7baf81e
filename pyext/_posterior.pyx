"""Forward-backward over the ordered alignments of two sequences, with one-to-many steps.

An alignment is a chain of matches. Each lies below and to the right of the one before it, or
extends that one by a step along its row or column, which weighs `extend`. A step to the diagonal
neighbour weighs 1 + `adjoin`. With M the weight of the chains that end in a cell, and C that of
all chains up to it, the empty one included:

    M[i, j] = weights[i, j] * (C[i-1, j-1] + adjoin * M[i-1, j-1]
                               + extend * (M[i-1, j] + M[i, j-1]))

The model reads the same backwards, so the backward pass is the forward pass on the reversed
matrix. posterior.h runs it in plain doubles. Where those overflow, no scale per row would keep
long documents in range, so each cell gets its own exponent.
"""

import numpy as np

include "posterior.pxi"


def posteriors(const float[:, ::1] weights, double extend, double adjoin, bint avx2):
    """The probability that each cell is a match. Weights are finite and not negative."""
    cdef Py_ssize_t height = weights.shape[0], width = weights.shape[1]
    result = np.empty((height, width), np.float32)
    cdef float[:, ::1] out = result
    cdef double[::1] memory = np.empty(doubles_needed(height, width))
    if height and width:
        with nogil:
            fill_posteriors(
                &weights[0, 0], height, width, extend, adjoin, &memory[0], &out[0, 0], avx2)
    return result
